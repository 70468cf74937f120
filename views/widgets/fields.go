package widgets

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// Entry is a one-line entry that knows the shared keys.
type Entry struct{ widget.Entry }

// NewEntry returns an entry with a text in it.
func NewEntry(text string) *Entry {
	e := &Entry{}
	e.ExtendBaseWidget(e)
	e.Text, e.Wrapping, e.Scroll = text, fyne.TextWrap(fyne.TextTruncateClip), container.ScrollHorizontalOnly
	return e
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	defer Guard()
	if !SharedKey(e, key) {
		e.Entry.TypedKey(key)
	}
}

// Check is a check box that knows the shared keys.
type Check struct {
	widget.Check
	focused bool
}

// NewCheck returns a check box that calls changed when it is switched.
func NewCheck(label string, on bool, changed func()) *Check {
	c := &Check{}
	c.ExtendBaseWidget(c)
	c.Text, c.Checked, c.OnChanged = label, on, func(bool) { Guarded(changed)() }
	return c
}

// CreateRenderer implements fyne.Widget.
func (c *Check) CreateRenderer() fyne.WidgetRenderer {
	return ringed(c.Check.CreateRenderer(), &c.focused)
}

// FocusGained implements fyne.Focusable.
func (c *Check) FocusGained() { c.focused = true; c.Refresh() }

// FocusLost implements fyne.Focusable.
func (c *Check) FocusLost() { c.focused = false; c.Refresh() }

// TypedKey implements fyne.Focusable.
func (c *Check) TypedKey(e *fyne.KeyEvent) { SharedKey(c, e) }

// Select is a drop-down list that knows the shared keys.
type Select struct {
	widget.Select
	focused bool
}

// NewSelect returns a drop-down list, without options, that calls changed when the user picks one.
func NewSelect(changed func()) *Select {
	s := &Select{}
	s.ExtendBaseWidget(s)
	s.OnChanged = func(string) { Guarded(changed)() }
	return s
}

// CreateRenderer implements fyne.Widget.
func (s *Select) CreateRenderer() fyne.WidgetRenderer {
	return ringed(s.Select.CreateRenderer(), &s.focused)
}

// FocusGained implements fyne.Focusable.
func (s *Select) FocusGained() { s.focused = true; s.Refresh() }

// FocusLost implements fyne.Focusable.
func (s *Select) FocusLost() { s.focused = false; s.Refresh() }

// TypedKey drops the list down on Enter too.
func (s *Select) TypedKey(e *fyne.KeyEvent) {
	if SharedKey(s, e) || len(s.Options) == 0 {
		return
	}
	if IsEnter(e) {
		e = &fyne.KeyEvent{Name: fyne.KeySpace}
	}
	if len(s.Options) > maxFlatOptions && (e.Name == fyne.KeySpace || e.Name == fyne.KeyUp || e.Name == fyne.KeyDown) {
		s.Tapped(nil)
		return
	}
	s.Select.TypedKey(e)
}

// maxFlatOptions is the most options in one list. Fyne makes a widget of each, also in a submenu that is
// closed, so of more the user picks a group first.
const maxFlatOptions = 200

// Tapped drops the list down.
func (s *Select) Tapped(e *fyne.PointEvent) {
	if len(s.Options) <= maxFlatOptions || s.Disabled() {
		s.Select.Tapped(e)
		return
	}
	Focus(s)
	s.dropDown(s.optionGroups())
}

func (s *Select) dropDown(items []*MenuItem) { PopUpMenu(s, fyne.NewPos(0, s.Size().Height), items) }

// optionGroups returns about as many groups as each has options. Picking one drops its options down.
func (s *Select) optionGroups() (groups []*MenuItem) {
	for options := range slices.Chunk(s.Options, int(math.Sqrt(float64(len(s.Options))))+1) {
		var items []*MenuItem
		for _, option := range options {
			items = append(items, Tick(option, option == s.Selected, func() { s.SetSelected(option) }))
		}
		label := diagram.Shorten(options[0], 30) + " to " + diagram.Shorten(options[len(options)-1], 30)
		groups = append(groups, Tick(label, slices.Contains(options, s.Selected), func() { s.dropDown(items) }))
	}
	return groups
}
