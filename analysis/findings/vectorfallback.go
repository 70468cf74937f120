package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const fallbackMeaning = "The operation runs as the Vector API's own Java loop over the lanes, on vectors that are objects in the heap."

// fallback is an operation of the Vector API that stayed scalar.
type fallback struct {
	jit.Site
	// own is the innermost call of the program that leads to it.
	own jit.Site
}

// vectorFallbacks finds the operations of the Vector API that C2 could not turn into vector instructions: a case for
// each method of the program.
func vectorFallbacks(s *scope) []candidate {
	code := finalCode(s)
	var all []fallback
	for _, c := range code {
		for path, call := range c.Tree.All() {
			if !call.FallsBackToScalar() {
				continue
			}
			// The API's own methods get compiled alone during warm-up, where they lack the constants that a caller has.
			site, _ := c.Site(path)
			if f, ok := s.fallbackAt(site); ok {
				all = append(all, f)
			}
		}
	}
	var cases []candidate
	for _, group := range lists.GroupBy(all, func(f fallback) jvm.Method { return *f.own.Caller }) {
		if !mendedByInlining(group, code) {
			cases = append(cases, s.samples.weighVectorCalls(vectorFallback(s, group)))
		}
	}
	return append(cases, unplacedFallbacks(s, all)...)
}

// weighVectorCalls weighs a case by the samples in its method's calls of the Vector API.
func (m *samples) weighVectorCalls(c candidate) candidate {
	if m == nil {
		return c
	}
	var n int64
	for stack, weight := range m.Stacks() {
		for depth := 1; depth < len(stack.Frames); depth++ {
			if jvm.Package(m.frame(stack.Frames[depth-1]).Method.Class) == "jdk.incubator.vector" && isSampledAs(c.Method, m.frame(stack.Frames[depth]).Method) {
				n += weight
				break
			}
		}
	}
	return m.weigh(c, n, "in the calls of the Vector API that "+c.Method.Short()+" makes, whether they fall back or not", 0)
}

// fallbackAt reports false where no method of the program leads to the site.
func (s *scope) fallbackAt(site jit.Site) (fallback, bool) {
	for depth := len(site.Path); depth > 0; depth-- {
		if own, _ := site.Compilation.Site(site.Path[:depth]); own.Caller != nil && s.isOwn(own.Caller.Class) {
			return fallback{site, own}, true
		}
	}
	return fallback{}, false
}

// mendedByInlining reports whether a method falls back only in its own code, and all C2 code that calls it has
// inlined it. That is so for a helper that is handed the species.
func mendedByInlining(group []fallback, code []*jit.Compilation) bool {
	method := group[0].own.Caller
	if slices.ContainsFunc(group, func(f fallback) bool { return f.Compilation.Method != method || f.Compilation.OSR }) {
		return false
	}
	inlined := false
	for _, c := range code {
		for _, call := range c.Tree.All() {
			if call.Callee.Same(*method) {
				if call.Remains() {
					return false
				}
				inlined = true
			}
		}
	}
	return inlined && !slices.ContainsFunc(group[0].Compilation.VectorReasons, jit.Decision.Unsupported)
}

