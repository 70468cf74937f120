package canvas

import (
	"math"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

// How every diagram reads the pointer.
const (
	// ClickSlop is how far the pointer may slip during a click.
	ClickSlop = 4
	// WheelNotch is the distance that Fyne reports for one notch of a wheel.
	WheelNotch = 25
)

// gesture is what the held button is doing.
type gesture uint8

const (
	noGesture gesture = iota
	clickGesture
	panGesture
	minimapGesture
	stripGesture
)

// pointerState is the state of the mouse over a Canvas.
type pointerState struct {
	pressedAt diagram.Point
	gesture   gesture
	hovered   *diagram.Box
	onHandle  bool
	// The last click, which the next may double.
	clicked   diagram.Key
	clickedAt time.Time
}

// MouseDown implements desktop.Mouseable. Clicks are read from it and MouseUp because Fyne holds back a tap for as
// long as it might become a double one.
func (c *Canvas) MouseDown(e *desktop.MouseEvent) {
	defer widgets.Guard()
	widgets.Focus(c)
	c.tip.Hide()
	at := c.inArea(e.Position)
	c.pointer.pressedAt, c.pointer.gesture = at, noGesture
	switch {
	case e.Button == desktop.MouseButtonSecondary || at.Y > c.area.H || c.blank():
	case at.Y < 0:
		if at.Y+c.headHeight() >= headLine {
			c.pointer.gesture = stripGesture
		}
		c.followHead(at)
	case c.onMinimap(at):
		c.pointer.gesture, c.minimap.held = minimapGesture, true
		c.followMinimap(at)
	default:
		c.pointer.gesture = clickGesture
	}
}

// MouseUp implements desktop.Mouseable.
func (c *Canvas) MouseUp(e *desktop.MouseEvent) {
	defer widgets.Guard()
	gesture := c.pointer.gesture
	c.pointer.gesture = noGesture
	if gesture == clickGesture && e.Button == desktop.MouseButtonPrimary {
		c.click(c.pointer.pressedAt)
	}
}

// inArea turns a position in the widget into one in the picture's area. The head lies above that, where y is negative.
func (c *Canvas) inArea(at fyne.Position) diagram.Point {
	return diagram.Point{X: at.X, Y: at.Y - c.headHeight()}
}

func (c *Canvas) click(at diagram.Point) {
	previous, since := c.pointer.clicked, time.Since(c.pointer.clickedAt)
	c.pointer.clicked, c.framing = "", nil
	if box := c.scene.HandleAt(c.view.ToScene(at), c.view.Zoom); box != diagram.NoBox {
		c.notify(c.OnFold, c.scene.Boxes[box].Key)
		return
	}
	box := c.boxAt(at)
	if box != diagram.NoBox {
		key := c.scene.Boxes[box].Key
		if key != "" && key == previous && since < fyne.CurrentApp().Driver().DoubleTapDelay() {
			c.activate(key)
			return
		}
		c.pointer.clicked = key
	}
	c.pick(box)
	c.pointer.clickedAt = time.Now()
}

// Dragged implements fyne.Draggable.
func (c *Canvas) Dragged(e *fyne.DragEvent) {
	at, pointer := c.inArea(e.Position), &c.pointer
	by := diagram.Point{X: e.Dragged.DX, Y: e.Dragged.DY}
	if pointer.gesture == clickGesture {
		by = diagram.Point{X: at.X - pointer.pressedAt.X, Y: at.Y - pointer.pressedAt.Y}
		if math.Hypot(float64(by.X), float64(by.Y)) > ClickSlop {
			pointer.gesture = panGesture
		}
	}
	switch pointer.gesture {
	case minimapGesture:
		c.followMinimap(at)
	case stripGesture:
		c.followHead(diagram.Point{X: at.X, Y: pointer.pressedAt.Y})
	case panGesture:
		c.move(diagram.Pinned(c.view.Origin, by, c.view.Zoom))
	case noGesture, clickGesture:
	}
}

// DragEnd implements fyne.Draggable.
func (c *Canvas) DragEnd() {
	if c.pointer.gesture != clickGesture {
		c.pointer.gesture = noGesture
		c.Refresh() // the minimap may have to step aside
	}
}

// Scrolled implements fyne.Scrollable: the wheel zooms at the pointer, and a sideways swipe pans.
func (c *Canvas) Scrolled(e *fyne.ScrollEvent) {
	dx, dy := float64(e.Scrolled.DX), float64(e.Scrolled.DY)
	if math.Abs(dx) > math.Abs(dy) {
		c.move(diagram.Pinned(c.view.Origin, diagram.Point{X: e.Scrolled.DX}, c.view.Zoom))
		return
	}
	notches := min(max(dy/WheelNotch, -3), 3) // Fyne multiplies fast scrolling
	c.zoomAt(c.inArea(e.Position), c.view.Zoom*float32(math.Pow(zoomStep, notches)))
}

// MouseIn implements desktop.Hoverable.
func (c *Canvas) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *Canvas) MouseMoved(e *desktop.MouseEvent) {
	at := c.inArea(e.Position)
	if !c.onMinimap(at) {
		c.releaseMinimap()
	}
	var box *diagram.Box
	if at.Y < 0 {
		box = c.headBox(at)
		c.pointer.onHandle = box != nil && box.Key != ""
	} else {
		if i := c.boxUnder(at); i != diagram.NoBox {
			box = &c.scene.Boxes[i]
		}
		c.pointer.onHandle = c.scene.HandleAt(c.view.ToScene(at), c.view.Zoom) != diagram.NoBox
	}
	c.hover(at, box)
}

