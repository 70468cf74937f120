// Package changereport describes what changed between two runs. It is part of the Hotlens program, not of its public
// interface.
package changereport

import (
	"fmt"
	"math"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Change is a title, and a row for each run.
func Change(change compare.Change) []report.Block {
	title := change.Kind.Title()
	if change.Minor {
		title += " (minor)"
	}
	if change.Kind == compare.LinksLost || change.Kind == compare.LinksGained {
		title += fmt.Sprintf(" (%+d)", change.Delta)
	}
	subject := words.ChangeSubject(change)
	if change.Callee != nil {
		subject = change.Callee.String() + " in " + subject + callPlaceText(change.New)
	} else if at := change.Allocation; at != nil && at.Method.SameAcrossRuns(*change.Method) {
		subject = fmt.Sprintf("%s in %s @ %d", change.Name, subject, at.BCI)
	} else if at != nil {
		subject = fmt.Sprintf("%s in %s > %s @ %d", change.Name, subject, at.Method.Short(), at.BCI)
	}
	if change.Kind == compare.CodeSizeChanged && change.New.Compilation.OSR {
		subject += ", its OSR code"
	}
	if share := Share(&change); share != "" {
		subject += " (" + share + " of samples)"
	}
	_, tone := words.ChangeLook(&change)
	before, after := words.ChangeSides(&change)
	sides := report.Table(sideRow("before", before, change.Old), sideRow("after", after, change.New))
	return []report.Block{report.Code(title + ": " + subject).Toned(tone), sides.Indented(1), report.Gap()}
}

// Share returns a change's share of the samples, or "" where none fell.
func Share(c *compare.Change) string {
	const whole = 1e6
	if c.Share == nil {
		return ""
	}
	return words.SampleShare(int64(math.Ceil(*c.Share*whole)), whole)
}

// callPlaceText gives a call's bci, and the inlined methods that lead to it.
func callPlaceText(side compare.Side) string {
	chain := side.Compilation.Tree.Chain(side.Path)
	callers, call := chain[:len(chain)-1], chain[len(chain)-1]
	var text string
	for _, caller := range callers {
		text += " > " + caller.Callee.Short()
	}
	if call.BCI != jit.Unknown {
		text += fmt.Sprintf(" @ %d", call.BCI)
	}
	return text
}

func sideRow(label, fact string, side compare.Side) report.Row {
	var id, place string
	if c := side.Compilation; c != nil && c.ID != jit.Unknown {
		id = words.CompileID(c)
	}
	if side.At.Valid() {
		place = fmt.Sprintf("%s:%d", words.Path(side.At.File.Path), side.At.Line())
	}
	return report.Row{{Text: label, Tone: diagram.Routine}, {Text: fact}, {Text: id, Tone: diagram.Routine}, {Text: place, Tone: diagram.Routine}}
}
