package profilefig

import (
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// The measures of the warm-up strip, in points.
const (
	WarmupHeight = 46
	warmupInset  = 8
	warmupPlot   = WarmupHeight - diagram.LineHeight - 2
)

// Warmup is the share of samples that ran in the interpreter and in C1's code, over time, at one width.
type Warmup struct {
	// Periods must not be empty.
	Periods []profile.Period
	Width   float32
}

func (w Warmup) span() (from, to time.Duration) {
	return w.Periods[0].From, w.Periods[len(w.Periods)-1].To
}

func (w Warmup) plotWidth() float32 { return max(w.Width-2*warmupInset, 1) }

func (w Warmup) x(at time.Duration) float32 {
	from, to := w.span()
	return warmupInset + w.plotWidth()*float32(min(max(at, from), to)-from)/float32(to-from)
}

// TimeAt returns the moment that is drawn at x, or the nearest that is.
func (w Warmup) TimeAt(x float32) time.Duration {
	from, to := w.span()
	return from + time.Duration(float64(to-from)*float64(min(max((x-warmupInset)/w.plotWidth(), 0), 1)))
}

// Scene draws the strip, with a range picked as in a profile.Scope. A tip takes the place of its caption.
func (w Warmup) Scene(from, to time.Duration, tip string) *diagram.Scene {
	_, last := w.span()
	picked := from > 0 || to > 0
	if to == 0 {
		to = last
	}
	scene := &diagram.Scene{}
	add := func(r diagram.Rect, tone diagram.Tone, fill diagram.Fill) {
		scene.Add(diagram.Box{Rect: r, Style: diagram.Style{Shape: diagram.Square, Tone: tone, Fill: fill, Stroke: diagram.NoStroke}})
	}
	var all profile.Mix
	for _, period := range w.Periods {
		total, x := period.Total(), w.x(period.From)
		if total == 0 {
			continue
		}
		column := diagram.Rect{X: x, Y: 2, W: w.x(period.To) - x, H: warmupPlot}
		if middle := (period.From + period.To) / 2; picked && middle >= from && middle <= to {
			add(column, diagram.Accent, diagram.Deep)
		} else {
			add(column, diagram.Routine, diagram.Tinted)
		}
		column.Y = column.Bottom()
		for _, way := range slowWays {
			if all[way] += period.Mix[way]; period.Mix[way] > 0 {
				column.H = max(warmupPlot*float32(period.Mix[way])/float32(total), 1)
				column.Y -= column.H
				add(column, Tone(way), diagram.Solid)
			}
		}
	}
	if picked {
		for _, at := range [...]time.Duration{from, to} {
			add(diagram.Rect{X: w.x(at) - 1, W: 2, H: warmupPlot + 4}, diagram.Accent, diagram.Solid)
		}
	}
	w.addCaption(scene, all[profile.InC1] > 0, tip)
	return scene
}

// slowWays are stacked from the bottom up.
var slowWays = [...]profile.Way{profile.InInterpreter, profile.InC1}

func (w Warmup) addCaption(scene *diagram.Scene, hasC1 bool, tip string) {
	put := func(x float32, line diagram.Line) {
		r := diagram.Rect{X: x, Y: WarmupHeight - diagram.LineHeight + 1, W: line.Width(), H: diagram.LineHeight - 1}
		scene.Add(diagram.CenteredLabel(r, line))
	}
	if tip != "" {
		put(warmupInset, diagram.Text(tip, diagram.Plain).Clip(int(w.plotWidth()/diagram.CharWidth)))
		return
	}
	first, last := w.span()
	left, right := diagram.Text(words.Uptime(first), diagram.Routine), diagram.Text(words.Uptime(last), diagram.Routine)
	put(warmupInset, left)
	put(w.Width-warmupInset-right.Width(), right)
	key := diagram.Line{{Text: "■ ", Tone: Tone(profile.InInterpreter)}, {Text: "interpreted"}}
	if hasC1 {
		key = append(key, diagram.Span{Text: " ■ ", Tone: Tone(profile.InC1)}, diagram.Span{Text: "C1"})
	}
	for _, hint := range [...]string{" · drag to pick a time range", " · drag to pick", ""} {
		if line := append(slices.Clip(key), diagram.Span{Text: hint, Tone: diagram.Routine}); line.Width() <= w.plotWidth()-2*right.Width()-2*warmupInset {
			put((w.Width-line.Width())/2, line)
			return
		}
	}
}

// TipAt describes the period at x, on one line.
func (w Warmup) TipAt(x float32) string {
	at, period := w.TimeAt(x), w.Periods[0]
	for _, p := range w.Periods {
		if p.From <= at {
			period = p
		}
	}
	parts := []string{words.Uptime(period.From), words.Count(period.Total(), "sample")}
	for _, way := range slowWays {
		if weight := period.Mix[way]; weight > 0 || way == profile.InInterpreter && period.Total() > 0 {
			parts = append(parts, words.Percent(int(weight), int(period.Total()))+" "+looks[way].word)
		}
	}
	return strings.Join(parts, " · ")
}
