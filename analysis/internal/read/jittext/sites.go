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
	// followUp says what can follow the last decision.
	followUp jit.Sequel
	// virtual is set once the site has been refused as a virtual call.
	virtual bool
	// body holds the calls in the callee.
	body []target
}

func newCall(bci int32) jit.Call {
	return jit.Call{BCI: bci, Count: jit.Unknown, Weight: jit.Unknown, Receiver: jit.Unknown}
}

// cutGroup splits a list that is not empty after the items that belong with its first.
func cutGroup[T any](items []T, together func(first, next *T) bool) (group, rest []T) {
	n := 1
	for n < len(items) && together(&items[0], &items[n]) {
		n++
	}
	return items[:n], items[n:]
}

// toTargets turns sibling lines into targets, sorted by bci. With mixed, the lines are the callees of two methods in
// one list, and keep the order of printing.
func (b *treeBuilder) toTargets(lines []*node, mixed bool) []target {
	lines = liftOrphans(lines)
	if len(lines) == 0 {
		return nil
	}
	byBCI := func(x, y *node) int { return cmp.Compare(b.events[x.at].bci, b.events[y.at].bci) }
	if !mixed && !slices.IsSortedFunc(lines, byBCI) {
		slices.SortStableFunc(lines, byBCI)
	}
	targets := b.targets.take(len(lines) + 2)[:0] // from JDK 25 a line can hold several
	for len(lines) > 0 {
		var group []*node
		group, lines = cutGroup(lines, func(x, y **node) bool { return b.sameSite(*x, *y) })
		s := site{treeBuilder: b, targets: targets, first: len(targets), mixed: mixed}
		for _, line := range group {
			s.read(line)
		}
		targets = s.targets
	}
	return targets
}

// liftOrphans replaces each placeholder for a parent that was never printed with its children, marked as moved.
func liftOrphans(lines []*node) []*node {
	if !slices.ContainsFunc(lines, func(n *node) bool { return n.at == missingLine }) {
		return lines
	}
	var closed []*node
	for _, n := range lines {
		if n.at != missingLine {
			closed = append(closed, n)
			continue
		}
		for _, orphan := range liftOrphans(n.children) {
			orphan.moved = true
			closed = append(closed, orphan)
		}
	}
	return closed
}

// site gathers the lines about one bci.
type site struct {
	*treeBuilder
	// targets[first:] are the site's.
	targets []target
	first   int
	mixed   bool
}

func (s *site) read(line *node) {
	before := len(s.targets)
	var receivers []receiver
	var caller *jvm.Method
	for i, e := range s.lineAt(int(line.at)) {
		if e.kind == moreProfile {
			receivers, caller = append(receivers, s.receivers[e.detail]), s.callees[e.callee].method
		} else {
			s.addReceivers(receivers, caller)
			receivers = nil
			s.addDecision(int(line.at)+i, line)
		}
	}
	for _, at := range line.profiles {
		receivers = append(receivers, s.receivers[s.events[at].detail])
	}
	s.addReceivers(receivers, caller)
	if len(line.children) > 0 {
		s.addBodies(line, max(len(s.targets)-before, len(receivers)))
	}
}

// addDecision adds an event's decision to the target that it is about, which may be a new one.
func (s *site) addDecision(at int, line *node) {
	e := &s.events[at]
	m, c := &s.messages[e.detail], s.callees[e.callee]
	d := jit.Decision{Callee: c.method, Message: m.text, Verdict: m.Verdict, At: s.file.At(e.offset)}
	if !m.known && m.Verdict == jit.Note && !m.Late && e.kind == callLine {
		// A message that is new to us inlined its callee if lines follow below it, or if refusals say that they are.
		d.Verdict = jit.Refused
		if len(line.children) > 0 || s.version.Min > lastWithBareRefusal && !s.streamed {
			d.Verdict = jit.Accepted
		}
	}
	t := s.existingTarget(at, d, m)
	if t == nil {
		s.targets = append(s.targets, target{Call: newCall(e.bci)})
		t = &s.targets[len(s.targets)-1]
		t.ParentInferred = line.moved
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
		t.followUp, t.virtual = m.Sequel, t.virtual || m.Sequel == jit.MayBindLate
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

// addReceivers gives the latest targets their receivers, which are printed in the opposite order.
func (s *site) addReceivers(receivers []receiver, caller *jvm.Method) {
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

// addBodies gives the lines below a line to the inlined targets that have no body yet. In a mixed list only the line's
// own targets, of which there are count, are in question.
func (s *site) addBodies(line *node, count int) {
	if s.version.Min >= firstWithLateNotes && !s.streamed {
		if owners := inParseOrder(s.targets[s.first:]); len(owners) > 1 {
			s.splitSortedCallees(s.toTargets(line.children, true), owners)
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
		last.body = append(last.body, s.toTargets(line.children, false)...)
	case 1:
		owners[0].body = s.toTargets(line.children, false)
	default:
		s.splitConsecutiveBodies(bySite(s.toTargets(line.children, true)), owners[0], owners[1])
	}
}

// toCalls converts targets and their bodies to calls, sorted by bci.
func (b *treeBuilder) toCalls(targets []target) []jit.Call {
	if len(targets) == 0 {
		return nil
	}
	calls, ordered := b.calls.take(len(targets)), true
	for i := range targets {
		calls[i] = targets[i].Call
		calls[i].Calls = b.toCalls(targets[i].body)
		ordered = ordered && (i == 0 || calls[i-1].BCI <= calls[i].BCI)
	}
	if !ordered {
		slices.SortStableFunc(calls, func(x, y jit.Call) int { return cmp.Compare(x.BCI, y.BCI) })
	}
	return calls
}
