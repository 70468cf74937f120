package graphfig

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
)

// demo holds GraphDemo's sum with OSR (0 to 2), sum (3 to 5) and count (6 to 8), each after parsing, before matching
// and as final code.
var demo = fixture.Path("demo/graph/GraphDemo.xml.gz")

func phasesOf(t testing.TB, file string) (phases []ir.Phase) {
	t.Helper()
	ws, err := analysis.Load(t.Context(), analysis.Paths(file), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	for _, c := range ws.Runs[0].Graphs {
		phases = append(phases, c.Phases...)
	}
	return phases
}

func loadPhase(t testing.TB, phase ir.Phase) *ir.Graph {
	t.Helper()
	g, err := phase.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func drawWith(t testing.TB, g *ir.Graph, alter func(*Options)) Picture {
	t.Helper()
	opts := DefaultOptions()
	if alter != nil {
		alter(&opts)
	}
	picture, err := Draw(t.Context(), g, opts)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// boxWith returns the first box that has a text, or nil.
func boxWith(scene *diagram.Scene, text string) *diagram.Box {
	for i, box := range scene.Boxes {
		var lines []string
		for _, line := range box.Lines {
			lines = append(lines, line.String())
		}
		if strings.Contains(strings.Join(lines, " "), text) {
			return &scene.Boxes[i]
		}
	}
	return nil
}

func wantTexts(t *testing.T, scene *diagram.Scene, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if absent, isAbsent := strings.CutPrefix(text, "no "); isAbsent != (boxWith(scene, absent) == nil) {
			t.Errorf("want a picture with %s", text)
		}
	}
}

func TestLabelsSayWhatMatters(t *testing.T) {
	phases := phasesOf(t, demo)
	wantTexts(t, drawWith(t, loadPhase(t, phases[3]), nil).Scene,
		"If Parm1 < Parm2", "T 98%", "5 predicates", "F: null_check", "F: range_check", "<u", "int[] [Parm0 + (n", "↺n", "loop 94",
		"no Bool", "no CmpI", "no AddP", "no Halt", "no IfTrue", "no CallStaticJava")
	wantTexts(t, drawWith(t, loadPhase(t, phases[4]), nil).Scene, "pre loop", "main loop", "post loop", "strip-mined loop")
	count := loadPhase(t, phases[6])
	wantTexts(t, drawWith(t, count, nil).Scene, "Integer::valueOf CallStaticJava 1", ".threshold", "== klass HashMap", "String::hashCode", "no HashMap$Node[]")
	wantTexts(t, drawWith(t, count, func(o *Options) { o.Types = true }).Scene, "HashMap$Node[]")
	wantTexts(t, drawWith(t, loadPhase(t, phasesOf(t, fixture.Path("graph/small.xml.gz"))[3]), nil).Scene, "new GraphDemo$Point", "StoreI .x", "throw")
}

func TestTheLikelyPathIsAColumnOfASmallPicture(t *testing.T) {
	g := loadPhase(t, phasesOf(t, demo)[3])
	scene := drawWith(t, g, nil).Scene
	column, edges := boxWith(scene, "Start").Rect.Center().X, 0
	for _, edge := range scene.Edges {
		if edge.Stroke == diagram.Heavy {
			if edges++; slices.ContainsFunc(edge.Points, func(p diagram.Point) bool { return max(p.X-column, column-p.X) > 0.5 }) {
				t.Errorf("the likely path leaves %g at %v", column, edge.Points)
			}
		}
	}
	if size := scene.Bounds(); edges < 10 || size.W > 800 || size.H > 1000 {
		t.Errorf("%d likely edges in %v", edges, size)
	}
}

func TestBoxesUnfoldAndUnitsFold(t *testing.T) {
	g := loadPhase(t, phasesOf(t, demo)[3])
	check := g.Around(g.Find(ir.ByName("RangeCheck"))[:1], 0, ir.Both)
	wantTexts(t, drawWith(t, g, func(o *Options) { o.Unfolded = check }).Scene, "CmpU", "Bool", "IfFalse", "CallStaticJava range_check", "Halt", "5 predicates")
	picture := drawWith(t, g, nil)
	loop := boxWith(picture.Scene, "loop 94").Key
	fold := func(o *Options) { o.Open = map[diagram.Key]bool{loop: false} }
	folded := drawWith(t, g, fold)
	wantTexts(t, folded.Scene, "loop 94", "no RangeCheck", "Return")
	if node := slices.Index(check, true); picture.Folded[loop] || !folded.Folded[loop] || folded.Holders[node] != loop {
		t.Errorf("the range check is held by %q", folded.Holders[node])
	}
	wantTexts(t, drawWith(t, g, func(o *Options) { fold(o); o.Subject = check }).Scene, "RangeCheck", "no CmpU")
}

func TestANewLoopIsTheRightWayUp(t *testing.T) {
	phases := phasesOf(t, demo)
	d := ir.Diff(loadPhase(t, phases[3]), loadPhase(t, phases[4]), true)
	for _, condensed := range []bool{true, false} {
		scene := drawWith(t, d.Graph, func(o *Options) { o.Difference, o.Condensed = d, condensed }).Scene
		for _, loop := range d.Graph.Flow().Loops {
			head := scene.Boxes[scene.Find(NodeKey(&d.Graph.Nodes[loop.Head]))].Rect
			for _, node := range loop.Nodes {
				n := &d.Graph.Nodes[node]
				if box := scene.Find(NodeKey(n)); n.Part == ir.Branch && d.Nodes[node] != ir.Removed && scene.Boxes[box].Rect.Y <= head.Y {
					t.Errorf("condensed %v: %s is not below its loop's head", condensed, n.Dump)
				}
			}
		}
		strokes := map[diagram.Stroke]bool{}
		for _, edge := range scene.Edges {
			strokes[edge.Stroke] = strokes[edge.Stroke] || edge.Tone == diagram.Good
		}
		if !strokes[diagram.Heavy] || !strokes[diagram.Thin] {
			t.Errorf("condensed %v: the added edges have the strokes %v", condensed, strokes)
		}
	}
}

func TestALargeGraphOpensAsAFewDozenBoxes(t *testing.T) {
	phases := phasesOf(t, fixture.Corpus(t, "graph/large.xml.gz"))
	g := loadPhase(t, phases[4])
	picture := drawWith(t, g, nil)
	wantTexts(t, picture.Scene, "BigInteger::smallToString", "loop 4339", "calls DecimalDigits::stringSize")
	if boxes := len(picture.Scene.Boxes); !picture.Overview || boxes > 60 {
		t.Errorf("%d boxes", boxes)
	}
	escapes := drawWith(t, g, func(o *Options) { o.Colour, o.OpenNames = ByEscape, []string{"*"} })
	for _, state := range []ir.Escape{ir.Replaced, ir.NoGlobalEscape} {
		if !slices.ContainsFunc(escapes.Scene.Legend, func(e diagram.LegendEntry) bool { return e.Label == escapeLooks[state].Word }) {
			t.Errorf("no node is %s", escapeLooks[state].Word)
		}
	}
}

func TestAPartOfAGraphIsNotCondensed(t *testing.T) {
	for _, phase := range phasesOf(t, fixture.Path("graph/bfs.txt.gz"))[:2] {
		g := loadPhase(t, phase)
		scene := drawWith(t, g, nil).Scene
		for i := range g.Nodes {
			if n := &g.Nodes[i]; !n.Filler && scene.Find(NodeKey(n)) == diagram.NoBox {
				t.Errorf("%s is not drawn", n.Dump)
			}
		}
	}
}

// A dump can be cut, damaged or taken in the middle of a rewrite, so no shape may hang or crash.
func TestRandomGraphs(t *testing.T) {
	dialect := loadPhase(t, phasesOf(t, demo)[0]).Dialect
	random := rand.New(rand.NewPCG(1, 2))
	build := func() *ir.Graph {
		g, n := &ir.Graph{StableIDs: true}, random.Int32N(24)
		for i := range n {
			g.Nodes = append(g.Nodes, ir.Node{
				ID: strconv.Itoa(int(i)), Idx: int(i), Category: ir.Category(random.IntN(3)), Frames: make([]ir.Frame, random.IntN(4)),
				Role: ir.Role(1 + random.IntN(int(ir.Constant))), Part: ir.Part(random.IntN(int(ir.State) + 1)),
			})
			for slot := range random.Int32N(4) {
				kind := ir.EdgeKind(random.IntN(4))
				g.Edges = append(g.Edges, ir.Edge{From: random.Int32N(n), To: i, Slot: slot, Kind: kind, ControlInput: kind == ir.ControlEdge})
			}
		}
		g.Finish(dialect)
		return g
	}
	for range 200 {
		after := build()
		for _, d := range []*ir.Difference{nil, ir.Diff(build(), after, true)} {
			g := after
			if d != nil {
				g = d.Graph
			}
			some := func() ir.NodeSet {
				return g.Around(g.Find(func(*ir.Node) bool { return random.IntN(20) == 0 }), 0, ir.Both)
			}
			picture := drawWith(t, g, func(o *Options) { o.Difference, o.Subject, o.Unfolded = d, some(), some() })
			for _, key := range picture.Holders {
				if key != "" && picture.Scene.Find(key) == diagram.NoBox {
					t.Fatalf("a node is held by %s, which is not drawn", key)
				}
			}
		}
	}
}

// BenchmarkFirstPicture reads a graph from its file and draws it as the window first does.
func BenchmarkFirstPicture(b *testing.B) {
	large, loops := phasesOf(b, fixture.Corpus(b, "graph/large.xml.gz")), phasesOf(b, fixture.Corpus(b, "graph/loops.xml.gz"))
	for _, phase := range []ir.Phase{loops[4], loops[106], large[4], large[6], large[8]} {
		b.Run(strconv.Itoa(phase.Nodes), func(b *testing.B) {
			for b.Loop() {
				drawWith(b, loadPhase(b, phase), nil)
			}
		})
	}
}
