package source

import (
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestARecordingAndItsSourceAreEnoughToGoThroughTheHotLines(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("jfr/jdk25/default.jfr.gz"), fixture.Path("jfr/ProfileDemo.java"))
	if !p.ShowsData() || p.body == nil || p.body.method != p.hotMethods.Rows()[0].method {
		t.Fatal("it doesn't open on the hottest method")
	}
	p.listTabs.Press(linesTab)
	last := p.shares.Total
	for _, row := range p.hotLines.Rows()[:5] {
		w := p.lineWeight(p.selected.line)
		if p.selected.line != row.line || !p.body.holds(row.line) || row.Self > last || w.Self < row.Self || w.Self == 0 {
			t.Errorf("%s line %d has %+v, and line %d is selected with %+v", row.method, row.line, row.Weight, p.selected.line, w)
		}
		last = row.Self
		p.hotLines.Step(1)
	}
	viewtest.Says(t, p.Inspector.Text(), "CPU SAMPLES", "self ", ", total ")
}
