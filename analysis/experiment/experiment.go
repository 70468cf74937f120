// Package experiment answers "did it help?" for a program that was run several times before and after a change: how
// its time moved, which findings came and went, and what the JIT did differently every time.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Experiment is the runs of two sides. Neither is empty.
type Experiment struct {
	Before, After Side
}

// Side is the repeats of one way to run a program.
type Side struct {
	Runs []*analysis.Run
	// Library holds the program's class files, or is nil.
	Library *classes.Library
	// notes has one for each run, which is nil if Hotlens didn't record it. The runs of one recording share theirs.
	notes []*Note
	// unfinished is set if Find left out a run that failed or was stopped.
	unfinished bool
}

// NewSide takes runs as repeats, and reads the notes that were recorded with them.
func NewSide(runs []*analysis.Run, library *classes.Library) Side {
	return Side{Runs: runs, Library: library, notes: lists.Map(runs, noteCache{}.of)}
}

// Find returns the experiments that Hotlens ran and a workspace holds, in the order of their first runs.
func Find(ws *analysis.Workspace) []Experiment {
	all := NewSide(ws.Runs, ws.Library)
	var found []Experiment
	indexes := map[string]int{}
	for i, note := range all.notes {
		if note == nil || note.Experiment == "" {
			continue
		}
		if _, ok := indexes[note.Experiment]; !ok {
			indexes[note.Experiment] = len(found)
			found = append(found, Experiment{Side{Library: ws.Library}, Side{Library: ws.Library}})
		}
		side := &found[indexes[note.Experiment]].Before
		if len(note.Flags) > 0 {
			side = &found[indexes[note.Experiment]].After
		}
		if note.Seconds == 0 {
			side.unfinished = true
		} else {
			side.Runs, side.notes = append(side.Runs, all.Runs[i]), append(side.notes, note)
		}
	}
	return slices.DeleteFunc(found, func(e Experiment) bool { return len(e.Before.Runs) == 0 || len(e.After.Runs) == 0 })
}

// Holds reports whether a run is on either side.
func (e Experiment) Holds(run *analysis.Run) bool {
	return slices.Contains(e.Before.Runs, run) || slices.Contains(e.After.Runs, run)
}

// Flags returns the flags that Hotlens tried, running the sides in turn. It is empty for any other runs.
func (e Experiment) Flags() []string {
	first := e.After.notes[0]
	for _, note := range slices.Concat(e.Before.notes, e.After.notes) {
		if note == nil || note.Experiment == "" || note.Experiment != first.Experiment {
			return nil
		}
	}
	return first.Flags
}

// Result is what an experiment shows.
type Result struct {
	Experiment
	Times
	// Report holds the changes that hold across the repeats.
	compare.Report
	// Fixed holds the findings of every run before that no run after has, and Introduced the reverse. A finding that
	// advised the flags which were tried needs only more runs before than chance explains, and is otherwise Remaining.
	Fixed, Introduced, Remaining []Finding
	Totals                       []Total
}

// Judge compares the sides.
func (e Experiment) Judge(ctx context.Context) (*Result, error) {
	if len(e.Before.Runs) == 0 || len(e.After.Runs) == 0 {
		return nil, errors.New("a side of the experiment has no run")
	}
	r := &Result{Experiment: e, Times: e.times()}
	if e.Before.unfinished || e.After.unfinished {
		side := map[bool]string{false: "without", true: "with"}[e.After.unfinished]
		r.Caveats = append(r.Caveats, "The experiment ended early: a run "+side+" the flags failed or was stopped, and is left out.")
	}
	for _, p := range e.programs() {
		if len(p.before) == 0 || len(p.after) == 0 {
			r.Caveats = append(r.Caveats, "Only one side has a run of "+cmp.Or(p.name, "an unnamed program")+", so that is not compared.")
			continue
		}
		report, err := compare.Repeats(ctx, p.before, p.after)
		if err != nil {
			return nil, err
		}
		r.add(report)
		r.addTotals(p)
		if err := r.addFindings(ctx, p); err != nil {
			return nil, err
		}
	}
	compare.Sort(r.Changes)
	return r, nil
}

func (r *Result) add(report compare.Report) {
	r.Changes = append(r.Changes, report.Changes...)
	r.Compared, r.Classes, r.Pools = r.Compared+report.Compared, r.Classes+report.Classes, r.Pools+report.Pools
	for _, caveat := range report.Caveats {
		if !slices.Contains(r.Caveats, caveat) {
			r.Caveats = append(r.Caveats, caveat)
		}
	}
}

// program is the runs that repeat each other.
type program struct {
	name          string
	before, after []*analysis.Run
}

// programs groups the runs by benchmark or, where a recording holds several JVMs, by main class.
func (e Experiment) programs() []*program {
	forks := slices.ContainsFunc([]Side{e.Before, e.After}, func(s Side) bool { return !slices.Contains(s.notes, nil) && len(s.recordings()) < len(s.Runs) })
	var programs []*program
	byKey := map[analysis.Benchmark]*program{}
	of := func(run *analysis.Run) *program {
		var key analysis.Benchmark
		if run.Fork != nil {
			key = run.Fork.Benchmark
		} else if forks || run.IsFork() {
			key.Name, _, _ = strings.Cut(run.VM.Command, " ")
		}
		if byKey[key] == nil {
			byKey[key] = &program{name: strings.TrimSpace(key.Name + " " + key.Params)}
			programs = append(programs, byKey[key])
		}
		return byKey[key]
	}
	for _, run := range e.Before.Runs {
		p := of(run)
		p.before = append(p.before, run)
	}
	for _, run := range e.After.Runs {
		p := of(run)
		p.after = append(p.after, run)
	}
	return programs
}
