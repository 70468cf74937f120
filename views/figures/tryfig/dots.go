package tryfig

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

const (
	dotSize    = 10
	laneHeight = 30
	plotLeft   = 8*diagram.CharWidth + diagram.PaddingX
	// leastSpan keeps the axis from blowing up a difference of a hair. It is a fraction of the largest value.
	leastSpan = 0.1
)

var (
	beforeDot = diagram.Style{Shape: diagram.Pill, Tone: diagram.Routine, Fill: diagram.Hollow}
	afterDot  = diagram.Style{Shape: diagram.Pill, Tone: diagram.Accent, Fill: diagram.Solid}
)

// axis runs from one round value to another.
type axis struct {
	from, to, step float64
	right          float32
}

func newAxis(values []float64, right float32) axis {
	least, most := slices.Min(values), slices.Max(values)
	span := max(most-least, leastSpan*most) * 1.1
	a := axis{step: figures.RoundStep(span / 5), right: right}
	a.from = max(0, math.Floor((least+most-span)/2/a.step)*a.step)
	a.to = math.Ceil((least+most+span)/2/a.step) * a.step
	return a
}

func (a axis) x(value float64) float32 {
	return plotLeft + (a.right-plotLeft)*float32((value-a.from)/(a.to-a.from))
}

// plot draws a measure as a lane of dots for each side, above an axis.
func (d *drawing) plot(name string, t experiment.Timing, withVerdict bool) {
	d.y += gap
	heading := []diagram.Line{{{Text: name, Bold: true}, {Text: ", lower is better", Tone: diagram.Routine}}}
	if t.HigherIsBetter {
		heading[0][1].Text = ", higher is better"
	}
	if withVerdict {
		heading = append(heading, diagram.Text(words.TimeVerdict(t), words.VerdictTone(t.Verdict)))
	}
	d.lines(heading...)
	medians := []diagram.Line{
		diagram.Text(words.Measured(experiment.Median(t.Before), t.Unit), diagram.Plain),
		diagram.Text(words.Measured(experiment.Median(t.After), t.Unit), diagram.Plain),
	}
	a, top := newAxis(slices.Concat(t.Before, t.After), width-diagram.Measure(medians...).W-gap), d.y
	d.lane("before", t.Before, t.Unit, medians[0], beforeDot, a)
	d.lane("after", t.After, t.Unit, medians[1], afterDot, a)
	decimals, free := figures.Decimals(a.step), float32(0)
	for tick := a.from; tick < a.to+a.step/2; tick += a.step {
		d.AddLine(diagram.Routine, diagram.Dotted, diagram.Point{X: a.x(tick), Y: top}, diagram.Point{X: a.x(tick), Y: d.y + 3})
		label := diagram.Text(strconv.FormatFloat(tick, 'f', decimals, 64), diagram.Routine)
		if left := a.x(tick) - diagram.Measure(label).W/2; left >= free {
			free = left + d.text(left, d.y, label).W
		}
	}
	d.AddLine(diagram.Routine, diagram.Thin, diagram.Point{X: plotLeft, Y: d.y}, diagram.Point{X: a.right, Y: d.y})
	d.y += diagram.LineHeight + gap/2
}

func (d *drawing) lane(side string, values []float64, unit string, median diagram.Line, style diagram.Style, a axis) {
	middle, top := d.y+laneHeight/2, d.y+(laneHeight-diagram.Measure(median).H)/2
	d.text(0, top, diagram.Text(side, diagram.Plain))
	d.text(a.right+gap, top, median)
	x := a.x(experiment.Median(values))
	d.AddLine(diagram.Plain, diagram.Thick, diagram.Point{X: x, Y: d.y + 1}, diagram.Point{X: x, Y: d.y + laneHeight - 1})
	rows := [...]float32{0, -0.7 * dotSize, 0.7 * dotSize}
	var taken [len(rows)][]float32
	for i, value := range values {
		x := a.x(value)
		// A dot that would hide another moves up or down.
		row := max(0, slices.IndexFunc(taken[:], func(xs []float32) bool {
			return !slices.ContainsFunc(xs, func(other float32) bool { return max(x-other, other-x) < 0.7*dotSize })
		}))
		taken[row] = append(taken[row], x)
		d.Boxes = append(d.Boxes, diagram.Box{
			Rect: diagram.Rect{X: x - dotSize/2, Y: middle + rows[row] - dotSize/2, W: dotSize, H: dotSize}, Style: style,
			Key: diagram.Key(fmt.Sprint("dot ", len(d.Boxes))), Tip: fmt.Sprintf("Run %d %s: %s", i+1, side, words.Measured(value, unit)),
		})
	}
	d.y += laneHeight
}
