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
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Tree is a compilation's calls, a row each. A call has its source line where the library, which may be nil, gives it.
func Tree(c *jit.Compilation, vm jvm.VM, library *classes.Library) []report.Block {
	p := report.Page{report.Title(Title(c))}
	switch {
	case c.Tree == nil:
		p.Line(diagram.Routine, "no inlining was logged")
	case len(c.Tree.Calls) == 0:
		p.Line(diagram.Routine, "no calls")
	default:
		if c.Tree.Uncertain != "" {
			p.Line(diagram.Caution, "uncertain: "+c.Tree.Uncertain)
		}
		p.Add(report.Table(treeRows{c, vm, library}.append(nil, c.Tree.Calls, nil, "")...))
	}
	if c.Tree != nil {
		addEliminations(&p, c, library)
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

// treeRows makes the rows of a Tree.
type treeRows struct {
	*jit.Compilation
	vm      jvm.VM
	library *classes.Library
}

func (t treeRows) append(rows []report.Row, calls []jit.Call, parent jit.Path, indent string) []report.Row {
	for i := range calls {
		branch, below := "├─ ", "│  "
		if i == len(calls)-1 {
			branch, below = "└─ ", "   "
		}
		site, _ := t.Site(append(slices.Clip(parent), i))
		rows = append(rows, callRow(site.Call, indent+branch+words.CallSite(t.library, site), t.Compiler, t.vm))
		rows = t.append(rows, calls[i].Calls, site.Path, indent+below)
	}
	return rows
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
		reason += fmt.Sprintf(" [%s, %d of %d calls]", jvm.SimpleName(receiver.Class), receiver.Count, call.Profile.Total)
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
