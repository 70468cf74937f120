package join

import (
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
)

// runEvidence is the evidence that two files are of one run, weakest first.
type runEvidence uint8

const (
	contradicted runEvidence = iota
	unrelated                // nothing speaks for it or against it
	byGraphs                 // graphs fit the compilations, or each other
	byWarning                // a console has only the warning of a full code cache, which the other log reports too
	byName                   // named and timed like pieces of one rotated log
	byOptions                // a container's process id, the options and roughly the start agree
	byIDs                    // the compile ids agree, as they also would in two -Xbatch runs
	byListings               // two files have the same code at the same addresses
	byTimes                  // many events have the same times
	byProcess                // the process id or the moment of the start agrees
)

const (
	// timeSlack allows for one clock rounding to a millisecond where another cuts off.
	timeSlack = time.Millisecond
	// startDrift bounds the error in a start that is worked out from a line's wall-clock time, after the system's
	// clock has been adjusted.
	startDrift = 2 * time.Second
	// Every container hands out the process ids up to maxContainerPID, so they tell little.
	maxContainerPID = 100
	// minTimedEvents is how many times must agree to rule out chance.
	minTimedEvents = 3
)

// relateRuns returns the best evidence among the records of two files, unless any two contradict each other.
func relateRuns(p, q *contract.Run) runEvidence {
	best := relateGraphs(p, q)
	byCrash := relateCrashes(p, q)
	if best == contradicted || byCrash == contradicted {
		return contradicted
	}
	best = max(best, byCrash, relateProfiles(p, q))
	for _, a := range p.Records {
		for _, b := range q.Records {
			k := relate(a, b)
			if k == contradicted {
				return contradicted
			}
			best = max(best, k)
		}
	}
	if pid := p.Records[0].VM.PID; (p.IsSideFile || q.IsSideFile) && pid != 0 && pid == q.Records[0].VM.PID {
		return byProcess
	}
	return best
}

func relate(a, b *contract.Record) runEvidence {
	samePID, sameStart, possible := compareProcesses(a, b)
	if !possible {
		return contradicted
	}
	o := overlapOf(a, b)
	switch {
	case o.conflicts*50 > o.shared: // a few may be lines that another thread garbled
		return contradicted
	case samePID && sameStart && a.Clock != b.Clock:
		return byProcess
	case samePID && min(a.Rank, b.Rank) == contract.RankSnapshot && (a.VM.PID > maxContainerPID || o.sameAddress > 0):
		return byProcess // it has too few times to outweigh a thread that was held up
	case !o.timesAgree():
		return contradicted
	case sameStart, samePID && a.VM.PID > maxContainerPID:
		return byProcess
	case o.timed >= minTimedEvents:
		return byTimes
	case o.sameAddress > 0 && (a.Compilations == jit.Unreported || b.Compilations == jit.Unreported || min(a.Rank, b.Rank) == contract.RankSnapshot):
		return byListings
	case o.timed == 0 && o.repeated > 0 && a.Clock == b.Clock:
		// One JVM seldom writes the same lines to two files, and an exact copy is recognized by its bytes.
		return unrelated
	case o.shared > 0:
		return byIDs
	case rotatedWith(a, b) && (precedes(a, b) || precedes(b, a)):
		return byName
	case onlyWarnsOf(a, b) || onlyWarnsOf(b, a):
		return byWarning
	}
	return unrelated
}

// onlyWarnsOf reports whether a record has nothing but the warning of a full code cache, and a log has that event.
func onlyWarnsOf(console, log *contract.Record) bool {
	if len(console.JIT.Compilations) > 0 || len(console.JIT.CodeCache) == 0 || len(log.JIT.Compilations) == 0 {
		return false
	}
	warned := console.JIT.CodeCache[0].Time
	return slices.ContainsFunc(log.JIT.CodeCache, func(s jit.CodeCacheSample) bool {
		return s.Full && (warned == jit.Unknown || s.Time == jit.Unknown || (s.Time-warned).Abs() <= time.Second)
	})
}

func compareProcesses(a, b *contract.Record) (samePID, sameStart, possible bool) {
	x, y := a.VM, b.VM
	if x.Release != "" && y.Release != "" && !sameRelease(x.Release, y.Release) {
		return false, false, false
	}
	if x.PID != 0 && y.PID != 0 {
		if samePID = x.PID == y.PID; !samePID {
			return false, false, false
		}
	}
	if x.Start.IsZero() || y.Start.IsZero() {
		return samePID, false, true
	}
	apart := x.Start.Sub(y.Start).Abs()
	if a.Clock == nil || b.Clock == nil { // a graph's date is in whole seconds
		return samePID, false, apart <= startDrift
	}
	slack := max(a.Clock.StartError, b.Clock.StartError)
	return samePID, apart <= slack, apart == 0 || slack > 0 && apart <= startDrift
}

// sameRelease allows for the vendor's suffix, which graphs give and a log leaves out.
func sameRelease(a, b string) bool {
	return strings.HasPrefix(a+"-", b+"-") || strings.HasPrefix(b+"-", a+"-")
}

// overlap counts what two records have in common.
type overlap struct {
	// skew is how much later the first record's clock is.
	slack, skew time.Duration
	// Of the shared compile ids, conflicts can't be the same compilation, and repeated have an event in both.
	shared, conflicts, repeated int
	// Of the events that are timed in both, simultaneous are within slack.
	timed, simultaneous int
	// sameAddress counts the shared ids whose code both put at one address.
	sameAddress int
}