// MouseOut implements desktop.Hoverable.
func (c *Canvas) MouseOut() {
	c.hover(diagram.Point{}, nil)
	c.releaseMinimap()
}

// Cursor implements desktop.Cursorable.
func (c *Canvas) Cursor() desktop.Cursor {
	if c.pointer.onHandle {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

func (c *Canvas) boxUnder(at diagram.Point) int {
	if at.Y < 0 || at.Y > c.area.H || c.onMinimap(at) {
		return diagram.NoBox
	}
	return c.boxAt(at)
}

// hover lights up the box under the pointer, which may be nil. Where its text is too small to read, that is its tip.
func (c *Canvas) hover(at diagram.Point, box *diagram.Box) {
	switch {
	case box == nil || c.pointer.gesture != noGesture:
		c.tip.Hide()
	case box.Tip == "" && c.view.Zoom < readableZoom:
		c.tip.Point(at, boxText(box))
	default:
		c.tip.Point(at, box.Tip)
	}
	if box != c.pointer.hovered {
		c.pointer.hovered = box
		c.Refresh()
	}
}

// TappedSecondary implements fyne.SecondaryTappable: it selects the box under the pointer and shows its menu.
func (c *Canvas) TappedSecondary(e *fyne.PointEvent) {
	defer widgets.Guard()
	index := c.boxUnder(c.inArea(e.Position))
	if index == diagram.NoBox {
		return
	}
	box := &c.scene.Boxes[index]
	c.hover(diagram.Point{}, nil)
	c.pick(index)
	widgets.PopUpMenu(c, e.Position, c.menuFor(box))
}

func (c *Canvas) menuFor(box *diagram.Box) []*fyne.MenuItem {
	items := []*fyne.MenuItem{widgets.CopyItem("Copy text", wholeText(box))}
	if c.Menu != nil && box.Key != "" {
		items = append(items, c.Menu(box.Key)...)
	}
	return items
}

// wholeText returns a box's text with its tip, which holds what the box had to shorten.
func wholeText(box *diagram.Box) string {
	text := boxText(box)
	if !strings.Contains(text, box.Tip) {
		text = strings.TrimSpace(text + "\n" + box.Tip)
	}
	return text
}

func boxText(box *diagram.Box) string {
	return strings.Join(lists.Map(box.Lines, diagram.Line.String), "\n")
}
