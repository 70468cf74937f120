package ir_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func compilationsIn(t testing.TB, path string) []*ir.Compilation {
	t.Helper()
	w, err := analysis.Load(t.Context(), analysis.Paths(path), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w.Runs[0].Graphs
}

func load(t testing.TB, phase ir.Phase) *ir.Graph {
	t.Helper()
	g, err := phase.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// tally counts, for each question, the cases that agree and all cases.
type tally map[string][2]int

func (t tally) count(question string, agrees bool) {
	counts := t[question]
	if counts[1]++; agrees {
		counts[0]++
	}
	t[question] = counts
}

func (t tally) require(test *testing.T, least map[string]float64) {
	test.Helper()
	for _, question := range slices.Sorted(maps.Keys(least)) {
		counts := t[question]
		share := float64(counts[0]) / float64(counts[1])
		if test.Logf("%s: %d of %d (%.1f%%)", question, counts[0], counts[1], 100*share); !(share >= least[question]) {
			test.Errorf("%s: less than %v agree", question, least[question])
		}
	}
}

func TestHiddenBlocksAreInferredAgain(t *testing.T) {
	total, g := tally{}, firstGraph(t, "graph/sum-final.xml.gz")
	total.compareBlocks(g)
	total.compareNotes(g, g.Flow())
	total.require(t, map[string]float64{"loop nodes that head a loop": 1, "loop notes": 1, "control nodes in C2's block": 1, "successors": 1})
}

// TestFlowAgreesWithC2 gives the figures in docs/accuracy.md.
func TestFlowAgreesWithC2(t *testing.T) {
	total := tally{}
	for _, file := range []string{"small", "loops", "together", "cut", "large"} {
		for _, c := range compilationsIn(t, fixture.Corpus(t, "graph/"+file+".xml.gz")) {
			var previous *ir.Graph
			for _, phase := range c.Phases {
				g := load(t, phase)
				f := g.Flow()
				checkFlow(t, g, f)
				total.compareNotes(g, f)
				if phase.HasBlocks {
					total.compareBlocks(g)
					if len(previous.Blocks) == 0 {
						total.comparePlaces(previous, g, phase.Name)
					}
				}
				previous = g
			}
		}
	}
	total.require(t, map[string]float64{
		"loop nodes that head a loop": 1, "loop notes": 1, "control nodes in C2's block": 1, "successors": 1,
		"Global Code Motion: loops": 1, "Global Code Motion: values in the loop": 1, "Global Code Motion: values in the block": 0.95,
		"Final Code: loops": 1, "Final Code: values in the loop": 0.97, "Final Code: values in the block": 0.87,
	})
}

// compareNotes checks the loops against C2's loop nodes, and what it says in their details.
func (t tally) compareNotes(g *ir.Graph, f *ir.Flow) {
	for _, node := range g.Find(func(n *ir.Node) bool { return strings.HasSuffix(n.Name, "Loop") }) {
		if slices.ContainsFunc(g.Nodes[node].In, func(e int32) bool { return g.Nodes[g.Edges[e].From].IsTop() }) {
			continue // unrolling has cut its back edge, and the next cleanup removes it
		}
		n, l := &g.Nodes[node], f.LoopOf[node]
		heads := l != ir.Unknown && f.Loops[l].Head == node
		if t.count("loop nodes that head a loop", heads); !heads {
			continue
		}
		loop := f.Loops[l]
		inner := !slices.ContainsFunc(f.Loops, func(other ir.Loop) bool { return other.Parent == l })
		stripMined := loop.Parent != ir.Unknown && f.Loops[loop.Parent].Kind == "strip-mined"
		kind := n.Property("loop_kind")
		ok := (inner || !strings.Contains(n.Spec, "inner")) && (stripMined || !strings.Contains(n.Spec, "strip mined")) && (kind == "" || kind == loop.Kind)
		t.count("loop notes", ok)
	}
}

// isBranchOutcome reports whether a node starts an inferred block, whereas C2 lists it with its branch.
func isBranchOutcome(f *ir.Flow, g *ir.Graph, node int32) bool {
	return g.Nodes[node].Role == ir.Projection && f.Blocks[f.BlockOf[node]].Nodes[0] == node
}

// compareBlocks hides C2's blocks, and checks that the same ones are inferred.
func (t tally) compareBlocks(g *ir.Graph) {
	bare := *g
	bare.Blocks = nil
	f, control := bare.Flow(), g.ControlFlow()
	own := func(b int32) int { // the final code lists a prolog in place of the start
		nodes := f.Blocks[b].Nodes
		return g.Nodes[nodes[max(0, slices.IndexFunc(nodes, func(n int32) bool { return control[n] && g.Nodes[n].Block != ir.Unknown }))]].Block
	}
	for b, block := range f.Blocks {
		if isBranchOutcome(f, g, block.Nodes[0]) {
			continue // a region follows at once
		}
		for _, node := range block.Nodes {
			if control[node] && g.Nodes[node].Block != ir.Unknown {
				t.count("control nodes in C2's block", g.Nodes[node].Block == own(int32(b)))
			}
		}
		var successors []int32
		for _, next := range block.Successors {
			if isBranchOutcome(f, g, f.Blocks[next].Nodes[0]) && len(f.Blocks[next].Successors) == 1 {
				next = f.Blocks[next].Successors[0]
			}
			successors = append(successors, int32(own(next)))
		}
		want := slices.DeleteFunc(slices.Clone(g.Blocks[own(int32(b))].Successors), func(b int32) bool { return b == g.RootBlock() })
		slices.Sort(successors)
		slices.Sort(want)
		t.count("successors", slices.Equal(successors, want))
	}
}

// comparePlaces checks the flow of the last phase without blocks against the blocks of the next, by the nodes' ids.
func (t tally) comparePlaces(early, late *ir.Graph, name string) {
	inferred, own, control := early.Flow(), late.Flow(), early.ControlFlow()
	later := map[string]int32{}
	for i := range late.Nodes {
		later[late.Nodes[i].ID] = int32(i)
	}
	nest := func(g *ir.Graph, f *ir.Flow, l int32) (heads string) {
		for ; l != ir.Unknown; l = f.Loops[l].Parent {
			heads += g.Nodes[f.Loops[l].Head].ID + " " + f.Loops[l].Kind + ";"
		}
		return heads
	}
	nests := map[string]int{}
	for l := range inferred.Loops {
		nests[nest(early, inferred, int32(l))]++
	}
	for l := range own.Loops {
		nests[nest(late, own, int32(l))]++
	}
	for _, seen := range nests {
		t.count(name+": loops", seen == 2)
	}
	for b, block := range inferred.Blocks {
		// C2's block is known by a control node that both graphs have.
		counterpart := int32(ir.Unknown)
		for _, node := range block.Nodes {
			if there, ok := later[early.Nodes[node].ID]; ok && own.BlockOf[there] != ir.Unknown && control[node] && !isBranchOutcome(inferred, early, node) {
				counterpart = own.BlockOf[there]
			}
		}
		if there, ok := later[early.Nodes[block.Nodes[0]].ID]; ok && counterpart == ir.Unknown {
			for _, e := range late.Nodes[there].Out {
				if user := late.Edges[e].To; late.Nodes[user].IsRegion() {
					counterpart = own.BlockOf[user]
				}
			}
		}
		for _, node := range block.Nodes {
			// Phis and projections have no choice, and C2 copies constants to their users.
			if there, ok := later[early.Nodes[node].ID]; ok && own.BlockOf[there] != ir.Unknown && !control[node] && early.Nodes[node].Role == ir.Operation {
				t.count(name+": values in the loop", nest(early, inferred, inferred.LoopOfBlock[b]) == nest(late, own, own.LoopOf[there]))
				t.count(name+": values in the block", counterpart == own.BlockOf[there])
			}
		}
	}
}

func BenchmarkFlow(b *testing.B) {
	for _, phase := range compilationsIn(b, fixture.Corpus(b, "graph/large.xml.gz"))[2].Phases {
		g := load(b, phase)
		b.Run(phase.Name, func(b *testing.B) {
			for b.Loop() {
				g.Flow()
			}
		})
	}
}
