package timefig

import (
	"cmp"
	"fmt"
	"math"
	"strings"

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
	deopts  []deoptMoment
	lostAt  map[*jit.Compilation]float64
}

// deoptBands are the parts of a column of deoptimizations, from the bottom up.
var deoptBands = [...]struct {
	label, tip string
	tone       diagram.Tone
}{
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

type deoptMoment struct {
	at   float64
	band int
}

// NewRunChart returns nil for a log that has no history: one without compilations, a crash file or a code list. It
// belongs off the UI goroutine.
func NewRunChart(log *jit.Log) *RunChart {
	covered := log.Coverage()
	if len(log.Compilations) == 0 || covered.Snapshot {
		return nil
	}
	c := &RunChart{model: NewModel(log, log.Lives()), covered: covered, lostAt: map[*jit.Compilation]float64{}}
	for _, t := range c.model.tracks {
		if t.deoptimized() && t.ended != noTime {
			band := lostCode
			if t.Ending.Reason == "" {
				band = unknownCause
			} else if t.Ending.ByFlightRecorder() {
				band = byRecorder
			}
			c.deopts, c.lostAt[t.Compilation] = append(c.deopts, deoptMoment{t.ended, band}), t.ended
		}
		for _, trap := range t.traps {
			if t.Ending == nil || t.Ending.Trap != trap.FiredTrap {
				c.deopts = append(c.deopts, deoptMoment{trap.at, otherTrap})
			}
		}
	}
	return c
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
	c.drawFreeCache(f)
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
		f.add(diagram.Box{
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
	step := c.model.roundStep(f.lengthOf(columnWidth))
	binOf := func(at float64) int { return int(math.Floor(at/step + 1e-6)) }
	bins, totals, tallest := map[int][len(deoptBands)]int{}, map[int]int{}, 0
	used, atStart := [len(deoptBands)]bool{lostCode: true}, 0
	for _, deopt := range c.deopts {
		bin := binOf(deopt.at)
		counts := bins[bin]
		counts[deopt.band]++
		if deopt.band == byRecorder { // hundreds at once, which would flatten the rest
			atStart++
		} else {
			totals[bin]++
		}
		bins[bin], used[deopt.band], tallest = counts, true, max(tallest, totals[bin])
	}
	var title diagram.Line
	for i, band := range deoptBands {
		if used[i] && title != nil {
			band.label = ", " + band.label
		}
		if used[i] {
			title = append(title, diagram.Span{Text: band.label, Tone: band.tone, Bold: true})
		}
	}
	scale := fmt.Sprintf("0–%s per %s", words.Number(tallest), c.model.stepText(step))
	switch {
	case atStart > 0 && tallest == 0:
		scale = words.Number(atStart) + " at JFR start"
	case atStart > 0:
		scale += ", JFR " + words.Number(atStart)
	case tallest == 0:
		scale = "none logged"
	}
	top := f.LanesTop
	r := f.chart(chartHeight, title, diagram.Text(scale, diagram.Routine))
	for bin := binOf(f.Window.From); bin <= binOf(f.Window.To); bin++ {
		left, bottom := f.x(float64(bin)*step), r.Bottom()
		for i, n := range bins[bin] {
			if n > 0 {
				height := max(1, min(bottom-r.Y-2, (r.H-2)*float32(n)/float32(max(1, tallest))))
				bottom -= height
				f.block(diagram.Rect{X: left, Y: bottom, W: max(1, f.x(float64(bin+1)*step)-left-1), H: height}, deoptBands[i].tone)
			}
		}
	}
	f.warnIfPartial(top, c.covered.Invalidations)
	f.probes = append(f.probes, chartProbe{r, func(at float64) string {
		var parts []string
		for i, n := range bins[binOf(at)] {
			if n > 0 {
				parts = append(parts, words.Number(n)+" "+deoptBands[i].tip)
			}
		}
		from := c.model.momentText(max(0, float64(binOf(at))*step))
		return fmt.Sprintf("In the %s from %s: %s", c.model.stepText(step), from, cmp.Or(strings.Join(parts, ", "), "none logged"))
	}})
}

func (c *RunChart) drawFreeCache(f *Frame) {
	free := c.model.series.freeCache
	if len(free)+len(c.model.series.cacheFull) == 0 {
		f.drawUnknown(chartHeight, "Free code cache", "these logs have no samples of it")
		return
	}
	f.drawCodeCache()
	if len(free) == 0 {
		return
	}
	// Tint what is free, since a level line at the top would pass for a rule.
	_, high := free.bounds()
	area := diagram.Rect{X: f.x(free[0].at)}
	for x := area.X; x+columnWidth <= f.Plot.Right(); x += columnWidth {
		least, _ := free.during(Range{max(f.TimeAt(x), free[0].at), f.TimeAt(x + columnWidth)}).bounds()
		height := 3 + float32((chartHeight-chartInset-4)*least/max(high, 1))
		if height != area.H {
			f.wash(area, diagram.Special)
			area = diagram.Rect{X: x, Y: f.LanesTop - height, H: height}
		}
		area.W += columnWidth
	}
	f.wash(area, diagram.Special)
}

func (c *RunChart) drawMarks(f *Frame, marked []*jit.Compilation) {
	top, drawn := f.LanesTop, false
	mark := func(at float64, tone diagram.Tone, tip string) {
		if at != noTime {
			r := diagram.Rect{X: f.x(at) - 5, Y: top + 4, W: 10, H: 10}
			f.add(diagram.Box{Rect: r, Style: diagram.Style{Shape: diagram.Diamond, Tone: tone, Fill: diagram.Solid}, Tip: tip + " at " + c.model.momentText(at)})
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
