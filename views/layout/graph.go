package layout

import (
	"fmt"
	"math"

	"github.com/hotlens/hotlens/views/diagram"
)

// Graph is a directed graph of boxes. It holds no text, so nothing from a log ever reaches Graphviz.
type Graph struct {
	Nodes []diagram.Size
	Edges []Edge
	// Groups lists each group after its parent.
	Groups []Group
	// Compact makes Layered keep the layers as close together as arrowheads allow, each value just above its first
	// user, and the boxes near each other even where that bends a light edge.
	Compact bool
}

// Edge joins two nodes of a Graph, by their indexes.
type Edge struct {
	From, To int
	// Weight, if above 1, keeps the edge shorter and straighter than the others.
	Weight int
	// Straight puts its ends in one column: their centres or, if Compact, the ports. Of several from one node, the one
	// that stays in the innermost group runs down that column, and the others return to it where there is room.
	Straight bool
	// Back marks an edge that has no say in which of its ends comes first, such as the one that closes a loop.
	Back bool
	// Leave and Enter, if above 0, fix where the edge leaves From and enters To, as a fraction of the box's width.
	Leave, Enter float32
}

func (e Edge) isHeavy() bool { return e.Weight > 1 || e.Straight }

// Group is a set of nodes that stay together, in a rectangle that holds no other node.
type Group struct {
	// Parent is the index of the group around this one, or NoGroup.
	Parent int
	// Nodes leaves out those of the groups inside it.
	Nodes []int
	// Title is the room in the rectangle's top left corner that boxes and edges keep out of.
	Title diagram.Size
}

// NoGroup is the Parent of an outermost Group.
const NoGroup = -1

// Result places a Graph's nodes, edges and groups, in their order. The picture's top left corner is at the origin.
type Result struct {
	Nodes []diagram.Rect
	Edges []Route
	// Groups has an empty rectangle for a group with no node in it.
	Groups []diagram.Rect
}

// Route is the course of an edge, in the form that diagram.Edge takes. It ends at the arrow's tip.
type Route struct {
	Points []diagram.Point
	Curved bool
}

// maxSide is the longest side of a box; Graphviz keeps the sizes of table cells in 16 bits.
const maxSide = math.MaxUint16

func (g Graph) validate() error {
	for i, size := range g.Nodes {
		if valid := size.W > 0 && size.W <= maxSide && size.H > 0 && size.H <= maxSide; !valid {
			return fmt.Errorf("node %d is %g by %g, but a side must be above 0 and at most %d", i, size.W, size.H, maxSide)
		}
	}
	for i, edge := range g.Edges {
		if min(edge.From, edge.To) < 0 || max(edge.From, edge.To) >= len(g.Nodes) {
			return fmt.Errorf("edge %d joins nodes %d and %d, but there are only %d", i, edge.From, edge.To, len(g.Nodes))
		}
	}
	for i, group := range g.Groups {
		if group.Parent < NoGroup || group.Parent >= i {
			return fmt.Errorf("group %d is in group %d, which does not come before it", i, group.Parent)
		}
		for _, node := range group.Nodes {
			if node < 0 || node >= len(g.Nodes) {
				return fmt.Errorf("group %d holds node %d, but there are only %d", i, node, len(g.Nodes))
			}
		}
	}
	return nil
}
