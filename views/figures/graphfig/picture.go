// Package graphfig draws a compiler's graphs. It is part of the Hotlens program, not of its public interface.
package graphfig

import (
	"context"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
)

// Picture is a drawn graph, with what a viewer needs to work in it.
type Picture struct {
	Scene *diagram.Scene
	// Holders has, for each node of a condensed picture, the key of the box that stands for it, or "".
	Holders []diagram.Key
	// Folded says of each box that can be folded or unfolded whether it is folded.
	Folded map[diagram.Key]bool
	// Overview is set if the graph is too large to be drawn with everything open.
	Overview bool
}

// Draw draws a graph top down, with its likely path in one column and its loops outlined.
func Draw(ctx context.Context, g *ir.Graph, opts Options) (Picture, error) {
	opts.Only, opts.Subject, opts.Open = slices.Clone(opts.Only), slices.Clone(opts.Subject), maps.Clone(opts.Open)
	draw := seaOfNodes
	// Condensing goes by the paths of control, which a syntax tree lacks, and of which a debugger's excerpt has only parts.
	if opts.Condensed && slices.Contains(g.ControlEdges(), true) && (g.Dropped == 0 || len(g.Blocks) > 0) {
		if draw = drawCondensed; g.Dropped > 0 && opts.Difference == nil {
			g = condense.WithBlockEdges(g)
		}
	}
	paths := condense.NewPaths(g, opts.Difference)
	picture, err := draw(ctx, paths, opts)
	if err == nil && opts.Medium == figures.Screen {
		opts.Medium = figures.Export
		picture.Scene.ForExport = func(ctx context.Context) (*diagram.Scene, error) {
			picture, err := draw(ctx, paths, opts)
			return picture.Scene, err
		}
	}
	return picture, err
}
