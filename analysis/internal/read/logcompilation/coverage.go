package logcompilation

import "github.com/hotlens/hotlens/analysis/jit"

// coverage declares what a finished log is able to show.
func (b *runBuilder) coverage(log *jit.Log, complete bool) *jit.Coverage {
	covered := &jit.Coverage{Compilations: jit.Partial, Descriptors: true, CallCounts: true}
	covered.From, covered.To = log.Span()
	switch {
	case !complete:
		covered.End = jit.Cut
	case b.logEnded && b.vmDestroyed:
		covered.End = jit.CleanExit
	case b.logEnded:
		covered.End = jit.Closed
	}
	if !b.hasEvents {
		return covered // the tasks of one compiler thread
	}
	covered.Compilations, covered.Invalidations, covered.Traps = jit.Complete, jit.Complete, jit.Complete
	covered.Dependencies = true
	for _, c := range log.Compilations {
		covered.To = max(covered.To, c.Queued, c.Finished)
		if c.Queued != jit.Unknown && (covered.From == jit.Unknown || c.Queued < covered.From) {
			covered.From = c.Queued
		}
	}
	// Only an excerpt lacks the header.
	if covered.MidRun = b.vm.Start.IsZero(); !covered.MidRun && covered.To != jit.Unknown {
		covered.From = 0
	}
	return covered
}
