package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
)

const (
	// An allocation is hot from this many allocation samples, if it has hotShare of the bytes.
	hotAllocationSamples = 10
	// muchGarbage makes an allocation notable whatever its CPU samples, since none shows the collector's work.
	muchGarbage = 100 << 20
	// invokeLength is the bytes of an invokespecial, and castLength those of a checkcast.
	invokeLength, castLength = 3, 3
)

// allocation is the samples of one new in one place of one C2 tree, and what becomes of the object.
type allocation struct {
	stack          *profile.Stack
	frame          *profile.Frame
	bytes, samples int64
	escape
}

// escapingAllocations finds the hot allocations that only a refusal to inline keeps C2 from removing. Each takes the
// place of the finding about that refusal.
func escapingAllocations(s *scope) []candidate {
	if s.Profile == nil || len(s.Profile.Allocations.Samples) == 0 {
		return nil
	}
	all, bytes := sampledAllocations(s)
	ahead := newForecast(s)
	for _, a := range all {
		a.escape = findEscape(s, ahead, a.frame, a.stack.Class)
	}
	all = slices.DeleteFunc(all, func(a *allocation) bool { return len(a.calls) == 0 })
	var cases []candidate
	for _, group := range lists.GroupBy(all, func(a *allocation) jit.Target { return a.calls[0].Call.Target() }) {
		var sum allocation
		for _, a := range group {
			sum.bytes, sum.samples, sum.inferred = sum.bytes+a.bytes, sum.samples+a.samples, sum.inferred || a.inferred
			sum.calls = append(sum.calls, a.calls...)
		}
		if sum.samples >= hotAllocationSamples && float64(sum.bytes) >= hotShare*float64(bytes) {
			cases = append(cases, escapingAllocation(s, ahead, group, sum, bytes))
		}
	}
	return cases
}

// sampledAllocations returns the allocations of objects in C2's code, the largest first, and the bytes of all
// allocations. It leaves out each thread's first sample, which also stands for all that the thread allocated before.
func sampledAllocations(s *scope) (all []*allocation, bytes int64) {
	type place struct {
		code        *jit.Compilation
		body, class string
		bci         int32
	}
	p, places, seen := s.Profile, map[place]*allocation{}, map[int32]bool{}
	byStack := make([]struct{ bytes, samples int64 }, len(p.Stacks))
	for i, sample := range p.Allocations.Samples {
		if seen[sample.Thread] && s.covers(sample.Time) {
			byStack[sample.Stack].bytes += p.Allocations.Weight(i)
			byStack[sample.Stack].samples++
		}
		seen[sample.Thread] = true
	}
	for i, sum := range byStack {
		stack := &p.Stacks[i]
		if bytes += sum.bytes; sum.samples == 0 || len(stack.Frames) == 0 || strings.Contains(stack.Class, "[") {
			continue
		}
		if f := &p.Frames[stack.Frames[0]]; f.Located && f.BCI != jit.Unknown && f.Code.Compiler == jit.C2 && hasSureTree(f.Code) {
			at := place{f.Code, fmt.Sprint(f.Body), stack.Class, f.BCI}
			if places[at] == nil {
				places[at] = &allocation{stack: stack, frame: f}
				all = append(all, places[at])
			}
			places[at].bytes += sum.bytes
			places[at].samples += sum.samples
		}
	}
	slices.SortStableFunc(all, func(a, b *allocation) int { return cmp.Compare(b.bytes, a.bytes) })
	return all, bytes
}

