package profile

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report/profilereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

func (p *Pane) newLists() {
	type (
		method = *profilereport.Method
		call   = *profilereport.Call
	)
	p.listTabs = widgets.NewChoice(p.turnList, "Methods", "Calls not inlined")
	p.filter = widgets.NewSearch("Filter by method, * for any text", p.fillList)
	p.filter.OnStep = func(by int) {
		if p.listTabs.Selected() == callsTab {
			p.calls.Step(by)
		} else {
			p.methods.Step(by)
		}
	}

	deopts := func(m method) int {
		if m.Life == nil {
			return 0
		}
		return m.Life.Deopts
	}
	// There is no room for a column of deoptimizations, so the tier has them, as in Lifecycle's "×3".
	tier := widgets.TextColumn("tier", 5, 0, func(m method) widgets.Cell {
		switch {
		case deopts(m) > 0:
			return widgets.Cell{Spans: diagram.Line{{Text: m.Tier}, {Text: "×" + m.Deopts, Tone: diagram.Trouble}}, Full: m.Tier + ", deopts: " + m.Deopts}
		case m.Tier == "t4":
			return widgets.Cell{Text: m.Tier}
		}
		return widgets.Cell{Text: m.Tier, Tone: diagram.Routine}
	})
	p.methods = widgets.NewTable(
		nameColumn("method", func(m method) *jvm.Method { return m.Method }),
		shareColumn(p, "self", func(m method) int64 { return m.Self }), shareColumn(p, "total", func(m method) int64 { return m.Total }),
		tier.AsOptional(),
		widgets.Column[method]{
			Title: "deopts", Chars: 5, Numeric: true, Optional: true, Hidden: true, Compare: func(a, b method) int { return deopts(a) - deopts(b) },
			Cell: func(m method) widgets.Cell {
				if deopts(m) > 0 {
					return widgets.Cell{Text: m.Deopts, Tone: diagram.Trouble}
				}
				return widgets.Cell{Text: m.Deopts, Tone: diagram.Routine}
			},
		},
	)
	p.methods.Remember(p.Arrangement(), "profile.methods")
	p.methods.SortBy("self", true)
	p.methods.Empty = "No method matches."
	p.methods.OnSelect = p.selectMethod
	p.methods.Menu = func(method) []*fyne.MenuItem { return p.MenuItems(p.links...) }

	p.calls = widgets.NewTable(
		nameColumn("callee", func(c call) *jvm.Method { return c.Callee }),
		shareColumn(p, "own", func(c call) int64 { return c.Own }),
		widgets.TextColumn("reason", 12, 0, func(c call) widgets.Cell {
			return widgets.Cell{Text: shortReasons.Replace(c.Reason()), Full: c.Reason(), Tone: c.Outcome.Tone}
		}),
		shareColumn(p, "total", func(c call) int64 { return c.Total }).AsOptional(),
		views.MethodColumn("caller", func(c call) *jvm.Method { return c.Outcome.Arc.Caller.Method }).AsOptional(),
		widgets.TextColumn("line", 24, 0, func(c call) widgets.Cell { return widgets.Cell{Text: p.shown.about.Line(c.Outcome)} }).AsOptional(),
	)
	p.calls.Remember(p.Arrangement(), "profile.calls")
	p.calls.SortBy("own", true)
	p.calls.OnSelect = p.selectCall
	p.calls.Menu = func(call) []*fyne.MenuItem { return p.MenuItems(p.links...) }
}

// shortReasons fits the commonest reasons into their column, where their first words would say nothing.
var shortReasons = strings.NewReplacer("already compiled into a big method", "code too big", "already compiled into a medium method", "medium code",
	"hot method too big", "hot, too big", "inlining too deep", "too deep", "unknown, ", "")

// nameColumn is a views.MethodColumn that leaves room for the numbers, and knows that a native function has no class.
func nameColumn[T any](title string, method func(T) *jvm.Method) widgets.Column[T] {
	column := views.MethodColumn(title, method)
	column.Chars, column.Cell = 21, func(row T) widgets.Cell {
		if m := method(row); m.Class == "" {
			return widgets.Cell{Text: m.Name}
		}
		return views.MethodCell(method(row))
	}
	return column
}

func shareColumn[T any](p *Pane, title string, weight func(T) int64) widgets.Column[T] {
	return widgets.Column[T]{
		Title: title, Chars: 5, Numeric: true, Compare: func(a, b T) int { return cmp.Compare(weight(a), weight(b)) },
		Cell: func(row T) widgets.Cell {
			return widgets.Cell{Text: p.shown.Words.Percent(weight(row)), Share: float32(p.shown.Share(weight(row)))}
		},
	}
}

// fillList shows the list that its tab asks for, narrowed to the filter.
func (p *Pane) fillList() {
	if p.shown == nil {
		return
	}
	pattern, about := jvm.NewPattern(p.filter.Text), p.shown.about
	matches := func(m *jvm.Method) bool { return pattern.MatchesAll() || pattern.Match(m.String()) }
	p.methods.SetRows(lists.Filter(about.Methods, func(m *profilereport.Method) bool { return matches(m.Method) }))
	p.calls.SetRows(lists.Filter(about.Calls, func(c *profilereport.Call) bool {
		return matches(c.Callee) || matches(c.Outcome.Arc.Caller.Method) || pattern.Match(c.Reason())
	}))
	switch {
	case len(about.Calls) > 0:
		p.calls.Empty = "No call matches."
	case p.run.Profile.MarksInlining:
		p.calls.Empty = "No sample shows a call from optimized code."
	default:
		p.calls.Empty = "These samples don't mark inlining: add the JVM's log."
	}
	if p.listTabs.Selected() == callsTab {
		p.ShowList(p.calls)
		p.Count.Set(words.CountOf(len(p.calls.Rows()), len(about.Calls), "call"))
	} else {
		p.ShowList(p.methods)
		p.Count.Set(words.CountOf(len(p.methods.Rows()), len(about.Methods), "method"))
	}
}

// turnList follows the tabs. The user comes to the calls for the hottest, so that is selected.
func (p *Pane) turnList() {
	p.fillList()
	if p.listTabs.Selected() == callsTab {
		if call, ok := p.calls.SelectedOrFirst(); ok {
			p.selectCall(call)
		}
	}
}

// threadItems offers all the threads, merged or apart, and the busiest one by one.
func (p *Pane) threadItems() []*widgets.MenuItem {
	const most = 20
	item := func(label, thread string, apart bool) *widgets.MenuItem {
		return widgets.Tick(label, thread == p.thread && apart == p.byThread, func() {
			p.thread, p.byThread = thread, apart
			p.rebuild()
		})
	}
	items := []*widgets.MenuItem{item("All threads", "", false), item("By thread", "", true), fyne.NewMenuItemSeparator()}
	names, weights := p.shown.Profile.Threads, p.shown.threads
	var busy []int
	var total int64
	for i, weight := range weights {
		if total += weight; weight > 0 && names[i] != "" {
			busy = append(busy, i)
		}
	}
	slices.SortStableFunc(busy, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	for _, i := range busy[:min(most, len(busy))] {
		items = append(items, item(diagram.Shorten(names[i], 60)+" · "+words.Percent(int(weights[i]), int(total)), names[i], false))
	}
	return items
}

func (p *Pane) labelThreads() {
	label := cmp.Or(diagram.Shorten(p.thread, 16), "All threads")
	if p.byThread {
		label = "By thread"
	}
	p.threads.SetLabel(label + " …")
	p.Toolbar.Refresh()
}
