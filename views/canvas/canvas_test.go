package canvas

import (
	"fmt"
	"image/color"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

// fanScene is a root with a column of children, whose keys are their numbers.
func fanScene(children int) *diagram.Scene {
	root := diagram.Rect{Y: float32(children-1) * 20, W: 120, H: 24}
	s := &diagram.Scene{Boxes: []diagram.Box{{Key: "root", Rect: root, Fold: diagram.Unfolded, Tip: "the whole name"}}}
	for i := range children {
		r := diagram.Rect{X: 200, Y: float32(i * 40), W: 120, H: 24}
		s.Boxes = append(s.Boxes, diagram.Box{Key: diagram.Key(fmt.Sprint(i)), Rect: r, Lines: []diagram.Line{diagram.Text("child", diagram.Good)}})
		s.Edges = append(s.Edges, diagram.Edge{To: i + 1, Points: []diagram.Point{{X: 120, Y: root.Y + 12}, {X: 200, Y: r.Y + 12}}})
	}
	s.Legend = slices.Repeat([]diagram.LegendEntry{{Label: "inlined late"}}, 6)
	return s
}

// openCanvas shows the fan before the Canvas has a size, and records its callbacks.
func openCanvas(t *testing.T, children int, focus diagram.Key) (*Canvas, fyne.Window, *[]string) {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(widgets.Theme{})
	c, events := New(), &[]string{}
	record := func(name string) func(diagram.Key) {
		return func(key diagram.Key) { *events = append(*events, name+" "+string(key)) }
	}
	c.OnSelect, c.OnActivate, c.OnFold = record("select"), record("activate"), record("fold")
	c.tip.After = func(_ time.Duration, f func()) { f() }
	c.ShowScene(fanScene(children), focus)
	window := test.NewTempWindow(t, c)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(700, 400))
	return c, window, events
}

func (c *Canvas) shownAt(key diagram.Key) diagram.Rect {
	r, _ := c.rectOf(key)
	return c.view.Project(r)
}

func (c *Canvas) inView(key diagram.Key) bool {
	return diagram.Rect{W: c.area.W, H: c.area.H}.Contains(c.shownAt(key).Center())
}

func canvasMouse(at diagram.Point) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.Position(at)}, Button: desktop.MouseButtonPrimary}
}

func (c *Canvas) clickAt(at diagram.Point) {
	c.MouseDown(canvasMouse(at))
	c.MouseUp(canvasMouse(at))
}

func TestCanvasOpensReadablyAndKeepsItsAnchor(t *testing.T) {
	c, _, events := openCanvas(t, 100, "70")
	if c.view.Zoom != 1 || !c.inView("70") {
		t.Errorf("opened at %v", c.view)
	}
	c.Select("root")
	before := c.shownAt("root")
	c.Update(fanScene(60), "root")
	if !c.inView("root") || c.shownAt("root") != before || c.Selected() != "root" || len(*events) > 0 {
		t.Errorf("the anchor went from %v to %v, with events %q", before, c.shownAt("root"), *events)
	}
	c.TypedRune('f')
	if _, minimap := c.minimapRect(); minimap || !c.inView("0") || !c.inView("59") {
		t.Errorf("fitted to %v, minimap %v", c.view, minimap)
	}
}

func TestCanvasClicksAndKeys(t *testing.T) {
	c, window, events := openCanvas(t, 3, "")
	c.clickAt(diagram.Point{X: 2, Y: 2})
	c.clickAt(c.view.FromScene(c.scene.Boxes[0].Handle().Center()))
	c.clickAt(c.shownAt("0").Center())
	c.clickAt(c.shownAt("0").Center())
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeySpace, fyne.KeyLeft, fyne.KeySpace, fyne.KeyReturn} {
		window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
	}
	want := []string{"select ", "fold root", "select 0", "activate 0", "select 1", "select root", "fold root", "activate root"}
	if !slices.Equal(*events, want) {
		t.Errorf("got %q, want %q", *events, want)
	}
}

