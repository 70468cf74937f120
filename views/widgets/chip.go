package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

const chipHeight = 24

// Chip is a small button that can be on or off.
type Chip struct {
	widget.BaseWidget
	label   string
	on      bool
	tab     bool // one of a Choice
	lit     bool // under the pointer or the keyboard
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
	return &inkRenderer{owner: c, draw: c.draw, minSize: func() fyne.Size {
		return fyne.NewSize(labelFace.bold(c.tab).measure(c.label).Width+20, chipHeight+4)
	}}
}

func (c *Chip) draw(k *ink, size fyne.Size) {
	p, top := Palette(), (size.Height-chipHeight)/2
	text, f := p.Color(diagram.Plain), labelFace.bold(c.tab && c.on)
	switch {
	case c.tab:
		if c.lit {
			k.rect(0, top, size.Width, chipHeight, 4, p.Wash(diagram.Routine, 0.2))
		}
		if c.on {
			text = p.Color(diagram.Accent)
			k.rect(3, size.Height-2, size.Width-6, 2, 1, text)
		}
	case c.on:
		text = p.Background
		strength := float32(1)
		if c.lit {
			strength = 0.85
		}
		k.rect(0, top, size.Width, chipHeight, chipHeight/2, p.Wash(diagram.Accent, strength))
	default:
		inside := p.Background
		if c.lit {
			inside = p.Wash(diagram.Accent, 0.14)
		}
		k.rect(0, top, size.Width, chipHeight, chipHeight/2, p.Wash(diagram.Routine, 0.45))
		k.rect(1, top+1, size.Width-2, chipHeight-2, chipHeight/2-1, inside)
	}
	k.text(c.label, (size.Width-f.measure(c.label).Width)/2, top, chipHeight, f, text)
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
func (c *Chip) FocusGained() { c.light(true) }

// FocusLost implements fyne.Focusable.
func (c *Chip) FocusLost() { c.light(false) }

// TypedRune implements fyne.Focusable.
func (c *Chip) TypedRune(rune) {}

// TypedKey presses the chip on Space or Enter.
func (c *Chip) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn {
		Guarded(c.pressed)()
	}
}

// Choice is a row of tabs, of which one is on.
type Choice struct {
	widget.BaseWidget
	tabs     []*Chip
	selected int
}

// NewChoice returns a choice with its first tab on. Changed is called when the user picks another.
func NewChoice(changed func(), labels ...string) *Choice {
	c := &Choice{}
	for i, label := range labels {
		tab := NewChip(label, func() {
			c.Select(i)
			changed()
		})
		tab.tab, tab.on = true, i == 0
		c.tabs = append(c.tabs, tab)
	}
	c.ExtendBaseWidget(c)
	return c
}

// Selected returns the index of the tab that is on.
func (c *Choice) Selected() int { return c.selected }

// Select switches to a tab without reporting it.
func (c *Choice) Select(index int) {
	c.selected = index
	for i, tab := range c.tabs {
		tab.SetOn(i == index)
	}
}

// Press switches to a tab as a click does.
func (c *Choice) Press(index int) { c.tabs[index].pressed() }

// CreateRenderer implements fyne.Widget.
func (c *Choice) CreateRenderer() fyne.WidgetRenderer {
	row := container.New(layout.NewCustomPaddedHBoxLayout(0))
	for _, tab := range c.tabs {
		row.Add(tab)
	}
	return widget.NewSimpleRenderer(row)
}

// NewMenuChip returns a chip that drops a menu down. Items is asked afresh each time, so its ticks are current.
func NewMenuChip(label string, items func() []*MenuItem) *Chip {
	c := NewChip(label+" …", nil)
	c.pressed = func() {
		below := fyne.CurrentApp().Driver().AbsolutePositionForObject(c).AddXY(0, c.Size().Height)
		popUpMenu(c, below, items())
	}
	return c
}

// Tick returns a menu item with a tick that is on or off.
func Tick(label string, on bool, action func()) *MenuItem {
	return &MenuItem{Label: label, Checked: on, Action: action}
}
