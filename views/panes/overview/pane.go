// Package overview is the view that answers "what is in these files, and what should I look at first?". It is part
// of the Hotlens program, not of its public interface.
package overview

import (
	"context"
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Overview.
type Pane struct {
	host          views.Host
	report, files *widgets.Sheet
	excerpt       *widgets.Excerpt
	withEvidence  fyne.CanvasObject
	side          widgets.Deck
	content       fyne.CanvasObject
	filter        *filter
	toolbar       *fyne.Container

	workspace *analysis.Workspace
	run       *analysis.Run
	search    views.Task
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{host: host, report: widgets.NewSheet(), files: widgets.NewSheet(), excerpt: widgets.NewExcerpt()}
	p.withEvidence = host.Arrangement().Above("overview.excerpt", 0.65, p.files, p.excerpt)
	p.report.OnFollow, p.files.OnFollow = p.follow, p.follow
	p.side = widgets.NewDeck(p.files)
	p.filter = newFilter(p.refilter)
	p.toolbar = widgets.Toolbar(p.report, p.filter.controls...)
	p.content = host.Arrangement().Beside("overview.files", 0.58, p.toolbar, p.side.Container)
	return p
}

// Content implements views.Pane.
func (p *Pane) Content() fyne.CanvasObject { return p.content }

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	summary, files := reportBlocks(ws, run, findings.Options{}), runreport.Details(ws, run)
	return func(arrival views.Arrival) {
		p.search.Cancel()
		p.workspace, p.run = ws, run
		if arrival == views.Grown {
			defer widgets.KeepAll(p.report, p.files)()
		} else {
			p.filter.clear()
		}
		p.filter.setVisible(len(run.JIT.Compilations) > 0 || run.AOT != nil || len(ws.Runs) == 0 && !ws.Library.Empty())
		p.toolbar.Refresh()
		p.excerpt.Set()
		p.side.Turn(p.files)
		p.files.Set(files...)
		if p.filter.isClear() {
			p.report.Set(summary...)
		} else {
			p.refilter()
		}
	}
}

// refilter applies the rules again, as the filter now asks.
func (p *Pane) refilter() {
	opts, err := p.filter.options()
	if err != nil {
		p.search.Cancel()
		p.report.Set(report.Callout("The time can't be read", words.Sentence(err.Error()), diagram.Caution))
		return
	}
	ws, run := p.workspace, p.run
	p.search.Start(p.host, "Looking for findings", func(context.Context) (func(), error) {
		blocks := reportBlocks(ws, run, opts)
		return func() {
			defer widgets.KeepAll(p.report)()
			p.report.Set(blocks...)
		}, nil
	})
}

func (p *Pane) follow(to report.Place) {
	switch subject := to.Subject.(type) {
	case report.Lines:
		p.side.Turn(p.withEvidence)
		p.excerpt.Set(subject...)
	case report.AllFindings:
		p.filter.all.SetOn(true)
		p.refilter()
	default:
		p.host.Go(to)
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(*analysis.Workspace, *analysis.Run) bool { return true }

// Knows implements views.Pane.
func (*Pane) Knows(*analysis.Workspace, *analysis.Run, report.Spot) bool { return false }

// Subject implements views.Pane.
func (*Pane) Subject() any { return nil }

// Reveal implements views.Pane.
func (*Pane) Reveal(any) {}

// Scene implements views.Pane.
func (*Pane) Scene() *diagram.Scene { return nil }

// Find implements views.Pane. There is no search here, so the keyboard goes to the report.
func (p *Pane) Find() { widgets.Focus(p.report) }

// reportBlocks says what a run holds.
func reportBlocks(ws *analysis.Workspace, run *analysis.Run, opts findings.Options) []report.Block {
	opts.Library, opts.LostInput = ws.Library, ws.HasLostInput()
	if len(ws.Runs) == 0 && !ws.Library.Empty() {
		if result := findings.Check(nil, opts); result.Verdict == findings.Problems {
			return slices.Concat([]report.Block{report.Headline("Class files, with no log")}, runreport.Findings(result))
		}
		return views.NoData("Now drop a log", report.Prose("These classes and sources will be shown beside it."), report.Command(views.LogCompilationFlags))
	}
	if len(ws.Runs) == 0 {
		return views.NoData("Nothing could be read",
			report.Prose("The notices beside this say why. Any HotSpot JVM writes a log that Hotlens reads when it is started with these flags:"),
			report.Command(views.LogCompilationFlags))
	}
	return runreport.Overview(ws, run, opts)
}
