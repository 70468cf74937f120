package inlining

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

func doubtBlocks(c *jit.Compilation) []report.Block {
	if c.Tree == nil || c.Tree.Uncertain == "" {
		return nil
	}
	return []report.Block{report.Callout("Uncertain tree", c.Tree.Uncertain, diagram.Caution)}
}

func (p *Pane) inspectSite(site jit.Site) {
	call := site.Call
	blocks := append(report.MethodTitle(call.Callee), p.verdictBlocks(site)...)
	blocks = slices.Concat(blocks, doubtBlocks(site.Compilation), sourceBlocks(p.library, site))
	answer := len(blocks)
	blocks = append(blocks, siteBlocks(site)...)
	blocks = append(blocks, profileBlocks(call)...)
	blocks = append(blocks, report.Heading("Decisions, in order"))
	var lines []source.Pos
	for i, decision := range call.Decisions {
		text := fmt.Sprintf("%d. %s: %s", i+1, decision.Verdict, cmp.Or(decision.Message, "no reason given"))
		if decision.Callee != nil && !decision.Callee.Same(*call.Callee) {
			text += " (for " + decision.Callee.Short() + ")"
		}
		blocks = append(blocks, report.Prose(text).Linked(report.Evidence(decision.At)))
		lines = append(lines, decision.At)
	}
	if len(lines) == 0 {
		blocks, lines = append(blocks, report.Prose("The log records none.").Toned(diagram.Routine)), append(lines, site.Compilation.At)
	}
	links := []report.Link{p.treeLink(site)}
	var marks []report.Block
	if p.mode() == p.trees {
		links, marks = p.linksOf(p.trees.current, site.Path), p.markBlocks(p.trees.marks[inlinefig.CallKey(site.Path)])
	}
	p.Inspector.Set(slices.Concat(blocks[:answer], report.GoTo(links...), blocks[answer:], marks)...)
	p.Excerpt.Set(lines...)
}

