package words

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/asm"
)

// LoopSite returns "add:5", or "?".
func LoopSite(l *asm.Loop) string {
	if l.Scope == nil {
		return "?"
	}
	return ScopeSite(l.Scope[0])
}

// LoopRole returns "main", "intrinsic" or "?".
func LoopRole(l *asm.Loop) string {
	if l.Intrinsic {
		return "intrinsic"
	}
	return cmp.Or(l.Role.String(), "?")
}

// LoopVector returns "32 B", "scalar", "vector" for an unknown width, or "?".
func LoopVector(l *asm.Loop) string {
	switch {
	case l.VectorBytes == 0:
		return "scalar"
	case l.VectorBytes == asm.Unknown && l.Vectorized():
		return "vector"
	case l.VectorBytes == asm.Unknown:
		return "?"
	}
	return strconv.Itoa(l.VectorBytes) + " B"
}

// LoopUnroll returns "×4", or "?".
func LoopUnroll(l *asm.Loop) string {
	if l.Unroll == asm.Unknown {
		return "?"
	}
	return "×" + strconv.Itoa(l.Unroll)
}

// LoopRangeChecks returns "4", or "4+?" if there may be more.
func LoopRangeChecks(l *asm.Loop) string { return atLeast(len(l.RangeChecks), l.ShowsRangeChecks()) }

// LoopCalls is LoopRangeChecks for calls.
func LoopCalls(l *asm.Loop) string { return atLeast(len(l.Calls), !l.Undecoded) }

func atLeast(n int, whole bool) string {
	switch {
	case whole:
		return strconv.Itoa(n)
	case n == 0:
		return "?"
	}
	return strconv.Itoa(n) + "+?"
}

// LoopVerdict returns "32-byte vectors, unrolled ×32, no range check".
func LoopVerdict(l *asm.Loop) string {
	var facts []string
	switch {
	case l.VectorBytes > 0:
		facts = append(facts, strconv.Itoa(l.VectorBytes)+"-byte vectors")
	case l.Vectorized():
		facts = append(facts, "vectors of unknown width")
	case l.VectorBytes == 0:
		facts = append(facts, "scalar")
	default:
		facts = append(facts, "may be vectorized")
	}
	if l.Unroll > 1 {
		facts = append(facts, "unrolled "+LoopUnroll(l))
	}
	switch {
	case len(l.RangeChecks) > 0:
		facts = append(facts, Count(len(l.RangeChecks), "range check"))
	case l.ShowsRangeChecks():
		facts = append(facts, "no range check")
	}
	if len(l.Calls) > 0 {
		facts = append(facts, Count(len(l.Calls), "call"))
	}
	return strings.Join(facts, ", ")
}
