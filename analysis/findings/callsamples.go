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

// The time below a call is not its cost, which grows with how often it is made. So a sample counts for a call only in
// code that takes a short, bounded time on each call: the call itself, and a small callee that doesn't loop. It counts
// for one call at most.

const (
	// A method loops if it takes a turn in this many calls. Its counts stop early, and loops grow with the data.
	callsPerTurn = 4
	// The most bytecode and machine code that a small method has: about three and two times what C2 inlines.
	maxSmallBytecode = 1000
	maxSmallCode     = 5000
	// A callee with this part of its samples in the call itself is short, whatever else is known of it.
	minCallPart = 0.1
)

// duration says how long code runs on each call.
type duration uint8

const (
	short duration = iota
	probablyShort
	unknownLength
	long
)

// callTally is the samples of a call that remains in optimized code.
type callTally struct {
	// atCall counts those at the call, in its dispatch stub and at the callee's entry.
	atCall int64
	// inCallee counts the others in the callee's own code.
	inCallee [long + 1]int64
}

func (t *callTally) add(other callTally) {
	t.atCall += other.atCall
	for d, n := range other.inCallee {
		t.inCallee[d] += n
	}
}

// parts returns the samples in the callee that count for the call, and those that don't.
func (t callTally) parts() (counted, left int64) {
	counted, left = t.inCallee[short]+t.inCallee[probablyShort], t.inCallee[long]
	if t.isFrequent() {
		return counted + t.inCallee[unknownLength], left
	}
	return counted, left + t.inCallee[unknownLength]
}

func (t callTally) isFrequent() bool {
	return t.atCall >= hotSamples && float64(t.atCall) >= minCallPart*float64(t.atCall+t.inCallee[unknownLength])
}

func (t callTally) counted() int64 {
	inCallee, _ := t.parts()
	return t.atCall + inCallee
}

// counts is for Share.Counts.
func (t callTally) counts() string {
	counted, left := t.parts()
	text := "at the call or the callee's entry, and in small callees that don't loop"
	if t.atCall+counted > 0 {
		text = fmt.Sprintf("at the call or the callee's entry (%s), and in small callees that don't loop (%s)", number(int(t.atCall)), number(int(counted)))
	}
	if t.inCallee[probablyShort] > 0 {
		text += ", as inferred from their lack of OSR code"
	}
	if t.inCallee[unknownLength] > 0 && t.isFrequent() {
		text += ", or that are inferred to be short from the samples at the call"
	}
	switch {
	case t.inCallee[unknownLength] > 0 && !t.isFrequent():
		text += fmt.Sprintf(". That leaves out %s in callees that may run for long, which class files would tell", number(int(left)))
	case left > 0:
		text += fmt.Sprintf(". That leaves out %s in callees that loop, are large or are not optimized", number(int(left)))
	}
	return text
}

// sampledCall is a bytecode from which the compiled code of one method was seen to call.
type sampledCall struct {
	callTally
	// frame is that of its first sample.
	frame *profile.Frame
	// targets holds the methods that it reached, unless a tree shows it bound to them.
	targets []sampledTarget
}

type sampledTarget struct {
	method *jvm.Method
	n      int64
	stack  *profile.Stack
}

// callSamples holds the samples of calls, both by tree and, for what no tree shows, by bytecode.
type callSamples struct {
	byCall map[*jit.Call]*callTally
	// sites holds the keys of byCall.
	sites     []jit.Site
	bytecodes []*sampledCall
	durations map[*jvm.Method]duration
}

