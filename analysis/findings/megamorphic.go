package findings

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// megamorphicCalls finds the hot virtual calls that met too many classes for C2 to bet on any.
func megamorphicCalls(s *scope) []candidate {
	var virtual []jit.Site
	for _, site := range remainingCalls(finalCode(s), isMegamorphic) {
		if site.Caller != nil && !hasOtherTarget(site) {
			virtual = append(virtual, site)
		}
	}
	var cases []candidate
	for _, sites := range groupBy(virtual, func(s jit.Site) bytecode { return bytecodeOf(siteFrame(s)) }) {
		cases = append(cases, megamorphicCall(sites, s.VM))
	}
	return cases
}

// isMegamorphic goes by the profile, since JDK 8 gives no reason. Calls that the two named classes don't account
// for went to a third.
func isMegamorphic(call *jit.Call) bool {
	p := call.Profile
	return call.Weight >= hotWeight && call.Outcome == jit.NotInlined && call.Receiver == jit.Unknown &&
		p != nil && len(p.Receivers) >= 2 && p.Receivers[0].Count+p.Receivers[1].Count < p.Total
}

// hasOtherTarget reports whether the call is only the way out for the classes that C2 didn't bet on.
func hasOtherTarget(s jit.Site) bool {
	siblings := s.Compilation.Tree.Calls
	if chain := s.Compilation.Tree.Chain(s.Path); len(chain) > 1 {
		siblings = chain[len(chain)-2].Calls
	}
	for i := range siblings {
		if siblings[i].BCI == s.Call.BCI && &siblings[i] != s.Call {
			return true
		}
	}
	return false
}

func megamorphicCall(sites []jit.Site, vm jvm.VM) candidate {
	hottest := sites[0]
	p := hottest.Call.Profile
	share := func(n int) string { return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(p.Total)) }
	first, second := p.Receivers[0], p.Receivers[1]
	profile := fmt.Sprintf("Of %s profiled calls, %s went to %s, %s to %s and %s to other classes.",
		number(p.Total), share(first.Count), jvm.SimpleName(first.Class), share(second.Count), jvm.SimpleName(second.Class),
		share(p.Total-first.Count-second.Count))
	why, _ := jit.Explain("virtual call", jit.C2, vm)
	var rule string
	if len(why.Limits) > 0 {
		rule = fmt.Sprintf("With three classes or more, C2 inlines only one that has %s%% (%s).", why.Limits[0].Value, why.Limits[0].Flag)
	}
	return candidate{cost: callsCost(sites), Finding: Finding{
		Kind: MegamorphicCall, Method: hottest.Caller, Callee: cmp.Or(p.Declared, hottest.Call.Callee),
		Title: fmt.Sprintf("The call of %s in %s is megamorphic",
			cmp.Or(p.Declared, hottest.Call.Callee).Short(), place(siteFrame(hottest))),
		Advice:   sentences(profile, rule, why.Advice),
		Evidence: callEvidence(sites, func(s jit.Site) string { return "In " + codeName(s.Compilation) }),
	}}
}
