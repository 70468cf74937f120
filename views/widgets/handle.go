package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// Arrow is the way that a Handle moves an edge.
type Arrow string

// The arrows.
const (
	Leftwards  Arrow = "◂"
	Rightwards Arrow = "▸"
	Upwards    Arrow = "▴"
	Downwards  Arrow = "▾"
)

const handleHeight, handleWidth = 22, 18

var arrowFace = face{size: 16, style: fyne.TextStyle{Monospace: true}}

// Handle folds a part of a view away, or brings it back. Tab passes it over, since a key does the same.
type Handle struct {
	widget.BaseWidget
	hoverable
	label   string
	arrow   Arrow
	pressed func()
	// line, if set, is drawn in the room before the arrow.
	line func(k *drawList, width float32)
}

// NewHandle returns a handle. Without a label it is narrow enough to run down an edge, with its arrow at the foot.
func NewHandle(label string, arrow Arrow, pressed func()) *Handle {
	h := &Handle{label: label, arrow: arrow, pressed: pressed}
	h.hoverable = hoverWhole(h)
	h.ExtendBaseWidget(h)
	return h
}

// CreateRenderer implements fyne.Widget.
func (h *Handle) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: h, draw: h.draw, minSize: func() fyne.Size {
		if h.label == "" {
			return fyne.NewSize(handleWidth, handleHeight)
		}
		return fyne.NewSize(labelFace.measure(h.label).Width+pageMargin+handleWidth, handleHeight)
	}}
}

func (h *Handle) draw(k *drawList, size fyne.Size) {
	p, tone, top := Palette(), diagram.Routine, size.Height-handleHeight
	if h.label != "" {
		top /= 2
	}
	switch {
	case h.lit():
		tone = diagram.Accent
		k.rect(0, 0, size.Width, size.Height, 0, p.Wash(diagram.Accent, 0.14))
	case h.label == "":
		k.rect(0, 0, size.Width, size.Height, 0, theme.Color(theme.ColorNameButton))
	}
	left := size.Width - handleWidth
	k.text(string(h.arrow), left+(handleWidth-arrowFace.measure(string(h.arrow)).Width)/2, top, handleHeight, arrowFace, p.Color(tone))
	if h.label != "" {
		left -= labelFace.measure(h.label).Width
		k.text(h.label, left, top, handleHeight, labelFace, p.Color(tone))
	}
	if h.line != nil {
		h.line(k, left-pageMargin)
	}
}

// Tapped implements fyne.Tappable.
func (h *Handle) Tapped(*fyne.PointEvent) {
	defer Guard()
	h.MouseOut() // it is about to go, and won't hear the pointer leave
	h.pressed()
}

// Cursor implements desktop.Cursorable.
func (*Handle) Cursor() desktop.Cursor { return desktop.PointerCursor }
