package timefig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of the charts.
const (
	chartHeight      = 38
	chartInset       = 4
	threadRowHeight  = 16
	mostNamedThreads = 4
	columnWidth      = 5
)

// tierBands are the parts of a column of compilations, from the bottom up.
var tierBands = []band{{"t4", "", diagram.Good}, {"t3", "", diagram.Routine}, {"t2", "", diagram.Late}, {"t1", "", diagram.Accent}, {"t?", "", diagram.Plain}}

func tierBandOf(c *jit.Compilation) int {
	switch {
	case c.Optimized():
		return 0
	case c.Tier >= 1 && c.Tier <= 3:
		return 4 - c.Tier
	}
	return len(tierBands) - 1
}

// chartProbe gives the tips of a chart, which are too many to word for every frame.
type chartProbe struct {
	rect diagram.Rect
	tip  func(at float64) string
}

// drawCharts stacks up the charts for which the log has data, and moves LanesTop below them.
func (f *Frame) drawCharts() {
	s := &f.model.series
	if len(s.compiled) > 0 {
		f.drawCompilations()
	}
	if len(s.queue) > 0 {
		f.drawQueue()
	}
	if len(s.threads) > 0 {
		f.drawThreads()
	}
	if len(s.freeCache)+len(s.cacheFull) > 0 {
		f.drawCodeCache()
	}
}

// chart makes room for a chart with lines of text at its left, and returns the place for its data.
func (f *Frame) chart(height float32, lines ...diagram.Line) diagram.Rect {
	top := f.LanesTop
	for i, line := range lines {
		f.caption(top+chartInset/2+float32(i)*diagram.LineHeight, diagram.LineHeight+1, line, line.String())
	}
	f.LanesTop += height
	f.rule(f.LanesTop)
	return diagram.Rect{X: f.Plot.X, Y: top + chartInset, W: f.Plot.W, H: height - chartInset}
}

func (f *Frame) drawCompilations() {
	h, title := f.newHistogram(f.model.series.compiled), diagram.Text("Compiled", diagram.Plain)
	for i, band := range slices.Backward(tierBands) {
		if h.totals[i] > 0 {
			title = append(title, diagram.Span{Text: " " + band.label, Tone: band.tone, Bold: true})
		}
	}
	tallest := max(1, h.tallest(len(tierBands)))
	r := f.chart(chartHeight+8, title, diagram.Text(f.scaleText(h, tallest), diagram.Routine))
	f.drawHistogram(r, h, tierBands, tallest, "Compiled in", "none")
}

func (f *Frame) drawQueue() {
	steps := f.model.series.queue.during(f.Window)
	_, high := steps.bounds()
	r := f.chart(chartHeight, diagram.Text("Queue length", diagram.Plain), diagram.Text("0–"+words.Count(high, "task"), diagram.Routine))
	f.drawSteps(r, steps, high, queuedStyle.Tone, func(n int64) string { return words.Count(n, "task") + " queued" })
}

func (f *Frame) drawCodeCache() {
	steps, scale := f.model.series.freeCache.during(f.Window), "no samples here"
	low, high := steps.bounds()
	if len(steps) > 0 {
		scale = "0–" + words.Bytes(high)
		if longer := scale + ", least " + words.Bytes(low); diagram.Measure(diagram.Text(longer, diagram.Plain)).W <= f.Plot.X {
			scale = longer
		}
	}
	title, full := diagram.Text("Free code cache", diagram.Plain), f.model.series.cacheFull
	if len(full) > 0 {
		title = append(title, diagram.Span{Text: " | full", Tone: diagram.Trouble, Bold: true})
	}
	r := f.chart(chartHeight, title, diagram.Text(scale, diagram.Routine))
	f.fillBelow(r, steps, high, diagram.Special)
	drawn := float32(-1)
	for _, at := range within(full, f.Window, func(at float64) float64 { return at }) {
		if x := f.x(at); x >= drawn+1 {
			mark := diagram.Rect{X: x - 1, Y: r.Y, W: 2, H: r.H}
			f.block(mark, diagram.Trouble)
			f.probes = append(f.probes, chartProbe{mark.Grow(2), func(float64) string { return "Code cache full at " + f.model.momentText(at) }})
			drawn = x
		}
	}
	f.drawSteps(r, steps, high, diagram.Special, func(n int64) string { return words.Bytes(n) + " free" })
}

// levelOf returns the y of a value in a chart that runs from zero to high.
func levelOf(chart diagram.Rect, value, high int64) float32 {
	return chart.Bottom() - 3 - (chart.H-4)*float32(value)/float32(max(high, 1))
}

