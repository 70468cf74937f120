package graphs

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

var small = fixture.Path("graph/small.xml.gz")

func drawnNames(p *Pane) (names []string) {
	for i := range p.drawn.graph.Nodes {
		if node := &p.drawn.graph.Nodes[i]; p.Scene().Find(graphfig.NodeKey(node)) != diagram.NoBox {
			names = append(names, node.Name)
		}
	}
	return names
}

func TestTheSelectionOutlastsAChangeOfPhase(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	p.search.entry.SetText("Return")
	p.search.step(1)
	viewtest.Says(t, p.Inspector.Text(), "Return", "INPUTS")
	id := p.selected
	p.outline.table.Step(1)
	if p.current.phase.Name != "Before Matching" || p.selected != id || p.Canvas.Selected() != p.keyOf(id) || p.keyOf(id) == "" {
		t.Errorf("in %s, %q is selected", p.current.phase.Name, p.Canvas.Selected())
	}
}

func TestASearchCountsItsHitsInEveryPhase(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	p.search.entry.SetText("Bool")
	test.Tap(p.search.allGraphs)
	fib := p.current.compilation.Phases
	if parsed, final := p.search.countIn(&fib[0]), p.search.countIn(&fib[2]); parsed != 3 || final != 0 {
		t.Errorf("%d Bools after parsing, and %d once matching has absorbed them", parsed, final)
	}
}

func TestAFocusGrowsNodeByNode(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("cases/graph-cut.xml"))
	p.settings.depth = 0
	p.search.entry.SetText("Con*")
	p.search.focus()
	if names := drawnNames(p); !slices.Equal(names, []string{"ConI"}) {
		t.Fatalf("drew %q", names)
	}
	viewtest.Says(t, p.Count.Text(), "7 nodes, 6 hidden")
	p.Canvas.OnActivate(p.Canvas.Selected())
	if names := drawnNames(p); len(names) != 2 {
		t.Errorf("grew to %q", names)
	}
}

func TestEveryNodeAndEdgeCanBeDrawn(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	p.change(reframe, func(s *settings) { *s = settings{} })()
	if scene := p.Scene(); len(scene.Boxes) != 91 || len(scene.Edges) != 197 {
		t.Errorf("%d boxes and %d edges", len(scene.Boxes), len(scene.Edges))
	}
}

func TestSidePathsCanBeHidden(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	if !slices.Contains(drawnNames(p), "Rethrow") {
		t.Fatal("there is no exception path to hide")
	}
	p.change(reframe, func(s *settings) { s.hideSidePaths = true })()
	if names := drawnNames(p); slices.Contains(names, "Rethrow") || slices.Contains(names, "CreateEx") || !slices.Contains(names, "Return") {
		t.Errorf("drew %q", names)
	}
}

func TestBlocksListEveryScheduledNode(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	p.form.Press(blocksForm)
	viewtest.Says(t, p.Count.Text(), "inferred blocks")
	p.outline.table.Step(2)
	scheduled := len(p.drawn.graph.Find(func(n *ir.Node) bool { return n.Block != ir.Unknown }))
	if got := len(drawnNames(p)); got != scheduled || got == 0 {
		t.Errorf("%d of %d nodes are listed", got, scheduled)
	}
}

func TestLoopsHaveTheirBackEdgesInSlotTwo(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Corpus(t, "graph/loops.xml.gz"))
	g, err := p.current.compilation.Phases[25].Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	loops := 0
	for e, back := range g.BackEdges() {
		edge := g.Edges[e]
		head := &g.Nodes[edge.To]
		if head.Name == "Phi" {
			head = &g.Nodes[g.Edges[head.In[0]].From]
		}
		want := edge.Slot == 2 && slices.Contains([]string{"Loop", "CountedLoop", "OuterStripMinedLoop"}, head.Name)
		if back != want {
			t.Errorf("slot %d of %s: back is %v", edge.Slot, words.NodeName(&g.Nodes[edge.To]), back)
		}
		if want {
			loops++
		}
	}
	if loops == 0 {
		t.Error("the graph has no loop")
	}
}

func TestControlFlowsFromTheStartToEveryExit(t *testing.T) {
	p, _ := viewtest.Open(t, New, small)
	for _, phase := range p.current.compilation.Phases {
		g, err := phase.Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		reached := g.Around(g.Find(ir.ByName("Start")), len(g.Nodes), ir.ControlOnly)
		shown := graphfig.DefaultOptions().Shown(g)
		for i := range g.Nodes {
			if node := &g.Nodes[i]; (node.IsExit() || node.IsRegion()) && !reached[i] || reached[i] && !shown[i] {
				t.Errorf("%s: %s is cut off", phase.Name, words.NodeName(node))
			}
		}
		if loops := g.BlockBackEdges(); len(loops) > 0 {
			t.Errorf("%s: fib has no loop, but %v close one", phase.Name, loops)
		}
	}
}

func TestAGrownFileKeepsThePhaseAndTheNode(t *testing.T) {
	p, host := viewtest.Open(t, New, small)
	p.outline.table.Step(1)
	p.search.entry.SetText("Return")
	p.search.step(1)
	before, old := p.Subject(), p.current
	host.Grow(small)
	if p.Subject() != before || p.current == old || p.drawn.row != p.current || len(p.search.hits) != 1 {
		t.Errorf("at %+v, after %+v", p.Subject(), before)
	}
}

func TestGraalsGraphsOpenWhereThereIsSomethingToSee(t *testing.T) {
	p, _ := viewtest.Open(t, New, fixture.Path("graal/level3/walk.bgv.gz"))
	if name := p.current.phase.Name; name != "After phase GraphBuilderPhase" {
		t.Errorf("opened on %s", name)
	}
	// The first call of abs in norm, which walk calls at bci 24.
	p.Reveal(report.CompilationSpot(jit.NewCompilation(73), jit.Frame{BCI: 4}, jit.Frame{BCI: 24}))
	if name := p.current.phase.Name; p.selected == "" || !strings.Contains(strings.ToLower(name), "inlin") {
		t.Errorf("%q is selected in %s", p.selected, name)
	}
}
