package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

var outcomeStyles = map[jit.Outcome]style{
	jit.Inlined: good, jit.Intrinsic: special, jit.Devirtualized: caution, jit.NotInlined: trouble,
}

// printTrees writes each compilation's tree. Those without calls are only counted, unless they were asked for.
func printTrees(ctx context.Context, p *printer, found []compilation, nameRuns, askedFor bool) error {
	var run *analysis.Run
	callless := 0
	for _, c := range found {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !askedFor && (!c.hasTree() || len(c.Tree.Calls) == 0) {
			callless++
			continue
		}
		if run != nil {
			p.line(plain, "")
		}
		if nameRuns && c.run != run {
			p.line(heading, runTitle(c.run))
			p.line(plain, "")
		}
		run = c.run
		printTree(p, c)
	}
	if callless > 0 {
		if run != nil {
			p.line(plain, "")
		}
		p.line(routine, fmt.Sprintf("Not shown: %s with no logged calls.", plural(callless, "compilation")))
	}
	return p.flush()
}

func printTree(p *printer, c compilation) {
	p.line(heading, c.title())
	switch {
	case !c.hasTree():
		p.line(routine, "no inlining was logged")
	case len(c.Tree.Calls) == 0:
		p.line(routine, "no calls")
	default:
		if c.Tree.Uncertain != "" {
			p.line(caution, "uncertain: "+c.Tree.Uncertain)
		}
		p.table(appendCalls(nil, c.Tree.Calls, ""))
	}
}

// title returns "#140 kiln.Kiln::fire (C2, tier 4, 10 bytes)", as far as that is known.
func (c compilation) title() string {
	name := methodName(c.Method)
	if c.ID != jit.Unknown {
		name = fmt.Sprintf("#%d %s", c.ID, name)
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
	add(c.BytecodeSize != jit.Unknown && !c.Native, "%s", plural(c.BytecodeSize, "byte"))
	add(c.State != jit.Installed && c.State != jit.StateUnknown, "%s", c.State)
	add(c.Failure != "", "%s", c.Failure)
	if len(facts) == 0 {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, strings.Join(facts, ", "))
}

func methodName(m *jvm.Method) string {
	if m == nil {
		return "unknown method"
	}
	return m.String()
}

func appendCalls(rows [][]cell, calls []jit.Call, indent string) [][]cell {
	for i := range calls {
		branch, below := "├─ ", "│  "
		if i == len(calls)-1 {
			branch, below = "└─ ", "   "
		}
		rows = append(rows, callRow(&calls[i], indent+branch))
		rows = appendCalls(rows, calls[i].Calls, indent+below)
	}
	return rows
}

func callRow(call *jit.Call, branch string) []cell {
	bci, size := "?", "?"
	if call.BCI != jit.Unknown {
		bci = fmt.Sprint(call.BCI)
	}
	if call.Size != jit.Unknown {
		size = fmt.Sprint(call.Size)
	}
	when := cell{style: late}
	if call.Late == jit.Late {
		when.text = "late"
	}
	reason := call.Reason()
	if receiver, ok := receiverOf(call); ok && call.Profile.Total > 0 {
		reason += fmt.Sprintf(" [%s, %d of %d calls]", jvm.SimpleName(receiver.Class), receiver.Count, call.Profile.Total)
	}
	if call.ParentInferred {
		reason += " [caller inferred]"
	}
	return []cell{
		{text: branch + "@" + bci + " " + methodName(call.Callee)},
		{text: size + " B", style: routine, alignRight: true},
		{text: call.Outcome.String(), style: outcomeStyles[call.Outcome]},
		when,
		{text: strings.TrimSpace(reason)},
	}
}
