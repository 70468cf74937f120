package profile

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Scope picks samples. The zero Scope is all the CPU samples.
type Scope struct {
	// Allocations picks those in place of the CPU samples.
	Allocations bool
	// From and To count from the JVM's start, and a To of 0 leaves the end open. Samples without a time are kept.
	From, To time.Duration
	// Thread is a thread's name, or empty for all.
	Thread string
}

// Selection is the samples in a Scope, summed by stack.
type Selection struct {
	Profile *Profile
	Scope   Scope
	// Total is the weight of the samples: their number or, for allocations, bytes. Samples is always their number.
	Total, Samples int64

	byStack []int64
}

// Select returns the samples in a scope.
func (p *Profile) Select(scope Scope) *Selection { return p.selectAmong(scope, nil) }

// selectAmong keeps to some stacks, unless that is nil.
func (p *Profile) selectAmong(scope Scope, stacks []bool) *Selection {
	s := &Selection{Profile: p, Scope: scope, byStack: make([]int64, len(p.Stacks))}
	for sample, weight := range p.samples(scope) {
		if stacks != nil && !stacks[sample.Stack] {
			continue
		}
		s.byStack[sample.Stack] += weight
		s.Total += weight
		s.Samples++
	}
	if !scope.Allocations {
		s.Samples = s.Total
	}
	return s
}

// Through returns the part of the selection whose stacks have a wanted method.
func (s *Selection) Through(wanted func(*jvm.Method) bool) *Selection {
	p := s.Profile
	frames, stacks := make([]bool, len(p.Frames)), make([]bool, len(p.Stacks))
	for i := range frames {
		frames[i] = wanted(p.Frames[i].Method)
	}
	for i := range stacks {
		stacks[i] = s.byStack[i] > 0 && slices.ContainsFunc(p.Stacks[i].Frames, func(frame int32) bool { return frames[frame] })
	}
	return p.selectAmong(s.Scope, stacks)
}

// samples yields the samples in a scope, with their weights.
func (p *Profile) samples(scope Scope) iter.Seq2[Sample, int64] {
	return func(yield func(Sample, int64) bool) {
		series, thread, timed := p.CPU, int32(slices.Index(p.Threads, scope.Thread)), p.Timed()
		if scope.Allocations {
			series = p.Allocations
		}
		for i, sample := range series.Samples {
			if scope.Thread != "" && sample.Thread != thread || timed && (sample.Time < scope.From || scope.To > 0 && sample.Time > scope.To) {
				continue
			}
			if !yield(sample, series.Weight(i)) {
				return
			}
		}
	}
}

// Threads returns the weight of each of the Profile's threads, as if the Scope named none.
func (s *Selection) Threads() []int64 {
	scope, weights := s.Scope, make([]int64, len(s.Profile.Threads))
	scope.Thread = ""
	for sample, weight := range s.Profile.samples(scope) {
		weights[sample.Thread] += weight
	}
	return weights
}

// Stacks yields each stack that has samples, with their weight.
func (s *Selection) Stacks() iter.Seq2[*Stack, int64] {
	return func(yield func(*Stack, int64) bool) {
		for i, weight := range s.byStack {
			if weight > 0 && !yield(&s.Profile.Stacks[i], weight) {
				return
			}
		}
	}
}

// Share returns a weight as a fraction of the Total.
func (s *Selection) Share(weight int64) float64 { return float64(weight) / float64(max(s.Total, 1)) }

// Weight is how much of a Selection falls on something.
type Weight struct {
	// Self counts the samples in which it was running, and Total those in which it was on the stack, each once.
	Self, Total int64
}

// MethodWeight is how much of a Selection falls on a method. Its Self is the top frame, inlined or not.
type MethodWeight struct {
	Method *jvm.Method
	Weight
	// Interpreted and Inlined are the parts of Self that ran so.
	Interpreted, Inlined int64
}

// Methods returns the methods that are on any stack, with the most Self first.
func (s *Selection) Methods() []MethodWeight {
	frames := s.Profile.Frames
	sums := newSums[*jvm.Method](len(frames))
	modes := map[*jvm.Method]*[Kernel + 1]int64{}
	for stack, weight := range s.Stacks() {
		sums.nextStack(weight)
		for depth, i := range stack.Frames {
			sums.add(i, depth == 0, func() (*jvm.Method, bool) { return frames[i].Method, true })
		}
		if len(stack.Frames) > 0 {
			top := &frames[stack.Frames[0]]
			if modes[top.Method] == nil {
				modes[top.Method] = new([Kernel + 1]int64)
			}
			modes[top.Method][top.Mode] += weight
		}
	}
	methods := make([]MethodWeight, 0, len(sums.byKey))
	for method, sum := range sums.byKey {
		m := MethodWeight{Method: method, Weight: sum.Weight}
		if byMode := modes[method]; byMode != nil {
			m.Interpreted, m.Inlined = byMode[Interpreted], byMode[Inlined]
		}
		methods = append(methods, m)
	}
	slices.SortFunc(methods, func(a, b MethodWeight) int {
		if order := cmp.Or(cmp.Compare(b.Self, a.Self), cmp.Compare(b.Total, a.Total)); order != 0 {
			return order
		}
		return compareMethods(a.Method, b.Method)
	})
	return methods
}

// sums adds up stacks by a key of their frames, and counts a key once in a stack.
type sums[K comparable] struct {
	byKey map[K]*sum
	// byFrame saves hashing a key for every frame of every stack.
	byFrame []*sum
	stack   int
	weight  int64
}

type sum struct {
	Weight
	// The stacks that last added to Self and to Total.
	selfStack, totalStack int
}

func newSums[K comparable](frames int) *sums[K] {
	return &sums[K]{byKey: map[K]*sum{}, byFrame: make([]*sum, frames)}
}

func (s *sums[K]) nextStack(weight int64) { s.stack, s.weight = s.stack+1, weight }

// add counts a frame under its key, if it has one.
func (s *sums[K]) add(frame int32, self bool, key func() (K, bool)) {
	if s.byFrame[frame] == nil {
		if k, ok := key(); ok {
			s.byFrame[frame] = s.of(k)
		} else {
			s.byFrame[frame] = new(sum)
		}
	}
	s.count(s.byFrame[frame], self)
}

func (s *sums[K]) of(key K) *sum {
	if s.byKey[key] == nil {
		s.byKey[key] = new(sum)
	}
	return s.byKey[key]
}

func (s *sums[K]) count(to *sum, self bool) {
	if to.totalStack != s.stack {
		to.totalStack, to.Total = s.stack, to.Total+s.weight
	}
	if self && to.selfStack != s.stack {
		to.selfStack, to.Self = s.stack, to.Self+s.weight
	}
}

func (s *sums[K]) get(key K) Weight {
	if sum := s.byKey[key]; sum != nil {
		return sum.Weight
	}
	return Weight{}
}
