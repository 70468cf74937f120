package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Console shows a program's output.
type Console struct {
	Focusable
	label  *widget.Label
	scroll *container.Scroll
}

// NewConsole returns an empty console.
func NewConsole() *Console {
	c := &Console{label: &widget.Label{TextStyle: fyne.TextStyle{Monospace: true}}}
	c.scroll = container.NewScroll(c.label)
	c.ExtendBaseWidget(c)
	return c
}

// Set replaces the lines, and keeps to their end unless the user has scrolled up.
func (c *Console) Set(lines []string) {
	atEnd := c.scroll.Offset.Y+c.scroll.Size().Height >= c.label.MinSize().Height-1
	c.label.SetText(strings.Join(lines, "\n"))
	c.scroll.Refresh()
	if atEnd {
		c.scroll.ScrollToBottom()
	}
}

// Text returns the lines.
func (c *Console) Text() string { return c.label.Text }

// CreateRenderer implements fyne.Widget.
func (c *Console) CreateRenderer() fyne.WidgetRenderer {
	return ringed(widget.NewSimpleRenderer(c.scroll), &c.focused)
}

// Tapped implements fyne.Tappable.
func (c *Console) Tapped(*fyne.PointEvent) { Focus(c) }

// TappedSecondary implements fyne.SecondaryTappable.
func (c *Console) TappedSecondary(e *fyne.PointEvent) { c.showMenuAt(e.Position) }

// ShowMenu implements Region.
func (c *Console) ShowMenu() { c.showMenuAt(fyne.NewSquareOffsetPos(pageMargin)) }

func (c *Console) showMenuAt(at fyne.Position) {
	PopUpMenu(c, at, []*MenuItem{CopyItem("Copy all", c.Text())})
}

// TypedKey scrolls.
func (c *Console) TypedKey(e *fyne.KeyEvent) {
	if !SharedKey(c, e) {
		scrollByKey(c.scroll, e.Name)
	}
}

// TypedShortcut copies the lines.
func (c *Console) TypedShortcut(shortcut fyne.Shortcut) {
	if IsCopy(shortcut) {
		Copy(c.Text())
	}
}
