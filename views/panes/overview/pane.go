// Package overview is the view that answers "what is in these files, and what should I look at first?". It is part
// of the Hotlens program, not of its public interface.
package overview

import (
	"context"
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// The tabs.
const (
	findingsTab = iota
	contentsTab
	filesTab
)

// Pane is the Overview.
type Pane struct {
	*views.Frame
	tabs      *widgets.Choice
	filter    *filter
	dashboard *dashboard
	table     *widgets.Table[*row]
	// instead takes the table's place where there are no findings.
	instead, contents, files *widgets.Sheet

	workspace *analysis.Workspace
	run       *analysis.Run
	about     description
	rows      []*row
	check     views.Task
}

// description is what is said about a run whatever the filter.
type description struct {
	head, contents, notices, checked []report.Block
	// recordedCache is set if Hotlens made the run's cache, and so knows how to run the program.
	recordedCache bool
	result        findings.Result
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host), instead: widgets.NewSheet(), contents: widgets.NewSheet(), files: widgets.NewSheet()}
	p.table = newTable(func() bool { return runreport.HasShares(p.about.result.Findings) })
	p.tabs = widgets.NewChoice(p.showTab, "Findings", "Contents", "Files and JVM")
	p.filter, p.dashboard = newFilter(host, p.recheck, p.listRows), newDashboard(p.table, func() { p.Go(report.Here(report.TryFlags(nil))) })
	p.filter.search.OnStep = p.table.Step
	p.instead.OnFollow, p.contents.OnFollow, p.files.OnFollow = p.Follow, p.Follow, p.Follow
	p.table.Remember(p.Arrangement(), "overview.findings")
	p.table.Empty = "No finding matches"
	p.table.OnSelect = func(*row) { p.inspect() }
	p.table.OnActivate = func(r *row) { p.Follow(runreport.PlaceOf(r.Evidence[0])) }
	p.table.Menu = func(r *row) []*fyne.MenuItem {
		items := p.MenuItems(append([]report.Link{{Label: "Go to the evidence", To: runreport.PlaceOf(r.Evidence[0])}}, p.linksFor(r)...)...)
		if len(r.Try) > 0 {
			items = append(items, fyne.NewMenuItem("Try it…", func() { p.Go(report.Here(report.TryFlags(r.Try))) }), widgets.CopyItem("Copy the flags to try", words.CommandLine(r.Try)))
		}
		return items
	}
	p.Arrange(views.Layout{
		Name: "overview", Tools: append([]fyne.CanvasObject{p.tabs}, p.filter.controls...), Picture: p.dashboard.content,
		Searches: []*widgets.Search{p.filter.search},
	})
	p.ShowData(true)
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	var about description
	var chart *timefig.RunChart
	views.InParallel(func() { about = describe(ws, run) }, func() { chart = timefig.NewRunChart(run.JIT) })
	files := runreport.Files(ws)
	return func(arrival views.Arrival) {
		p.check.Cancel()
		p.workspace, p.run, p.about = ws, run, about
		if arrival == views.Grown {
			defer p.Keep(p.table, p.instead, p.contents, p.files)()
		} else {
			p.filter.clear()
			p.table.SetRows(nil)
			p.tabs.Select(findingsTab)
		}
		p.dashboard.chart.set(chart)
		widgets.SetVisible(p.dashboard.tryCache, about.recordedCache)
		p.contents.Set(about.contents...)
		p.files.Set(slices.Concat(about.notices, runreport.JVM(run.VM), files)...)
		if p.filter.isClear() {
			p.showResult(about.result)
		} else {
			p.recheck()
		}
	}
}

func describe(ws *analysis.Workspace, run *analysis.Run) description {
	d := description{notices: runreport.Notices(ws)}
	views.InParallel(func() { d.result = check(ws, run, findings.Options{}) }, func() {
		if len(ws.Runs) > 0 {
			d.head, d.contents = runreport.Head(ws, run), slices.Concat(runreport.Tiles(run), runreport.Contents(run))
		}
	})
	d.checked = report.Section("What was checked", runreport.Checked(d.result)...)
	if len(d.result.Checked) == 0 {
		d.checked = report.Section("What was checked", report.Note("No rule found all that it needs in these files."))
	}
	switch {
	case len(ws.Runs) > 0:
		d.recordedCache = run.AOT != nil && run.AOT.Map != nil && experiment.NoteOf(run) != nil
	case d.result.Verdict == findings.Problems:
		d.head = []report.Block{report.Headline("Class files, with no log")}
		d.contents = []report.Block{report.Prose("Class files have no compilations to count. Drop a log of the program.")}
	case !ws.Library.Empty():
		d.contents = views.NoData("There is no log yet", report.Prose("Drop one or, if a recording is under way, wait for its first events. "+
			"These classes and sources will be shown beside it."), report.Command(views.LogCompilationFlags))
	default:
		d.contents = views.NoData("Nothing could be read",
			report.Prose("The notices say why. Any HotSpot JVM writes a log that Hotlens reads when it is started with these flags:"),
			report.Command(views.LogCompilationFlags))
	}
	return d
}

