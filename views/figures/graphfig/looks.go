package graphfig

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig/condense"
	"github.com/hotlens/hotlens/views/words"
)

var (
	callStyle       = diagram.Style{Tone: diagram.Plain, Fill: diagram.Solid}
	allocationStyle = diagram.Style{Tone: diagram.Special, Fill: diagram.Deep, Stroke: diagram.Thick}
	loopStyle       = diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}
	changeLooks     = [...]words.Look{
		ir.Unchanged: {Sign: "", Word: "unchanged", Style: diagram.Style{Tone: diagram.Routine, Fill: diagram.Hollow}},
		ir.Added:     {Sign: "+ ", Word: "added", Style: diagram.Style{Tone: diagram.Good, Stroke: diagram.Thick}},
		ir.Removed:   {Sign: "− ", Word: "removed", Style: diagram.Style{Tone: diagram.Trouble, Stroke: diagram.Dashed}},
		ir.Changed:   {Sign: "~ ", Word: "changed", Style: diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}},
	}
	escapeLooks = [...]words.Look{
		ir.EscapeUnknown:  {Word: "no escape state in the dump", Style: figures.ContextStyle},
		ir.Replaced:       {Word: "replaced by its fields", Style: diagram.Style{Tone: diagram.Good, Fill: diagram.Solid}},
		ir.NoEscape:       {Word: "doesn't escape", Style: diagram.Style{Tone: diagram.Good, Stroke: diagram.Thick}},
		ir.ArgEscape:      {Word: "escapes as an argument", Style: diagram.Style{Tone: diagram.Caution, Stroke: diagram.Thick}},
		ir.NoGlobalEscape: {Word: "escapes at most as an argument", Style: diagram.Style{Tone: diagram.Caution, Fill: diagram.Deep}},
		ir.GlobalEscape:   {Word: "escapes globally", Style: diagram.Style{Tone: diagram.Trouble, Stroke: diagram.Thick}},
	}
)

// ChangeLook returns how a change is shown.
func ChangeLook(change ir.Change) words.Look { return changeLooks[change] }

// The order in which boxes are named in a picture that is zoomed far out.
const (
	lastLandmark = iota + 1
	middleLandmark
	firstLandmark
)

// rare is the share of calls below which a path is drawn thin.
const rare = 0.001

// leftOutOfLegend holds what the screen's legend has no room for: things that name themselves, and edges in the colour of
// their boxes.
var leftOutOfLegend = []string{"loop", "back edge", "mixed", "other", "control flow", "value", "memory state"}

// looks styles the boxes and the edges of a picture, and keeps its legend.
type looks struct {
	// profiled is set if the graph's frequencies rest on probabilities.
	profiled               bool
	opts                   Options
	nodeLegend, edgeLegend figures.Legend
}

func (l *looks) legend() []diagram.LegendEntry { return slices.Concat(l.nodeLegend, l.edgeLegend) }

// paint gives a node's box its colours. Its shape always tells the category.
func (l *looks) paint(box *diagram.Box, node *ir.Node, change ir.Change) {
	label, style := node.Category.String(), categoryStyles[node.Category]
	box.Shape = style.Shape
	switch {
	case l.opts.Difference != nil:
		l.paintChange(box, change)
		return
	case l.opts.Colour == ByFrequency:
		style = diagram.Style{}
		label, style.Tone, style.Fill = heatOf(node.Frequency)
	case l.opts.Colour == ByEscape:
		label, style = escapeLooks[node.Escape].Word, escapeLooks[node.Escape].Style
		if node.Escape != ir.EscapeUnknown {
			box.Landmark = firstLandmark
		}
	case node.Part == ir.Call:
		label, style, box.Landmark = "call", callStyle, middleLandmark
	case node.Part == ir.Allocation:
		label, style, box.Landmark = "allocation", allocationStyle, lastLandmark
	}
	box.Tone, box.Fill, box.Stroke = style.Tone, style.Fill, style.Stroke
	l.nodeLegend.Use(label, box.Style, false)
}

func (l *looks) paintChange(box *diagram.Box, change ir.Change) {
	look := changeLooks[change]
	box.Tone, box.Fill, box.Stroke = look.Tone, look.Fill, look.Stroke
	if box.Landmark = 0; change != ir.Unchanged {
		box.Landmark = lastLandmark
	}
	box.Lines[0] = slices.Insert(box.Lines[0], 0, diagram.Span{Text: look.Sign, Tone: look.Tone})
	l.nodeLegend.Use(look.Word, look.Style, false)
}

// edge returns the look of a link. In a difference its colour is its change, and its stroke still tells its kind.
func (l *looks) edge(link condense.Link) diagram.Edge {
	label, style := "value", diagram.Style{Tone: diagram.Accent}
	switch {
	case link.Back && link.Control:
		label, style = "back edge", diagram.Style{Tone: figures.BackEdgeStyle.Tone, Stroke: diagram.Thick}
	case link.Back:
		label, style = "to the next trip", figures.BackEdgeStyle
	case link.Likely && l.profiled:
		label, style = "likely path", diagram.Style{Tone: diagram.Caution, Stroke: diagram.Heavy}
	case link.Control && l.profiled && link.Frequency > 0 && link.Frequency < rare:
		label, style = "rare path", diagram.Style{Tone: diagram.Caution}
	case link.Control:
		label, style = "control flow", diagram.Style{Tone: diagram.Caution, Stroke: diagram.Thick}
	case link.Kind == ir.ControlEdge:
		label, style = "pinned", diagram.Style{Tone: diagram.Caution, Stroke: diagram.Dotted}
	case link.Kind == ir.MemoryEdge:
		label, style = "memory state", diagram.Style{Tone: diagram.Special, Stroke: diagram.Dashed}
	case link.Kind == ir.OtherEdge:
		label, style = "order", diagram.Style{Tone: diagram.Routine, Stroke: diagram.Dotted}
	}
	if l.opts.Difference != nil {
		style.Tone = diagram.Routine
	}
	if l.edgeLegend.Use(label, style, true); l.opts.Difference != nil {
		style.Tone = changeLooks[link.Change].Tone
	}
	return diagram.Edge{Tone: style.Tone, Stroke: style.Stroke}
}
