package contract

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// LineReader picks one format's lines out of console text.
type LineReader interface {
	// Take reports whether the line was of this format.
	Take(*scan.Line) bool
	// Finish adds what the lines held to the console, and returns its notices about them.
	Finish(*Console) []source.Notice
}

// Console gathers what the line readers found in one console.
type Console struct {
	File *source.File
	Contents
	// OneJVM is set where Runs starts out with the only run that there can be.
	OneJVM bool
	// printing holds the runs that there were before the first snapshot.
	printing []*Run
}

// AddRecord adds a reader's record of the console's i-th JVM. Call it in ascending order.
func (c *Console) AddRecord(i int, record *Record) {
	if c.OneJVM {
		i = 0
	}
	if i == len(c.Runs) {
		c.Runs = append(c.Runs, new(Run))
	}
	c.Runs[i].Records = append(c.Runs[i].Records, record)
}

// Place gives each thing that a console printed, in order, to the run that was printing at that point.
func Place[T any](runs []*Run, printed []T, at func(T) source.Pos, give func(*Run, T)) {
	for i, run := range runs {
		end := int64(math.MaxInt64)
		if i+1 < len(runs) {
			end = runs[i+1].start()
		}
		for ; len(printed) > 0 && at(printed[0]).Offset <= end; printed = printed[1:] {
			give(run, printed[0])
		}
	}
}

// start returns the offset at which a console first tells of the run.
func (r *Run) start() int64 {
	start := int64(math.MaxInt64)
	for _, c := range r.Records[0].JIT.Compilations {
		start = min(start, c.At.Offset)
	}
	if len(r.Listings) > 0 {
		start = min(start, r.Listings[0].At.Offset)
	}
	return start
}

// AddSnapshot adds the record of a report on a JVM's state, and returns its run. That is the one that was printing at
// the report's position, unless it is another process or has a report already.
func (c *Console) AddSnapshot(at source.Pos, record *Record) *Run {
	if c.printing == nil {
		c.printing = append([]*Run{}, c.Runs...)
	}
	var run *Run
	Place(c.printing, []source.Pos{at}, func(at source.Pos) source.Pos { return at }, func(r *Run, _ source.Pos) { run = r })
	isOther := func(r *Record) bool {
		return r.Clock == record.Clock || r.VM.PID != 0 && record.VM.PID != 0 && r.VM.PID != record.VM.PID
	}
	if c.OneJVM && len(c.Runs) > 0 {
		run = c.Runs[0]
	} else if run == nil || slices.ContainsFunc(run.Records, isOther) {
		run = new(Run)
		c.Runs = append(c.Runs, run)
	}
	run.Records = append(run.Records, record)
	return run
}
