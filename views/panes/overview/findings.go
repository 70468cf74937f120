package overview

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

// findingBlocks says what to look at first, or that nothing stands out.
func (p *Pane) findingBlocks(run *analysis.Run) []widgets.Block {
	if len(run.JIT.Compilations) == 0 && run.AOT == nil {
		return nil
	}
	const mostEvidence = 4
	tones := map[findings.Severity]diagram.Tone{findings.Minor: diagram.Routine, findings.Notable: diagram.Caution, findings.Serious: diagram.Trouble}
	blocks, found := []widgets.Block{widgets.Heading("What to look at first")}, findings.Find(run)
	if len(found) == 0 {
		blocks = append(blocks, widgets.Callout("This run looks healthy", "Nothing in these logs stands out.", diagram.Good))
	}
	for _, finding := range found {
		blocks = append(blocks, widgets.Callout(finding.Title, finding.Advice, tones[finding.Severity]))
		shown := finding.Evidence[:min(mostEvidence, len(finding.Evidence))]
		for _, evidence := range shown {
			blocks = append(blocks, widgets.Code("  "+evidence.Label).Linked(p.follow(evidence)))
		}
		if rest := finding.Evidence[len(shown):]; len(rest) > 0 {
			var lines []source.Pos
			for _, evidence := range rest {
				lines = append(lines, evidence.At)
			}
			blocks = append(blocks, widgets.Code("  the log lines of more cases…").Toned(diagram.Routine).Linked(func() { p.showEvidence(lines) }))
		}
	}
	if unchecked := findings.Unchecked(run); unchecked != "" {
		blocks = append(blocks, widgets.Prose(unchecked).Toned(diagram.Routine))
	}
	return blocks
}

// follow returns the way to the view that shows a piece of evidence best.
func (p *Pane) follow(evidence findings.Evidence) func() {
	switch c := evidence.Compilation; {
	case evidence.Class != "":
		return views.LinkTo(p.host, "", views.AOTCache, views.Excluded(evidence.Class)).Follow
	case c == nil || c.ID == jit.Unknown:
		return func() { p.showEvidence([]source.Pos{evidence.At}) }
	case len(evidence.Path) > 0:
		return views.LinkTo(p.host, "", views.Inlining, views.Compilation{ID: c.ID, Path: evidence.Path}).Follow
	default:
		return views.LinkTo(p.host, "", views.Lifecycle, views.Version{ID: c.ID}).Follow
	}
}
