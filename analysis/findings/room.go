package findings

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// An inline command lifts C2's limits on the callee's size, and no others. This file foresees the others, so that a
// flag is only offered where it will work.

// unseenGrowth guesses what a callee grows to by its own inlining, where no tree shows it.
const unseenGrowth = 3

// obstacle is a limit that no flag of a finding lifts.
type obstacle uint8

const (
	noObstacle obstacle = iota
	recursion
	bytecodeBudget
	nodeBudget
)

func (o obstacle) String() string {
	return [...]string{
		"",
		"the callee is among its own inlined callers too often (MaxRecursiveInlineLevel)",
		"the caller is likely to pass C2's limit on inlined bytecode (DesiredMethodLimit)",
		"the compilation is likely to pass C2's limit on nodes (NodeCountInliningCutoff)",
	}[o]
}

// body is what inlining a method adds to a compilation, with all that it inlines in turn.
type body struct {
	bytes int
	// levels is how far below it the inlining goes.
	levels int
}

// limits holds the bounds of a run on C2's inlining. One that the log leaves open is Unknown.
type limits struct{ level, recursion, bytecode, nodes, smallCode int }

// forecast foresees what C2 would do with calls that it is made to inline.
type forecast struct {
	limits
	// own holds the last C2 compilation of each method, as a model of its body.
	own          map[jit.Target]*jit.Compilation
	bodies       map[*jit.Compilation]body
	nodesPerByte int
}

// c2Limit returns the limit that decides one of C2's refusals.
func c2Limit(reason string, vm jvm.VM) jit.Limit {
	why, _ := jit.Explain(reason, jit.C2, vm)
	return why.Limits[0]
}

func newForecast(s *scope) *forecast {
	bound := func(reason string) int { return c2Limit(reason, s.VM).Bound }
	f := &forecast{own: map[jit.Target]*jit.Compilation{}, bodies: map[*jit.Compilation]body{}, limits: limits{
		level: bound(tooDeep), recursion: bound("recursive inlining is too deep"), bytecode: bound(overBytecode),
		nodes: bound(overNodes), smallCode: bound(bigCode),
	}}
	if f.level == jit.Unknown { // a flag for an old JDK's limit would lower that of a new one
		f.level = c2Limit(tooDeep, jvm.VM{Version: jvm.Version{Min: 17}}).Bound
	}
	// Few graphs of real programs are denser than this.
	if f.nodesPerByte = 4; s.VM.Version.Min >= 25 {
		f.nodesPerByte = 3
	}
	for _, c := range s.JIT.Compilations {
		if c.Compiler == jit.C2 && c.State == jit.Installed && !c.OSR && c.Method != nil && hasSureTree(c) {
			root := jit.Call{Callee: c.Method, Size: int32(c.BytecodeSize)}
			f.own[root.Target()] = c
		}
	}
	return f
}

func (f *forecast) bodyOf(call *jit.Call) body {
	size := max(int(call.Size), 0)
	c := f.own[call.Target()]
	if c == nil {
		return body{bytes: size * unseenGrowth}
	}
	b, known := f.bodies[c]
	if known {
		return b
	}
	copies := 1
	b.bytes = size
	for path, inner := range c.Tree.All() {
		if inner.Outcome == jit.Inlined {
			b.bytes += max(int(inner.Size), 0)
			b.levels = max(b.levels, len(path))
		} else if inner.Remains() && inner.Target() == call.Target() {
			copies += f.recursion // it would be inlined into itself
		}
	}
	b.bytes *= copies
	f.bodies[c] = b
	return b
}

// placeOf orders calls as C2 came to them.
func placeOf(call *jit.Call) int64 { return call.Final().At.Offset }

// bytesBefore adds up the bytecode that calls bring in before a place: those that were inlined, and those that gain
// selects, cold ones too.
func (f *forecast) bytesBefore(calls []jit.Call, end int64, gain func(*jit.Call) bool) int {
	total := 0
	for i := range calls {
		switch call := &calls[i]; {
		case placeOf(call) >= end:
		case call.Outcome == jit.Inlined:
			total += max(int(call.Size), 0) + f.bytesBefore(call.Calls, end, gain)
		case call.Remains() && gain != nil && gain(call):
			total += f.bodyOf(call).bytes
		}
	}
	return total
}

// room returns the inlined bytecode at which a compilation has too many nodes. Not every JDK logs a count of nodes,
// so it is a guess, unless the compilation got there.
func (f *forecast) room(c *jit.Compilation) int {
	full := int64(math.MaxInt64)
	for _, call := range c.Tree.All() {
		if call.Reason() == overNodes {
			full = min(full, placeOf(call))
		}
	}
	taken := f.bytesBefore(c.Tree.Calls, full, nil)
	if full < math.MaxInt64 {
		return taken
	}
	return max(taken+1, f.nodes/f.nodesPerByte-c.BytecodeSize)
}

// obstacleAt returns what would stop a call from being inlined, if the flags let in all the calls that gain selects.
func (f *forecast) obstacleAt(site jit.Site, gain func(*jit.Call) bool) obstacle {
	c, end := site.Compilation, placeOf(site.Call)
	repeats := len(lists.Filter(site.Frames(), func(frame jit.Frame) bool { return frame.Method != nil && frame.Method.Same(*site.Call.Callee) }))
	// The limit on bytecode is on the caller's own subtree, and that on nodes on the whole graph.
	caller := callerOf(site)
	switch {
	case repeats > f.recursion:
		return recursion
	case caller.size+f.bytesBefore(caller.calls, end, gain)+int(site.Call.Size) >= f.bytecode:
		return bytecodeBudget
	case f.bytesBefore(c.Tree.Calls, end, gain) >= f.room(c):
		return nodeBudget
	}
	return noObstacle
}

// crowdsOut reports whether the calls that gain selects would use up the room of any of the sites' compilations.
func (f *forecast) crowdsOut(sites []jit.Site, gain func(*jit.Call) bool) bool {
	return slices.ContainsFunc(sites, func(s jit.Site) bool {
		return f.bytesBefore(s.Compilation.Tree.Calls, math.MaxInt64, gain) >= f.room(s.Compilation)
	})
}

// blocked returns how many of the sites would stay calls, and the commonest reason.
func (f *forecast) blocked(sites []jit.Site, gain func(*jit.Call) bool) (int, obstacle) {
	found := lists.Map(sites, func(site jit.Site) obstacle { return f.obstacleAt(site, gain) })
	found = slices.DeleteFunc(found, func(o obstacle) bool { return o == noObstacle })
	if len(found) == 0 {
		return 0, noObstacle
	}
	return len(found), largestFirst(lists.GroupBy(found, func(o obstacle) obstacle { return o }))[0][0]
}
