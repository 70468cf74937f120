package compare

import (
	"context"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/figures/tryfig"
	"github.com/hotlens/hotlens/views/report/changereport"
)

// The tabs that an experiment has.
const (
	verdictTab = iota
	changeTab
)

// ShowsExperiment reports whether the view is on an experiment that a run is part of.
func (p *Pane) ShowsExperiment(run *analysis.Run) bool {
	return p.runs.chosen.repeats && p.runs.holds(run)
}

func (p *Pane) judge(e experiment.Experiment) {
	p.comparing.Start(p, "Comparing the repeats", func(ctx context.Context) (func(), error) {
		outcome, err := e.Judge(ctx)
		return func() {
			p.setOutcome(outcome)
			p.accept(&outcome.Report)
		}, err
	})
}

func (p *Pane) setOutcome(outcome *experiment.Result) {
	p.outcome, p.changes.waits = outcome, outcome != nil
	if outcome != nil && len(outcome.Changes) > 0 {
		p.SetTools(p.tabs)
	} else {
		p.SetTools()
	}
}

func (p *Pane) showTab() {
	if p.tabs.Selected() == verdictTab {
		p.changes.table.SelectRow(nil)
	} else {
		p.changes.table.SelectedOrFirst()
	}
	change, _ := p.changes.table.Selected()
	p.show(change)
}

func (p *Pane) showVerdict() {
	p.tabs.Select(verdictTab)
	p.Canvas.ShowScene(tryfig.Verdict(p.outcome), tryfig.HeadKey)
	p.Inspect(changereport.Explanation(p.outcome))
}

func (p *Pane) whyNoChange() string {
	if p.outcome != nil && !p.report.IsEmpty() {
		return "No change holds across the repeats."
	}
	return changereport.NoChange(p.report) + "."
}
