// Package inlining is the view that answers "was this call inlined, and if not, why?". It is part of the Hotlens
// program, not of its public interface.
package inlining

import (
	_ "embed"
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// The tabs over the list, and over the picture.
const (
	byCompilation, byCallee        = 0, 1
	asDiagram, asIcicle, asOutline = 0, 1, 2
)

// mode is one of the two ways into the trees: from a compilation down, or from a callee up.
type mode interface {
	list() fyne.CanvasObject
	outline() fyne.CanvasObject
	// filterList narrows the list to the filters, and draws its selected row.
	filterList()
	step(rows int)
	// draw shows the selected row afresh.
	draw()
	pick(key diagram.Key)
	activate(key diagram.Key)
	toggleFold(key diagram.Key)
	foldAll(folded bool)
	menu(key diagram.Key) []*fyne.MenuItem
	subject() any
}

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Inlining view.
type Pane struct {
	*views.Frame
	run     *analysis.Run
	library *classes.Library
	shares  *profile.Shares

	hottestFirst, bytecodeWidths bool
	samplesChip                  *widgets.Chip

	trees   *treeMode
	callers *callerMode

	icicle *canvas.Canvas

	// A method's callers have no icicle, so they have tabs of their own.
	listTabs, formTabs, callerTabs *widgets.Choice
	listSearch, callSearch         *widgets.Search
	failures, late, hideJDK        *widgets.Chip
	refusal                        *jit.Refusal
	refusalChip                    *widgets.Chip
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host), icicle: canvas.New()}
	p.trees, p.callers = newTreeMode(p), newCallerMode(p)
	p.Canvas.OnSelect = func(key diagram.Key) { p.mode().pick(key) }
	p.Canvas.OnActivate = func(key diagram.Key) { p.mode().activate(key) }
	p.Canvas.OnFold = func(key diagram.Key) { p.mode().toggleFold(key) }
	p.Canvas.Menu = func(key diagram.Key) []*fyne.MenuItem { return p.mode().menu(key) }
	p.Canvas.Path = p.pathTo
	p.icicle.OnSelect, p.icicle.Menu, p.icicle.Path = p.trees.pick, p.trees.menu, p.pathTo

	p.listTabs = widgets.NewChoice(p.refilter, "Compilations", "Callees")
	p.listSearch = widgets.NewSearch("Filter by method or id, * for any text", p.refilter)
	p.listSearch.OnStep = func(by int) { p.mode().step(by) }

	p.formTabs = widgets.NewChoice(p.turnDecks, "Diagram", "Icicle", "Outline")
	p.callerTabs = widgets.NewChoice(p.turnDecks, "Diagram", "Outline")
	p.callSearch = widgets.NewSearch("Search calls", func() { p.mode().draw() })
	p.callSearch.OnStep = func(by int) { p.shownCanvas().Step(by) }
	p.failures = widgets.NewToggle("Failures", false, p.refilter)
	p.late = widgets.NewToggle("Late", false, p.refilter)
	p.hideJDK = widgets.NewToggle("Hide JDK", false, p.refilter)
	p.refusalChip = widgets.NewToggle("", true, func() { p.setRefusal(nil); p.refilter() })
	p.refusalChip.Hide()
	p.samplesChip = widgets.NewMenuChip(views.CPUTitle, p.samplesMenu)
	p.samplesChip.Hide()
	p.Arrange(views.Layout{
		Name: "inlining", Filters: []fyne.CanvasObject{p.listTabs, p.listSearch}, List: p.trees.list(),
		Tools: []fyne.CanvasObject{
			p.formTabs, p.callerTabs, widgets.Wide(100, p.callSearch), p.failures, p.late, p.hideJDK,
			widgets.NewChip("+ All", func() { p.mode().foldAll(false) }), widgets.NewChip("– All", func() { p.mode().foldAll(true) }), p.samplesChip, p.refusalChip,
		},
		Searches: []*widgets.Search{p.listSearch, p.callSearch},
	})
	return p
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	shares := run.Shares()
	compilations, callees := compilationRows(run.JIT, run.VM, shares), calleeRows(run.JIT, shares)
	return func(arrival views.Arrival) {
		subject, folded, opened := p.Subject(), p.trees.folded, p.callers.folded
		restore := p.Keep(p.icicle, p.trees.table, p.trees.calls, p.callers.table, p.callers.sites)
		p.run, p.library, p.trees.all, p.callers.all = run, ws.Library, compilations, callees
		p.trees.reset()
		p.callers.reset()
		views.SortByCPU(p.trees.table, p.shares, shares, "")
		views.SortByCPU(p.callers.table, p.shares, shares, "refused")
		p.shares = shares
		widgets.SetVisible(p.samplesChip, shares != nil)
		if arrival == views.Grown && subject != nil {
			p.Reveal(subject)
			p.refold(folded, opened)
			restore()
		} else {
			p.clearFilters()
			p.listTabs.Select(byCompilation)
			p.refilter()
		}
		p.NoData.Set(views.NoData("No inline trees in this run", whyNoTrees(run.JIT)...)...)
		p.ShowData(p.HasData(nil, run))
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool {
	return slices.ContainsFunc(run.JIT.Compilations, func(c *jit.Compilation) bool { return c.Tree != nil })
}

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	return placeOf(run.JIT, nil, spot) != nil
}

