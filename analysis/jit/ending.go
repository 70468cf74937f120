package jit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Ending is why a Version's code was invalidated.
type Ending struct {
	// Reason is the JVM's wording, also when it is inferred, or empty if the log gives nothing to go by. The JVM has
	// none for a flush, which is ColdReason or UnloadedReason.
	Reason string
	// Inferred is set where Reason is worked out from other events, as it must be before JDK 25.
	Inferred bool
	// Routine is set where the code made way for better code or was flushed, and no bet or assumption failed.
	Routine bool
	// Trap is the firing that ended the code, and Dependency the assumption that broke, where the log shows them.
	Trap       *FiredTrap
	Dependency *FailedDependency
	// Implementor is the load that is inferred to have broken the Dependency, where that names only an interface.
	Implementor *ClassLoad
	// Burst is shared by the code that was marked for deoptimization together, where the log has no Dependency.
	Burst *Burst
	// Successor is the code that replaced it, for a routine ending.
	Successor *Version
}

const (
	// causeLag is how far apart a cause and the invalidation that it leads to can be logged, on a busy machine.
	causeLag = 50 * time.Millisecond
	// tick is the resolution of the logs' clocks.
	tick = time.Millisecond
	// maxSuccessorSearch is how many later versions are searched for a successor, which keeps a long Life linear.
	maxSuccessorSearch = 64
)

// assignEndings gives each invalidated version its Ending.
func (l *Log) assignEndings(versions []Version) {
	covered := l.Coverage()
	var ended []*Version
	for i := range versions {
		if v := &versions[i]; v.Invalidation != nil {
			v.Ending = &Ending{Reason: v.Invalidation.Reason}
			if v.Invalidation.StateOnly {
				continue // most such code just made way for better, so it counts as no deoptimization
			}
			if v.Ending.Reason == "" {
				v.Ending.Reason = v.inferReason(covered.logsTrapsAt(v.Invalidation.Time))
				v.Ending.Inferred = v.Ending.Reason != ""
			}
			ended = append(ended, v)
		}
	}
	if !covered.logsTraps() {
		inferDependencyFailures(versions)
	}
	assignBursts(versions)
	loops := optimizedLoopsOf(l.Compilations)
	for _, v := range ended {
		// Alone, and with no failure logged, it could as well be unloading, or one of the ways in which C1's code ends.
		if e := v.Ending; covered.Dependencies && e.Inferred && e.Reason == MarkedReason && e.Burst == nil && v.Invalidation.Dependency == nil {
			e.Reason, e.Inferred = "", false
			if v.Compiler == C1 && v.Tree != nil && loops.inlinedIn(v.Tree.Calls, v.Invalidation.Time) {
				e.Reason, e.Inferred = osrBackBranch, true
			}
		}
		v.linkCause()
		v.Ending.Implementor = implementorBehind(v.Ending.Dependency, l.Loads)
		if !v.Ending.Routine {
			v.Life.Deopts++
		}
	}
}

// optimizedLoops holds when each method first got OSR code from the top tier.
type optimizedLoops map[jvm.Method]time.Duration

func optimizedLoopsOf(all []*Compilation) optimizedLoops {
	loops := optimizedLoops{}
	for _, c := range slices.Backward(all) {
		if c.OSR && c.Optimized() && c.State == Installed && c.Method != nil {
			loops[*c.Method] = c.Finished
		}
	}
	return loops
}

// inlinedIn reports whether a tree inlines a method that had such code by some time.
func (loops optimizedLoops) inlinedIn(calls []Call, by time.Duration) bool {
	return slices.ContainsFunc(calls, func(call Call) bool {
		if call.Callee == nil || call.Remains() {
			return false
		}
		since, has := loops[*call.Callee]
		return has && since <= by || loops.inlinedIn(call.Calls, by)
	})
}

func (v *Version) linkCause() {
	e := v.Ending
	_, e.Routine, _ = ExplainInvalidation(e.Reason)
	switch {
	case v.EndedByFlush():
	case e.Routine:
		e.Successor = v.successor()
	case e.Reason == MarkedReason:
		e.Dependency = v.Invalidation.Dependency
	case e.Reason == uncommonTrap:
		e.Trap = v.fatalTrap()
	}
}

// inferReason infers why one version was invalidated. If the log reports traps, a version without one didn't trap.
func (v *Version) inferReason(trapsLogged bool) string {
	switch trap := v.fatalTrap(); {
	case v.EndedByFlush() && v.Flush.Cold:
		return ColdReason
	case v.EndedByFlush():
		return UnloadedReason
	case trap != nil && v.invalidatedBy(trap):
		return uncommonTrap
	}
	optimized := v.Optimized()
	replaced := !optimized && v.successor() != nil
	switch {
	case v.Invalidation.Dependency != nil:
		return MarkedReason
	case replaced && v.OSR:
		return osrOfLowerLevel
	case replaced:
		return notUsed
	case v.Native || v.Compiler == JVMCI:
		return "" // both have ways to end that leave no trace
	case optimized && !trapsLogged:
		return uncommonTrap
	case optimized:
		return MarkedReason
	case v.Tier == Unknown && v.Compiler == NoCompiler, v.At == v.Invalidation.At:
		return "" // the log lacks the compilation, and may as well lack its successor
	}
	return MarkedReason
}

