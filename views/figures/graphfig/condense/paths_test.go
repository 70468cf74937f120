package condense

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// eachGraph visits every graph of some files.
func eachGraph(t *testing.T, files []string, visit func(name string, g *ir.Graph)) {
	t.Helper()
	for _, file := range files {
		ws, err := analysis.Load(t.Context(), analysis.Paths(file), analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, run := range ws.Runs {
			for _, c := range run.Graphs {
				for _, phase := range c.Phases {
					g, err := phase.Load(t.Context())
					if err != nil {
						t.Fatal(err)
					}
					visit(c.Method.String()+", "+phase.Name, g)
				}
			}
		}
		_ = ws.Close()
	}
}

// C2 states its blocks' frequencies, which it derives by its own code. Once it has ordered the blocks, it prints P for
// the jump and no longer for the true branch.
func TestTheLikelierBranchIsTheOneThatC2FindsMoreFrequent(t *testing.T) {
	check := func(t *testing.T, files ...string) {
		tests := 0
		eachGraph(t, files, func(name string, g *ir.Graph) {
			p := NewPaths(g, nil)
			boundToTrap := p.boundToTrap()
			for node, out := range p.out {
				if len(out) != 2 || g.Nodes[node].Part == ir.Link {
					continue
				}
				// A block has its test's frequency times the probability if nothing else leads to it.
				var stated [2]float64
				for i, e := range out {
					stated[i] = ir.Unknown
					if next := p.out[g.Edges[e].To]; len(next) == 1 && len(p.in[g.Edges[next[0]].To]) == 1 {
						stated[i] = g.Nodes[g.Edges[next[0]].To].Frequency
					}
				}
				if min(stated[0], stated[1]) < 0 || max(stated[0], stated[1]) <= 1.1*min(stated[0], stated[1]) {
					continue
				}
				if likelier := out[slices.Index(stated[:], max(stated[0], stated[1]))]; boundToTrap[g.Edges[likelier].To] && !boundToTrap[node] {
					t.Logf("%s: C2 expects %d to trap", name, g.Nodes[node].Idx)
					continue
				}
				if tests++; (stated[0] > stated[1]) != (p.share[out[0]] > p.share[out[1]]) || p.share[out[0]] == p.share[out[1]] {
					t.Errorf("%s: %s has shares %g and %g, but frequencies %v", name, g.Nodes[node].Dump, p.share[out[0]], p.share[out[1]], stated)
				}
			}
		})
		if t.Logf("%d tests", tests); tests == 0 {
			t.Error("no test was checked")
		}
	}
	check(t, fixture.Path("graph/small.xml.gz"), fixture.Path("graph/sum-final.xml.gz"))
	t.Run("corpus", func(t *testing.T) {
		check(t, fixture.Corpus(t, "graph/large.xml.gz"), fixture.Corpus(t, "graph/loops.xml.gz"), fixture.Corpus(t, "graph/together.xml.gz"))
	})
}

// Matching reorders tests, so that the removed edges and the new ones together make cycles.
func TestADifferenceHasTheLikelyPathOfTheLaterGraph(t *testing.T) {
	likely := func(p *Paths) map[[2]string]bool {
		edges := map[[2]string]bool{}
		for i, e := range p.Edges {
			if p.Likely[i] {
				edges[[2]string{p.Nodes[e.From].ID, p.Nodes[e.To].ID}] = true
			}
		}
		return edges
	}
	var before *ir.Graph
	eachGraph(t, []string{fixture.Corpus(t, "graph/large.xml.gz")}, func(name string, g *ir.Graph) {
		if strings.HasSuffix(name, "Final Code") {
			if d := ir.Diff(before, g, true); !maps.Equal(likely(NewPaths(d.Graph, d)), likely(NewPaths(g, nil))) {
				t.Errorf("%s: the difference has another likely path", name)
			}
		}
		before = g
	})
}
