package graphfig

import (
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// BigGraph is the number of nodes above which a graph opens on its control flow.
const BigGraph = 500

// Options says how to draw a graph. The zero value draws every node and edge.
type Options struct {
	Title  string
	Medium figures.Medium
	// Only, if set, limits the picture to some nodes. Subject holds nodes that are drawn whatever else is asked.
	Only, Subject ir.NodeSet
	// Growable puts a handle on the nodes with neighbours that Only leaves out.
	Growable bool
	// CopyConstants draws constants and parameters beside each of their users.
	CopyConstants bool
	// HideFiller leaves out self edges, and the nodes that the reader marked as filler.
	HideFiller bool
	// CutLongEdges ends an edge that would cross many layers in a stub at each end.
	CutLongEdges bool
	ByFrequency  bool
	// Difference, if set, colours what changed. The graph must be its Graph.
	Difference *ir.Difference
}

// DefaultOptions returns the options that make a graph readable.
func DefaultOptions(g *ir.Graph) Options {
	opts := Options{CopyConstants: true, HideFiller: true, CutLongEdges: true}
	if len(g.Nodes) > BigGraph {
		opts.Only = g.ControlFlow()
	}
	return opts
}

func (o Options) isSubject(node int) bool { return o.Subject != nil && o.Subject[node] }

// Shown returns the nodes that a picture with these options holds.
func (o Options) Shown(g *ir.Graph) ir.NodeSet {
	shown := make(ir.NodeSet, len(g.Nodes))
	for i := range g.Nodes {
		shown[i] = o.isSubject(i) || (o.Only == nil || o.Only[i]) && (!o.HideFiller || !g.Nodes[i].Filler)
	}
	return shown
}

// HiddenText returns "91 nodes, 12 hidden".
func HiddenText(shown ir.NodeSet) string {
	hidden := 0
	for _, in := range shown {
		if !in {
			hidden++
		}
	}
	if hidden == 0 {
		return words.Count(len(shown), "node") + ", all shown"
	}
	return words.Count(len(shown), "node") + ", " + words.Number(hidden) + " hidden"
}
