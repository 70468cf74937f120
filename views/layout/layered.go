package layout

import (
	"context"
	"fmt"

	"github.com/hotlens/hotlens/views/diagram"
)

// Layered lays a graph out in layers from the top down, whatever its LeftToRight says, and is fast enough for ten
// thousand nodes. Long edges from one output share their course until they branch off. The same graph always
// gives the same result, in which no boxes overlap and no edge runs through a box.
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
