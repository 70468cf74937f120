// Package profile models where a run's time went: sampled stacks, and the compiled code that each frame ran in.
// Values are read-only once loaded.
package profile

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Profile is the samples of one run. Samples name their stack, and stacks their frames, by index.
type Profile struct {
	// CPU has a sample for each time that a running thread was looked at. Allocations are weighed in bytes.
	CPU, Allocations Series

	Stacks []Stack
	Frames []Frame
	// Threads holds names, each once. One is empty where the file gives none.
	Threads []string

	// Start is the moment that the samples' times count from, which is the JVM's start. It is zero if they have none.
	Start time.Time
	// MarksInlining is set if frames that were inlined say so. Those of JDK 8 and 11 don't.
	MarksInlining bool
	// DebugInfo says where compiled code could tell which bytecode it was at.
	DebugInfo DebugInfo
	// MissesDispatch is set if the profiler loses the samples that fall in the stubs of megamorphic calls.
	MissesDispatch bool
	// Lost counts the CPU samples that the profiler says it failed to take.
	Lost int64
}

// DebugInfo is the state of -XX:+DebugNonSafepoints.
type DebugInfo uint8

// The states.
const (
	DebugInfoUnknown DebugInfo = iota
	AtSafepoints
	Everywhere
)

// Timed reports whether the samples have times. Collapsed stacks have none.
func (p *Profile) Timed() bool { return !p.Start.IsZero() }

// Series is the samples of one kind, in the order of the file.
type Series struct {
	Samples []Sample
	// Weights has an entry for each sample, or is nil if each counts once.
	Weights []int64
}

// Weight returns what the sample at an index counts for.
func (s Series) Weight(i int) int64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[i]
}

// Total returns the sum of the weights.
func (s Series) Total() (total int64) {
	if s.Weights == nil {
		return int64(len(s.Samples))
	}
	for _, weight := range s.Weights {
		total += weight
	}
	return total
}

// Sample is one thread's stack at one moment.
type Sample struct {
	// Time counts from the JVM's start, or is jit.Unknown.
	Time          time.Duration
	Stack, Thread int32
}

// MaxFrames is the most frames that a Stack keeps. The JDK records no more than 2,048.
const MaxFrames = 8192

// Stack is a chain of calls.
type Stack struct {
	// Frames is innermost first. It is empty where the profiler could not walk the stack.
	Frames []int32
	// Truncated is set where the outer frames are missing.
	Truncated bool
	// Class is what was allocated, in the stack of an allocation.
	Class string
	// At is the first sample with this stack.
	At source.Pos
}

// Frame is a place in a method, and how it ran there.
type Frame struct {
	// Method is never nil, and equal methods of one Profile are one pointer. Outside Java, its Class is a library's
	// name or empty.
	Method *jvm.Method

	// Code is the compilation that the frame ran in, or nil. A sample doesn't name it, so it is always inferred: from
	// the time, and from which tree has the inlined frames.
	Code *jit.Compilation
	// Body leads to the frame's own method in Code's tree. It is empty for the compiled method, and unless Located.
	Body jit.Path

	// BCI and Line are jit.Unknown where the file has none, and at a method's entry.
	BCI, Line int32
	Mode      Mode
	// ModeInferred is set where only Code's tree shows that the frame was inlined.
	ModeInferred bool
	// Located is set if Code's tree has the frame.
	Located bool
	// Ambiguous is set if other code of the same method, valid at the time, fits as well.
	Ambiguous bool
}

// Mode is how a frame ran.
type Mode uint8

// The modes. The JDK's recorder calls all compiled code Compiled, and leaves the compiler to Frame.Code.
const (
	ModeUnknown Mode = iota
	Interpreted
	CompiledByC1
	Compiled
	Inlined
	Native // a native method, a stub, or code in a library
	VM     // the JVM's own C++
	Kernel
)

func (m Mode) String() string {
	return [...]string{"unknown", "interpreted", "C1", "compiled", "inlined", "native", "JVM", "kernel"}[m]
}

// InCompiledCode reports whether the frame ran in code from a JIT compiler.
func (m Mode) InCompiledCode() bool { return m == CompiledByC1 || m == Compiled || m == Inlined }

// Site returns the call that remains in Code's tree and that the frame was making, given the method above it, or nil
// for none. Where the tree names another target, as it does for a virtual call, it is the call at that bytecode.
func (f *Frame) Site(callee *jvm.Method) (jit.Site, bool) { return f.siteAt(f.realCall(callee)) }

// siteAt returns the site of an index of calls, which may be -1.
func (f *Frame) siteAt(i int) (jit.Site, bool) {
	if i < 0 {
		return jit.Site{}, false
	}
	return f.Code.Site(append(f.Body[:len(f.Body):len(f.Body)], i))
}

// calls returns the calls of the frame's method in Code's tree.
func (f *Frame) calls() []jit.Call {
	if !f.Located {
		return nil
	}
	calls := f.Code.Tree.Calls
	for _, i := range f.Body {
		calls = calls[i].Calls
	}
	return calls
}

// callTo returns the index in calls of the one that leads to a frame, which is nil at the top of a stack, or -1.
func (f *Frame) callTo(callee *Frame) int {
	switch {
	case callee == nil:
		return f.realCall(nil)
	case f.Located && callee.Code == f.Code && len(callee.Body) == len(f.Body)+1:
		return callee.Body[len(f.Body)]
	}
	return f.realCall(callee.Method)
}

// realCall is callTo among the calls that were not inlined. A site can have several: direct calls for its commonest
// receivers, and a virtual one, which names the declared method, for the rest. What fits no direct one goes to the last.
func (f *Frame) realCall(callee *jvm.Method) int {
	found, calls := -1, f.calls()
	for i := range calls {
		switch call := &calls[i]; {
		case call.Outcome == jit.Inlined:
		case callee != nil && f.mayCall(call, callee):
			return i
		case call.BCI == f.BCI && f.BCI != jit.Unknown:
			found = i
		}
	}
	return found
}

// mayCall reports whether a call names the callee, and is at the frame's bytecode as far as that is known.
func (f *Frame) mayCall(call *jit.Call, callee *jvm.Method) bool {
	return (call.BCI == f.BCI || f.BCI == jit.Unknown) && sameMethod(call.Callee, callee)
}
