package logcompilation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// MaxNesting is the deepest inlining that Read accepts. HotSpot's own limit is 100 levels.
const MaxNesting = 1000

// ErrTooDeep is the error for a task that goes past MaxNesting.
var ErrTooDeep = fmt.Errorf("methods are inlined more than %d levels deep, which no JVM does", MaxNesting)

// treeBuilder rebuilds one task's inline tree at a time from its tags. The methods that return a bool report whether
// the tag fitted the tree so far.
type treeBuilder struct {
	root *target
	// stack holds the methods being parsed, innermost last.
	stack []frame
	// attemptFailed is set when the compiler may start again from the root.
	attemptFailed bool
	late          lateInlines

	eliminated []jit.Annotation
	// inElimination is set while frames belong to the last of eliminated.
	inElimination bool
	// escapeBailout outlasts an attempt, since the next one may be made without escape analysis.
	escapeBailout string

	sites     pool[site]
	targets   pool[target]
	calls     slab[jit.Call]
	decisions slab[jit.Decision]
}

// frame is a place in a method's body. Its site is nil until the bytecode turns out to be a call.
type frame struct {
	owner *target
	bci   int32
	site  *site
}

func (b *treeBuilder) reset() {
	b.root, b.stack, b.attemptFailed = nil, b.stack[:0], false
	b.eliminated, b.inElimination = nil, false
	b.late.reset()
	b.sites.reset()
	b.targets.reset()
}

// top returns the place that the compiler is at: in the method being parsed, or else at the last late site.
func (b *treeBuilder) top() *frame {
	if len(b.stack) == 0 {
		return &b.late.place
	}
	return &b.stack[len(b.stack)-1]
}

// site returns the current site, which has a current target, or nil.
func (b *treeBuilder) site() *site { return b.top().site }

// clearSite forgets the current site after a tag that was not understood, so that the verdicts which follow don't go
// to the wrong call.
func (b *treeBuilder) clearSite() { b.top().site = nil }

func (b *treeBuilder) depth() int {
	if owner := b.top().owner; owner != nil {
		return owner.depth
	}
	return 0
}

func (b *treeBuilder) moveTo(bci int32) {
	if len(b.stack) > 0 {
		top := b.top()
		top.bci, top.site = bci, nil
	}
}

func (b *treeBuilder) addCandidate(c candidate) bool {
	if b.awaitsLateInline() {
		b.late.hold(c)
		return true
	}
	return b.placeCandidate(c)
}

// placeCandidate adds a candidate at the current place.
func (b *treeBuilder) placeCandidate(c candidate) bool {
	top := b.top()
	if top.owner == nil {
		return false
	}
	if top.site == nil {
		s := b.sites.get()
		*s = site{bci: top.bci, count: jit.Unknown, weight: jit.Unknown, targets: s.targets[:0]}
		top.site, top.owner.sites = s, append(top.owner.sites, s)
	}
	if s := top.site; s.needsTarget(c) {
		second := s.current != nil && s.current.speculative && len(s.targets) == 1
		b.addTarget(top)
		if second && s.profile != nil && len(s.profile.Receivers) > 1 {
			s.current.speculative, s.current.receiver = true, 1
		}
	}
	top.site.setCandidate(c)
	return true
}

func (b *treeBuilder) addTarget(at *frame) {
	at.site.current = b.newTarget(at.owner.depth + 1)
	at.site.targets = append(at.site.targets, at.site.current)
}

func (b *treeBuilder) newTarget(depth int) *target {
	t := b.targets.get()
	*t = target{decisions: t.decisions[:0], sites: t.sites[:0], depth: depth, receiver: jit.Unknown}
	return t
}

func (b *treeBuilder) decide(d jit.Decision) bool {
	if b.awaitsLateInline() && b.late.holdVerdict(d) {
		return true
	}
	s := b.site()
	if s != nil {
		s.decide(s.current, d)
	}
	return s != nil
}

// enter starts the body of the compiled method or of an inlined one.
func (b *treeBuilder) enter(c callee) bool {
	var t *target
	switch {
	case c.method == nil:
	case b.startsAttempt(c):
		b.reset()
		t = b.newTarget(0)
		b.root = t
	case b.site() != nil:
		t = b.site().bodyOwner(c)
	}
	understood := t != nil
	if !understood {
		// The body is read into a target that is in no tree.
		t = b.newTarget(b.depth() + 1)
	}
	t.callee, t.hasBody, t.emitted = c, true, true
	b.stack = append(b.stack, frame{owner: t, bci: jit.Unknown})
	return understood
}

// startsAttempt reports whether a body is the root's. A failed attempt may have left its bodies open.
func (b *treeBuilder) startsAttempt(c callee) bool {
	if b.root == nil {
		return len(b.stack) == 0
	}
	return b.attemptFailed && c.method == b.root.method
}

func (b *treeBuilder) leave() {
	if len(b.stack) > 0 {
		b.stack = b.stack[:len(b.stack)-1]
	}
}

// build returns the finished tree, which shares no memory with the builder.
func (b *treeBuilder) build() *jit.Tree {
	return &jit.Tree{Calls: b.buildCalls(b.root), Eliminated: b.eliminated, EscapeBailout: b.escapeBailout}
}

func (b *treeBuilder) buildCalls(owner *target) []jit.Call {
	if len(owner.sites) == 0 {
		return nil
	}
	slices.SortStableFunc(owner.sites, func(a, b *site) int { return cmp.Compare(a.bci, b.bci) })
	count := 0
	for _, s := range owner.sites {
		s.targets = slices.DeleteFunc(s.targets, func(t *target) bool { return !t.isCall() })
		count += len(s.targets)
	}
	calls := b.calls.take(count)[:0]
	for _, s := range owner.sites {
		for _, t := range s.targets {
			call := jit.Call{
				Callee: t.method, Decisions: b.decisions.clone(t.decisions), Calls: b.buildCalls(t), Profile: s.profile,
				BCI: s.bci, Size: t.size, Count: s.count, Weight: s.weight,
				Outcome: t.outcome(), Late: jit.OnTime, Receiver: t.receiver, Discounted: t.discounted,
			}
			if call.Remains() && !t.virtual {
				call.CodeID = t.codeID
			}
			if t.late {
				call.Late = jit.Late
			}
			calls = append(calls, call)
		}
	}
	return calls
}
