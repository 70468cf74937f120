// Package inlinereport describes calls, compilations and inline trees. It is part of the Hotlens program, not of its
// public interface.
package inlinereport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Tree is some calls of a compilation, a row each. They are its inlinefig.Rows for those options.
func Tree(c *jit.Compilation, calls []inlinefig.Row, opts inlinefig.Options) []report.Block {
	p := report.Page{report.Title(Title(c))}
	if share := words.CodeSamples(opts.Shares, c); share != "" {
		p[0].Text += ": " + share
	}
	switch {
	case c.Tree == nil:
		p.Line(diagram.Routine, "no inlining was logged")
	case len(c.Tree.Calls) == 0:
		p.Line(diagram.Routine, words.TreeTally(c.Tree))
	case len(calls) == 0:
		return p
	default:
		if c.Tree.Uncertain != "" {
			p.Line(diagram.Caution, "uncertain: "+c.Tree.Uncertain)
		}
		p.Add(report.Table(treeRows(c, calls, opts)...))
		if c.Tree.OmitsCalls {
			p.Line(diagram.Routine, "virtual calls and intrinsics are not recorded; -XX:+LogCompilation has them")
		}
	}
	if c.Tree != nil {
		addEliminations(&p, c, opts.Library)
	}
	return p
}

func addEliminations(p *report.Page, c *jit.Compilation, library *classes.Library) {
	tree := c.Tree
	for _, a := range tree.Eliminated {
		what := "allocation of " + words.ShortClass(a.Class)
		if a.Kind == jit.EliminatedLock {
			what = "lock (" + a.Reason + ")"
		}
		p.Line(diagram.Plain, "eliminated: "+what+" in "+where(library, c, a.Frames))
	}
	if tree.EscapeBailout != "" {
		p.Line(diagram.Caution, "escape analysis gave up: "+bailoutText(tree))
	}
}

// Title returns "#140 kiln.Kiln::fire (C2, tier 4, 10 bytes)", as far as that is known.
func Title(c *jit.Compilation) string {
	name := words.FullName(c.Method)
	if c.ID != jit.Unknown {
		name = words.CompileID(c) + " " + name
	}
	var facts []string
	add := func(known bool, format string, args ...any) {
		if known {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	add(c.Compiler != jit.NoCompiler, "%s", c.Compiler)
	add(c.Native, "native wrapper")
	add(c.Tier != jit.Unknown, "tier %d", c.Tier)
	add(c.OSR && c.EntryBCI == jit.Unknown, "OSR")
	add(c.OSR && c.EntryBCI != jit.Unknown, "OSR at bci %d", c.EntryBCI)
	add(c.BytecodeSize != jit.Unknown && !c.Native, "%s", words.PlainCount(c.BytecodeSize, "byte"))
	add(c.State != jit.Installed && c.State != jit.StateUnknown, "%s", c.State)
	add(c.Failure != "", "%s", c.Failure)
	if len(facts) == 0 {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, strings.Join(facts, ", "))
}

// treeRows draws the branches to some calls.
func treeRows(c *jit.Compilation, calls []inlinefig.Row, opts inlinefig.Options) []report.Row {
	// Going backwards, continued[d] says whether a later call of the same caller stands at depth d.
	rows, continued := make([]report.Row, len(calls)), []bool{}
	for i, call := range slices.Backward(calls) {
		for len(continued) <= call.Depth {
			continued = append(continued, false)
		}
		continued = continued[:call.Depth+1]
		var lead strings.Builder
		for depth, more := range continued {
			lead.WriteString(branch(depth == call.Depth, more))
		}
		continued[call.Depth] = true
		site, _ := c.Site(inlinefig.CallPath(call.Key))
		rows[i] = callRow(call.Call, lead.String()+words.CallSite(opts.Library, opts.Shares, site), c.Compiler, opts.VM)
		if opts.Shares != nil && opts.Shares.Compilation(c).Total > 0 {
			share := words.CodeShare(opts.Shares, c, opts.Shares.Call(call.Call).Total)
			rows[i] = slices.Insert(rows[i], 1, report.Cell{Text: share, Tone: diagram.Accent, Right: true})
		}
	}
	return rows
}

func branch(own, continued bool) string {
	switch {
	case own && continued:
		return "├─ "
	case own:
		return "└─ "
	case continued:
		return "│  "
	}
	return "   "
}

// codeNote gives the size that counted in a refusal for the callee's machine code.
func codeNote(call *jit.Call, vm jvm.VM) string {
	if !strings.HasPrefix(call.Reason(), "already compiled") {
		return ""
	}
	why, _ := jit.Explain(call.Reason(), jit.C2, vm)
	if call.CodeSize == 0 || len(why.Limits) == 0 {
		return " [size of machine code unknown]"
	}
	note := fmt.Sprintf("%d B of machine code", call.CodeSize)
	if bound := why.Limits[0].BoundAt(0); bound != jit.Unknown {
		note += fmt.Sprintf(", limit %d", bound)
	}
	return " [" + note + "]"
}

func callRow(call *jit.Call, lead string, compiler jit.Compiler, vm jvm.VM) report.Row {
	size := "?"
	if call.Size != jit.Unknown {
		size = fmt.Sprint(call.Size)
	}
	when := report.Cell{Tone: diagram.Late}
	if call.Late == jit.Late {
		when.Text = "late"
	}
	reason := call.Reason() + codeNote(call, vm)
	if receiver, ok := words.OwnReceiver(call); ok && call.Profile.Total > 0 {
		reason += fmt.Sprintf(" [%s, %d of %d calls]", call.Profile.Declared.Receiver(receiver.Class), receiver.Count, call.Profile.Total)
	}
	for _, why := range call.VectorReasons() {
		reason += " [" + why.Message + "]"
	}
	if call.ParentInferred {
		reason += " [caller inferred]"
	}
	return report.Row{
		{Text: lead + " " + words.FullName(call.Callee)},
		{Text: size + " B", Tone: diagram.Routine, Right: true},
		{Text: call.Outcome.String(), Tone: words.LookOf(call, compiler, vm).Tone},
		when,
		{Text: strings.TrimSpace(reason)},
	}
}
