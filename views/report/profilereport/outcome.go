package profilereport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/words"
)

// Outcome is what became of a call in some of its samples.
type Outcome struct {
	// Arc is the heaviest of those that went this way, and Weight is of them all.
	Arc    profile.Arc
	Weight int64
	// Title is the outcome in few words, and Reason the part of it that says why.
	Title, Reason string
	Tone          diagram.Tone
	// Site has no Call where no tree explains the outcome. Then why does.
	Site jit.Site
	why  string
	// code holds the compilations that made the call, heaviest first.
	code []*jit.Compilation
}

const unknownReason = "unknown"

// Outcomes groups arcs by their bytecode and by what became of the call, heaviest first.
func (d *Describer) Outcomes(arcs []profile.Arc) []*Outcome {
	type key struct {
		caller *jvm.Method
		bci    int32
		title  string
	}
	var outcomes []*Outcome
	byKey, byCode := map[key]*Outcome{}, map[*Outcome]map[*jit.Compilation]int64{}
	for _, arc := range arcs {
		own := d.outcomeOf(arc)
		k := key{arc.Caller.Method, arc.Caller.BCI, own.Title}
		if byKey[k] == nil {
			byKey[k], byCode[&own], outcomes = &own, map[*jit.Compilation]int64{}, append(outcomes, &own)
		}
		o, c := byKey[k], arc.Caller.Code
		if o.Weight += arc.Weight; c == nil {
			continue
		}
		if byCode[o][c] == 0 {
			o.code = append(o.code, c)
		}
		if byCode[o][c] += arc.Weight; byCode[o][c] > byCode[o][o.Arc.Caller.Code] {
			o.Arc, o.Site, o.why = arc, own.Site, own.why
		}
	}
	for _, o := range outcomes {
		slices.SortStableFunc(o.code, func(a, b *jit.Compilation) int { return cmp.Compare(byCode[o][b], byCode[o][a]) })
	}
	slices.SortStableFunc(outcomes, func(a, b *Outcome) int { return cmp.Compare(b.Weight, a.Weight) })
	return outcomes
}

func (d *Describer) outcomeOf(arc profile.Arc) Outcome {
	said := func(title, why string) Outcome {
		return Outcome{Arc: arc, Title: title, Reason: unknownReason, Tone: diagram.Routine, why: why}
	}
	by := ""
	switch host := arc.From.Host(); host {
	case profile.WayUnknown:
		return said("Unknown whether it was inlined", "The file doesn't say how the caller ran.")
	case profile.InInterpreter:
		return said("Called from the interpreter", "The interpreter inlines nothing, so no compiler refused this call.")
	case profile.OutsideJava:
		return said("Called from native code or the JVM", "No compiler had a say in this call.")
	case profile.InC1, profile.InOptimized:
		by = " by " + d.Words.Way(host)
	default:
	}
	inlined := arc.Callee != nil && arc.Callee.Mode == profile.Inlined
	site, found := arc.Site()
	switch {
	case found && (inlined && site.Call.Outcome == jit.Inlined || arc.Real && site.Call.Remains()):
		look := words.LookOf(site.Call, site.Compilation.Compiler, d.Run.VM)
		o := Outcome{Arc: arc, Site: site, Reason: cmp.Or(site.Call.Reason(), "no reason given")}
		o.Title, o.Tone = words.VerdictTitle(site.Call, look)
		verdict, _, _ := strings.Cut(o.Title, ":")
		o.Title = verdict + by + o.Title[len(verdict):]
		return o
	case inlined:
		o := said("Inlined"+by, "The samples show that, but not why. "+whyNoDecision(arc.Caller))
		o.Tone = diagram.Good
		return o
	case !arc.Real && arc.Callee.Mode.InCompiledCode():
		return said("Unknown whether it was inlined", "These samples don't mark inlined frames, so only an inline tree could tell. "+whyNoDecision(arc.Caller))
	case !arc.Real:
		return said("Entered from compiled code", "This is native code, a stub or the JVM's own, and no refusal to inline it is known.")
	case found && site.Call.Outcome == jit.Intrinsic:
		o := said("Called from an intrinsic"+strings.Replace(by, "by", "of", 1), "The compiler put code of its own at this bytecode, and that code made this call.")
		o.Reason = "intrinsic's own call"
		return o
	}
	o := said("Not inlined"+by+": reason unknown", whyNoDecision(arc.Caller))
	if by == "" {
		o.why = "Which compiler left this call is unknown too. " + o.why
	}
	if o.Tone = diagram.Caution; found {
		o.why = "The samples show a real call, but " + words.CompileID(site.Compilation) + ", which fits them best, inlines this callee here. " +
			"They may have run in other code, or on a path for other receivers."
	}
	return o
}

// whyNoDecision says why no tree has a frame's call.
func whyNoDecision(caller *profile.Frame) string {
	const remedy = " A log from -XX:+LogCompilation, from the JVM's start, has every decision."
	switch c := caller.Code; {
	case c == nil:
		return "The files lack the compilation that the caller ran in. A recording has none from before it " +
			"began, and with stock settings nearly none at all." + remedy
	case c.Compiler == jit.JVMCI && c.Tree == nil:
		return words.GraalTraceOff
	case !caller.Located:
		return "The files have no inline tree for " + words.CompileID(c) + ", which the caller ran in." + remedy
	case c.Annotations == nil && c.Optimized() && c.Compiler != jit.JVMCI:
		return "The tree of " + words.CompileID(c) + " has no decision at this bytecode. A recording has no event for a call that C2 leaves virtual." + remedy
	default:
		return "The tree of " + words.CompileID(c) + " has no decision at this bytecode."
	}
}

// Line returns where an outcome's call is written, as "Parser.java:177" or "line 177", or "" if the files don't tell.
func (d *Describer) Line(o *Outcome) string {
	if o.Site.Call != nil {
		if line := d.Library.CallLine(o.Site); line != "" {
			return line
		}
	}
	if o.Arc.Caller.Line <= 0 {
		return ""
	}
	return d.Library.FileLine(o.Arc.Caller.Method, int(o.Arc.Caller.Line))
}

// place returns "Parser::next (Parser.java:177)".
func (d *Describer) place(o *Outcome) string {
	caller := o.Arc.Caller
	name := methodNames(caller.Method)[1]
	switch line := d.Line(o); {
	case line != "":
		return name + " (" + line + ")"
	case caller.BCI != jit.Unknown && caller.Mode < profile.Native:
		return name + " @" + words.BCI(caller.BCI)
	}
	return name
}
