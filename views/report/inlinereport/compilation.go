package inlinereport

import (
	"cmp"
	"fmt"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Compilation gives the facts of a compilation.
func Compilation(c *jit.Compilation, shares *profile.Shares) []report.Block {
	tally := c.Tree.Tally()
	blocks := report.Page(append(report.MethodTitle(c.Method), Uncertainty(c)...))
	if c.State == jit.Failed {
		blocks.Add(report.Callout("The compilation failed", c.Failure, diagram.Trouble))
	}
	if c.Tree != nil && c.Tree.EscapeBailout != "" {
		blocks.Add(report.Callout("Escape analysis gave up", bailoutText(c.Tree), diagram.Caution))
	}
	blocks.Add(report.CodeSamples(shares, c)...)
	state := c.State.String()
	if c.StateInferred {
		state += " (inferred)"
	}
	blocks.Add(report.Heading("Compilation "+words.CompileID(c)), report.Field("By", words.Kind(c)), report.Field("State", state))
	blocks.FieldIf(c.Tree != nil, "Calls", words.TreeTally(c.Tree))
	blocks.FieldIf(tally.Late > 0, "Late", words.Count(tally.Late, "call"))
	blocks.FieldIf(c.BytecodeSize != jit.Unknown, "Bytecode", words.Count(c.BytecodeSize, "byte"))
	blocks.FieldIf(c.CodeSize != jit.Unknown, "Native code", words.Count(c.CodeSize, "byte"))
	blocks.FieldIf(c.Invocations != jit.Unknown, "Invocations", words.Number(c.Invocations))
	blocks.FieldIf(c.Backedges > 0, "Back edges", words.Number(c.Backedges))
	blocks.FieldIf(c.Started != jit.Unknown, "Started", words.Uptime(c.Started))
	blocks.FieldIf(c.CompileTime() != jit.Unknown, "Took", words.Number(c.CompileTime().Milliseconds())+" ms")
	blocks.FieldIf(c.Thread != "", "Thread", c.Thread)
	if end := c.Invalidation; end != nil && end.Implied {
		blocks.Add(report.Field("Invalidated", "yes (inferred)"))
	} else if end != nil {
		blocks.Add(report.Field("Invalidated", cmp.Or(end.Reason, "yes")))
	}
	if c.Tree != nil && c.Tree.OmitsCalls {
		blocks.Add(report.Note(words.CallsOmitted))
	}
	return blocks
}

// Uncertainty says why a tree is uncertain, if it is.
func Uncertainty(c *jit.Compilation) []report.Block {
	if c.Tree == nil || c.Tree.Uncertain == "" {
		return nil
	}
	return []report.Block{report.Callout("Uncertain tree", c.Tree.Uncertain, diagram.Caution)}
}

func bailoutText(tree *jit.Tree) string {
	return tree.EscapeBailout + ", so allocations and locks may remain that it could have eliminated."
}

func where(library *classes.Library, c *jit.Compilation, frames []jit.Frame) string {
	if len(frames) == 0 {
		return "place unknown"
	}
	return words.FrameSite(library, c, frames)
}

// Marks lists the traps, eliminations and branches at a call and in its body, each as a link to its line.
func Marks(c *jit.Compilation, marks inlinefig.Marks, library *classes.Library) []report.Block {
	const most = 25
	var blocks report.Page
	for i, site := range marks.Fired {
		if i == 0 {
			blocks.Add(report.Heading("Traps that fired"))
		}
		text := fmt.Sprintf("%s: %s / %s ×%d", where(library, c, site.Frames), site.Reason, site.Action, site.Count)
		if site.Resumed {
			text = "resumed at " + text
		}
		blocks.Add(report.Code(text).Toned(diagram.Trouble).Linked(report.Evidence(site.At)))
	}
	for _, section := range []struct {
		kind    jit.AnnotationKind
		heading string
		text    func(jit.Annotation) string
	}{
		{jit.EliminatedAllocation, "Eliminated allocations", func(a jit.Annotation) string { return words.ShortClass(a.Class) }},
		{jit.EliminatedLock, "Eliminated locks", func(a jit.Annotation) string { return a.Reason }},
		{jit.Branch, "Branch profiles", func(a jit.Annotation) string {
			return fmt.Sprintf("to %d in %s of %s", a.TargetBCI, words.Percent(a.Taken, a.Taken+a.NotTaken), words.Number(a.Taken+a.NotTaken))
		}},
		{jit.PlantedTrap, "Traps planted while parsing", func(a jit.Annotation) string { return a.Reason + " / " + a.Action }},
	} {
		noted := lists.Filter(marks.Noted, func(a jit.Annotation) bool { return a.Kind == section.kind })
		blocks.Add(report.Section(section.heading, report.List(noted, most, func(a jit.Annotation) report.Block {
			return report.Code(where(library, c, a.Frames) + ": " + section.text(a)).Linked(report.Evidence(a.At))
		})...)...)
	}
	return blocks
}

// Callee sums up the calls of a method in a run.
func Callee(target jit.Target, tally jit.Tally, size int, shares *profile.Shares) []report.Block {
	blocks := report.Page(report.MethodTitle(&target.Method))
	blocks.Add(report.Heading("In this run"), report.Field("Calls", words.TallyText(tally)))
	blocks.FieldIf(size != jit.Unknown, "Bytecode", words.Count(size, "byte"))
	return append(blocks, report.MethodSamples(shares, &target.Method)...)
}
