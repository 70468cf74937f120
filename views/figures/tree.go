package figures

import (
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// tree gathers boxes, parents first, for a picture that grows from left to right.
type tree struct {
	boxes []diagram.Box
	edges []diagram.Edge
	nodes []layout.TreeNode
}

// add hangs a box below a parent, or makes it the root if that is NoBox, and returns its index.
func (t *tree) add(parent int, box diagram.Box, edge diagram.Edge) int {
	size := diagram.Measure(box.Lines...)
	if box.Share > 0 {
		size.H += 3
	}
	if box.Fold != diagram.NoFold || box.Shape == diagram.Pill {
		size.W += 4
	}
	index := len(t.boxes)
	t.boxes, t.nodes = append(t.boxes, box), append(t.nodes, layout.TreeNode{Size: size, Parent: parent})
	if parent != diagram.NoBox {
		edge.From, edge.To = parent, index
		t.edges = append(t.edges, edge)
	}
	return index
}

// scene lays the tree out. An edge runs straight to the end of its parent's column, and bends in the gap after it.
func (t *tree) scene() *diagram.Scene {
	gap := diagram.Size{W: 40, H: 8}
	for i, rect := range layout.Tree(t.nodes, gap) {
		t.boxes[i].Rect = rect
	}
	for i := range t.edges {
		edge := &t.edges[i]
		from, to := t.boxes[edge.From].Rect, t.boxes[edge.To].Rect
		start, end := diagram.Point{X: from.Right(), Y: from.Center().Y}, diagram.Point{X: to.X, Y: to.Center().Y}
		bend, middle := diagram.Point{X: max(start.X, end.X-gap.W), Y: start.Y}, end.X-gap.W/2
		edge.Curved = true
		edge.Points = []diagram.Point{start, start, bend, bend, {X: middle, Y: start.Y}, {X: middle, Y: end.Y}, end}
	}
	return &diagram.Scene{Boxes: t.boxes, Edges: t.edges}
}
