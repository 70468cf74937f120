package canvas

import (
	"image"
	"time"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

const (
	tipDelay    = 350 * time.Millisecond
	maxTipWidth = 640
)

// Tip is the text that a picture shows by the pointer, once that has rested.
type Tip struct {
	// After runs a function on the UI goroutine later. Tests replace it.
	After func(time.Duration, func())

	// shown is on the screen, and pending will be if the pointer rests.
	shown, pending string
	at             diagram.Point
	repaint        func()
}

// NewTip returns a tip that calls repaint when it comes, goes or changes.
func NewTip(repaint func()) *Tip {
	return &Tip{repaint: repaint, After: func(d time.Duration, f func()) { time.AfterFunc(d, func() { fyne.Do(f) }) }}
}

// Text returns what is on show, or "".
func (t *Tip) Text() string { return t.shown }

// Point says where the pointer is, and the text for that place or "". One tip gives way to the next at once, so that
// a chart can be read along.
func (t *Tip) Point(at diagram.Point, text string) {
	if t.at = at; text == t.pending {
		return
	}
	t.pending = text
	show := func() {
		if t.pending == text && t.shown != text {
			t.shown = text
			t.repaint()
		}
	}
	if t.shown != "" || text == "" {
		show()
	} else {
		t.After(tipDelay, show)
	}
}

// Hide takes the tip away until the pointer moves.
func (t *Tip) Hide() { t.Point(t.at, "") }

// Forget is Hide for a picture that is about to be repainted anyway.
func (t *Tip) Forget() { t.shown, t.pending = "", "" }

// Paint draws any tip below the pointer, or above it where the area has no room.
func (t *Tip) Paint(img *image.RGBA, painter *diagram.Painter, frame diagram.Frame, area diagram.Size) {
	const gap, cursorHeight = 6, 20
	if t.shown == "" {
		return
	}
	box := diagram.Paragraph(diagram.Span{Text: t.shown}, diagram.Style{Fill: diagram.Solid}, min(maxTipWidth, area.W-2*gap))
	corner := diagram.Point{X: max(gap, min(t.at.X, area.W-gap-box.Rect.W)), Y: max(gap, t.at.Y+cursorHeight)}
	if corner.Y+box.Rect.H > area.H {
		corner.Y = max(0, t.at.Y-gap-box.Rect.H)
	}
	frame.Viewport = diagram.Pinned(diagram.Point{}, corner, 1)
	painter.Paint(img, &diagram.Scene{Boxes: []diagram.Box{box}}, frame)
}
