package graphfig

import (
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// BigGraph is the number of nodes above which a picture that isn't condensed is hard to take in.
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
	// CutLongEdges ends an edge that would cross many layers in a stub at each end. A condensed picture leaves it out,
	// since its labels name their operands.
	CutLongEdges bool
	Colour       Colouring
	Types        bool
	// Difference, if set, colours what changed. The graph must be its Graph.
	Difference *ir.Difference

	// Condensed folds nodes into the boxes of others. The fields below apply only then.
	Condensed bool
	// Unfolded holds the nodes whose boxes give up what they hold.
	Unfolded ir.NodeSet
	// Open says of loops and inlined methods, by their keys, whether to draw what is in them. Those that it lacks are
	// open if their name fits one of OpenNames, which are patterns, or if there is room.
	Open      map[diagram.Key]bool
	OpenNames []string
}

// Colouring is what the colours of the nodes mean.
type Colouring uint8

// The colourings.
const (
	ByCategory Colouring = iota
	ByFrequency
	ByEscape
)

// DefaultOptions returns the options that make a graph readable.
func DefaultOptions() Options {
	return Options{Condensed: true, CopyConstants: true, HideFiller: true, CutLongEdges: true}
}

func (o Options) byCategory() bool { return o.Difference == nil && o.Colour == ByCategory }

func (o Options) isSubject(node int) bool { return o.Subject != nil && o.Subject[node] }

// Shown returns the nodes that a picture with these options holds, unless it is condensed.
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
