package layout_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

func phases(tb testing.TB, name string) []ir.Phase {
	workspace, err := analysis.Load(tb.Context(), []analysis.Input{{Path: fixture.Corpus(tb, "graph/"+name)}}, analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { workspace.Close() })
	var all []ir.Phase
	for _, run := range workspace.Runs {
		for _, c := range run.Graphs {
			all = append(all, c.Phases...)
		}
	}
	if len(all) == 0 {
		tb.Fatalf("%s has no graphs", name)
	}
	return all
}

// whole returns every node and edge of a phase, with a port for each input.
func whole(tb testing.TB, phase ir.Phase) layout.Graph {
	ideal, err := phase.Load(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	var g layout.Graph
	for _, node := range ideal.Nodes {
		g.Nodes = append(g.Nodes, diagram.Size{W: float32(48 + 7*len(node.Name)), H: 32})
		for place, e := range node.In {
			in := ideal.Edges[e]
			edge := layout.Edge{
				From: int(in.From), To: int(in.To), Back: node.Name == "Root",
				Enter: (float32(place) + 0.5) / float32(len(node.In)),
			}
			if ideal.Nodes[in.From].Category == ir.Control {
				edge.Weight = 4
			}
			g.Edges = append(g.Edges, edge)
		}
	}
	return g
}

// smallGraphs returns an even sample of the corpus's graphs under 300 nodes.
func smallGraphs(tb testing.TB, count int) []layout.Graph {
	small := slices.DeleteFunc(append(phases(tb, "small.xml.gz"), phases(tb, "loops.xml.gz")...),
		func(p ir.Phase) bool { return p.Nodes >= 300 })
	slices.SortStableFunc(small, func(a, b ir.Phase) int { return cmp.Compare(a.Nodes, b.Nodes) })
	graphs := make([]layout.Graph, count)
	for i := range graphs {
		graphs[i] = whole(tb, small[i*(len(small)-1)/(count-1)])
	}
	return graphs
}

func TestLayeredOnRealGraphs(t *testing.T) {
	for _, g := range smallGraphs(t, 4) {
		checkLayout(t, g, layered.must(t, g))
	}
}

func BenchmarkLayered(b *testing.B) {
	all := phases(b, "large.xml.gz")
	for _, nodes := range []int{4862, 8583, 11568} {
		g := whole(b, all[slices.IndexFunc(all, func(p ir.Phase) bool { return p.Nodes == nodes })])
		b.Run(fmt.Sprintf("%d nodes, %d edges", nodes, len(g.Edges)), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				layered.must(b, g)
			}
		})
	}
}

// BenchmarkCrossings compares the crossings in our pictures with those in Graphviz's. Shared chains gain the most from
// nodes with many users, so it also does without those.
func BenchmarkCrossings(b *testing.B) {
	graphs := smallGraphs(b, 8)
	b.Run("whole", func(b *testing.B) { compareCrossings(b, graphs) })
	for i, g := range graphs {
		graphs[i] = withoutHubs(g)
	}
	b.Run("without hubs", func(b *testing.B) { compareCrossings(b, graphs) })
}

// withoutHubs drops the root's inputs, and the edges from nodes with more than five users.
func withoutHubs(g layout.Graph) layout.Graph {
	users := make([]int, len(g.Nodes))
	for _, edge := range g.Edges {
		users[edge.From]++
	}
	g.Edges = slices.DeleteFunc(slices.Clone(g.Edges), func(e layout.Edge) bool { return e.Back || users[e.From] > 5 })
	return g
}

func compareCrossings(b *testing.B, graphs []layout.Graph) {
	for b.Loop() {
		var ours, theirs, worst float64
		for _, g := range graphs {
			our, their := float64(crossings(layered.must(b, g))), float64(crossings(dot.must(b, g)))
			b.Logf("%d nodes: %g crossings against %g", len(g.Nodes), our, their)
			ours, theirs, worst = ours+our, theirs+their, max(worst, our/max(their, 1))
		}
		b.ReportMetric(ours/theirs, "ratio")
		b.ReportMetric(worst, "worst-ratio")
	}
}

// crossings counts the places where two lines of a picture cross. A stretch that several edges share is one line.
func crossings(result layout.Result) int {
	type segment struct{ top, bottom diagram.Point }
	var segments []segment
	for _, route := range result.Edges {
		line := polyline(route)
		for i := range line[1:] {
			s := segment{line[i], line[i+1]}
			if s.top.Y > s.bottom.Y {
				s = segment{s.bottom, s.top}
			}
			segments = append(segments, s)
		}
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.top.Y, b.top.Y) })
	side := func(s segment, p diagram.Point) float64 {
		return float64(s.bottom.X-s.top.X)*float64(p.Y-s.top.Y) - float64(s.bottom.Y-s.top.Y)*float64(p.X-s.top.X)
	}
	places := map[[2]int]bool{}
	for i, a := range segments {
		for _, b := range segments[i+1:] {
			if b.top.Y > a.bottom.Y {
				break
			}
			// Lines that only meet do not cross.
			if a.top == b.top || a.bottom == b.bottom || a.bottom == b.top || a.top == b.bottom {
				continue
			}
			before, after := side(b, a.top), side(b, a.bottom)
			if before < 0 != (after < 0) && side(a, b.top) < 0 != (side(a, b.bottom) < 0) {
				t := float32(before / (before - after))
				x, y := a.top.X+t*(a.bottom.X-a.top.X), a.top.Y+t*(a.bottom.Y-a.top.Y)
				places[[2]int{int(x * 4), int(y * 4)}] = true
			}
		}
	}
	return len(places)
}
