package lifecycle

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/widgets"
)

// timeZoomStep is the magnification of one key press or notch of the wheel.
const timeZoomStep = 1.5

// timeline shows methods as lanes on a time axis. It draws only what is in view, and only when that changes.
type timeline struct {
	widgets.Focusable

	// onPick and onActivate get a nil version for a lane's name.
	onPick, onActivate func(*jit.Life, *jit.Version)
	onRange            func(timefig.Range)
	menu               func(*jit.Life, *jit.Version) []*fyne.MenuItem

	model *timefig.Model
	view  timefig.Options // its Picked is the selected version
	life  *jit.Life       // the selected lane
	drawn *timefig.Frame  // nil once the view has changed
	// following keeps the selected lane in view at every new size, until the user scrolls.
	following bool

	pointer timelinePointer
	tip     *canvas.Tip
}

func newTimeline() *timeline {
	t := &timeline{}
	t.tip = canvas.NewTip(t.Refresh)
	t.view = timefig.Options{Charts: true, Size: diagram.Size{W: 1, H: 1}} // no size at all would mean an export
	t.ExtendBaseWidget(t)
	t.setModel(nil)
	return t
}

// setModel shows all of a model's lanes and time, with nothing selected. A nil model is an empty one.
func (t *timeline) setModel(m *timefig.Model) {
	if m == nil {
		m = timefig.NewModel(&jit.Log{}, nil)
	}
	t.model, t.life, t.pointer = m, nil, timelinePointer{}
	t.view = timefig.Options{Lanes: m.Lives(), Charts: t.view.Charts, Size: t.view.Size, Library: t.view.Library}
	t.redraw()
}

// Keep implements widgets.Keeper.
func (t *timeline) Keep() func() {
	window, lane := t.view.Window, t.frame().FirstLane
	return func() {
		t.view.Window = window
		t.scrollTo(lane)
	}
}

// setLanes shows just these lanes, from the top or from the selected one. To a figure, nil is all.
func (t *timeline) setLanes(lanes []*jit.Life) {
	t.view.Lanes, t.view.FirstLane, t.following = lanes, 0, true
	t.redraw()
}

func (t *timeline) setCharts(shown bool) {
	t.view.Charts = shown
	t.redraw()
}

// setRange selects a range of time, without calling onRange.
func (t *timeline) setRange(r timefig.Range) {
	t.view.Selection = r
	t.redraw()
}

// zoomToRange fills the width with the selected range, or with everything if there is none.
func (t *timeline) zoomToRange() {
	r := t.view.Selection
	margin := r.Length() / 20
	t.showWindow(timefig.Range{From: r.From - margin, To: r.To + margin})
}

// selectVersion selects a version, or a lane if v is nil, and brings it into view. It does not call onPick.
func (t *timeline) selectVersion(life *jit.Life, v *jit.Version) {
	t.life, t.view.Picked, t.following = life, v, true
	t.showWindow(t.model.Reveal(t.view.Window, v))
}

// scene returns the present lanes and time window, for an export.
func (t *timeline) scene() *diagram.Scene {
	opts := t.view
	opts.Size, opts.FirstLane = diagram.Size{}, 0
	return timefig.Timeline(t.model, opts)
}

func (t *timeline) redraw() {
	t.drawn = nil
	t.tip.Forget()
	t.Refresh()
}

// frame returns the picture of the present view.
func (t *timeline) frame() *timefig.Frame {
	if t.drawn != nil {
		return t.drawn
	}
	t.drawn = t.model.Frame(t.view)
	if lane := t.selectedLane(); t.following && lane >= 0 {
		if first := min(max(t.drawn.FirstLane, t.drawn.FirstLaneToShow(t.view.Lanes, lane)), lane); first != t.drawn.FirstLane {
			t.view.FirstLane = first
			t.drawn = t.model.Frame(t.view)
		}
	}
	return t.drawn
}

func (t *timeline) selectedLane() int { return slices.Index(t.view.Lanes, t.life) }

func (t *timeline) showWindow(window timefig.Range) {
	t.view.Window = window
	t.redraw()
}

func (t *timeline) scrollTo(lane int) {
	t.view.FirstLane, t.following = min(max(lane, 0), t.frame().LastFirstLane), false
	t.redraw()
}

// pan drags the plot to the right by a distance.
func (t *timeline) pan(by float32) {
	f := t.frame()
	shift := -float64(by/f.Plot.W) * f.Window.Length()
	t.showWindow(t.model.Clamp(timefig.Range{From: f.Window.From + shift, To: f.Window.To + shift}))
}

func (t *timeline) zoomAt(x float32, factor float64) {
	f := t.frame()
	t.showWindow(t.model.Zoom(f.Window, f.TimeAt(x), factor))
}

// zoom magnifies around the selected range or else the start of the selected version, if that is in view.
func (t *timeline) zoom(factor float64) {
	f, r := t.frame(), t.view.Selection
	x := f.Plot.Center().X
	if middle := (r.From + r.To) / 2; !r.IsZero() && middle > f.Window.From && middle < f.Window.To {
		t.showWindow(t.model.Zoom(f.Window, middle, factor))
		return
	}
	if box := f.Scene.Find(t.model.Key(nil, t.view.Picked)); box != diagram.NoBox && f.Scene.Boxes[box].Rect.X > f.Plot.X {
		x = f.Scene.Boxes[box].Rect.X
	}
	t.zoomAt(x, factor)
}

func (t *timeline) zoomIn()  { t.zoom(timeZoomStep) }
func (t *timeline) zoomOut() { t.zoom(1 / timeZoomStep) }
func (t *timeline) fit()     { t.showWindow(timefig.Range{}) }

// pick selects on the user's behalf.
func (t *timeline) pick(life *jit.Life, v *jit.Version) {
	t.selectVersion(life, v)
	t.onPick(life, v)
}

func (t *timeline) activate() {
	if t.life != nil {
		t.onActivate(t.life, t.view.Picked)
	}
}

// pickRange selects a range of time on the user's behalf.
func (t *timeline) pickRange(r timefig.Range) {
	t.setRange(r)
	t.onRange(r)
}

func (t *timeline) clearRange() {
	if !t.view.Selection.IsZero() {
		t.pickRange(timefig.Range{})
	}
}
