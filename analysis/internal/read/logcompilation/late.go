package logcompilation

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// lateInlines is what a treeBuilder keeps to follow C2 back to sites that it has passed.
type lateInlines struct {
	// The last <late_inline>: its callee, its frames, innermost first, and where they led.
	method *jvm.Method
	note   jit.Decision
	frames []jit.Frame
	place  frame

	// verdictsFollow is set once a <late_inline> has shown that the log is not JDK 8's, where a late site's
	// candidates come first and are held until it is named.
	verdictsFollow bool
	held           []heldCandidate
}

type heldCandidate struct {
	candidate
	decision jit.Decision // a Note if there is none
}

func (l *lateInlines) reset() { *l = lateInlines{frames: l.frames[:0], held: l.held[:0]} }

func (l *lateInlines) hold(c candidate) { l.held = append(l.held, heldCandidate{candidate: c}) }

// holdVerdict stores a verdict with the last held candidate, and reports whether there is one.
func (l *lateInlines) holdVerdict(d jit.Decision) bool {
	if len(l.held) == 0 {
		return false
	}
	l.held[len(l.held)-1].decision = d
	// After a refusal JDK 8 never names the site.
	if !slices.ContainsFunc(l.held, func(h heldCandidate) bool { return h.decision.Verdict == jit.Accepted }) {
		l.held = l.held[:0]
	}
	return true
}

// awaitsLateInline reports whether a candidate belongs to a <late_inline> that is still to come, as in JDK 8.
func (b *treeBuilder) awaitsLateInline() bool { return len(b.stack) == 0 && !b.late.verdictsFollow }

// startLateInline starts a <late_inline>.
func (b *treeBuilder) startLateInline(method *jvm.Method, note jit.Decision, verdictsFirst bool) {
	l := &b.late
	l.method, l.note, l.frames, l.place, l.verdictsFollow = method, note, l.frames[:0], frame{}, !verdictsFirst
}

func (b *treeBuilder) addFrame(f jit.Frame) { b.late.frames = append(b.late.frames, f) }

// endLateInline moves to the site that a <late_inline> names, and reports whether the tree has it.
func (b *treeBuilder) endLateInline() bool {
	l := &b.late
	held := l.held
	l.held = l.held[:0]
	if b.root == nil || l.method == nil || len(l.frames) == 0 {
		return false
	}
	var best lateMatch
	l.search(b.root, l.frames, &best)
	if best.site == nil {
		return false
	}
	l.place = best.frame
	s := best.site
	if s.current = best.target; s.current == nil {
		// The virtual call beside the guarded targets.
		b.addTarget(&l.place)
		s.current.method, s.current.size, s.current.virtual = l.method, jit.Unknown, true
	}
	t := s.current
	s.revisited, t.revisited, t.emitted = true, true, false
	if t.verdict() != jit.Accepted {
		b.replay(held)
	}
	l.note.Callee = t.method
	t.decisions = append(t.decisions, l.note)
	return true
}

func (b *treeBuilder) replay(held []heldCandidate) {
	for _, h := range held {
		b.placeCandidate(h.candidate)
		if s := b.site(); h.decision.Verdict != jit.Note {
			s.decide(s.current, h.decision)
		}
	}
}

// lateMatch is a site that a <late_inline> can mean. Several can, where the same code was parsed twice.
type lateMatch struct {
	frame
	target *target
	rank   matchRank
}

// matchRank ranks matches, worst first.
type matchRank uint8

const (
	noMatch      matchRank = iota
	siteOnly               // no target has the callee
	triedBefore            // the target has been revisited already
	stillPending           // the target has not
)

// search follows frames from the outermost down the tree, and keeps the latest of the best matches.
func (l *lateInlines) search(owner *target, frames []jit.Frame, best *lateMatch) {
	outer, inner := frames[len(frames)-1], frames[:len(frames)-1]
	if owner.method != outer.Method {
		return
	}
	for _, s := range slices.Backward(owner.sites) {
		if int(s.bci) != outer.BCI {
			continue
		}
		if len(inner) == 0 {
			if t, rank := s.match(l.method); rank > best.rank {
				*best = lateMatch{frame{owner, s.bci, s}, t, rank}
			}
			continue
		}
		for _, t := range slices.Backward(s.targets) {
			if t.hasBody {
				l.search(t, inner, best)
			}
		}
	}
}

// match returns the target of a site that a <late_inline> for a method is about, if there is one.
func (s *site) match(method *jvm.Method) (best *target, bestRank matchRank) {
	bestRank = siteOnly
	for _, t := range slices.Backward(s.targets) {
		// A direct call to a guarded target is final, even if the virtual call beside it has the same callee.
		if t.method != method || t.hasBody || t.speculative && t.verdict() != jit.Accepted {
			continue
		}
		if !t.revisited {
			return t, stillPending
		}
		best, bestRank = t, triedBefore
	}
	return best, bestRank
}