// refold puts back the folds of the picture that was on show.
func (p *Pane) refold(calls, callers map[diagram.Key]bool) {
	selected := p.Canvas.Selected()
	if p.mode() == p.trees && p.trees.current != nil {
		p.trees.folded = calls
		p.trees.rebuild(func(scene *diagram.Scene) { p.Canvas.Update(scene, selected) })
		p.trees.pick(selected)
	} else if p.callers.current != nil {
		maps.Copy(p.callers.folded, callers)
		p.Canvas.Update(p.callers.scene(), selected)
	}
}

// Subject implements views.Pane.
func (p *Pane) Subject() any { return p.mode().subject() }

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject := subject.(type) {
	case report.Spot:
		p.Reveal(placeOf(p.run.JIT, p.shares, subject))
	case report.Compilation:
		p.listTabs.Select(byCompilation)
		p.trees.reveal(subject)
	case report.Callee:
		p.listTabs.Select(byCallee)
		p.callers.reveal(jit.Target(subject))
	case report.Refusal:
		p.listTabs.Select(byCompilation)
		p.clearFilters()
		p.setRefusal((*jit.Refusal)(&subject))
		p.refilter()
	}
	p.turnDecks()
}

func (p *Pane) mode() mode {
	if p.listTabs.Selected() == byCallee {
		return p.callers
	}
	return p.trees
}

func (p *Pane) refilter() {
	p.turnDecks()
	p.mode().filterList()
}

func (p *Pane) turnDecks() {
	p.ShowList(p.mode().list())
	ofTrees := p.mode() == p.trees
	widgets.SetVisible(p.formTabs, ofTrees)
	widgets.SetVisible(p.callerTabs, !ofTrees)
	p.Toolbar.Refresh()
	if ofTrees && p.formTabs.Selected() == asOutline || !ofTrees && p.callerTabs.Selected() != asDiagram {
		p.ShowPicture(p.mode().outline())
	} else {
		p.ShowPicture(p.shownCanvas())
	}
}

// shownCanvas returns the icicle if its tab is on, and otherwise the diagram.
func (p *Pane) shownCanvas() *canvas.Canvas {
	if p.mode() == p.trees && p.formTabs.Selected() == asIcicle {
		return p.icicle
	}
	return p.Canvas
}

// Scene implements views.Pane.
func (p *Pane) Scene() *diagram.Scene {
	if !p.ShowsData() {
		return nil
	}
	return p.shownCanvas().Scene()
}

func (p *Pane) filter() inlinefig.Filter {
	return inlinefig.Filter{
		FailuresOnly: p.failures.On(), LateOnly: p.late.On(), HideJDK: p.hideJDK.On(),
		Search: jvm.NewPattern(p.callSearch.Text), Refusal: p.refusal,
	}
}

func (p *Pane) clearFilters() {
	p.listSearch.Clear()
	p.callSearch.Clear()
	for _, chip := range []*widgets.Chip{p.failures, p.late, p.hideJDK} {
		chip.SetOn(false)
	}
	p.setRefusal(nil)
}

func (p *Pane) setRefusal(refusal *jit.Refusal) {
	p.refusal = refusal
	widgets.SetVisible(p.refusalChip, refusal != nil)
	if refusal != nil {
		p.refusalChip.SetOn(true)
		p.refusalChip.SetLabel(words.RefusalName(*refusal) + "  ×")
	}
	p.Toolbar.Refresh()
}

// passesTally reports whether a row of the list can hold a call that the switches ask for.
func (p *Pane) passesTally(tally jit.Tally, method *jvm.Method) bool {
	return (!p.failures.On() || tally.Remaining() > 0) && (!p.late.On() || tally.Late > 0) &&
		(!p.hideJDK.On() || method == nil || !jvm.InJDK(method.Class))
}

// showNothing empties the picture and all that describes it.
func (p *Pane) showNothing() {
	p.Clear()
	p.icicle.ShowScene(nil, "")
	p.Canvas.SetMessage("Nothing passes the filters.")
	p.icicle.SetMessage("Nothing passes the filters.")
}