// tallyCalls puts each sample down to the call that it is the cost of, if any.
func (m *samples) tallyCalls(s *scope) {
	m.byCall, m.durations = map[*jit.Call]*callTally{}, map[*jvm.Method]duration{}
	type key struct {
		root, caller *jvm.Method
		bci          int32
	}
	known := map[key]*sampledCall{}
	bytecodeAt := func(frames []int32, isCall bool) *sampledCall {
		own, _ := m.running(&profile.Stack{Frames: frames})
		f := m.frame(frames[0])
		if len(own) == 0 || f.BCI == jit.Unknown || !f.Mode.InCompiledCode() || isUnoptimized(m.frame(own[len(own)-1])) ||
			!m.Profile.MarksInlining && !f.Located {
			return nil
		}
		k := key{m.frame(own[len(own)-1]).Method, f.Method, f.BCI}
		if known[k] == nil && isCall {
			known[k] = &sampledCall{frame: f}
			m.bytecodes = append(m.bytecodes, known[k])
		}
		return known[k]
	}
	for stack, n := range m.Stacks() { // first, to learn which bytecodes are calls
		running, callers := m.running(stack)
		if len(running) == 0 || len(callers) == 0 {
			continue
		}
		callee := m.frame(running[len(running)-1])
		if callee.Mode >= profile.Native {
			continue
		}
		if at := bytecodeAt(callers, true); at != nil && !isBound(m.frame(callers[0]), callee.Method) {
			at.reach(callee.Method, n, stack)
		}
	}
	for stack, n := range m.Stacks() {
		frames, callee, tally := m.blame(s, stack, n, func(frames []int32) bool { return bytecodeAt(frames, false) != nil })
		if len(frames) == 0 {
			continue
		}
		if at := bytecodeAt(frames, false); at != nil {
			at.add(tally)
		}
		if site, ok := sampledSite(m.frame(frames[0]), callee); ok && site.Compilation.Compiler == jit.C2 && site.Call.Remains() {
			if m.byCall[site.Call] == nil {
				m.byCall[site.Call], m.sites = new(callTally), append(m.sites, site)
			}
			m.byCall[site.Call].add(tally)
		}
	}
}

