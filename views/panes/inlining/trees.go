package inlining

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// initialBoxes is about how many boxes a picture opens with. The rest start folded.
const initialBoxes = 28

// initialRows is initialBoxes for an inline tree, whose boxes are a row each.
const initialRows = 60

// treeMode shows one compilation's inline tree.
type treeMode struct {
	pane  *Pane
	all   []*compilationRow
	table *widgets.Table[*compilationRow]
	calls *widgets.Table[inlinefig.Row]

	current *compilationRow
	path    jit.Path
	folded  map[diagram.Key]bool
	icicle  *figures.Icicle
	marks   map[diagram.Key]inlinefig.Marks
}

func newTreeMode(p *Pane) *treeMode {
	m := &treeMode{pane: p, table: newCompilationTable(&p.shares)}
	m.table.Remember(p.Arrangement(), "inlining.compilations")
	m.table.Empty = "No compilation passes the filters."
	m.table.OnSelect = func(*compilationRow) { m.draw() }
	m.table.Menu = func(*compilationRow) []*fyne.MenuItem { return m.menu(figures.RootKey) }
	m.calls = newCallOutline(m)
	m.calls.Remember(p.Arrangement(), "inlining.outline")
	m.calls.OnSelect = func(row inlinefig.Row) { m.pick(row.Key) }
	m.calls.OnFold = func(row inlinefig.Row) { m.toggleFold(row.Key) }
	m.calls.OnActivate = func(row inlinefig.Row) { m.activate(row.Key) }
	m.calls.Menu = func(row inlinefig.Row) []*fyne.MenuItem { return m.menu(row.Key) }
	return m
}

func (m *treeMode) list() fyne.CanvasObject    { return m.table }
func (m *treeMode) outline() fyne.CanvasObject { return m.calls }
func (m *treeMode) step(rows int)              { m.table.Step(rows) }

func (m *treeMode) reset() {
	m.calls.SetRows(nil)
	m.table.SetRows(nil)
	m.current, m.path, m.marks = nil, nil, nil
}

func (m *treeMode) filterList() {
	text := strings.TrimSpace(m.pane.listSearch.Text)
	pattern := jvm.NewPattern(text)
	id, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	rows := lists.Filter(m.all, func(row *compilationRow) bool {
		named := err == nil && row.ID == id || err != nil && pattern.Match(row.full)
		return named && m.pane.passesTally(row.tally, row.Method) && m.holdsRefusal(row)
	})
	m.table.SetRows(rows)
	m.pane.Count.Set(words.CountOf(len(rows), len(m.all), "compilation"))
	if _, ok := m.table.Selected(); !ok && len(rows) > 0 {
		best := slices.MaxFunc(rows, compareInterest)
		m.table.Select(func(row *compilationRow) bool { return row == best })
		m.calls.SetRows(nil)
		m.current, m.path = best, best.hottestRefusal
		if best.self > 0 {
			m.path = hottestCall(best.Compilation, m.pane.shares)
		}
	}
	m.draw()
}

func (m *treeMode) holdsRefusal(row *compilationRow) bool {
	if m.pane.refusal == nil {
		return true
	}
	for _, call := range row.Tree.All() {
		if m.pane.refusal.Covers(row.Compilation, call) {
			return true
		}
	}
	return false
}

func (m *treeMode) draw() {
	row, ok := m.table.Selected()
	if row != m.current {
		m.calls.SetRows(nil)
		m.current, m.path = row, nil
	}
	if !ok {
		m.pane.showNothing()
		return
	}
	var err error
	if m.marks, err = inlinefig.MarksOf(row.Compilation); err != nil {
		m.pane.Say("The traps and branches can't be read: " + err.Error())
	}
	m.folded = inlinefig.FoldToFit(row.Compilation, m.options(), initialRows)
	m.unfoldPath()
	options := m.options()
	options.Folded = nil
	m.icicle = inlinefig.Icicle(row.Compilation, options, m.pane.widths(row.Compilation))
	m.pane.icicle.ShowIcicle(m.icicle)
	m.pane.icicle.Mark(searchHits(inlinefig.Rows(row.Compilation, options), options.Filter))
	key := inlinefig.CallKey(m.path)
	m.rebuild(func(scene *diagram.Scene) {
		if scene.Find(key) == diagram.NoBox {
			key = figures.RootKey
		}
		m.pane.Canvas.ShowScene(scene, key)
	})
	m.pick(key)
}

// unfoldPath opens the calls on the way to the selected one, and reports whether any was folded.
func (m *treeMode) unfoldPath() (changed bool) {
	for depth := range m.path {
		key := inlinefig.CallKey(m.path[:depth])
		changed = changed || m.folded[key]
		delete(m.folded, key)
	}
	return changed
}

