package jittext

import "github.com/hotlens/hotlens/analysis/jit"

// coverage declares what the run's text is able to show. Text doesn't name the flags that printed it, so each kind
// of line is taken to be on if there is one of it.
func (rb *runBuilder) coverage() *jit.Coverage {
	covered := new(jit.Coverage)
	covered.From, covered.To = rb.log.Span()
	started, lastID := 0, 0
	for _, t := range rb.allTasks {
		lastID = max(lastID, t.ID)
		if t.startedAt != jit.Unknown {
			started++
		}
	}
	// Dropped tasks take ids and print nothing. Where many ids are missing, the text was filtered or lacks its start.
	switch {
	case started > 0 && 4*started >= 3*lastID:
		covered.Compilations = jit.Complete
	case started > 0:
		covered.Compilations = jit.Partial
	}
	for _, t := range rb.allTasks {
		switch {
		case t.Invalidation == nil:
		case t.onlyMarked:
			covered.Invalidations = max(covered.Invalidations, jit.Partial)
		default:
			covered.Invalidations = max(covered.Compilations, jit.Partial)
		}
		if len(t.Traps) > 0 {
			covered.Traps = jit.Complete
		}
	}
	return covered
}
