package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// Caption is one line of secondary text that is shortened to the room it gets, and never asks for more.
type Caption struct {
	widget.BaseWidget
	text string
}

// NewCaption returns an empty caption.
func NewCaption() *Caption {
	c := &Caption{}
	c.ExtendBaseWidget(c)
	return c
}

// Set changes the text.
func (c *Caption) Set(text string) {
	c.text = text
	c.Refresh()
}

// Text returns the whole text.
func (c *Caption) Text() string { return c.text }

// CreateRenderer implements fyne.Widget.
func (c *Caption) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{
		owner: c, minSize: func() fyne.Size { return fyne.NewSize(0, 22) },
		draw: func(k *drawList, size fyne.Size) {
			k.text(shortenToFit(c.text, size.Width-2*captionMargin), captionMargin, 0, size.Height, labelFace, Palette().Color(diagram.Routine))
		},
	}
}

const captionMargin = 8

// CaptionThen puts a control right after a caption's text. Refresh the container when that changes.
func CaptionThen(caption *Caption, control fyne.CanvasObject) *fyne.Container {
	return container.New(afterCaption{caption}, caption, control)
}

type afterCaption struct{ caption *Caption }

func (l afterCaption) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	control := l.MinSize(objects).Width
	text := min(labelFace.measure(l.caption.text).Width+2*captionMargin+1, size.Width-control)
	Put(l.caption, 0, 0, text, size.Height)
	Put(objects[1], text, 0, control, size.Height)
}

func (afterCaption) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if !objects[1].Visible() {
		return objects[0].MinSize()
	}
	return objects[1].MinSize()
}

func shortenToFit(whole string, width float32) string {
	text := whole
	for limit := len([]rune(text)); limit > 0 && labelFace.measure(text).Width > width; {
		limit = limit * 19 / 20
		text = diagram.Shorten(whole, limit)
	}
	return text
}

// Search is a one-line entry that Escape clears, unless it closes a dialog.
type Search struct {
	widget.Entry
	// OnStep is called with 1 on the down key and -1 on the up key, to walk through what was found.
	OnStep func(by int)
	// OnEnter, if set, takes the place of stepping on.
	OnEnter func()
}

// NewSearch returns an entry that reports each change.
func NewSearch(placeholder string, changed func()) *Search {
	s := &Search{}
	s.ExtendBaseWidget(s)
	s.PlaceHolder, s.OnChanged = placeholder, func(string) { Guarded(changed)() }
	s.Wrapping, s.Scroll = fyne.TextWrap(fyne.TextTruncateClip), container.ScrollHorizontalOnly
	return s
}

// FocusSearch gives the keyboard to the first of some searches, or to the one after that which has it, and selects
// its text. It passes over those that are not on show.
func FocusSearch(content fyne.CanvasObject, searches ...*Search) {
	c := canvasOf(content)
	searches = slices.DeleteFunc(searches, func(s *Search) bool { return !Holds(content, s) })
	if c == nil || len(searches) == 0 {
		return
	}
	next := searches[(slices.IndexFunc(searches, func(s *Search) bool { return s == c.Focused() })+1)%len(searches)]
	c.Focus(next)
	next.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// Clear empties the entry without reporting it.
func (s *Search) Clear() {
	changed := s.OnChanged
	s.OnChanged = nil
	s.SetText("")
	s.OnChanged = changed
}

// TypedKey implements fyne.Focusable.
func (s *Search) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	switch {
	case SharedKey(s, e):
	case IsEnter(e) && s.OnEnter != nil:
		s.OnEnter()
	case e.Name == fyne.KeyEscape:
		s.SetText("")
	case s.OnStep != nil && (e.Name == fyne.KeyDown || IsEnter(e)):
		s.OnStep(1)
	case s.OnStep != nil && e.Name == fyne.KeyUp:
		s.OnStep(-1)
	default:
		s.Entry.TypedKey(e)
	}
}

// Wide gives a control a fixed width, for a place in a Toolbar.
func Wide(width float32, control fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewGridWrapLayout(fyne.NewSize(width, toolbarRow)), control)
}
