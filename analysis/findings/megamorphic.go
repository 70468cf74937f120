package findings

import (
	"cmp"
	"fmt"
	"slices"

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
	byName := map[jvm.Method][]*jit.Life{}
	for _, life := range s.lives {
		if life.Method != nil && len(life.Versions) > 0 {
			byName[signatureOf(life.Method)] = append(byName[signatureOf(life.Method)], life)
		}
	}
	var cases []candidate
	for _, sites := range groupBy(virtual, func(s jit.Site) bytecode { return bytecodeOf(siteFrame(s)) }) {
		cases = append(cases, megamorphicCall(s, sites, byName))
	}
	return cases
}

// isMegamorphic goes by the profile, since JDK 8 gives no reason. Calls that the two named classes don't account
// for went to a third.
func isMegamorphic(call *jit.Call) bool {
	p := call.Profile
	return call.Weight >= hotWeight && call.Outcome == jit.NotInlined && call.Receiver == jit.Unknown &&
		p != nil && len(p.Receivers) >= 2 && unnamed(p) > 0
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

func megamorphicCall(s *scope, sites []jit.Site, byName map[jvm.Method][]*jit.Life) candidate {
	hottest := sites[0]
	p := hottest.Call.Profile
	share := func(n int) string {
		if 1000*n < p.Total {
			return "under 0.1%"
		}
		return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(p.Total))
	}
	first, second := p.Receivers[0], p.Receivers[1]
	profile := fmt.Sprintf("Of %s profiled calls, %s went to %s, %s to %s and %s to classes that the log doesn't name.",
		number(p.Total), share(first.Count), jvm.SimpleName(first.Class), share(second.Count), jvm.SimpleName(second.Class), share(unnamed(p)))
	why, _ := jit.Explain("virtual call", jit.C2, s.VM)
	major, width := why.Limits[0], why.Limits[1]
	rule := fmt.Sprintf("With three classes or more, C2 inlines only for a class that has %s%% of the calls (%s).", major.Value, major.Flag)
	if 100*unnamed(p) >= major.Bound*p.Total {
		rule += fmt.Sprintf(" But the profile keeps the first %s classes that it meets (%s), not the commonest.", width.Value, width.Flag)
	}
	callee := cmp.Or(p.Declared, hottest.Call.Callee)
	f := Finding{
		Kind: MegamorphicCall, Method: hottest.Caller, Callee: callee,
		Summary:  "has a megamorphic call" + atLine(siteFrame(hottest), s.Library.CallLine(hottest)) + ", of " + callee.Short(),
		Title:    fmt.Sprintf("The call of %s in %s is megamorphic", callee.Short(), s.sitePlace(hottest)),
		Evidence: callEvidence(sites, func(s jit.Site) string { return "In " + codeName(s.Compilation) }),
	}
	var remedy string
	switch favourite := soleOtherTarget(callee, p, byName[signatureOf(callee)]); {
	case 100*first.Count >= major.Bound*p.Total:
		remedy = "The first has that many, and the log doesn't say why C2 didn't bet on it."
	case 100*unnamed(p) < major.Bound*p.Total:
		remedy = "No class had that many, so a wider profile would not help."
	case width.Bound >= widestProfile:
		remedy = "One of the unnamed classes may have that many, but the profile can be no wider."
	case favourite == nil || favourite.Versions[0].BytecodeSize > c2Limit(bigBytecode, s.VM).Bound:
		remedy = fmt.Sprintf("The log doesn't show whether one of the unnamed classes has that many. Only then can -XX:TypeProfileWidth=%d help.", widestProfile)
	default:
		f.Try = []string{fmt.Sprintf("-XX:TypeProfileWidth=%d", widestProfile)}
		remedy = fmt.Sprintf("The rest probably went to %s, the only other method of this name that was compiled. A wider profile lets C2 see it, at some cost to all profiled code.", favourite.Method.Short())
	}
	f.Advice = sentences(profile, rule, remedy, why.Advice)
	return candidate{Finding: f, cost: callsCost(sites)}
}

// widestProfile is the most that TypeProfileWidth can be. A class may have come after any number of rare ones.
const widestProfile = 8

// unnamed counts the calls that went to neither of the two classes that a log names.
func unnamed(p *jit.Profile) int { return p.Total - p.Receivers[0].Count - p.Receivers[1].Count }

// signatureOf is what a method shares with its overrides.
func signatureOf(m *jvm.Method) jvm.Method { return jvm.Method{Name: m.Name, Descriptor: m.Descriptor} }

// soleOtherTarget returns the one compiled method that can have taken a profile's unnamed calls, or nil. A method
// that takes so many calls gets compiled. The classes must be seen to have a method each, since any number of
// them can inherit one.
func soleOtherTarget(declared *jvm.Method, p *jit.Profile, alike []*jit.Life) *jit.Life {
	others := slices.DeleteFunc(slices.Clone(alike), func(life *jit.Life) bool {
		return slices.ContainsFunc(p.Receivers, func(r jit.Receiver) bool { return r.Class == life.Method.Class })
	})
	if len(others) != 1 || len(alike) != len(p.Receivers)+1 || others[0].Method.Class == declared.Class {
		return nil
	}
	return others[0]
}
