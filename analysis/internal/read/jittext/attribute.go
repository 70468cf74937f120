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
	n.claims = emptied(n.claims, len(n.events))
	if n.threaded {
		n.attributeByThread()
	} else {
		n.findInstalls()
		n.attributeByWording()
	}
	n.dealOut()
}

// claim is an inlining line and its owner, as indexes of the events and of workspace.mentioned.
type claim struct{ at, task int32 }

func (n *run) claim(t *task, at int32) {
	n.claims = append(n.claims, claim{at, t.index})
	t.claimed, t.lastLine = t.claimed+1, at
}

// dealOut turns the claims into each task's lines, which are cut from one list now that their numbers are known.
func (n *run) dealOut() {
	n.lines = emptied(n.lines, len(n.claims))
	free := n.lines
	for _, t := range n.mentioned {
		t.lines, free = free[:0:t.claimed], free[t.claimed:t.claimed]
	}
	for _, c := range n.claims {
		t := n.mentioned[c.task]
		t.lines = append(t.lines, c.at)
	}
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
				n.claim(t, at)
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

// succession is a method's latest C1 compilation, and the C2 compilation that is to replace it.
type succession struct {
	old, next *task
	// alive counts the C1 compilations that have not been invalidated.
	alive int32
}

// findInstalls notes when each C2 compilation was installed, which shows as the end of the C1 code that it
// replaces. It also closes that C1 compilation, which was finished before C2 took the method on.
func (n *run) findInstalls() {
	n.successions.reset(len(n.callees))
	for i := range n.events {
		if n.events[i].kind != headerLine {
			continue
		}
		h := &n.headers[n.events[i].detail]
		t, s := n.mentioned[h.task], n.successions.get(h.callee)
		switch {
		case t.OSR || t.Native || t.startedAt == jit.Unknown:
		case t.startedAt == int32(i) && t.Compiler == jit.C1:
			s = succession{old: t, alive: s.alive + 1}
		case t.startedAt == int32(i) && s.old != nil:
			// Two live C1 versions, or a second successor, mean overloads of one size, which can't be told apart.
			if s.alive > 1 || s.next != nil {
				s.old, s.next = nil, nil
			} else if s.next = t; s.old.closedAt == 0 {
				s.old.closedAt = int32(i)
			}
		case h.meaning == invalidated && t.Compiler == jit.C1 && t.Invalidation.At.Offset == n.events[i].offset:
			s.alive--
			if t.closedAt == 0 {
				t.closedAt = int32(i)
			}
			if s.old == t {
				if s.next != nil && s.next.State == jit.Installed {
					s.next.installedAt = int32(i)
				}
				s.old, s.next = nil, nil
			}
		}
		n.successions.set(h.callee, s)
	}
}
