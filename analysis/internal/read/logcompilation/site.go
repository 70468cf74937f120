package logcompilation

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
)

// site is a call bytecode as the compiler met it once. A peeled loop has two for the same bci.
//
// C2 first weighs all of a site's targets, commonest receiver first, and then emits their code in reverse order.
type site struct {
	bci     int32
	count   int32
	weight  int32
	profile *jit.Profile
	targets []*target
	// current is the target that a verdict would be about.
	current *target
	// guards counts the receiver checks so far, which belong to the targets in order.
	guards int
	// revisited is set once the compiler has come back to the site.
	revisited bool
}

// target is a method that a site calls, or the compiled method itself.
type target struct {
	callee
	decisions []jit.Decision
	sites     []*site // in its body
	depth     int
	receiver  int8

	virtual     bool // the callee is the declared method, and needs dispatch
	declared    bool // C1 named the callee as the bytecode does, and may judge another
	speculative bool // the callee was chosen for one class of receiver
	boundLate   bool // the call was virtual until the site was revisited
	decided     bool // there is a verdict on the present callee
	emitted     bool // code for it has been generated
	hasBody     bool
	revisited   bool
	late        bool
	discounted  bool
}

// candidate is what a <call> says.
type candidate struct {
	callee
	count    int32
	weight   int32
	virtual  bool
	declared bool
	profile  *jit.Profile
}

// needsTarget reports whether a candidate is a further target of the site. Otherwise it takes the place of the
// current one: a declared method, a method handle primitive, or the same method when its intrinsic didn't apply.
func (s *site) needsTarget(c candidate) bool {
	t := s.current
	return t == nil || t.hasBody || t.speculative && s.guards == 0 && !t.emitted && (t.decided || t.method != c.method)
}

// setCandidate makes a candidate the callee of the current target.
func (s *site) setCandidate(c candidate) {
	t := s.current
	if t.virtual && !c.virtual {
		t.speculative, t.boundLate = !t.revisited, t.revisited
	}
	t.callee, t.virtual, t.decided, t.late = c.callee, c.virtual, false, s.revisited
	t.declared = c.declared
	if s.count == jit.Unknown {
		s.count, s.weight = c.count, c.weight
	}
	if c.profile != nil {
		s.profile = c.profile
	}
}

func (s *site) decide(t *target, d jit.Decision) {
	d.Callee = t.method
	t.decisions, t.decided, t.late = append(t.decisions, d), true, s.revisited
}

// addGuard notes a check for a class of receiver.
func (s *site) addGuard(class string) {
	if s.guards < len(s.targets) && s.profile != nil {
		index := slices.IndexFunc(s.profile.Receivers, func(r jit.Receiver) bool { return r.Class == class })
		s.targets[s.guards].receiver = int8(index)
	}
	s.guards++
}

// emitNext marks the target whose code comes next as emitted, and returns it.
func (s *site) emitNext() *target {
	next := s.current
	if s.guards > 0 && (!next.revisited || next.emitted) {
		// A second target that got no guard was weighed and given up.
		for _, t := range s.targets[:min(s.guards, len(s.targets))] {
			if !t.emitted {
				next = t
			}
		}
	}
	next.emitted = true
	return next
}

// addIntrinsic records that the next target was replaced by an intrinsic.
func (s *site) addIntrinsic(d jit.Decision) { s.decide(s.emitNext(), d) }

// addDirectCall records a <direct_call>, which C2 also logs for a call whose inlining it delays. It counts as a
// refusal if no verdict came first.
func (s *site) addDirectCall(at source.Pos) {
	t := s.emitNext()
	if t.decided {
		return
	}
	refusal := jit.Decision{At: at, Verdict: jit.Refused}
	switch {
	case t.boundLate:
		refusal.Message = "late call devirtualization"
	case t.revisited:
		refusal.Message = "late method handle call resolution"
	}
	s.decide(t, refusal)
}

// addVirtualCall records a <virtual_call> as a refusal, unless it is only the fallback beside guarded targets.
func (s *site) addVirtualCall(d jit.Decision) {
	if t := s.current; t.virtual && !t.decided {
		s.decide(t, d)
	}
}

// bodyOwner returns the target that a body belongs to, or nil.
func (s *site) bodyOwner(body callee) *target {
	for _, t := range slices.Backward(s.targets) {
		if t.method == body.method && !t.hasBody && t.verdict() == jit.Accepted {
			t.late = s.revisited
			return t
		}
	}
	t := s.current
	if t.hasBody {
		return nil
	}
	// C1's call names the declared method, and only the body shows what its verdict was about.
	if t.decided {
		t.decisions[len(t.decisions)-1].Callee = body.method
	}
	t.late = s.revisited
	return t
}

// verdict returns the last verdict, or jit.Note if there is none.
func (t *target) verdict() jit.Verdict {
	for i := len(t.decisions) - 1; i >= 0; i-- {
		if verdict := t.decisions[i].Verdict; verdict != jit.Note {
			return verdict
		}
	}
	return jit.Note
}

// isCall reports whether the target is a call of the tree, rather than a candidate of which nothing came.
func (t *target) isCall() bool { return t.hasBody || t.verdict() != jit.Note }

func (t *target) outcome() jit.Outcome {
	switch verdict := t.verdict(); {
	case verdict == jit.Replaced:
		return jit.Intrinsic
	case verdict == jit.Accepted || t.hasBody:
		return jit.Inlined
	case t.boundLate:
		return jit.Devirtualized
	}
	return jit.NotInlined
}
