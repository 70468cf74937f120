package inlining

import (
	"slices"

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

// callerMode shows everywhere that one method was inlined or refused.
type callerMode struct {
	pane  *Pane
	all   []*calleeRow
	table *widgets.Table[*calleeRow]
	sites *widgets.Table[*jit.Site]

	current *calleeRow
	groups  []inlinefig.CallerGroup
	byKey   map[diagram.Key]*jit.Site // a group stands for its first site
	folded  map[diagram.Key]bool
}

func newCallerMode(p *Pane) *callerMode {
	m := &callerMode{pane: p, table: newCalleeTable(&p.shares), sites: newSiteTable(p)}
	m.table.Remember(p.Arrangement(), "inlining.callees")
	m.sites.Remember(p.Arrangement(), "inlining.sites")
	m.table.Empty, m.sites.Empty = "No callee passes the filters.", "No call passes the filters."
	m.table.OnSelect = func(*calleeRow) { m.draw() }
	m.sites.OnSelect = func(site *jit.Site) { m.pick(inlinefig.SiteKey(*site)) }
	m.sites.OnActivate = func(site *jit.Site) { m.activate(inlinefig.SiteKey(*site)) }
	m.sites.Menu = func(site *jit.Site) []*fyne.MenuItem { return m.menu(inlinefig.SiteKey(*site)) }
	return m
}

func (m *callerMode) list() fyne.CanvasObject    { return m.table }
func (m *callerMode) outline() fyne.CanvasObject { return m.sites }
func (m *callerMode) step(rows int)              { m.table.Step(rows) }

func (m *callerMode) reset() {
	m.table.SetRows(nil)
	m.sites.SetRows(nil)
	m.current, m.groups, m.byKey = nil, nil, nil
}

func (m *callerMode) filterList() {
	pattern := jvm.NewPattern(m.pane.listSearch.Text)
	rows := lists.Filter(m.all, func(row *calleeRow) bool {
		return pattern.Match(row.full) && m.pane.passesTally(row.Tally, &row.Target.Method)
	})
	m.table.SetRows(rows)
	m.pane.Count.Set(words.CountOf(len(rows), len(m.all), "callee"))
	m.table.SelectedOrFirst()
	m.draw()
}

func (m *callerMode) draw() {
	m.sites.SetRows(nil)
	row, ok := m.table.Selected()
	if m.current, m.groups, m.byKey = row, nil, nil; !ok {
		m.pane.showNothing()
		return
	}
	// Every call here has the same callee, so the search looks at the other end.
	filter := m.pane.filter()
	search := filter.Search
	filter.Search = jvm.Pattern{}
	sites := slices.DeleteFunc(m.pane.run.JIT.SitesOf(row.Target), func(site jit.Site) bool {
		return !filter.Passes(site.Compilation, site.Caller, site.Call) || !search.MatchesAll() && !slices.ContainsFunc(
			[]string{words.FullName(site.Caller), words.FullName(site.Compilation.Method), site.Call.Reason()}, search.Match)
	})
	m.groups, m.byKey, m.folded = inlinefig.GroupCallers(sites, m.options()), map[diagram.Key]*jit.Site{}, map[diagram.Key]bool{}
	var rows []*jit.Site
	for _, group := range m.groups {
		m.byKey[group.Key], m.folded[group.Key] = &group.Sites[0], len(sites) > initialBoxes
		for i := range group.Sites {
			m.byKey[inlinefig.SiteKey(group.Sites[i])] = &group.Sites[i]
			rows = append(rows, &group.Sites[i])
		}
	}
	m.sites.SetRows(rows)
	m.show()
}

func (m *callerMode) show() {
	m.pane.Canvas.ShowScene(m.scene(), figures.RootKey)
	if len(m.groups) == 0 {
		m.pane.Canvas.SetMessage(m.sites.Empty)
	}
	m.pick(figures.RootKey)
}

func (m *callerMode) scene() *diagram.Scene {
	return inlinefig.Callers(m.current.Target, m.groups, m.options())
}

func (m *callerMode) options() inlinefig.Options {
	return inlinefig.Options{VM: m.pane.run.VM, Folded: m.folded, Library: m.pane.library, Shares: m.pane.shares}
}

func (m *callerMode) pick(key diagram.Key) {
	m.pane.Canvas.Select(key)
	site := m.byKey[key]
	m.sites.Select(func(row *jit.Site) bool { return row == site })
	switch {
	case site != nil:
		m.pane.inspectSite(*site)
	case m.current != nil:
		m.pane.inspectCallee(m.current, m.groups)
	}
}

// activate folds a caller, and follows a compilation to the call in its tree.
func (m *callerMode) activate(key diagram.Key) {
	if _, isGroup := m.folded[key]; isGroup {
		m.toggleFold(key)
	} else if site := m.byKey[key]; site != nil {
		m.pane.Go(m.pane.treeLink(*site).To)
	}
}

func (m *callerMode) toggleFold(key diagram.Key) {
	if folded, isGroup := m.folded[key]; isGroup {
		m.folded[key] = !folded
		m.pane.Canvas.Update(m.scene(), key)
		m.pick(key)
	}
}

func (m *callerMode) foldAll(folded bool) {
	for key := range m.folded {
		m.folded[key] = folded
	}
	if m.current != nil {
		m.show()
	}
}

func (m *callerMode) menu(key diagram.Key) []*fyne.MenuItem {
	site := m.byKey[key]
	if site == nil {
		return nil
	}
	link := m.pane.treeLink(*site)
	return append([]*fyne.MenuItem{widgets.CopyItem("Copy caller's name", words.JVMName(site.Caller))}, m.pane.MenuItems(link)...)
}

func (m *callerMode) subject() any {
	if m.current == nil {
		return nil
	}
	return report.Callee(m.current.Target)
}

func (m *callerMode) reveal(target jit.Target) {
	wanted := func(row *calleeRow) bool { return row.Target == target }
	if m.filterList(); !slices.ContainsFunc(m.table.Rows(), wanted) {
		m.pane.clearFilters()
		m.filterList()
	}
	m.table.Select(wanted)
	m.draw()
}
