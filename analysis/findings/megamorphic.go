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

// megamorphicCalls finds the hot virtual calls that met too many classes for C2 to bet on any.
func megamorphicCalls(s *scope) []candidate {
	virtual := slices.DeleteFunc(remainingCalls(finalCode(s), func(call *jit.Call) bool { return call.Weight >= hotWeight }),
		func(site jit.Site) bool { return !isMegamorphic(site) })
	byName := map[jvm.Method][]*jit.Life{}
	for _, life := range s.lives {
		if life.Method != nil && len(life.Versions) > 0 {
			byName[signatureOf(life.Method)] = append(byName[signatureOf(life.Method)], life)
		}
	}
	groups := callGroups(s.samples, virtual, isMegamorphic, func(s jit.Site) bytecode { return bytecodeOf(siteFrame(s)) })
	cases := lists.Map(groups, func(sites []jit.Site) candidate { return megamorphicCall(s, sites, byName) })
	return append(cases, sampledMegamorphicCalls(s, cases)...)
}

// isMegamorphic goes by the profile, since JDK 8 gives no reason. Calls that the two named classes don't account
// for went to a third.
func isMegamorphic(site jit.Site) bool {
	call, p := site.Call, site.Call.Profile
	return site.Caller != nil && call.Outcome == jit.NotInlined && call.Receiver == jit.Unknown &&
		p != nil && len(p.Receivers) >= 2 && unnamed(p) > 0 && !hasOtherTarget(site)
}

