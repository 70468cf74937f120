package graphfig

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/layout"
)

// rowNetwork is a network whose nodes are rows of cells: a test with its badges, or a merge with its Phis.
type rowNetwork struct {
	figures.Network
	// A cell's Rect is relative to its row until the network is arranged.
	cells  []cell
	rows   [][]int // each row's cells, the main one first
	edges  []rowEdge
	badges int
	// dropped holds the edges that are only drawn for the box under the pointer, or the selected one.
	dropped []rowEdge
}

type cell struct {
	diagram.Box
	row int
}

// rowEdge joins two cells.
type rowEdge struct {
	from, to                int
	look                    diagram.Edge
	control, straight, back bool
	// loose marks an edge that is only worth drawing if its ends are near each other anyway.
	loose bool
	// removed marks an edge that a difference took away, and moved one of those whose ends remain, which has no say
	// in their order.
	removed, moved bool
	label          string
}

const (
	noCell      = -1
	cellGap     = 4
	mostInARow  = 5
	labelHeight = diagram.LineHeight - 3
	// longLink is the number of layers from which an edge is left out.
	longLink, longLooseLink = 5, 4
	// mostTuned is the number of rows up to which a second layout, with better ports, is worth its time.
	mostTuned = 600
)

func (n *rowNetwork) addCell(box diagram.Box, row int) int {
	size := diagram.Measure(box.Lines...)
	if box.Rect.W, box.Rect.H = size.W, size.H-2; box.Fold != diagram.NoFold {
		box.Rect.W += diagram.PaddingX
	}
	n.cells, n.rows[row] = append(n.cells, cell{box, row}), append(n.rows[row], len(n.cells))
	return len(n.cells) - 1
}

// addRow starts a row in a group, and returns its main cell.
func (n *rowNetwork) addRow(box diagram.Box, group int) int {
	n.rows = append(n.rows, nil)
	n.PutIn(group, n.AddBox(diagram.Box{}, diagram.Size{}))
	return n.addCell(box, len(n.rows)-1)
}

func (n *rowNetwork) hasRoomBeside(main int) bool { return len(n.rows[n.cells[main].row]) < mostInARow }

func (n *rowNetwork) addBeside(box diagram.Box, main int) int {
	return n.addCell(box, n.cells[main].row)
}

func (n *rowNetwork) addBadge(box diagram.Box, main int) {
	n.badges++
	n.cells[n.addBeside(box, main)].Rect.H = diagram.LineHeight + 2
}

// join adds an edge. Only the flow of control is drawn running back: a Phi's label tells what comes round.
func (n *rowNetwork) join(edge rowEdge) {
	if edge.back && !edge.control {
		n.dropped = append(n.dropped, edge)
	} else {
		n.edges = append(n.edges, edge)
	}
}

// measure puts each row's badges to the right of its main cell, and its other cells to the left.
func (n *rowNetwork) measure() {
	for row, cells := range n.rows {
		main := &n.cells[cells[0]].Rect
		left, right, height := float32(0), main.W, main.H
		for _, i := range cells[1:] {
			r := &n.cells[i].Rect
			if n.cells[i].Shape == diagram.Pill {
				r.X, r.Y, right = right+cellGap, (main.H-r.H)/2, right+cellGap+r.W
			} else {
				left -= cellGap + r.W
				r.X = left
			}
			height = max(height, r.H)
		}
		for _, i := range cells {
			n.cells[i].Rect.X -= left
		}
		n.Graph.Nodes[row] = diagram.Size{W: right - left, H: height}
	}
}

// port returns a place along a cell's side as a fraction of its row's.
func (n *rowNetwork) port(i int, along float32) float32 {
	c := &n.cells[i]
	return (c.Rect.X + along*c.Rect.W) / n.Graph.Nodes[c.row].W
}

func (n *rowNetwork) addCourses(edges []rowEdge) {
	n.Edges, n.Graph.Edges = nil, nil
	for _, e := range edges {
		course := layout.Edge{
			From: n.cells[e.from].row, To: n.cells[e.to].row, Back: e.back || e.moved, Straight: e.straight,
		}
		along := float32(0.25) // values keep to the left of the path, and its other ways to the right
		switch {
		case e.straight:
			along = 0.5
		case e.control:
			along, course.Weight = 0.75, 8
		}
		course.Leave, course.Enter = n.port(e.from, along), n.port(e.to, along)
		n.AddEdge(course, e.look)
	}
}

