package code

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/viewtest"
)

func TestSelectionFollowsBetweenListingAndBlocks(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/jdk25-c2.machcode.txt.gz"))
	p.filter.SetText("GraphDemo::sum")
	p.search.SetText("! trap")
	p.listing.step(1)
	if p.code.TrapAt(p.selected) == nil || p.Scene().Find(p.Canvas.Selected()) == diagram.NoBox {
		t.Fatalf("instruction %d, box %q", p.selected, p.Canvas.Selected())
	}
	viewtest.Says(t, p.Inspector.Text(), "Trap: ", "GraphDemo::sum @")

	loop := slices.IndexFunc(p.code.Blocks, func(b asm.Block) bool { return b.LoopDepth > 0 })
	first := p.code.Blocks[loop].First
	p.Canvas.OnSelect(codefig.InstructionKey(first))
	if row, _ := p.listing.table.Selected(); row == nil || row.instruction != first {
		t.Errorf("the listing is at %+v", row)
	}
}

func TestThePrologueIsFoldedAndEndsWithTheEntryBarrier(t *testing.T) {
	for _, name := range []string{"machcode", "att"} {
		p, _ := viewtest.Open(t, New, fixture.Path("code/jdk25-c2."+name+".txt.gz"))
		p.filter.SetText("GraphDemo::sum")
		end, rows := p.code.PrologueEnd(), p.listing.table.Rows()
		if end < 4 || !strings.HasPrefix(p.code.Instructions[end-1].Text, "jn") || rows[0].folds != prologue || rows[1].instruction != end {
			t.Errorf("%s: the prologue ends at %d", name, end)
		}
	}
}

func TestABodyThatIsOneTrapIsCalledThat(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/unloaded-jdk25.machcode.txt.gz"))
	viewtest.Says(t, p.Inspector.Text(), "The whole body is a trap", "PerMethodTrapLimit=0", "unloaded in toString:6")
}

func TestMutantsAreGroupedAndLeadToTheirComparison(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/mutants"))
	p.listTabs.Press(mutantsTab)
	var labels []string
	for _, row := range p.mutants.table.Rows() {
		if row.depth < 2 {
			labels = append(labels, row.label)
		}
	}
	want := []string{"3 like the original", "coldbranch.txt.gz", "original-again.txt.gz", "selfadd.txt.gz", "like no other", "minus.txt.gz"}
	if !slices.Equal(labels, want) {
		t.Fatalf("got %q", labels)
	}
	p.mutants.table.Step(len(p.mutants.table.Rows()))
	viewtest.Says(t, p.comparison.verdict.Text(), "different")
	if row, _ := p.comparison.table.Selected(); row == nil || !row.Differs || p.Scene() == nil {
		t.Errorf("the comparison is at %+v", row)
	}
}

func TestAMutantThatPrintedNothingIsInconclusive(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/mutants"), filepath.Dir(fixture.Write(t, "crashed.txt", "")))
	p.listTabs.Press(mutantsTab)
	p.mutants.table.Step(len(p.mutants.table.Rows()))
	viewtest.Says(t, p.comparison.verdict.Text(), "inconclusive", "crashed.txt")
}

func TestAGrownLogKeepsTheInstruction(t *testing.T) {
	path := fixture.Path("code/jdk25-c2.machcode.txt.gz")
	p, host := viewtest.Open(t, New, path)
	p.pick(12)
	before, old := p.Subject(), p.code
	host.Grow(path)
	if p.Subject() != before || p.code == old || p.Scene() == nil {
		t.Errorf("at %+v, after %+v", p.Subject(), before)
	}
}

func TestTheFormIsShownWhereItTellsListingsApart(t *testing.T) {
	one, _ := viewtest.Open(t, New, fixture.Path("code/jdk25-c2.machcode.txt.gz"))
	two, _ := viewtest.Open(t, New, "../../../testdata/demo/graph/GraphDemo.log.gz")
	for p, want := range map[*Pane]bool{one: false, two: true} {
		p.listings.Resize(fyne.NewSize(600, 200))
		if drawn := viewtest.Drawn(p.listings); slices.Contains(drawn, "form") != want {
			t.Errorf("drew %q", drawn)
		}
	}
}

func TestTheFilterTakesAnIDAsItIsShown(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("code/jdk25-c2.machcode.txt.gz"))
	wanted := p.run.Listings[len(p.run.Listings)-1]
	p.filter.SetText(fmt.Sprint("#", wanted.ID))
	if rows := p.listings.Rows(); len(rows) != 1 || rows[0] != wanted {
		t.Errorf("%d listings pass", len(rows))
	}
}

func TestCancelledWorkStartsAgainWhenItsTabIsPressed(t *testing.T) {
	p, host := viewtest.Open(t, New, fixture.Path("code/mutants"))
	host.Cancels = "Comparing"
	p.listTabs.Press(mutantsTab)
	host.Cancels = ""
	if p.listTabs.Press(mutantsTab); len(p.mutants.table.Rows()) == 0 {
		t.Error("the mutants were not compared again")
	}

	p, host = viewtest.Open(t, New, fixture.Path("code/jdk25-c2.machcode.txt.gz"))
	p.filter.SetText("GraphDemo::sum")
	host.Cancels = "Laying out"
	p.open(p.code.Listing, nil, nil)
	host.Cancels = "Finding loops"
	if p.formTabs.Press(asLoops); p.Scene() == nil {
		t.Error("the blocks were not laid out again")
	}
	host.Cancels = ""
	if p.formTabs.Press(asLoops); len(p.loops.table.Rows()) == 0 {
		t.Error("the loops were not looked for again")
	}
}
