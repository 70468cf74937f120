package widgets

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

const chipHeight, chipPadding = 24, 10

// Chip is a small button that can be on or off.
type Chip struct {
	Focusable
	hoverable
	label   string
	on      bool
	pressed func()
}

// NewChip returns a chip that acts when pressed.
func NewChip(label string, pressed func()) *Chip {
	c := &Chip{label: label, pressed: pressed}
	c.hoverable = hoverWhole(c)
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
	case c.on && c.lit():
		text, inside = p.Background, p.Wash(diagram.Accent, 0.85)
	case c.on:
		text, inside = p.Background, p.Color(diagram.Accent)
	case c.lit():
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

// Tapped implements fyne.Tappable.
func (c *Chip) Tapped(*fyne.PointEvent) { Guarded(c.pressed)() }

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
