package jittext

import (
	"github.com/hotlens/hotlens/analysis/jit"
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

// attribute gives each inlining line to a task.
func (n *run) attribute() {
	n.column = n.topColumn()
	for _, t := range n.tasks {
		t.column = n.column
	}
	if n.threaded {
		n.attributeByThread()
		return
	}
	n.findInstalls()
	n.attributeByWording()
}

// topColumn returns the column in which most compilations have their first call. That is 30, or 28 without tiers,
// unless the log has been re-indented.
func (n *run) topColumn() int32 {
	votes := map[int32]int{}
	best, first := int32(tieredColumn), false
	for i := range n.events {
		switch e := &n.events[i]; {
		case e.kind == headerLine && !first:
			first = n.headers[e.detail].meaning == starts
		case e.kind == callLine && first:
			first = false
			if votes[e.column]++; votes[e.column] > votes[best] || votes[e.column] == votes[best] && e.column < best {
				best = e.column
			}
		}
	}
	// A short log may open in mid-tree.
	if standard := int32(tieredColumn + n.margin); best > standard && votes[best] < 3 && (n.clock != jit.Unknown || n.hasColumn(standard)) {
		return standard
	}
	return best
}

func (n *run) hasColumn(column int32) bool {
	for i := range n.events {
		if n.events[i].kind == callLine && n.events[i].column == column {
			return true
		}
	}
	return false
}

func (n *run) depth(e *event) int { return int(e.column-n.column) >> 1 }

// attributeByThread gives a line to the compilation that its thread started last.
func (n *run) attributeByThread() {
	working := map[int32]*task{}
	orphans := map[int32][]int32{}
	var order []int32
	var thread int32
	var t *task
	for i := range n.events {
		e, at := &n.events[i], int32(i)
		if e.thread != thread {
			thread, t = e.thread, working[e.thread]
		}
		switch e.kind {
		case headerLine:
			if started := n.taskAt(at); started != nil {
				t, working[thread] = started, started
			}
		case callLine, profileLine:
			if t != nil {
				t.lines = append(t.lines, at)
				continue
			}
			if orphans[thread] == nil {
				order = append(order, thread)
			}
			orphans[thread] = append(orphans[thread], at)
		case damagedLine:
			if t != nil {
				t.uncertain = linesLost
			}
		default:
		}
	}
	for _, thread := range order {
		n.adopt(orphans[thread])
	}
}

// findInstalls notes when each C2 compilation was installed, which shows as the end of the C1 code that it
// replaces. It also closes that C1 compilation, which was finished before C2 took the method on.
func (n *run) findInstalls() {
	type succession struct{ old, next *task }
	latest := make(map[int32]succession, len(n.tasks))
	alive := make(map[int32]int32, len(n.tasks))
	for i := range n.events {
		if n.events[i].kind != headerLine {
			continue
		}
		h := &n.headers[n.events[i].detail]
		t, s := n.byID[h.id], latest[h.callee]
		switch {
		case t.OSR || t.Native || t.startedAt == jit.Unknown:
		case t.startedAt == int32(i) && t.Compiler == jit.C1:
			latest[h.callee] = succession{old: t}
			alive[h.callee]++
		case t.startedAt == int32(i) && s.old != nil:
			// Two live C1 versions, or a second successor, mean overloads of one size, which can't be told apart.
			if alive[h.callee] > 1 || s.next != nil {
				delete(latest, h.callee)
			} else if latest[h.callee] = (succession{s.old, t}); s.old.closedAt == 0 {
				s.old.closedAt = int32(i)
			}
		case h.meaning == invalidated && t.Compiler == jit.C1 && t.Invalidation.At.Offset == n.events[i].offset:
			alive[h.callee]--
			if t.closedAt == 0 {
				t.closedAt = int32(i)
			}
			if s.old == t {
				if s.next != nil && s.next.State == jit.Installed {
					s.next.installedAt = int32(i)
				}
				delete(latest, h.callee)
			}
		}
	}
}
