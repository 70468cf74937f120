package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// existingTarget returns the target that a decision follows up on, or nil if it is the first about a new target.
func (s *site) existingTarget(at int, d jit.Decision, m *message) *target {
	if len(s.targets) == s.first {
		return nil
	}
	s.swapInUnbound(d, m)
	last := &s.targets[len(s.targets)-1]
	same := last.Callee == d.Callee
	var continues bool
	switch {
	case d.Verdict == jit.Note:
		if t := s.findOpenTarget(d.Callee, func(t *target) bool { return t.Outcome == jit.Inlined && t.Late != jit.Late }); t != nil && m.Late {
			return t
		}
		// A note on a call that was bound late names the declared method, whichever target it is about.
		if n := len(s.targets); n-s.first > 1 && last.Late == jit.Late && m.Late && s.targets[n-2].followUp != jit.MayBindLate {
			return &s.targets[n-2]
		}
		continues = true
	case last.followUp == jit.FallsBack:
		continues = true
	case last.followUp == jit.MayBindLate:
		continues = last.Callee.Name == d.Callee.Name && m.text != virtualCall && (m.Sequel == jit.MayBindLate || s.mayBeLate(at))
	case last.followUp == jit.MayResolve:
		continues = !s.mixed || m.Sequel != jit.MayResolve
	case d.Verdict == jit.Replaced, m.Sequel == jit.FallsBack:
		return s.findOpenTarget(d.Callee, func(t *target) bool { return t.Outcome != jit.Intrinsic })
	case s.task.Compiler == jit.C1:
		continues = same
	default:
		// Two receivers can share a method, but then they are seldom judged differently.
		continues = same && !s.mixed && (m.Late || last.Outcome == jit.Inlined && d.Verdict == jit.Refused && last.Profile != nil)
	}
	if !continues {
		return nil
	}
	return last
}

// mayBeLate reports whether an event can be about a late binding. From JDK 25, the rest of its line would say so.
func (s *site) mayBeLate(at int) bool {
	return s.version.Min < firstWithLateNotes || s.streamed ||
		slices.ContainsFunc(s.lineAt(at), func(e event) bool { return e.kind != moreProfile && s.messages[e.detail].Late })
}

// virtualCall is the refusal that each copy of a virtual call begins with.
const virtualCall = "virtual call"

// swapInUnbound swaps an undecided copy of a virtual call into the last place, if C2 has already tried to bind the
// last one. C2 parses a loop's head more than once, and binds the copies only after parsing them all.
func (s *site) swapInUnbound(d jit.Decision, m *message) {
	last := &s.targets[len(s.targets)-1]
	tried := last.virtual && (last.Late == jit.Late || last.Reason() == m.text)
	if !tried || m.text == virtualCall || d.Verdict == jit.Note || d.Verdict == jit.Replaced || m.Sequel == jit.FallsBack {
		return
	}
	for i := s.first; i < len(s.targets)-1; i++ {
		if t := &s.targets[i]; t.followUp == jit.MayBindLate && t.Callee.Name == d.Callee.Name && t.Reason() != m.text {
			*t, *last = *last, *t
			return
		}
	}
}

// findOpenTarget returns the last target, or else the other target of its bimorphic site, if it has this callee and
// satisfies open. Otherwise it returns nil.
func (s *site) findOpenTarget(callee *jvm.Method, open func(*target) bool) *target {
	n := len(s.targets)
	for i := n - 1; i >= max(s.first, n-2); i-- {
		if t := &s.targets[i]; t.Callee == callee && open(t) && (i == n-1 || shareProfile(t, &s.targets[n-1])) {
			return t
		}
	}
	return nil
}
