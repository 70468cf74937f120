package code

import (
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// shareColumns returns a column for each event of a perfasm region, with a bar that is full for its hottest instruction.
func shareColumns(code *asm.Code) (columns []widgets.Column[*row]) {
	if code == nil || code.HottestShare() == 0 {
		return nil
	}
	for event := range code.Listing.Region.Events {
		var hottest float64
		for i := range code.Instructions {
			hottest = max(hottest, code.Instructions[i].Shares[event])
		}
		title := diagram.Shorten(words.EventName(code.Listing.Region, event), 12)
		columns = append(columns, widgets.Column[*row]{Title: title, Chars: max(9, len(title)), Numeric: true, Optional: event > 0, Cell: func(r *row) widgets.Cell {
			share := code.Instructions[r.instruction].Shares[event]
			if r.heading != nil || share == 0 {
				return widgets.Cell{}
			}
			return widgets.Cell{Text: words.ProfilerShare(share), Share: float32(share / hottest)}
		}})
	}
	return columns
}
