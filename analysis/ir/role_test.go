package ir_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
)

func structureOf(g *ir.Graph) map[string]any {
	return map[string]any{
		"control edges": g.ControlEdges(), "back edges": g.BackEdges(), "side paths": g.SidePaths(),
		"around": g.Around([]int32{5}, 4, ir.Both), "block back edges": g.BlockBackEdges(),
		"exits": g.Find((*ir.Node).IsExit), "regions": g.Find((*ir.Node).IsRegion),
	}
}

func TestStructureFollowsFromRolesOrElseFromNames(t *testing.T) {
	for _, file := range []string{"graph/ideal.txt.gz", "graph/sum-final.xml.gz"} {
		nameless, byHand := firstGraph(t, file), &ir.Graph{}
		want := structureOf(nameless)
		for i, n := range nameless.Nodes {
			byHand.Nodes = append(byHand.Nodes, ir.Node{Idx: n.Idx, Name: n.Name, Spec: n.Spec})
			nameless.Nodes[i].Name, nameless.Nodes[i].Spec = "", ""
		}
		for _, e := range nameless.Edges {
			byHand.Edges = append(byHand.Edges, ir.Edge{From: e.From, To: e.To, Slot: e.Slot, Precedence: e.Precedence})
		}
		for _, b := range nameless.Blocks {
			byHand.Blocks = append(byHand.Blocks, ir.Block{Name: b.Name, Nodes: slices.Clone(b.Nodes), Successors: b.Successors})
		}
		byHand.Link()
		ir.InferCategories(byHand)
		for name, g := range map[string]*ir.Graph{"without names": nameless, "built by hand": byHand} {
			for what, got := range structureOf(g) {
				if !reflect.DeepEqual(got, want[what]) {
					t.Errorf("%s, %s: the %s differ", file, name, what)
				}
			}
		}
	}
}

func TestReadersDescribeNodesAndEdges(t *testing.T) {
	g := firstGraph(t, "graph/ideal.txt.gz")
	type facts struct {
		role   ir.Role
		detail string
		filler bool
	}
	for idx, want := range map[int]facts{
		0: {ir.Root, "", true}, 1: {ir.Top, "", true}, 5: {ir.Projection, "Control", false}, 6: {ir.Parameter, "I_O", true},
		8: {ir.Parameter, "FramePtr", true}, 10: {ir.Parameter, "Parm0", false}, 24: {ir.Constant, "0", false},
		26: {ir.Operation, "[lt]", false}, 27: {ir.Operation, "P=0.984252", false}, 50: {ir.Operation, "predicate", false},
		54: {ir.AbruptExit, "", false}, 192: {ir.Phi, "", false}, 193: {ir.Return, "", false}, 503: {ir.Merge, "stride 4", false},
	} {
		n := &g.Nodes[g.Find(ir.ByIdx(idx))[0]]
		if got := (facts{n.Role, n.Detail, n.Filler}); got != want {
			t.Errorf("%s: got %v, want %v", n.Dump, got, want)
		}
	}
	// 193 Return === 32 6 7 8 9 returns 192
	var kinds []ir.EdgeKind
	for _, e := range g.Nodes[g.Find(ir.ByIdx(193))[0]].In {
		kinds = append(kinds, g.Edges[e].Kind)
	}
	if want := []ir.EdgeKind{ir.ControlEdge, ir.OtherEdge, ir.MemoryEdge, ir.ValueEdge, ir.ValueEdge, ir.ValueEdge}; !slices.Equal(kinds, want) {
		t.Errorf("the return's inputs are %v, want %v", kinds, want)
	}
}
