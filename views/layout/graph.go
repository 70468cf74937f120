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
	// LeftToRight makes the edges run rightwards in place of downwards.
	LeftToRight bool
}

// Edge joins two nodes of a Graph, by their indexes.
type Edge struct {
	From, To int
	// Weight, if above 1, keeps the edge shorter and straighter than the others.
	Weight int
	// Back marks an edge that has no say in which of its ends comes first, such as the one that closes a loop.
	Back bool
	// Leave and Enter, if above 0, fix where the edge leaves From and enters To, as a fraction of the box's side:
	// from the left or, in a LeftToRight graph, from the top.
	Leave, Enter float32
}

// Result places a Graph's nodes and edges, in their order. The picture's top left corner is at the origin.
type Result struct {
	Nodes []diagram.Rect
	Edges []Route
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
	return nil
}