// sampledSite is Frame.Site for collapsed stacks too. They have no bytecodes, so there a virtual call is known by being
// the only one of its method that can have led to the callee.
func sampledSite(f *profile.Frame, callee *jvm.Method) (jit.Site, bool) {
	if site, ok := f.Site(callee); ok || !f.Located || f.BCI != jit.Unknown || callee == nil {
		return site, ok
	}
	var fitting []int
	calls := bodyAt(f.Code, f.Body).calls
	for i := range calls {
		if call := &calls[i]; isVirtual(call) && call.Callee != nil && (call.Callee.Name == callee.Name || isDispatchStub(callee)) {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) != 1 {
		return jit.Site{}, false
	}
	return f.Code.Site(append(slices.Clip(f.Body), fitting[0]))
}

// isDispatchStub reports whether a frame's method is a vtable or an itable stub.
func isDispatchStub(m *jvm.Method) bool { return strings.HasSuffix(m.Name, "table stub") }

func (c *sampledCall) reach(method *jvm.Method, n int64, stack *profile.Stack) {
	i := slices.IndexFunc(c.targets, func(t sampledTarget) bool { return t.method == method })
	if i < 0 {
		i, c.targets = len(c.targets), append(c.targets, sampledTarget{method: method, stack: stack})
	}
	c.targets[i].n += n
}

// isBound reports whether a tree shows a frame's call to go straight to a method.
func isBound(f *profile.Frame, callee *jvm.Method) bool {
	site, ok := f.Site(callee)
	return ok && isSampledAs(site.Call.Callee, callee) && !isVirtual(site.Call)
}

// isVirtual reports whether C2 left a call to be dispatched. JDK 8 gives no reason for that.
func isVirtual(call *jit.Call) bool {
	return call.Outcome == jit.NotInlined && slices.Contains([]string{"virtual call", "no static binding", ""}, call.Reason())
}

// blame returns the frames from the call that a sample belongs to outwards, or none, and the callee if it is known.
func (m *samples) blame(s *scope, stack *profile.Stack, n int64, isCall func([]int32) bool) (frames []int32, callee *jvm.Method, tally callTally) {
	running, callers := m.running(stack)
	if len(running) == 0 {
		return nil, nil, tally
	}
	top, root := m.frame(running[0]), m.frame(running[len(running)-1])
	site, inTree := top.Site(nil)
	switch {
	case top.Mode >= profile.Native:
		if !isDispatchStub(top.Method) {
			return nil, nil, tally
		}
		return callers, top.Method, callTally{atCall: n}
	case isUnoptimized(root):
		tally.inCallee[long] = n
	case inTree && site.Call.Remains() && m.Profile.DebugInfo == profile.AtSafepoints && m.mayRunLong(s, site.Call):
		tally.inCallee[long] = n
		return stack.Frames, nil, tally
	case inTree && site.Call.Remains(), !inTree && isCall(stack.Frames):
		return stack.Frames, nil, callTally{atCall: n}
	case inTree: // an intrinsic, such as an array copy, can take any time
		tally.inCallee[long] = n
	default:
		d := m.durationOf(s, running)
		// async-profiler says 0 for the entry, which in other code can be the head of a loop.
		if top == root && (top.BCI == jit.Unknown && m.Profile.Timed() || top.BCI == 0 && d <= probablyShort) {
			tally.atCall = n
		} else {
			tally.inCallee[d] = n
		}
	}
	return callers, root.Method, tally
}

// mayRunLong reports whether a known target of a call loops. Without DebugNonSafepoints, the time in a callee that has
// no safepoint is put down to the call.
func (m *samples) mayRunLong(s *scope, call *jit.Call) bool {
	if call.Callee == nil {
		return false
	}
	if call.Size > maxSmallBytecode || m.loopsOf(s, call.Callee) == long {
		return true
	}
	return call.Profile != nil && slices.ContainsFunc(call.Profile.Receivers, func(r jit.Receiver) bool {
		return m.loopsOf(s, &jvm.Method{Class: r.Class, Name: call.Callee.Name, Descriptor: call.Callee.Descriptor}) == long
	})
}

// durationOf says how long the running code of a stack takes on each call of its method.
func (m *samples) durationOf(s *scope, running []int32) (d duration) {
	if c := m.frame(running[len(running)-1]).Code; c != nil && (c.BytecodeSize > maxSmallBytecode || c.CodeSize > maxSmallCode) {
		return long
	}
	for _, i := range running {
		method := m.frame(i).Method
		own, known := m.durations[method]
		if !known {
			own = m.loopsOf(s, method)
			m.durations[method] = own
		}
		d = max(d, own)
	}
	return d
}

// loopsOf says whether a method's own loops keep it for long.
func (m *samples) loopsOf(s *scope, method *jvm.Method) duration {
	var versions []*jit.Version
	if life := m.lifeOf(method); life != nil {
		versions = life.Versions
	}
	if slices.ContainsFunc(versions, func(v *jit.Version) bool { return v.OSR || v.Backedges > 0 && v.Backedges*callsPerTurn > v.Invocations }) {
		return long
	}
	if slices.ContainsFunc(versions, func(v *jit.Version) bool { return v.Invocations > 0 && v.Backedges != jit.Unknown }) {
		return short
	}
	if !s.Library.Empty() {
		if code, err := s.Library.Method(*method, jit.Unknown); err == nil {
			if code.Size > maxSmallBytecode || hasLoop(code) {
				return long
			}
			return short
		}
	}
	// A loop of more than some tens of turns gets OSR code before its method gets hot.
	switch covered := s.JIT.Coverage(); {
	case covered.Compilations == jit.Complete && covered.CallCounts:
		return short
	case slices.ContainsFunc(versions, func(v *jit.Version) bool { return v.Compiler == jit.C1 }):
		return probablyShort
	}
	return unknownLength
}

// tallyOf adds up the samples of some calls.
func (m *samples) tallyOf(sites ...jit.Site) (sum callTally) {
	for _, site := range sites {
		if m != nil && m.byCall[site.Call] != nil {
			sum.add(*m.byCall[site.Call])
		}
	}
	return sum
}

// callGroups returns the groups of calls that are hot by their counts or by their samples, each with the hottest first.
// A group has the calls that are counted, and those that have samples and are of the kind.
func callGroups[K comparable](m *samples, counted []jit.Site, isOfKind func(jit.Site) bool, key func(jit.Site) K) [][]jit.Site {
	if m == nil {
		return lists.GroupBy(counted, key)
	}
	isCounted := map[*jit.Call]bool{}
	for _, site := range counted {
		isCounted[site.Call] = true
	}
	for _, site := range m.sites {
		if !isCounted[site.Call] && m.tallyOf(site).counted() > 0 && hasSureTree(site.Compilation) && isOfKind(site) {
			counted = append(counted, site)
		}
	}
	groups := slices.DeleteFunc(lists.GroupBy(counted, key), func(sites []jit.Site) bool {
		return !isCounted[sites[0].Call] && !m.isHot(m.tallyOf(sites...).counted())
	})
	for _, sites := range groups {
		slices.SortStableFunc(sites, func(a, b jit.Site) int { return cmp.Compare(m.tallyOf(b).counted(), m.tallyOf(a).counted()) })
	}
	return groups
}

// weighCalls weighs a case about some calls. Of those with no sample, one in code that was seen to run comes first.
func (s *scope) weighCalls(c candidate, sites []jit.Site) candidate {
	c.sites = sites
	if s.samples == nil {
		return c
	}
	tally, unseen := s.samples.tallyOf(sites...), 0.0
	if slices.ContainsFunc(sites, func(site jit.Site) bool { return s.samples.ran[site.Compilation] }) {
		unseen = shareCost(s.samples.Share(1)) / 2
	}
	return s.samples.weigh(c, tally.counted(), tally.counts(), unseen)
}
