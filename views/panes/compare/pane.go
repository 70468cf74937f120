// Package compare is the view that answers "what changed between these two runs?". It is part of the Hotlens
// program, not of its public interface.
package compare

import (
	"context"
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/widgets"
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Compare view.
type Pane struct {
	*views.Frame
	ws *analysis.Workspace
	// report is nil until the first comparison of the chosen runs is done.
	report *compare.Report
	// findings tells of those that only one of two single runs has.
	findings report.Page
	// outcome holds the report, if the runs are an experiment's.
	outcome   *experiment.Result
	comparing views.Task
	// wanted is a subject that waits for its report.
	wanted any

	runs    *runChoice
	changes *changeList
	picture *picture
	tabs    *widgets.Choice
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host)}
	p.runs = newRunChoice(func() { p.compareAfresh(nil) })
	p.changes = newChangeList(p.Count, p.show)
	p.changes.table.Remember(p.Arrangement(), "compare.changes")
	p.changes.table.Menu = func(change *compare.Change) []*fyne.MenuItem {
		return p.menu(newDrawing(change).focus())
	}
	p.picture = newPicture(p.Canvas, p.pick)
	p.tabs = widgets.NewChoice(p.showTab, "Verdict", "Change")
	p.Canvas.Menu = func(key diagram.Key) []*fyne.MenuItem {
		if p.picture.change == nil {
			return nil
		}
		return p.menu(p.focusAt(key))
	}
	p.Arrange(views.Layout{
		Name: "compare", ListShare: 0.28, Filters: []fyne.CanvasObject{p.runs.content, p.changes.filters}, List: p.changes.table,
		Searches: []*widgets.Search{p.changes.search},
	})
	p.NoData.Set(views.NoData("Comparing takes two runs",
		report.Prose("Drop a second run's log on the window: two logs of the JIT, or two maps of an AOT cache. "+
			"To learn whether a flag helps, press Try it on a finding in the Overview."),
		report.Heading("Record each run with"), report.Command("-Xbatch "+views.LogCompilationFlags),
		report.Prose("-Xbatch makes runs repeatable. Without it, compilers race the program, and two runs differ even if nothing was changed."),
	)...)
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	experiments := experiment.Find(ws)
	return func(arrival views.Arrival) {
		sameFiles, chosen := ws == p.ws, p.runs.chosen
		p.ws, p.picture.library, p.runs.experiments = ws, ws.Library, experiments
		pair, ok := experimentFor(ws, experiments, run)
		if !ok {
			pair, ok = defaultPair(ws, run)
		}
		switch {
		case !ok:
			p.clear("")
			p.runs.offer(nil, pair)
		case sameFiles && p.report != nil && p.runs.holds(run):
			// Nothing changes when the user turns to another of the chosen runs.
		case arrival == views.Grown && p.runs.fits(chosen, ws):
			p.runs.offer(ws.Runs, chosen)
			p.compare()
		default:
			p.runs.offer(ws.Runs, pair)
			p.changes.clearFilters()
			p.compareAfresh(nil)
		}
		p.ShowData(ok)
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(ws *analysis.Workspace, run *analysis.Run) bool {
	_, ok := defaultPair(ws, run)
	return ok
}

// Knows implements views.Pane.
func (p *Pane) Knows(_ *analysis.Workspace, _ *analysis.Run, spot report.Spot) bool {
	return p.changeAt(spot) != nil
}

// Subject implements views.Pane.
func (p *Pane) Subject() any {
	switch {
	case p.picture.change != nil:
		return selection{p.runs.chosen, identify(p.picture.change), p.picture.key}
	case p.outcome != nil && p.report != nil:
		return selection{runs: p.runs.chosen}
	}
	return p.wanted
}

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	place, isSelection := subject.(selection)
	switch spot, isSpot := subject.(report.Spot); {
	case subject == report.CompareRuns{}:
		p.compare()
	case !isSelection && !isSpot, isSelection && !p.runs.fits(place.runs, p.ws):
	case isSelection && place.runs != p.runs.chosen:
		p.runs.offer(p.ws.Runs, place.runs)
		p.compareAfresh(place)
	case p.report == nil:
		p.wanted = subject
	case isSpot:
		p.changes.reveal(p.changeAt(spot))
	case place.change == identity{}:
		p.tabs.Press(verdictTab)
	default:
		if change := place.change.find(p.changes.all); change != nil {
			p.changes.reveal(change)
			p.picture.reveal(place.key)
		}
	}
}

// clear takes the report off show, and stops work on the next.
func (p *Pane) clear(message string) {
	p.comparing.Cancel()
	p.report, p.findings, p.wanted = nil, nil, nil
	p.setOutcome(nil)
	p.changes.set(nil, message)
}

// compareAfresh starts over with the chosen runs, and then goes to a subject, if one is given.
func (p *Pane) compareAfresh(subject any) {
	if !p.runs.fits(p.runs.chosen, p.ws) {
		p.clear("These runs can't be compared.")
		p.Inspector.Set(report.Prose("Choose two runs that both have compilations, or both an AOT cache."))
		return
	}
	p.clear("Not compared yet.")
	p.wanted = subject
	p.Inspector.Set(report.Prose("Compare these runs").Linked(report.Here(report.CompareRuns{})))
	p.compare()
}

// compare replaces the report, and keeps the user's place in it.
func (p *Pane) compare() {
	if i := p.runs.experimentAt(p.runs.chosen); i >= 0 {
		p.judge(p.runs.experiments[i])
		return
	}
	before, after, library := p.runs.before(), p.runs.after(), p.ws.Library
	p.comparing.Start(p, "Comparing runs", func(ctx context.Context) (func(), error) {
		report := compare.Runs(before, after)
		gone, appeared, err := experiment.FindingsApart(ctx, before, after, library)
		return func() {
			p.findings = changereport.FindingsApart(gone, appeared)
			p.accept(&report)
		}, err
	})
}

func (p *Pane) accept(report *compare.Report) {
	subject, folds, restore := p.Subject(), p.picture.folded, func() {}
	if p.report != nil {
		restore = p.Keep(p.changes.table)
	}
	previous := p.Scene()
	p.report, p.wanted = report, nil
	p.changes.set(report.Changes, p.whyNoChange())
	if place, ok := subject.(selection); ok && previous != nil {
		if change := place.change.find(p.changes.table.Rows()); change != nil {
			p.changes.reveal(change)
			p.picture.folded = folds
			p.picture.reveal(place.key)
		}
	} else {
		p.Reveal(subject)
	}
	restore()
}

// show draws a change or, for nil, an experiment's verdict or nothing.
func (p *Pane) show(change *compare.Change) {
	p.picture.draw(change, p.report)
	p.tabs.Select(changeTab)
	if change == nil && p.outcome != nil {
		p.showVerdict()
		return
	} else if change == nil && p.report != nil && len(p.report.Changes) == 0 {
		p.Canvas.SetMessage(p.whyNoChange())
	}
	p.inspect(p.picture.key)
}

// pick follows a selection in the picture, in the list too if the box stands for a change.
func (p *Pane) pick(key diagram.Key) {
	if p.picture.change == nil && p.outcome != nil {
		return // a run's dot
	}
	if p.picture.change != nil && key != "" && key != p.picture.keyOf(p.picture.change) {
		rows := p.changes.table.Rows()
		if i := slices.IndexFunc(rows, func(c *compare.Change) bool { return p.picture.standsFor(key, c) }); i >= 0 {
			p.changes.table.SelectRow(rows[i])
			p.picture.change = rows[i]
		}
	}
	p.inspect(key)
}
