package lifecycle

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/widgets"
)

// lanesPerNotch is how far one notch of the wheel scrolls.
const lanesPerNotch = 3

// timelineGesture is what the held button is doing.
type timelineGesture uint8

const (
	resting timelineGesture = iota
	clicking
	ranging
	panning
	scrolling
)

// timelinePointer is the state of the mouse over a timeline.
type timelinePointer struct {
	at, pressedAt diagram.Point
	gesture       timelineGesture
	anchor        float64 // the moment at which a range was begun
	pressedLane   int     // the first lane when the scroll bar was taken
	wheel         float32 // scrolling that doesn't amount to a lane yet
	// The click that made the selection, which the next may double.
	clicked   diagram.Rect
	clickedAt time.Time
}

// MouseDown implements desktop.Mouseable. Clicks are read from it and MouseUp because Fyne holds back a tap for as
// long as it might become a double one.
func (t *timeline) MouseDown(e *desktop.MouseEvent) {
	defer widgets.Guard()
	widgets.Focus(t)
	t.tip.Hide()
	at, f, p := diagram.Point(e.Position), t.frame(), &t.pointer
	p.at, p.pressedAt, p.anchor, p.gesture = at, at, f.TimeAt(at.X), resting
	handle, travel := t.thumb()
	switch {
	case e.Button == desktop.MouseButtonSecondary || at.Y > f.Plot.Bottom():
	case e.Button == desktop.MouseButtonTertiary || at.Y < f.Plot.Y:
		p.gesture = panning
	case travel > 0 && at.X >= handle.X-canvas.ClickSlop && at.Y >= f.LanesTop:
		p.gesture, p.pressedLane = scrolling, f.FirstLane
		if at.Y < handle.Y || at.Y > handle.Bottom() { // the handle jumps to the pointer
			p.pressedAt.Y = handle.Center().Y
			t.drag(at)
		}
	default:
		p.gesture = clicking
	}
}

// MouseUp implements desktop.Mouseable.
func (t *timeline) MouseUp(*desktop.MouseEvent) {
	defer widgets.Guard()
	if t.pointer.gesture == clicking {
		t.pointer.gesture = resting
		t.click(t.pointer.pressedAt)
	}
	t.DragEnd()
}

// click tells a double click by its place and not by what is there, since the first click may have scrolled.
func (t *timeline) click(at diagram.Point) {
	p := &t.pointer
	doubled := time.Since(p.clickedAt) < fyne.CurrentApp().Driver().DoubleTapDelay() && p.clicked.Contains(at)
	p.clickedAt = time.Time{}
	switch life, v := t.frame().At(at); {
	case doubled:
		t.activate()
	case life == nil:
		t.clearRange()
	default:
		t.pick(life, v)
		p.clicked, p.clickedAt = diagram.Rect{X: at.X, Y: at.Y}.Grow(canvas.ClickSlop), time.Now()
	}
}

// Dragged implements fyne.Draggable.
func (t *timeline) Dragged(e *fyne.DragEvent) { t.drag(diagram.Point(e.Position)) }

func (t *timeline) drag(at diagram.Point) {
	f, p := t.frame(), &t.pointer
	by := at.X - p.at.X
	p.at = at
	if p.gesture == clicking && p.pressedAt.X >= f.Plot.X && math.Abs(float64(at.X-p.pressedAt.X)) > canvas.ClickSlop {
		p.gesture = ranging
	}
	switch p.gesture {
	case ranging:
		moment := f.TimeAt(at.X)
		t.setRange(timefig.Range{From: min(p.anchor, moment), To: max(p.anchor, moment)})
	case panning:
		t.pan(by)
	case scrolling:
		if _, travel := t.thumb(); travel > 0 {
			t.scrollTo(p.pressedLane + int(math.Round(float64((at.Y-p.pressedAt.Y)/travel*float32(f.LastFirstLane)))))
		}
	case resting, clicking:
	}
}

// DragEnd implements fyne.Draggable. A range is reported once, when it is complete.
func (t *timeline) DragEnd() {
	gesture := t.pointer.gesture
	if gesture != clicking {
		t.pointer.gesture = resting
	}
	if gesture == ranging {
		t.pickRange(t.view.Selection)
	}
}

// Scrolled implements fyne.Scrollable: the wheel zooms over the plot, and scrolls beside it or with Shift. A sideways
// swipe pans.
func (t *timeline) Scrolled(e *fyne.ScrollEvent) {
	f, dx, dy := t.frame(), e.Scrolled.DX, e.Scrolled.DY
	switch {
	case widgets.ShiftHeld():
		t.scrollBy(dx + dy) // Shift turns the wheel sideways on most systems
	case math.Abs(float64(dx)) > math.Abs(float64(dy)):
		t.pan(dx)
	case e.Position.X < f.Plot.X || e.Position.X > f.Plot.Right():
		t.scrollBy(dy)
	default:
		notches := min(max(dy/canvas.WheelNotch, -3), 3) // Fyne multiplies fast scrolling
		t.zoomAt(e.Position.X, math.Pow(timeZoomStep, float64(notches)))
	}
}

func (t *timeline) scrollBy(distance float32) {
	t.pointer.wheel -= distance / canvas.WheelNotch * lanesPerNotch
	lanes := int(t.pointer.wheel)
	t.pointer.wheel -= float32(lanes)
	t.scrollTo(t.frame().FirstLane + lanes)
}

// MouseIn implements desktop.Hoverable.
func (t *timeline) MouseIn(e *desktop.MouseEvent) { t.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (t *timeline) MouseMoved(e *desktop.MouseEvent) {
	at := diagram.Point(e.Position)
	switch {
	case t.pointer.gesture == panning && e.Button&desktop.MouseButtonTertiary != 0:
		t.drag(at)
	case t.pointer.gesture != resting && e.Button != 0:
	case at.Y > t.view.Size.H:
		t.tip.Hide()
	default:
		t.tip.Point(at, t.frame().TipAt(at))
	}
}

// MouseOut implements desktop.Hoverable.
func (t *timeline) MouseOut() { t.tip.Hide() }

// TappedSecondary implements fyne.SecondaryTappable: it selects what is under the pointer and shows a menu.
func (t *timeline) TappedSecondary(e *fyne.PointEvent) {
	defer widgets.Guard()
	if at := diagram.Point(e.Position); at.Y <= t.view.Size.H {
		t.tip.Hide()
		widgets.PopUpMenu(t, e.Position, t.menuAt(at))
	}
}

func (t *timeline) menuAt(at diagram.Point) []*fyne.MenuItem {
	text := t.frame().TipAt(at)
	life, v := t.frame().At(at)
	if life != nil {
		t.pick(life, v)
	}
	return t.menuFor(text, life, v)
}

func (t *timeline) menuFor(text string, life *jit.Life, v *jit.Version) (items []*fyne.MenuItem) {
	if text != "" {
		items = append(items, widgets.CopyItem("Copy text", text))
	}
	if life != nil && t.menu != nil {
		items = append(items, t.menu(life, v)...)
	}
	if len(items) > 0 {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	if !t.view.Selection.IsZero() {
		items = append(items, fyne.NewMenuItem("Zoom to range", t.zoomToRange), fyne.NewMenuItem("Clear range", t.clearRange))
	}
	return append(items, fyne.NewMenuItem("Fit", t.fit))
}