// fatalTrap returns the last firing before the invalidation whose action can discard code. Calls that were already
// running can trap afterwards.
func (v *Version) fatalTrap() *FiredTrap {
	var fatal *FiredTrap
	for i := range v.Traps {
		if trap := &v.Traps[i]; trap.Action != actionNone && (fatal == nil || v.Invalidation.follows(trap.Time, trap.At)) {
			fatal = trap
		}
	}
	return fatal
}

// invalidatedBy reports whether a firing explains the invalidation. Code can outlive a maybe_recompile by any time.
func (v *Version) invalidatedBy(trap *FiredTrap) bool {
	end := v.Invalidation
	if trap.Time == Unknown || end.Time == Unknown {
		return trap.Action != actionMaybeRecompile || end.Dependency == nil
	}
	return trap.Time <= end.Time+tick && (trap.Action != actionMaybeRecompile || end.Time-trap.Time <= causeLag)
}

// successor returns the later version with the same entry that was being installed when v was invalidated, or nil.
func (v *Version) successor() *Version {
	if v.Life.Method == nil {
		return nil
	}
	all := v.Life.Versions
	i, _ := slices.BinarySearchFunc(all, v, func(a, b *Version) int { return cmp.Compare(uint(a.ID), uint(b.ID)) })
	var found *Version
	for _, next := range all[i+1 : min(len(all), i+1+maxSuccessorSearch)] {
		if next.OSR == v.OSR && next.EntryBCI == v.EntryBCI && next.installedAround(v.Invalidation) {
			found = next
			if next.Tier != v.Tier {
				break
			}
		}
	}
	return found
}

// installedAround reports whether the code can have been installed at the moment of an invalidation.
func (c *Compilation) installedAround(end *Invalidation) bool {
	switch {
	case c.State == Failed || c.State == Dropped:
		return false
	case c.Finished != Unknown && end.Time != Unknown:
		return (c.Finished-end.Time).Abs() <= causeLag && c.Started <= end.Time
	case c.State == Waiting:
		return c.Queued <= end.Time
	}
	return end.follows(c.Started, c.At)
}

// follows reports whether the invalidation came after an event: by the clock or, where that can't tell, by the order
// of the lines. If neither can tell, it reports true.
func (end *Invalidation) follows(when time.Duration, at source.Pos) bool {
	if when != Unknown && end.Time != Unknown && when != end.Time {
		return when < end.Time
	}
	return at.File != end.At.File || at.Offset <= end.At.Offset
}

// inferDependencyFailures revises the inferred reasons in a log without traps. A trap invalidates one nmethod, but a
// failed dependency invalidates all that had it, C1's included. So a burst of invalidations is put down to one.
func inferDependencyFailures(versions []Version) {
	var together []*Version
	for _, line := range append(linesOf(versions), logLine{}) {
		if n := len(together); n > 0 && (line.deopt == nil || line.deopt.Invalidation.Time-together[n-1].Invalidation.Time > tick) {
			if n >= minBurst || slices.ContainsFunc(together, func(v *Version) bool { return v.Ending.Reason == MarkedReason }) {
				for _, v := range together {
					if trap := v.fatalTrap(); trap == nil || !v.invalidatedBy(trap) {
						v.Ending.Reason = MarkedReason
					}
				}
			}
			together = together[:0]
		}
		if line.deopt != nil {
			together = append(together, line.deopt)
		}
	}
}

// logLine is the start or the end of a version.
type logLine struct {
	when   time.Duration
	offset int64
	// deopt is the version, if the line ends it for a reason that is inferred and not routine.
	deopt *Version
}

func linesOf(versions []Version) []logLine {
	lines := make([]logLine, 0, 2*len(versions))
	for i := range versions {
		v := &versions[i]
		if v.Ending == nil || v.At != v.Invalidation.At {
			lines = append(lines, logLine{when: v.Started, offset: v.At.Offset})
		}
		if e := v.Ending; e != nil && e.Inferred && (e.Reason == uncommonTrap || e.Reason == MarkedReason) {
			lines = append(lines, logLine{v.Invalidation.Time, v.Invalidation.At.Offset, v})
		}
	}
	slices.SortFunc(lines, func(a, b logLine) int { return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.offset, b.offset)) })
	return lines
}
