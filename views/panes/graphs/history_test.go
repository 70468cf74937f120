package graphs

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
)

func selectByIdx(t *testing.T, p *Pane, graph, idx int) {
	t.Helper()
	p.Reveal(report.Node{Graph: graph})
	p.goToNode(p.drawn.graph.Nodes[p.drawn.graph.Find(ir.ByIdx(idx))[0]].ID)
}

func TestTheInspectorSaysWhenAnAllocationWentAway(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	selectByIdx(t, p, 3, 27)
	const fate = "Removed between After Parsing and Before Matching."
	viewtest.Says(t, p.Inspector.Text(), "27 Allocate", fate)
	p.outline.table.Step(1)
	viewtest.Says(t, p.Inspector.Text(), "27 Allocate", "isn't in this phase", fate)
	if step := p.tracker.stepOf(p.current); step.Added-step.Removed != 14-60 {
		t.Errorf("from 60 nodes to 14 is %+v", step)
	}
}

func TestACancelledHistoryIsReadAtTheNextSelection(t *testing.T) {
	p, host := viewtest.Open(t, New, small)
	p.tracker, host.Cancels = tracker{}, "Comparing"
	if selectByIdx(t, p, 3, 27); p.tracker.history != nil {
		t.Fatal("the read was not cancelled")
	}
	host.Cancels = ""
	selectByIdx(t, p, 3, 27)
	viewtest.Says(t, p.Inspector.Text(), "Removed between")
}

func TestAFocusStaysByTheNeighboursOfADeadNode(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	selectByIdx(t, p, 3, 27)
	id := p.selected
	p.focusOn(id)
	p.outline.table.Step(1)
	if p.drawn.scope != focused || p.anchorIn(p.Scene()) == "" {
		t.Errorf("the scope is %v, around %q", p.drawn.scope, p.nearSelected())
	}
	if p.outline.table.Step(-1); p.Canvas.Selected() != p.keyOf(id) || !slices.Equal(p.settings.seeds, []string{id}) {
		t.Errorf("back at the node, %q is selected", p.Canvas.Selected())
	}
}

func TestAnIdxIsNotFollowedThroughARenumbering(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Corpus(t, "graph/ideal-phases.txt.gz"))
	selectByIdx(t, p, 1, 26)
	p.outline.table.Step(1)
	if p.node("26") == ir.Unknown || p.node(p.selected) != ir.Unknown {
		t.Errorf("in %s, %q is selected", p.current.phase.Name, p.selected)
	}
	viewtest.Says(t, p.Inspector.Text(), "26 Bool", "can't be followed")
}

func TestALoopLeadsToItsHead(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("graph/ideal.txt.gz"))
	viewtest.Says(t, p.Inspector.Text(), "pre loop 355", "strip-mined loop 215", "main loop 503", "post loop 279")
	if !slices.Contains(p.Inspector.Places(), report.At(report.GraphsView, report.Node{ID: "503"})) {
		t.Errorf("the links are %v", p.Inspector.Places())
	}
}

func TestLongPropertiesFoldAway(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	folded := p.Inspector.Text()
	places := p.Inspector.Places()
	p.Follow(places[len(places)-1])
	if unfolded := p.Inspector.Text(); strings.Contains(folded, "-XX:") || !strings.Contains(unfolded, "-XX:") {
		t.Errorf("folded:\n%s\nunfolded:\n%s", folded, unfolded)
	}
}

func TestADeadNodesNeighboursStayFolded(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Corpus(t, "graph/loops.xml.gz"))
	if p.current.phase.Name != "After Parsing" {
		t.Errorf("it opened on %s", p.current.phase.Name)
	}
	selectByIdx(t, p, 1, 122)
	p.Reveal(report.Node{Graph: 16, ID: p.selected})
	if names := drawnNames(p); slices.Contains(names, "AddP") || p.anchorIn(p.Scene()) == "" {
		t.Errorf("around %q are drawn %q", p.anchorIn(p.Scene()), names)
	}
}
