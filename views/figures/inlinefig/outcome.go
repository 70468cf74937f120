package inlinefig

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

var lateStyle = diagram.Style{Tone: diagram.Late, Stroke: diagram.Thick}

// outcomeLegend explains the looks, in a fixed order, of which a picture uses any.
func outcomeLegend(boxes []diagram.Box) []diagram.LegendEntry {
	var legend []diagram.LegendEntry
	for _, entry := range []diagram.LegendEntry{
		{Label: words.Inlined.Word, Style: words.Inlined.Style},
		{Label: words.Intrinsic.Word, Style: words.Intrinsic.Style},
		{Label: "late", Style: lateStyle},
		{Label: words.Devirtualized.Word, Style: words.Devirtualized.Style},
		{Label: words.Refused.Word, Style: words.Refused.Style},
		{Label: "routine refusal", Style: words.RoutineRefusal.Style},
	} {
		for _, box := range boxes {
			if box.Tone == entry.Tone && box.Stroke == entry.Stroke {
				legend = append(legend, entry)
				break
			}
		}
	}
	return legend
}

// callBox returns the box of a call, named for the method at one of its ends.
func callBox(name string, call *jit.Call, look words.Look) diagram.Box {
	box := diagram.Box{Style: look.Style, Lines: []diagram.Line{
		{{Text: "@" + words.BCI(call.BCI) + " ", Tone: diagram.Routine}, {Text: diagram.Shorten(name, figures.MaxName), Bold: true}},
		diagram.Text(diagram.Shorten(words.Verdict(call, look), figures.MaxName+10), look.Tone),
	}}
	if call.Late == jit.Late {
		box.Tone, box.Stroke = lateStyle.Tone, lateStyle.Stroke
		box.Lines[1] = append(box.Lines[1], diagram.Span{Text: words.LateMark(call), Tone: diagram.Late, Bold: true})
	}
	return box
}
