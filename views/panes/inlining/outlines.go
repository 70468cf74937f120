package inlining

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

func verdictCell(call *jit.Call, look words.Look) widgets.Cell {
	cell := widgets.Cell{Text: words.Verdict(call, look) + words.LateMark(call), Tone: look.Tone}
	if call.Late == jit.Late {
		cell.Tone, cell.Bold = diagram.Late, true
	}
	return cell
}

// newCallOutline returns the indented form of an inline tree.
func newCallOutline(m *treeMode) *widgets.Table[inlinefig.Row] {
	type row = inlinefig.Row
	total, self := callColumns(m.pane, func(row) *jit.Compilation { return m.current.Compilation }, func(r row) *jit.Call { return r.Call })
	total.Reorder = m.pane.toggleOrder
	return widgets.NewTable(
		widgets.Column[row]{Title: "call", Chars: 30, Grow: 5, Cell: func(r row) widgets.Cell {
			cell := widgets.Cell{Text: r.Call.Callee.Short(), Full: words.FullJavaName(r.Call.Callee), Nested: true, Depth: r.Depth, Fold: r.Fold}
			if !r.Passes {
				cell.Tone = diagram.Routine
			}
			return cell
		}},
		total.Unsorted(), self.Unsorted(),
		widgets.Column[row]{Title: "outcome", Chars: 18, Grow: 1, Cell: func(r row) widgets.Cell {
			return verdictCell(r.Call, words.LookOf(r.Call, m.current.Compiler, m.pane.run.VM))
		}},
		widgets.NumberColumn("bytes", 5, diagram.Plain, func(r row) int { return cmp.Or(int(r.Call.Size), jit.Unknown) }).Unsorted(),
		widgets.NumberColumn("calls", 8, diagram.Plain, func(r row) int { return r.Count }).Unsorted(),
		widgets.Column[row]{Title: "receiver", Chars: 18, Grow: 1, Cell: func(r row) (cell widgets.Cell) {
			for _, receiver := range words.Shares(r.Call) {
				cell.Share += float32(receiver.Count) / float32(r.Call.Profile.Total)
			}
			cell.Text = words.SharesText(r.Call)
			return cell
		}},
		widgets.Column[row]{Title: "site", Chars: 20, Optional: true, Cell: func(r row) widgets.Cell {
			site, _ := m.current.Site(inlinefig.CallPath(r.Key))
			return widgets.Cell{Text: words.CallSite(m.pane.library, m.pane.shares, site), Tone: diagram.Routine}
		}},
	)
}

// newSiteTable returns the flat form of a method's callers.
func newSiteTable(p *Pane) *widgets.Table[*jit.Site] {
	type row = *jit.Site
	compilation := func(r row) *jit.Compilation { return r.Compilation }
	outcome := func(r row) widgets.Cell {
		return verdictCell(r.Call, words.LookOf(r.Call, r.Compilation.Compiler, p.run.VM))
	}
	site := widgets.TextColumn("site", 12, 0.6, func(r row) widgets.Cell {
		return widgets.Cell{Text: words.CallSite(p.library, p.shares, *r), Tone: diagram.Routine}
	})
	site.Compare = func(a, b row) int { return int(a.Call.BCI - b.Call.BCI) }
	total, self := callColumns(p, compilation, func(r row) *jit.Call { return r.Call })
	return widgets.NewTable(
		views.MethodColumn("caller", func(r row) *jvm.Method { return r.Caller }), site, total,
		widgets.TextColumn("outcome", 14, 1, outcome),
		idColumn(compilation), tierColumn(compilation),
		views.MethodColumn("compiled in", func(r row) *jvm.Method { return r.Compilation.Method }).AsOptional(), self.AsOptional(),
	)
}