func (m *treeMode) options() inlinefig.Options {
	return inlinefig.Options{
		VM: m.pane.run.VM, Filter: m.pane.filter(), Folded: m.folded, Marks: m.marks, Library: m.pane.library,
		Shares: m.pane.shares, HottestFirst: m.pane.hottestFirst,
	}
}

func searchHits(rows []inlinefig.Row, filter inlinefig.Filter) (hits []diagram.Key) {
	for _, row := range rows {
		if row.Passes && !filter.Search.MatchesAll() {
			hits = append(hits, row.Key)
		}
	}
	return hits
}

// rebuild makes the diagram and the outline from the filters and folds, and hands the diagram to show.
func (m *treeMode) rebuild(show func(*diagram.Scene)) {
	options := m.options()
	rows := inlinefig.Rows(m.current.Compilation, options)
	show(inlinefig.Tree(m.current.Compilation, options))
	if len(rows) > 0 {
		m.pane.Canvas.SetStrip(m.icicle)
	}
	m.pane.Canvas.Mark(searchHits(rows, options.Filter))
	m.calls.Empty = ""
	if len(rows) == 0 {
		m.calls.Empty = whyNoCalls(m.current)
	}
	m.pane.Canvas.SetMessage(m.calls.Empty)
	m.pane.icicle.SetMessage(m.calls.Empty)
	m.calls.SetRows(rows)
}

func (m *treeMode) pick(key diagram.Key) {
	if m.current == nil {
		return
	}
	m.path = inlinefig.CallPath(key)
	if m.unfoldPath() { // the icicle shows calls that the diagram has folded away
		m.rebuild(func(scene *diagram.Scene) { m.pane.Canvas.ShowScene(scene, key) })
	}
	m.pane.Canvas.Select(key)
	m.pane.icicle.Select(key)
	m.calls.Select(func(row inlinefig.Row) bool { return row.Key == key })
	if site, ok := m.current.Site(m.path); ok {
		m.pane.inspectSite(site)
	} else {
		m.pane.inspectCompilation(m.current)
	}
}

// activate folds a call that has a body, and follows any other to the callee's own callers.
func (m *treeMode) activate(key diagram.Key) {
	if m.current == nil {
		return
	}
	switch site, ok := m.current.Site(inlinefig.CallPath(key)); {
	case !ok:
	case len(site.Call.Calls) > 0:
		m.toggleFold(key)
	default:
		m.pane.Go(report.At(report.InliningView, report.Callee(site.Call.Target())))
	}
}

func (m *treeMode) toggleFold(key diagram.Key) {
	m.folded[key] = !m.folded[key]
	m.rebuild(func(scene *diagram.Scene) { m.pane.Canvas.Update(scene, key) })
	m.pick(key)
}

func (m *treeMode) foldAll(folded bool) {
	if m.current == nil {
		return
	}
	m.folded = map[diagram.Key]bool{}
	if folded {
		m.folded, m.path = inlinefig.FoldToFit(m.current.Compilation, m.options(), 0), m.path[:min(1, len(m.path))]
	}
	key := inlinefig.CallKey(m.path)
	m.rebuild(func(scene *diagram.Scene) { m.pane.Canvas.ShowScene(scene, key) })
	m.pick(key)
}

func (m *treeMode) menu(key diagram.Key) []*fyne.MenuItem {
	if m.current == nil {
		return nil
	}
	method := m.current.Method
	if site, ok := m.current.Site(inlinefig.CallPath(key)); ok {
		method = site.Call.Callee
	}
	if method == nil {
		return nil
	}
	path := inlinefig.CallPath(key)
	links := m.pane.linksOf(m.current, path)
	for _, link := range m.pane.compilationLinks(targetOf(m.current, path), m.current) {
		links = append(links, report.Link{Label: "Show its compilation " + link.Label, To: link.To})
	}
	return append([]*fyne.MenuItem{widgets.CopyItem("Copy method name", method.String())}, m.pane.MenuItems(links...)...)
}

func (m *treeMode) subject() any {
	if m.current == nil {
		return nil
	}
	return m.current.place(m.path)
}

func (m *treeMode) reveal(place report.Compilation) {
	wanted := func(row *compilationRow) bool { return row.ID == place.ID && row.unnamed == place.Unnamed }
	m.filterList()
	i := slices.IndexFunc(m.all, wanted)
	if i < 0 {
		return
	}
	site, isCall := m.all[i].Site(place.Path)
	if !slices.ContainsFunc(m.table.Rows(), wanted) || isCall && !m.pane.filter().Passes(site.Compilation, site.Caller, site.Call) {
		m.pane.clearFilters()
		m.filterList()
	}
	m.calls.SetRows(nil)
	m.current, _ = m.table.Select(wanted)
	m.path = place.Path
	m.draw()
}

func (m *treeMode) rowOf(c *jit.Compilation) *compilationRow {
	return m.all[slices.IndexFunc(m.all, func(row *compilationRow) bool { return row.Compilation == c })]
}