func TestCanvasPansAndZooms(t *testing.T) {
	c, _, events := openCanvas(t, 100, "50")
	from := c.shownAt("50").Center()
	to := diagram.Point{X: from.X + 30, Y: from.Y - 40}
	c.MouseDown(canvasMouse(from))
	c.Dragged(&fyne.DragEvent{PointEvent: canvasMouse(to).PointEvent, Dragged: fyne.NewDelta(30, -40)})
	c.MouseUp(canvasMouse(to))
	c.Scrolled(&fyne.ScrollEvent{PointEvent: canvasMouse(to).PointEvent, Scrolled: fyne.NewDelta(0, WheelNotch)})
	if got := c.shownAt("50").Center(); !(diagram.Rect{X: to.X, Y: to.Y}).Grow(0.1).Contains(got) || c.view.Zoom != zoomStep {
		t.Errorf("the box is at %v and not %v, at zoom %v", got, to, c.view.Zoom)
	}
	r, _ := c.minimapRect()
	c.clickAt(diagram.Point{X: r.Center().X, Y: r.Y + 1})
	if !c.inView("0") || len(*events) > 0 {
		t.Errorf("the minimap led to %v, with events %q", c.view, *events)
	}
}

func TestCanvasTipMenuAndTheme(t *testing.T) {
	c, window, _ := openCanvas(t, 3, "")
	root := canvasMouse(c.shownAt("root").Center())
	c.MouseMoved(root)
	if c.tip.Text() != "the whole name" {
		t.Errorf("the tip is %q", c.tip.Text())
	}
	for appearance, palette := range map[widgets.Theme]*diagram.Palette{{Appearance: widgets.LightTheme}: diagram.Light, {Appearance: widgets.DarkTheme}: diagram.Dark} {
		fyne.CurrentApp().Settings().SetTheme(appearance)
		c.Refresh()
		if got := color.RGBAModel.Convert(window.Canvas().Capture().At(5, 5)); got != palette.Background {
			t.Errorf("the background is %v, want %v", got, palette.Background)
		}
	}
	c.TappedSecondary(&root.PointEvent)
	c.menuFor(&c.scene.Boxes[1])[0].Action()
	if copied := fyne.CurrentApp().Clipboard().Content(); c.Selected() != "root" || window.Canvas().Overlays().Top() == nil || copied != "child" {
		t.Errorf("selected %q and copied %q", c.Selected(), copied)
	}
}

func TestTheMinimapHidesNothingUnlessPinned(t *testing.T) {
	c, _, _ := openCanvas(t, 60, "30")
	r, shown := c.minimapRect()
	if !shown {
		t.Fatal("there is no minimap in an empty corner")
	}
	box, _ := c.rectOf("30")
	c.move(diagram.Pinned(box.Center(), r.Center(), 1))
	if _, shown = c.minimapRect(); shown {
		t.Error("the minimap covers a box")
	}
	if c.TypedRune('m'); !c.onMinimap(r.Center()) {
		t.Error("M didn't bring the minimap back")
	}
}

func TestTheMinimapStaysUntilThePointerLeavesIt(t *testing.T) {
	c, _, _ := openCanvas(t, 60, "30")
	r, _ := c.minimapRect()
	c.clickAt(r.Center())
	box, _ := c.rectOf("30")
	c.move(diagram.Pinned(box.Center(), r.Center(), 1))
	if c.MouseMoved(canvasMouse(r.Center())); !c.onMinimap(r.Center()) {
		t.Error("the minimap went from under the pointer")
	}
	if c.MouseMoved(canvasMouse(diagram.Point{})); c.onMinimap(r.Center()) {
		t.Error("the minimap still covers a box")
	}
}

func TestTheMinimapNeverLeadsToAnEmptyView(t *testing.T) {
	c, _, _ := openCanvas(t, 1, "")
	c.ShowScene(&diagram.Scene{Boxes: []diagram.Box{
		{Key: "first", Rect: diagram.Rect{W: 120, H: 24}}, {Key: "last", Rect: diagram.Rect{X: 9000, Y: 9000, W: 120, H: 24}},
	}}, "first")
	r, _ := c.minimapRect()
	if c.clickAt(diagram.Point{X: r.X + r.W*0.7, Y: r.Y + r.H*0.7}); !c.inView("last") {
		t.Errorf("the view is of %v", c.view.Visible(c.area))
	}
}

func TestStepGoesRoundTheMarkedBoxes(t *testing.T) {
	c, _, events := openCanvas(t, 60, "30")
	c.Mark([]diagram.Key{"7", "50"})
	for _, by := range []int{1, 1, 1, -1} {
		c.Step(by)
	}
	if !slices.Equal(*events, []string{"select 7", "select 50", "select 7", "select 50"}) || !c.inView("50") {
		t.Errorf("events %q", *events)
	}
}
