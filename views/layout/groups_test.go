package layout_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// grouped puts the nodes of a tangle in groups, and marks edges straight, with no regard for its shape.
func grouped(g layout.Graph, seed uint64) layout.Graph {
	r := rand.New(rand.NewPCG(seed, 1))
	for i := range 1 + r.IntN(8) {
		g.Groups = append(g.Groups, layout.Group{Parent: r.IntN(i+1) - 1, Title: diagram.Size{W: 300 * r.Float32(), H: 40 * r.Float32()}})
	}
	for node := range g.Nodes {
		if i := r.IntN(len(g.Groups) + 2); i < len(g.Groups) {
			g.Groups[i].Nodes = append(g.Groups[i].Nodes, node)
		}
	}
	for i := range g.Edges {
		g.Edges[i].Straight = r.IntN(4) == 0
	}
	g.Compact = seed%2 == 0
	return g
}

func encloses(outer, inner diagram.Rect) bool {
	return outer.Contains(diagram.Point{X: inner.X, Y: inner.Y}) && outer.Contains(diagram.Point{X: inner.Right(), Y: inner.Bottom()})
}

func checkGroups(t *testing.T, g layout.Graph, result layout.Result) {
	t.Helper()
	within := func(inner, outer int) bool {
		for inner > outer {
			inner = g.Groups[inner].Parent
		}
		return inner == outer
	}
	for i, r := range result.Groups {
		title := diagram.Rect{X: r.X, Y: r.Y, W: g.Groups[i].Title.W, H: g.Groups[i].Title.H}.Grow(-0.1)
		for node, box := range result.Nodes {
			group := slices.IndexFunc(g.Groups, func(group layout.Group) bool { return slices.Contains(group.Nodes, node) })
			if inside := within(group, i); inside && !encloses(r, box.Grow(5)) || !inside && r.W > 0 && r.Overlaps(box.Grow(5)) {
				t.Fatalf("node %d of group %d is at %v, and group %d at %v", node, group, box, i, r)
			}
		}
		if r.W == 0 {
			continue
		}
		if r.X < -0.01 || r.Y < 0 || r.W < title.W {
			t.Fatalf("group %d with a title of %v is at %v", i, title, r)
		}
		for j, other := range result.Groups[:i] {
			if inside := within(i, j); inside && !encloses(other, r.Grow(5)) || !inside && other.W > 0 && other.Overlaps(r) {
				t.Fatalf("group %d is at %v, and group %d at %v", i, r, j, other)
			}
		}
		for j, route := range result.Edges {
			line := polyline(route)
			for k := range line[1:] {
				if title.Overlaps(span(line[k], line[k+1])) {
					t.Fatalf("edge %+v runs through the title at %v", g.Edges[j], title)
				}
			}
		}
	}
}

func TestGroupsAreSoundAndRepeatable(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := grouped(tangle(1+int(seed)/3, seed), seed)
			result := layered.must(t, g)
			checkLayout(t, g, result)
			checkGroups(t, g, result)
			if !reflect.DeepEqual(result, auto.must(t, g)) {
				t.Error("Auto gives another layout")
			}
		})
	}
}

func TestTheLikelyPathIsOneColumn(t *testing.T) {
	// Each loop has a head, a test with a trap, a latch and a value that hangs below them.
	// It is left from the latch, from the head, or from a second test beside the first.
	g, last := boxes(1), 0
	path := []int{last}
	for loop := range 12 {
		head := len(g.Nodes)
		test, latch, value, trap, side, after := head+1, head+2, head+3, head+4, head+5, head+6
		g.Nodes = append(g.Nodes, boxes(7).Nodes...)
		g.Groups = append(g.Groups, layout.Group{Parent: layout.NoGroup, Nodes: []int{head, test, latch, value, side}, Title: diagram.Size{W: 90, H: 24}})
		g.Edges = append(g.Edges,
			layout.Edge{From: last, To: head, Straight: true}, layout.Edge{From: test, To: trap, Weight: 24},
			layout.Edge{From: []int{latch, head, side}[loop%3], To: after, Straight: true},
			layout.Edge{From: head, To: test, Straight: true, Enter: 0.2}, layout.Edge{From: head, To: side, Straight: true}, layout.Edge{From: test, To: latch, Straight: true},
			layout.Edge{From: latch, To: value}, layout.Edge{From: latch, To: head, Back: true})
		path, last = append(path, head, test, latch, after), after
	}
	result := layered.must(t, g)
	checkLayout(t, g, result)
	checkGroups(t, g, result)
	for _, node := range path {
		if off := result.Nodes[node].X - result.Nodes[0].X; max(off, -off) > 0.1 {
			t.Fatalf("node %d is %g beside the path", node, off)
		}
	}
}

func TestACompactStraightEdgeLinesUpItsPorts(t *testing.T) {
	g := boxes(3, layout.Edge{From: 0, To: 1}, layout.Edge{From: 1, To: 2}, layout.Edge{From: 0, To: 2, Straight: true, Leave: 0.25, Enter: 0.75})
	g.Compact = true
	points := layered.must(t, g).Edges[2].Points
	if slices.ContainsFunc(points, func(p diagram.Point) bool { return p.X != points[0].X }) {
		t.Errorf("it runs along %v", points)
	}
}

func TestABackEdgeKeepsToOneLane(t *testing.T) {
	g := boxes(3, layout.Edge{From: 0, To: 1, Straight: true}, layout.Edge{From: 1, To: 2, Straight: true}, layout.Edge{From: 2, To: 0, Back: true})
	g.Nodes[1].W = 300
	result := layered.must(t, g)
	for _, p := range polyline(result.Edges[2]) {
		if beside := p.Y > result.Nodes[0].Y && p.Y < result.Nodes[2].Bottom(); beside && p.X < result.Nodes[1].Right() {
			t.Fatalf("it swings in to %v", p)
		}
	}
}

func TestBadGroups(t *testing.T) {
	for _, group := range []layout.Group{{Parent: 0}, {Parent: layout.NoGroup, Nodes: []int{1}}} {
		g := boxes(1)
		g.Groups = []layout.Group{group}
		if _, err := auto(t.Context(), g); err == nil {
			t.Errorf("%+v was accepted", group)
		}
	}
}
