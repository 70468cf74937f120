// Package timefig draws a run's timeline and a method's story. It is part of the Hotlens program, not of its public
// interface.
package timefig

import (
	"fmt"
	"math"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of a timeline.
const (
	exportPlotWidth = 1040
	wideNames       = 340 // the most that the names take on the screen
	timeAxisHeight  = 24
	laneRowHeight   = 24
	timelineGutter  = 16 // at the right, for a scroll bar
)

// Options says what part of a Model to draw. The zero value exports everything.
type Options struct {
	// Lanes are the methods to draw. Nil stands for all, trouble first.
	Lanes []*jit.Life
	// Window is the stretch of the axis to draw, and Selection one to shade.
	Window, Selection Range
	// Size is the room to fill. Without one, the picture is an export of the lanes that matter most, as its subtitle says.
	Size diagram.Size
	// FirstLane is the number of lanes to skip.
	FirstLane int
	// Charts puts the charts above the lanes. An export of all lanes always has them.
	Charts bool
	// Picked is a version that is drawn even where finer detail is merged.
	Picked *jit.Version
	// Library, if set, gives the source lines of traps.
	Library *classes.Library
}

// Frame is a drawn timeline, and what a pointer needs to know about it.
type Frame struct {
	Scene *diagram.Scene
	// Window is the stretch of the axis that Plot shows.
	Window Range
	// Plot holds the charts and the bars. The axis is above it, and the names are to its left.
	Plot diagram.Rect
	// LanesTop is where the charts end and the lanes start.
	LanesTop float32
	// FirstLane is the lane at the top, and WholeLanes the number that are fully in view.
	FirstLane, WholeLanes int
	// LastFirstLane is the FirstLane at which the last lane is in view.
	LastFirstLane int

	model   *Model
	size    diagram.Size
	library *classes.Library
	picked  *jit.Version
	targets []timeTarget
	probes  []chartProbe
}

// Timeline draws one lane a method, below a time axis and the charts.
func Timeline(m *Model, opts Options) *diagram.Scene { return m.Frame(opts).Scene }

// Frame draws a timeline. Its cost follows from what is in view, so it can be called for every frame of a gesture.
func (m *Model) Frame(opts Options) *Frame {
	lanes, export := opts.Lanes, opts.Size == diagram.Size{}
	if lanes == nil {
		lanes, opts.Charts = m.lives, opts.Charts || export
	}
	f := &Frame{
		Scene: &diagram.Scene{Title: "Compiled code over time", Legend: m.Legend()},
		model: m, size: opts.Size, picked: opts.Picked, library: opts.Library, Window: m.Clamp(opts.Window), LanesTop: timeAxisHeight,
	}
	names := min(max(f.size.W*0.36, 120), wideNames)
	if export {
		all := lanes
		lanes, names = m.exportedLanes(all, opts.Picked), wideNames
		for _, life := range lanes {
			names = max(names, diagram.Measure(m.lanes[life].label(math.MaxInt)).W+diagram.PaddingX)
		}
		f.size.W, f.Scene.Subtitle = names+exportPlotWidth+timelineGutter, f.subtitle(lanes, all, opts.Selection)
	}
	f.Plot = diagram.Rect{X: names, Y: timeAxisHeight, W: max(1, f.size.W-names-timelineGutter)}
	if opts.Charts {
		f.drawCharts()
	}
	if export {
		f.size.H = f.LanesTop + max(m.heightOf(lanes...), laneRowHeight)
	}
	f.Plot.H = max(0, f.size.H-f.Plot.Y)
	f.drawAxis()
	f.drawLanes(lanes, opts.FirstLane)
	f.drawSelection(opts.Selection)
	return f
}

func (f *Frame) subtitle(shown, all []*jit.Life, selection Range) string {
	text := words.CountOf(len(shown), len(all), "method") + ", " + f.model.RangeText(f.Window) + "." + f.model.omissionText(shown, all)
	if !selection.IsZero() {
		text += fmt.Sprintf(" Selected: %s.", f.model.RangeText(selection))
	}
	if f.model.Ordered {
		text += " The log has no times, so the axis is the order of its events."
	}
	return text
}

func (m *Model) heightOf(lives ...*jit.Life) (height float32) {
	for _, life := range lives {
		height += float32(m.lanes[life].rows) * laneRowHeight
	}
	return height
}

// FirstLaneToShow returns the least FirstLane at which the lane with the index is wholly in view.
func (f *Frame) FirstLaneToShow(lanes []*jit.Life, index int) int {
	room := f.size.H - f.LanesTop - f.model.heightOf(lanes[index])
	for ; index > 0; index-- {
		if room -= f.model.heightOf(lanes[index-1]); room < 0 {
			break
		}
	}
	return index
}

func (f *Frame) drawLanes(lanes []*jit.Life, first int) {
	if len(lanes) == 0 {
		f.note(diagram.Rect{X: f.Plot.X, Y: f.LanesTop, W: f.Plot.W, H: laneRowHeight}, "No methods to show")
		return
	}
	f.LastFirstLane = f.FirstLaneToShow(lanes, len(lanes)-1)
	f.FirstLane = min(max(first, 0), f.LastFirstLane)
	y := f.LanesTop
	for _, life := range lanes[f.FirstLane:] {
		f.drawLane(f.model.lanes[life], y)
		if y += f.model.heightOf(life); y > f.size.H {
			return
		}
		f.WholeLanes++
	}
}

// timeTarget is a place that picks a version, or a lane.
type timeTarget struct {
	rect    diagram.Rect
	life    *jit.Life
	version *jit.Version
}

// At returns the version that is drawn at p, the lane alone for its name, or neither.
func (f *Frame) At(p diagram.Point) (*jit.Life, *jit.Version) {
	const slack = 3 // so that a sliver can be hit
	for _, grow := range [...]float32{0, slack} {
		for i := len(f.targets) - 1; i >= 0; i-- {
			if t := f.targets[i]; t.rect.Grow(grow).Contains(p) {
				return t.life, t.version
			}
		}
	}
	return nil, nil
}

// TipAt returns the words for what is drawn at p, or "".
func (f *Frame) TipAt(p diagram.Point) string {
	for _, probe := range f.probes {
		if probe.rect.Contains(p) {
			return probe.tip(f.TimeAt(p.X))
		}
	}
	if box := f.Scene.BoxAt(p); box != diagram.NoBox {
		return f.Scene.Boxes[box].Tip
	}
	if _, v := f.At(p); v != nil {
		return f.model.versionTip(f.model.tracks[v])
	}
	return ""
}

// block fills a rectangle with a tone.
func (f *Frame) block(r diagram.Rect, tone diagram.Tone) {
	f.Scene.Add(diagram.Box{Rect: r, Style: diagram.Style{Shape: diagram.Square, Tone: tone, Fill: diagram.Solid}})
}

// rule draws a line across the names and the plot.
func (f *Frame) rule(y float32) {
	f.Scene.AddLine(diagram.Routine, diagram.Thin, diagram.Point{Y: y}, diagram.Point{X: f.Plot.Right(), Y: y})
}

// caption puts a line of text in the column of names.
func (f *Frame) caption(y, height float32, text diagram.Line, tip string) {
	f.Scene.Add(diagram.Box{
		Rect:  diagram.Rect{Y: y, W: f.Plot.X - diagram.PaddingX, H: height},
		Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{text}, Tip: tip,
	})
}

func (f *Frame) note(r diagram.Rect, text string) {
	f.Scene.Add(diagram.Label(r, diagram.Text(text, diagram.Routine)))
}
