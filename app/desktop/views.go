package desktop

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/panes/aotcache"
	"github.com/hotlens/hotlens/views/panes/code"
	"github.com/hotlens/hotlens/views/panes/compare"
	"github.com/hotlens/hotlens/views/panes/graphs"
	"github.com/hotlens/hotlens/views/panes/inlining"
	"github.com/hotlens/hotlens/views/panes/lifecycle"
	"github.com/hotlens/hotlens/views/panes/overview"
	"github.com/hotlens/hotlens/views/panes/profile"
	"github.com/hotlens/hotlens/views/panes/source"
	"github.com/hotlens/hotlens/views/report"
)

// viewTable lists the views in the order of the rail and the View menu, which also gives them Ctrl+1 to Ctrl+9.
// Any log of compilations feeds Lifecycle, so it opens after the views whose logs take flags of their own.
var viewTable = []viewRow{
	{name: report.OverviewView, glyph: overview.Glyph, newPane: asPane(overview.New), exports: true},
	{name: report.ProfileView, glyph: profile.Glyph, newPane: asPane(profile.New), exports: true, openRank: 1, search: profile.Search, searchRank: 1},
	{name: report.InliningView, glyph: inlining.Glyph, newPane: asPane(inlining.New), exports: true, openRank: 2, search: inlining.Search, searchRank: 2},
	{name: report.LifecycleView, glyph: lifecycle.Glyph, newPane: asPane(lifecycle.New), exports: true, openRank: 5, search: lifecycle.Search, searchRank: 3},
	{name: report.AOTCacheView, glyph: aotcache.Glyph, newPane: asPane(aotcache.New), exports: true, openRank: 6, search: aotcache.Search, searchRank: 6},
	{name: report.GraphsView, glyph: graphs.Glyph, newPane: asPane(graphs.New), exports: true, openRank: 3, search: graphs.Search, searchRank: 5},
	{name: report.CodeView, glyph: code.Glyph, newPane: asPane(code.New), exports: true, openRank: 4, search: code.Search, searchRank: 4},
	{name: report.SourceView, glyph: source.Glyph, newPane: asPane(source.New)},
	{name: report.CompareView, glyph: compare.Glyph, newPane: asPane(compare.New), exports: true},
}

// viewRow is all that the window knows of a view.
type viewRow struct {
	name report.View
	// glyph is a one-colour SVG for the rail.
	glyph   []byte
	newPane func(views.Host) views.Pane
	// exports says whether the pane has a Scene, or is a reporter.
	exports bool
	// openRank picks the view that a load opens on: the lowest that has data. A view with 0 is never picked.
	openRank int
	// search, if set, adds a run's hits to Search Everything, off the UI goroutine. The lowest searchRank comes first.
	search     func(*analysis.Run, *views.Query)
	searchRank int
}

func asPane[P views.Pane](newPane func(views.Host) P) func(views.Host) views.Pane {
	return func(host views.Host) views.Pane { return newPane(host) }
}

// view is a row's pane in a window. One that is out of sight is given a new snapshot only when it is next shown.
type view struct {
	viewRow
	views.Pane
	pending func(views.Arrival)
	arrival views.Arrival
	// chosen is set once the selection is one that the user picked or asked for, and not the view's own first choice.
	chosen bool
}

func (v *view) setPending(show func(views.Arrival), arrival views.Arrival) {
	if v.pending == nil || arrival == views.Fresh {
		v.arrival = arrival
	}
	v.pending = show
}

func (v *view) showPending() {
	if show := v.pending; show != nil {
		v.pending, v.chosen = nil, v.chosen && v.arrival == views.Grown
		show(v.arrival)
	}
}
