package aotcache

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// missRow is a package or, if load is set, one of its classes.
type missRow struct {
	in   *aot.PackageMisses
	load *aot.Load
}

// missList lists the classes that a production run didn't find in the cache, beside a chart of them.
type missList struct {
	pane   *Pane
	misses aot.Misses
	table  *widgets.Table[missRow]
}

const packageKey = "package "

func newMissList(p *Pane) *missList {
	l := &missList{pane: p, table: widgets.NewTable(
		widgets.TextColumn("package and class", 20, 1, func(r missRow) widgets.Cell {
			if r.load == nil {
				return widgets.Cell{Text: cmp.Or(r.in.Name, "unnamed package"), Bold: true}
			}
			return widgets.Cell{Text: strings.TrimPrefix(r.load.Class, r.in.Name+"."), Full: r.load.Class, Nested: true}
		}).Unsorted(),
		widgets.NumberColumn("missed", 6, diagram.Trouble, func(r missRow) int {
			if r.load != nil {
				return -1
			}
			return len(r.in.Missed)
		}).Unsorted(),
	)}
	l.table.Remember(p.Arrangement(), "aot.missed")
	l.table.OnSelect = l.show
	return l
}

func (l *missList) list() fyne.CanvasObject { return l.table }
func (l *missList) step(rows int)           { l.table.Step(rows) }

func (l *missList) prepare(cache *aot.Cache) func() {
	misses := cache.Misses()
	return func() {
		l.misses = misses
		l.table.SetRows(nil)
	}
}

func (l *missList) missing() []report.Block {
	if l.misses.Loads > 0 {
		return nil
	}
	return lacking("Misses need the class loads of a production run", howToLoad)
}

func (l *missList) filter(pattern jvm.Pattern) {
	var rows []missRow
	for i := range l.misses.Packages {
		in, headed := &l.misses.Packages[i], false
		for j := range in.Missed {
			if !pattern.Match(in.Missed[j].Class) {
				continue
			}
			if !headed {
				rows, headed = append(rows, missRow{in: in}), true
			}
			rows = append(rows, missRow{in, &in.Missed[j]})
		}
	}
	l.table.SetRows(rows)
	l.pane.Count.Set(words.CountOf(l.misses.Loads-l.misses.Hits, l.misses.Loads, "class") + " missed the cache")
	l.pane.draw(cachefig.MissChart(l.misses), "")
	l.pane.Inspector.Set()
	l.pane.Excerpt.Set()
	if row, ok := l.table.SelectedOrFirst(); ok {
		l.show(row)
	}
}

func (l *missList) show(row missRow) {
	l.pane.Canvas.Select(diagram.Key(packageKey + row.in.Name))
	if row.load != nil {
		l.pane.inspectVerdict(l.pane.cache.Why(row.load.Class), row.load.At)
		return
	}
	var lines []source.Pos
	for _, load := range row.in.Missed[:min(len(row.in.Missed), source.MaxEvidence)] {
		lines = append(lines, load.At)
	}
	l.pane.Inspector.Set(
		report.Title(cmp.Or(row.in.Name, "unnamed package")),
		report.Field("Missed", words.Count(len(row.in.Missed), "class")), report.Field("Hit", words.Count(row.in.Hits, "class")),
		report.Heading("Whole run"), report.Field("Hit rate", words.Percent(l.misses.Hits, l.misses.Loads)),
		report.Prose("A cache with linked classes loads them all at start-up, so a hit doesn't show that a class was used.").Toned(diagram.Routine),
	)
	l.pane.Excerpt.Set(lines...)
}

func (l *missList) pick(key diagram.Key) {
	if i := slices.IndexFunc(l.misses.Packages, func(in aot.PackageMisses) bool { return packageKey+in.Name == string(key) }); i >= 0 {
		l.table.SelectRow(missRow{in: &l.misses.Packages[i]})
		l.show(missRow{in: &l.misses.Packages[i]})
	}
}

func (l *missList) activate(key diagram.Key) { l.pick(key) }

func (l *missList) subject() any {
	if row, ok := l.table.Selected(); ok {
		return report.Missed(row.in.Name)
	}
	return report.Missed("")
}

func (l *missList) reveal(name string) {
	l.pane.refilter()
	l.pick(diagram.Key(packageKey + name))
}
