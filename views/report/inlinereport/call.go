package inlinereport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Call says what became of a call and why, with links after that answer and the details last. It also returns the
// lines of the log that show the call.
func Call(site jit.Site, vm jvm.VM, library *classes.Library, shares *profile.Shares, links []report.Link) ([]report.Block, []source.Pos) {
	decisions, lines := decisionBlocks(site)
	title := report.MethodTitle(site.Call.Callee)
	if line := cmp.Or(library.CallLine(site), words.SampledLine(shares, site)); line != "" {
		title = append(title, report.Code("called at "+line))
	}
	if shares != nil && shares.Call(site.Call).Total > 0 {
		title = append(title, report.Prose(words.CodeOfSamples(shares, site.Compilation, shares.Call(site.Call).Total)+" are in or below it").Toned(diagram.Accent))
	}
	return slices.Concat(title, Verdict(site, vm), Uncertainty(site.Compilation), sourceBlocks(library, site),
		report.GoTo(links...), CallSamples(shares, site), siteBlocks(site), profileBlocks(site.Call), decisions), lines
}

// CallDetails is what Call says after the Verdict, for a report that has a head of its own.
func CallDetails(site jit.Site, library *classes.Library) ([]report.Block, []source.Pos) {
	decisions, lines := decisionBlocks(site)
	return slices.Concat(sourceBlocks(library, site), siteBlocks(site), profileBlocks(site.Call), decisions), lines
}

func decisionBlocks(site jit.Site) ([]report.Block, []source.Pos) {
	call := site.Call
	blocks := report.Page{report.Heading("Decisions, in order")}
	var lines []source.Pos
	for i, decision := range call.Decisions {
		text := fmt.Sprintf("%d. %s: %s", i+1, decision.Verdict, cmp.Or(decision.Message, "no reason given"))
		if decision.Callee != nil && !decision.Callee.Same(*call.Callee) {
			text += " (for " + decision.Callee.Short() + ")"
		}
		blocks.Add(report.Prose(text).Linked(report.Evidence(decision.At)))
		lines = append(lines, decision.At)
	}
	if len(lines) == 0 {
		blocks, lines = append(blocks, report.Note("The log records none.")), append(lines, site.Compilation.At)
	}
	return blocks, lines
}

// Verdict says what became of a call and why, and sets the call against the limits behind that.
func Verdict(site jit.Site, vm jvm.VM) []report.Block {
	call, compiler := site.Call, site.Compilation.Compiler
	verdict, tone := words.VerdictTitle(call, words.LookOf(call, compiler, vm))
	why, known := jit.Explain(call.Reason(), compiler, vm)
	switch {
	case known:
	case call.Reason() == "":
		why.Meaning = "The log gives no reason."
	case call.Outcome == jit.Intrinsic:
		why.Meaning = "The compiler put code of its own in place of the call."
	default:
		why.Meaning = "Hotlens doesn't know this message. It is shown as the JVM wrote it."
	}
	if call.Outcome == jit.Devirtualized {
		why.Meaning = "The target became known after parsing, so this is a direct call, but still a call. " + why.Meaning
	}
	blocks := report.Page{report.Callout(verdict, why.Meaning, tone)}
	for _, reason := range call.VectorReasons() {
		blocks.Add(report.Code(reason.Message))
	}
	for _, limit := range why.Limits {
		blocks.Add(report.Callout("", limitText(limit, site), diagram.Routine))
	}
	if why.Advice != "" {
		blocks.Add(report.Prose(why.Advice))
	}
	return blocks
}

func limitText(limit jit.Limit, site jit.Site) string {
	text := strings.TrimSpace(fmt.Sprintf("%s = %s %s", limit.Flag, limit.Value, limit.Unit))
	switch {
	case limit.Set:
		text += ", set on this run's command line."
	case limit.Fixed:
		text += ", which a product JVM can't change."
	default:
		text += ", by default."
	}
	bound := limit.BoundAt(len(site.Path) - 1)
	if limit.Measure == jit.CalleeCode {
		return text + codeText(limit, bound, site.Call)
	}
	if bound != limit.Bound {
		text += fmt.Sprintf(" At this depth it has shrunk to %d.", bound)
	}
	switch size := int(site.Call.Size); {
	case limit.Measure == jit.Depth:
		text += levelText(limit, site)
	case limit.Measure != jit.CalleeSize || size == jit.Unknown:
	case bound != jit.Unknown && size > bound:
		text += fmt.Sprintf(" The callee has %s, which is %s over.", words.Number(size), words.Number(size-bound))
	default:
		text += fmt.Sprintf(" The callee has %s.", words.Number(size))
	}
	return text
}

// codeText sets the callee's machine code against the bound for it.
func codeText(limit jit.Limit, bound int, call *jit.Call) string {
	var text string
	if bound != limit.Bound {
		text = fmt.Sprintf(" A quarter of it, %d, applies here.", bound)
	}
	if call.CodeSize == 0 {
		return text + " The size of the callee's machine code is unknown: this log doesn't tell."
	}
	return text + fmt.Sprintf(" The callee's code, #%d, has %s. C2 leaves its entry check uncounted, and in recent JDKs some of its stubs.",
		call.CodeID, words.Count(call.CodeSize, "byte"))
}

