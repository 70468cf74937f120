package ir_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
)

// checkFlow tests what holds for the flow of any graph.
func checkFlow(t *testing.T, g *ir.Graph, f *ir.Flow) {
	t.Helper()
	listed := slices.Repeat([]int32{ir.Unknown}, len(g.Nodes))
	for b, block := range f.Blocks {
		for _, node := range block.Nodes {
			if listed[node] != ir.Unknown {
				t.Fatalf("%s is listed twice", g.Nodes[node].Dump)
			}
			listed[node] = int32(b)
		}
	}
	if !slices.Equal(listed, f.BlockOf) {
		t.Fatal("BlockOf disagrees with the blocks' lists")
	}
	for l, loop := range f.Loops {
		if int(loop.Parent) >= l || f.LoopOfBlock[loop.Blocks[0]] != int32(l) || loop.Head != ir.Unknown && !slices.Contains(loop.Nodes, loop.Head) {
			t.Fatalf("loop %d is %+v", l, loop)
		}
		if dominates := !slices.ContainsFunc(loop.Blocks, func(b int32) bool { return !f.Dominates(loop.Blocks[0], b) }); dominates == loop.Irreducible {
			t.Fatalf("loop %+v: its head dominates it: %v", loop, dominates)
		}
	}
}

func describeLoops(g *ir.Graph, f *ir.Flow) (loops []string) {
	for _, loop := range f.Loops {
		loops = append(loops, fmt.Sprintf("%d %s %s", loop.Depth, g.Nodes[loop.Head].Name, loop.Kind))
	}
	return loops
}

func TestLoopsWithAndWithoutBlocks(t *testing.T) {
	want := []string{"1 CountedLoop pre", "1 OuterStripMinedLoop strip-mined", "2 CountedLoop main", "1 CountedLoop post"}
	for file, inferred := range map[string]bool{"graph/ideal.txt.gz": true, "graph/sum-final.xml.gz": false} {
		g := firstGraph(t, file)
		f := g.Flow()
		checkFlow(t, g, f)
		if got := describeLoops(g, f); f.Inferred != inferred || !slices.Equal(got, want) {
			t.Errorf("%s: inferred is %v, and the loops are %q", file, f.Inferred, got)
		}
	}
}

// Random graphs are irreducible, dead and half-built all at once.
func TestFlowAndHistoryOfRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"Start", "Region", "Region", "Region", "If", "IfTrue", "Phi", "AddI", "Proj", "Parm", "Return", "Root", "Con"}
	build := func() *ir.Graph {
		g, n := &ir.Graph{}, random.Int32N(30)
		for i := range n {
			g.Nodes = append(g.Nodes, ir.Node{ID: fmt.Sprint(i), Idx: int(i), Name: names[random.IntN(len(names))]})
			for slot := range random.Int32N(4) {
				g.Edges = append(g.Edges, ir.Edge{From: random.Int32N(n), To: i, Slot: slot})
			}
		}
		g.Link()
		ir.InferCategories(g)
		return g
	}
	irreducible := 0
	for range 1000 {
		for _, g := range []*ir.Graph{build(), ir.Diff(build(), build(), true).Graph} {
			f := g.Flow()
			checkFlow(t, g, f)
			if slices.ContainsFunc(f.Loops, func(l ir.Loop) bool { return l.Irreducible }) {
				irreducible++
			}
		}
	}
	for range 200 {
		c := &ir.Compilation{}
		var graphs []*ir.Graph
		for range 4 {
			g := build()
			g.StableIDs = random.IntN(8) > 0
			for i := range g.Nodes {
				g.Nodes[i].Properties = []ir.Property{{Name: "debug_orig", Value: fmt.Sprint(random.IntN(30))}}
			}
			graphs, c.Phases = append(graphs, g), append(c.Phases, ir.Phase{Load: func(context.Context) (*ir.Graph, error) { return g, nil }})
		}
		h := historyOf(t, c)
		for phase, g := range graphs {
			for i := range g.Nodes {
				life := h.Of(phase, g.Nodes[i].ID)
				if life == nil || life.End() != nil && life.End().Phase != life.Last+1 || len(life.AllClones()) > 4*30 {
					t.Fatalf("node %d of phase %d has the life %+v", i, phase, life)
				}
			}
		}
	}
	if irreducible == 0 {
		t.Error("no graph was irreducible")
	}
}
