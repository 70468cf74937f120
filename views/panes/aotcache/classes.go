package aotcache

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// classRow is a class of the map, or one that only the resolve log names.
type classRow struct {
	cachefig.LinkItem
	links, bytes int
}

// classList lists the classes, beside their constant pools.
type classList struct {
	*linkPicture
	all   []*classRow
	table *widgets.Table[*classRow]
}

func newClassList(p *Pane) *classList {
	type row = *classRow
	l := &classList{linkPicture: p.links, table: widgets.NewTable(
		widgets.TextColumn("class", 20, 1, func(r row) widgets.Cell { return widgets.Cell{Text: r.Class} }),
		widgets.NumberColumn("links", 4, diagram.Good, func(r row) int { return r.links }),
		widgets.NumberColumn("bytes", 6, diagram.Plain, func(r row) int { return r.bytes }),
	)}
	l.table.Remember(p.Arrangement(), "aot.classes")
	l.table.OnSelect = func(r row) { l.show(r.LinkItem) }
	l.table.Menu = func(r row) []*fyne.MenuItem { return p.MenuItems(p.allLinksOf(r.LinkItem)...) }
	return l
}

func (l *classList) list() fyne.CanvasObject { return l.table }
func (l *classList) step(rows int)           { l.table.Step(rows) }

func (l *classList) prepare(cache *aot.Cache) func() {
	var rows []*classRow
	byAsset := map[aot.AssetID]*classRow{}
	if m := cache.Map; m != nil {
		for id := range aot.AssetID(len(m.Assets)) {
			class := m.ClassOf(id)
			if class == aot.NoAsset {
				continue
			}
			if byAsset[class] == nil {
				byAsset[class] = &classRow{LinkItem: cachefig.LinkItem{Asset: class, Class: m.Assets[class].Name}, links: -1}
				rows = append(rows, byAsset[class])
			}
			byAsset[class].bytes += int(m.Assets[id].Size)
		}
	}
	for _, pool := range cache.Pools {
		row := byAsset[pool.Class]
		if row == nil {
			row = &classRow{LinkItem: cachefig.LinkItem{Asset: aot.NoAsset, Class: pool.Holder}, bytes: -1}
			rows = append(rows, row)
		}
		row.Pool, row.links = pool, pool.Links()
	}
	// The main class comes first, then the program's other classes, and arrays last.
	references, main := cache.References(), new(aot.Pool)
	if references != nil {
		main = cmp.Or(references.Main, main)
	}
	rank := func(r *classRow) int {
		return slices.Index([]bool{r.Pool == main, !jvm.InJDK(r.Class) && !strings.HasPrefix(r.Class, "["), jvm.InJDK(r.Class), true}, true)
	}
	slices.SortStableFunc(rows, func(a, b *classRow) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Class, b.Class)) })
	return func() {
		l.all, l.references = rows, references
		l.table.SetRows(nil)
	}
}

func (l *classList) missing() []report.Block {
	if len(l.all) > 0 {
		return nil
	}
	return lacking("These files list no classes", howToMap)
}

func (l *classList) narrow(pattern jvm.Pattern) {
	rows := slices.DeleteFunc(slices.Clone(l.all), func(r *classRow) bool { return !pattern.Match(r.Class) })
	l.table.SetRows(rows)
	l.pane.Count.Set(words.CountOf(len(rows), len(l.all), "class"))
}

func (l *classList) filter(pattern jvm.Pattern) {
	l.narrow(pattern)
	if row, ok := l.table.SelectedOrFirst(); ok {
		l.show(row.LinkItem)
		return
	}
	// Whoever looks for a class that isn't there wants to know why.
	blocks := []report.Block{report.Headline("No class in the cache matches")}
	for _, exclusion := range l.pane.cache.Exclusions {
		if pattern.Match(exclusion.Class) && len(blocks) < 40 {
			link := l.pane.link(exclusion.Class+" was left out: "+exclusion.Reason, report.Excluded(exclusion.Class))
			blocks = append(blocks, report.Prose(link.Label).Linked(link.To))
		}
	}
	if len(blocks) == 1 {
		blocks = append(blocks, report.Prose(l.pane.cache.Why(strings.TrimSpace(l.pane.search.Text)).Explanation))
	}
	l.pane.Explain(blocks...)
}

func (l *classList) reveal(id aot.AssetID, class string) {
	l.narrow(jvm.Pattern{})
	if row, ok := l.table.Select(func(r *classRow) bool { return r.Asset == id && (id != aot.NoAsset || r.Class == class) }); ok {
		l.show(row.LinkItem)
	} else {
		l.show(cachefig.LinkItem{Asset: aot.NoAsset, Class: class})
	}
}
