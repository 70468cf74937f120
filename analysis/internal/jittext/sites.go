package jittext

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// target is a jit.Call in the making.
type target struct {
	jit.Call
	callee int32
	// caller is the method that makes the call, where JDK 25 names it before a receiver profile.
	caller *jvm.Method
	// sequel is that of the last decision.
	sequel jit.Sequel
	// virtual is set once the site has been refused as a virtual call.
	virtual bool
	// body holds the calls in the callee.
	body []target
}

// resolve turns sibling lines into targets. They are mixed if they are the callees of two methods in one list, and
// then they stay in the order of printing.
func (b *builder) resolve(lines []*node, mixed bool) []target {
	lines = closeGaps(lines)
	if len(lines) == 0 {
		return nil
	}
	byBCI := func(x, y *node) int { return cmp.Compare(b.events[x.at].bci, b.events[y.at].bci) }
	if !mixed && !slices.IsSortedFunc(lines, byBCI) {
		slices.SortStableFunc(lines, byBCI)
	}
	targets := b.targets.take(len(lines) + 2)[:0] // from JDK 25 a line can hold several
	for len(lines) > 0 {
		n := 1
		for n < len(lines) && b.sameSite(lines[0], lines[n]) {
			n++
		}
		s := site{builder: b, targets: targets, first: len(targets), mixed: mixed}
		for _, line := range lines[:n] {
			s.read(line)
		}
		targets, lines = s.targets, lines[n:]
	}
	return targets
}

// closeGaps lifts the lines whose parent was never printed to the level above.
func closeGaps(lines []*node) []*node {
	if !slices.ContainsFunc(lines, func(n *node) bool { return n.at == gap }) {
		return lines
	}
	var closed []*node
	for _, n := range lines {
		if n.at != gap {
			closed = append(closed, n)
			continue
		}
		for _, orphan := range closeGaps(n.children) {
			orphan.moved = true
			closed = append(closed, orphan)
		}
	}
	return closed
}

// site gathers the lines about one bci.
type site struct {
	*builder
	// targets[first:] are the site's.
	targets []target
	first   int
	mixed   bool
}

func (s *site) read(line *node) {
	before := len(s.targets)
	var receivers []receiver
	var caller *jvm.Method
	for i := int(line.at); i == int(line.at) || i < len(s.events) && s.events[i].kind.continues(); i++ {
		if e := &s.events[i]; e.kind == moreProfile {
			receivers, caller = append(receivers, s.receivers[e.detail]), s.callees[e.callee].method
		} else {
			s.profile(receivers, caller)
			receivers = nil
			s.decide(e, line)
		}
	}
	for _, at := range line.profiles {
		receivers = append(receivers, s.receivers[s.events[at].detail])
	}
	s.profile(receivers, caller)
	if len(line.children) > 0 {
		s.fill(line, max(len(s.targets)-before, len(receivers)))
	}
}

// decide adds a decision to the target that it is about, which may be a new one.
func (s *site) decide(e *event, line *node) {
	m, c := &s.messages[e.detail], s.callees[e.callee]
	d := jit.Decision{Callee: c.method, Message: m.text, Verdict: m.Verdict, At: s.file.At(e.offset)}
	if !m.known && m.Verdict == jit.Note && !m.Late && e.kind == callLine {
		// A message that is new to us inlined its callee if lines follow below it, or if refusals say that they are.
		d.Verdict = jit.Refused
		if len(line.children) > 0 || s.version.Min > lastWithBareRefusal && !s.streamed {
			d.Verdict = jit.Accepted
		}
	}
	t := s.revisited(d, m)
	if t == nil {
		s.targets = append(s.targets, target{Call: jit.Call{
			BCI: e.bci, Count: jit.Unknown, Weight: jit.Unknown, Receiver: jit.Unknown, ParentInferred: line.moved,
		}})
		t = &s.targets[len(s.targets)-1]
		if s.version.Min >= firstWithLateNotes && !s.streamed {
			t.Late = jit.OnTime
		}
	}
	t.Decisions = s.decisions.extend(t.Decisions, d)
	if m.Late {
		t.Late = jit.Late
	}
	if d.Verdict != jit.Note || t.Callee == nil {
		t.Callee, t.Size, t.callee = c.method, c.size, e.callee
		t.Outcome = outcome(d.Verdict, m.Sequel, t.virtual)
		t.sequel, t.virtual = m.Sequel, t.virtual || m.Sequel == jit.MayBindLate
	}
}