// fillBelow tints the area under a series, without which a line that stays near the top passes for a border.
func (f *Frame) fillBelow(r diagram.Rect, steps stepSeries, high int64, tone diagram.Tone) {
	if len(steps) == 0 {
		return
	}
	var areas []diagram.Rect
	left := f.x(steps[0].at)
	columns := int((r.Right() - left) / columnWidth)
	for i := range columns {
		width := (r.Right() - left) / float32(columns)
		x := left + float32(i)*width
		least, _ := steps.during(Range{f.TimeAt(x), max(f.TimeAt(x+width), steps[0].at)}).bounds()
		top := float32(int(levelOf(r, least, high))) + 2 // clear of the line, which lies behind every box
		if last := len(areas) - 1; last >= 0 && areas[last].Y == top {
			areas[last].W += width
		} else {
			areas = append(areas, diagram.Rect{X: x, Y: top, W: width, H: r.Bottom() - 1 - top})
		}
	}
	for _, area := range areas {
		if area.H >= columnWidth { // a sliver would be painted as a line
			f.Scene.Add(diagram.Box{Rect: area, Style: diagram.Style{Shape: diagram.Square, Tone: tone, Stroke: diagram.NoStroke}})
		}
	}
}

// drawSteps draws a series as a line, on a scale from zero. The steps within a pixel become one stroke from their least to their greatest.
func (f *Frame) drawSteps(r diagram.Rect, steps stepSeries, high int64, tone diagram.Tone, words func(int64) string) {
	if len(steps) == 0 {
		return
	}
	y := func(value int64) float32 { return levelOf(r, value, high) }
	var points []diagram.Point
	level := y(steps[0].value)
	through := func(x float32, ys ...float32) {
		for _, y := range ys {
			if p := (diagram.Point{X: x, Y: y}); len(points) == 0 || points[len(points)-1] != p {
				points = append(points, p)
			}
		}
	}
	for rest := steps; len(rest) > 0; {
		from := max(rest[0].at, f.Window.From)
		run := rest[:len(within(rest, Range{rest[0].at, from + f.lengthOf(1)}, func(s timeStep) float64 { return s.at }))]
		least, greatest := run.bounds()
		next := y(run[len(run)-1].value)
		through(f.x(from), level, y(greatest), y(least), next)
		level, rest = next, rest[len(run):]
	}
	through(r.Right(), level)
	f.Scene.AddLine(tone, diagram.Thin, points...)
	f.probes = append(f.probes, chartProbe{r, func(at float64) string {
		if now := steps.during(Range{at, at}); len(now) > 0 {
			return words(now[0].value) + " at " + f.model.momentText(at)
		}
		return ""
	}})
}

// drawThreads gives each compiler thread a row. Many threads get rows too thin for names, which the tips then give.
func (f *Frame) drawThreads() {
	threads := f.model.series.threads
	var lines []diagram.Line
	row := float32(threadRowHeight)
	if len(threads) > mostNamedThreads {
		row = max(2, float32(mostNamedThreads*threadRowHeight/len(threads)))
		lines = []diagram.Line{diagram.Text(words.Count(len(threads), "compiler thread"), diagram.Plain), diagram.Text(f.busyText(threads...), diagram.Routine)}
	} else {
		for _, thread := range threads {
			busy := " " + f.busyText(thread)
			name := strings.Replace(thread.name, "CompilerThread", "thread ", 1)
			room := int((f.Plot.X-2*diagram.PaddingX)/diagram.CharWidth) - len(busy)
			lines = append(lines, diagram.Line{{Text: diagram.Shorten(name, room)}, {Text: busy, Tone: diagram.Routine}})
		}
	}
	r := f.chart(row*float32(len(threads))+chartInset+2, lines...)
	for i, thread := range threads {
		f.drawThread(thread, diagram.Rect{X: r.X, Y: r.Y - 1 + float32(i)*row, W: r.W, H: row})
	}
}

// busyText returns the share of the window that the threads spent compiling.
func (f *Frame) busyText(threads ...threadSeries) string {
	if f.model.lacksTasks {
		return "partial"
	}
	const resolution = 1e6
	var busy float64
	for _, thread := range threads {
		for _, task := range thread.during(f.Window) {
			busy += max(0, min(task.To, f.Window.To)-max(task.From, f.Window.From))
		}
	}
	return words.Percent(int(min(busy/f.Window.Length()/float64(len(threads)), 1)*resolution), resolution) + " busy"
}

// drawThread draws the thread's tasks, joining those that are less than a pixel apart.
func (f *Frame) drawThread(thread threadSeries, row diagram.Rect) {
	inset := float32(int(row.H / 4))
	for rest := thread.during(f.Window); len(rest) > 0; {
		left := f.x(rest[0].From)
		right := left + 1
		for ; len(rest) > 0 && f.x(rest[0].From) < right+0.5; rest = rest[1:] {
			right = max(right, f.x(rest[0].To))
		}
		f.block(diagram.Rect{X: left, Y: row.Y + inset, W: right - left, H: max(1, row.H-2*inset)}, compilingStyle.Tone)
	}
	f.probes = append(f.probes, chartProbe{row, func(at float64) string {
		tasks := thread.during(Range{at - f.lengthOf(1), at + f.lengthOf(1)})
		if len(tasks) == 0 {
			return thread.name + ": idle at " + f.model.momentText(at)
		}
		tip := fmt.Sprintf("%s: %s %s\n%s", thread.name, words.CompileID(tasks[0].Compilation), words.ShortName(tasks[0].Method), f.model.RangeText(tasks[0].Range))
		if len(tasks) > 1 {
			tip += ", and " + words.Number(len(tasks)-1) + " more here"
		}
		return tip
	}})
}