func vectorFallback(s *scope, group []fallback) candidate {
	first := group[0]
	f := Finding{Kind: VectorFallback, Method: first.own.Caller}
	var reasons, unplaced []jit.Decision
	calls := 0
	places := lists.GroupBy(group, func(f fallback) string { return fmt.Sprint(f.own.Call.BCI, f.Call.BCI, f.Call.Callee) })
	for _, alike := range places {
		site := alike[0]
		label := fmt.Sprintf("%s in %s", site.own.Call.Callee.Short(), site.own.Caller.Short())
		if !site.own.Call.ParentInferred { // or the bci is in a method that the text leaves out
			label += s.atCall(site.own)
		}
		if site.Compilation.Method != site.own.Caller {
			label += " in " + codeName(site.Compilation)
		}
		if site.own.Call.Callee != site.Call.Callee {
			label += ", at " + site.Call.Callee.Short()
		}
		f.Evidence = append(f.Evidence, Evidence{
			Label: label, At: site.Call.Final().At, Compilation: site.Compilation, Path: site.Path,
		})
		own := site.Call.VectorReasons()
		if reasons = append(reasons, own...); len(own) == 0 {
			unplaced = append(unplaced, site.Compilation.VectorReasons...)
		}
		if site.Call.Weight == jit.Unknown {
			calls += hotWeight
		} else {
			calls += int(site.Call.Weight)
		}
	}
	what := first.own.Call.Callee.Short()
	if len(places) > 1 {
		what = number(len(places)) + " vector operations"
	}
	f.Title = fmt.Sprintf("%s falls back to scalar code for %s", f.Method.Short(), what)
	if reasons = distinctReasons(reasons); len(reasons) == 1 && len(unplaced) == 0 {
		f.Title += ": " + strings.TrimPrefix(reasons[0].Message, "** ")
	}
	reasons = distinctReasons(append(reasons, unplaced...))
	f.Evidence = append(f.Evidence, lists.Map(reasons, reasonEvidence)...)
	f.Advice = sentences(fallbackMeaning, vectorAdvice(reasons))
	if len(unplaced) > 0 {
		f.Advice += " The text doesn't show which reason is about which call."
	}
	return candidate{Finding: f, cost: fallbackCost(calls)}
}

func fallbackCost(calls int) float64 { return 41 + 20*magnitude(calls) }

// unplacedFallbacks finds the unsupported operations that text reports without a sure tree. Other reasons mean nothing
// there, since they are routine in the API's own methods.
func unplacedFallbacks(s *scope, placed []fallback) []candidate {
	reasons := slices.Clone(s.JIT.VectorReasons)
	for _, c := range s.JIT.Compilations {
		if (c.Method == nil || !hasSureTree(c)) && s.covers(c.Started) {
			reasons = append(reasons, c.VectorReasons...)
		}
	}
	known := map[string]bool{}
	for _, f := range placed {
		if len(f.Compilation.VectorReasons) == 0 {
			return nil // any of the reasons can be this one's
		}
		for _, r := range f.Compilation.VectorReasons {
			known[r.Message] = true
		}
	}
	reasons = slices.DeleteFunc(distinctReasons(reasons), func(r jit.Decision) bool { return !r.Unsupported() || known[r.Message] })
	return lists.Map(reasons, func(r jit.Decision) candidate {
		return candidate{cost: fallbackCost(hotWeight / 10), Finding: Finding{
			Kind: VectorFallback, Title: "A vector operation falls back to scalar code, in an unknown caller: " + strings.TrimPrefix(r.Message, "** "),
			Advice:   sentences(fallbackMeaning, vectorAdvice([]jit.Decision{r}), "To find the call, add -XX:+PrintCompilation -XX:+LogCompilation."),
			Evidence: []Evidence{reasonEvidence(r)},
		}}
	})
}

func distinctReasons(reasons []jit.Decision) []jit.Decision {
	return firstOfEach(reasons, func(r jit.Decision) string { return r.Message })
}

func reasonEvidence(r jit.Decision) Evidence { return Evidence{Label: r.Message, At: r.At} }

func vectorAdvice(reasons []jit.Decision) string {
	if len(reasons) == 0 {
		return "For C2's reason, add -XX:+PrintCompilation -XX:+PrintIntrinsics to a run with " + logCompilation + "."
	}
	var advice []string
	for _, r := range reasons {
		switch {
		case r.Unsupported():
			advice = append(advice, "C2 has no instructions for this operation, element type and length on this CPU. Use another operation or species.")
		case strings.HasPrefix(r.Message, "** missing constant"):
			advice = append(advice, "C2 must know the species and the operator as constants. Keep them in static final fields.")
		case strings.HasPrefix(r.Message, "** unbox failed"):
			advice = append(advice, "C2 could not prove an operand to be a vector of the expected class, and not null.")
		}
	}
	slices.Sort(advice)
	return cmp.Or(sentences(slices.Compact(advice)...), "The JVM's reason is among the evidence.")
}
