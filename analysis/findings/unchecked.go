package findings

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
)

const logCompilation = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation"

// Unchecked says in plain words what the run's logs can't show, so that a lack of findings isn't taken for more than
// it is. It is empty if they show all that the rules look at.
func Unchecked(run *analysis.Run) string {
	switch {
	case len(run.JIT.Compilations) > 0:
		return sentences(uncheckedJIT(run), uncheckedAOT(run))
	case run.AOT != nil:
		return uncheckedAOT(run)
	}
	return "These files record no compilations, so deoptimization and inlining were not checked."
}

func uncheckedJIT(run *analysis.Run) string {
	var named, optimized, sure, uncertain bool
	for _, c := range run.JIT.Compilations {
		named = named || c.Method != nil
		if c.State == jit.Installed && c.Optimized() {
			optimized = true
			sure = sure || hasSureTree(c)
			uncertain = uncertain || c.Tree != nil && !hasSureTree(c)
		}
	}
	if !named {
		return "This text names no compiled method, so no rule applies to it."
	}
	covered := run.JIT.Coverage()
	if covered.CallCounts {
		if optimized && !sure {
			return "The log has no inline trees from C2, so inlining and megamorphic calls were not checked."
		}
		return ""
	}
	inlining := "Text has no call counts, so megamorphic calls were not checked, nor refusals that don't say that the call is hot."
	switch {
	case !sure && !uncertain:
		inlining = "This text has no inline trees from C2, so inlining and megamorphic calls were not checked."
	case uncertain:
		inlining += " Trees that may belong to another compilation were passed over."
	}
	traps := ""
	if covered.Traps == jit.Unreported {
		traps = "It shows no traps, so a trap storm would go unseen."
	}
	return sentences(inlining, traps, "For all of this, run with "+logCompilation+".")
}

func uncheckedAOT(run *analysis.Run) string {
	if run.AOT == nil || len(run.AOT.Exclusions) > 0 {
		return ""
	}
	return "These files name no excluded class. Only the output of the runs that made the cache does, with -Xlog:aot (-Xlog:cds up to JDK 24)."
}