// hasOtherTarget reports whether the call is only the way out for the classes that C2 didn't bet on.
func hasOtherTarget(s jit.Site) bool {
	return len(lists.Filter(callerOf(s).calls, func(sibling jit.Call) bool { return sibling.BCI == s.Call.BCI })) > 1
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
	one, other := p.Declared.Receiver(first.Class), p.Declared.Receiver(second.Class)
	if other == one { // as the lambdas of one class are
		other = "another " + other
	}
	profile := fmt.Sprintf("Of %s profiled calls, %s went to %s, %s to %s and %s to classes that the log doesn't name.",
		number(p.Total), share(first.Count), one, share(second.Count), other, share(unnamed(p)))
	why, _ := jit.Explain("virtual call", jit.C2, s.VM)
	major, width := why.Limits[0], why.Limits[1]
	rule := fmt.Sprintf("With three classes or more, C2 inlines only for a class that has %s%% of the calls (%s).", major.Value, major.Flag)
	if 100*unnamed(p) >= major.Bound*p.Total {
		rule += fmt.Sprintf(" But the profile keeps the first %s classes that it meets (%s), not the commonest.", width.Value, width.Flag)
	}
	callee := cmp.Or(p.Declared, hottest.Call.Callee)
	f := Finding{
		Kind: MegamorphicCall, Method: hottest.Caller, Callee: callee,
		Summary:  "has a megamorphic call" + s.atCall(hottest) + ", of " + callee.Short(),
		Title:    fmt.Sprintf("The call of %s in %s is megamorphic", callee.Short(), s.sitePlace(hottest)),
		Evidence: s.callEvidence(sites, func(s jit.Site) string { return "In " + codeName(s.Compilation) }),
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
	f.Advice = sentences(profile, rule, remedy, why.Advice, kotlinInline(hottest.Caller, callee), lostDispatch(s))
	return s.weighCalls(candidate{Finding: f, cost: callsCost(sites)}, sites)
}

// kotlinInline advises on the call of a Kotlin function type that is a parameter of the caller.
func kotlinInline(caller, callee *jvm.Method) string {
	parameters, _, _ := strings.Cut(caller.Descriptor, ")")
	if jvm.Package(callee.Class) != "kotlin.jvm.functions" || jvm.InRuntime(caller.Class) || !strings.Contains(parameters, "/"+jvm.SimpleName(callee.Class)+";") {
		return ""
	}
	return "In Kotlin, an inline fun does that: each caller gets a copy of the code with its own lambda in it."
}

// lostDispatch warns that a megamorphic call's share is too low.
func lostDispatch(s *scope) string {
	if s.samples == nil || !s.Profile.MissesDispatch {
		return ""
	}
	return "Up to JDK 21 the Flight Recorder loses the samples that fall in dispatch, so the share is too low."
}

// minTargets is how many methods a call must be seen to reach to be megamorphic: C2 can inline two.
const minTargets = 3

// sampledMegamorphicCalls finds those that only samples show, as a recording's trees have no virtual calls.
func sampledMegamorphicCalls(s *scope, logged []candidate) (cases []candidate) {
	if s.samples == nil {
		return nil
	}
	// Graal inlines for more than two classes, so the count says nothing there.
	mayBeC2 := jit.ReachesC2(s.VM) && !usesJVMCI(s)
	calls := slices.DeleteFunc(slices.Clone(s.samples.bytecodes), func(c *sampledCall) bool {
		code := c.frame.Code
		return len(c.overrides()) < minTargets || code == nil && !mayBeC2 || code != nil && code.Compiler == jit.JVMCI || slices.ContainsFunc(logged, func(known candidate) bool {
			return known.sites[0].Call.BCI == c.frame.BCI && isSampledAs(known.Method, c.frame.Method)
		})
	})
	for _, copies := range lists.GroupBy(calls, func(c *sampledCall) bytecode { return bytecode{*c.frame.Method, int(c.frame.BCI)} }) {
		all := sampledCall{frame: copies[0].frame}
		for _, c := range copies {
			all.add(c.callTally)
			for _, t := range c.targets {
				all.reach(t.method, t.n, t.stack)
			}
		}
		if s.samples.isHot(all.counted() + all.inCallee[unknownLength]) {
			cases = append(cases, sampledMegamorphicCall(s, all))
		}
	}
	return cases
}

// overrides returns the targets that share the name of the commonest, in order of their samples. The JVM also makes
// calls of its own from a call's bytecode, and a method handle's targets are no overrides.
func (c *sampledCall) overrides() []sampledTarget {
	targets := lists.Filter(c.targets, func(t sampledTarget) bool { return jvm.Package(t.method.Class) != "java.lang.invoke" })
	if len(targets) == 0 {
		return nil
	}
	slices.SortStableFunc(targets, func(a, b sampledTarget) int { return cmp.Compare(b.n, a.n) })
	return lists.GroupBy(targets, func(t sampledTarget) jvm.Method { return signatureOf(t.method) })[0]
}

func sampledMegamorphicCall(s *scope, call sampledCall) candidate {
	targets := call.overrides()
	why, _ := jit.Explain("virtual call", jit.C2, s.VM)
	name, unsure := targets[0].method.Name, ""
	if call.frame.Code == nil {
		unsure = "The files don't show which compiler made the caller's code."
	}
	f := Finding{
		Kind: MegamorphicCall, Method: call.frame.Method,
		Summary: "has a megamorphic call" + s.atFrame(call.frame) + ", of " + name,
		Title:   fmt.Sprintf("The call of %s in %s is megamorphic", name, call.frame.Method.Short()+s.atFrame(call.frame)),
		Advice: sentences(fmt.Sprintf("Samples show it calling the methods of %d classes, and C2 inlines for two at most.", len(targets)),
			unsure, why.Advice, lostDispatch(s)),
	}
	for _, t := range targets {
		f.Evidence = append(f.Evidence, sampleEvidence(t.method.Short()+": "+sampleCount(t.n), t.stack, call.frame.Code))
	}
	return s.samples.weigh(candidate{Finding: f}, call.counted(), call.counts(), 0)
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
	others := lists.Filter(alike, func(life *jit.Life) bool {
		return !slices.ContainsFunc(p.Receivers, func(r jit.Receiver) bool { return r.Class == life.Method.Class })
	})
	if len(others) != 1 || len(alike) != len(p.Receivers)+1 || others[0].Method.Class == declared.Class {
		return nil
	}
	return others[0]
}
