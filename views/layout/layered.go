package layout

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/views/diagram"
)

// Layered lays a graph out in layers from the top down, and is fast enough for ten thousand nodes. Long edges from
// one output share their course until they branch off. The same graph always gives the same result,
// in which no boxes overlap and no edge runs through a box.
func Layered(ctx context.Context, g Graph) (Result, error) {
	if err := g.validate(); err != nil {
		return Result{}, fmt.Errorf("can't lay out the graph: %w", err)
	}
	if len(g.Nodes) == 0 {
		return Result{Groups: make([]diagram.Rect, len(g.Groups))}, nil
	}
	h, err := newHierarchy(ctx, g)
	if err != nil {
		return Result{}, err
	}
	if err := h.reduceCrossings(ctx); err != nil {
		return Result{}, err
	}
	if err := h.place(ctx); err != nil {
		return Result{}, err
	}
	return h.draw(ctx, g)
}

// Graphviz's time grows with the nodes and, above all, with the layers that the edges span.
const (
	maxDotNodes = 200
	maxDotSpan  = 1500
	// dotTimeout is generous, so that a busy machine still gives the same picture.
	dotTimeout = 5 * time.Second
)

// Auto lays a graph out from the top down: with Dot if the graph is small enough to take it about a second, and with
// Layered if it isn't or if Dot fails or overruns. Only Layered knows groups and straight edges, so it gets the graphs
// that have any. A valid graph gives an error only when ctx ends.
func Auto(ctx context.Context, g Graph) (Result, error) {
	if g.validate() == nil && suitsDot(g) {
		limited, cancel := context.WithTimeout(ctx, dotTimeout)
		defer cancel()
		if result, err := Dot(limited, g); err == nil {
			return result, nil
		}
	}
	return Layered(ctx, g)
}

func suitsDot(g Graph) bool {
	if len(g.Nodes) > maxDotNodes || len(g.Groups) > 0 || slices.ContainsFunc(g.Edges, func(e Edge) bool { return e.Straight }) {
		return false
	}
	layers, span := Layers(g), 0
	for _, edge := range g.Edges {
		span += max(layers[edge.To]-layers[edge.From], layers[edge.From]-layers[edge.To], 1)
	}
	return span <= maxDotSpan
}