func outcome(verdict jit.Verdict, sequel jit.Sequel, wasVirtual bool) jit.Outcome {
	switch {
	case verdict == jit.Accepted:
		return jit.Inlined
	case verdict == jit.Replaced:
		return jit.Intrinsic
	case sequel == jit.BoundLate, wasVirtual && verdict == jit.Refused && sequel != jit.MayBindLate:
		return jit.Devirtualized
	}
	return jit.NotInlined
}

// revisited returns the target whose story a decision goes on with, or nil if it is about a further target.
func (s *site) revisited(d jit.Decision, m *message) *target {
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
		if n := len(s.targets); n-s.first > 1 && last.Late == jit.Late && m.Late {
			return &s.targets[n-2]
		}
		goesOn = true
	case last.sequel == jit.FallsBack:
		goesOn = true
	case last.sequel == jit.MayBindLate:
		goesOn = last.Callee.Name == d.Callee.Name && m.text != virtualCall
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

// profile gives the latest targets their receivers, which are printed in the opposite order.
func (s *site) profile(receivers []receiver, caller *jvm.Method) {
	for ; len(receivers) > 0; receivers = receivers[min(2, len(receivers)):] {
		pair := receivers[:min(2, len(receivers))]
		p := &jit.Profile{Total: pair[0].total}
		for _, r := range slices.Backward(pair) {
			p.Receivers = append(p.Receivers, jit.Receiver{Class: r.class, Count: r.count})
		}
		own := s.targets[max(s.first, len(s.targets)-2):]
		// With one receiver, a second target is one that C2 considered and dropped.
		if len(own) == 2 && (own[0].Profile != nil || len(pair) == 1 && (own[1].Outcome == jit.Inlined || own[0].Callee.Name != own[1].Callee.Name)) {
			own = own[1:]
		}
		for i := range own {
			if own[i].Profile == nil {
				own[i].Profile, own[i].Count, own[i].caller = p, int32(p.Total), caller
				if i < len(pair) {
					own[i].Receiver = int8(i)
				}
			}
		}
	}
}

// fill gives the lines below a line to the inlined targets that have no body yet. In a mixed list only the line's
// own targets, of which there are count, are in question.
func (s *site) fill(line *node, count int) {
	if s.version.Min >= firstWithLateNotes && !s.streamed {
		if owners := s.inParseOrder(s.targets[s.first:]); len(owners) > 1 {
			s.shareSorted(s.resolve(line.children, true), owners)
			return
		}
	}
	from := max(s.first, len(s.targets)-4)
	if s.mixed && !s.streamed && s.targets[len(s.targets)-1].Profile == nil {
		from = max(from, len(s.targets)-max(count, 1))
	}
	var owners []*target
	for i := len(s.targets) - 1; i >= from && len(owners) < 2; i-- {
		if t := &s.targets[i]; t.Outcome == jit.Inlined && t.body == nil {
			owners = append(owners, t)
		}
	}
	switch len(owners) {
	case 0:
		last := &s.targets[len(s.targets)-1]
		last.body = append(last.body, s.resolve(line.children, false)...)
	case 1:
		owners[0].body = s.resolve(line.children, false)
	default:
		s.shareInOrder(s.bySite(s.resolve(line.children, true)), owners[0], owners[1])
	}
}

// sorted returns finished calls in the order of a jit.Tree.
func (b *builder) sorted(targets []target) []jit.Call {
	if len(targets) == 0 {
		return nil
	}
	calls := b.calls.take(len(targets))
	ordered := true
	for i := range targets {
		calls[i] = targets[i].Call
		calls[i].Calls = b.sorted(targets[i].body)
		ordered = ordered && (i == 0 || calls[i-1].BCI <= calls[i].BCI)
	}
	if !ordered {
		slices.SortStableFunc(calls, func(x, y jit.Call) int { return cmp.Compare(x.BCI, y.BCI) })
	}
	return calls
}
