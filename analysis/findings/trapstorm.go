package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const (
	// minStorm is how often a trap that never discards its code must fire in one compilation.
	minStorm = 10
	// minLingering is the same for the other actions. Each thread that is in the code can fire those before it goes.
	minLingering = 100
)

// firings is a trap that kept firing in one compilation.
type firings struct {
	jit.TrapSite
	in *jit.Compilation
}

// storm is one trap's firings in all compilations, the most first.
type storm struct {
	all []firings
	// planted is how the first one's trap was planted. It is zero if the log doesn't say.
	planted jit.Annotation
}

// trapStorms finds the traps that fire again and again, and leave the code in place.
func trapStorms(s *scope) []candidate {
	loops := findLoops(s)
	return lists.Map(findStorms(s), func(st storm) candidate {
		var before *deoptLoop
		if i := slices.IndexFunc(loops, st.follows); i >= 0 {
			before = &loops[i]
		}
		c := st.candidate(s, before)
		if s.JIT.Coverage().LastTrapsOnly {
			c.Title += ", in the last events alone"
		}
		return c
	})
}

func findStorms(s *scope) []storm {
	var all []firings
	endsShown := s.JIT.Coverage().Invalidations != jit.Unreported
	for _, c := range s.JIT.Compilations {
		if len(c.Traps) < minStorm {
			continue
		}
		within := *c
		within.Traps = lists.Filter(c.Traps, func(trap jit.FiredTrap) bool { return s.covers(trap.Time) })
		for _, site := range within.TrapSites() {
			if f := (firings{site, c}); f.Action == "none" && f.Count >= minStorm || endsShown && f.lingers() {
				all = append(all, f)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b firings) int { return cmp.Compare(b.Count, a.Count) })
	return lists.Map(lists.GroupBy(all, firings.bet), func(alike []firings) storm { return storm{alike, plantedTrap(alike[0].in, alike[0].TrapSite)} })
}

// lingers reports whether a trap that should discard its code fired often while the code stayed.
func (f firings) lingers() bool {
	end := f.in.Invalidation
	return f.Count >= minLingering && (end == nil || end.Time != jit.Unknown && f.Last <= end.Time && f.First < end.Time)
}

func (f firings) bet() bet { return betOf(f.in, f.TrapSite) }

// follows reports whether a storm is what a deoptimization loop came to: the same trap cost the code before, or the
// traps of its method brought on the cutoff.
func (st storm) follows(loop deoptLoop) bool {
	trap := st.all[0].bet()
	cutoff := st.planted.Kept == jit.MethodCutoff || st.planted.Kept == jit.BytecodeCutoff
	return loop.root != nil && *loop.root == trap.method &&
		(cutoff || slices.ContainsFunc(loop.lost, func(v *jit.Version) bool { return causeOf(v).bet == trap }))
}

func (st storm) candidate(s *scope, before *deoptLoop) candidate {
	worst, count := st.all[0], 0
	var evidence []Evidence
	var resumed []*jvm.Method // in the interpreter
	for _, f := range st.all {
		count += f.Count
		for _, frame := range f.Frames {
			resumed = append(resumed, frame.Method)
		}
		label := codeName(f.in) + ": " + times(f.Count)
		if f.First != jit.Unknown {
			label += ", first" + when(f.First)
		}
		evidence = append(evidence, Evidence{Label: label, At: f.At, Compilation: f.in})
	}
	if st.planted.Kept != jit.KeepUnexplained {
		marker := Evidence{Label: codeName(worst.in) + ": why C2 chose the action none", At: st.planted.KeptAt, Compilation: worst.in}
		evidence = slices.Insert(evidence, 1, marker)
	}
	advice, try := st.advice(s)
	var includes []Kind
	if before != nil {
		includes = []Kind{DeoptLoop}
		advice = sentences(advice, "With the same cause, "+before.title()+".")
		evidence = append(evidence, before.evidence()...)
	}
	method := worst.in.Method
	if method == nil && len(worst.Frames) > 0 {
		method = worst.Frames[0].Method
	}
	// A storm has no end, which puts the least of them above most deoptimization loops.
	c := candidate{cost: seriousCost + 50*magnitude(count), Finding: Finding{
		Kind: TrapStorm, Includes: includes, Method: method,
		Title:  fmt.Sprintf("A trap fired %s and the code stayed: %s", times(count), s.trapName(worst.in, worst.TrapSite)),
		Advice: advice, Try: try, Evidence: evidence,
	}}
	// Most of a firing is the JVM's own work, which the Flight Recorder doesn't sample.
	return s.samples.weighSlow(c, 20*magnitude(count), resumed...)
}

const codeStays = "The code stays, and each firing finishes the call in the interpreter."

func (st storm) advice(s *scope) (advice string, try []string) {
	vm, worst := s.VM, st.all[0]
	meaning, _ := jit.ExplainTrap(worst.Reason)
	remedy := "Keep the program from getting to this case."
	switch st.planted.Kept {
	case jit.HotThrow:
		return hotThrowAdvice(vm, worst.TrapSite)
	case jit.MethodCutoff, jit.BytecodeCutoff:
		cause := "C2 gave the trap the action none, because the methods in this compilation had together lost their code " +
			"more than half of PerMethodRecompilationCutoff times, counting a method again each time that it is inlined."
		if st.planted.Kept == jit.BytecodeCutoff {
			cause = "C2 gave the trap the action none, because it had cost code before, and such repeats in its method had " +
				"reached an eighth of PerBytecodeRecompilationCutoff."
		}
		if worst.Reason == "unstable_if" {
			remedy = fmt.Sprintf("Let the warm-up take %s both ways before the method is compiled.",
				s.place(worst.in, worst.Frames))
			// C2 learns from this trap. For one that it plants again, the flag would only bring back the recompilations.
			if st.planted.Kept == jit.MethodCutoff {
				try = []string{"-XX:PerMethodRecompilationCutoff=-1"}
				remedy += " Or lift the cutoff with " + try[0] + ", after which nothing limits how often a method is recompiled."
			}
		}
		return sentences(meaning, cause, codeStays, remedy), try
	case jit.KeepUnexplained:
	}
	cause := fmt.Sprintf("Its action is %s, yet the code stayed, and each firing finishes the call in the interpreter. The cause is unknown.", worst.Action)
	if worst.Action == "none" {
		cause = "Its action is none. " + codeStays + " Why the compiler chose that action is unknown."
		if worst.in.Annotations == nil && worst.in.Compiler != jit.JVMCI {
			cause += " C2 can say why in the log of " + logCompilation + ", once the JVM has exited."
		}
	}
	return sentences(meaning, cause, remedy), nil
}

// implicitExceptions holds the reasons for which C2 has a preallocated exception.
var implicitExceptions = map[string]string{
	"null_check": "a NullPointerException", "div0_check": "an ArithmeticException", "range_check": "an ArrayIndexOutOfBoundsException",
	"class_check": "a ClassCastException or an ArrayStoreException", "array_check": "an ArrayStoreException",
}

func hotThrowAdvice(vm jvm.VM, trap jit.TrapSite) (advice string, try []string) {
	exception, preallocated := implicitExceptions[trap.Reason]
	advice = sentences(fmt.Sprintf("This bytecode keeps throwing %s, and C2 leaves the throw to the interpreter.", cmp.Or(exception, "an implicit exception")),
		codeStays, "Test for the case, so that nothing is thrown.")
	// The JVM always keeps the stack traces of this class.
	exempt := trap.Frames[0].Method != nil && trap.Frames[0].Method.Class == "sun.invoke.util.ValueConversions"
	if hasFlag(vm, "OmitStackTraceInFastThrow", "false") && preallocated && !exempt {
		try = []string{"-XX:+OmitStackTraceInFastThrow"}
		advice += " Or turn " + try[0] + " on again: compiled code then throws one preallocated exception, which has no stack trace or message."
	}
	return advice, try
}
