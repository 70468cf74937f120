package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// c2Overlaps reports whether a C2 compilation starts before another is installed.
func (rb *runBuilder) c2Overlaps() bool {
	var busyUntil int32
	for _, t := range rb.tasks {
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
func (rb *runBuilder) c2PrintsEarly() bool {
	early, installs := 0, 0
	for _, t := range rb.tasks {
		if t.Compiler == jit.C2 && t.installedAt > 0 {
			installs++
			if slices.ContainsFunc(rb.events[t.startedAt:t.installedAt], func(e event) bool { return e.compiler == jit.C2 }) {
				early++
			}
		}
	}
	return early > 1 && 4*early > installs
}

// findWhenC2Prints allows for the two kinds of text in which C2's lines precede the installation: JDK 8's trees,
// and the lines of -Xlog without decorators, which are its default from JDK 24.
func (rb *runBuilder) findWhenC2Prints(early bool) {
	newest := rb.version().Max
	if newest == 0 || newest > lastLikeJDK8 && (!early || !rb.padded) {
		rb.streamed = early
		return
	}
	for _, t := range rb.tasks {
		if early && t.installedAt != 0 && t.closedAt == 0 {
			t.closedAt = t.installedAt
		}
		t.installedAt = 0
	}
}

// markC2Trees marks the line before each nested C2 line as C2's too, since C2 writes a tree in one piece. If that
// line can't be C2's, the tree interrupted the indentation of a C1 line, which is repaired.
func (rb *runBuilder) markC2Trees() {
	for i := len(rb.events) - 1; i > 0; i-- {
		e := &rb.events[i]
		if e.compiler != jit.C2 || e.kind == callLine && rb.depth(e) <= 0 {
			continue
		}
		before := i - 1
		for before > 0 && rb.events[before].kind.continues() {
			before--
		}
		switch b := &rb.events[before]; {
		case (b.kind == callLine || b.kind == profileLine) && b.compiler != jit.C1 && e.column-b.column < c1FirstWrite:
			b.compiler = jit.C2
		case e.kind == callLine && e.column-rb.rootColumn >= c1FirstWrite:
			rb.moveIndentToC1Line(i)
		}
	}
}

// moveIndentToC1Line moves the surplus indentation of a C2 line to the later C1 line that it belongs to.
func (rb *runBuilder) moveIndentToC1Line(at int) {
	const reach = 2000
	surplus := rb.events[at].column - rb.rootColumn
	for i := at + 1; i < min(len(rb.events), at+reach); i++ {
		if e := &rb.events[i]; e.kind == callLine && (e.compiler == jit.C1 || e.column < rb.rootColumn) {
			e.column += surplus
			rb.events[at].column = rb.rootColumn
			return
		}
	}
}
