package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// The node numbers that these tests expect are read from the first dump in graph/ideal.txt.gz, of GraphDemo::sum.

func firstGraph(t *testing.T, name string) *ir.Graph {
	t.Helper()
	w, err := analysis.Load(t.Context(), analysis.Paths(fixture.Path(name)), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	g, err := w.Runs[0].Graphs[0].Phases[0].Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// numbers returns the idx of each node in a set, in ascending order.
func numbers(g *ir.Graph, set ir.NodeSet) (idx []int) {
	for i, in := range set {
		if in {
			idx = append(idx, g.Nodes[i].Idx)
		}
	}
	return idx
}

func checkSet(t *testing.T, got, in, out []int) {
	t.Helper()
	for _, idx := range in {
		if !slices.Contains(got, idx) {
			t.Errorf("node %d is missing", idx)
		}
	}
	for _, idx := range out {
		if slices.Contains(got, idx) {
			t.Errorf("node %d doesn't belong", idx)
		}
	}
}

func TestAroundFollowsTheDumpsEdges(t *testing.T) {
	g := firstGraph(t, "graph/ideal.txt.gz")
	for _, c := range []struct {
		seed, depth int
		direction   ir.Direction
		want        []int
	}{
		// 27 If === 5 26 [[ 28 29 ]]
		{27, 0, ir.Both, []int{27}},
		{27, 1, ir.Both, []int{5, 26, 27, 28, 29}},
		{27, 2, ir.Inputs, []int{3, 5, 25, 26, 27}},
		{27, 2, ir.Outputs, []int{27, 28, 29, 32, 221}},
		{27, 1, ir.ControlOnly, []int{5, 27, 28, 29}},
		// 49 ConI === 0, and the root's inputs are not followed.
		{49, 5, ir.Inputs, []int{0, 49}},
	} {
		seeds := g.Find(func(n *ir.Node) bool { return n.Idx == c.seed })
		if got := numbers(g, g.Around(seeds, c.depth, c.direction)); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestControlFlowLeavesOutPinnedValues(t *testing.T) {
	g := firstGraph(t, "graph/ideal.txt.gz")
	// In: Start, a test, a merge, a trap, its Halt, the Return, a safepoint and a loop.
	// Out: the root, top, a Bool, two pinned loads, a Phi and a pinned cast.
	checkSet(t, numbers(g, g.ControlFlow()), []int{3, 27, 32, 50, 54, 193, 217, 503}, []int{0, 1, 26, 119, 262, 192, 343})
}

func TestSidePathsEndInTrapsOrHalts(t *testing.T) {
	g := firstGraph(t, "graph/ideal.txt.gz")
	// In: the three failed predicates, their Region, the trap with its request and Halt, and another Halt's branch.
	// Out: the root, the tests themselves, a constant that the trap shares with the sum, the Return and a loop.
	checkSet(t, numbers(g, g.SidePaths()),
		[]int{223, 230, 239, 219, 49, 50, 51, 54, 339, 341}, []int{0, 221, 237, 608, 24, 193, 503})
}

func TestBackEdgesCloseEachLoopAndItsPhis(t *testing.T) {
	g := firstGraph(t, "graph/ideal.txt.gz")
	var got [][2]int
	for e, back := range g.BackEdges() {
		if back {
			got = append(got, [2]int{g.Nodes[g.Edges[e].From].Idx, g.Nodes[g.Edges[e].To].Idx})
		}
	}
	// The last inputs of the outer, post, pre and main loops, and of the two Phis of each.
	want := [][2]int{
		{214, 215}, {289, 279}, {270, 282}, {284, 283}, {365, 355}, {346, 358}, {360, 359},
		{186, 503}, {175, 511}, {176, 519}, {175, 583}, {176, 584},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// sum-final.xml is the Final Code phase of GraphDemo::sum, cut from a dump of every phase.
func TestBlockBackEdgesLeadToTheBlocksOfLoopNodes(t *testing.T) {
	g := firstGraph(t, "graph/sum-final.xml.gz")
	if root := g.RootBlock(); root == ir.Unknown || g.Blocks[root].Name != "0" {
		t.Fatalf("the root block is %d", root)
	}
	var got, want []int
	for edge := range g.BlockBackEdges() {
		got = append(got, int(edge[1]))
	}
	for _, n := range g.Nodes {
		if strings.HasSuffix(n.Name, "Loop") {
			want = append(want, n.Block)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(want) != 4 || !slices.Equal(got, want) {
		t.Errorf("back edges lead to blocks %v, and the loop nodes are in %v", got, want)
	}
}
