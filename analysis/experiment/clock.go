package experiment

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Clock says which time is compared. The values appear in JSON.
type Clock string

// The clocks.
const (
	// NoClock is for runs whose time is unknown, or means nothing.
	NoClock Clock = ""
	// ProcessTime is the wall-clock time from the start of the process to its end.
	ProcessTime Clock = "process"
	// UnloggedTime is ProcessTime, of further runs that logged nothing.
	UnloggedTime Clock = "unlogged"
	// Uptime is the JVM's own wall-clock time, up to the end of its log.
	Uptime Clock = "uptime"
	// JMHScore is what the benchmarks measured.
	JMHScore Clock = "jmh"
)

// Times is how long the runs took.
type Times struct {
	Clock Clock
	// Untimed says why there is no clock.
	Untimed string
	// Overall has only its Verdict where there is no clock. For several benchmarks it is their geometric mean.
	Overall    Timing
	Benchmarks []Timing
}

func untimed(why string) Times { return Times{Untimed: why, Overall: Timing{Verdict: Unclear}} }

func (e Experiment) times() Times {
	runs, notes := slices.Concat(e.Before.Runs, e.After.Runs), slices.Concat(e.Before.notes, e.After.notes)
	noted := !slices.Contains(notes, nil)
	switch {
	case slices.ContainsFunc(notes, func(n *Note) bool { return n != nil && n.Seconds == 0 }),
		slices.ContainsFunc(runs, func(run *analysis.Run) bool { return run.Crash != nil }):
		return untimed("a run failed or was stopped")
	case slices.ContainsFunc(notes, func(n *Note) bool { return n != nil && n.Startup }):
		if !noted || slices.ContainsFunc(notes, func(n *Note) bool { return len(n.Unlogged) == 0 }) {
			return untimed("start-up was not measured to the end on both sides")
		}
		return secondTimes(UnloggedTime, e.Before.unloggedTimes(), e.After.unloggedTimes())
	case noted && slices.ContainsFunc(notes, func(n *Note) bool { return len(n.Scores) > 0 }):
		return scoreTimes(e.Before.recordings(), e.After.recordings())
	case slices.ContainsFunc(runs, func(run *analysis.Run) bool { return run.Fork != nil || run.IsFork() }):
		return untimed("a JMH fork runs for a set time, and its score is not in its log; \"hotlens record\" keeps the scores")
	case noted:
		seconds := func(n *Note) float64 { return n.Seconds }
		return secondTimes(ProcessTime, lists.Map(e.Before.recordings(), seconds), lists.Map(e.After.recordings(), seconds))
	case slices.ContainsFunc(runs, func(run *analysis.Run) bool { return run.VM.Uptime <= 0 }):
		return untimed("only a finished LogCompilation file says when its JVM ended")
	}
	seconds := func(run *analysis.Run) float64 { return run.VM.Uptime.Seconds() }
	return secondTimes(Uptime, lists.Map(e.Before.Runs, seconds), lists.Map(e.After.Runs, seconds))
}

func (s Side) unloggedTimes() (seconds []float64) {
	for _, note := range s.recordings() {
		seconds = append(seconds, note.Unlogged...)
	}
	return seconds
}

func secondTimes(clock Clock, before, after []float64) Times {
	return Times{Clock: clock, Overall: Timing{Unit: "s", Before: before, After: after}.judged()}
}

// recordings returns the side's notes, each once.
func (s Side) recordings() (notes []*Note) {
	for _, note := range s.notes {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

func scoreTimes(before, after []*Note) Times {
	times := Times{Clock: JMHScore}
	for _, score := range before[0].Scores {
		t := Timing{Benchmark: score.Benchmark, Unit: score.Unit, HigherIsBetter: score.HigherIsBetter, Before: scoresOf(before, score), After: scoresOf(after, score)}
		if len(t.Before) > 0 && len(t.After) > 0 {
			times.Benchmarks = append(times.Benchmarks, t.judged())
		}
	}
	switch len(times.Benchmarks) {
	case 0:
		return untimed("no benchmark has a score, in one unit, in every run")
	case 1:
		times.Overall = times.Benchmarks[0]
	default:
		times.Overall = overall(times.Benchmarks)
	}
	return times
}

// scoresOf returns a benchmark's score in each recording, or nothing if one lacks it. Forks that follow each other
// share the machine's state, so they count as runs only where there is one recording.
func scoresOf(notes []*Note, wanted Score) (values []float64) {
	for _, note := range notes {
		i := slices.IndexFunc(note.Scores, func(s Score) bool { return s.Benchmark == wanted.Benchmark && s.Unit == wanted.Unit })
		if i < 0 || len(note.Scores[i].Forks) == 0 || !isMeasure(slices.Min(note.Scores[i].Forks)) || !isMeasure(slices.Max(note.Scores[i].Forks)) {
			return nil
		}
		forks, mean := note.Scores[i].Forks, 0.0
		if len(notes) == 1 {
			return forks
		}
		for _, fork := range forks {
			mean += fork / float64(len(forks))
		}
		values = append(values, mean)
	}
	return values
}
