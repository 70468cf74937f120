package profile

import (
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// Way is a frame's Mode together with the compiler of its code.
type Way uint8

// The ways. Optimized code is from C2 or a JVMCI compiler.
const (
	WayUnknown Way = iota
	InInterpreter
	InC1
	InlinedInC1
	InOptimized
	InlinedInOptimized
	InCompiled // the files don't tell by which compiler
	InlinedInCompiled
	OutsideJava
)

// Inlined reports whether the frame had no machine frame of its own.
func (w Way) Inlined() bool {
	return w == InlinedInC1 || w == InlinedInOptimized || w == InlinedInCompiled
}

// Host returns the way of the machine frame that a frame ran in.
func (w Way) Host() Way {
	if w.Inlined() {
		return w - 1
	}
	return w
}

// Mix is a weight for each Way.
type Mix [OutsideJava + 1]int64

// Heaviest returns the way with the most weight.
func (m *Mix) Heaviest() (way Way) {
	for w, weight := range m {
		if weight > m[way] {
			way = Way(w)
		}
	}
	return way
}

// Total returns the sum of the weights.
func (m *Mix) Total() (total int64) {
	for _, weight := range m {
		total += weight
	}
	return total
}

// way returns how the first of some frames ran. The others are its callers.
func (p *Profile) way(frames []int32) Way {
	f := &p.Frames[frames[0]]
	switch {
	case f.Mode == ModeUnknown:
		return WayUnknown
	case f.Mode == Interpreted:
		return InInterpreter
	case !f.Mode.InCompiledCode():
		return OutsideJava
	}
	host := f
	for i := 1; host.Code == nil && host.Mode == Inlined && i < len(frames); i++ {
		host = &p.Frames[frames[i]]
	}
	way := InCompiled
	switch code := host.Code; {
	case code != nil && code.Optimized():
		way = InOptimized
	case host.Mode == CompiledByC1, code != nil && (code.Compiler == jit.C1 || code.Tier > 0):
		way = InC1
	}
	if f.Mode == Inlined {
		way++
	}
	return way
}

// Period is the CPU samples of a stretch of time, by the Host way of their innermost Java frame.
type Period struct {
	From, To time.Duration
	Mix
}

// Warmup divides the time from the first CPU sample to the last into at most n periods. Thread is as in a Scope.
// It returns none if the samples have no times.
func (p *Profile) Warmup(thread string, n int) []Period {
	if !p.Timed() || len(p.CPU.Samples) == 0 {
		return nil
	}
	first, last := never, time.Duration(0)
	for _, sample := range p.CPU.Samples {
		first, last = min(first, sample.Time), max(last, sample.Time)
	}
	const leastSamples = 8 // in the average period; with fewer, shares are noise
	periods := make([]Period, max(min(n, len(p.CPU.Samples)/leastSamples), 1))
	length := (last-first)/time.Duration(len(periods)) + 1
	for i := range periods {
		periods[i].From = first + time.Duration(i)*length
		periods[i].To = periods[i].From + length
	}
	ways := make([]Way, len(p.Stacks))
	for i := range p.Stacks {
		ways[i] = p.runningWay(p.Stacks[i].Frames)
	}
	for sample, weight := range p.samples(Scope{Thread: thread}) {
		periods[(sample.Time-first)/length].Mix[ways[sample.Stack]] += weight
	}
	return periods
}

func (p *Profile) runningWay(frames []int32) (way Way) {
	for i := range frames {
		if way = p.way(frames[i:]); way != OutsideJava {
			break
		}
	}
	return way.Host()
}

// Mix returns the samples by the Host way of their innermost Java frame.
func (s *Selection) Mix() (mix Mix) {
	for stack, weight := range s.Stacks() {
		mix[s.Profile.runningWay(stack.Frames)] += weight
	}
	return mix
}