// dropLongEdges sets aside the edges that would cross many layers, but for the flow of control. A row keeps its
// shortest edge out, which holds it in place.
func (n *rowNetwork) dropLongEdges() {
	var layers []int
	span := func(e rowEdge) int { return layers[n.cells[e.to].row] - layers[n.cells[e.from].row] }
	// drop judges the edges by the layers that some of them give.
	drop := func(counted []rowEdge, isLong func(e rowEdge) bool) {
		n.addCourses(counted)
		layers = layout.Layers(n.Graph)
		n.sinkValues(layers)
		var kept []rowEdge
		for _, e := range n.edges {
			if isLong(e) {
				n.dropped = append(n.dropped, e)
			} else {
				kept = append(kept, e)
			}
		}
		n.edges = kept
	}
	out := make([][]rowEdge, len(n.rows))
	for _, e := range n.edges {
		out[n.cells[e.from].row] = append(out[n.cells[e.from].row], e)
	}
	drop(lists.Filter(n.edges, func(e rowEdge) bool { return !e.loose }), func(e rowEdge) bool {
		return e.loose && span(e) >= longLooseLink && len(out[n.cells[e.to].row]) > 0
	})
	drop(n.edges, func(e rowEdge) bool {
		return !e.control && !e.loose && span(e) >= longLink &&
			slices.ContainsFunc(out[n.cells[e.from].row], func(other rowEdge) bool { return other.control || span(other) < span(e) })
	})
}

// sinkValues moves each row that is off the path down to just above its first user, or to the end of its group.
func (n *rowNetwork) sinkValues(layers []int) {
	onPath, latest := make([]bool, len(n.rows)), slices.Repeat([]int{math.MaxInt}, len(n.rows))
	for _, course := range n.Graph.Edges {
		if course.Straight || course.Weight > 0 {
			onPath[course.From], onPath[course.To] = true, true
		}
	}
	for _, group := range n.Graph.Groups {
		last := 0
		for _, row := range group.Nodes {
			last = max(last, layers[row])
		}
		for _, row := range group.Nodes {
			latest[row] = last
		}
	}
	lowestFirst := slices.SortedFunc(slices.Values(n.Graph.Edges), func(a, b layout.Edge) int { return cmp.Compare(layers[b.From], layers[a.From]) })
	for _, course := range lowestFirst {
		if !onPath[course.From] && !course.Back {
			latest[course.From] = min(latest[course.From], layers[course.To]-1)
			layers[course.From] = latest[course.From]
		}
	}
}

// spreadPorts gives the edges of each cell ports of their own, in the order in which a first layout brought them. A
// straight edge keeps the middle.
func (n *rowNetwork) spreadPorts() {
	type end struct {
		edge int
		side float32
	}
	for _, leaving := range []bool{true, false} {
		ends := make([][]end, len(n.cells))
		for i, e := range n.edges {
			own, points := e.to, slices.Clone(n.Edges[i].Points)
			if leaving {
				own = e.from
			} else {
				slices.Reverse(points)
			}
			if !n.Graph.Edges[i].Straight {
				ends[own] = append(ends[own], end{i, points[0].X + sideways(points) - n.Boxes[n.cells[own].row].Rect.X - n.cells[own].Rect.Center().X})
			}
		}
		for own, ends := range ends {
			slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(a.side, b.side) })
			lefts := max(0, slices.IndexFunc(append(ends, end{}), func(e end) bool { return e.side >= 0 }))
			for k, e := range ends {
				along := 0.5 * float32(k+1) / float32(lefts+1)
				switch {
				case len(ends) == 1 && !n.hasStraight(own, leaving):
					along = 0.5
				case k >= lefts:
					along = 0.5 + 0.5*float32(k-lefts+1)/float32(len(ends)-lefts+1)
				}
				if course := &n.Graph.Edges[e.edge]; leaving {
					course.Leave = n.port(own, along)
				} else {
					course.Enter = n.port(own, along)
				}
			}
		}
	}
}

func (n *rowNetwork) hasStraight(cell int, leaving bool) bool {
	return slices.ContainsFunc(n.edges, func(e rowEdge) bool {
		return e.straight && (leaving && e.from == cell || !leaving && e.to == cell)
	})
}

// sideways returns how far to the right a route's first bend takes it.
func sideways(points []diagram.Point) float32 {
	for i := 3; i < len(points); i += 3 {
		if off := points[i].X - points[0].X; max(off, -off) > 8 {
			return off
		}
	}
	return 0
}