func levelText(limit jit.Limit, site jit.Site) string {
	depth, level := len(site.Path)-1, site.Level()
	if limit.Fixed || level == depth { // the limit on forced inlining has no discount
		return fmt.Sprintf(" This call is at level %d.", depth)
	}
	return fmt.Sprintf(" This call is at level %d, not counting %s of method handles.", level, words.Count(depth-level, "level"))
}

func siteBlocks(site jit.Site) []report.Block {
	call, c := site.Call, site.Compilation
	caller := words.JavaName(site.Caller)
	if call.ParentInferred {
		caller += " (inferred: the file doesn't show which of the inlined bodies makes this call)"
	}
	size := "unknown"
	if call.Size == 0 {
		size = "no bytecode: it is abstract or native"
	} else if call.Size != jit.Unknown {
		size = words.Count(call.Size, "byte") + " of bytecode"
	}
	blocks := report.Page{
		report.Heading("Call site"),
		report.Field("Caller", caller),
		report.Field("Bci", words.BCI(call.BCI)),
		report.Field("Callee size", size),
	}
	if call.Count >= 0 {
		profiled := words.Count(call.Count, "call") + " at this site"
		if call.Weight >= 0 && call.Weight != call.Count {
			profiled += "; C2 counts " + words.Number(call.Weight) + " here"
		}
		blocks.Add(report.Field("Profiled", profiled))
	}
	blocks.FieldIf(call.Late == jit.LatenessUnknown && c.Compiler != jit.C1 && c.Compiler != jit.JVMCI, "Late", "this log doesn't tell")
	return append(blocks, report.Field("Compiled in", words.CompileID(c)+" "+words.ShortName(c.Method)), report.Field("By", words.Kind(c)))
}

func profileBlocks(call *jit.Call) []report.Block {
	profile := call.Profile
	if profile == nil || profile.Total <= 0 || len(profile.Receivers) == 0 {
		return nil
	}
	blocks, rest := report.Page{report.Heading("Receivers")}, profile.Total
	if profile.Declared != nil {
		blocks.Add(report.Field("Declared", profile.Declared.Short()))
	}
	meter := func(label string, count int) report.Block {
		value := words.Number(count) + " · " + words.Percent(count, profile.Total)
		return report.Meter(label, value, float32(count)/float32(profile.Total)).Toned(diagram.Routine)
	}
	for i, receiver := range profile.Receivers {
		block := meter(profile.Declared.Receiver(receiver.Class), receiver.Count)
		if i == int(call.Receiver) {
			block = block.Toned(diagram.Accent)
		}
		blocks, rest = append(blocks, block), rest-receiver.Count
	}
	if rest > 0 {
		blocks.Add(meter("not named", rest))
	}
	return blocks
}

// sourceBlocks shows a call's source line and bytecode, as far as the user has dropped the caller's files.
func sourceBlocks(library *classes.Library, site jit.Site) []report.Block {
	if site.Caller == nil || library.Empty() {
		return nil
	}
	method, err := library.Method(*site.Caller, site.CallerSize())
	if mismatch, ok := errors.AsType[*classes.Mismatch](err); ok {
		return []report.Block{report.Callout("The class file is not used", mismatch.Error(), diagram.Caution)}
	}
	if err != nil || method.At(int(site.Call.BCI)) == nil {
		return nil
	}
	bytecode := method.At(int(site.Call.BCI))
	blocks := report.Page{report.Heading("In the caller")}
	if file, err := library.Source(site.Caller.Class, method.SourceFile); err == nil && bytecode.Line >= 1 && bytecode.Line <= len(file.Lines) {
		blocks.Add(report.Code(fmt.Sprintf("%d: %s", bytecode.Line, diagram.Shorten(strings.TrimSpace(file.Lines[bytecode.Line-1]), 300))))
	}
	return append(blocks, report.Code(fmt.Sprintf("@%d %s %s", bytecode.BCI, bytecode.Mnemonic, bytecode.Operands)).Toned(diagram.Routine))
}

// CallSamples says how much of the time was spent in and below a call. The shares may be nil.
func CallSamples(shares *profile.Shares, site jit.Site) []report.Block {
	if shares == nil {
		return nil
	}
	c, w := site.Compilation, shares.Call(site.Call)
	blocks := report.Page(report.NotSampled(shares, c))
	measured := blocks == nil
	if measured {
		blocks.Add(report.SamplesHeading(shares), report.SampleMeter(shares, "Self", w.Self), report.SampleMeter(shares, "Total", w.Total))
	}
	everywhere := shares.Bytecode(site.Caller, int(site.Call.BCI)).Total
	_, ambiguous := shares.Ambiguous(c)
	elsewhere := site.Call.BCI != jit.Unknown && site.Caller != nil && everywhere > 0 && (everywhere != w.Total || ambiguous.Total > 0)
	var text []string
	if measured {
		text = append(text, "Self is the callee's own bytecodes, and total adds all below it. Neither is the cost of making the call.")
	}
	if elsewhere {
		blocks.Add(report.SampleMeter(shares, "In all code", everywhere))
		text = append(text, "“In all code” is this call site's total for every target, wherever its caller ran.")
	}
	if !shares.HasBCIs && measured {
		text = append(text, "The profile has no bcis, so a caller's first call to a method gets the samples of them all.")
	}
	if len(text) > 0 {
		blocks.Add(report.Note(strings.Join(text, " ")))
	}
	if measured {
		blocks.Add(report.CodeInference(shares, c)...)
	}
	return blocks
}
