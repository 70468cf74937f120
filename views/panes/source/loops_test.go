package source

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestALoopIsMarkedOnItsLineOrAtTheCallThatInlinesIt(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/loops/shapes-jdk25.txt.gz"), fixture.Path("programs/LoopShapes.java"))
	for method, want := range map[string]struct {
		line       int
		sign, says string
	}{
		"increment": {23, "»", "loop: 32-byte vectors, unrolled ×64, no range check"},
		"twice":     {30, "»", "no range check in LoopShapes::increment"},
		"floating":  {46, "○", "loop: scalar, unrolled ×8"},
	} {
		p.Reveal(methodSpot("LoopShapes", method))
		p.pick(atLine(want.line))
		if signs := margin(p.body.notesAt(p.selected)).String(); signs != want.sign {
			t.Errorf("%s: the margin has %q", method, signs)
		}
		viewtest.Says(t, p.Inspector.Text(), want.says)
		if !slices.ContainsFunc(p.links(), func(l report.Link) bool { to, ok := l.To.Subject.(report.Instruction); return ok && to.Loop }) {
			t.Errorf("%s: no link leads to the loop", method)
		}
	}
}
