// Package overview is the view that answers "what is in these files, and what should I look at first?". It is part
// of the Hotlens program, not of its public interface.
package overview

import (
	_ "embed"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/widgets"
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
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{host: host, report: widgets.NewSheet(), files: widgets.NewSheet(), excerpt: widgets.NewExcerpt()}
	p.withEvidence = host.Splits().Above("overview.excerpt", 0.65, p.files, p.excerpt)
	p.report.OnFollow, p.files.OnFollow = p.follow, p.follow
	p.side = widgets.NewDeck(p.files)
	p.content = host.Splits().Beside("overview.files", 0.58, p.report, p.side.Container)
	return p
}

// Content implements views.Pane.
func (p *Pane) Content() fyne.CanvasObject { return p.content }

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	summary, files := reportBlocks(ws, run), runreport.Details(ws, run)
	return func(arrival views.Arrival) {
		if arrival == views.Grown {
			defer widgets.KeepAll(p.report, p.files)()
		}
		p.excerpt.Set()
		p.side.Turn(p.files)
		p.report.Set(summary...)
		p.files.Set(files...)
	}
}

func (p *Pane) follow(to report.Place) {
	if lines, ok := to.Subject.(report.Lines); ok {
		p.side.Turn(p.withEvidence)
		p.excerpt.Set(lines...)
	} else {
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

// Find implements views.Pane. There is no filter here, so the keyboard goes to the report.
func (p *Pane) Find() { widgets.Focus(p.report) }

// reportBlocks says what a run holds.
func reportBlocks(ws *analysis.Workspace, run *analysis.Run) []report.Block {
	if len(ws.Runs) == 0 && !ws.Library.Empty() {
		return views.NoData("Now drop a log", report.Prose("These classes and sources will be shown beside it."), report.Command(views.LogCompilationFlags))
	}
	if len(ws.Runs) == 0 {
		return views.NoData("Nothing could be read",
			report.Prose("The notices beside this say why. Any HotSpot JVM writes a log that Hotlens reads when it is started with these flags:"),
			report.Command(views.LogCompilationFlags))
	}
	return runreport.Overview(ws, run)
}
