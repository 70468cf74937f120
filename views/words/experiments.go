package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/diagram"
)

// RelativeChange returns "−38.2%" or "+0.04%". It never rounds to none or, for a gain, to all.
func RelativeChange(change float64) string {
	percent, decimals := 100*change, 1
	for nearest := min(math.Abs(percent), percent+100); nearest > 0 && nearest < math.Pow10(-decimals) && decimals < 6; {
		decimals++
	}
	return strings.Replace(fmt.Sprintf("%+.*f%%", decimals, percent), "-", "−", 1)
}

// Interval returns "−41.1% to −35.0%", or says that there is none.
func Interval(t experiment.Timing) string {
	if t.Interval == nil {
		return "too few runs"
	}
	return RelativeChange(t.Interval.Low) + " to " + RelativeChange(t.Interval.High)
}

// TimeVerdict returns a measure's verdict in one line. An unclear one leaves out the estimate, which would be read as a result.
func TimeVerdict(t experiment.Timing) string {
	switch {
	case len(t.Before) == 0:
		return "Unclear: the runs have no time to compare"
	case t.Interval == nil:
		return fmt.Sprintf("Unclear: too few runs to tell; make %d or more a side", experiment.LeastRuns)
	case t.Verdict == experiment.Unclear:
		return "Unclear: the runs can't tell (time " + Interval(t) + ", 95% interval)"
	}
	word := strings.TrimSuffix(Sentence(string(t.Verdict)), ".")
	return word + ": time " + RelativeChange(t.Change) + " (95% interval " + Interval(t) + ")"
}

// ExperimentVerdict is TimeVerdict for a whole experiment. Several benchmarks are counted first, since their mean can hide one.
func ExperimentVerdict(times experiment.Times) string {
	overall := TimeVerdict(times.Overall)
	if len(times.Benchmarks) < 2 || times.Overall.Interval == nil {
		return overall
	}
	return Sentence(BenchmarkVerdicts(times)) + " Their mean is " + strings.ToLower(overall[:1]) + overall[1:]
}

// BenchmarkVerdicts returns "1 benchmark slower, 2 unclear".
func BenchmarkVerdicts(times experiment.Times) string {
	counts := map[experiment.Verdict]int{}
	for _, b := range times.Benchmarks {
		counts[b.Verdict]++
	}
	var parts []string
	for _, verdict := range []experiment.Verdict{experiment.Faster, experiment.Slower, experiment.Unclear} {
		if n := counts[verdict]; n > 0 && len(parts) == 0 {
			parts = append(parts, Count(n, "benchmark")+" "+string(verdict))
		} else if n > 0 {
			parts = append(parts, Number(n)+" "+string(verdict))
		}
	}
	return strings.Join(parts, ", ")
}

// VerdictTone returns the colour of a verdict.
func VerdictTone(v experiment.Verdict) diagram.Tone {
	return map[experiment.Verdict]diagram.Tone{experiment.Faster: diagram.Good, experiment.Slower: diagram.Trouble, experiment.Unclear: diagram.Caution}[v]
}

// Measured returns a time or a score to four digits, with its unit.
func Measured(value float64, unit string) string {
	if value >= 1000 {
		return Number(int64(math.Round(value))) + " " + unit
	}
	return strconv.FormatFloat(value, 'f', min(12, 3-int(math.Floor(math.Log10(value)))), 64) + " " + unit
}

// ScoreName returns "Maps.get (size = 10), avgt".
func ScoreName(t experiment.Timing) string { return Benchmark(t.Benchmark) + ", " + t.Benchmark.Mode }

// MeasureName says in a few words what the overall time of an experiment is.
func MeasureName(times experiment.Times) string {
	switch {
	case times.Clock == experiment.ProcessTime, times.Clock == experiment.UnloggedTime:
		return "Wall-clock time of the process"
	case times.Clock == experiment.Uptime:
		return "JVM uptime at exit"
	case len(times.Benchmarks) == 1:
		return ScoreName(times.Overall)
	}
	return "Geometric mean of " + Count(len(times.Benchmarks), "benchmark") + ", as time"
}

// QuantityName returns the label of one of an experiment's totals.
func QuantityName(q experiment.Quantity) string {
	return map[experiment.Quantity]string{
		experiment.Compilations:          "Compilations",
		experiment.OptimizedCompilations: "Installed at tier 4",
		experiment.OptimizedBytes:        "  bytes of code",
		experiment.InlinedCalls:          "  calls inlined",
		experiment.RemainingCalls:        "  calls left",
		experiment.EliminatedAllocations: "  allocations eliminated",
		experiment.Deoptimizations:       "Deoptimizations",
	}[q]
}

// Spread returns a total's median, and its range or "".
func Spread(s experiment.Spread) (median, span string) {
	number := func(value float64) string { return Number(int64(math.Round(value))) }
	if s.Least < s.Most {
		span = "(" + number(s.Least) + "–" + number(s.Most) + ")"
	}
	return number(s.Median), span
}

// ExperimentMethod says which time an experiment compares, and what that time includes.
func ExperimentMethod(r *experiment.Result) string {
	logged := "Both sides were logged"
	if r.Before.Runs[0].Profile != nil && r.After.Runs[0].Profile != nil {
		logged += " and profiled"
	}
	var text string
	switch r.Clock {
	case experiment.NoClock:
		return "No time is compared, since " + r.Untimed + "."
	case experiment.UnloggedTime:
		return "The time is the wall-clock time of the whole process, from its start to its exit. The timed runs logged nothing, and were run in turn. " +
			"All else is from one run a side before them, which was logged and not timed, and in which the JVM took any cache that it was given."
	case experiment.ProcessTime:
		text = "The time is the wall-clock time of the whole process, start-up and warm-up included."
	case experiment.Uptime:
		text = "The time is each JVM's uptime at its exit, start-up and warm-up included."
	case experiment.JMHScore:
		text = "The time is JMH's score, as time for an operation."
		if len(r.Benchmarks) > 1 {
			text = "The time is the geometric mean of JMH's scores, as time for an operation. Among many benchmarks, one in 30 or so is clear by chance."
		}
	}
	order := "They were not run in turn by Hotlens, so a change in the machine's load counts too."
	if len(r.Flags()) > 0 {
		order = "They were run in turn."
	}
	return text + " " + logged + ", which costs time too, so a plain run can show a different change. " + order
}

// ExperimentRuns returns "5 runs a side", or "5 runs before and 4 after".
func ExperimentRuns(r *experiment.Result) string {
	before, after := len(r.Overall.Before), len(r.Overall.After)
	if r.Clock == experiment.NoClock {
		before, after = len(r.Before.Runs), len(r.After.Runs)
	}
	if before == after {
		return Count(before, "run") + " a side"
	}
	return Count(before, "run") + " before and " + Number(after) + " after"
}
