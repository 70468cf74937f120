package code

import (
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestLoopsOpenOnTheMainLoopAndMarkItsInstructions(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/loops/planted-jdk25.txt.gz"))
	p.filter.SetText("21")
	p.formTabs.Press(asLoops)
	viewtest.Says(t, p.Inspector.Text(), "gather:16", "Scalar, unrolled ×4, 4 range checks", "Inferred")
	loop, _ := p.loops.table.Selected()
	if loop.Role != asm.MainLoop || len(p.listing.hits) == 0 {
		t.Fatalf("%d instructions are marked for %+v", len(p.listing.hits), loop)
	}
	for _, i := range p.listing.hits {
		if !loop.Holds(p.code.BlockOf(i)) {
			t.Errorf("instruction %d is outside the loop", i)
		}
	}

	check := loop.RangeChecks[0].Branch
	p.Reveal(report.InstructionIndex(check))
	viewtest.Says(t, p.Inspector.Text(), "jae", "Its loop")
	p.Reveal(report.LoopAround(check))
	subject := p.Subject()

	p.filter.SetText("19")
	viewtest.Says(t, p.Inspector.Text(), "add:5", "32-byte vectors", "vpaddd")
	p.formTabs.Press(asListing)
	p.Reveal(subject)
	viewtest.Says(t, p.Inspector.Text(), "Loop at", "gather:16")
}
