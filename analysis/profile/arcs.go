package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Arc is the samples in which one frame calls another.
type Arc struct {
	// Callee is nil for the samples that fell on the call itself.
	Caller, Callee *Frame
	// From is how the caller ran.
	From Way
	// Real is set if the caller was in compiled code, and is known not to have inlined the callee.
	Real   bool
	Weight int64
}

// Site returns the call in the tree of the caller's code. For a real call that the tree has only as inlined, it is that.
func (a Arc) Site() (jit.Site, bool) {
	i := a.Caller.callTo(a.Callee)
	if i < 0 && a.Callee != nil {
		i = slices.IndexFunc(a.Caller.calls(), func(call jit.Call) bool { return a.Caller.mayCall(&call, a.Callee.Method) })
	}
	return a.Caller.siteAt(i)
}

// isRealCall is Arc.Real. Compiled code also enters the JVM, stubs and the kernel where no bytecode calls anything.
func (p *Profile) isRealCall(caller, callee *Frame) bool {
	if !caller.Mode.InCompiledCode() {
		return false
	}
	switch callee.Mode {
	case Interpreted:
		return true
	case Compiled, CompiledByC1:
		return p.MarksInlining || caller.Located
	case Native:
		return strings.HasSuffix(callee.Method.Name, "table stub") || caller.leavesCall(callee.Method)
	default:
		return false
	}
}

func (f *Frame) leavesCall(callee *jvm.Method) bool {
	i := f.realCall(callee)
	return i >= 0 && f.calls()[i].Remains()
}

// arcSet adds up arcs. The zero value is empty.
type arcSet struct {
	arcs  []Arc
	index map[[3]int32]int
}

// add counts the call that the frame at an index of a stack is making.
func (s *arcSet) add(p *Profile, frames []int32, caller int, weight int64) {
	way := p.way(frames[caller:])
	key := [3]int32{frames[caller], -1, int32(way)}
	if caller > 0 {
		key[1] = frames[caller-1]
	}
	i, known := s.index[key]
	if !known {
		arc := Arc{Caller: &p.Frames[key[0]], From: way, Real: true}
		if caller > 0 {
			arc.Callee = &p.Frames[key[1]]
			arc.Real = p.isRealCall(arc.Caller, arc.Callee)
		}
		if s.index == nil {
			s.index = map[[3]int32]int{}
		}
		i, s.arcs = len(s.arcs), append(s.arcs, arc)
		s.index[key] = i
	}
	s.arcs[i].Weight += weight
}

func (s *arcSet) sorted() []Arc {
	slices.SortStableFunc(s.arcs, func(a, b Arc) int { return cmp.Compare(b.Weight, a.Weight) })
	return s.arcs
}

// Call is a bytecode at which optimized code, or code from an unknown compiler, really calls.
type Call struct {
	// Arcs is never empty, and has the heaviest first. Their weights add up to Total.
	Arcs []Arc
	// Own counts the samples at the call and in the callee's own machine code, with all that is inlined there.
	// Total adds what the callee calls in turn.
	Own, Total int64
	// At is a sample.
	At source.Pos

	key   callKey
	set   arcSet
	stack *Stack // the last that counted
}

// callKey is a bytecode or, where frames have none, a caller and its callee.
type callKey struct {
	place
	callee *jvm.Method
}

func keyOfCall(caller, callee *Frame) callKey {
	key := callKey{place: place{caller.Method, caller.BCI}}
	if caller.BCI == jit.Unknown && callee != nil {
		key.callee = callee.Method
	}
	return key
}

// Has reports whether one frame calls another at the Call's bytecode, in any code.
func (c *Call) Has(caller, callee *Frame) bool { return keyOfCall(caller, callee) == c.key }

// RealCalls returns the calls that have samples, with the most Own first.
func (s *Selection) RealCalls() []*Call {
	p := s.Profile
	var calls []*Call
	byKey, byFrame := map[callKey]*Call{}, make([]*Call, len(p.Frames))
	for stack, weight := range s.Stacks() {
		var callee *Frame
		machineFrames := 0 // inwards of the caller
		for depth, i := range stack.Frames {
			caller := &p.Frames[i]
			if callee == nil && caller.leavesCall(nil) || callee != nil && p.isRealCall(caller, callee) {
				if p.way(stack.Frames[depth:]).Host() != InC1 {
					call := byFrame[i]
					if key := keyOfCall(caller, callee); call == nil || call.key != key {
						if call = byKey[key]; call == nil {
							call = &Call{At: stack.At, key: key}
							byKey[key], calls = call, append(calls, call)
						}
						byFrame[i] = call
					}
					call.count(p, stack, depth, weight, machineFrames <= 1)
				}
			}
			if callee = caller; caller.Mode != Inlined {
				machineFrames++
			}
		}
	}
	for _, call := range calls {
		call.Arcs, call.set, call.stack = call.set.sorted(), arcSet{}, nil
	}
	slices.SortStableFunc(calls, func(a, b *Call) int { return cmp.Or(cmp.Compare(b.Own, a.Own), cmp.Compare(b.Total, a.Total)) })
	return calls
}

// count adds a stack, unless a recursion further in has done so.
func (c *Call) count(p *Profile, stack *Stack, caller int, weight int64, own bool) {
	if c.stack == stack {
		return
	}
	c.stack, c.Total = stack, c.Total+weight
	if own {
		c.Own += weight
	}
	c.set.add(p, stack.Frames, caller, weight)
}
