package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

const chipHeight, chipPadding = 24, 10

// Chip is a small button that can be on or off.
type Chip struct {
	widget.BaseWidget
	label   string
	on      bool
	lit     bool // under the pointer
	focused bool
	pressed func()
}

// NewChip returns a chip that acts when pressed.
func NewChip(label string, pressed func()) *Chip {
	c := &Chip{label: label, pressed: pressed}
	c.ExtendBaseWidget(c)
	return c
}

// NewToggle returns a chip that switches itself when pressed, and then calls changed.
func NewToggle(label string, on bool, changed func()) *Chip {
	c := NewChip(label, nil)
	c.on = on
	c.pressed = func() {
		c.SetOn(!c.on)
		changed()
	}
	return c
}

// On reports whether the chip is on.
func (c *Chip) On() bool { return c.on }

// SetOn switches the chip without reporting it.
func (c *Chip) SetOn(on bool) {
	c.on = on
	c.Refresh()
}

// SetLabel changes the chip's text.
func (c *Chip) SetLabel(label string) {
	c.label = label
	c.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (c *Chip) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: c, draw: c.draw, minSize: func() fyne.Size {
		return fyne.NewSize(labelFace.measure(c.label).Width+2*chipPadding, chipHeight+4)
	}}
}

func (c *Chip) draw(k *drawList, size fyne.Size) {
	p, top := Palette(), (size.Height-chipHeight)/2
	text, edge, inside, line := p.Color(diagram.Plain), p.Wash(diagram.Routine, 0.45), p.Background, float32(1)
	switch {
	case c.on && c.lit:
		text, inside = p.Background, p.Wash(diagram.Accent, 0.85)
	case c.on:
		text, inside = p.Background, p.Color(diagram.Accent)
	case c.lit:
		inside = p.Wash(diagram.Accent, 0.14)
	}
	switch {
	case c.focused && c.on:
		edge, line = p.Color(diagram.Plain), 2
	case c.focused:
		edge, line = p.Wash(diagram.Accent, 0.75), 2
	case c.on:
		edge = inside
	}
	k.rect(0, top, size.Width, chipHeight, chipHeight/2, edge)
	k.rect(line, top+line, size.Width-2*line, chipHeight-2*line, chipHeight/2-line, inside)
	k.text(c.label, (size.Width-labelFace.measure(c.label).Width)/2, top, chipHeight, labelFace, text)
}

// Hide passes the keyboard on, since a chip that lifts a filter goes when it is pressed.
func (c *Chip) Hide() {
	yieldFocus(c)
	c.BaseWidget.Hide()
}

func (c *Chip) light(on bool) {
	c.lit = on
	c.Refresh()
}

// Tapped implements fyne.Tappable.
func (c *Chip) Tapped(*fyne.PointEvent) { Guarded(c.pressed)() }

// MouseIn implements desktop.Hoverable.
func (c *Chip) MouseIn(*desktop.MouseEvent) { c.light(true) }

// MouseMoved implements desktop.Hoverable.
func (c *Chip) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (c *Chip) MouseOut() { c.light(false) }

// FocusGained implements fyne.Focusable.
func (c *Chip) FocusGained() { c.focused = true; c.Refresh() }

// FocusLost implements fyne.Focusable.
func (c *Chip) FocusLost() { c.focused = false; c.Refresh() }

// TypedRune implements fyne.Focusable.
func (c *Chip) TypedRune(rune) {}

// TypedKey presses the chip on Space or Enter.
func (c *Chip) TypedKey(e *fyne.KeyEvent) {
	if !SharedKey(c, e) && presses(e) {
		Guarded(c.pressed)()
	}
}

// NewMenuChip returns a chip that drops a menu down. Items is asked afresh each time, so its ticks are current.
func NewMenuChip(label string, items func() []*MenuItem) *Chip {
	c := NewChip(label+" …", nil)
	c.pressed = func() { PopUpMenu(c, fyne.NewPos(0, c.Size().Height), items()) }
	return c
}