func escapingAllocation(s *scope, ahead *forecast, group []*allocation, sum allocation, allBytes int64) candidate {
	sites := firstOfEach(sum.calls, func(site jit.Site) *jit.Call { return site.Call })
	first, callee := group[0], sites[0].Call.Callee
	class := jvm.ShortClass(first.stack.Class)
	why, _ := jit.Explain(sites[0].Call.Reason(), jit.C2, s.VM)
	f := Finding{Kind: EscapingAllocation, Includes: []Kind{HotCallNotInlined}, Method: first.frame.Method, Callee: callee}
	f.Title = fmt.Sprintf("%s allocates a %s that is handed to %s, which is not inlined: %s",
		f.Method.Short(), class, callee.Short(), overLimit(sites[0], why.Limits[0]))
	basis := "By the class files, the object goes to that call, and nothing stores it."
	if sum.inferred {
		f.Title = strings.Replace(f.Title, " that is handed", " that is probably handed", 1) + " (inferred)"
		basis = "That the object goes to that call is inferred from the order and the types of the calls. If any of this code " +
			"stores it, or mixes it with other objects, it stays allocated: open the class files to have that checked."
	}
	where := func(a *allocation) string {
		return a.frame.Method.Short() + s.atFrame(a.frame) + ", in " + codeName(a.frame.Code)
	}
	for _, same := range lists.GroupBy(group, func(a *allocation) string { return a.stack.Class + where(a) }) {
		a, bytes := same[0], sumOf(same, func(a *allocation) int64 { return a.bytes })
		label := fmt.Sprintf("new %s in %s: about %s", jvm.ShortClass(a.stack.Class), where(a), volume(bytes))
		f.Evidence = append(f.Evidence, sampleEvidence(label, a.stack, a.frame.Code))
	}
	for _, taken := range s.take(HotCallNotInlined, func(c candidate) bool { return c.Callee != nil && c.Callee.Same(*callee) }) {
		sites = append(sites, slices.DeleteFunc(taken.sites, func(site jit.Site) bool {
			return slices.ContainsFunc(sites, func(own jit.Site) bool { return own.Call == site.Call })
		})...)
	}
	calls := s.callEvidence(sites, func(site jit.Site) string { return "Called from " + s.siteName(site) })
	f.Evidence = slices.Concat(calls[:1], f.Evidence, calls[1:])
	var remedy string
	f.Try, remedy = inliningFlags(s, ahead, sites)
	f.Advice = sentences(fmt.Sprintf("Allocation samples put about %s here, %.0f%% of all that was allocated.", volume(sum.bytes), 100*float64(sum.bytes)/float64(max(allBytes, 1))),
		"C2 removes an allocation only if every call that gets the object is inlined, even where the callee keeps no reference to it.",
		basis, remedy, why.Advice)

	c, unseen := candidate{Finding: f, cost: callsCost(sites)}, 0.0
	if sum.bytes >= muchGarbage {
		c.cost, unseen = max(c.cost, notableCost), notableCost
	}
	if s.samples == nil {
		return c
	}
	tally, atNew := s.samples.tallyOf(sites...), s.samples.atAllocations(group)
	return s.samples.weigh(c, atNew+tally.counted(), fmt.Sprintf("at the allocation and its constructor (%s), %s", number(int(atNew)), tally.counts()), unseen)
}

// atAllocations counts the CPU samples at some allocations and in their inlined constructors.
func (m *samples) atAllocations(group []*allocation) (n int64) {
	for stack, weight := range m.Stacks() {
		running, _ := m.running(stack)
		if len(running) == 0 {
			continue
		}
		if site, ok := m.frame(running[0]).Site(nil); ok && site.Call.Remains() {
			continue // that call's
		}
		if slices.ContainsFunc(running, func(i int32) bool {
			f := m.frame(i)
			return slices.ContainsFunc(group, func(a *allocation) bool {
				return f.Code == a.frame.Code && f.Method == a.frame.Method && slices.Equal(f.Body, a.frame.Body) &&
					(f.BCI == a.frame.BCI || f.BCI == a.constructor.BCI && a.constructor.Outcome == jit.Inlined)
			})
		}) {
			n += weight
		}
	}
	return n
}

func volume(bytes int64) string { return number(int(max(bytes/1e6, 1))) + " MB" }
