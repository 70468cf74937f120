package jittext

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// revisited returns the target whose story a decision goes on with, or nil if it is about a further target.
func (s *site) revisited(at int, d jit.Decision, m *message) *target {
	if len(s.targets) == s.first {
		return nil
	}
	s.turnToUnbound(d, m)
	last := &s.targets[len(s.targets)-1]
	same := last.Callee == d.Callee
	var goesOn bool
	switch {
	case d.Verdict == jit.Note:
		if t := s.awaiting(d.Callee, func(t *target) bool { return t.Outcome == jit.Inlined && t.Late != jit.Late }); t != nil && m.Late {
			return t
		}
		// A note on a call that was bound late names the declared method, whichever target it is about.
		if n := len(s.targets); n-s.first > 1 && last.Late == jit.Late && m.Late && s.targets[n-2].sequel != jit.MayBindLate {
			return &s.targets[n-2]
		}
		goesOn = true
	case last.sequel == jit.FallsBack:
		goesOn = true
	case last.sequel == jit.MayBindLate:
		goesOn = last.Callee.Name == d.Callee.Name && m.text != virtualCall && (m.Sequel == jit.MayBindLate || s.mayBeLate(at))
	case last.sequel == jit.MayResolve:
		goesOn = !s.mixed || m.Sequel != jit.MayResolve
	case d.Verdict == jit.Replaced, m.Sequel == jit.FallsBack:
		return s.awaiting(d.Callee, func(t *target) bool { return t.Outcome != jit.Intrinsic })
	case s.task.Compiler == jit.C1:
		goesOn = same
	default:
		// Two receivers can share a method, but then they are seldom judged differently.
		goesOn = same && !s.mixed && (m.Late || last.Outcome == jit.Inlined && d.Verdict == jit.Refused && last.Profile != nil)
	}
	if !goesOn {
		return nil
	}
	return last
}

// mayBeLate reports whether an event can be about a late binding. From JDK 25, the rest of its line would say so.
func (s *site) mayBeLate(at int) bool {
	if s.version.Min < firstWithLateNotes || s.streamed {
		return true
	}
	for i := at; i == at || i < len(s.events) && s.events[i].kind.continues(); i++ {
		if e := &s.events[i]; e.kind != moreProfile && s.messages[e.detail].Late {
			return true
		}
	}
	return false
}

// virtualCall is the refusal that each copy of a virtual call begins with.
const virtualCall = "virtual call"

// turnToUnbound makes another copy of a virtual call the last target, if the last has had its turn at being bound.
// C2 parses a loop's head more than once, and tries to bind the copies only after it has parsed them all.
func (s *site) turnToUnbound(d jit.Decision, m *message) {
	last := &s.targets[len(s.targets)-1]
	hadTurn := last.virtual && (last.Late == jit.Late || last.Reason() == m.text)
	if !hadTurn || m.text == virtualCall || d.Verdict == jit.Note || d.Verdict == jit.Replaced || m.Sequel == jit.FallsBack {
		return
	}
	for i := s.first; i < len(s.targets)-1; i++ {
		if t := &s.targets[i]; t.sequel == jit.MayBindLate && t.Callee.Name == d.Callee.Name && t.Reason() != m.text {
			*t, *last = *last, *t
			return
		}
	}
}

// awaiting returns the last target, or else its bimorphic partner, if it has a callee and is open to a decision.
func (s *site) awaiting(callee *jvm.Method, open func(*target) bool) *target {
	n := len(s.targets)
	for i := n - 1; i >= max(s.first, n-2); i-- {
		if t := &s.targets[i]; t.Callee == callee && open(t) && (i == n-1 || s.together(t, &s.targets[n-1])) {
			return t
		}
	}
	return nil
}
