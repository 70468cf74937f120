package code

import (
	"slices"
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

func TestLoopsOfIntrinsicsAreListedOnRequest(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/loops/shapes-jdk25.txt.gz"))
	p.filter.SetText("matching")
	p.formTabs.Press(asLoops)
	intrinsic := func(l *asm.Loop) bool { return l.Intrinsic }
	if rows := p.loops.table.Rows(); len(rows) == 0 || slices.ContainsFunc(rows, intrinsic) || !p.loops.intrinsics.Visible() {
		t.Errorf("at first there are %d rows", len(rows))
	}
	p.loops.intrinsics.Tapped(nil)
	if !slices.ContainsFunc(p.loops.table.Rows(), intrinsic) {
		t.Error("String.equals has no loop")
	}
}

func TestClassFilesThatComeLaterSettleALoopsLine(t *testing.T) {
	p, host := viewtest.Open(t, New, fixture.Path("code/loops/lines-jdk17.txt.gz"))
	p.filter.SetText("collatz")
	p.formTabs.Press(asLoops)
	viewtest.Says(t, p.Inspector.Text(), "collatz:12", "open the class files")
	host.Grow(fixture.Path("code/loops/lines-jdk17.txt.gz"), fixture.Path("code/loops/LoopLines.class"))
	viewtest.Says(t, p.Inspector.Text(), "collatz:11", "in the class file")
}

func TestAShortListingCanFollowTheEndOfALongOne(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/loops/planted-jdk25.txt.gz"))
	p.filter.SetText("19")
	end := len(p.code.Instructions) - 1
	p.pick(end)
	p.filter.SetText("23")
	if len(p.code.Instructions) >= end || p.code.Listing.ID != 23 {
		t.Errorf("#%d has %d instructions", p.code.Listing.ID, len(p.code.Instructions))
	}
}
