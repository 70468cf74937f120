package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// maxBans bounds the bans of one method that are traced to their failures. There are only a few kinds, so more repeat them.
const maxBans = 100

// compileFailures finds the methods that a compiler gave up on, unless code as good came afterwards.
func compileFailures(s *scope) []candidate {
	var cases []candidate
	for _, life := range s.lives {
		var failed []*jit.Version // the latest first
		var later []*jit.Version  // one of each kind that overcome tells apart
		for _, v := range slices.Backward(life.Versions) {
			if v.State == jit.Failed && s.covers(max(v.Started, v.Finished)) && !isHarmless(v.Failure) && !failedForRoom(v.Compilation) && !overcome(v, later) {
				failed = append(failed, v)
			}
			alike := func(w *jit.Version) bool { return w.Compiler == v.Compiler && w.Tier == v.Tier && w.OSR == v.OSR }
			if v.State == jit.Installed && !slices.ContainsFunc(later, alike) {
				later = append(later, v)
			}
		}
		bans := lists.Filter(life.NotCompilable, func(n jit.NotCompilable) bool { return s.covers(n.Time) && !isBannedByDesign(n) })
		bans = slices.DeleteFunc(bans[:min(len(bans), maxBans)], func(n jit.NotCompilable) bool {
			return isHarmless(banReason(life, n)) || bansOnlyC1(n) && slices.ContainsFunc(later, hasOptimizedCode)
		})
		if len(failed)+len(bans) > 0 {
			cases = append(cases, s.samples.weighSlow(s.compileFailure(life, failed, bans), 0, life.Method))
		}
	}
	return cases
}

func hasOptimizedCode(v *jit.Version) bool { return v.State == jit.Installed && v.Optimized() }

// isBannedByDesign reports whether a method is one of those that JDK 7 never compiles, so that the JVM sees each
// change of a call site's target.
func isBannedByDesign(n jit.NotCompilable) bool {
	return n.Method != nil && n.Method.Class == "java.lang.invoke.CallSite" && strings.HasPrefix(n.Method.Name, "setTarget")
}

func bansOnlyC1(n jit.NotCompilable) bool { return 1 <= n.Tier && n.Tier <= 3 }

func overcome(failed *jit.Version, later []*jit.Version) bool {
	return slices.ContainsFunc(later, func(v *jit.Version) bool {
		return v.State == jit.Installed && (v.Optimized() || v.Compiler == failed.Compiler) && (failed.OSR || !v.OSR)
	})
}

// banReason returns why a method was made not compilable, or nothing. A ban that follows a failure has only a
// formula, and the failure has the compiler's own reason.
func banReason(life *jit.Life, n jit.NotCompilable) string {
	if n.Reason != "" && !strings.HasPrefix(n.Reason, "MethodCompilable_") {
		return n.Reason
	}
	if v := failureBehind(life, n); v != nil {
		return v.Failure
	}
	return ""
}

func failureBehind(life *jit.Life, n jit.NotCompilable) *jit.Version {
	return lastOf(life.Versions, func(v *jit.Version) bool {
		return v.State == jit.Failed && v.OSR == n.OSR && (n.Tier == jit.Unknown || v.Optimized() != bansOnlyC1(n)) && (n.Time == jit.Unknown || v.Started <= n.Time)
	})
}

func (s *scope) compileFailure(life *jit.Life, failed []*jit.Version, bans []jit.NotCompilable) candidate {
	var evidence []Evidence
	for _, v := range failed {
		label := fmt.Sprintf("%s failed%s: %s", codeName(v.Compilation), when(v.Finished), cmp.Or(v.Failure, "no reason given"))
		evidence = append(evidence, Evidence{Label: label, At: v.At, Compilation: v.Compilation})
	}
	evidence = append(evidence, lists.Map(bans, banEvidence)...)
	var title, reason string
	var cause *jit.Version
	cost := float64(notableCost)
	if len(bans) > 0 {
		// A ban on C2 matters more than one on C1, and then one on calls more than one on OSR.
		ban := slices.MaxFunc(bans, func(a, b jit.NotCompilable) int {
			return cmp.Or(lists.FalseFirst(bansOnlyC1(b), bansOnlyC1(a)), lists.FalseFirst(b.OSR, a.OSR))
		})
		title, cost = shortName(life.Method)+" was made not compilable "+scopeOf(ban), 80
		reason, cause = banReason(life, ban), failureBehind(life, ban)
	} else {
		cause = failed[0]
		title, reason = "The compiler gave up on "+shortName(life.Method), cause.Failure
	}
	if reason != "" {
		title += ": " + reason
	}
	advice, try := s.explainFailure(reason, cause)
	fate, covered := "", s.JIT.Coverage()
	switch last := lastOf(life.Versions, func(v *jit.Version) bool { return v.State == jit.Installed }); {
	case covered.Compilations != jit.Complete || covered.MidRun:
		fate = "These logs may lack some of its compilations, so what code it ran in is unknown."
	case last == nil:
		fate = "The log shows no code for it, so it ran in the interpreter, except where a caller inlined it."
		cost *= 2
	case last.Compiler == jit.C1 && !slices.ContainsFunc(life.Versions, hasLastingOptimizedCode):
		fate = fmt.Sprintf("Its last code is #%d from C1, which is slower than optimized code.", last.ID)
	}
	return candidate{cost: cost, Finding: Finding{
		Kind: CompileFailed, Method: life.Method, Title: title, Advice: sentences(fate, advice), Try: try, Evidence: evidence,
	}}
}

func banEvidence(n jit.NotCompilable) Evidence {
	return Evidence{Label: "Made not compilable " + scopeOf(n) + when(n.Time), At: n.At}
}

func hasLastingOptimizedCode(v *jit.Version) bool {
	return hasOptimizedCode(v) && v.Invalidation == nil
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
