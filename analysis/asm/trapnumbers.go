package asm

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

var trapActions = []string{"none", "maybe_recompile", "reinterpret", "make_not_entrant", "make_not_compilable"}

// numbering is the trap reasons of a range of JDKs, by number. A "-" is a number whose meaning isn't known.
type numbering struct {
	first, last int
	reasons     []string
}

func numbered(first, last int, parts ...string) numbering {
	const fixed = "none null_check null_assert range_check class_check array_check intrinsic bimorphic "
	return numbering{first, last, strings.Fields(fixed + strings.Join(parts, " "))}
}

var numberings = func() []numbering {
	const (
		profile   = "profile_predicate"
		loading   = "unloaded uninitialized"
		middle    = "unreached unhandled constraint div0_check age predicate loop_limit_check speculate_class_check"
		nulls     = "speculate_null_check speculate_null_assert"
		rtm       = "rtm_state_change"
		ifs       = "unstable_if unstable_fused_if"
		receiver  = "receiver_constraint"
		vectorize = "auto_vectorization_check"
	)
	return []numbering{
		numbered(8, 8, loading, middle, rtm, "unstable_if"),
		numbered(11, 12, profile, loading, middle, nulls, rtm, ifs),
		numbered(13, 23, profile, loading, "initialized", middle, nulls, rtm, ifs, receiver),
		numbered(24, 24, profile, loading, "initialized", middle, nulls, ifs, receiver),
		numbered(25, 25, profile, vectorize, loading, "initialized", middle, nulls, ifs, receiver),
		numbered(26, math.MaxInt, profile, vectorize, loading, "initialized", middle, nulls, ifs, receiver,
			"- short_running_loop"),
	}
}()

func (n numbering) fits(v jvm.Version) bool { return v.Allows(max(n.first, min(v.Min, n.last))) }

// reasonsNumbered returns what a number can mean in the JDKs that a version allows, oldest first.
func reasonsNumbered(number int, v jvm.Version) []string {
	if !slices.ContainsFunc(numberings, func(n numbering) bool { return n.fits(v) }) {
		v = jvm.Version{}
	}
	var reasons []string
	for _, n := range numberings {
		if n.fits(v) && number < len(n.reasons) && n.reasons[number] != "-" && !slices.Contains(reasons, n.reasons[number]) {
			reasons = append(reasons, n.reasons[number])
		}
	}
	return reasons
}

// decodeRequest fills in what the number that the code passes to the JVM says.
func (t *Trap) decodeRequest(request int32, v jvm.Version) {
	if request >= 0 {
		t.Reason, t.Action, t.PoolIndex = "unloaded", "reinterpret", int(request)
		return
	}
	const actionBits, actionMask, reasonMask = 3, 7, 31
	action, number := int(^request&actionMask), int(^request>>actionBits&reasonMask)
	if action < len(trapActions) {
		t.Action = trapActions[action]
	}
	switch reasons := reasonsNumbered(number, v); len(reasons) {
	case 0:
		t.Reason = "reason " + strconv.Itoa(number)
	case 1:
		t.Reason = reasons[0]
	default:
		t.Candidates = reasons
	}
}
