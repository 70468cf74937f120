package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// C2's refusals for size and depth.
const (
	bigBytecode  = "hot method too big"
	bigCode      = "already compiled into a big method"
	tooDeep      = "inlining too deep"
	overBytecode = "size > DesiredMethodLimit"
	overNodes    = "NodeCountInliningCutoff"
)

// fault is what a refusal for size or depth is down to.
type fault uint8

const (
	noFault     fault = iota
	bigCallee         // C2 uses these wordings only at a site that it counts as hot
	deepChain         // of inlined callers
	spentBudget       // the compilation is too large, whatever the callee
)

func faultOf(call *jit.Call) fault {
	switch call.Reason() {
	case bigBytecode, bigCode:
		return bigCallee
	case tooDeep:
		return deepChain
	case overBytecode, overNodes, "live nodes > LiveNodeCountInliningCutoff":
		return spentBudget
	}
	return noFault
}

// isTakenForCold reports whether C2 refused a call because it had seldom run by then. Only samples can show it hot.
func isTakenForCold(call *jit.Call) bool {
	return slices.Contains([]string{"too big", "already compiled into a medium method", "low call site frequency",
		"executed < MinInliningThreshold times"}, call.Reason())
}

// hotCalls finds what C2 refused at hot sites for size or depth: a case for each callee, or for each compilation
// that ran out of room.
func hotCalls(s *scope) []candidate {
	if namesNoCode(s) {
		return hotCallsOfUnknownCallers(s)
	}
	refused := slices.DeleteFunc(remainingCalls(finalCode(s), isHotRefusal), mayBeCold)
	groups := callGroups(s.samples, refused, func(site jit.Site) bool {
		return !isHugeCallee(site.Call) && (faultOf(site.Call) != noFault || isTakenForCold(site.Call))
	}, culpritOf)
	if len(groups) == 0 {
		return nil
	}
	ahead := newForecast(s)
	return lists.Map(groups, func(sites []jit.Site) candidate { return hotCall(s, ahead, sites) })
}

func isHotRefusal(call *jit.Call) bool {
	if isHugeCallee(call) {
		return false // a HugeMethod, which can't be inlined
	}
	if call.Weight == jit.Unknown {
		return faultOf(call) == bigCallee
	}
	return call.Weight >= hotWeight && faultOf(call) != noFault
}

var boxes = []string{"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"}

