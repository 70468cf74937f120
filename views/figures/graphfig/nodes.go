package graphfig

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
)

// NodeKey returns the key of a node, which holds across phases where its ID does.
func NodeKey(n *ir.Node) diagram.Key { return diagram.Key("n" + n.ID) }

var categoryStyles = [...]diagram.Style{
	ir.Control: {Tone: diagram.Caution, Shape: diagram.Square, Stroke: diagram.Thick},
	ir.Data:    {Tone: diagram.Accent},
	ir.Memory:  {Tone: diagram.Special, Shape: diagram.Chamfered},
	ir.Mixed:   {Tone: diagram.Plain, Shape: diagram.Chamfered, Stroke: diagram.Thick},
	ir.Other:   {Tone: diagram.Routine, Shape: diagram.Square},
}

// CategoryTone returns the colour of a category.
func CategoryTone(category ir.Category) diagram.Tone { return categoryStyles[category].Tone }

// heats holds the bands of a frequency, hottest first.
var heats = [...]struct {
	from  float64
	label string
	tone  diagram.Tone
	fill  diagram.Fill
}{
	{0.5, "hot: from 0.5", diagram.Trouble, diagram.Solid},
	{0.05, "warm: from 0.05", diagram.Caution, diagram.Tinted},
	{0, "cold", diagram.Routine, diagram.Tinted},
	{ir.Unknown, "no frequency", diagram.Routine, diagram.Hollow},
}

func heatOf(frequency float64) (label string, tone diagram.Tone, fill diagram.Fill) {
	for _, heat := range heats {
		if label, tone, fill = heat.label, heat.tone, heat.fill; frequency >= heat.from {
			break
		}
	}
	return label, tone, fill
}

// nodeLines returns a node's label: on one line if it is short, or compact is set.
func nodeLines(n *ir.Node, compact bool, medium figures.Medium) []diagram.Line {
	line := diagram.Line{{Text: strconv.Itoa(n.Idx) + " ", Tone: diagram.Routine}, {Text: medium.Shorten(n.Name, 28), Bold: !compact}}
	detail := n.Detail
	if n.Role == ir.Parameter && compact && strings.HasPrefix(detail, n.Name) {
		line[1].Text, detail = detail, "" // "Parm0", not "Parm Parm0"
	}
	if n.Part == ir.Trap {
		detail = "trap " + detail
	}
	switch detail = medium.Shorten(detail, 26); {
	case detail == "":
	case compact || len(detail) <= 5:
		line = append(line, diagram.Span{Text: " " + medium.Shorten(detail, 18), Tone: diagram.Routine})
	default:
		return []diagram.Line{line, diagram.Text(detail, diagram.Routine)}
	}
	return []diagram.Line{line}
}
