package overview

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// findingBlocks says what to look at first, or that nothing stands out.
func (p *Pane) findingBlocks(run *analysis.Run) []report.Block {
	if len(run.JIT.Compilations) == 0 && run.AOT == nil {
		return nil
	}
	const mostEvidence = 4
	tones := map[findings.Severity]diagram.Tone{findings.Minor: diagram.Routine, findings.Notable: diagram.Caution, findings.Serious: diagram.Trouble}
	blocks, found := []report.Block{report.Heading("What to look at first")}, findings.Find(run)
	if len(found) == 0 {
		blocks = append(blocks, report.Callout("This run looks healthy", "Nothing in these logs stands out.", diagram.Good))
	}
	for _, finding := range found {
		blocks = append(blocks, report.Callout(finding.Title, finding.Advice, tones[finding.Severity]))
		shown := finding.Evidence[:min(mostEvidence, len(finding.Evidence))]
		for _, evidence := range shown {
			blocks = append(blocks, report.Code("  "+evidence.Label).Linked(placeOf(evidence)))
		}
		if rest := finding.Evidence[len(shown):]; len(rest) > 0 {
			var lines []source.Pos
			for _, evidence := range rest {
				lines = append(lines, evidence.At)
			}
			blocks = append(blocks, report.Code("  the log lines of more cases…").Toned(diagram.Routine).Linked(report.Evidence(lines...)))
		}
	}
	if unchecked := findings.Unchecked(run); unchecked != "" {
		blocks = append(blocks, report.Prose(unchecked).Toned(diagram.Routine))
	}
	return blocks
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
