package figures

import (
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
)

// Tree gathers boxes, parents first, for a picture that grows from left to right.
type Tree struct {
	boxes []diagram.Box
	edges []diagram.Edge
	nodes []layout.TreeNode
}

// Add hangs a box below a parent, or makes it the root if that is NoBox, and returns its index.
func (t *Tree) Add(parent int, box diagram.Box, edge diagram.Edge) int {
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

// Scene lays the tree out. The edges to one box's children share a trunk in the gap after its column.
func (t *Tree) Scene() *diagram.Scene {
	gap := diagram.Size{W: 36, H: 8}
	for i, rect := range layout.Tree(t.nodes, gap) {
		t.boxes[i].Rect = rect
	}
	// Midway between very many children, the root would be a screen away from the first of them.
	if root := &t.boxes[0].Rect; len(t.boxes) > 1 && root.Y-t.boxes[1].Rect.Y > 300 {
		root.Y = t.boxes[1].Rect.Center().Y - root.H/2
	}
	for i := range t.edges {
		edge := &t.edges[i]
		from, to := t.boxes[edge.From].Rect, t.boxes[edge.To].Rect
		edge.Curved = true
		edge.Points = elbow(diagram.Point{X: from.Right(), Y: from.Center().Y}, to.X-gap.W*0.4, diagram.Point{X: to.X, Y: to.Center().Y})
	}
	return &diagram.Scene{Boxes: t.boxes, Edges: t.edges}
}

// Indented lays the tree out in one column, a box a row, each indented below its parent. It is as narrow as a tree
// can be, so that a deep one with long names is read without panning sideways. The boxes must be in depth-first order.
func (t *Tree) Indented() *diagram.Scene {
	const indent, gap, padding = 14, 2, 1
	var y float32
	for i := range t.boxes {
		box := &t.boxes[i]
		box.Rect = diagram.Rect{Y: y, W: t.nodes[i].Size.W, H: diagram.LineHeight + 2*padding}
		if len(box.Lines) > 1 {
			box.Rect.H = diagram.Measure(box.Lines...).H - padding
		}
		if i > 0 {
			box.Rect.X = t.boxes[t.nodes[i].Parent].Rect.X + indent
		}
		y += box.Rect.H + gap
	}
	above := make([]float32, len(t.boxes)) // how far each box's trunk has been drawn
	for i := range t.edges {
		edge := &t.edges[i]
		from, to := t.boxes[edge.From].Rect, t.boxes[edge.To].Rect
		x, y := from.X+indent/2, to.Y+diagram.LineHeight/2+padding
		edge.Points = []diagram.Point{{X: x, Y: max(from.Bottom(), above[edge.From])}, {X: x, Y: y}, {X: to.X, Y: y}}
		above[edge.From] = y
	}
	return &diagram.Scene{Boxes: t.boxes, Edges: t.edges}
}

// elbow returns the Bézier points of a line that runs right to x, up or down, and right again, with round corners.
func elbow(start diagram.Point, x float32, end diagram.Point) []diagram.Point {
	rise := max(-6, min(6, (end.Y-start.Y)/2))
	radius := max(rise, -rise)
	points := []diagram.Point{start}
	straight := func(to diagram.Point) {
		from := points[len(points)-1]
		points = append(points, from.Towards(to, 1.0/3), from.Towards(to, 2.0/3), to)
	}
	if radius > 0.25 {
		first, second := diagram.Point{X: x, Y: start.Y}, diagram.Point{X: x, Y: end.Y}
		straight(diagram.Point{X: x - radius, Y: start.Y})
		points = append(points, first, first, diagram.Point{X: x, Y: start.Y + rise})
		straight(diagram.Point{X: x, Y: end.Y - rise})
		points = append(points, second, second, diagram.Point{X: x + radius, Y: end.Y})
	}
	straight(end)
	return points
}
