package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// bytecode is one instruction of a method, in any run.
type bytecode struct {
	method string
	bci    int
}

func bytecodeOf(f jit.Frame) bytecode { return bytecode{stableName(f.Method), f.BCI} }

// eliminatedAllocations returns those of a compilation whose place is known.
func eliminatedAllocations(c *jit.Compilation) (found []jit.Annotation) {
	if c.Tree == nil || c.State != jit.Installed {
		return nil
	}
	for _, a := range c.Tree.Eliminated {
		if a.Kind == jit.EliminatedAllocation && len(a.Frames) > 0 && a.Frames[0].Method != nil {
			found = append(found, a)
		}
	}
	return found
}

// compareAllocations reports the allocations that only one of two compilations eliminated. Only LogCompilation has them.
func (j *jitComparison) compareAllocations(a, b *jit.Compilation) {
	if a.Annotations == nil || b.Annotations == nil || a.BytecodeSize != b.BytecodeSize {
		return
	}
	report := func(with, without *jit.Compilation, withoutRun *jitRun, describe func(gone, kept Side) Change) {
		for _, allocation := range eliminatedAllocations(with) {
			body, _ := with.Locate(allocation.Frames)
			if kept, ok := stillAllocates(without, withoutRun, allocation, with.Tree.Chain(body)); ok {
				change := describe(Side{with, body, allocation.At}, kept)
				change.Method, change.Name, change.Allocation = j.method, allocation.Class, &allocation.Frames[0]
				change.topic.site = fmt.Sprint(bytecodeOf(allocation.Frames[0]))
				change.weight = hotness(with)
				j.add(change, change.topic.site)
			}
		}
	}
	report(b, a, j.before, func(gone, kept Side) Change {
		return Change{Kind: NewlyEliminated, Effect: Better, Before: "allocated", After: "eliminated", Old: kept, New: gone}
	})
	report(a, b, j.after, func(gone, kept Side) Change {
		return Change{Kind: NoLongerEliminated, Effect: Worse, Before: "eliminated", After: "allocated", Old: gone, New: kept}
	})
}

// stillAllocates reports whether a compilation, or a call that it makes, is seen to keep an allocation that another
// eliminated at the end of a chain of inlined calls. The log lists no allocation that stays, so one that C2 may never
// have reached doesn't count.
func stillAllocates(c *jit.Compilation, run *jitRun, gone jit.Annotation, chain []*jit.Call) (Side, bool) {
	place := bytecodeOf(gone.Frames[0])
	if len(chain) != len(gone.Frames)-1 ||
		slices.ContainsFunc(eliminatedAllocations(c), func(a jit.Annotation) bool { return bytecodeOf(a.Frames[0]) == place }) {
		return Side{}, false
	}
	side, calls := sideOf(c), c.Tree.Calls
	for _, inlined := range chain {
		i := slices.IndexFunc(calls, func(call jit.Call) bool {
			return call.BCI == inlined.BCI && (call.Remains() || call.Callee.SameAcrossRuns(*inlined.Callee) && call.Size == inlined.Size)
		})
		if i < 0 || calls[i].Outcome == jit.Intrinsic {
			return side, false
		}
		if side = side.below(i, &calls[i]); calls[i].Remains() {
			return side, !rare(&calls[i]) && !run.eliminated[place] // the callee's own code may do without it too
		}
		calls = calls[i].Calls
	}
	return side, reached(c, calls, gone)
}

// reached reports whether C2 parsed an allocation, given the calls of its method. An object has its constructor to
// show that, and a box its valueOf. An array has nothing, but C2 leaves a trap in a method where it skips a branch.
func reached(c *jit.Compilation, calls []jit.Call, allocation jit.Annotation) bool {
	at := allocation.Frames[0]
	if !strings.HasSuffix(allocation.Class, "[]") && !strings.HasPrefix(allocation.Class, "[") {
		return slices.ContainsFunc(calls, func(call jit.Call) bool {
			return int(call.BCI) == at.BCI || int(call.BCI) > at.BCI && call.Callee.Name == "<init>" && jvm.StableClass(call.Callee.Class) == jvm.StableClass(allocation.Class)
		})
	}
	noted, err := c.Annotations()
	return err == nil && !slices.ContainsFunc(noted, func(a jit.Annotation) bool {
		return a.Kind == jit.PlantedTrap && skipsCode[a.Reason] && len(a.Frames) > 0 &&
			stableName(a.Frames[0].Method) == stableName(at.Method) && a.Frames[0].BCI < at.BCI
	})
}

// skipsCode holds the traps that stand in place of code which was not compiled.
var skipsCode = map[string]bool{"unstable_if": true, "unreached": true, "unloaded": true, "uninitialized": true}
