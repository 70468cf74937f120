package jit

import "time"

// Coverage is what the files behind a Log are able to show. It tells an event that didn't happen from one that
// wasn't logged.
type Coverage struct {
	// From and To bound the time that is covered, counted from the JVM's start. They are Unknown without times.
	From, To time.Duration
	// MidRun is set where the log is known to begin after the JVM did.
	MidRun bool
	End    End

	// These say how many of the events between From and To are reported.
	Compilations, Invalidations, Traps Extent
	// Descriptors is set where methods have theirs, and CallCounts where calls have the profile's counts.
	Descriptors, CallCounts bool
	// Dependencies is set where failed dependencies are reported.
	Dependencies bool
	// Snapshot is set where the only files are crash files and code lists, which have little of the run's history.
	Snapshot bool
	// Recording is set where the only files are Flight Recorder files, which have no event for an invalidation.
	Recording bool
	// LastTrapsOnly is set where the only traps are the last few, which a crash file keeps.
	LastTrapsOnly bool
	// RecordedTrapsOnly is set where only a Flight Recorder file has traps, and other logs cover more of the run.
	RecordedTrapsOnly bool
	// RecordedFrom and RecordedTo bound that file's time.
	RecordedFrom, RecordedTo time.Duration
}

// logsTraps reports whether traps were logged as they fired, so that code without one is unlikely to have had any.
func (c Coverage) logsTraps() bool {
	return c.Traps != Unreported && !c.LastTrapsOnly && !c.RecordedTrapsOnly
}

// logsTrapsAt is logsTraps for one moment.
func (c Coverage) logsTrapsAt(t time.Duration) bool {
	return c.logsTraps() || c.RecordedTrapsOnly && c.RecordedFrom <= t && t <= c.RecordedTo
}

// Extent says how many of the events of one kind a log reports.
type Extent uint8

// The extents, in rising order.
const (
	Unreported Extent = iota // none, whether or not there were any
	Partial                  // some may be missing
	Complete                 // every one
)

func (e Extent) String() string { return [...]string{"unreported", "partial", "complete"}[e] }

// End says how a log ends.
type End uint8

// The ends. Where the logs of a run differ, the run has the one that comes last here.
const (
	EndUnknown End = iota // nothing tells, as in most text
	Cut                   // the JVM was killed or is still running, or the file is cut off
	Closed                // the JVM closed the log as it ended, which looks the same for System.exit and for a crash
	CleanExit             // the program came to its end, and the JVM shut down
)

func (e End) String() string { return [...]string{"unknown", "cut", "closed", "clean exit"}[e] }

// Coverage returns what the log is able to show. For a Log that was built by hand and declares nothing, it goes by
// what the log holds, and takes a compilation with Annotations to be from a whole LogCompilation file.
func (l *Log) Coverage() Coverage {
	if l.Declared != nil {
		return *l.Declared
	}
	var covered Coverage
	covered.From, covered.To = l.Span()
	for _, c := range l.Compilations {
		if c.Annotations != nil {
			covered.Compilations, covered.Invalidations, covered.Traps = Complete, Complete, Complete
			covered.Descriptors, covered.CallCounts = true, true
			break
		}
		covered.Compilations = Partial
		if c.Invalidation != nil {
			covered.Invalidations = Partial
		}
		if len(c.Traps) > 0 {
			covered.Traps = Partial
		}
	}
	return covered
}

// Span returns the times of the first and the last start, trap or invalidation, or Unknown.
func (l *Log) Span() (first, last time.Duration) {
	first, last = Unknown, Unknown
	include := func(t time.Duration) { first, last = earliest(first, t), max(last, t) }
	for _, c := range l.Compilations {
		include(c.Started)
		if c.Invalidation != nil {
			include(c.Invalidation.Time)
		}
		for i := range c.Traps {
			include(c.Traps[i].Time)
		}
	}
	return first, last
}

// earliest is min for times that may be Unknown, which is the greatest as an unsigned number.
func earliest(a, b time.Duration) time.Duration { return time.Duration(min(uint64(a), uint64(b))) }

// mergeCoverage returns what two logs of one run cover together.
func mergeCoverage(a, b Coverage) *Coverage {
	both := &Coverage{
		From: earliest(a.From, b.From), To: max(a.To, b.To), MidRun: a.MidRun && b.MidRun, End: max(a.End, b.End),
		Descriptors: a.Descriptors || b.Descriptors, CallCounts: a.CallCounts || b.CallCounts,
		Dependencies: a.Dependencies || b.Dependencies,
	}
	both.Snapshot, both.Recording = a.Snapshot && b.Snapshot, a.Recording && b.Recording
	both.LastTrapsOnly = (a.LastTrapsOnly || b.LastTrapsOnly) && !a.logsTraps() && !b.logsTraps()
	switch {
	case a.RecordedTrapsOnly && !b.logsTraps():
		both.RecordedTrapsOnly, both.RecordedFrom, both.RecordedTo = true, a.RecordedFrom, a.RecordedTo
	case b.Recording && b.logsTraps() && !a.Recording && !a.logsTraps():
		both.RecordedTrapsOnly, both.RecordedFrom, both.RecordedTo = true, b.From, b.To
	}
	for _, one := range []Coverage{a, b} {
		most := Complete
		if one.MidRun && both.From+tick < one.From || one.End == Cut && one.To+tick < both.To {
			most = Partial // it says nothing of the time that only the other covers
		}
		both.Compilations = max(both.Compilations, min(one.Compilations, most))
		both.Invalidations = max(both.Invalidations, min(one.Invalidations, most))
		both.Traps = max(both.Traps, min(one.Traps, most))
	}
	return both
}

// concatCoverage returns what two pieces of a log cover. Another piece may be missing between them.
func concatCoverage(earlier, later Coverage) *Coverage {
	both := mergeCoverage(earlier, later)
	both.MidRun, both.End = earlier.MidRun, later.End
	both.Compilations, both.Invalidations = min(both.Compilations, Partial), min(both.Invalidations, Partial)
	both.Traps = min(both.Traps, Partial)
	return both
}
