package contract

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/source"
)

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
