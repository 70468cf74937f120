package cli

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/words"
)

var effectStyles = map[compare.Effect]style{compare.Worse: trouble, compare.Better: good, compare.Neutral: heading}

func printChanges(p *printer, report compare.Report, limit int) error {
	shown := report.Changes[:min(limit, len(report.Changes))]
	for _, change := range shown {
		printChange(p, change)
	}
	summary := plural(len(report.Changes), "change")
	if report.Compared > 0 {
		summary += "; both runs compiled " + plural(report.Compared, "method")
	}
	if report.Classes > 0 {
		summary += fmt.Sprintf("; classes in both caches: %d", report.Classes)
	}
	if len(shown) < len(report.Changes) {
		summary += fmt.Sprintf(". These are the first %d; --limit 0 prints all", len(shown))
	}
	p.line(plain, summary+".")
	return p.flush()
}

func printChange(p *printer, change compare.Change) {
	title, s := change.Kind.Title(), effectStyles[change.Effect]
	if change.Minor {
		title, s = title+" (minor)", routine
	}
	if change.Kind == compare.LinksLost || change.Kind == compare.LinksGained {
		title += fmt.Sprintf(" (%+d)", change.Delta)
	}
	subject := changeSubject(change)
	if change.Callee != nil {
		subject = change.Callee.String() + " in " + subject + callPlaceText(change.New)
	}
	p.line(s, title+": "+subject)
	before, after := words.ChangeSides(&change)
	p.table([][]cell{sideRow("  before", before, change.Old), sideRow("  after", after, change.New)})
	p.line(plain, "")
}

// callPlaceText gives a call's bci, and the inlined methods that lead to it.
func callPlaceText(side compare.Side) string {
	chain := side.Compilation.Tree.Chain(side.Path)
	callers, call := chain[:len(chain)-1], chain[len(chain)-1]
	var text string
	if len(callers) > 0 {
		text = " > " + strings.Join(listOf(callers, func(c *jit.Call) string { return c.Callee.Short() }), " > ")
	}
	if call.BCI != jit.Unknown {
		text += fmt.Sprintf(" @ %d", call.BCI)
	}
	return text
}

func sideRow(label, fact string, side compare.Side) []cell {
	var id, place string
	if c := side.Compilation; c != nil && c.ID != jit.Unknown {
		id = fmt.Sprintf("#%d", c.ID)
	}
	if side.At.Valid() {
		place = fmt.Sprintf("%s:%d", displayPath(side.At.File.Path), side.At.Line())
	}
	return []cell{{text: label, style: routine}, {text: fact}, {text: id, style: routine}, {text: place, style: routine}}
}
