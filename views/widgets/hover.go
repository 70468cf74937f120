package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// hoverable implements desktop.Hoverable for a widget that lights up under the pointer.
type hoverable struct {
	// hovered is the index of the part under the pointer, or noRow.
	hovered int
	partAt  func(fyne.Position) int
	refresh func()
}

// hoverParts is for a widget whose parts light up one at a time.
func hoverParts(w fyne.Widget, partAt func(fyne.Position) int) hoverable {
	return hoverable{noRow, partAt, w.Refresh}
}

// hoverWhole is for a widget that is one part.
func hoverWhole(w fyne.Widget) hoverable { return hoverParts(w, func(fyne.Position) int { return 0 }) }

func (h *hoverable) lit() bool { return h.hovered != noRow }

func (h *hoverable) MouseIn(e *desktop.MouseEvent)    { h.MouseMoved(e) }
func (h *hoverable) MouseMoved(e *desktop.MouseEvent) { h.hover(h.partAt(e.Position)) }
func (h *hoverable) MouseOut()                        { h.hover(noRow) }

func (h *hoverable) hover(part int) {
	if part != h.hovered {
		h.hovered = part
		h.refresh()
	}
}
