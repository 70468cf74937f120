package timefig

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// band is a part of each column of a histogram. In a tip, a count is followed by tip or else by label.
type band struct {
	label, tip string
	tone       diagram.Tone
}

const mostBands = 5

// bandEvent is something that a histogram counts, with the index of its band.
type bandEvent struct {
	at   float64
	band int
}

// histogram counts events by band, in columns that are a round step long.
type histogram struct {
	step    float64
	first   int // the steps before the first column
	columns [][mostBands]int
	totals  [mostBands]int
}

// newHistogram counts sorted events in the columns that cover the window.
func (f *Frame) newHistogram(events []bandEvent) *histogram {
	h := &histogram{step: f.model.roundStep(f.lengthOf(columnWidth))}
	h.first = h.columnAt(f.Window.From)
	h.columns = make([][mostBands]int, h.columnAt(f.Window.To)+1)
	for _, e := range within(events, Range{f.Window.From - h.step, f.Window.To + h.step}, func(e bandEvent) float64 { return e.at }) {
		if i := h.columnAt(e.at); i >= 0 && i < len(h.columns) {
			h.columns[i][e.band]++
			h.totals[e.band]++
		}
	}
	return h
}

func (h *histogram) columnAt(at float64) int { return int(math.Floor(at/h.step+1e-6)) - h.first }

func (h *histogram) start(column int) float64 { return float64(h.first+column) * h.step }

// tallest returns the most that the first few bands have in one column.
func (h *histogram) tallest(bands int) (tallest int) {
	for _, column := range h.columns {
		total := 0
		for _, n := range column[:bands] {
			total += n
		}
		tallest = max(tallest, total)
	}
	return tallest
}

func (f *Frame) scaleText(h *histogram, tallest int) string {
	return fmt.Sprintf("0–%s per %s", words.Number(tallest), f.model.stepText(h.step))
}

// drawHistogram stacks the bands from the bottom up. A part is never less than a pixel high, so that one C2 compilation
// shows. A column's tip starts with lead, and has none in place of the counts if there are none.
func (f *Frame) drawHistogram(r diagram.Rect, h *histogram, bands []band, tallest int, lead, none string) {
	for i, column := range h.columns {
		left, bottom := f.x(h.start(i)), r.Bottom()
		width := f.x(h.start(i+1)) - left - 1
		for b, n := range column {
			if n > 0 && width > 0 {
				height := max(1, min(bottom-r.Y-2, (r.H-2)*float32(n)/float32(max(1, tallest))))
				bottom -= height
				f.block(diagram.Rect{X: left, Y: bottom, W: width, H: height}, bands[b].tone)
			}
		}
	}
	f.probes = append(f.probes, chartProbe{r, func(at float64) string {
		i := min(max(h.columnAt(at), 0), len(h.columns)-1)
		var parts []string
		for b, n := range h.columns[i] {
			if n > 0 {
				parts = append(parts, words.Number(n)+" "+cmp.Or(bands[b].tip, bands[b].label))
			}
		}
		return fmt.Sprintf("%s the %s from %s: %s", lead, f.model.stepText(h.step), f.model.momentText(max(0, h.start(i))), cmp.Or(strings.Join(parts, ", "), none))
	}})
}

func (m *Model) stepText(step float64) string {
	switch {
	case m.Ordered:
		return words.Count(int(math.Round(step)), "event")
	case step < 0.999:
		return fmt.Sprintf("%.0f ms", step*1000)
	}
	return fmt.Sprintf("%.0f s", step)
}
