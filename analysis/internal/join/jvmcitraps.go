package join

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// jvmciReasons holds what a JVMCI compiler means by the trap numbers that it shares with C2. Logs spell them
// "null_assert_or_unreached0", and readers keep the first part.
var jvmciReasons = map[string]string{
	"null_assert":        "unreached0",
	"intrinsic":          "type_checked_inlining",
	"bimorphic":          "optimized_type_check",
	"short_running_loop": "aliasing",
}

// withJVMCITraps returns the log with the traps in JVMCI code read as that compiler means them. It comes after the
// merge, since the file that has a trap need not be the one that names the compiler. If isTopTier is set, what
// a text log took for C2's code is that compiler's.
func withJVMCITraps(log *jit.Log, isTopTier bool) *jit.Log {
	affected := func(c *jit.Compilation) bool {
		return c.Compiler == jit.JVMCI && len(c.Traps) > 0 || isTopTier && c.Compiler == jit.C2
	}
	if log == nil || !slices.ContainsFunc(log.Compilations, affected) {
		return log
	}
	// Other snapshots share what the readers made.
	result := *log
	result.Compilations = slices.Clone(log.Compilations)
	for i, c := range log.Compilations {
		if !affected(c) {
			continue
		}
		own := *c
		own.Compiler, own.Traps = jit.JVMCI, slices.Clone(c.Traps)
		for j := range own.Traps {
			trap := &own.Traps[j]
			trap.Reason, trap.Resumed = cmp.Or(jvmciReasons[trap.Reason], trap.Reason), true
		}
		result.Compilations[i] = &own
	}
	return &result
}