// verdictBlocks says what became of a call and why, and sets the call against the limits behind that.
func (p *Pane) verdictBlocks(site jit.Site) []report.Block {
	call, compiler := site.Call, site.Compilation.Compiler
	verdict, tone := words.VerdictTitle(call, words.LookOf(call, compiler, p.run.VM))
	why, known := jit.Explain(call.Reason(), compiler, p.run.VM)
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
	blocks := []report.Block{report.Callout(verdict, why.Meaning, tone)}
	for _, limit := range why.Limits {
		blocks = append(blocks, report.Callout("", limitText(limit, site), diagram.Routine))
	}
	if why.Advice != "" {
		blocks = append(blocks, report.Prose(why.Advice))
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
	if bound != limit.Bound {
		text += fmt.Sprintf(" At this depth it has shrunk to %d.", bound)
	}
	switch size := int(site.Call.Size); {
	case limit.Measure == jit.Depth:
		text += fmt.Sprintf(" This call is at level %d.", len(site.Path))
	case limit.Measure != jit.CalleeSize || size == jit.Unknown:
	case bound != jit.Unknown && size > bound:
		text += fmt.Sprintf(" The callee has %s, which is %s over.", words.Number(size), words.Number(size-bound))
	default:
		text += fmt.Sprintf(" The callee has %s.", words.Number(size))
	}
	return text
}

func siteBlocks(site jit.Site) []report.Block {
	call, c := site.Call, site.Compilation
	caller := words.ShortName(site.Caller)
	if call.ParentInferred {
		caller += " (inferred: the text doesn't show which target of the site above makes this call)"
	}
	size := "unknown"
	if call.Size != jit.Unknown {
		size = words.Count(call.Size, "byte")
	}
	blocks := []report.Block{
		report.Heading("Call site"),
		report.Field("Caller", caller),
		report.Field("Bci", fmt.Sprint(call.BCI)),
		report.Field("Callee size", size),
	}
	if call.Count >= 0 {
		profiled := words.Count(call.Count, "call")
		if call.Weight >= 0 && call.Weight != call.Count {
			profiled += "; C2 counts " + words.Number(call.Weight) + " here"
		}
		blocks = append(blocks, report.Field("Profiled", profiled))
	}
	if call.Late == jit.LatenessUnknown && c.Compiler != jit.C1 {
		blocks = append(blocks, report.Field("Late", "this log doesn't tell"))
	}
	return append(blocks, report.Field("Compiled in", words.CompileID(c)+" "+words.ShortName(c.Method)), report.Field("By", words.Kind(c)))
}

func profileBlocks(call *jit.Call) []report.Block {
	profile := call.Profile
	if profile == nil || profile.Total <= 0 || len(profile.Receivers) == 0 {
		return nil
	}
	blocks, rest := []report.Block{report.Heading("Receivers")}, profile.Total
	if profile.Declared != nil {
		blocks = append(blocks, report.Field("Declared", profile.Declared.Short()))
	}
	meter := func(label string, count int) report.Block {
		value := words.Number(count) + " · " + words.Percent(count, profile.Total)
		return report.Meter(label, value, float32(count)/float32(profile.Total)).Toned(diagram.Routine)
	}
	for i, receiver := range profile.Receivers {
		block := meter(jvm.SimpleName(receiver.Class), receiver.Count)
		if i == int(call.Receiver) {
			block = block.Toned(diagram.Accent)
		}
		blocks, rest = append(blocks, block), rest-receiver.Count
	}
	if rest > 0 {
		blocks = append(blocks, meter("not named", rest))
	}
	return blocks
}

func (p *Pane) inspectCompilation(row *compilationRow) {
	c := row.Compilation
	blocks := append(report.MethodTitle(c.Method), doubtBlocks(c)...)
	if c.State == jit.Failed {
		blocks = append(blocks, report.Callout("The compilation failed", c.Failure, diagram.Trouble))
	}
	state := c.State.String()
	if c.StateInferred {
		state += " (inferred)"
	}
	blocks = append(blocks, report.Heading("Compilation "+words.CompileID(c)), report.Field("By", words.Kind(c)), report.Field("State", state))
	field := func(known bool, label, value string) {
		if known {
			blocks = append(blocks, report.Field(label, value))
		}
	}
	field(c.Tree != nil, "Calls", words.TallyText(row.tally))
	field(row.tally.Late > 0, "Late", words.Count(row.tally.Late, "call"))
	field(c.BytecodeSize != jit.Unknown, "Bytecode", words.Count(c.BytecodeSize, "byte"))
	field(c.CodeSize != jit.Unknown, "Native code", words.Count(c.CodeSize, "byte"))
	field(c.Invocations != jit.Unknown, "Invocations", words.Number(c.Invocations))
	field(c.Backedges > 0, "Back edges", words.Number(c.Backedges))
	field(c.Started != jit.Unknown, "Started", words.Uptime(c.Started))
	field(c.CompileTime() != jit.Unknown, "Took", words.Number(c.CompileTime().Milliseconds())+" ms")
	field(c.Thread != "", "Thread", c.Thread)
	if c.Invalidation != nil {
		field(true, "Invalidated", cmp.Or(c.Invalidation.Reason, "yes"))
	}
	p.Inspector.Set(slices.Concat(blocks, report.GoTo(p.linksOf(row, nil)...), p.markBlocks(p.trees.marks[figures.RootKey]))...)
	p.Excerpt.Set(c.At)
}

func (p *Pane) inspectCallee(row *calleeRow, groups []inlinefig.CallerGroup) {
	blocks := append(report.MethodTitle(&row.Target.Method), report.Heading("In this run"), report.Field("Calls", words.TallyText(row.Tally)))
	if row.Size != jit.Unknown {
		blocks = append(blocks, report.Field("Bytecode", words.Count(row.Size, "byte")))
	}
	var lines []source.Pos
	for _, group := range groups[:min(len(groups), source.MaxEvidence)] {
		lines = append(lines, group.Sites[0].Call.Final().At)
	}
	p.Inspector.Set(append(blocks, report.GoTo(p.compilationLinks(row.Target, nil)...)...)...)
	p.Excerpt.Set(lines...)
}
