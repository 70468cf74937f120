package profile

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Shares says how much of a Selection falls on each compilation, call, method, bytecode and line. Recursion puts a
// thing on a stack more than once, and its Total still counts that sample once.
type Shares struct {
	*Selection
	// InCode counts the samples whose innermost Java frame is in compiled code, and Located those of them whose
	// frame is in a tree.
	InCode, Located int64
	// First and Last are the times of the profile's first and last sample, or jit.Unknown.
	First, Last time.Duration
	// HasBCIs is false for collapsed stacks, in which a call is known only by its callee's name.
	HasBCIs bool

	code, ambiguousCode       *sums[*jit.Compilation]
	methods, ambiguousMethods *sums[*jvm.Method]
	calls                     *sums[*jit.Call]
	bytecodes, lines          *sums[place]
	innermost                 map[*jit.Call]int64
	named                     map[jvm.Method][]*jvm.Method
	lineTables                map[*jvm.Method]map[int]int
	// codeless holds the methods that may have run in compiled code which no compilation was found for.
	codeless map[*jvm.Method]bool
	// callsAt saves searching a tree for every frame of every stack. It goes by a frame and the one above it.
	callsAt map[[2]int32]*jit.Call
}

// place is a bytecode or a line of a method.
type place struct {
	method *jvm.Method
	at     int32
}

// Shares walks every stack, so keep the result.
func (s *Selection) Shares() *Shares {
	n := len(s.Profile.Frames)
	shares := &Shares{
		Selection: s, code: newSums[*jit.Compilation](n), ambiguousCode: newSums[*jit.Compilation](0),
		methods: newSums[*jvm.Method](n), ambiguousMethods: newSums[*jvm.Method](0), calls: newSums[*jit.Call](0),
		bytecodes: newSums[place](n), lines: newSums[place](n), innermost: map[*jit.Call]int64{}, named: map[jvm.Method][]*jvm.Method{},
		lineTables: map[*jvm.Method]map[int]int{}, codeless: map[*jvm.Method]bool{}, callsAt: map[[2]int32]*jit.Call{},
	}
	for stack, weight := range s.Stacks() {
		shares.add(stack, weight)
	}
	shares.callsAt = nil
	shares.indexFrames()
	shares.findSpan()
	return shares
}

func (s *Shares) add(stack *Stack, weight int64) {
	for _, sums := range []interface{ nextStack(int64) }{s.code, s.ambiguousCode, s.methods, s.ambiguousMethods, s.calls, s.bytecodes, s.lines} {
		sums.nextStack(weight)
	}
	above := int32(-1)
	// running stays set up to the first frame that has a machine frame of its own, and seenJava until one in Java.
	running, seenJava := true, false
	// seeking is set in a compilation's innermost machine frame, until one of its calls has the sample.
	seeking := false
	for depth, i := range stack.Frames {
		f := &s.Profile.Frames[i]
		if f.Code != nil {
			code := s.code.byFrame[i]
			if code == nil {
				code = s.code.of(f.Code)
			}
			seeking = code.totalStack != s.code.stack || seeking && s.Profile.Frames[above].Mode == Inlined
		}
		s.code.add(i, running, func() (*jit.Compilation, bool) { return f.Code, f.Code != nil })
		s.methods.add(i, depth == 0, func() (*jvm.Method, bool) { return f.Method, true })
		s.bytecodes.add(i, depth == 0, func() (place, bool) { return place{f.Method, f.BCI}, true })
		s.lines.add(i, depth == 0, func() (place, bool) { return place{f.Method, f.Line}, true })
		if call := s.callAt(i, above); call != nil {
			s.calls.count(s.calls.of(call), depth <= 1)
			if seeking {
				s.innermost[call], seeking = s.innermost[call]+weight, false
			}
		}
		if f.Ambiguous && f.Mode != Inlined {
			s.ambiguousCode.count(s.ambiguousCode.of(f.Code), running)
			s.ambiguousMethods.count(s.ambiguousMethods.of(f.Method), running)
		}
		if !seenJava && f.Mode.InCompiledCode() {
			s.InCode += weight
			if f.Located {
				s.Located += weight
			}
		}
		above, running, seenJava = i, running && f.Mode == Inlined, seenJava || f.Mode < Native
	}
}

