// Package aotlog reads what the JVM logs about an AOT cache besides its map: the resolve log, the classes that were
// left out, and a run's class loads. It also joins a resolve log to a map.
package aotlog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
)

const objectClass = "java.lang.Object"

// Log is what one JVM said.
type Log struct {
	// Pools holds the resolve log's entries by name, with no assets.
	Pools      []*aot.Pool
	Exclusions []aot.Exclusion
	Loads      []aot.Load
	Rejections []*aot.Rejection
	// Accepted, AcceptedAs and DefaultOnly are as in aot.Cache.
	Accepted, DefaultOnly source.Pos
	AcceptedAs            aot.Acceptance
	// LoneID is a number among the decorators that can be the pid or a thread id, or 0.
	LoneID int
	VM     jvm.VM
	// Training is set if the log is evidently a training run's.
	Training bool
	// Assembles is set if the JVM said that it opened a training run's configuration.
	Assembles bool
	Notices   []source.Notice

	// blocks holds the pools by their holder's name, which two loaders can share.
	blocks map[string][]*block
	// entries counts the lines of each state.
	entries [aot.Reverted + 1]int
	// attempted is set if the JVM resolved entries on purpose, and hasIndy if it kept a call site. A training run
	// does neither.
	attempted, hasIndy bool
	// lastPartialLine is a last line that has no line break, so a name at its end may be cut.
	lastPartialLine source.Pos
	// cut is set if the file is known to stop short.
	cut bool

	// dumps is set if the JVM wrote a cache or its configuration.
	dumps bool
	// logsDump is set if it logged the writing of a CDS archive, so that any class that it left out is named.
	logsDump bool
	assembly aot.Assembly
	// loadsBeforeDump counts the loads up to where the JVM runs Java code of its own for the dump, whose classes it
	// leaves out with no word. It is 0 if no line says where that is.
	loadsBeforeDump int

	unread scan.Evidence
}

// block is a pool, with what else its lines say of the holder.
type block struct {
	*aot.Pool
	// at is the line that opens the block. It is nowhere in JDK 21's logs and in filtered ones.
	at     source.Pos
	loader string
	supers []class
}

// class is a name with its loader, which is empty if unknown.
type class struct{ name, loader string }

// listsEveryClass reports whether the log seems to have a block for each class of its archive.
func (l *Log) listsEveryClass() bool {
	object := l.blocks[objectClass]
	return len(object) > 0 && object[0].at.Valid() && !l.cut
}

// LeadsTo reports whether later can be the next piece of a log that rotation cut.
func (l *Log) LeadsTo(later *Log) bool {
	if later.hasFirstLoad() && len(l.Loads) > 0 {
		return false
	}
	if len(l.Pools) == 0 || len(later.Pools) == 0 {
		return true
	}
	for name := range later.blocks {
		// A pool can lie across the cut, and a JVM writes none of the JDK's twice.
		if acrossCut := name == later.Pools[0].Holder && name == l.Pools[len(l.Pools)-1].Holder; !acrossCut &&
			len(l.blocks[name]) > 0 && strings.HasPrefix(name, "java.") {
			return false
		}
	}
	first := later.blocks[later.Pools[0].Holder][0]
	opened := first.at.Valid() || !l.opensBlocks()
	return !later.attempted && (opened || first.Holder == l.Pools[len(l.Pools)-1].Holder)
}

// Headless reports whether the log evidently lacks the first of its class loads or pools.
func (l *Log) Headless() bool {
	if len(l.Pools) > 0 {
		return l.opensBlocks() && !l.blocks[l.Pools[0].Holder][0].at.Valid()
	}
	return len(l.Loads) > 0 && !l.hasFirstLoad()
}

func (l *Log) hasFirstLoad() bool { return len(l.Loads) > 0 && l.Loads[0].Class == objectClass }

// opensBlocks reports whether a line announces each pool of a log that has some.
func (l *Log) opensBlocks() bool { return l.blocks[l.Pools[len(l.Pools)-1].Holder][0].at.Valid() }

