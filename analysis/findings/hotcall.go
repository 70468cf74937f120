package findings

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// limitRefusals holds C2's refusals for size or depth. The value says whether C2 uses the wording only at a site
// that it finds hot, which is all there is to go by in a log without counts.
var limitRefusals = map[string]bool{
	"hot method too big":                       true,
	"already compiled into a big method":       true,
	"inlining too deep":                        false,
	"size > DesiredMethodLimit":                false,
	"NodeCountInliningCutoff":                  false,
	"live nodes > LiveNodeCountInliningCutoff": false,
}

// hotCalls finds the methods that C2 refused at hot sites, for size or depth.
func hotCalls(code []*jit.Compilation, vm jvm.VM) []candidate {
	type refusal struct {
		target jit.Target
		reason string
	}
	var cases []candidate
	refused := remainingCalls(code, isHotRefusal)
	for _, sites := range groupBy(refused, func(s jit.Site) refusal { return refusal{s.Call.Target(), s.Call.Reason()} }) {
		cases = append(cases, hotCall(sites, vm))
	}
	return cases
}

func isHotRefusal(call *jit.Call) bool {
	if call.Weight != jit.Unknown && call.Weight < hotWeight {
		return false
	}
	saysHot, forLimit := limitRefusals[call.Reason()]
	return saysHot || forLimit && call.Weight >= hotWeight
}

func hotCall(sites []jit.Site, vm jvm.VM) candidate {
	hottest := sites[0]
	why, _ := jit.Explain(hottest.Call.Reason(), jit.C2, vm)
	where := "in " + shortName(hottest.Caller)
	if len(sites) > 1 {
		where = "at " + number(len(sites)) + " hot calls"
	}
	excess, remedy := hottest.Call.Reason(), ""
	if len(why.Limits) > 0 {
		excess, remedy = overLimit(hottest, why.Limits[0])
	}
	return candidate{cost: callsCost(sites), Finding: Finding{
		Kind: HotCallNotInlined, Method: hottest.Call.Callee,
		Title:    fmt.Sprintf("%s is not inlined %s: %s", hottest.Call.Callee.Short(), where, excess),
		Advice:   sentences(why.Meaning, why.Advice, remedy),
		Evidence: callEvidence(sites),
	}}
}

// overLimit says how far a call is over a limit, and what value would admit it, as far as the log tells.
func overLimit(s jit.Site, limit jit.Limit) (excess, remedy string) {
	remedy = fmt.Sprintf("%s is %s %s", limit.Flag, limit.Value, limit.Unit)
	measured, unit := jit.Unknown, ""
	switch limit.Measure {
	case jit.CalleeSize:
		measured, unit = int(s.Call.Size), "bytes"
	case jit.Depth:
		measured, unit = len(s.Path)-1, "levels deep"
	case jit.NoMeasure:
	}
	switch {
	case limit.Fixed:
		return s.Call.Reason(), remedy + ", and a product JVM can't change it."
	case limit.Bound == jit.Unknown || measured <= limit.Bound:
		return s.Call.Reason(), remedy + "."
	}
	return fmt.Sprintf("%s %s, %s over %s", number(measured), unit, number(measured-limit.Bound), limit.Flag),
		fmt.Sprintf("%s; this call needs -XX:%s=%d, which applies to all code.", remedy, limit.Flag, measured)
}