func (n *rowNetwork) arrange(ctx context.Context, dropLongEdges bool) (*diagram.Scene, error) {
	n.measure()
	if dropLongEdges {
		n.dropLongEdges()
	}
	n.addCourses(n.edges)
	n.Layout, n.Graph.Compact = layout.Layered, true
	scene, err := n.Arrange(ctx)
	if err == nil && len(n.rows) <= mostTuned {
		n.spreadPorts()
		scene, err = n.Arrange(ctx)
	}
	if err != nil {
		return nil, err
	}
	groups := len(scene.Boxes) - len(n.rows)
	scene.Boxes = scene.Boxes[:groups:groups]
	for _, c := range n.cells {
		c.Rect.X, c.Rect.Y = c.Rect.X+n.Boxes[c.row].Rect.X, c.Rect.Y+n.Boxes[c.row].Rect.Y
		scene.Add(c.Box)
	}
	for i, e := range n.edges {
		edge := &scene.Edges[i]
		edge.From, edge.To = groups+e.from, groups+e.to
		edge.Points[0].Y = scene.Boxes[edge.From].Rect.Bottom() // a cell can be lower than its row
	}
	scene.Add(n.labels(scene.Edges)...)
	for _, e := range n.dropped {
		scene.Edges = append(scene.Edges, directEdge(scene, groups+e.from, groups+e.to, e.look.Tone))
	}
	return scene, nil
}

// directEdge joins two boxes with no regard for those between, and is drawn only while one of them is pointed at.
func directEdge(scene *diagram.Scene, from, to int, tone diagram.Tone) diagram.Edge {
	const reach = 48
	a, b := scene.Boxes[from].Rect, scene.Boxes[to].Rect
	start, tip := diagram.Point{X: a.Center().X, Y: a.Bottom()}, diagram.Point{X: b.Center().X, Y: b.Y}
	points := []diagram.Point{start, {X: start.X, Y: start.Y + reach}, {X: tip.X, Y: tip.Y - reach}, tip}
	return diagram.Edge{From: from, To: to, Points: points, Curved: true, Arrow: true, Tone: tone, Stroke: diagram.NoStroke}
}

// labelStyle covers the edges that pass behind a label.
var labelStyle = diagram.Style{Fill: diagram.Hollow, Stroke: diagram.NoStroke}

// labels names the ways out of each test. Of two ways only one is named, the straight one if there is one, on the side
// that the other leaves free. More ways start too close together, and are named where they arrive, if there is room.
func (n *rowNetwork) labels(drawn []diagram.Edge) (labels []diagram.Box) {
	ways := make([][]int, len(n.cells))
	for i, e := range n.edges {
		if e.control && !e.removed {
			ways[e.from] = append(ways[e.from], i)
		}
	}
	for _, out := range ways {
		first := len(labels)
		for k, i := range out {
			start, toLeft := drawn[i].Points[0], sideways(drawn[i].Points) > 0
			if len(out) == 2 {
				other := out[1-k]
				if mine, its := n.labelRank(i, drawn), n.labelRank(other, drawn); mine < its || mine == its && k > 0 {
					continue
				}
				toLeft = drawn[other].Points[0].X > start.X || drawn[other].Points[0].X == start.X && sideways(drawn[other].Points) > 0
			}
			line := diagram.Text(n.edges[i].label, diagram.Caution)
			r := diagram.Rect{X: start.X + 6, Y: start.Y + 1, W: diagram.Measure(line).W - 2*diagram.PaddingX + 2, H: labelHeight}
			if toLeft {
				r.X = start.X - 6 - r.W
			}
			if tip := drawn[i].Points[len(drawn[i].Points)-1]; len(out) > 2 && !n.edges[i].back {
				r.X, r.Y = tip.X+6, tip.Y-labelHeight
			}
			if line.Len() > 0 && !slices.ContainsFunc(labels[first:], func(b diagram.Box) bool { return b.Rect.Overlaps(r) }) {
				labels = append(labels, diagram.Box{Rect: r, Style: labelStyle, Lines: []diagram.Line{line}, Centered: true})
			}
		}
	}
	return labels
}

// labelRank prefers the way whose label can't be taken for the other's.
func (n *rowNetwork) labelRank(edge int, drawn []diagram.Edge) int {
	switch e := n.edges[edge]; {
	case e.straight && sideways(drawn[edge].Points) == 0:
		return 3
	case e.straight:
		return 2
	case e.back:
		return 0
	}
	return 1
}
