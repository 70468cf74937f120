package timefig

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// RunChartHeight is the height of every drawing of a RunChart.
const RunChartHeight = timeAxisHeight + 3*chartHeight + 8 + markHeight

const (
	runChartNames = 250 // the width of the captions
	markHeight    = 18
)

// RunChart is a small picture of a whole run: its compilations, deoptimizations and code cache. It is immutable.
type RunChart struct {
	model   *Model
	covered jit.Coverage
	deopts  []bandEvent
	lostAt  map[*jit.Compilation]float64
}

// deoptBands are the parts of a column of deoptimizations, from the bottom up.
var deoptBands = []band{
	lostCode:     {"Deoptimized", "deoptimized", diagram.Trouble},
	unknownCause: {"unexplained", "invalidated for an unknown cause", diagram.Routine},
	otherTrap:    {"traps", "in traps that ended no code", diagram.Caution},
	byRecorder:   {"JFR start", "invalidated by the Flight Recorder's start (inferred)", diagram.Late},
}

// The indexes of deoptBands.
const (
	lostCode = iota
	unknownCause
	otherTrap
	byRecorder
)

// NewRunChart returns nil for a log that has no history: one without compilations, a crash file or a code list. It
// belongs off the UI goroutine.
func NewRunChart(log *jit.Log) *RunChart {
	covered := log.Coverage()
	if len(log.Compilations) == 0 || covered.Snapshot {
		return nil
	}
	c := &RunChart{model: newChartModel(log), covered: covered, lostAt: map[*jit.Compilation]float64{}}
	for _, life := range log.Lives() {
		for _, v := range life.Versions {
			c.addDeopts(c.model.newTrack(v, ""))
		}
	}
	slices.SortFunc(c.deopts, func(a, b bandEvent) int { return cmp.Compare(a.at, b.at) })
	return c
}

func (c *RunChart) addDeopts(t track) {
	if t.deoptimized() && t.ended != noTime {
		band := lostCode
		if t.Ending.Reason == "" {
			band = unknownCause
		} else if t.Ending.ByFlightRecorder() {
			band = byRecorder
		}
		c.deopts, c.lostAt[t.Compilation] = append(c.deopts, bandEvent{t.ended, band}), t.ended
	}
	for _, trap := range t.traps {
		if t.Ending == nil || t.Ending.Trap != trap.FiredTrap {
			c.deopts = append(c.deopts, bandEvent{trap.at, otherTrap})
		}
	}
}

// Frame draws the chart at a width. A row below it shows when the marked compilations were compiled and deoptimized.
func (c *RunChart) Frame(width float32, marked ...*jit.Compilation) *Frame {
	f := &Frame{
		Scene: &diagram.Scene{Title: "The run over time"}, model: c.model, Window: c.model.extent, LanesTop: timeAxisHeight,
		size: diagram.Size{W: width, H: RunChartHeight},
		Plot: diagram.Rect{X: runChartNames, Y: timeAxisHeight, W: max(1, width-runChartNames-timelineGutter)},
	}
	// The time before a log that starts late is unknown, and must not look idle.
	if !c.covered.MidRun {
		f.Window.From = min(0, f.Window.From)
	}
	if len(c.model.series.compiled) > 0 {
		f.drawCompilations()
		f.warnIfPartial(timeAxisHeight, c.covered.Compilations)
	} else {
		f.drawUnknown(chartHeight+8, "Compiled", "these logs don't say when code was installed")
	}
	c.drawDeopts(f)
	if s := &c.model.series; len(s.freeCache)+len(s.cacheFull) > 0 {
		f.drawCodeCache()
	} else {
		f.drawUnknown(chartHeight, "Free code cache", "these logs have no samples of it")
	}
	f.Plot.H = f.LanesTop - f.Plot.Y
	f.drawAxis()
	c.drawMarks(f, marked)
	return f
}

// drawUnknown stands in for a series that the logs can't show.
func (f *Frame) drawUnknown(height float32, title, why string) {
	r := f.chart(height, diagram.Text(title, diagram.Plain), diagram.Text("unknown", diagram.Caution))
	f.note(r, "Unknown: "+why)
}

// warnIfPartial adds a word beside the scale of the chart that starts at top.
func (f *Frame) warnIfPartial(top float32, extent jit.Extent) {
	if extent != jit.Complete {
		text := diagram.Text("partial", diagram.Caution)
		width := diagram.Measure(text).W
		f.Scene.Add(diagram.Box{
			Rect:  diagram.Rect{X: f.Plot.X - width, Y: top + chartInset/2 + diagram.LineHeight, W: width, H: diagram.LineHeight + 1},
			Style: diagram.Style{Shape: diagram.Bare}, Lines: []diagram.Line{text}, Tip: "In these logs, some may be missing",
		})
	}
}

func (c *RunChart) drawDeopts(f *Frame) {
	if len(c.deopts) == 0 && c.covered.Invalidations == jit.Unreported {
		f.drawUnknown(chartHeight, "Deoptimized", "these logs don't report invalidations")
		return
	}
	h := f.newHistogram(c.deopts)
	var title diagram.Line
	for i, band := range deoptBands {
		if i == lostCode {
			title = diagram.Line{{Text: band.label, Tone: band.tone, Bold: true}}
		} else if h.totals[i] > 0 {
			title = append(title, diagram.Span{Text: ", " + band.label, Tone: band.tone, Bold: true})
		}
	}
	// The recorder's start ends hundreds at once, which would flatten the rest.
	tallest, atStart := h.tallest(byRecorder), h.totals[byRecorder]
	scale := f.scaleText(h, tallest)
	switch {
	case atStart > 0 && tallest == 0:
		scale = words.Number(atStart) + " at JFR start"
	case atStart > 0:
		scale += ", JFR " + words.Number(atStart)
	case tallest == 0:
		scale = "none logged"
	}
	top := f.LanesTop
	f.drawHistogram(f.chart(chartHeight, title, diagram.Text(scale, diagram.Routine)), h, deoptBands, tallest, "In", "none logged")
	f.warnIfPartial(top, c.covered.Invalidations)
}

func (c *RunChart) drawMarks(f *Frame, marked []*jit.Compilation) {
	top, drawn := f.LanesTop, false
	mark := func(at float64, tone diagram.Tone, tip string) {
		if at != noTime {
			r := diagram.Rect{X: f.x(at) - 5, Y: top + 4, W: 10, H: 10}
			f.Scene.Add(diagram.Box{Rect: r, Style: diagram.Style{Shape: diagram.Diamond, Tone: tone, Fill: diagram.Solid}, Tip: tip + " at " + c.model.momentText(at)})
			drawn = true
		}
	}
	for _, compilation := range marked {
		name := words.CompileID(compilation) + " " + words.ShortName(compilation.Method)
		mark(c.model.compiledAt(compilation), diagram.Accent, name+" was compiled")
	}
	caption := diagram.Line{{Text: "This finding: "}, {Text: "◆ compile", Tone: diagram.Accent, Bold: true}}
	lost := false
	for _, compilation := range marked {
		if at, ok := c.lostAt[compilation]; ok {
			mark(at, diagram.Trouble, words.CompileID(compilation)+" lost its code")
			lost = true
		}
	}
	if lost {
		caption = append(caption, diagram.Span{Text: " ◆ deopt", Tone: diagram.Trouble, Bold: true})
	}
	if drawn {
		f.caption(top+1, markHeight-1, caption, "When the compilations in the selected finding's evidence were made, and when they lost their code")
	}
}
