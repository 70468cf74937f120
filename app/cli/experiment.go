package cli

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/figures/tryfig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/words"
)

const defaultChangeLimit = 30

// changesCommand is what diff and try share.
type changesCommand struct {
	*command
	limit int
}

func (c *changesCommand) addFlags() {
	c.drawsOrWritesData()
	c.Flags().IntVar(&c.limit, "limit", defaultChangeLimit, "print at most `N` changes as text, or all if 0")
	c.check(func() error {
		if c.limit < 0 {
			return fmt.Errorf("--limit is 0 or more, not %d", c.limit)
		}
		return nil
	})
}

// writeExperiment writes what try and diff --repeats found.
func (c *changesCommand) writeExperiment(r *experiment.Result) error {
	c.tellEach("note: ", changereport.Caveats(r))
	switch {
	case c.asJSON:
		return c.writeJSON(newExperimentJSON(r))
	case c.asCSV:
		c.tell("%s", words.ExperimentVerdict(r.Times))
		return c.writeCSV(rowsOf(r.Changes, newRunChangeJSON))
	case c.asPicture():
		return c.draw(tryfig.Verdict(r))
	}
	for _, section := range [][]report.Block{changereport.Outcome(r), changereport.Times(r), changereport.Totals(r), changereport.Findings(r)} {
		if len(section) > 0 {
			c.show(append(section, report.Gap())...)
		}
	}
	if r.Clock == experiment.UnloggedTime {
		c.show(report.Heading("Changes between the two logged runs"))
	} else {
		c.show(report.Heading("Changes that hold across the repeats"))
	}
	c.printChanges(r.Report)
	return nil
}

type experimentJSON struct {
	timingJSON
	// Time names the clock, and Method says it in words.
	Time       *string       `json:"time"`
	Method     string        `json:"timeText"`
	Flags      []string      `json:"flags"`
	Benchmarks []timingJSON  `json:"benchmarks"`
	Totals     []totalJSON   `json:"totals"`
	Fixed      []outcomeJSON `json:"fixed"`
	Remaining  []outcomeJSON `json:"remaining"`
	Introduced []outcomeJSON `json:"introduced"`
	diffJSON
}

type timingJSON struct {
	Benchmark *string            `json:"benchmark"`
	Mode      *string            `json:"mode"`
	Params    *string            `json:"params"`
	Verdict   experiment.Verdict `json:"verdict"`
	Change    *float64           `json:"change"`
	Low       *float64           `json:"low"`
	High      *float64           `json:"high"`
	Unit      *string            `json:"unit"`
	Before    []float64          `json:"before"`
	After     []float64          `json:"after"`
}

type totalJSON struct {
	Quantity experiment.Quantity `json:"quantity"`
	Before   spreadJSON          `json:"before"`
	After    spreadJSON          `json:"after"`
}

type spreadJSON struct {
	Least  float64 `json:"least"`
	Median float64 `json:"median"`
	Most   float64 `json:"most"`
}

// outcomeJSON is a finding, and how many runs of each side have it.
type outcomeJSON struct {
	findingJSON
	RunsBefore int `json:"runsBefore"`
	RunsAfter  int `json:"runsAfter"`
}

func newExperimentJSON(r *experiment.Result) experimentJSON {
	outcome := func(f experiment.Finding) outcomeJSON {
		return outcomeJSON{newFindingJSON(f.Finding, &f.Run.Index), f.Before.With, f.After.With}
	}
	return experimentJSON{
		timingJSON: newTimingJSON(r.Overall), Time: textOrNull(string(r.Clock)), Method: words.ExperimentMethod(r),
		Flags: append([]string{}, r.Flags()...), Benchmarks: lists.Map(r.Benchmarks, newTimingJSON),
		Totals: lists.Map(r.Totals, func(t experiment.Total) totalJSON {
			return totalJSON{t.Quantity, spreadJSON(t.Before), spreadJSON(t.After)}
		}),
		Fixed: lists.Map(r.Fixed, outcome), Remaining: lists.Map(r.Remaining, outcome), Introduced: lists.Map(r.Introduced, outcome),
		diffJSON: newDiffJSON(compare.Report{Changes: r.Changes, Compared: r.Compared, Classes: r.Classes, Caveats: changereport.Caveats(r)}),
	}
}

func newTimingJSON(t experiment.Timing) timingJSON {
	j := timingJSON{
		Benchmark: textOrNull(t.Benchmark.Name), Mode: textOrNull(t.Benchmark.Mode), Params: textOrNull(t.Benchmark.Params),
		Verdict: t.Verdict, Unit: textOrNull(t.Unit),
		Before: append([]float64{}, t.Before...), After: append([]float64{}, t.After...),
	}
	if len(t.Before) > 0 {
		j.Change = &t.Change
	}
	if t.Interval != nil {
		j.Low, j.High = &t.Interval.Low, &t.Interval.High
	}
	return j
}
