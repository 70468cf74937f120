package inlinefig

import (
	"github.com/hotlens/hotlens/views/diagram"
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
