package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// namesNoCode reports whether a run has only trees that no header names, as from PrintInlining without PrintCompilation.
func namesNoCode(s *scope) bool {
	return !slices.ContainsFunc(s.JIT.Compilations, func(c *jit.Compilation) bool { return c.Method != nil })
}

// hotCallsOfUnknownCallers finds the hot refusals in such trees. C1's lines are mixed in, but it has other wordings.
func hotCallsOfUnknownCallers(s *scope) []candidate {
	// A line without its bci was picked out by someone, so it is listed even if the call may be cold.
	refused := slices.DeleteFunc(remainingCalls(s.JIT.Compilations, isHotRefusal), func(site jit.Site) bool {
		return site.Call.BCI != jit.Unknown && mayBeCold(site)
	})
	var cases []candidate
	for _, sites := range lists.GroupBy(refused, culpritOf) {
		call := sites[0].Call
		why, _ := jit.Explain(call.Reason(), jit.C2, s.VM)
		f := Finding{
			Kind: HotCallNotInlined, Method: call.Callee, Callee: call.Callee, Try: s.compileCommand("inline", call.Callee),
			Title: fmt.Sprintf("%s is not inlined in an unknown caller: %s", call.Callee.Short(), call.Reason()),
		}
		cost, doubt, remedy := callsCost(sites), "", ""
		if mayBeCold(sites[0]) {
			cost, doubt, f.Try = cost/2, "C2 takes a call of this kind for hot however seldom it runs, so it may not matter.", nil
		}
		if f.Try != nil {
			remedy = "The inline command lifts both limits on size, but these lines don't show whether the caller has room."
		}
		f.Advice = sentences(meaningOf(call, why, false), doubt, remedy,
			"The text names no compiled method, so a later compilation may have replaced this one. Add -XX:+PrintCompilation.")
		for _, site := range sites {
			f.Evidence = append(f.Evidence, Evidence{
				Label: unplacedCall(site.Call), At: cmp.Or(site.Call.Final().At, site.Compilation.At), Compilation: site.Compilation, Path: site.Path,
			})
		}
		cases = append(cases, candidate{Finding: f, cost: cost})
	}
	return cases
}

func unplacedCall(call *jit.Call) string {
	label := "A call"
	if call.BCI != jit.Unknown {
		label += fmt.Sprintf(" at bci %d", call.BCI)
	}
	if call.Size != jit.Unknown {
		label += ", of a callee with " + number(int(call.Size)) + " bytes"
	}
	return label
}
