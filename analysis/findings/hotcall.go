package findings

import (
	"fmt"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// fault is what a refusal for size or depth is down to.
type fault uint8

const (
	noFault     fault = iota
	bigCallee         // C2 uses these wordings only at a site that it finds hot, so they need no counts
	deepChain         // of inlined callers
	spentBudget       // the compilation is too large, whatever the callee
)

func faultOf(call *jit.Call) fault {
	switch call.Reason() {
	case "hot method too big", "already compiled into a big method":
		return bigCallee
	case "inlining too deep":
		return deepChain
	case "size > DesiredMethodLimit", "NodeCountInliningCutoff", "live nodes > LiveNodeCountInliningCutoff":
		return spentBudget
	}
	return noFault
}

// hotCalls finds what C2 refused at hot sites for size or depth: a case for each callee, or for each compilation
// that ran out of room.
func hotCalls(s *scope) []candidate {
	var cases []candidate
	for _, sites := range groupBy(remainingCalls(finalCode(s), isHotRefusal), culpritOf) {
		cases = append(cases, hotCall(sites, s.VM))
	}
	return cases
}

func isHotRefusal(call *jit.Call) bool {
	if call.Size > classes.HugeMethodLimit {
		return false
	}
	if call.Weight == jit.Unknown {
		return faultOf(call) == bigCallee
	}
	return call.Weight >= hotWeight && faultOf(call) != noFault
}

type culprit struct {
	reason      string
	callee      jit.Target
	compilation *jit.Compilation
}

func culpritOf(s jit.Site) culprit {
	if faultOf(s.Call) == spentBudget {
		return culprit{reason: s.Call.Reason(), compilation: s.Compilation}
	}
	return culprit{reason: s.Call.Reason(), callee: s.Call.Target()}
}

func hotCall(sites []jit.Site, vm jvm.VM) candidate {
	hottest := sites[0]
	why, _ := jit.Explain(hottest.Call.Reason(), jit.C2, vm)
	excess, remedy := hottest.Call.Reason(), ""
	if len(why.Limits) > 0 {
		excess, remedy = overLimit(hottest, why.Limits[0])
	}
	f := Finding{Kind: HotCallNotInlined, Method: hottest.Call.Callee, Callee: hottest.Call.Callee, Advice: sentences(why.Meaning, why.Advice, remedy)}
	label := siteName
	switch {
	case len(sites) == 1:
		f.Title = fmt.Sprintf("%s is not inlined in %s: %s", f.Method.Short(), shortName(hottest.Caller), excess)
	case faultOf(hottest.Call) == spentBudget:
		f.Method, f.Callee = hottest.Compilation.Method, nil
		f.Title = fmt.Sprintf("%s has no room to inline %s hot calls: %s", shortName(f.Method), number(len(sites)), excess)
		label = func(s jit.Site) string { return s.Call.Callee.Short() + " in " + place(siteFrame(s)) }
	default:
		f.Title = fmt.Sprintf("%s is not inlined at %s hot calls: %s", f.Method.Short(), number(len(sites)), excess)
	}
	f.Evidence = callEvidence(sites, label)
	return candidate{f, callsCost(sites)}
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
