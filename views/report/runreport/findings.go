package runreport

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

var severityTones = [...]diagram.Tone{findings.Minor: diagram.Routine, findings.Notable: diagram.Caution, findings.Serious: diagram.Trouble}

// SeverityTone returns the colour of a severity.
func SeverityTone(s findings.Severity) diagram.Tone { return severityTones[s] }

// Findings gives a run's verdict, then what to look at first, and then what was and was not checked.
func Findings(result findings.Result) []report.Block {
	p := report.Page{verdict(result)}
	for i, f := range result.Findings {
		p.Add(report.Gap())
		p.Add(Finding(i+1, f)...)
	}
	for _, block := range Checked(result) {
		p.Add(report.Gap(), block)
	}
	return p
}

// Verdict sums a run up, and says what was and was not checked.
func Verdict(result findings.Result) []report.Block {
	return append([]report.Block{verdict(result)}, Checked(result)...)
}

// Checked names the rules that had all they need, and says what the logs can't show unless the verdict does.
func Checked(result findings.Result) (blocks []report.Block) {
	if len(result.Checked) > 0 {
		kinds := make([]string, len(result.Checked))
		for i, kind := range result.Checked {
			kinds[i] = string(kind)
		}
		blocks = append(blocks, report.Prose("Checked: "+strings.Join(kinds, ", ")+".").Toned(diagram.Routine))
	}
	if result.Unchecked != "" && result.Verdict != findings.Unknown {
		blocks = append(blocks, report.Prose(result.Unchecked).Toned(diagram.Routine))
	}
	return blocks
}

// Finding gives a finding's title and advice, the flags to try and its evidence. The rank counts from 1.
func Finding(rank int, f findings.Finding) []report.Block {
	title := report.Callout(f.Title, f.Advice, SeverityTone(f.Severity))
	title.Rank, title.Tags = rank, []string{string(f.Kind), f.Severity.String()}
	p := report.Page{title}
	if len(f.Try) > 0 {
		flags := report.Command(words.CommandLine(f.Try)).Indented(2)
		flags.Label = "Try"
		p.Add(flags)
	}
	p.Add(report.TableOf(f.Evidence, func(e findings.Evidence) report.Row {
		return report.Row{{Text: "- " + e.Label, To: new(PlaceOf(e))}, {At: e.At, Text: e.ClassFile, Tone: diagram.Routine}}
	}).Indented(2))
	for _, more := range report.AndMore(f.More) {
		p.Add(more.Linked(report.Here(report.AllFindings{})).Toned(diagram.Routine).Indented(3))
	}
	return p
}

func verdict(result findings.Result) report.Block {
	switch {
	case result.Verdict == findings.Clear:
		return report.Callout("Clear: no findings, in whole logs of a run that optimized the program", "", diagram.Good)
	case result.Verdict == findings.Unknown:
		return report.Callout("Unknown: no findings, but the files could hide a problem", result.Unchecked, diagram.Caution)
	case len(result.Findings) == 0:
		return report.Callout("Problems: there are findings, but none in the code or time that was asked for", "", diagram.Caution)
	}
	return report.Title("Problems: " + words.Count(len(result.Findings), "finding"))
}

// PlaceOf returns the place that shows a piece of evidence best.
func PlaceOf(evidence findings.Evidence) report.Place {
	switch c := evidence.Compilation; {
	case evidence.ClassFile != "":
		return report.At(report.SourceView, report.Spot{ID: jit.Unknown, Method: evidence.Method})
	case evidence.Class != "":
		return report.At(report.AOTCacheView, report.Excluded(evidence.Class))
	case evidence.Listing != nil && c != nil:
		return report.At(report.CodeView, report.CompilationSpot(c))
	case c == nil || c.ID == jit.Unknown:
		return report.Evidence(evidence.At)
	case len(evidence.Path) > 0:
		return report.At(report.InliningView, report.Compilation{ID: c.ID, Path: evidence.Path})
	default:
		return report.At(report.LifecycleView, report.Version{ID: c.ID})
	}
}
