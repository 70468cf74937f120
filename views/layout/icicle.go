package layout

import "iter"

// WeightedNode is a node of an icicle or a flame graph.
type WeightedNode struct {
	// Parent is the index of an earlier node, or -1 for the root, which is node 0.
	Parent int
	// Self is the node's weight without that of its children.
	Self float64
}

// Span is a part of an icicle's width, in fractions of the whole.
type Span struct{ From, To float64 }

// Whole is the span of the root.
var Whole = Span{0, 1}

// Width returns the fraction that the span covers.
func (s Span) Width() float64 { return s.To - s.From }

// Icicle is a tree in which each node lies under its parent, as wide as its weight with that of all below it.
// Siblings keep their order, and start at their parent's left side.
type Icicle struct {
	nodes []icicleNode
	rows  int
}

type icicleNode struct {
	Span
	// The root is nobody's child, so 0 ends a list of siblings.
	parent, first, next, depth int32
}

// NewIcicle lays a tree out once, in linear time, for any width and zoom. The tree must have a root.
func NewIcicle(nodes []WeightedNode) *Icicle {
	t := &Icicle{nodes: make([]icicleNode, len(nodes)), rows: 1}
	totals := make([]float64, len(nodes))
	for i := len(nodes) - 1; i > 0; i-- {
		node, parent := &t.nodes[i], nodes[i].Parent
		totals[i] += nodes[i].Self
		totals[parent] += totals[i]
		node.parent, node.next, t.nodes[parent].first = int32(parent), t.nodes[parent].first, int32(i)
	}
	whole := totals[0] + nodes[0].Self
	if whole == 0 {
		whole = 1
	}
	t.nodes[0].Span, t.nodes[0].parent = Whole, -1
	for i := range t.nodes {
		from := t.nodes[i].From
		for child := range t.Children(i) {
			node := &t.nodes[child]
			node.Span, node.depth = Span{from, from + totals[child]/whole}, t.nodes[i].depth+1
			from, t.rows = node.To, max(t.rows, int(node.depth)+1)
		}
	}
	return t
}

// Rows returns the number of levels, the root's included.
func (t *Icicle) Rows() int { return t.rows }

// Parent returns a node's parent, or -1 for the root.
func (t *Icicle) Parent(node int) int { return int(t.nodes[node].parent) }

// Children yields a node's children from left to right.
func (t *Icicle) Children(node int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := t.nodes[node].first; child != 0 && yield(int(child)); {
			child = t.nodes[child].next
		}
	}
}

// Beside returns the next node of the same row to the left (-1) or the right (1), or the node itself at the row's end.
// It takes the nodes to be in depth-first order.
func (t *Icicle) Beside(node, side int) int {
	for i := node + side; i >= 0 && i < len(t.nodes); i += side {
		if t.nodes[i].depth == t.nodes[node].depth {
			return i
		}
	}
	return node
}

// Cell is a node, or several neighbouring siblings that are each too narrow to draw.
type Cell struct {
	Span
	Node, Row int
	// Merged is the number of narrow siblings, from Node on, or 0 for a node that stands alone.
	Merged int
}

// Cell returns the place of one node.
func (t *Icicle) Cell(node int) Cell {
	return Cell{Span: t.nodes[node].Span, Node: node, Row: int(t.nodes[node].depth)}
}

// Cells returns what lies in a span, parents first. Siblings narrower than least are merged, or dropped if they are
// so even together, and nothing below them is visited. So a row has at most within.Width()/least cells, and two more.
func (t *Icicle) Cells(within Span, least float64) []Cell {
	cells := []Cell{t.Cell(0)}
	for i := 0; i < len(cells); i++ {
		if cells[i].Merged > 0 {
			continue
		}
		var narrow Cell
		flush := func() {
			if narrow.Merged > 0 && narrow.Width() >= least {
				cells = append(cells, narrow)
			}
			narrow.Merged = 0
		}
		for child := range t.Children(cells[i].Node) {
			cell := t.Cell(child)
			if cell.From >= within.To {
				break
			}
			switch {
			case cell.To <= within.From:
			case cell.Width() >= least:
				flush()
				cells = append(cells, cell)
			case narrow.Merged == 0:
				narrow, narrow.Merged = cell, 1
			default:
				narrow.To, narrow.Merged = cell.To, narrow.Merged+1
			}
		}
		flush()
	}
	return cells
}
