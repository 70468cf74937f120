package record

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
)

func newScore(b analysis.Benchmark, unit string) experiment.Score {
	return experiment.Score{Benchmark: b, Unit: unit, HigherIsBetter: b.Mode == "thrpt"}
}

// parseScores reads JMH's JSON. It fails on a score that is no number, which JMH writes as a string.
func parseScores(data []byte) ([]experiment.Score, error) {
	var results []struct {
		Benchmark, Mode string
		Params          map[string]string
		PrimaryMetric   struct {
			ScoreUnit string
			RawData   [][]float64
			// RawDataHistogram holds a time and its count, by fork and iteration.
			RawDataHistogram [][][][2]float64
		}
	}
	if err := json.Unmarshal(data, &results); err != nil {
		return nil, err
	}
	var scores []experiment.Score
	for _, r := range results {
		params := lists.Map(slices.Sorted(maps.Keys(r.Params)), func(name string) string { return name + " = " + r.Params[name] })
		score := newScore(analysis.Benchmark{Name: r.Benchmark, Mode: r.Mode, Params: strings.Join(params, ", ")}, r.PrimaryMetric.ScoreUnit)
		for _, iterations := range r.PrimaryMetric.RawData {
			if len(iterations) > 0 {
				score.Forks = append(score.Forks, mean(iterations))
			}
		}
		for _, iterations := range r.PrimaryMetric.RawDataHistogram {
			var sum, count float64
			for _, bucket := range slices.Concat(iterations...) {
				sum, count = sum+bucket[0]*bucket[1], count+bucket[1]
			}
			if count > 0 {
				score.Forks = append(score.Forks, sum/count)
			}
		}
		if len(score.Forks) > 0 {
			scores = append(scores, score)
		}
	}
	return scores, nil
}

// scores returns those of the benchmarks whose every iteration was printed legibly, for when there is no JSON.
func (t *transcript) scores() (scores []experiment.Score) {
	spoilt := map[analysis.Benchmark]bool{}
	for _, f := range t.forks {
		if f.failed || f.iterations == 0 || len(f.scores) != f.iterations {
			spoilt[f.Benchmark] = true
		} else if !f.Warmup {
			i := slices.IndexFunc(scores, func(s experiment.Score) bool { return s.Benchmark == f.Benchmark })
			if i < 0 {
				i, scores = len(scores), append(scores, newScore(f.Benchmark, f.unit))
			}
			scores[i].Forks = append(scores[i].Forks, mean(f.scores))
		}
	}
	return slices.DeleteFunc(scores, func(s experiment.Score) bool { return spoilt[s.Benchmark] })
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
