package aotcache

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// missRow is a group or, if load is set, one of its classes.
type missRow struct {
	group *aot.MissGroup
	load  *aot.Load
}

func (r missRow) cell() widgets.Cell {
	if r.load == nil {
		return widgets.Cell{Text: r.group.Origin + ": " + r.group.Label(), Bold: true}
	}
	return widgets.Cell{Text: words.ShortClass(r.load.Class), Full: r.load.Class, Nested: true}
}

// missList lists the classes that a production run didn't find in the cache, beside a chart of them.
type missList struct {
	tabList[missRow]
	pane   *Pane
	groups []aot.MissGroup
}

func newMissList(p *Pane) *missList {
	l := &missList{pane: p, tabList: newTabList(p, "missed",
		widgets.TextColumn("origin, cause and class", 24, 1, missRow.cell).Unsorted(),
		widgets.NumberColumn("missed", 6, diagram.Trouble, func(r missRow) int {
			if r.load != nil {
				return -1
			}
			return len(r.group.Loads)
		}).Unsorted(),
	)}
	l.table.Empty = "No class that missed the cache is listed."
	l.table.OnSelect = l.show
	return l
}

func (l *missList) prepare(cache *aot.Cache) func() {
	groups := cache.MissGroups()
	return func() {
		l.groups = groups
		l.reset(len(cache.Loads) > 0, "Misses need the class loads of a production run", howToLoad)
	}
}

func (l *missList) filter(pattern jvm.Pattern) {
	var rows []missRow
	missed := 0
	for i := range l.groups {
		group, headed := &l.groups[i], false
		whole := pattern.Match(missRow{group: group}.cell().Text)
		missed += len(group.Loads)
		for j := range group.Loads {
			if !whole && !pattern.Match(group.Loads[j].Class) {
				continue
			}
			if !headed {
				rows, headed = append(rows, missRow{group: group}), true
			}
			rows = append(rows, missRow{group, &group.Loads[j]})
		}
	}
	l.table.SetRows(rows)
	l.pane.Count.Set(words.CountOf(missed, len(l.pane.cache.Loads), "class") + " missed the cache")
	l.pane.draw(cachefig.MissChart(l.pane.cache), "")
	l.pane.Inspect(nil)
	if row, ok := l.table.SelectedOrFirst(); ok {
		l.show(row)
	}
}

func (l *missList) show(row missRow) {
	l.pane.Canvas.Select(cachefig.MissKey(*row.group))
	if row.load != nil {
		l.pane.inspectVerdict(l.pane.cache.Why(row.load.Class), row.load.At)
		return
	}
	lines := lists.Map(row.group.Loads[:min(len(row.group.Loads), source.MaxEvidence)], func(load aot.Load) source.Pos { return load.At })
	l.pane.Inspect(cachereport.MissGroup(l.pane.cache, *row.group), lines...)
}

func (l *missList) pick(key diagram.Key) {
	l.choose(func(r missRow) bool { return r.load == nil && cachefig.MissKey(*r.group) == key })
}

func (l *missList) choose(wanted func(missRow) bool) {
	if row, ok := l.table.Select(wanted); ok {
		l.show(row)
	}
}

func (l *missList) subject() any {
	if row, ok := l.table.Selected(); ok {
		return report.Missed(cmp.Or(row.load, &row.group.Loads[0]).Class)
	}
	return report.Missed("")
}

func (l *missList) reveal(class string) {
	l.pane.refilter()
	l.choose(func(r missRow) bool { return r.load != nil && r.load.Class == class })
}
