package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// callPlace is a call, or the root, in two trees.
type callPlace struct {
	old, new Side
	// sameBytecode is set where the method that makes the calls has one size in both runs.
	sameBytecode bool
}

func (j *jitComparison) compareTrees(a, b *jit.Compilation) {
	switch {
	case a.Tree == nil || b.Tree == nil:
	case a.Tree.Uncertain != "" || b.Tree.Uncertain != "":
		j.uncertain++
	default:
		root := callPlace{old: sideOf(a), new: sideOf(b), sameBytecode: a.BytecodeSize == b.BytecodeSize}
		j.compareCalls(root, jit.PairCalls(a.Tree.Calls, b.Tree.Calls))
		j.compareAllocations(a, b)
	}
}

// compareCalls reports the topmost changes: what lies below a call that only one run inlined follows from that.
func (j *jitComparison) compareCalls(caller callPlace, pairs []jit.CallPair) {
	for _, pair := range pairs {
		a, b := pair.Before, pair.After
		if a == nil || b == nil || !j.sameSite(a, b, caller.sameBytecode) {
			continue
		}
		place := callPlace{
			old: caller.old.below(pair.BeforeIndex, a), new: caller.new.below(pair.AfterIndex, b),
			sameBytecode: a.Size == b.Size,
		}
		if a.Outcome == jit.Inlined && b.Outcome == jit.Inlined {
			j.compareCalls(place, pair.Calls)
		} else {
			j.compareOutcomes(place, a, b)
		}
	}
}

func (s Side) below(index int, call *jit.Call) Side {
	return Side{Compilation: s.Compilation, Path: append(slices.Clip(s.Path), index), At: call.Final().At}
}

// sameSite rules out the pairs that share only a name: other overloads, and other calls in unchanged bytecode.
func (j *jitComparison) sameSite(a, b *jit.Call, sameBytecode bool) bool {
	switch {
	case (a.ParentInferred || b.ParentInferred) && (j.before.recorded || j.after.recorded):
		return false
	case a.ParentInferred || b.ParentInferred, j.before.recorded || j.after.recorded:
		return a.BCI == b.BCI && a.Callee.StableName() == b.Callee.StableName()
	case sameBytecode:
		return a.BCI == b.BCI
	case a.Callee.Descriptor != "" && b.Callee.Descriptor != "":
		return a.Callee.Descriptor == b.Callee.Descriptor
	}
	return a.BCI == b.BCI || a.Size == b.Size || !j.before.overloaded(a.Callee) && !j.after.overloaded(b.Callee)
}

func (j *jitComparison) compareOutcomes(place callPlace, a, b *jit.Call) {
	change := Change{
		Kind: ReasonChanged, Method: j.method, Callee: b.Callee, Before: outcomeText(a), After: outcomeText(b), Old: place.old, New: place.new,
		// The same decision also shows in the callers that inline this one. The nearest comes first.
		weight: float64(max(callCount(a), callCount(b), 1)) / float64(len(place.new.Path)),
	}
	switch {
	case !a.Remains() && b.Remains():
		change.Kind, change.Effect, change.Minor = NoLongerInlined, Worse, rare(b)
	case a.Remains() && !b.Remains():
		change.Kind, change.Effect, change.Minor = NewlyInlined, Better, rare(a)
	case a.Remains() && j.reasonsDiffer(a.Reason(), b.Reason()):
		change.Minor = rare(a) || rare(b)
	case a.Remains() || a.Outcome == b.Outcome:
		return
	case a.Outcome == jit.Intrinsic:
		change.Effect = Worse
	default:
		change.Effect = Better
	}
	if a.Callee.StableName() != b.Callee.StableName() {
		change.Before += " (" + a.Callee.Short() + ")"
	}
	change.Minor = change.Minor || levelOf(place.new.Compilation) != optimized
	what := stableName(b.Callee)
	if change.Kind == ReasonChanged {
		what += change.Before + change.After
	}
	site, _ := place.new.Compilation.Site(place.new.Path)
	for i, frame := range site.Frames() {
		if what += fmt.Sprint(bytecodeOf(frame)); i == 0 {
			change.topic.site = what
		}
	}
	j.add(change, what)
}

func outcomeText(call *jit.Call) string {
	switch {
	case call.Outcome != jit.NotInlined:
		return call.Outcome.String()
	case call.Reason() == "":
		return "not inlined"
	}
	return "not inlined: " + call.Reason()
}

func callCount(call *jit.Call) int32 {
	if call.Weight != jit.Unknown {
		return call.Weight
	}
	return call.Count
}

// rareReasons is C2's wordings for a call that hardly ever runs.
var rareReasons = []string{
	"never executed", "call site not reached", "executed < MinInliningThreshold times", "low call site frequency", "too cold to inline",
}

func rare(call *jit.Call) bool { return slices.Contains(rareReasons, call.Reason()) }

// reasonsDiffer reports whether two refusals differ in more than wording, and in a way that both logs could show.
func (j *jitComparison) reasonsDiffer(before, after string) bool {
	if before == after || before == "" || after == "" {
		return false
	}
	a, knownA := jit.Classify(before)
	b, knownB := jit.Classify(after)
	if !knownA || !knownB {
		return !strings.EqualFold(before, after)
	}
	if !overlap(a.Version, j.after.VM.Version) || !overlap(b.Version, j.before.VM.Version) || !overlap(a.Version, b.Version) {
		return false
	}
	// Formats and JDKs record different steps of a call that is taken up again.
	alike := j.before.described == j.after.described && overlap(j.before.VM.Version, j.after.VM.Version)
	if !alike && a.Sequel != jit.Settled && b.Sequel != jit.Settled {
		return false
	}
	meaningA, _ := jit.Explain(before, jit.NoCompiler, j.before.VM)
	meaningB, _ := jit.Explain(after, jit.NoCompiler, j.before.VM)
	return meaningA.Meaning != meaningB.Meaning
}