// mayBeCold reports whether a call has no count, and is of a kind that C2 counts as hot at any frequency for the sake
// of escape analysis. Text has no return types, so there only its name shows that a method returns an Iterator.
func mayBeCold(s jit.Site) bool {
	m := s.Call.Callee
	name := strings.ToLower(m.Name)
	return s.Call.Weight == jit.Unknown && (m.Name == "<init>" ||
		len(s.Path) > 1 && s.Caller.Name == "<init>" ||
		m.Name == "valueOf" && slices.Contains(boxes, strings.TrimPrefix(m.Class, "java.lang.")) ||
		strings.Contains(name, "iterator") && !strings.Contains(name, "spliterator") || strings.HasSuffix(m.Descriptor, "Iterator;"))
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

func hotCall(s *scope, ahead *forecast, sites []jit.Site) candidate {
	hottest := sites[0]
	why, _ := jit.Explain(hottest.Call.Reason(), jit.C2, s.VM)
	excess := overLimit(hottest, why.Limits[0])
	f := Finding{Kind: HotCallNotInlined, Method: hottest.Call.Callee, Callee: hottest.Call.Callee}
	var remedy string
	f.Try, remedy = inliningFlags(s, ahead, sites)
	meaning := meaningOf(hottest.Call, why, s.samples.areEnough())
	f.Advice = sentences(meaning, limitText(why.Limits[0]), ahead.otherLimit(sites), remedy, why.Advice)
	label := s.siteName
	switch {
	case len(sites) == 1:
		f.Title = fmt.Sprintf("%s is not inlined in %s: %s", f.Method.Short(), shortName(hottest.Caller), excess)
	case faultOf(hottest.Call) == spentBudget:
		f.Method, f.Callee = hottest.Compilation.Method, nil
		f.Title = fmt.Sprintf("%s has no room to inline %s hot calls: %s", shortName(f.Method), number(len(sites)), excess)
		label = func(site jit.Site) string { return site.Call.Callee.Short() + " in " + s.sitePlace(site) }
	default:
		f.Title = fmt.Sprintf("%s is not inlined at %s hot calls: %s", f.Method.Short(), number(len(sites)), excess)
	}
	f.Evidence = s.callEvidence(sites, label)
	return s.weighCalls(candidate{Finding: f, cost: callsCost(sites)}, sites)
}

// mayReturnIterator warns where the log doesn't give a callee's type.
func mayReturnIterator(callee *jvm.Method) string {
	if callee.Descriptor != "" {
		return ""
	}
	return " If the callee returns an Iterator, which the log doesn't show, C2 would do so for a rare call too."
}

// meaningOf explains a refusal at a call that is known to be hot, or says how far to trust that it is.
func meaningOf(call *jit.Call, why jit.Explanation, sampled bool) string {
	if isTakenForCold(call) {
		return "C2 took the call for a rare one, by the counts that it had when it compiled the caller, but the samples show it hot."
	}
	if call.Reason() == bigBytecode {
		why.Meaning = "The callee has more bytecode than C2 inlines at a hot call."
	}
	if call.Weight == jit.Unknown && !sampled {
		return why.Meaning + " The log has no count for the call, but C2 took it for hot." + mayReturnIterator(call.Callee)
	}
	return why.Meaning
}

// overLimit says how far a call is over a limit, as far as the log tells.
func overLimit(s jit.Site, limit jit.Limit) string {
	measured, unit := jit.Unknown, ""
	switch limit.Measure {
	case jit.CalleeSize:
		measured, unit = int(s.Call.Size), "bytes"
	case jit.Depth:
		measured, unit = s.Level(), "levels deep"
	case jit.CalleeCode:
		if s.Call.CodeSize > 0 { // C2 counts a little less, so there is no exact excess
			return fmt.Sprintf("%s bytes of machine code, over %s", number(int(s.Call.CodeSize)), limit.Flag)
		}
	case jit.NoMeasure:
	}
	if limit.Bound == jit.Unknown || measured <= limit.Bound {
		return s.Call.Reason()
	}
	return fmt.Sprintf("%s %s, %s over %s", number(measured), unit, number(measured-limit.Bound), limit.Flag)
}

func limitText(limit jit.Limit) string {
	text := fmt.Sprintf("%s is %s %s", limit.Flag, limit.Value, limit.Unit)
	if limit.Fixed {
		return text + ", and a product JVM can't change it."
	}
	return text + "."
}

// otherLimit tells of the callee's machine code, where the title doesn't.
func (f *forecast) otherLimit(sites []jit.Site) string {
	call := sites[0].Call
	switch size := f.codeSize(sites); {
	case call.Reason() == bigCode && call.CodeSize == 0:
		return "The log doesn't give the size of the callee's machine code."
	case call.Reason() != bigBytecode || call.Size == jit.Unknown:
		return ""
	case f.smallCode != jit.Unknown && size > f.smallCode:
		over := fmt.Sprintf("Its %s bytes of machine code are over InlineSmallCode (%d) too", number(size), f.smallCode)
		// C2 doesn't count barriers' stubs and the like, which can be a third of the code.
		if size < 2*f.smallCode {
			return over + ", though C2 doesn't count them all, so raising one limit may not be enough."
		}
		return over + ", so raising one limit is not enough."
	}
	return fmt.Sprintf("-XX:FreqInlineSize=%d would lift that for all code, but InlineSmallCode could still refuse the call.", call.Size)
}

// codeSize returns the most machine code that the log shows for the callee of some sites, or 0.
func (f *forecast) codeSize(sites []jit.Site) int {
	size := 0
	if own := f.own[sites[0].Call.Target()]; own != nil {
		size = max(own.CodeSize, 0)
	}
	for _, s := range sites {
		size = max(size, int(s.Call.CodeSize))
	}
	return size
}

// inliningFlags returns the flags that should get the calls of a case inlined, and says what they do or why there
// are none.
func inliningFlags(s *scope, ahead *forecast, sites []jit.Site) (flags []string, remedy string) {
	call := sites[0].Call
	switch {
	case call.Reason() == overBytecode:
		return nil, "No flag is sure to help: an inline command doesn't lift this limit, and with -XX:-ClipInlining the limits on nodes and on each callee still apply."
	case faultOf(call) == spentBudget:
		return nil, "No flag is sure to help: an inline command doesn't lift this limit."
	}
	level := slices.Max(lists.Map(sites, jit.Site.Level))
	force := faultOf(call) == bigCallee || isTakenForCold(call) || ahead.smallCode != jit.Unknown && ahead.codeSize(sites) > ahead.smallCode
	deepen := faultOf(call) == deepChain || level > ahead.level
	if force {
		if flags = s.compileCommand("inline", call.Callee); flags == nil {
			return nil, "No flag can name the callee: CompileCommand can't parse its name."
		}
		remedy = "The inline command lifts both limits on size, at every call of the callee. Its callers grow, and may then be too big to inline themselves."
	}
	if deepen {
		level += ahead.bodyOf(call).levels
		flags = append(flags, fmt.Sprintf("-XX:MaxInlineLevel=%d", level))
		remedy = sentences(remedy, fmt.Sprintf("A depth of %d admits the callee and what it is known to inline. That applies to all code, since no command lifts the limit for one method.", level))
	}
	gain := func(other *jit.Call) bool {
		return force && isNamedBy(other.Callee, call.Callee) || deepen && other.Reason() == tooDeep
	}
	// A stray site doesn't spoil a flag that works at nineteen others.
	switch blocked, why := ahead.blocked(sites, gain); {
	case blocked == len(sites):
		return nil, fmt.Sprintf("No flag is likely to help: with this limit lifted, %s.", why)
	case blocked*20 > len(sites):
		return nil, fmt.Sprintf("No flag is likely to inline them all: with this limit lifted, at %s of the calls %s.", number(blocked), why)
	case blocked > 0:
		remedy += fmt.Sprintf(" At %s of the calls, %s.", number(blocked), why)
	}
	if ahead.crowdsOut(sites, gain) {
		remedy += " It may use up the nodes that C2 allows a compilation, and later calls would then stay calls."
	}
	return flags, remedy
}

// isNamedBy reports whether the pattern for one method matches another.
func isNamedBy(m, named *jvm.Method) bool {
	return m.SameAcrossRuns(*named) && (!m.Numbered() || m.Class == named.Class)
}
