package experiment

import (
	"math"
	"slices"
	"sort"

	"golang.org/x/perf/benchmath"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Verdict says which way the time moved. The values appear in JSON.
type Verdict string

// The verdicts.
const (
	Faster  Verdict = "faster"
	Slower  Verdict = "slower"
	Unclear Verdict = "unclear"
)

// LeastRuns is how many runs a side it takes for any difference to be clear.
const LeastRuns = 4

// Timing is one measure of both sides.
type Timing struct {
	// Benchmark is zero unless the values are its scores.
	Benchmark      analysis.Benchmark
	Unit           string
	HigherIsBetter bool
	// Before and After have one value a run, all above 0.
	Before, After []float64

	Verdict Verdict
	// Change is the relative change in time, so that -0.25 is a quarter less: the median over all pairs of a run
	// before and a run after.
	Change float64
	// Interval holds the true change with a confidence of 95% or more. It is nil where there are too few runs.
	Interval *Interval
}

// Interval is a range of relative changes in time.
type Interval struct{ Low, High float64 }

// times returns values as times, up to a factor.
func (t Timing) times(values []float64) []float64 {
	if !t.HigherIsBetter {
		return values
	}
	return lists.Map(values, func(value float64) float64 { return 1 / value })
}

// judged fills in the verdict. A JVM's times are seldom normal, so it uses the Mann-Whitney test, which assumes
// nothing. The interval is the set of factors by which the runs before could be scaled and still pass for those after.
func (t Timing) judged() Timing {
	before, after := t.times(t.Before), t.times(t.After)
	var ratios []float64
	for _, a := range before {
		for _, b := range after {
			ratios = append(ratios, b/a)
		}
	}
	slices.Sort(ratios)
	t.Verdict, t.Change = Unclear, Median(ratios)-1
	ruledOut := func(factor float64) bool {
		scaled := lists.Map(before, func(time float64) float64 { return time * factor })
		test := benchmath.AssumeNothing.Compare(sample(scaled), sample(after))
		return test.P < test.Alpha
	}
	// The test's answer changes only at a ratio, so it is asked just beside them.
	const nudge = 1 + 1e-9
	if !ruledOut(ratios[0] / nudge) {
		return t
	}
	last := len(ratios) - 1
	low := sort.Search(last/2, func(i int) bool { return !ruledOut(ratios[i] * nudge) })
	high := last - sort.Search(last/2, func(i int) bool { return !ruledOut(ratios[last-i] / nudge) })
	t.Interval = &Interval{ratios[low] - 1, ratios[high] - 1}
	switch {
	case t.Interval.High < 0:
		t.Verdict = Faster
	case t.Interval.Low > 0:
		t.Verdict = Slower
	}
	return t
}

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// Median returns the middle of some values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// overall joins benchmarks into one measure: for each run, the geometric mean of their times, with the median before as 1.
func overall(benchmarks []Timing) Timing {
	mean := func(side func(Timing) []float64) []float64 {
		runs := math.MaxInt
		for _, b := range benchmarks {
			runs = min(runs, len(side(b)))
		}
		means := slices.Repeat([]float64{1}, runs)
		for _, b := range benchmarks {
			for i, time := range b.times(side(b))[:runs] {
				means[i] *= math.Pow(time, 1/float64(len(benchmarks)))
			}
		}
		return means
	}
	before, after := mean(func(t Timing) []float64 { return t.Before }), mean(func(t Timing) []float64 { return t.After })
	usual := Median(before)
	relative := func(time float64) float64 { return time / usual }
	return Timing{Unit: "×", Before: lists.Map(before, relative), After: lists.Map(after, relative)}.judged()
}
