package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// bytecode is one instruction of a method, in any run.
type bytecode struct {
	method string
	bci    int
}

func bytecodeOf(f jit.Frame) bytecode { return bytecode{stableName(f.Method), f.BCI} }

// eliminatedAllocations returns those of a compilation whose place is known.
func eliminatedAllocations(c *jit.Compilation) []jit.Annotation {
	if c.Tree == nil || c.State != jit.Installed {
		return nil
	}
	return lists.Filter(c.Tree.Eliminated, func(a jit.Annotation) bool {
		return a.Kind == jit.EliminatedAllocation && len(a.Frames) > 0 && a.Frames[0].Method != nil
	})
}

// compareAllocations reports the allocations that only one of two compilations eliminated. Only LogCompilation has them,
// and not for a JVMCI compiler.
func (j *jitComparison) compareAllocations(a, b *jit.Compilation) {
	if a.Annotations == nil || b.Annotations == nil || a.Compiler == jit.JVMCI || b.Compiler == jit.JVMCI || a.BytecodeSize != b.BytecodeSize {
		return
	}
	report := func(with, without *jit.Compilation, withoutRun *jitRun, describe func(gone, kept Side) Change) {
		for _, allocation := range eliminatedAllocations(with) {
			body, _ := with.Locate(allocation.Frames)
			if kept, ok := (elimination{allocation, with, with.Tree.Chain(body)}).missingIn(without, withoutRun); ok {
				change := describe(Side{with, body, allocation.At}, kept)
				change.Method, change.Name, change.Allocation = j.method, allocation.Class, &allocation.Frames[0]
				change.topic.site = fmt.Sprint(bytecodeOf(allocation.Frames[0]))
				change.weight = hotness(with)
				j.add(change, change.topic.site)
				if eliminatesNothing(withoutRun.VM) && !slices.Contains(j.Caveats, unusedAllocations) {
					j.Caveats = append(j.Caveats, unusedAllocations)
				}
			}
		}
	}
	report(b, a, j.before, func(gone, kept Side) Change {
		return Change{Kind: NewlyEliminated, Effect: Better, Before: "not eliminated", After: "eliminated", Old: kept, New: gone}
	})
	report(a, b, j.after, func(gone, kept Side) Change {
		return Change{Kind: NoLongerEliminated, Effect: Worse, Before: "eliminated", After: "not eliminated", Old: gone, New: kept}
	})
}

const unusedAllocations = "One side has scalar replacement turned off. C2 can still drop an object that nothing uses once its " +
	"fields are folded, and doesn't log that, so what is not eliminated may not be allocated either."

func eliminatesNothing(vm jvm.VM) bool {
	analysis, _ := vm.Flag("DoEscapeAnalysis")
	replacement, _ := vm.Flag("EliminateAllocations")
	return analysis == "false" || replacement == "false"
}

// elimination is an allocation that a compilation did away with, at the end of a chain of inlined calls.
type elimination struct {
	jit.Annotation
	in    *jit.Compilation
	chain []*jit.Call
}

// missingIn reports whether another compilation, or a call that it makes, is seen to keep the allocation. The log lists
// no allocation that stays, so one that C2 may never have reached doesn't count.
func (e elimination) missingIn(c *jit.Compilation, run *jitRun) (Side, bool) {
	// A box is logged at its call of valueOf, or inside that method, so any frame can be the place.
	if len(e.chain) != len(e.Frames)-1 || slices.ContainsFunc(eliminatedAllocations(c), func(a jit.Annotation) bool {
		return slices.ContainsFunc(e.Frames, func(f jit.Frame) bool { return bytecodeOf(f) == bytecodeOf(a.Frames[0]) })
	}) {
		return Side{}, false
	}
	side, calls, own := sideOf(c), c.Tree.Calls, e.in.Tree.Calls
	for _, inlined := range e.chain {
		i := slices.IndexFunc(calls, func(call jit.Call) bool {
			return call.BCI == inlined.BCI && (call.Remains() || call.Callee.SameAcrossRuns(*inlined.Callee) && call.Size == inlined.Size)
		})
		if i < 0 || calls[i].Outcome == jit.Intrinsic {
			return side, false
		}
		if side = side.below(i, &calls[i]); calls[i].Remains() {
			return side, !rare(&calls[i]) && !run.eliminated[bytecodeOf(e.Frames[0])] // the callee's own code may do without it too
		}
		calls, own = calls[i].Calls, inlined.Calls
	}
	return side, e.reachedIn(c, calls, own)
}

// afterSwitch is the least bci that can follow a switch, which leaves nothing in the log if its key is a constant.
const afterSwitch = 20

// reachedIn reports whether another compilation parsed the allocation, given the calls that its method makes there and
// in the eliminating one. An object has its constructor to show that, a box its valueOf, and an array the next call.
func (e elimination) reachedIn(c *jit.Compilation, calls, own []jit.Call) bool {
	at, isArray := e.Frames[0].BCI, strings.HasPrefix(e.Class, "[")
	witness := math.MaxInt
	for _, call := range own {
		constructs := call.Callee.Name == "<init>" && jvm.StableClass(call.Callee.Class) == jvm.StableClass(e.Class)
		if bci := int(call.BCI); bci == at || bci > at && (isArray || constructs) {
			witness = min(witness, bci)
		}
	}
	i := slices.IndexFunc(calls, func(call jit.Call) bool { return int(call.BCI) == witness })
	if isArray {
		return (i >= 0 || witness == math.MaxInt && at < afterSwitch) && !e.skippedIn(c)
	}
	// C2 puts off a valueOf, and a StringBuilder's calls, and can then drop them with no word. They count as inlined.
	return i >= 0 && (calls[i].Outcome != jit.Inlined || witness > at && (len(calls[i].Calls) > 0 || e.Class == "java.lang.Object"))
}

// skippedIn reports whether another compilation may have left out code before the allocation: for a trap, or at a
// branch that went only one way. A branch on a constant needs no trap.
func (e elimination) skippedIn(c *jit.Compilation) bool {
	at := e.Frames[0]
	precedes := func(a jit.Annotation) bool {
		return len(a.Frames) > 0 && stableName(a.Frames[0].Method) == stableName(at.Method) && a.Frames[0].BCI < at.BCI
	}
	noted, err := c.Annotations()
	own, ownErr := e.in.Annotations()
	return err != nil || ownErr != nil || slices.ContainsFunc(noted, func(a jit.Annotation) bool {
		return precedes(a) && (a.Kind == jit.PlantedTrap && skipsCode[a.Reason] || a.Kind == jit.Branch && slices.ContainsFunc(own, func(b jit.Annotation) bool {
			return b.Kind == jit.Branch && precedes(b) && b.Frames[0].BCI == a.Frames[0].BCI && (a.Taken == 0 && b.Taken != 0 || a.NotTaken == 0 && b.NotTaken != 0)
		}))
	})
}

// skipsCode holds the traps that stand in place of code which was not compiled.
var skipsCode = map[string]bool{"unstable_if": true, "unreached": true, "unloaded": true, "uninitialized": true}
