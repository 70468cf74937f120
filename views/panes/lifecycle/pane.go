// Package lifecycle is the view that answers "why does this method keep losing its compiled code?". It is part of
// the Hotlens program, not of its public interface.
package lifecycle

import (
	"cmp"
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/lifereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// The tabs over the list, and over the picture.
const (
	methodsTab, reasonsTab, trapsTab = 0, 1, 2
	asTimeline, asStory              = 0, 1
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Lifecycle view.
type Pane struct {
	*views.Frame
	model   *timefig.Model
	all     []*lifeRow
	library *classes.Library
	shares  *profile.Shares

	// only is the row of a breakdown that filters the lanes, or nil, and during the selected time.
	only    *breakdownRow
	during  timefig.Range
	life    *jit.Life
	version *jit.Version
	// folds is what the story on show has folded, and visited the versions at which it was opened.
	folds   []timefig.Fold
	visited []*jit.Version

	listTabs, formTabs  *widgets.Choice
	search              *widgets.Search
	methods             *widgets.Table[*lifeRow]
	reasons, traps      *widgets.Table[*breakdownRow]
	troubleOnly, charts *widgets.Chip
	onlyChip, rangeChip *widgets.Chip
	zoomChip            *widgets.Chip

	timeline *timeline
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{
		Frame: views.NewFrame(host), timeline: newTimeline(),
		reasons: newReasonTable(), traps: newTrapTable(),
	}
	p.methods = newMethodTable(&p.shares)
	p.methods.Remember(p.Arrangement(), "lifecycle.methods")
	p.reasons.Remember(p.Arrangement(), "lifecycle.reasons")
	p.traps.Remember(p.Arrangement(), "lifecycle.traps")
	p.connect()
	p.listTabs = widgets.NewChoice(p.turnDecks, "Methods", "Reasons", "Trap sites")
	p.search = widgets.NewSearch("Filter by method, * for any text", p.refilter)
	p.search.OnStep = p.methods.Step

	p.formTabs = widgets.NewChoice(p.turnDecks, "Timeline", "Story")
	p.troubleOnly = widgets.NewToggle("Trouble only", false, p.refilter)
	p.charts = widgets.NewToggle("Charts", true, func() { p.timeline.setCharts(p.charts.On()) })
	p.onlyChip = widgets.NewChip("", func() { p.only = nil; p.refilter() })
	p.rangeChip = widgets.NewChip("", func() { p.setRange(timefig.Range{}) })
	p.zoomChip = widgets.NewChip("Zoom to range", p.timeline.zoomToRange)
	p.onlyChip.SetOn(true)
	p.rangeChip.SetOn(true)
	p.timeline.setCharts(true)
	p.Arrange(views.Layout{
		Name: "lifecycle", Filters: []fyne.CanvasObject{p.listTabs, p.search}, List: p.methods,
		Tools: []fyne.CanvasObject{p.formTabs, p.troubleOnly, p.charts, p.onlyChip, p.rangeChip, p.zoomChip}, Picture: p.timeline,
		Searches: []*widgets.Search{p.search},
	})
	p.NoData.Set(views.NoData("No compilations in this run",
		report.Heading("The fullest log, on any JDK"), report.Command(views.LogCompilationFlags),
		report.Heading("Or as text, from JDK 21 on"),
		report.Command("-Xlog:jit+compilation=debug,deoptimization=debug,dependencies=debug:file=jit.txt:uptime,tid,tags:filesize=0"),
		report.Heading("Or in a recording, from JDK 17 on"), report.Command(words.RecordJITEvents),
	)...)
	return p
}

// connect says what the lists and pictures do.
func (p *Pane) connect() {
	p.timeline.onPick, p.timeline.onActivate, p.timeline.onRange = p.pick, p.showStory, p.setRange
	p.timeline.menu = func(life *jit.Life, v *jit.Version) []*fyne.MenuItem {
		return append([]*fyne.MenuItem{
			widgets.CopyItem("Copy method name", words.JVMName(life.Method)), fyne.NewMenuItem("Show its story", func() { p.showStory(life, v) }),
		}, p.MenuItems(p.linksOf(v)...)...)
	}
	p.Canvas.OnSelect = func(key diagram.Key) {
		if p.inspect(p.life, p.versionAt(key)); p.foldAt(key) != nil {
			p.Inspector.Set(lifereport.Fold(p.life, p.foldAt(key))...)
		}
	}
	p.Canvas.OnActivate = func(key diagram.Key) {
		if fold := p.foldAt(key); fold != nil {
			p.pick(p.life, fold[len(fold)/2]) // from the middle, any version is a few steps away
		} else if links := p.linksOf(p.versionAt(key)); len(links) > 0 {
			p.Go(links[0].To)
		}
	}
	p.Canvas.Menu = func(key diagram.Key) []*fyne.MenuItem { return p.MenuItems(p.linksOf(p.versionAt(key))...) }
	p.methods.OnSelect = func(row *lifeRow) { p.pick(row.Life, p.defaultVersion(row.Life)) }
	p.methods.OnActivate = func(row *lifeRow) { p.showStory(row.Life, p.version) }
	for _, table := range []*widgets.Table[*breakdownRow]{p.reasons, p.traps} {
		table.OnSelect = func(s *breakdownRow) { p.only, p.life = s, nil; p.refilter() }
	}
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	lives, shares := run.JIT.Lives(), run.Shares()
	model := timefig.NewModel(run.JIT, lives)
	rows, reasons, traps := lifeRows(model.Lives(), shares), reasonRows(lives), trapRows(lives, ws.Library)
	return func(arrival views.Arrival) {
		subject, restore := p.Subject(), p.Keep(p.timeline, p.methods, p.reasons, p.traps)
		p.model, p.all, p.life, p.version = model, rows, nil, nil
		p.library, p.shares = ws.Library, shares
		p.timeline.view.Library = ws.Library
		p.reasons.SetRows(reasons)
		p.traps.SetRows(traps)
		p.timeline.setModel(model)
		if arrival == views.Grown {
			p.only = successorOf(p.only, slices.Concat(reasons, traps))
			p.setRange(p.during)
			p.Reveal(subject)
			restore()
		} else {
			p.clearFilters()
			p.refilter()
		}
		p.ShowData(p.HasData(nil, run))
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool {
	return slices.ContainsFunc(run.JIT.Compilations, func(c *jit.Compilation) bool { return c.ID != jit.Unknown })
}

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	return slices.ContainsFunc(run.JIT.Compilations, func(c *jit.Compilation) bool { return spot.Names(c.ID, c.Method) })
}

// Subject implements views.Pane.
func (p *Pane) Subject() any {
	if p.life == nil || len(p.life.Versions) == 0 {
		return nil
	}
	version := p.version
	if version == nil {
		version = p.life.Versions[0]
	}
	return report.Version{ID: version.ID, Timeline: p.formTabs.Selected() == asTimeline}
}

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject := subject.(type) {
	case report.Spot:
		p.revealSpot(subject, asStory)
	case report.Version:
		form := asStory
		if subject.Timeline {
			form = asTimeline
		}
		p.revealSpot(report.Spot{ID: subject.ID}, form)
	case report.VersionIndex:
		if p.life != nil && int(subject) < len(p.life.Versions) {
			p.pick(p.life, p.life.Versions[subject])
		}
	}
}

// FollowSelection implements views.Follower: a switch of view doesn't turn the timeline into a story.
func (p *Pane) FollowSelection(spot report.Spot) { p.revealSpot(spot, p.formTabs.Selected()) }

func (p *Pane) revealSpot(spot report.Spot, form int) {
	for _, row := range p.all {
		if i := slices.IndexFunc(row.Versions, func(v *jit.Version) bool { return spot.Names(v.ID, v.Method) }); i >= 0 {
			if !slices.Contains(p.methods.Rows(), row) {
				p.clearFilters()
				p.refilter()
			}
			p.formTabs.Select(form)
			p.turnDecks()
			version := row.Versions[i]
			if spot.ID == jit.Unknown && p.shares != nil { // a method stands for its hottest code
				version = slices.MaxFunc(row.Versions, func(a, b *jit.Version) int {
					return cmp.Or(cmp.Compare(p.shares.Compilation(a.Compilation).Total, p.shares.Compilation(b.Compilation).Total), a.Tier-b.Tier)
				})
			}
			p.pick(row.Life, version)
			return
		}
	}
}

// Scene implements views.Pane.
func (p *Pane) Scene() *diagram.Scene {
	switch {
	case p.life == nil:
		return nil
	case p.formTabs.Selected() == asStory:
		return p.Canvas.Scene()
	}
	return p.timeline.scene()
}

func (p *Pane) turnDecks() {
	p.ShowList([]fyne.CanvasObject{methodsTab: p.methods, reasonsTab: p.reasons, trapsTab: p.traps}[p.listTabs.Selected()])
	p.ShowPicture([]fyne.CanvasObject{asTimeline: p.timeline, asStory: p.Canvas}[p.formTabs.Selected()])
}

func (p *Pane) clearFilters() {
	p.only, p.during = nil, timefig.Range{}
	p.timeline.setRange(p.during)
	p.search.Clear()
	p.troubleOnly.SetOn(false)
}

func (p *Pane) setRange(during timefig.Range) {
	p.during = during
	p.timeline.setRange(during)
	p.refilter()
}

// passes reports whether a version is one that the breakdown and the time range ask for.
func (p *Pane) passes(v *jit.Version) bool {
	return (p.only == nil || p.only.versions[v]) && (p.during == timefig.Range{} || p.model.Touches(v, p.during))
}

func (p *Pane) refilter() {
	pattern, narrowed := jvm.NewPattern(p.search.Text), p.only != nil || p.during != timefig.Range{}
	var rows []*lifeRow
	lanes := []*jit.Life{}
	for _, row := range p.all {
		if pattern.Match(row.full) && (!p.troubleOnly.On() || row.trouble > 0) && (!narrowed || slices.ContainsFunc(row.Versions, p.passes)) {
			rows, lanes = append(rows, row), append(lanes, row.Life)
		}
	}
	p.timeline.setLanes(lanes)
	p.methods.SetRows(rows)
	p.Count.Set(words.CountOf(len(rows), len(p.all), "method"))
	p.showFilters()
	switch {
	case slices.Contains(lanes, p.life):
		p.pick(p.life, p.version)
	case len(lanes) > 0:
		p.pick(lanes[0], p.defaultVersion(lanes[0]))
	default:
		p.life, p.version = nil, nil
		p.Clear()
		p.Inspector.Set(report.Prose("No method passes the filters."))
	}
}

func (p *Pane) showFilters() {
	ranged := p.during != timefig.Range{}
	widgets.SetVisible(p.onlyChip, p.only != nil)
	widgets.SetVisible(p.rangeChip, ranged)
	widgets.SetVisible(p.zoomChip, ranged)
	if p.only != nil {
		p.onlyChip.SetLabel(diagram.Shorten(p.only.label, 40) + "  ×")
	}
	if ranged {
		p.rangeChip.SetLabel(p.model.RangeText(p.during) + "  ×")
	}
	p.reasons.SelectRow(p.only)
	p.traps.SelectRow(p.only)
	p.Toolbar.Refresh()
}

// defaultVersion returns the version to look at first: the last that trapped or was deoptimized, or else the last.
func (p *Pane) defaultVersion(life *jit.Life) (last *jit.Version) {
	for _, v := range slices.Backward(life.Versions) {
		switch {
		case !p.passes(v):
		case len(v.Traps) > 0 || v.State == jit.Failed || v.Ending != nil && words.EndingTone(v.Ending) == diagram.Trouble:
			return v
		case last == nil:
			last = v
		}
	}
	return last
}

// pick selects a method, and one of its versions or none, everywhere.
func (p *Pane) pick(life *jit.Life, v *jit.Version) {
	var key diagram.Key
	if v != nil {
		key = timefig.EndingKey(v)
	}
	if life != p.life || v != nil && p.Canvas.Scene().Find(key) == diagram.NoBox {
		const remembered = 20 // enough to halve a fold until any version shows
		if life != p.life {
			p.visited = nil
		}
		p.visited = append(p.visited[max(0, len(p.visited)-remembered):], v)
		p.folds = timefig.Folds(life, p.visited...)
		p.Canvas.ShowScene(timefig.FoldedStory(life, p.folds, p.library), key)
	}
	p.Canvas.Select(key)
	p.inspect(life, v)
}

// showStory turns to a method's story.
func (p *Pane) showStory(life *jit.Life, v *jit.Version) {
	p.formTabs.Press(asStory)
	p.pick(life, v)
}

func (p *Pane) versionAt(key diagram.Key) *jit.Version {
	if id, ok := timefig.IDOf(key); ok {
		if i := slices.IndexFunc(p.life.Versions, func(v *jit.Version) bool { return v.ID == id }); i >= 0 {
			return p.life.Versions[i]
		}
	}
	return nil
}

func (p *Pane) foldAt(key diagram.Key) timefig.Fold {
	if i := slices.IndexFunc(p.folds, func(f timefig.Fold) bool { return f.Has(key) }); i >= 0 {
		return p.folds[i]
	}
	return nil
}
