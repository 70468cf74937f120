package layout_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/layout/graphviz"
)

// crashVariable makes the Graphviz child fail.
const crashVariable = "HOTLENS_TEST_CRASH"

func TestMain(m *testing.M) {
	switch {
	case !graphviz.IsChild():
		os.Exit(m.Run())
	case os.Getenv(crashVariable) != "":
		os.Exit(1)
	default:
		os.Exit(graphviz.Serve())
	}
}

// tangle returns a graph with cycles, self edges, parallel edges, lone nodes and boxes of very different sizes.
func tangle(nodes int, seed uint64) layout.Graph {
	r := rand.New(rand.NewPCG(seed, 0))
	var g layout.Graph
	for range nodes {
		size := diagram.Size{W: 40 + 160*r.Float32(), H: 24 + 16*r.Float32()}
		if r.IntN(8) == 0 {
			size = diagram.Size{W: 1 + 500*r.Float32(), H: 1 + 1000*r.Float32()}
		}
		g.Nodes = append(g.Nodes, size)
	}
	for range r.IntN(3 * nodes) {
		g.Edges = append(g.Edges, layout.Edge{
			From: r.IntN(nodes), To: r.IntN(nodes), Weight: r.IntN(3) * r.IntN(3), Back: r.IntN(8) == 0,
			Leave: float32(r.IntN(3)) / 3, Enter: float32(r.IntN(6)) / 5,
		})
	}
	return g
}

func boxes(nodes int, edges ...layout.Edge) layout.Graph {
	return layout.Graph{Nodes: slices.Repeat([]diagram.Size{{W: 60, H: 24}}, nodes), Edges: edges}
}

type engine func(context.Context, layout.Graph) (layout.Result, error)

func (e engine) must(tb testing.TB, g layout.Graph) layout.Result {
	tb.Helper()
	result, err := e(tb.Context(), g)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

var layered, dot, auto engine = layout.Layered, layout.Dot, layout.Auto

// polyline follows a route in short steps.
func polyline(route layout.Route) []diagram.Point {
	if !route.Curved {
		return route.Points
	}
	const steps = 12
	line := []diagram.Point{route.Points[0]}
	for p := route.Points; len(p) > 1; p = p[3:] {
		for step := 1; step <= steps; step++ {
			t := float64(step) / steps
			var x, y float64
			for i, share := range []float64{(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t} {
				x, y = x+share*float64(p[i].X), y+share*float64(p[i].Y)
			}
			line = append(line, diagram.Point{X: float32(x), Y: float32(y)})
		}
	}
	return line
}

func span(a, b diagram.Point) diagram.Rect {
	return diagram.Rect{X: a.X, Y: a.Y}.Union(diagram.Rect{X: b.X, Y: b.Y})
}

func checkLayout(t *testing.T, g layout.Graph, result layout.Result) {
	t.Helper()
	for i, box := range result.Nodes {
		if box.W != g.Nodes[i].W || box.H != g.Nodes[i].H || box.X < -0.01 || box.Y < 0 {
			t.Fatalf("node %d of size %v is at %v", i, g.Nodes[i], box)
		}
		if j := slices.IndexFunc(result.Nodes[:i], box.Grow(10).Overlaps); j >= 0 {
			t.Fatalf("node %d at %v crowds node %d at %v", i, box, j, result.Nodes[j])
		}
	}
	for i, edge := range g.Edges {
		points := result.Edges[i].Points
		from, to, tip := result.Nodes[edge.From], result.Nodes[edge.To], points[len(points)-1]
		if !isAt(points[0], from, edge.Leave, from.Bottom()) || !isAt(tip, to, edge.Enter, to.Y) {
			t.Fatalf("edge %+v from %v to %v runs along %v", edge, from, to, points)
		}
		if last := points[len(points)-4]; last.X != tip.X || tip.Y-last.Y < 7.9 {
			t.Fatalf("edge %+v leaves no room for its arrowhead: %v", edge, points)
		}
		line := polyline(result.Edges[i])
		for j := range line[1:] {
			step := span(line[j], line[j+1])
			for _, box := range result.Nodes {
				if box.Grow(-0.1).Overlaps(step) {
					t.Fatalf("edge %+v runs through %v at %v", edge, box, step)
				}
			}
		}
	}
}

func isAt(p diagram.Point, box diagram.Rect, fraction, y float32) bool {
	if fraction == 0 {
		fraction = 0.5
	}
	return diagram.Rect{X: box.X + fraction*box.W, Y: y}.Grow(0.1).Contains(p)
}

func TestLayeredIsSoundAndRepeatable(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := tangle(1+int(seed)/2, seed)
			result := layered.must(t, g)
			checkLayout(t, g, result)
			if !reflect.DeepEqual(result, layered.must(t, g)) {
				t.Error("a second layout differs")
			}
		})
	}
}

