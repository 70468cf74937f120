package jit

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

// The Vector API does all its work through the methods of this class, each of which has a scalar loop to fall back on.
const vectorSupport = "jdk.internal.vm.vector.VectorSupport"

// failedVectorAttempts returns how often C2 tried its intrinsic for a call of the Vector API and could not use it.
func (c *Call) failedVectorAttempts() (n int) {
	if c.Callee == nil || c.Callee.Class != vectorSupport {
		return 0
	}
	// Text reports each failure. LogCompilation has a <late_inline> for each attempt, and nothing more if that fails.
	revisits, refused := 0, false
	for _, d := range c.Decisions {
		switch {
		case strings.HasPrefix(d.Message, "failed to inline (intrinsic"):
			n++
		case d.Message == "late inline":
			revisits++
		case d.Verdict == Refused && d.Message == "":
			refused = true
		}
	}
	if c.Outcome == Intrinsic {
		revisits--
	}
	if refused {
		n = max(n, revisits)
	}
	return n
}

// FallsBackToScalar reports whether the call is an operation of the Vector API that C2 tried and failed to turn into
// vector instructions.
func (c *Call) FallsBackToScalar() bool {
	return c.Outcome != Intrinsic && c.failedVectorAttempts() > 0
}

// VectorReasons returns the lines of -XX:+PrintIntrinsics that say why the call falls back to scalar code.
func (c *Call) VectorReasons() []Decision {
	return lists.Filter(c.Decisions, func(d Decision) bool { return strings.HasPrefix(d.Message, "** ") })
}

// Unsupported reports whether one of PrintIntrinsics' reasons is that C2 has no instructions for an operation. Unlike
// a missing constant, that holds in every compilation and on every attempt.
func (d Decision) Unsupported() bool {
	return strings.Contains(d.Message, "not supported") || strings.Contains(d.Message, "does not support")
}

// WithVectorReasons returns the tree with a compilation's reasons added to the calls that they are sure to be about.
// C2 prints them apart from the tree, and names no call. The tree itself, which may be nil, is not changed.
func (t *Tree) WithVectorReasons(reasons []Decision) *Tree {
	if len(reasons) == 0 {
		return t
	}
	fallbacks, overcome := 0, 0
	for _, call := range t.All() {
		switch {
		case call.FallsBackToScalar():
			fallbacks++
		case call.failedVectorAttempts() > 0:
			overcome++
		}
	}
	if overcome > 0 && len(reasons) > 1 {
		reasons = lists.Filter(reasons, Decision.Unsupported)
	}
	if fallbacks == 0 || len(reasons) == 0 || fallbacks > 1 && len(reasons) > 1 {
		return t
	}
	with := *t
	with.Calls = withNotes(t.Calls, reasons)
	return &with
}

func withNotes(calls []Call, reasons []Decision) []Call {
	calls = slices.Clone(calls)
	for i := range calls {
		call := &calls[i]
		call.Calls = withNotes(call.Calls, reasons)
		if call.FallsBackToScalar() && len(call.VectorReasons()) == 0 {
			call.Decisions = slices.Concat(call.Decisions, reasons)
		}
	}
	return calls
}
