package jittext

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var (
	traceSiteLine = regexp.MustCompile(`^((?:  )+)at (.*) \[bci: (-?\d{1,9})\]: *(.*)`)
	traceDecision = regexp.MustCompile(`^(?:     +[^ <]*)?<\w+> (\S.*?\([^()]*\)): (yes|no), (.*)`)
	traceSilence  = regexp.MustCompile(`^\(no decisions made about (.*)\)$`)
	// graalFigures matches the numbers at the end of a message, such as " (relevance=1.000000, nodes=9)".
	graalFigures = regexp.MustCompile(` \(([^()]*\d[^()]*)\)$`)
)

const damagedTrace = "Some of Graal's lines are missing or mixed with other output, so calls may be missing. " +
	"-XX:+LogCompilation keeps threads apart."

// traceSite is a call in a trace. Its callee is as Graal writes it, with the parameters that tell overloads apart.
type traceSite struct {
	jit.Call
	callee string
	sites  []*traceSite
}

// graalMethod returns the method "a.B.c(int, String)", or nil. Parameters without packages make no descriptor.
func (r *Reader) graalMethod(text string) *jvm.Method {
	name := text[:max(strings.LastIndexByte(text, '('), 0)]
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || dot == len(name)-1 {
		return nil
	}
	return r.intern([]byte(name[:dot]), []byte(name[dot+1:]))
}

// traceTree nests a trace's lines by their indentation.
func (r *Reader) traceTree(t *trace) *jit.Tree {
	root := &traceSite{Call: jit.Call{Callee: t.root}}
	path, current := []*traceSite{root}, (*traceSite)(nil)
	for _, line := range t.lines {
		decision := line.text
		if match := traceSiteLine.FindSubmatch(line.text); match != nil {
			depth := len(match[1]) / 2
			path, current, decision = path[:min(depth, len(path))], nil, match[4]
			if caller := path[len(path)-1]; depth == len(path) && depth <= MaxDepth && caller.Callee != nil &&
				bytes.Contains(match[2], []byte("."+caller.Callee.Name+"(")) {
				current = &traceSite{Call: newCall(int32(max(scan.Value(match[3]).Int(0), jit.Unknown)))}
				path, caller.sites = append(path, current), append(caller.sites, current)
			}
		}
		if current == nil || len(decision) > 0 && !r.readTraceDecision(current, trimEnd(decision), line.offset) {
			t.damaged = true
			r.unread.Add(r.file.At(line.offset))
		}
	}
	printed := map[string][]printedCall{}
	for _, p := range t.printed {
		printed[withoutClass(p.callee)] = append(printed[withoutClass(p.callee)], p)
	}
	tree := &jit.Tree{Calls: r.traceCalls(root.sites, printed)}
	if t.damaged || !t.ended {
		tree.Uncertain = damagedTrace
	}
	return tree
}

func (r *Reader) readTraceDecision(site *traceSite, text []byte, offset int64) bool {
	if match := traceSilence.FindSubmatch(text); match != nil {
		site.callee, site.Callee = string(match[1]), r.graalMethod(string(match[1]))
		site.Decisions = []jit.Decision{{Callee: site.Callee, Verdict: jit.Refused, Message: "no decisions made", At: r.file.At(offset)}}
		return true // without a callee, it is the placeholder that JDK 11 has before each target of a virtual call
	}
	match := traceDecision.FindSubmatch(text)
	if match == nil || bytes.Contains(match[3], []byte("  ")) {
		return false
	}
	site.callee, site.Callee = string(match[1]), r.graalMethod(string(match[1]))
	r.decide(site, string(match[3]), string(match[2]) == "no", offset)
	return site.Callee != nil
}

// decide adds a decision, with its figures as a note so that equal reasons stay equal.
func (r *Reader) decide(site *traceSite, message string, refused bool, offset int64) {
	if site.Reason() == jit.GraalUndecided {
		site.Decisions = nil // said of every call that the parser leaves to a later phase
	}
	wording, figures := cutFigures(message)
	decision := jit.Decision{Callee: site.Callee, Message: r.reasons[r.reason([]byte(wording))], At: r.file.At(offset)}
	switch {
	case refused:
		decision.Verdict, site.Outcome = jit.Refused, jit.NotInlined
	case strings.HasPrefix(wording, "intrinsic"):
		decision.Verdict, site.Outcome = jit.Replaced, jit.Intrinsic
	default:
		decision.Verdict, site.Outcome = jit.Accepted, jit.Inlined
	}
	site.Decisions = append(site.Decisions, decision)
	if figures != "" {
		decision.Verdict, decision.Message = jit.Note, figures
		site.Decisions = append(site.Decisions, decision)
	}
}

func cutFigures(message string) (wording, figures string) {
	if match := graalFigures.FindStringSubmatch(message); match != nil {
		return strings.TrimSuffix(message, match[0]), match[1]
	}
	return message, ""
}

// withoutClass returns "c(int, String)" for "a.B.c(int, String)", which a virtual call shares with its targets.
func withoutClass(callee string) string {
	return callee[strings.LastIndexByte(callee[:max(strings.LastIndexByte(callee, '('), 0)], '.')+1:]
}

// traceCalls returns the calls of one method. Where Graal inlines several targets, or one behind a test, the trace
// keeps the call that they replace before them, and that is left out. So are the copies that loop peeling makes.
func (r *Reader) traceCalls(sites []*traceSite, printed map[string][]printedCall) (calls []jit.Call) {
	sites = slices.DeleteFunc(sites, func(s *traceSite) bool { return s.Callee == nil })
	slices.SortStableFunc(sites, func(a, b *traceSite) int { return cmp.Compare(a.BCI, b.BCI) })
	for len(sites) > 0 {
		group, rest := cutGroup(sites, func(a, b **traceSite) bool { return (*a).BCI == (*b).BCI && (*a).BCI != jit.Unknown })
		hasInlined := slices.ContainsFunc(group, func(s *traceSite) bool { return !s.Remains() })
		if sites = rest; hasInlined && group[0].Remains() {
			group = group[1:]
		}
		remains := map[string]bool{}
		for _, site := range group {
			if site.Remains() && remains[site.callee] {
				continue
			}
			remains[site.callee], site.Size = site.Remains(), jit.Unknown
			alike := printed[withoutClass(site.callee)]
			if i := slices.IndexFunc(alike, func(p printedCall) bool { return p.callee == site.callee }); i >= 0 {
				site.Size = alike[i].size
			}
			if !hasInlined && site.Reason() == jit.GraalUndecided {
				r.addPrintedRefusal(site, alike)
			}
			site.Calls = r.traceCalls(site.sites, printed)
			calls = append(calls, site.Call)
		}
	}
	return calls
}

// addPrintedRefusal takes a reason from PrintInlining, since the trace has no refusal for a callee's size. Those lines
// don't name the caller, so all that fit the bci and the callee must agree.
func (r *Reader) addPrintedRefusal(site *traceSite, alike []printedCall) {
	var agreed *printedCall
	for _, p := range alike {
		switch {
		case p.bci != site.BCI || !p.refused || !strings.Contains(p.message, "nodes="): // any other would be in the trace
		case agreed == nil:
			agreed = &p
		case agreed.message != p.message:
			ours, _ := cutFigures(agreed.message)
			if theirs, _ := cutFigures(p.message); ours != theirs {
				return
			}
			agreed.message = ours
		}
	}
	if agreed != nil {
		r.decide(site, agreed.message, true, agreed.offset)
	}
}