// A graph this deep has too many passing edges for a dummy in each layer.
func TestADeepGraphIsSound(t *testing.T) {
	const nodes = 700
	g, r := boxes(nodes), rand.New(rand.NewPCG(1, 0))
	for i := range nodes - 1 {
		g.Edges = append(g.Edges, layout.Edge{From: i, To: i + 1, Straight: true})
	}
	for range 1200 {
		from, to := r.IntN(nodes), r.IntN(nodes)
		g.Edges = append(g.Edges, layout.Edge{From: from, To: to, Back: from > to, Leave: float32(r.IntN(3)) / 3})
	}
	result := layered.must(t, g)
	checkLayout(t, g, result)
	if i := slices.IndexFunc(result.Nodes, func(r diagram.Rect) bool { return r.X != result.Nodes[0].X }); i >= 0 {
		t.Errorf("node %d is off the straight path", i)
	}
}

func TestLayers(t *testing.T) {
	type edge = layout.Edge
	for name, c := range map[string]struct {
		edges []edge
		want  []int
	}{
		"a constant sinks to its user": {[]edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 3, To: 2}}, []int{0, 1, 2, 1}},
		"a marked edge closes a loop":  {[]edge{{From: 0, To: 1, Back: true}, {From: 1, To: 0}}, []int{1, 0}},
		"a loop starts at its entry":   {[]edge{{From: 0, To: 1}, {From: 1, To: 0}, {From: 2, To: 1}, {From: 1, To: 1}}, []int{2, 1, 0}},
		"a projection stays with its node": {
			[]edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 4}, {From: 1, To: 5}, {From: 5, To: 4}},
			[]int{0, 1, 2, 3, 4, 2},
		},
	} {
		if got := layout.Layers(boxes(len(c.want), c.edges...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestInputsStandInTheOrderOfTheirPorts(t *testing.T) {
	g := boxes(4, layout.Edge{From: 0, To: 3, Enter: 0.8}, layout.Edge{From: 1, To: 3, Enter: 0.2}, layout.Edge{From: 2, To: 3, Enter: 0.5})
	if at := layered.must(t, g).Nodes; at[1].X > at[2].X || at[2].X > at[0].X {
		t.Errorf("the inputs are at %v", at[:3])
	}
}

func TestHeavyEdgesRunStraight(t *testing.T) {
	g := boxes(5, layout.Edge{From: 0, To: 1, Weight: 4}, layout.Edge{From: 1, To: 2, Weight: 4},
		layout.Edge{From: 3, To: 1}, layout.Edge{From: 1, To: 4})
	if at := layered.must(t, g).Nodes; at[0].X != at[1].X || at[1].X != at[2].X {
		t.Errorf("the spine is at %v", at[:3])
	}
}

func TestAutoChooses(t *testing.T) {
	small, big := boxes(3, layout.Edge{From: 0, To: 1}, layout.Edge{From: 0, To: 2}), boxes(1000)
	if !reflect.DeepEqual(auto.must(t, small), dot.must(t, small)) {
		t.Error("Graphviz didn't get the small graph")
	}
	if !reflect.DeepEqual(auto.must(t, big), layered.must(t, big)) {
		t.Error("Graphviz got the big graph")
	}
	t.Setenv(crashVariable, "1")
	if !reflect.DeepEqual(auto.must(t, small), layered.must(t, small)) {
		t.Error("Layered didn't take over from a failed Graphviz")
	}
}

func TestCancelledAndBadGraphs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, e := range []engine{layered, auto} {
		if _, err := e(ctx, tangle(20, 1)); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled layout gave %v", err)
		}
		if _, err := e(t.Context(), boxes(1, layout.Edge{To: 1})); err == nil {
			t.Error("an edge to a missing node was accepted")
		}
		if result := e.must(t, layout.Graph{}); len(result.Nodes) > 0 {
			t.Errorf("an empty graph gave %v", result)
		}
	}
}
