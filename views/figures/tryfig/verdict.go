// Package tryfig draws the outcome of an experiment. It is part of the Hotlens program, not of its public interface.
package tryfig

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/words"
)

const (
	// columns is the figure's width in characters, which fits a pane between a list and an inspector.
	columns = 76
	width   = columns*diagram.CharWidth + 2*diagram.PaddingX
	gap     = 10
	// listed is how many findings of a group the screen shows, beside an inspector that has them all.
	listed = 3
)

// HeadKey is the key of the box that states the verdict.
const HeadKey diagram.Key = "verdict"

// drawing is a Scene that grows downwards.
type drawing struct {
	*diagram.Scene
	y float32
}

// Verdict draws a dot for each run's time, the totals, and the findings that came and went.
func Verdict(r *experiment.Result) *diagram.Scene {
	return figures.Draw(func(medium figures.Medium) *diagram.Scene { return verdict(r, medium) }).
		WithNotes(append([]string{words.ExperimentMethod(r)}, words.ComparedJVMNotes("Before", r.Before.Runs[0].VM, "After", r.After.Runs[0].VM)...))
}

func verdict(r *experiment.Result, medium figures.Medium) *diagram.Scene {
	d := &drawing{Scene: &diagram.Scene{Title: "Did it help?", Subtitle: words.ExperimentRuns(r)}}
	if flags := r.Flags(); len(flags) > 0 {
		d.Title = "Did " + words.Redact(strings.Join(flags, " ")) + " help?"
	}
	d.paragraph(diagram.Span{Text: words.ExperimentVerdict(r.Times), Bold: true}, diagram.Style{Tone: words.VerdictTone(r.Overall.Verdict)})
	d.Boxes[0].Key = HeadKey
	if r.Clock != experiment.NoClock {
		d.plot(medium.Shorten(words.MeasureName(r.Times), columns), r.Overall, false)
		d.Legend = []diagram.LegendEntry{{Label: "a run before", Style: beforeDot}, {Label: "a run after", Style: afterDot}, {Label: "median", Edge: true, Style: diagram.Style{Stroke: diagram.Thick}}}
	}
	if len(r.Benchmarks) > 1 {
		for _, b := range r.Benchmarks {
			d.plot(medium.Shorten(words.ScoreName(b), columns), b, true)
		}
	}
	d.totals(r.Totals)
	for _, group := range changereport.FindingGroups(r) {
		d.y += gap
		d.lines(diagram.Line{{Text: group.Heading, Tone: group.Tone, Bold: true}})
		shown := group.Findings[:min(len(group.Findings), medium.Limit(listed))]
		for _, f := range shown {
			d.paragraph(diagram.Span{Text: f.Title}, diagram.Style{Shape: diagram.Bare})
		}
		if rest := len(group.Findings) - len(shown); rest > 0 {
			d.lines(diagram.Text("and "+words.Number(rest)+" more", diagram.Routine))
		}
	}
	return d.Scene
}

func (d *drawing) paragraph(span diagram.Span, style diagram.Style) {
	box := diagram.Paragraph(span, style, width)
	box.Rect.Y, box.Rect.W = d.y, width
	d.Boxes, d.y = append(d.Boxes, box), box.Rect.Bottom()
}

func (d *drawing) lines(lines ...diagram.Line) {
	d.y += d.text(0, d.y, lines...).H
}

func (d *drawing) text(x, y float32, lines ...diagram.Line) diagram.Rect {
	box := diagram.LabelAt(x, y, lines...)
	d.Add(box)
	return box.Rect
}

// totals draws a table, in which a row stands out if the sides' ranges don't meet.
func (d *drawing) totals(totals []experiment.Total) {
	if len(totals) == 0 {
		return
	}
	rows, widths := [][5]string{{"Median of a run", "before", "", "after", ""}}, [5]int{}
	for _, t := range totals {
		row := [5]string{words.QuantityName(t.Quantity)}
		row[1], row[2] = words.Spread(t.Before)
		row[3], row[4] = words.Spread(t.After)
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	var lines []diagram.Line
	for i, row := range rows {
		differs := i > 0 && totals[i-1].Differs()
		line := diagram.Line{{Text: fmt.Sprintf("%-*s", widths[0], row[0]), Bold: i == 0}}
		for _, side := range []int{1, 3} {
			line = append(line, diagram.Span{Text: fmt.Sprintf("  %*s", widths[side], row[side]), Bold: i == 0 || differs},
				diagram.Span{Text: fmt.Sprintf(" %-*s", widths[side+1], row[side+1]), Tone: diagram.Routine})
		}
		if differs {
			line = append(line, diagram.Span{Text: " ≠", Tone: diagram.Late, Bold: true})
		}
		lines = append(lines, line)
	}
	d.y += gap
	d.lines(append(lines, diagram.Text("In brackets: least and most. ≠ marks ranges that don't meet.", diagram.Routine))...)
}
