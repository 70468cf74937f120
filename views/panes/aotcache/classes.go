package aotcache

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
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
	tabList[*classRow]
	*linkPicture
	all []*classRow
}

func newClassList(p *Pane) *classList {
	type row = *classRow
	l := &classList{linkPicture: p.links, tabList: newTabList(p, "classes",
		widgets.TextColumn("class", 20, 1, func(r row) widgets.Cell { return widgets.Cell{Text: r.Class} }),
		widgets.NumberColumn("links", 4, diagram.Good, func(r row) int { return r.links }),
		widgets.NumberColumn("bytes", 6, diagram.Plain, func(r row) int { return r.bytes }),
	)}
	l.table.OnSelect = func(r row) { l.show(r.LinkItem) }
	l.table.Menu = func(r row) []*fyne.MenuItem { return p.MenuItems(p.allLinksOf(r.LinkItem)...) }
	return l
}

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
		return slices.Index([]bool{r.Pool == main, !jvm.InRuntime(r.Class) && !strings.HasPrefix(r.Class, "["), jvm.InRuntime(r.Class), true}, true)
	}
	slices.SortStableFunc(rows, func(a, b *classRow) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Class, b.Class)) })
	return func() {
		l.all, l.references = rows, references
		l.reset(len(rows) > 0, "These files list no classes", howToMap)
	}
}

func (l *classList) narrow(pattern jvm.Pattern) {
	rows := lists.Filter(l.all, func(r *classRow) bool { return pattern.Match(r.Class) })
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
			blocks = append(blocks, l.pane.link(exclusion.Class+" was left out: "+exclusion.Reason, report.Excluded(exclusion.Class)).Block())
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
