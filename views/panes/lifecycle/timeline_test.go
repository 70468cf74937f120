package lifecycle

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/widgets"
)

// openTimeline shows the sample's timeline, and records its callbacks.
func openTimeline(t *testing.T) (*timeline, *[]string) {
	t.Helper()
	ws, err := analysis.Load(t.Context(), analysis.Paths("../../../testdata/demo/JitDemo.log.gz"), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	test.NewTempApp(t).Settings().SetTheme(widgets.Theme{})
	line, events := newTimeline(), &[]string{}
	record := func(name string) func(*jit.Life, *jit.Version) {
		return func(life *jit.Life, v *jit.Version) {
			*events = append(*events, fmt.Sprint(name, " ", life.Method.Name, " ", slices.Index(life.Versions, v)))
		}
	}
	line.onPick, line.onActivate = record("pick"), record("activate")
	line.onRange = func(r timefig.Range) { *events = append(*events, "range "+line.model.RangeText(r)) }
	line.tip.After = func(_ time.Duration, f func()) { f() }
	line.setModel(timefig.NewModel(ws.Runs[0].JIT, ws.Runs[0].JIT.Lives()))
	test.NewTempWindow(t, line).Resize(fyne.NewSize(700, 560))
	return line, events
}

func mouseAt(at diagram.Point, button desktop.MouseButton) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.Position(at)}, Button: button}
}

// stroke presses the primary button at one point and lets go at another.
func (t *timeline) stroke(from, to diagram.Point) {
	t.MouseDown(mouseAt(from, desktop.MouseButtonPrimary))
	t.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.Position(to)}})
	t.DragEnd()
	t.MouseUp(mouseAt(to, desktop.MouseButtonPrimary))
}

func (t *timeline) pointAt(seconds float64, y float32) diagram.Point {
	f := t.frame()
	return diagram.Point{X: f.Plot.X + f.Plot.W*float32((seconds-f.Window.From)/f.Window.Length()), Y: y}
}

func wantTimelineEvents(t *testing.T, got *[]string, want ...string) {
	t.Helper()
	if !slices.Equal(*got, want) {
		t.Errorf("callbacks %q, want %q", *got, want)
	}
}

func TestTimelineClicksKeysAndTips(t *testing.T) {
	line, events := openTimeline(t)
	bar, last := line.pointAt(1.2, line.frame().LanesTop+12), len(line.view.Lanes[0].Versions)-1
	line.MouseMoved(mouseAt(bar, 0))
	if !strings.HasPrefix(line.tip.Text(), "#52 C2, tier 4\n") {
		t.Errorf("the tip is %q", line.tip.Text())
	}
	line.stroke(bar, bar)
	line.stroke(bar, bar)
	for _, key := range []fyne.KeyName{fyne.KeyRight, fyne.KeyLeft, fyne.KeyUp, fyne.KeyDown} {
		line.TypedKey(&fyne.KeyEvent{Name: key})
	}
	wantTimelineEvents(t, events, fmt.Sprint("pick flipFlop ", last), fmt.Sprint("activate flipFlop ", last),
		fmt.Sprint("pick flipFlop ", last-1), "pick "+line.view.Lanes[1].Method.Name+" -1")
}

func TestTimelineDragSelectsARangeOnce(t *testing.T) {
	line, events := openTimeline(t)
	y := line.frame().Plot.Y + 10
	line.stroke(line.pointAt(0.9, y), line.pointAt(0.5, y))
	line.zoomToRange()
	if got := line.scene().Subtitle; !strings.Contains(got, "0.480 s to 0.920 s") {
		t.Errorf("after zooming to the range, an export's subtitle is %q", got)
	}
	line.stroke(line.pointAt(0.6, y), line.pointAt(0.6, y))
	wantTimelineEvents(t, events, "range 0.500 s to 0.900 s", "range ")
}

func TestTimelineZoomsPansAndScrolls(t *testing.T) {
	line, events := openTimeline(t)
	whole, at := line.frame().Window, line.pointAt(0.7, 300)
	wheel := func(at diagram.Point, dy float32) {
		line.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: fyne.Position(at)}, Scrolled: fyne.Delta{DY: dy}})
	}
	for range 30 { // well past the finest zoom
		wheel(at, canvas.WheelNotch)
	}
	if f := line.frame(); math.Abs(f.TimeAt(at.X)-0.7) > 1e-4 || f.Window.Length() > 0.005 {
		t.Errorf("zooming in at 0.7 s shows %v", f.Window)
	}
	line.stroke(diagram.Point{X: at.X, Y: 5}, diagram.Point{X: at.X + 100, Y: 5})
	if got := line.frame().TimeAt(at.X + 100); math.Abs(got-0.7) > 1e-4 {
		t.Errorf("after a drag on the axis, the pointer is on %v s", got)
	}
	line.TypedRune('f')
	wheel(diagram.Point{X: 20, Y: 300}, -canvas.WheelNotch)
	if f := line.frame(); f.Window != whole || f.FirstLane != lanesPerNotch {
		t.Errorf("after F and a notch over the names: %v from lane %d", f.Window, f.FirstLane)
	}
	handle, _ := line.thumb()
	line.stroke(handle.Center(), diagram.Point{X: handle.X, Y: 2000})
	if f := line.frame(); f.FirstLane+f.WholeLanes != len(line.view.Lanes) {
		t.Errorf("the scroll bar's end shows %d lanes from %d", f.WholeLanes, f.FirstLane)
	}

	line.showWindow(timefig.Range{From: 0.2, To: 0.21})
	life := line.view.Lanes[0]
	line.selectVersion(life, life.Versions[1])
	if line.frame().Scene.Find(line.model.Key(life, life.Versions[1])) == diagram.NoBox {
		t.Error("the selected version is out of view")
	}
	wantTimelineEvents(t, events)
}
