package join

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// skewBetween returns how much later one log puts the starts of compilations than another does, as a rule. It reports
// false if too few of them tell, or they are too far apart to be of one JVM.
func skewBetween(a, b *jit.Log) (time.Duration, bool) {
	var gaps []time.Duration
	for _, c := range a.Compilations {
		if d := b.ByID(c.ID); d != nil && c.Started != jit.Unknown && d.Started != jit.Unknown {
			gaps = append(gaps, c.Started-d.Started)
		}
	}
	if len(gaps) < minTimedEvents {
		return 0, false
	}
	slices.Sort(gaps)
	if median := gaps[len(gaps)/2]; median.Abs() <= startDrift {
		return median, true
	}
	return 0, false
}

// supplement returns what a recording adds to a log, on that log's clock.
func supplement(recording, log *jit.Log, shift time.Duration) *jit.Log {
	move := func(t *time.Duration) {
		if *t != jit.Unknown {
			*t = max(*t+shift, 0)
		}
	}
	covered, logged := recording.Coverage(), log.Coverage()
	move(&covered.From)
	move(&covered.To)
	if len(log.Compilations) > 0 && !logged.Recording && !logged.Snapshot {
		// The recording can stop before the log does, and lacks the methods of the first compilations.
		if covered.Descriptors = false; covered.End == jit.Cut {
			covered.End = jit.EndUnknown
		}
	}
	inLog := func(t time.Duration) bool {
		return (!logged.MidRun || t >= logged.From) && (logged.End != jit.Cut || t <= logged.To)
	}
	added := &jit.Log{Declared: &covered}
	for _, c := range recording.Compilations {
		own := *c
		move(&own.Started)
		move(&own.Finished)
		own.Traps = slices.Clone(c.Traps)
		for i := range own.Traps {
			move(&own.Traps[i].Time)
		}
		if logged.Traps == jit.Complete && !logged.Recording {
			own.Traps = slices.DeleteFunc(own.Traps, func(trap jit.FiredTrap) bool { return inLog(trap.Time) })
		}
		if twin := log.ByID(c.ID); twin != nil && twin.Annotations != nil {
			own.Tree = nil // the log has the compiler's whole task
		}
		added.Compilations = append(added.Compilations, &own)
	}
	hasFreeSpace := slices.ContainsFunc(log.CodeCache, func(s jit.CodeCacheSample) bool { return !s.Full })
	for _, sample := range recording.CodeCache {
		if move(&sample.Time); sample.Full || !hasFreeSpace {
			added.CodeCache = append(added.CodeCache, sample)
		}
	}
	return added
}

// withImpliedInvalidations gives the code of a recording the ends that other events imply, as it has none for them.
func withImpliedInvalidations(log *jit.Log) *jit.Log {
	result := *log
	result.Compilations = slices.Clone(log.Compilations)
	newer := map[jvm.Method]*jit.Compilation{}
	for i, c := range slices.Backward(log.Compilations) {
		var next *jit.Compilation
		if c.State == jit.Installed && c.Method != nil && !c.OSR && c.Finished != jit.Unknown {
			next, newer[*c.Method] = newer[*c.Method], c
		}
		if end := impliedEnd(c, next); end != nil {
			own := *c
			own.Invalidation, result.Compilations[i] = end, &own
		}
	}
	return &result
}

// impliedEnd returns how code ended, given the next code for the method's one entry, or nil if nothing tells.
func impliedEnd(c, next *jit.Compilation) *jit.Invalidation {
	if trap := fatalTrap(c); trap != nil {
		return &jit.Invalidation{Time: trap.Time, Implied: true, At: trap.At}
	}
	if next == nil || next.Finished < c.Finished {
		return nil
	}
	// Code that isn't replaced by a higher tier has to be gone before the method is compiled again.
	if !c.Optimized() && next.Tier != c.Tier && next.Tier != 2 && c.Tier != 1 {
		return &jit.Invalidation{Time: next.Finished, Implied: true, At: next.At}
	}
	by := max(next.Started, c.Finished)
	for _, trap := range slices.Backward(c.Traps) {
		if trap.Action != "none" && trap.Time <= by {
			return &jit.Invalidation{Time: trap.Time, Implied: true, At: trap.At}
		}
	}
	return &jit.Invalidation{Time: by, Implied: true, StateOnly: true, At: next.At}
}