// TellsOfClasses reports whether the log says what a cache holds or lacks, or how a JVM fared with it.
func (l *Log) TellsOfClasses() bool {
	return len(l.Exclusions)+len(l.Loads)+len(l.Rejections) > 0 || l.Accepted.Valid() || l.DefaultOnly.Valid() ||
		l.Assembly() != nil || l.logsDump
}

// TrainingLoads returns the class loads if they are all those of a training run.
func (l *Log) TrainingLoads() []aot.Load {
	if !l.Training || !l.hasFirstLoad() {
		return nil
	}
	return l.Loads[:cmp.Or(l.loadsBeforeDump, len(l.Loads))]
}

// ProductionLoads returns the class loads, unless they are those of a JVM that was making a cache.
func (l *Log) ProductionLoads() []aot.Load {
	if l.MakesCache() {
		return nil
	}
	return l.Loads
}

// MakesCache reports whether the log is that of a training run or an assembly.
func (l *Log) MakesCache() bool { return l.Training || l.Assembles || l.dumps }

func (l *Log) empty() bool {
	return len(l.blocks)+l.unread.Count == 0 && !l.attempted && !l.Assembles && !l.TellsOfClasses()
}

// Shortfall says what the log of a JVM that made a cache can't tell on its own, or nothing.
func (l *Log) Shortfall() string {
	switch {
	case l.MakesCache() && len(l.Loads) > 0:
		return "These classes were loaded in a training run or an assembly, so they give no hit rate. " +
			"For that, run with the finished cache and -Xlog:class+load."
	case l.Assembles && len(l.blocks)+len(l.Exclusions) == 0:
		return "This log of a cache's assembly names no class that was left out. " +
			"Classes can be left out in the training run already, so give that -Xlog:aot too."
	}
	return ""
}

func (l *Log) finish() {
	for _, pool := range l.Pools {
		sortSlots(pool.Slots)
	}
	l.Exclusions = MergeExclusions(l.Exclusions)
	// Assembly reverts a few entries in a thousand. A dynamic dump reverts many too, but has no java.lang.Object.
	if !l.attempted && len(l.blocks[objectClass]) > 0 && 4*l.entries[aot.Reverted] > l.entries[aot.Archived] {
		l.Training = true
	}
	if l.entries == [len(l.entries)]int{} && (len(l.Pools) > 0 || l.attempted) {
		l.Pools = nil
		l.warn(nil, "The resolve log doesn't say which entries were archived: it stops early, or its level is too low. "+
			"Assemble the cache with -Xlog:aot+resolve=trace (cds+resolve=trace up to JDK 24).")
	}
	if l.MakesCache() {
		l.Accepted, l.AcceptedAs, l.DefaultOnly = source.Pos{}, aot.NotAccepted, source.Pos{}
	}
	l.Rejections = MergeRejections(nil, l.Rejections)
	if len(l.Rejections) > 0 {
		said := l.Rejections[0].Messages
		l.warn(lists.Map(said, func(m aot.Message) source.Pos { return m.At }), "The JVM did not use its cache, and said: %q.", said[0].Text)
	}
	if l.unread.Count > 0 {
		l.warn(l.unread.Lines, "Left out %s of the resolve log that could not be understood.", scan.Counted(l.unread.Count, "line", "lines"))
	}
	if l.cut {
		l.warn([]source.Pos{l.lastPartialLine}, "The log is cut off in the middle of its last line, which was left out. "+
			"Everything before it was read.")
	}
}

func (l *Log) warn(lines []source.Pos, format string, args ...any) {
	l.Notices = append(l.Notices, source.Notice{Severity: source.Warning, Text: fmt.Sprintf(format, args...), Evidence: lines})
}

func sortSlots(slots []aot.Slot) {
	slices.SortStableFunc(slots, func(a, b aot.Slot) int {
		return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.RawIndex, b.RawIndex))
	})
}
