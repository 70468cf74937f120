package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// c2Overlaps reports whether a C2 compilation starts before another is installed.
func (n *run) c2Overlaps() bool {
	var busyUntil int32
	for _, t := range n.tasks {
		if t.Compiler == jit.C2 {
			if t.startedAt < busyUntil {
				return true
			}
			busyUntil = max(t.installedAt, t.closedAt)
		}
	}
	return false
}

// c2PrintsEarly reports whether C2's lines mostly come before the code is installed.
func (n *run) c2PrintsEarly() bool {
	early, installs := 0, 0
	for _, t := range n.tasks {
		if t.Compiler == jit.C2 && t.installedAt > 0 {
			installs++
			if slices.ContainsFunc(n.events[t.startedAt:t.installedAt], func(e event) bool { return e.compiler == jit.C2 }) {
				early++
			}
		}
	}
	return early > 1 && 4*early > installs
}

// findWhenC2Prints allows for the two kinds of text in which C2's lines precede the installation: JDK 8's trees,
// and the lines of -Xlog without decorators, which are its default from JDK 24.
func (n *run) findWhenC2Prints(early bool) {
	newest := n.version().Max
	if newest == 0 || newest > lastLikeJDK8 && (!early || !n.padded) {
		n.streamed = early
		return
	}
	for _, t := range n.tasks {
		if early && t.installedAt != 0 && t.closedAt == 0 {
			t.closedAt = t.installedAt
		}
		t.installedAt = 0
	}
}

// markC2Trees uses the fact that C2 writes a tree in one piece: the line before a nested line of C2's is C2's too.
// Where that can't be, the tree has landed in the indentation of a C1 line, and the blanks are given back.
func (n *run) markC2Trees() {
	for i := len(n.events) - 1; i > 0; i-- {
		e := &n.events[i]
		if e.compiler != jit.C2 || e.kind == callLine && n.depth(e) <= 0 {
			continue
		}
		before := i - 1
		for before > 0 && n.events[before].kind.continues() {
			before--
		}
		switch b := &n.events[before]; {
		case (b.kind == callLine || b.kind == profileLine) && b.compiler != jit.C1 && e.column-b.column < firstPiece:
			b.compiler = jit.C2
		case e.kind == callLine && e.column-n.column >= firstPiece:
			n.returnBlanks(i)
		}
	}
}

func (n *run) returnBlanks(at int) {
	const reach = 2000
	surplus := n.events[at].column - n.column
	for i := at + 1; i < min(len(n.events), at+reach); i++ {
		if e := &n.events[i]; e.kind == callLine && (e.compiler == jit.C1 || e.column < n.column) {
			e.column += surplus
			n.events[at].column = n.column
			return
		}
	}
}
