package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// Choice is a row of tabs, of which one is on. It is one stop for Tab, and the arrow keys switch.
type Choice struct {
	widget.BaseWidget
	labels            []string
	selected, hovered int
	focused           bool
	changed           func()
}

// NewChoice returns a choice with its first tab on. Changed is called when the user picks another.
func NewChoice(changed func(), labels ...string) *Choice {
	c := &Choice{labels: labels, hovered: noRow, changed: changed}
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

func (c *Choice) tabAt(x float32) int {
	for i, label := range c.labels {
		if x -= c.tabWidth(label); x < 0 {
			return i
		}
	}
	return noRow
}

// Tapped implements fyne.Tappable.
func (c *Choice) Tapped(e *fyne.PointEvent) {
	defer Guard()
	if i := c.tabAt(e.Position.X); i != noRow {
		c.Press(i)
	}
}

// MouseIn implements desktop.Hoverable.
func (c *Choice) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *Choice) MouseMoved(e *desktop.MouseEvent) { c.hover(c.tabAt(e.Position.X)) }

// MouseOut implements desktop.Hoverable.
func (c *Choice) MouseOut() { c.hover(noRow) }

func (c *Choice) hover(tab int) {
	if tab != c.hovered {
		c.hovered = tab
		c.Refresh()
	}
}

// FocusGained implements fyne.Focusable.
func (c *Choice) FocusGained() { c.focused = true; c.Refresh() }

// FocusLost implements fyne.Focusable.
func (c *Choice) FocusLost() { c.focused = false; c.Refresh() }

// TypedRune implements fyne.Focusable.
func (c *Choice) TypedRune(rune) {}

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
