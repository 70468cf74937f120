package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// harmlessFailures are parts of the reasons that say nothing about the method: the user's own orders, and a change in
// the JVM during the compilation, after which it is simply tried again.
var harmlessFailures = []string{
	"CompileCommand", "CompilerOracle", "stale task", "concurrent class loading", "invalid non-klass dependency",
	"call site target change", "Jvmti state change", "DTrace flags change", "redefined method", "compilation is disabled",
}

func isHarmless(reason string) bool {
	return slices.ContainsFunc(harmlessFailures, func(part string) bool { return strings.Contains(reason, part) })
}

// compileFailures finds the methods that a compiler gave up on, unless code as good came afterwards.
func compileFailures(s *scope) []candidate {
	var cases []candidate
	for _, life := range s.lives {
		var failed []*jit.Version
		for i, v := range life.Versions {
			if v.State == jit.Failed && s.covers(max(v.Started, v.Finished)) && !isHarmless(v.Failure) && !failedForRoom(v.Compilation) && !overcome(v, life.Versions[i+1:]) {
				failed = append(failed, v)
			}
		}
		bans := slices.DeleteFunc(slices.Clone(life.NotCompilable), func(n jit.NotCompilable) bool {
			return !s.covers(n.Time) || isHarmless(n.Reason) || bansOnlyC1(n) && slices.ContainsFunc(life.Versions, hasOptimizedCode)
		})
		if len(failed)+len(bans) > 0 {
			cases = append(cases, compileFailure(life, failed, bans))
		}
	}
	return cases
}

func hasOptimizedCode(v *jit.Version) bool { return v.State == jit.Installed && v.Optimized() }

func bansOnlyC1(n jit.NotCompilable) bool { return 1 <= n.Tier && n.Tier <= 3 }

func overcome(failed *jit.Version, later []*jit.Version) bool {
	return slices.ContainsFunc(later, func(v *jit.Version) bool {
		return v.State == jit.Installed && (v.Optimized() || v.Compiler == failed.Compiler) && (failed.OSR || !v.OSR)
	})
}

func compileFailure(life *jit.Life, failed []*jit.Version, bans []jit.NotCompilable) candidate {
	var evidence []Evidence
	var reason string
	// The failure has the compiler's own reason, where the ban that follows often has only a formula.
	for _, v := range slices.Backward(failed) {
		reason = cmp.Or(reason, v.Failure)
		label := fmt.Sprintf("%s failed%s: %s", codeName(v.Compilation), when(v.Finished), cmp.Or(v.Failure, "no reason given"))
		evidence = append(evidence, Evidence{Label: label, At: v.At, Compilation: v.Compilation})
	}
	for _, n := range bans {
		reason = cmp.Or(reason, n.Reason)
		evidence = append(evidence, Evidence{Label: "Made not compilable " + scopeOf(n) + when(n.Time), At: n.At})
	}
	title, cost := "The compiler gave up on "+shortName(life.Method), float64(notableCost)
	if len(bans) > 0 {
		title, cost = shortName(life.Method)+" was made not compilable "+scopeOf(bans[0]), 80
	}
	if reason != "" {
		title += ": " + reason
	}
	fate := ""
	switch last := lastInstalled(life); {
	case last == nil:
		fate = "The log shows no code for it, so it ran in the interpreter."
		cost *= 2
	case last.Compiler == jit.C1:
		fate = fmt.Sprintf("Its last code is #%d from C1, which is slower than optimized code.", last.ID)
	}
	return candidate{cost: cost, Finding: Finding{
		Kind: CompileFailed, Method: life.Method, Title: title, Advice: sentences(fate, failureAdvice(reason)), Evidence: evidence,
	}}
}

func lastInstalled(life *jit.Life) *jit.Version {
	for _, v := range slices.Backward(life.Versions) {
		if v.State == jit.Installed {
			return v
		}
	}
	return nil
}

func scopeOf(n jit.NotCompilable) string {
	scope := "at any tier"
	if n.Tier != jit.Unknown {
		scope = fmt.Sprintf("at tier %d", n.Tier)
	}
	if n.OSR {
		scope = "for OSR " + scope
	}
	return scope
}

func failureAdvice(reason string) string {
	has := func(part string) bool { return strings.Contains(strings.ToLower(reason), part) }
	switch {
	case has("nodes"):
		return "C2's graph outgrew MaxNodeLimit. Split the method, keep a large callee out with -XX:CompileCommand=dontinline, or raise the limit."
	case has("memory limit"), has("memlimit"):
		return "The compilation needed more memory than -XX:CompileCommand=MemLimit allows. Split the method, or raise the limit."
	case has("cutoff"):
		return "It was deoptimized and recompiled too often. Its traps show why."
	case has("monitor"):
		return "Its monitorenter and monitorexit bytecodes don't pair up. Fix the tool that generated or instrumented it."
	case has("osr"):
		return "Only entering it in mid-loop is affected. Move the loop to a method of its own."
	}
	return "Split or simplify the method. If it is ordinary Java code, try a newer JDK: this may be a fault of the compiler."
}
