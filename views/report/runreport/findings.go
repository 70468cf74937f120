package runreport

import (
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

var severityTones = [...]diagram.Tone{findings.Minor: diagram.Routine, findings.Notable: diagram.Caution, findings.Serious: diagram.Trouble}

// Findings says what to look at first, or that nothing stands out, and then what went unchecked. Each finding lists
// up to maxEvidence cases.
func Findings(found []findings.Finding, unchecked string, maxEvidence int) []report.Block {
	var p report.Page
	switch {
	case len(found) > 0:
	case unchecked == "":
		p.Add(report.Callout("No findings: this run looks healthy.", "", diagram.Good))
	default:
		p.Add(report.Callout("No findings: this run looks healthy, as far as its logs show.", "", diagram.Good))
	}
	for i, f := range found {
		title := report.Callout(f.Title, f.Advice, severityTones[f.Severity])
		title.Rank, title.Tags = i+1, []string{string(f.Kind), f.Severity.String()}
		p.Add(report.Gap(), title)
		p.Add(evidenceBlocks(f, maxEvidence)...)
	}
	if unchecked != "" {
		p.Add(report.Gap(), report.Prose(unchecked).Toned(diagram.Routine))
	}
	return p
}

func evidenceBlocks(f findings.Finding, most int) []report.Block {
	shown := f.Evidence[:min(most, len(f.Evidence))]
	p := report.Page{report.TableOf(shown, func(e findings.Evidence) report.Row {
		return report.Row{{Text: "- " + e.Label, To: new(placeOf(e))}, {At: e.At, Tone: diagram.Routine}}
	}).Indented(2)}
	var rest []source.Pos
	for _, e := range f.Evidence[len(shown):] {
		rest = append(rest, e.At)
	}
	for _, more := range report.AndMore(len(rest) + f.More) {
		if len(rest) > 0 {
			more = more.Linked(report.Evidence(rest...))
		}
		p.Add(more.Indented(3))
	}
	return p
}

// placeOf returns the place that shows a piece of evidence best.
func placeOf(evidence findings.Evidence) report.Place {
	switch c := evidence.Compilation; {
	case evidence.Class != "":
		return report.At(report.AOTCacheView, report.Excluded(evidence.Class))
	case c == nil || c.ID == jit.Unknown:
		return report.Evidence(evidence.At)
	case len(evidence.Path) > 0:
		return report.At(report.InliningView, report.Compilation{ID: c.ID, Path: evidence.Path})
	default:
		return report.At(report.LifecycleView, report.Version{ID: c.ID})
	}
}
