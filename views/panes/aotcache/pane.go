// Package aotcache is the view that answers "what is in my AOT cache, what does this constant-pool entry point to,
// and why is that class missing?". It is part of the Hotlens program, not of its public interface.
package aotcache

import (
	"cmp"
	_ "embed"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// The tabs over the list.
const (
	classesTab = iota
	assetsTab
	sizeTab
	excludedTab
	missedTab
	trainingTab
)

// tab is a list, and the picture that goes with it.
type tab interface {
	list() fyne.CanvasObject
	// missing returns why the tab has nothing to show and how to get it, or nil.
	missing() []report.Block
	// filter narrows the list, and draws its selected row.
	filter(jvm.Pattern)
	step(rows int)
	// pick follows a selection in the picture.
	pick(diagram.Key)
	subject() any
}

// tabList is the part that every tab has.
type tabList[T comparable] struct {
	table *widgets.Table[T]
	// whyNone is nil if the cache has something for the tab.
	whyNone []report.Block
}

// newTabList returns a table whose columns are remembered under a name.
func newTabList[T comparable](p *Pane, name string, columns ...widgets.Column[T]) tabList[T] {
	table := widgets.NewTable(columns...)
	table.Remember(p.Arrangement(), "aot."+name)
	return tabList[T]{table: table}
}

func (l *tabList[T]) list() fyne.CanvasObject { return l.table }
func (l *tabList[T]) missing() []report.Block { return l.whyNone }
func (l *tabList[T]) step(rows int)           { l.table.Step(rows) }

// reset empties the table for another cache. Unless that has data for it, the tab says which log it needs.
func (l *tabList[T]) reset(hasData bool, headline string, howToLog []report.Block) {
	l.table.SetRows(nil)
	if l.whyNone = nil; !hasData {
		l.whyNone = append([]report.Block{report.Headline(headline), report.Prose("Write the log with these flags, and drop it here too.")}, howToLog...)
	}
}

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the AOT cache view.
type Pane struct {
	*views.Frame
	cache *aot.Cache

	classes  *classList
	assets   *assetList
	size     *sizeList
	excluded *exclusionList
	missed   *missList
	training *trainingList
	all      []tab
	links    *linkPicture

	verdict *widgets.Caption
	tabs    *widgets.Choice
	search  *widgets.Search
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host), verdict: widgets.NewCaption()}
	p.links = newLinkPicture(p)
	p.classes, p.assets, p.size = newClassList(p), newAssetList(p), newSizeList(p)
	p.excluded, p.missed = newExclusionList(p), newMissList(p)
	p.training = newTrainingList(p)
	p.all = []tab{p.classes, p.assets, p.size, p.excluded, p.missed, p.training}
	p.Canvas.OnSelect = func(key diagram.Key) { p.tab().pick(key) }
	p.Canvas.OnActivate = func(key diagram.Key) {
		if t, ok := p.tab().(interface{ activate(diagram.Key) }); ok {
			t.activate(key)
		}
	}
	p.Canvas.OnFold = p.links.toggle
	p.Canvas.Menu = func(key diagram.Key) []*fyne.MenuItem {
		if p.tabs.Selected() > assetsTab {
			return nil
		}
		return p.MenuItems(p.allLinksOf(p.links.drawn.Items[key])...)
	}

	p.tabs = widgets.NewChoice(p.switchTab, "Classes", "Assets", "Size", "Excluded", "Missed", "Training")
	p.search = widgets.NewSearch("Filter by name, * for any text", p.refilter)
	p.search.OnStep = func(by int) { p.tab().step(by) }
	p.Arrange(views.Layout{
		Name: "aot", Filters: []fyne.CanvasObject{p.verdict, p.tabs, p.search}, List: p.classes.list(),
		Tools: append(p.links.controls(), p.size.up), Searches: []*widgets.Search{p.search, p.links.search},
	})
	p.NoData.Set(views.NoData("No AOT cache in this run", slices.Concat(
		[]report.Block{report.Prose("Have the JVM describe the cache while it makes it, or afterwards.")}, howToMap, howToSkip)...)...)
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	cache := run.AOT
	if cache == nil {
		cache = &aot.Cache{}
	}
	if m := cache.Map; m != nil && m.Pointers != nil && len(m.Assets) > 0 {
		m.Pointers.In(0) // the first call indexes the whole map, which must not hold up a click
	}
	verdict := cmp.Or(findings.JudgeCache(run, findings.Options{Library: ws.Library}), &findings.CacheVerdict{}).Title
	// Each tab does the slow part of showing the cache, and returns the rest.
	shows := []func(){
		p.classes.prepare(cache), p.assets.prepare(cache), p.size.prepare(cache), p.excluded.prepare(cache), p.missed.prepare(cache),
		p.training.prepare(cache, ws.Library, run.VM.Version),
	}
	return func(arrival views.Arrival) {
		if arrival == views.Grown && run.AOT != nil && p.cache != nil {
			// Deferred calls run last first: back to the subject, and then to the viewport.
			defer p.Keep(p.classes.table, p.assets.table)()
			defer p.Reveal(p.Subject())
		}
		p.cache = cache
		p.verdict.Set(verdict)
		widgets.SetVisible(p.verdict, verdict != "")
		p.links.clear()
		for _, show := range shows {
			show()
		}
		p.turnTo(max(0, slices.IndexFunc(p.all, func(t tab) bool { return t.missing() == nil })))
		p.refilter()
		p.ShowData(run.AOT != nil)
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool { return run.AOT != nil }

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	return run.AOT != nil && placeOf(run.AOT, spot) != nil
}

// Subject implements views.Pane.
func (p *Pane) Subject() any { return p.tab().subject() }

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject := subject.(type) {
	case report.Spot:
		p.Reveal(placeOf(p.cache, subject))
	case report.Asset:
		p.revealAsset(subject)
	case report.Trained:
		p.turnTo(trainingTab)
		p.training.reveal(int64(subject))
	case report.Usage:
		p.turnTo(sizeTab)
		p.size.reveal(string(subject))
	case report.Excluded:
		p.turnTo(excludedTab)
		p.excluded.reveal(string(subject))
	case report.Missed:
		p.turnTo(missedTab)
		p.missed.reveal(string(subject))
	}
}

func (p *Pane) tab() tab { return p.all[p.tabs.Selected()] }

func (p *Pane) switchTab() {
	p.search.Clear()
	p.links.direction.Select(outwards)
	p.refilter()
}

// turnTo shows a tab, unfiltered.
func (p *Pane) turnTo(index int) {
	p.tabs.Select(index)
	p.search.Clear()
	p.arrange()
}

// arrange shows the list and the controls of the current tab.
func (p *Pane) arrange() {
	p.ShowList(p.tab().list())
	widgets.SetVisible(p.size.up, p.tabs.Selected() == sizeTab)
	p.links.arrange(p.tabs.Selected() <= assetsTab)
	p.ShowPicture(p.Canvas)
}

func (p *Pane) refilter() {
	p.arrange()
	p.tab().filter(jvm.NewPattern(p.search.Text))
	if why := p.tab().missing(); why != nil {
		p.Explain(why...)
	}
}

func (p *Pane) draw(scene *diagram.Scene, focus diagram.Key) {
	p.ShowPicture(p.Canvas)
	p.Canvas.ShowScene(scene, focus)
}

func (p *Pane) link(label string, subject any) report.Link {
	return report.LinkTo(label, report.AOTCacheView, subject)
}
