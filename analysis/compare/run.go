package compare

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// jitRun is one run's compilations, and what its logs are able to show.
type jitRun struct {
	*analysis.Run
	lives []*jit.Life
	// recorded is set for a Flight Recorder file alone, which lacks the first compilations and perhaps the last.
	recorded bool
	// described is set where methods have descriptors.
	described                      bool
	hasTrees, hasTraps, hasEndings bool
	// callees holds what the trees say about the methods of each stable name.
	callees map[jvm.Method]calleeFacts
	// eliminated holds the allocations that any compilation did away with.
	eliminated map[bytecode]bool
}

type calleeFacts struct {
	size int32
	// overloaded is set where the name has several sizes, and inlinedInOptimized where C2 or JVMCI inlined it.
	overloaded, inlinedInOptimized bool
}

func newJITRun(run *analysis.Run) *jitRun {
	covered := run.JIT.Coverage()
	r := &jitRun{Run: run, described: covered.Descriptors, hasTraps: covered.Traps != jit.Unreported && !covered.LastTrapsOnly && !covered.RecordedTrapsOnly, callees: map[jvm.Method]calleeFacts{},
		eliminated: map[bytecode]bool{}}
	r.lives = lists.Filter(run.JIT.Lives(), func(life *jit.Life) bool { return life.Method != nil })
	tiered := false
	for _, c := range run.JIT.Compilations {
		r.hasTrees = r.hasTrees || c.Tree != nil
		tiered = tiered || levelOf(c) == profiled
		for _, a := range eliminatedAllocations(c) {
			r.eliminated[bytecodeOf(a.Frames[0])] = true
		}
		for _, call := range c.Tree.All() {
			r.noteCallee(call, levelOf(c) == optimized)
		}
	}
	// Profiled code is invalidated as a matter of course. A log without it may have had no invalidation to report.
	r.recorded, r.hasEndings = covered.Recording, covered.Invalidations != jit.Unreported || !tiered && !covered.Recording
	return r
}

func (r *jitRun) noteCallee(call *jit.Call, inOptimized bool) {
	name := call.Callee.StableName()
	facts := r.callees[name]
	if call.Size > 0 {
		facts.overloaded = facts.overloaded || facts.size > 0 && facts.size != call.Size
		facts.size = call.Size
	}
	facts.inlinedInOptimized = facts.inlinedInOptimized || inOptimized && !call.Remains()
	r.callees[name] = facts
}

// overloaded reports whether other methods are seen to have this one's name, as constructors are taken to.
func (r *jitRun) overloaded(m *jvm.Method) bool {
	return m.Name == "<init>" || r.callees[m.StableName()].overloaded
}

// level is how far a compilation takes a method. Tiers 2 and 3 are one, since the queue's length picks between them.
type level int

const (
	notCompiled level = iota
	unknownLevel
	profiled
	simple
	optimized
)

func levelOf(c *jit.Compilation) level {
	switch {
	case c == nil:
		return notCompiled
	case c.Optimized():
		return optimized
	case c.Tier == 2 || c.Tier == 3:
		return profiled
	case c.Tier == 1:
		return simple
	}
	return unknownLevel
}

// best returns the last of a method's installed compilations that got furthest, among those that pass a test, or nil.
func best(life *jit.Life, wanted func(*jit.Compilation) bool) *jit.Compilation {
	if life == nil {
		return nil
	}
	var found *jit.Compilation
	for _, v := range life.Versions {
		if c := v.Compilation; c.State == jit.Installed && !c.Native && wanted(c) && levelOf(c) >= levelOf(found) {
			found = c
		}
	}
	return found
}

func anyEntry(*jit.Compilation) bool      { return true }
func normalEntry(c *jit.Compilation) bool { return !c.OSR }
func osrEntry(c *jit.Compilation) bool    { return c.OSR }
