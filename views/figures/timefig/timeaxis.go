package timefig

import (
	"fmt"
	"math"
	"sort"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// Range is a stretch of a Model's axis, in seconds from the JVM's start or, for an ordered log, in events.
// The zero value is no selection, or the window that shows everything.
type Range struct{ From, To float64 }

// IsZero reports whether r is the zero value.
func (r Range) IsZero() bool { return r == Range{} }

// Length returns the distance between the ends.
func (r Range) Length() float64 { return r.To - r.From }

func (r Range) holds(at float64) bool { return at != noTime && r.overlaps(at, at) }

func (r Range) overlaps(from, to float64) bool { return from <= r.To && to >= r.From }

// within returns the part of a sorted slice that lies in the range.
func within[T any](sorted []T, r Range, at func(T) float64) []T {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return at(sorted[i]) >= r.From }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return at(sorted[i]) > r.To })]
}

// finestWindow is as far as zooming in goes: HotSpot logs whole milliseconds.
func (m *Model) finestWindow() float64 {
	if m.Ordered {
		return 4
	}
	return 0.004
}

// Clamp returns the nearest window that lies inside the log and is not too fine. The zero range becomes the whole log.
func (m *Model) Clamp(window Range) Range {
	length := max(window.Length(), m.finestWindow())
	if window.IsZero() || length >= m.extent.Length() {
		return m.extent
	}
	from := min(max((window.From+window.To-length)/2, m.extent.From), m.extent.To-length)
	return Range{from, from + length}
}

// Zoom returns the window magnified by a factor, with the moment at staying where it is.
func (m *Model) Zoom(window Range, at, factor float64) Range {
	window = m.Clamp(window)
	factor = min(factor, window.Length()/m.finestWindow())
	return m.Clamp(Range{at - (at-window.From)/factor, at + (window.To-at)/factor})
}

// RangeText returns "0.120 s to 0.345 s" or "events 12 to 40", and "" for the zero range.
func (m *Model) RangeText(r Range) string {
	switch {
	case r.IsZero():
		return ""
	case m.Ordered:
		first := max(1, int(math.Ceil(r.From)))
		return "events " + words.Number(first) + " to " + words.Number(max(first, min(int(r.To), len(m.ranks))))
	}
	return m.momentText(max(0, r.From)) + " to " + m.momentText(max(0, r.To))
}

func (m *Model) momentText(at float64) string {
	if m.Ordered {
		return "event " + words.Number(int(math.Round(at)))
	}
	return fmt.Sprintf("%.3f s", at)
}

// roundStep is figures.RoundStep, but no finer than the log.
func (m *Model) roundStep(length float64) float64 {
	return figures.RoundStep(max(length, m.finestWindow()/4))
}

// TimeAt returns the moment that is drawn at x, or the nearest that is in the window.
func (f *Frame) TimeAt(x float32) float64 {
	return f.Window.From + float64(min(max((x-f.Plot.X)/f.Plot.W, 0), 1))*f.Window.Length()
}

// x returns where a moment is drawn, or the nearest side of the plot.
func (f *Frame) x(at float64) float32 {
	return f.Plot.X + f.Plot.W*float32(min(max((at-f.Window.From)/f.Window.Length(), 0), 1))
}

// lengthOf returns the stretch of the axis that a width takes.
func (f *Frame) lengthOf(width float32) float64 {
	return float64(width/f.Plot.W) * f.Window.Length()
}

// drawAxis draws the ticks above the plot, and shades every other interval down through it.
func (f *Frame) drawAxis() {
	const tickSpacing = 62
	title := diagram.Text("JVM uptime", diagram.Routine)
	if f.model.Ordered {
		title = diagram.Text("No times: event order", diagram.Caution)
	}
	f.caption(0, f.Plot.Y, title, "")
	step := f.model.roundStep(f.lengthOf(tickSpacing))
	for n := max(0, math.Ceil(f.Window.From/step)); n*step <= f.Window.To; n++ {
		text := fmt.Sprintf("%.*f s", figures.Decimals(step), n*step)
		if f.model.Ordered {
			text = words.Number(int(n * step))
		}
		x, width := f.x(n*step), float32(len(text))*diagram.CharWidth+2
		f.Scene.AddLine(diagram.Routine, diagram.Thin, diagram.Point{X: x, Y: f.Plot.Y - 4}, diagram.Point{X: x, Y: f.Plot.Y})
		// A sliver would be painted as a line.
		if stripe := (diagram.Rect{X: x, Y: f.Plot.Y, W: f.x((n+1)*step) - x, H: f.Plot.H}); int(n)%2 == 0 && stripe.W >= columnWidth {
			f.Scene.Add(diagram.Box{Rect: stripe, Backdrop: true, Style: diagram.Style{Shape: diagram.Square, Tone: diagram.Routine, Stroke: diagram.NoStroke}})
		}
		if left := x - width/2; left+width <= f.size.W {
			f.Scene.Add(diagram.CenteredLabel(diagram.Rect{X: left, Y: 2, W: width, H: diagram.LineHeight}, diagram.Text(text, diagram.Routine)))
		}
	}
	f.rule(f.Plot.Y)
}

// drawSelection shades the selected range, and marks it on the axis.
func (f *Frame) drawSelection(r Range) {
	if r.IsZero() || !f.Window.overlaps(r.From, r.To) {
		return
	}
	left, right := f.x(r.From), f.x(r.To)
	shade := diagram.Rect{X: left, Y: f.Plot.Y, W: max(1, right-left), H: f.Plot.H}
	f.Scene.Add(diagram.Box{Rect: shade, Backdrop: true, Style: diagram.Style{Shape: diagram.Square, Tone: diagram.Accent}})
	shade.Y, shade.H = shade.Y-2, 3
	f.block(shade, diagram.Accent)
	for _, end := range [...]float64{r.From, r.To} {
		if x := f.x(end); f.Window.holds(end) {
			f.block(diagram.Rect{X: x, Y: f.Plot.Y, W: 1, H: f.Plot.H}, diagram.Accent)
		}
	}
}
