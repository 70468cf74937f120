package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Why a tree is uncertain.
const (
	howToBeSure = " For exact trees, use -XX:+LogCompilation, or -Xlog:jit+compilation=debug,jit+inlining=debug with the tid decorator."

	severalOwners = "Several compilations were in progress, and the text does not say which printed these lines." +
		howToBeSure + " -Xbatch or -XX:CICompilerCount=2 makes overlaps rare."
	linesLost = "Some lines near this tree could not be read, so calls may be missing or misplaced." + howToBeSure
	noHeaders = "No line says where one compilation ends and the next begins, so this tree may be part of one or a mix of several. " +
		"Add -XX:+PrintCompilation and -Xbatch." + howToBeSure
)

// assignLines gives each inlining line to the task that printed it.
func (rb *runBuilder) assignLines() {
	rb.onlyIntrinsics = rb.hasOnlyIntrinsics()
	rb.rootColumn = rb.findRootColumn()
	for _, t := range rb.tasks {
		t.rootColumn = rb.rootColumn
	}
	if rb.hasThreadIDs {
		rb.assignByThread()
	} else {
		rb.findInstalls()
		rb.assignWithoutThreads()
	}
}

// findRootColumn returns the column in which most compilations have their first call. That is 30, or 28 without tiers,
// unless the log has been re-indented.
func (rb *runBuilder) findRootColumn() int32 {
	votes := map[int32]int{}
	best, first := int32(tieredColumn), false
	for i := range rb.events {
		switch e := &rb.events[i]; {
		case e.kind == headerLine && !first:
			first = rb.headers[e.detail].kind == headerStart
		case e.kind == callLine && first:
			first = false
			if votes[e.column]++; votes[e.column] > votes[best] || votes[e.column] == votes[best] && e.column < best {
				best = e.column
			}
		}
	}
	if rb.onlyIntrinsics && len(votes) > 0 {
		return min(best, rb.standardColumn())
	}
	// A short log may open in mid-tree.
	if standard := int32(tieredColumn + rb.margin); best > standard && votes[best] < 3 && (rb.lastMillis != jit.Unknown || rb.hasColumn(standard)) {
		return standard
	}
	return best
}

// standardColumn returns where the JVM itself puts the outermost calls.
func (rb *runBuilder) standardColumn() int32 {
	if slices.ContainsFunc(rb.events, func(e event) bool { return e.kind == headerLine && rb.headers[e.detail].tier > 0 }) {
		return int32(tieredColumn + rb.margin)
	}
	return int32(untieredColumn + rb.margin)
}

func (rb *runBuilder) hasColumn(column int32) bool {
	return slices.ContainsFunc(rb.events, func(e event) bool { return e.kind == callLine && e.column == column })
}

func (rb *runBuilder) depth(e *event) int { return int(e.column-rb.rootColumn) >> 1 }

// assignByThread gives a line to the compilation that its thread started last.
func (rb *runBuilder) assignByThread() {
	working := map[int32]*task{}
	var orphans []int32
	var thread int32
	var t *task
	for i := range rb.events {
		e, at := &rb.events[i], int32(i)
		if e.thread != thread {
			thread, t = e.thread, working[e.thread]
		}
		switch e.kind {
		case headerLine:
			if started := rb.taskAt(at); started != nil {
				t, working[thread] = started, started
			}
		case callLine, profileLine:
			if t != nil {
				t.lines = append(t.lines, at)
			} else {
				orphans = append(orphans, at)
			}
		case damagedLine:
			if t != nil {
				t.uncertain = linesLost
			}
		default:
		}
	}
	for _, lines := range lists.GroupBy(orphans, func(at int32) int32 { return rb.events[at].thread }) {
		rb.addOrphanLines(lines)
	}
}

// replacement is a method's latest C1 compilation, and the C2 compilation that is to replace it.
type replacement struct {
	c1, c2 *task
	// liveC1 counts the C1 compilations that have not been invalidated.
	liveC1 int32
}

// findInstalls notes when each C2 compilation was installed, which shows as the end of the C1 code that it
// replaces. It also closes that C1 compilation, which was finished before C2 took the method on.
func (rb *runBuilder) findInstalls() {
	rb.replacements.reset(len(rb.callees))
	for i := range rb.events {
		if rb.events[i].kind != headerLine {
			continue
		}
		h := &rb.headers[rb.events[i].detail]
		t, s := rb.allTasks[h.task], rb.replacements.get(h.callee)
		switch {
		case t.OSR || t.Native || t.startedAt == jit.Unknown:
		case t.startedAt == int32(i) && t.Compiler == jit.C1:
			s = replacement{c1: t, liveC1: s.liveC1 + 1}
		case t.startedAt == int32(i) && s.c1 != nil:
			// Two live C1 versions, or a second successor, mean overloads of one size, which can't be told apart.
			if s.liveC1 > 1 || s.c2 != nil {
				s.c1, s.c2 = nil, nil
			} else if s.c2 = t; s.c1.closedAt == 0 {
				s.c1.closedAt = int32(i)
			}
		case h.kind == headerNotEntrant && t.Compiler == jit.C1 && t.Invalidation.At.Offset == rb.events[i].offset:
			s.liveC1--
			if t.closedAt == 0 {
				t.closedAt = int32(i)
			}
			if s.c1 == t {
				if s.c2 != nil && s.c2.State == jit.Installed {
					s.c2.installedAt = int32(i)
				}
				s.c1, s.c2 = nil, nil
			}
		}
		rb.replacements.set(h.callee, s)
	}
}
