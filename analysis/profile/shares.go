package profile

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Shares says how much of a Selection falls on each compilation, call, method, bytecode and line.
type Shares struct {
	*Selection
	// InCode counts the samples whose innermost Java frame is in compiled code, and Located those of them whose
	// frame is in a tree.
	InCode, Located int64

	code      *sums[*jit.Compilation]
	calls     *sums[*jit.Call]
	methods   *sums[*jvm.Method]
	bytecodes *sums[place]
	lines     *sums[place]
	named     map[jvm.Method][]*jvm.Method
}

// place is a bytecode or a line of a method.
type place struct {
	method *jvm.Method
	at     int32
}

// Shares walks every stack, so keep the result.
func (s *Selection) Shares() *Shares {
	n := len(s.Profile.Frames)
	shares := &Shares{Selection: s, code: newSums[*jit.Compilation](n), calls: newSums[*jit.Call](0), methods: newSums[*jvm.Method](n),
		bytecodes: newSums[place](n), lines: newSums[place](n), named: map[jvm.Method][]*jvm.Method{}}
	for stack, weight := range s.Stacks() {
		shares.add(stack, weight)
	}
	for method := range shares.methods.byKey {
		shares.named[methodKey(method)] = append(shares.named[methodKey(method)], method)
	}
	return shares
}

func (s *Shares) add(stack *Stack, weight int64) {
	s.code.nextStack(weight)
	s.calls.nextStack(weight)
	s.methods.nextStack(weight)
	s.bytecodes.nextStack(weight)
	s.lines.nextStack(weight)
	var callee *jvm.Method
	// running stays set up to the first frame that has a machine frame of its own, and seenJava until one in Java.
	running, seenJava := true, false
	for depth, i := range stack.Frames {
		f := &s.Profile.Frames[i]
		s.code.add(i, running, func() (*jit.Compilation, bool) { return f.Code, f.Code != nil })
		s.methods.add(i, depth == 0, func() (*jvm.Method, bool) { return f.Method, true })
		s.bytecodes.add(i, depth == 0, func() (place, bool) { return place{f.Method, f.BCI}, true })
		s.lines.add(i, depth == 0, func() (place, bool) { return place{f.Method, f.Line}, true })
		if call := f.callIndex(callee); call >= 0 {
			s.calls.count(s.calls.of(&f.calls()[call]), depth <= 1)
		}
		if !seenJava && f.Mode.InCompiledCode() {
			s.InCode += weight
			if f.Located {
				s.Located += weight
			}
		}
		callee, running, seenJava = f.Method, running && f.Mode == Inlined, seenJava || f.Mode < Native
	}
}

// Compilation returns the weight of compiled code. Its Self includes the methods that are inlined in it.
func (s *Shares) Compilation(c *jit.Compilation) Weight { return s.code.get(c) }

// Call returns the weight of one call of one tree. Its Self is the callee's own bytecodes and the call itself.
func (s *Shares) Call(call *jit.Call) Weight { return s.calls.get(call) }

// Method returns the weight of a method as any log names it, in all the code that it ran in.
func (s *Shares) Method(m *jvm.Method) Weight { return s.over(m, s.methods.get) }

// Bytecode returns the weight of a bytecode in all the code that it ran in. The Total of a call includes the callee.
func (s *Shares) Bytecode(m *jvm.Method, bci int) Weight {
	return s.over(m, func(own *jvm.Method) Weight { return s.bytecodes.get(place{own, int32(bci)}) })
}

// Line is Bytecode for a line of source.
func (s *Shares) Line(m *jvm.Method, line int) Weight {
	return s.over(m, func(own *jvm.Method) Weight { return s.lines.get(place{own, int32(line)}) })
}

// over adds up the methods that a name can stand for. Where they are several, a stack with two of them counts twice.
func (s *Shares) over(m *jvm.Method, weigh func(*jvm.Method) Weight) (all Weight) {
	if m == nil {
		return all
	}
	for _, own := range s.named[methodKey(m)] {
		if sameMethod(m, own) {
			w := weigh(own)
			all.Self, all.Total = all.Self+w.Self, min(all.Total+w.Total, s.Total)
		}
	}
	return all
}
