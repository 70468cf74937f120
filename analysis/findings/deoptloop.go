package findings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// minDeopts is how often a method must lose its optimized code. Fewer times are part of warming up.
const minDeopts = 4

// muchWork is the compile time that is worth a mention.
const muchWork = 10 * time.Millisecond

// deoptLoops finds the methods whose optimized code was thrown away again and again.
func deoptLoops(s *scope) []candidate {
	var cases []candidate
	for _, life := range s.lives {
		if life.Method == nil || life.Deopts < minDeopts {
			continue
		}
		lost := slices.DeleteFunc(slices.Clone(life.Versions), func(v *jit.Version) bool {
			return v.Ending == nil || v.Ending.Routine || v.Compiler == jit.C1 || !s.covers(v.Invalidation.Time)
		})
		// OSR code normally ends in a trap as it leaves its loop, so a method with many loops is judged by each.
		if byEntry := largestFirst(groupBy(lost, entryOf)); len(lost) > 0 && len(byEntry[0]) >= minDeopts {
			cases = append(cases, deoptLoop(life.Method, lost))
		}
	}
	return cases
}

func entryOf(v *jit.Version) int {
	if v.OSR {
		return v.EntryBCI
	}
	return jit.Unknown
}

func deoptLoop(method *jvm.Method, lost []*jit.Version) candidate {
	var wasted time.Duration
	for _, v := range lost {
		wasted += max(v.CompileTime(), 0)
	}
	title := fmt.Sprintf("%s lost its optimized code %s", method.Short(), times(len(lost)))
	if wasted >= muchWork {
		title += fmt.Sprintf(", wasting %s ms of compile time", number(int(wasted.Milliseconds())))
	}
	byCause := groupBy(lost, causeOf)
	// The ending that tells most has the cause that came back most often or, failing that, wasted the most work.
	slices.SortStableFunc(byCause, func(a, b []*jit.Version) int {
		return cmp.Or(cmp.Compare(telling(b), telling(a)), cmp.Compare(b[0].CompileTime()/muchWork, a[0].CompileTime()/muchWork))
	})
	var evidence []Evidence
	for _, v := range slices.Concat(byCause...) {
		label := fmt.Sprintf("#%d%s: %s", v.ID, when(v.Invalidation.Time), causeOf(v))
		at := v.Invalidation.At
		if v.Ending.Trap != nil {
			at = v.Ending.Trap.At
		}
		evidence = append(evidence, Evidence{Label: label, At: at, Compilation: v.Compilation})
	}
	return candidate{cost: 10*float64(len(lost)) + 15*magnitude(int(wasted.Milliseconds())), Finding: Finding{
		Kind: DeoptLoop, Method: method, Title: title, Advice: deoptAdvice(lost, byCause[0]), Evidence: evidence,
	}}
}

// telling is 0 for endings whose cause the log lacks.
func telling(sameCause []*jit.Version) int {
	if e := sameCause[0].Ending; e.Trap == nil && e.Dependency == nil {
		return 0
	}
	return len(sameCause)
}

// causeOf says in a few words what ended a version.
func causeOf(v *jit.Version) string {
	switch e := v.Ending; {
	case e.Trap != nil:
		return trapName(e.Trap.Reason, e.Trap.Frames)
	case e.Dependency != nil:
		return breach(e.Dependency)
	case e.Inferred:
		return e.Reason + " (inferred)"
	default:
		return cmp.Or(e.Reason, "reason unknown")
	}
}

func deoptAdvice(lost, commonest []*jit.Version) string {
	first := commonest[0]
	repeats := fmt.Sprintf("%d of the %d had one cause: %s.", len(commonest), len(lost), causeOf(first))
	switch e := first.Ending; {
	case e.Trap != nil && len(commonest) > 1:
		meaning, _ := jit.ExplainTrap(e.Trap.Reason)
		return sentences(repeats, meaning, "The same bet was made again after it had failed. If that code serves callers "+
			"that behave differently, give them a copy each; otherwise let the warm-up reach this case before the method is compiled.")
	case e.Trap != nil:
		meaning, _ := jit.ExplainTrap(e.Trap.Reason)
		return sentences(fmt.Sprintf("No cause came twice. #%d ended with %s.", first.ID, causeOf(first)), meaning,
			"Each compilation met something new: warm up with all kinds of input mixed, so that the first profile "+
				"has seen them, or move the rare cases to a method of their own.")
	case e.Dependency != nil:
		return sentences(repeats, dependencyAdvice(e.Dependency))
	}
	meaning, _, _ := jit.ExplainInvalidation(first.Ending.Reason)
	return sentences("The log doesn't show what caused these.", meaning, "To see each trap and broken assumption, run with "+logCompilation+".")
}
