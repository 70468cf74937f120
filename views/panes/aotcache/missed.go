package aotcache

import (
	"cmp"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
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
	in   *aot.MissGroup
	load *aot.Load
}

func (r missRow) cell() widgets.Cell {
	if r.load == nil {
		return widgets.Cell{Text: r.in.Origin + ": " + r.in.Label(), Bold: true}
	}
	return widgets.Cell{Text: words.ShortClass(r.load.Class), Full: r.load.Class, Nested: true}
}

// missList lists the classes that a production run didn't find in the cache, beside a chart of them.
type missList struct {
	pane   *Pane
	groups []aot.MissGroup
	table  *widgets.Table[missRow]
}

func newMissList(p *Pane) *missList {
	l := &missList{pane: p, table: widgets.NewTable(
		widgets.TextColumn("origin, cause and class", 24, 1, missRow.cell).Unsorted(),
		widgets.NumberColumn("missed", 6, diagram.Trouble, func(r missRow) int {
			if r.load != nil {
				return -1
			}
			return len(r.in.Loads)
		}).Unsorted(),
	)}
	l.table.Empty = "No class that missed the cache is listed."
	l.table.Remember(p.Arrangement(), "aot.missed")
	l.table.OnSelect = l.show
	return l
}

func (l *missList) list() fyne.CanvasObject { return l.table }
func (l *missList) step(rows int)           { l.table.Step(rows) }

func (l *missList) prepare(cache *aot.Cache) func() {
	groups := cache.MissGroups()
	return func() {
		l.groups = groups
		l.table.SetRows(nil)
	}
}

func (l *missList) missing() []report.Block {
	if len(l.pane.cache.Loads) > 0 {
		return nil
	}
	return lacking("Misses need the class loads of a production run", howToLoad)
}

func (l *missList) filter(pattern jvm.Pattern) {
	var rows []missRow
	missed := 0
	for i := range l.groups {
		in, headed := &l.groups[i], false
		whole := pattern.Match(missRow{in: in}.cell().Text)
		missed += len(in.Loads)
		for j := range in.Loads {
			if !whole && !pattern.Match(in.Loads[j].Class) {
				continue
			}
			if !headed {
				rows, headed = append(rows, missRow{in: in}), true
			}
			rows = append(rows, missRow{in, &in.Loads[j]})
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
	l.pane.Canvas.Select(cachefig.MissKey(*row.in))
	if row.load != nil {
		l.pane.inspectVerdict(l.pane.cache.Why(row.load.Class), row.load.At)
		return
	}
	var lines []source.Pos
	for _, load := range row.in.Loads[:min(len(row.in.Loads), source.MaxEvidence)] {
		lines = append(lines, load.At)
	}
	l.pane.Inspect(cachereport.MissGroup(l.pane.cache, *row.in), lines...)
}

func (l *missList) pick(key diagram.Key) {
	l.choose(func(r missRow) bool { return r.load == nil && cachefig.MissKey(*r.in) == key })
}

func (l *missList) choose(wanted func(missRow) bool) {
	if row, ok := l.table.Select(wanted); ok {
		l.show(row)
	}
}

func (l *missList) activate(key diagram.Key) { l.pick(key) }

func (l *missList) subject() any {
	if row, ok := l.table.Selected(); ok {
		return report.Missed(cmp.Or(row.load, &row.in.Loads[0]).Class)
	}
	return report.Missed("")
}

func (l *missList) reveal(class string) {
	l.pane.refilter()
	l.choose(func(r missRow) bool { return r.load != nil && r.load.Class == class })
}
