package cli

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report/graphreport"
)

// graphCommand is what the commands share that draw a graph.
type graphCommand struct {
	*command
	all, full, types bool
	open, hide       []string
	unfold           []int
	colour           string
}

var colourings = map[string]graphfig.Colouring{"category": graphfig.ByCategory, "frequency": graphfig.ByFrequency, "escape": graphfig.ByEscape}

func (c *graphCommand) addFlags() {
	c.drawsOrWritesData(".dot")
	flags := c.Flags()
	flags.BoolVar(&c.full, "full", false, "draw a box for each node, in place of the condensed picture")
	flags.BoolVar(&c.all, "all", false, "draw every node and edge, with no filter")
	flags.StringArrayVar(&c.open, "open", nil, "draw all that is in the loops and inlined methods whose names fit `PATTERN`; '*' opens everything")
	flags.IntSliceVar(&c.unfold, "unfold", nil, "unfold the box that holds the node with this `IDX`")
	flags.StringArrayVar(&c.hide, "hide", nil, "don't draw the nodes whose names fit `PATTERN`")
	flags.BoolVar(&c.types, "types", false, "draw each value's type")
	c.colour = "category"
}

func (c *graphCommand) options(g *ir.Graph, title string) (opts graphfig.Options, err error) {
	if !c.all {
		opts = graphfig.DefaultOptions()
	}
	// Rows of boxes and the length of an edge depend on the layout, which DOT leaves to its reader.
	isDOT := extensionOf(c.picture) == ".dot"
	opts.Condensed, opts.CutLongEdges = opts.Condensed && !c.full && !isDOT, opts.CutLongEdges && !isDOT
	opts.Title, opts.Medium, opts.Types, opts.OpenNames = title, figures.Export, c.types, c.open
	var known bool
	if opts.Colour, known = colourings[c.colour]; !known {
		return opts, fmt.Errorf("--colour is category, frequency or escape, not %q", c.colour)
	}
	for _, idx := range c.unfold {
		if len(g.Find(ir.ByIdx(idx))) == 0 {
			return opts, fmt.Errorf("there is no node with idx %d to unfold", idx)
		}
	}
	opts.Unfolded = g.Around(g.Find(ir.ByIdx(c.unfold...)), 0, ir.Both)
	opts.Subject, opts.Only = opts.Unfolded, slices.Repeat(ir.NodeSet{true}, len(g.Nodes))
	for _, pattern := range c.hide {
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

func (c *graphCommand) drawGraph(g *ir.Graph, opts graphfig.Options, notes []string) error {
	picture, err := graphfig.Draw(c.Context(), g, opts)
	if err != nil {
		return err
	}
	if opts.Difference != nil {
		picture.Scene.Subtitle = graphreport.ChangeCounts(opts.Difference.Nodes) + " · " + picture.Scene.Subtitle
	}
	if picture.Overview && len(c.open) == 0 {
		c.tell("note: loops and inlined methods are folded, and values left out. --open NAME draws what is in one, and --open '*' all.")
	}
	return c.draw(picture.Scene.WithNotes(notes))
}