func overlapOf(a, b *contract.Record) overlap {
	o := overlap{slack: slackBetween(a.Clock, b.Clock)}
	if len(a.JIT.Compilations) > len(b.JIT.Compilations) {
		a, b = b, a
	}
	if skewed(a.Clock) || skewed(b.Clock) {
		o.skew, _ = skewBetween(a.JIT, b.JIT)
	}
	for _, c := range a.JIT.Compilations {
		d := b.JIT.ByID(c.ID)
		if d == nil {
			continue
		}
		o.shared++
		if conflict(c, d) || o.outOfOrder(c, d) || a.Clock == b.Clock && treesConflict(c.Tree, d.Tree) {
			o.conflicts++
		}
		if c.Address != 0 && c.Address == d.Address {
			o.sameAddress++
		}
		if fateOf(c) == fateOf(d) {
			o.repeated++
		}
		o.compareEvents(c, d)
	}
	return o
}

// slackBetween returns how far apart two clocks can put one event.
func slackBetween(a, b *contract.Clock) time.Duration {
	if a == b && a != nil && a.Exact {
		return 0
	}
	if skewed(a) || skewed(b) {
		return 2 * timeSlack // the skew is known no better than the other clock
	}
	return timeSlack
}

func skewed(c *contract.Clock) bool { return c != nil && c.Skewed }

// fateOf returns a number that two records of a compilation share if they tell of the same events.
func fateOf(c *jit.Compilation) int64 {
	switch {
	case c.Invalidation != nil:
		return -1
	case c.Flush != nil:
		return 2*int64(len(c.Traps)) + 1
	}
	return 2 * int64(len(c.Traps))
}

func (o *overlap) timesAgree() bool { return o.simultaneous*100 >= o.timed*agreeingPercent(o.slack) }

// agreeingPercent allows for the events at which a thread was held up between writing to one log and the other.
func agreeingPercent(slack time.Duration) int {
	if slack == 0 {
		return 98
	}
	return 80
}

func (o *overlap) compareEvents(c, d *jit.Compilation) {
	if !c.Native {
		o.compareTimes(c.Started, d.Started)
	}
	switch x, y := failedDependency(c), failedDependency(d); {
	case x != nil && y != nil && o.slack > 0:
		o.compareTimes(x.Time, y.Time)
	case (x == nil) != (y == nil):
		// A marking comes a little before the invalidation or, for code that was invalid already, long after it.
	case c.Invalidation != nil && d.Invalidation != nil:
		o.compareTimes(c.Invalidation.Time, d.Invalidation.Time)
	case c.Invalidation != nil:
		o.compareTimes(c.Invalidation.Time, fatalTrapTime(d))
	case d.Invalidation != nil:
		o.compareTimes(fatalTrapTime(c), d.Invalidation.Time)
	}
}

func failedDependency(c *jit.Compilation) *jit.FailedDependency {
	if c.Invalidation == nil {
		return nil
	}
	return c.Invalidation.Dependency
}

func (o *overlap) compareTimes(s, t time.Duration) {
	if s != jit.Unknown && t != jit.Unknown {
		o.timed++
		if (s - t - o.skew).Abs() <= o.slack {
			o.simultaneous++
		}
	}
}

func fatalTrapTime(c *jit.Compilation) time.Duration {
	if trap := fatalTrap(c); trap != nil {
		return trap.Time
	}
	return jit.Unknown
}

// fatalTrap returns the first trap that invalidates the code at once, or nil.
func fatalTrap(c *jit.Compilation) *jit.FiredTrap {
	for i := range c.Traps {
		if action := c.Traps[i].Action; action != "none" && action != "maybe_recompile" {
			return &c.Traps[i]
		}
	}
	return nil
}

// conflict reports whether two records of one compile id can't be of the same compilation.
func conflict(c, d *jit.Compilation) bool {
	// The recorder of JDK 11 gives a lambda's class a hash code where logs have its address.
	if c.Method != nil && d.Method != nil && !c.Method.SameAcrossLogs(*d.Method) &&
		(!c.Recorded && !d.Recorded || c.Method.StableName() != d.Method.StableName()) {
		return true
	}
	return settledTier(c) && settledTier(d) && c.Tier != d.Tier || c.Address != 0 && d.Address != 0 && c.Address != d.Address
}

// outOfOrder reports whether one record of a compile id has its code end before the other has it start.
func (o *overlap) outOfOrder(c, d *jit.Compilation) bool {
	slack := max(o.slack, timeSlack)
	return endsBeforeStart(c, d, slack-o.skew) || endsBeforeStart(d, c, slack+o.skew)
}

// settledTier reports whether the tier is known and final: it can change while a task waits.
func settledTier(c *jit.Compilation) bool {
	return c.Tier != jit.Unknown && c.State != jit.Waiting && c.State != jit.Dropped
}

func endsBeforeStart(c, d *jit.Compilation, slack time.Duration) bool {
	before := func(t time.Duration) bool { return t != jit.Unknown && d.Started != jit.Unknown && t+slack < d.Started }
	end, _ := c.End()
	return before(end) || len(c.Traps) > 0 && before(c.Traps[0].Time)
}

// treesConflict reports whether two sure trees give one of the root's calls opposite outcomes.
func treesConflict(s, t *jit.Tree) bool {
	if s == nil || t == nil || s.Uncertain != "" || t.Uncertain != "" {
		return false
	}
	for i := range min(len(s.Calls), len(t.Calls)) {
		c, d := &s.Calls[i], &t.Calls[i]
		if c.BCI == d.BCI && c.Late != jit.Late && d.Late != jit.Late && c.Outcome != d.Outcome &&
			c.Callee != nil && d.Callee != nil && c.Callee.SameAcrossLogs(*d.Callee) {
			return true
		}
	}
	return false
}
