package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report/graphreport"
)

// graphOutput is the flags that choose the form of a graph.
type graphOutput struct {
	resultForm
	all, full, types bool
	open, hide       []string
	unfold           []int
	colour           string
}

var colourings = map[string]graphfig.Colouring{"category": graphfig.ByCategory, "frequency": graphfig.ByFrequency, "escape": graphfig.ByEscape}

func (o *graphOutput) addFlags(cmd *cobra.Command, env Env) {
	o.resultForm.addFlags(cmd, env, ".dot")
	flags := cmd.Flags()
	flags.BoolVar(&o.full, "full", false, "draw a box for each node, in place of the condensed picture")
	flags.BoolVar(&o.all, "all", false, "draw every node and edge, with no filter")
	flags.StringArrayVar(&o.open, "open", nil, "draw all that is in the loops and inlined methods whose names fit `PATTERN`; '*' opens everything")
	flags.IntSliceVar(&o.unfold, "unfold", nil, "unfold the box that holds the node with this `IDX`")
	flags.StringArrayVar(&o.hide, "hide", nil, "don't draw the nodes whose names fit `PATTERN`")
	flags.BoolVar(&o.types, "types", false, "draw each value's type")
	o.colour = "category"
}

func (o *graphOutput) options(g *ir.Graph, title string) (opts graphfig.Options, err error) {
	if !o.all {
		opts = graphfig.DefaultOptions()
	}
	// Rows of boxes and the length of an edge depend on the layout, which DOT leaves to its reader.
	isDOT := o.picture.extension() == ".dot"
	opts.Condensed, opts.CutLongEdges = opts.Condensed && !o.full && !isDOT, opts.CutLongEdges && !isDOT
	opts.Title, opts.Medium, opts.Types, opts.OpenNames = title, figures.Export, o.types, o.open
	var known bool
	if opts.Colour, known = colourings[o.colour]; !known {
		return opts, fmt.Errorf("--colour is category, frequency or escape, not %q", o.colour)
	}
	for _, idx := range o.unfold {
		if len(g.Find(ir.ByIdx(idx))) == 0 {
			return opts, fmt.Errorf("there is no node with idx %d to unfold", idx)
		}
	}
	opts.Unfolded = g.Around(g.Find(ir.ByIdx(o.unfold...)), 0, ir.Both)
	opts.Subject, opts.Only = opts.Unfolded, slices.Repeat(ir.NodeSet{true}, len(g.Nodes))
	for _, pattern := range o.hide {
		for _, node := range g.Find(ir.ByName(pattern)) {
			opts.Only[node] = false
		}
	}
	return opts, nil
}

// narrow limits a picture to some nodes, each in its own box.
func narrow(opts *graphfig.Options, nodes ir.NodeSet) {
	opts.Condensed = false
	for i, in := range nodes {
		opts.Only[i] = opts.Only[i] && in
	}
}

func (o *graphOutput) draw(ctx context.Context, given input, g *ir.Graph, opts graphfig.Options, notes []string) error {
	picture, err := graphfig.Draw(ctx, g, opts)
	if err != nil {
		return err
	}
	if opts.Difference != nil {
		picture.Scene.Subtitle = graphreport.ChangeCounts(opts.Difference.Nodes) + " · " + picture.Scene.Subtitle
	}
	if picture.Overview && len(o.open) == 0 {
		o.env.tell("note: loops and inlined methods are folded, and values left out. --open NAME draws what is in one, and --open '*' all.")
	}
	return o.picture.drawUnlessInput(ctx, o.env, given.workspace.Files, picture.Scene.WithNotes(notes))
}