// callAt returns the call that a frame was making, or nil. The frame above it is -1 at the top of a stack.
func (s *Shares) callAt(frame, above int32) *jit.Call {
	f := &s.Profile.Frames[frame]
	if !f.Located {
		return nil
	}
	call, known := s.callsAt[[2]int32{frame, above}]
	if known {
		return call
	}
	var callee *Frame
	if above >= 0 {
		callee = &s.Profile.Frames[above]
	}
	if i := f.callTo(callee); i >= 0 {
		call = &f.calls()[i]
	}
	s.callsAt[[2]int32{frame, above}] = call
	return call
}

// indexFrames notes what the frames say about each method, whether or not the Selection has them.
func (s *Shares) indexFrames() {
	for i := range s.Profile.Frames {
		f := &s.Profile.Frames[i]
		if s.lineTables[f.Method] == nil {
			s.lineTables[f.Method] = map[int]int{}
			s.named[methodKey(f.Method)] = append(s.named[methodKey(f.Method)], f.Method)
		}
		if f.BCI >= 0 {
			s.HasBCIs = true
			if f.Line > 0 {
				s.lineTables[f.Method][int(f.BCI)] = int(f.Line)
			}
		}
		if sampled := s.methods.byFrame[i] != nil; sampled && f.Code == nil && (f.Mode == ModeUnknown || f.Mode == Compiled || f.Mode == CompiledByC1) {
			s.codeless[f.Method] = true
		}
	}
}

func (s *Shares) findSpan() {
	s.First, s.Last = jit.Unknown, jit.Unknown
	samples := s.Profile.CPU.Samples
	if s.Scope.Allocations {
		samples = s.Profile.Allocations.Samples
	}
	if !s.Profile.Timed() || len(samples) == 0 {
		return
	}
	s.First = samples[0].Time
	for _, sample := range samples {
		s.First, s.Last = min(s.First, sample.Time), max(s.Last, sample.Time)
	}
}

// Compilation returns the weight of compiled code. Its Self includes the methods that are inlined in it.
func (s *Shares) Compilation(c *jit.Compilation) Weight { return s.code.get(c) }

// Gap says why samples could not have fallen on a compilation, so that having none says nothing about it.
type Gap uint8

// The gaps.
const (
	NoGap          Gap = iota
	EndedBefore        // it was invalidated before the first sample
	InstalledAfter     // it was installed after the last one
	NotTold            // the samples of its method can't be traced to a compilation
)

// Gap returns NoGap if a compilation's weight is a measurement, even one of zero.
func (s *Shares) Gap(c *jit.Compilation) Gap {
	switch {
	case s.Compilation(c).Total > 0 || c.State == jit.Failed || c.State == jit.Dropped:
		return NoGap
	case s.First != jit.Unknown && c.Invalidation != nil && c.Invalidation.Time != jit.Unknown && c.Invalidation.Time < s.First:
		return EndedBefore
	case s.Last != jit.Unknown && max(c.Queued, c.Started, c.Finished) > s.Last:
		return InstalledAfter
	case c.Method == nil || c.Native || c.State == jit.StateUnknown || len(s.code.byKey) == 0:
		return NotTold
	}
	for _, own := range s.named[methodKey(c.Method)] {
		if c.Tree == nil && s.codeless[own] && sameMethod(c.Method, own) {
			return NotTold
		}
	}
	return NoGap
}

// Ambiguous returns the part of a compilation's weight that other code of its method fits as well, and the sum of
// that over all the method's compilations.
func (s *Shares) Ambiguous(c *jit.Compilation) (own, ofMethod Weight) {
	return s.ambiguousCode.get(c), s.over(c.Method, s.ambiguousMethods.get)
}

// Call returns the weight of one call of one tree, over all its targets if it is virtual. Its Self is the callee's
// own bytecodes and the call itself. The test that picks an inlined target counts to the caller.
func (s *Shares) Call(call *jit.Call) Weight { return s.calls.get(call) }

// Innermost returns the weight of the samples in which a call is the innermost one of its tree, in the innermost
// activation of its compilation. Unlike Totals, these can be added up over a tree even under recursion.
func (s *Shares) Innermost(call *jit.Call) int64 { return s.innermost[call] }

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

// LineTable returns the source line of each bci of a method that is in some stack. It is nil for a name that could be
// one of several overloads.
func (s *Shares) LineTable(m *jvm.Method) map[int]int {
	if m == nil || m.Descriptor == "" {
		return nil
	}
	for _, own := range s.named[methodKey(m)] {
		if *own == *m {
			return s.lineTables[own]
		}
	}
	return nil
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