func check(ws *analysis.Workspace, run *analysis.Run, opts findings.Options) findings.Result {
	opts.Library, opts.LostInput = ws.Library, ws.HasLostInput()
	if len(ws.Runs) == 0 {
		return findings.Check(nil, opts)
	}
	return findings.Check(run, opts)
}

// HasFindings reports whether the run on show has any, whatever the filter hides.
func (p *Pane) HasFindings() bool { return p.about.result.Verdict == findings.Problems }

// FollowRange implements views.Ranged.
func (p *Pane) FollowRange() { p.filter.times.Follow() }

// recheck applies the rules again, as the filter now asks.
func (p *Pane) recheck() {
	opts, err := p.filter.options()
	if err != nil {
		p.check.Cancel()
		p.showFindings(nil, report.Callout("The time can't be read", words.Sentence(err.Error()), diagram.Caution))
		return
	}
	ws, run := p.workspace, p.run
	p.check.Start(p.Host, "Looking for findings", func(context.Context) (func(), error) {
		result := check(ws, run, opts)
		return func() { p.showResult(result) }, nil
	})
}

func (p *Pane) showResult(result findings.Result) {
	if result.Verdict == findings.Problems && result.Unchecked != "" {
		p.dashboard.gaps.Set("There could be more. ", result.Unchecked)
	} else {
		p.dashboard.gaps.Set("")
	}
	p.showFindings(result.Findings, append(runreport.CacheVerdict(result), runreport.Standing(result))...)
}

func (p *Pane) showFindings(found []findings.Finding, verdict ...report.Block) {
	if p.about.head == nil {
		p.dashboard.verdict.Set()
	} else {
		p.dashboard.verdict.Set(append(slices.Clip(p.about.head), verdict...)...)
	}
	p.rows = make([]*row, len(found))
	for i, f := range found {
		p.rows[i] = &row{i + 1, f}
	}
	if p.HasFindings() || len(found) > 0 {
		p.dashboard.below.Turn(p.table)
	} else {
		p.instead.Set(p.about.contents...)
		p.dashboard.below.Turn(p.instead)
	}
	p.dashboard.content.Refresh()
	p.listRows()
	p.showTab()
}

// listRows fills the table. A finding stays selected where its counts change, as they do while a run grows.
func (p *Pane) listRows() {
	was, had := p.table.Selected()
	p.table.SetRows(lists.Filter(p.rows, func(r *row) bool { return p.filter.matches(r.Finding) }))
	if had {
		if _, ok := p.table.Select(func(r *row) bool { return r.Title == was.Title }); !ok {
			p.table.Select(func(r *row) bool {
				return r.Kind == was.Kind && words.FullName(r.Method) == words.FullName(was.Method)
			})
		}
	}
	p.table.SelectedOrFirst()
	p.inspect()
}

func (p *Pane) showTab() {
	p.filter.setVisible(p.tabs.Selected() == findingsTab && (p.HasFindings() || len(p.rows) > 0 || !p.filter.isClear()))
	p.ShowPicture([]fyne.CanvasObject{findingsTab: p.dashboard.content, contentsTab: p.contents, filesTab: p.files}[p.tabs.Selected()])
	p.Toolbar.Refresh()
	p.inspect()
}

// inspect explains the selected finding or, with none in sight, says what was checked.
func (p *Pane) inspect() {
	if r, ok := p.table.Selected(); ok && p.tabs.Selected() == findingsTab {
		p.Inspector.Set(append(runreport.Explanation(r.Finding), report.GoTo(p.linksFor(r)...)...)...)
		p.dashboard.chart.mark(r.compilations())
		if at := r.Evidence[0].At; at.Valid() {
			p.Excerpt.Set(at)
			return
		}
	} else {
		blocks := p.about.checked
		if p.tabs.Selected() != filesTab {
			blocks = slices.Concat(p.about.notices, blocks)
		}
		p.Inspector.Set(blocks...)
		p.dashboard.chart.mark(nil)
	}
	p.Excerpt.Set()
}

// linksFor returns a link to each view that knows the finding's first piece of evidence.
func (p *Pane) linksFor(r *row) []report.Link {
	e := r.Evidence[0]
	if e.Compilation == nil {
		return nil
	}
	if site, ok := e.Compilation.Site(e.Path); ok {
		return p.ShowIn(report.SiteSpot(site))
	}
	return p.ShowIn(report.CompilationSpot(e.Compilation))
}

// HasData implements views.Pane.
func (*Pane) HasData(*analysis.Workspace, *analysis.Run) bool { return true }

// Knows implements views.Pane.
func (*Pane) Knows(*analysis.Workspace, *analysis.Run, report.Spot) bool { return false }

// Subject implements views.Pane. Nothing but the user changes the selection here, so Back finds it as it was.
func (*Pane) Subject() any { return nil }

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject.(type) {
	case report.AllFindings:
		p.filter.all.SetOn(true)
		p.recheck()
	case report.Notices:
		p.tabs.Press(filesTab)
	}
}
