package condense

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// checkCondensed tests what holds for any graph: links join boxes, and each box is in one unit, within its parent's path.
func checkCondensed(t *testing.T, name string, g *Graph) {
	t.Helper()
	for _, link := range g.Links {
		if g.Boxes[link.From] == nil || g.Boxes[link.To] == nil {
			t.Fatalf("%s: %+v has an end without a box", name, link)
		}
	}
	whole, unitOf := g.Units()
	for node, box := range g.Boxes {
		if holder := g.Holder[node]; holder != ir.Unknown && g.Boxes[holder] == nil {
			t.Fatalf("%s: node %d is held by no box", name, node)
		}
		for u := unitOf[node]; box != nil && u != whole; u = u.Parent {
			if u == nil || box.OnPath && !slices.Contains(u.Path, box.Node) {
				t.Fatalf("%s: %s is in no unit, or not on its path", name, g.Nodes[node].Dump)
			}
		}
	}
}

func TestNothingThatRunsIsLost(t *testing.T) {
	check := func(t *testing.T, files ...string) {
		eachGraph(t, files, func(name string, g *ir.Graph) {
			c := NewPaths(g, nil).Condense(Options{})
			checkCondensed(t, name, c)
			for node, onPath := range g.ControlFlow() {
				n := &g.Nodes[node]
				if onPath && c.Holder[node] == ir.Unknown || onPath && (n.Part == ir.Call || n.Role == ir.Return) && c.Boxes[node] == nil {
					t.Errorf("%s: %s can't be seen", name, n.Dump)
				}
				if onPath && n.Role == ir.Return && c.frequency[node] > 0.5 && !slices.ContainsFunc(n.In, func(e int32) bool { return c.Likely[e] }) {
					t.Errorf("%s: the likely path misses %s", name, n.Dump)
				}
			}
		})
	}
	check(t, fixture.Path("graph/small.xml.gz"), fixture.Path("graph/ideal.txt.gz"), fixture.Path("graal/level1/walk.bgv.gz"))
	t.Run("corpus", func(t *testing.T) {
		check(t, fixture.Corpus(t, "graph/large.xml.gz"), fixture.Corpus(t, "graph/cut.xml.gz"))
	})
}

func TestAnyWantedNodeIsShown(t *testing.T) {
	files := []string{fixture.Path("graph/small.xml.gz"), fixture.Path("graph/ideal.txt.gz"), fixture.Path("graal/level1/walk.bgv.gz")}
	eachGraph(t, files, func(name string, g *ir.Graph) {
		paths := NewPaths(g, nil)
		for node := range int32(len(g.Nodes)) {
			if c := paths.Condense(Options{Wanted: g.Around([]int32{node}, 0, ir.Both)}); !c.shows(node) {
				t.Errorf("%s: %s stays folded", name, g.Nodes[node].Dump)
			}
		}
	})
}
