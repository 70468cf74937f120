package experiment

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
)

func TestVerdicts(t *testing.T) {
	before := []float64{10, 10.1, 10.2, 10.3, 10.4}
	for name, c := range map[string]struct {
		timing Timing
		want   Verdict
	}{
		"apart":                   {Timing{Before: before, After: []float64{9, 9.1, 9.2, 9.3, 9.4}}, Faster},
		"apart, as throughput":    {Timing{Before: before, After: []float64{9, 9.1, 9.2, 9.3, 9.4}, HigherIsBetter: true}, Slower},
		"mixed":                   {Timing{Before: before, After: []float64{9.9, 10.15, 10.25, 10.35, 10.5}}, Unclear},
		"a cold first run":        {Timing{Before: []float64{30, 10.1, 10.2, 10.3, 10.4}, After: before}, Unclear},
		"all the same":            {Timing{Before: []float64{1, 1, 1, 1, 1}, After: []float64{1, 1, 1, 1, 1}}, Unclear},
		"too few, however far":    {Timing{Before: before[:LeastRuns-1], After: []float64{1, 1.1, 1.2}}, Unclear},
		"just enough":             {Timing{Before: before[:LeastRuns], After: []float64{1, 1.1, 1.2, 1.3}}, Faster},
		"one run a side":          {Timing{Before: before[:1], After: []float64{1}}, Unclear},
		"more than exact tables":  {Timing{Before: slices.Repeat(before, 20), After: slices.Repeat([]float64{11, 12}, 50)}, Slower},
		"ties on a coarse clock ": {Timing{Before: []float64{2, 2, 2, 2, 2}, After: []float64{1, 1, 1, 1, 1}}, Faster},
	} {
		got := c.timing.judged()
		if got.Verdict != c.want || (got.Interval == nil) != (len(got.Before) < LeastRuns) {
			t.Errorf("%s: %s with %v, want %s", name, got.Verdict, got.Interval, c.want)
		}
	}
}

// For five and five, the tables of the Mann-Whitney test give 2 as the critical value, so the interval runs from the
// third smallest ratio to the third largest.
func TestIntervalAgreesWithTheTables(t *testing.T) {
	got := Timing{Before: []float64{100, 101, 103, 107, 115}, After: []float64{50, 52, 56, 64, 80}}.judged()
	for _, pair := range [][2]float64{{got.Interval.Low, 50.0 / 107}, {got.Interval.High, 80.0 / 103}, {got.Change, 56.0 / 103}} {
		if math.Abs(pair[0]+1-pair[1]) > 1e-12 {
			t.Errorf("a change of %v, want %v", pair[0], pair[1]-1)
		}
	}
}

func TestIntervalHoldsTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(scale float64) []float64 { // two modes, as where a compilation is won or lost by a race
		return lists.Map(make([]int, 5), func(int) float64 { return scale * (1 + 0.3*float64(random.IntN(2)) + 0.05*random.ExpFloat64()) })
	}
	const trials = 2000
	for _, change := range []float64{0, -0.2} {
		missed := 0
		for range trials {
			if in := (Timing{Before: draw(1), After: draw(1 + change)}).judged().Interval; in.Low > change || in.High < change {
				missed++
			}
		}
		if missed > trials/20 || missed < trials/100 {
			t.Errorf("a change of %v was missed %d times in %d", change, missed, trials)
		}
	}
}

func TestFourOfFiveIsMoreThanChance(t *testing.T) {
	for with, want := range map[int]float64{3: 1.0 / 12, 4: 1.0 / 42, 5: 1.0 / 252} {
		if got := (Finding{Before: Count{With: with, Of: 5}, After: Count{Of: 5}}).chanceOfOneSide(); math.Abs(got-want) > 1e-12 {
			t.Errorf("%d of 5: %v, want %v", with, got, want)
		}
	}
}

func TestScores(t *testing.T) {
	notes := func(get, put float64, forks ...float64) (made []*Note) {
		for i := range 5 {
			noise := 1 + float64(i)/100
			scaled := func(by float64) []float64 { return lists.Map(forks, func(f float64) float64 { return f * by * noise }) }
			made = append(made, &Note{Scores: []Score{
				{Benchmark: analysis.Benchmark{Name: "get"}, Unit: "ns/op", Forks: scaled(get)},
				{Benchmark: analysis.Benchmark{Name: "put"}, Unit: "ops/s", HigherIsBetter: true, Forks: scaled(put)},
			}})
		}
		return made
	}
	got := scoreTimes(notes(8, 100, 1, 3), notes(1, 50, 1, 3))
	if got.Benchmarks[0].Verdict != Faster || got.Benchmarks[1].Verdict != Slower || got.Benchmarks[0].Before[0] != 16 || math.Abs(got.Overall.Change+0.5) > 1e-9 {
		t.Errorf("an eighth and twice the time should come to a half: %+v", got)
	}
	if got := scoreTimes(notes(8, 1, 1, 2, 3, 4)[:1], notes(1, 1, 1, 2, 3, 4)[:1]); len(got.Benchmarks[0].After) != 4 {
		t.Errorf("a lone recording's forks should be its runs: %+v", got)
	}
	if got := scoreTimes(notes(1, 1, 1), notes(0, 0, 1)); got.Clock != NoClock || got.Overall.Verdict != Unclear {
		t.Errorf("scores of 0 have no ratio: %+v", got)
	}
}
