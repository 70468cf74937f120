package widgets

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// Choice is a row of tabs, of which one is on. It is one stop for Tab, and the arrow keys switch.
type Choice struct {
	Focusable
	hoverable
	labels   []string
	selected int
	changed  func()
}

// NewChoice returns a choice with its first tab on. Changed is called when the user picks another.
func NewChoice(changed func(), labels ...string) *Choice {
	c := &Choice{labels: labels, changed: changed}
	c.hoverable = hoverParts(c, c.tabAt)
	c.ExtendBaseWidget(c)
	return c
}

// Selected returns the index of the tab that is on.
func (c *Choice) Selected() int { return c.selected }

// Select switches to a tab without reporting it.
func (c *Choice) Select(index int) {
	c.selected = index
	c.Refresh()
}

// Press switches to a tab as a click does.
func (c *Choice) Press(index int) {
	c.Select(index)
	c.changed()
}

// tabWidth sets many tabs closer, so that they don't widen the list below them at the picture's cost.
func (c *Choice) tabWidth(label string) float32 {
	padding := float32(chipPadding)
	if len(c.labels) > 5 {
		padding -= 3
	}
	return labelFace.bold(true).measure(label).Width + 2*padding
}

// CreateRenderer implements fyne.Widget.
func (c *Choice) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: c, draw: c.draw, minSize: func() fyne.Size {
		size := fyne.NewSize(0, chipHeight+4)
		for _, label := range c.labels {
			size.Width += c.tabWidth(label)
		}
		return size
	}}
}

func (c *Choice) draw(k *drawList, size fyne.Size) {
	p, x, top := Palette(), float32(0), (size.Height-chipHeight)/2
	for i, label := range c.labels {
		width, text, f := c.tabWidth(label), p.Color(diagram.Plain), labelFace.bold(i == c.selected)
		switch {
		case i == c.selected && c.focused:
			k.rect(x, top, width, chipHeight, 4, p.Wash(diagram.Accent, 0.75))
			k.rect(x+2, top+2, width-4, chipHeight-4, 2, p.Background)
		case i == c.hovered:
			k.rect(x, top, width, chipHeight, 4, p.Wash(diagram.Routine, 0.2))
		}
		if i == c.selected {
			text = p.Color(diagram.Accent)
			k.rect(x+3, size.Height-2, width-6, 2, 1, text)
		}
		k.text(label, x+(width-f.measure(label).Width)/2, top, chipHeight, f, text)
		x += width
	}
}

func (c *Choice) tabAt(at fyne.Position) int {
	for i, label := range c.labels {
		if at.X -= c.tabWidth(label); at.X < 0 {
			return i
		}
	}
	return noRow
}

// Tapped implements fyne.Tappable.
func (c *Choice) Tapped(e *fyne.PointEvent) {
	defer Guard()
	if i := c.tabAt(e.Position); i != noRow {
		c.Press(i)
	}
}

// TypedKey goes round the tabs.
func (c *Choice) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	switch count := len(c.labels); {
	case SharedKey(c, e):
	case e.Name == fyne.KeyLeft:
		c.Press((c.selected + count - 1) % count)
	case e.Name == fyne.KeyRight, presses(e):
		c.Press((c.selected + 1) % count)
	}
}
