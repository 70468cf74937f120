package aotcache

import (
	"cmp"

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

// sizeList lists the parts of one level of the cache, beside their treemap.
type sizeList struct {
	tabList[*aot.Usage]
	pane     *Pane
	root, at *aot.Usage
	up       *widgets.Chip
}

func newSizeList(p *Pane) *sizeList {
	l := &sizeList{pane: p}
	type row = *aot.Usage
	size := widgets.NumberColumn("size", 9, diagram.Plain, func(u row) int { return int(u.Bytes) })
	size.Cell = func(u row) widgets.Cell {
		return widgets.Cell{Text: words.Bytes(u.Bytes), Share: float32(u.Bytes) / float32(max(1, l.at.Bytes))}
	}
	l.tabList = newTabList(p, "size",
		widgets.TextColumn("part", 16, 1, func(u row) widgets.Cell { return widgets.Cell{Text: u.Name} }),
		size, widgets.NumberColumn("assets", 6, diagram.Routine, func(u row) int { return u.Assets }),
	)
	l.table.SortBy("size", true)
	l.table.OnSelect = func(u row) { l.pick(diagram.Key(u.Path)) }
	l.table.OnActivate = func(u row) { l.activate(diagram.Key(u.Path)) }
	l.up = widgets.NewChip("", func() {
		if l.at.Parent != nil {
			p.Go(report.At(report.AOTCacheView, report.Usage(l.at.Parent.Path)))
		}
	})
	return l
}

func (l *sizeList) prepare(cache *aot.Cache) func() {
	var root *aot.Usage
	if cache.Map != nil {
		root = cache.Map.Usage()
	}
	return func() {
		l.reset(root != nil, "Sizes need a map of the cache", howToMap)
		l.root, l.at = root, root
	}
}

func (l *sizeList) filter(pattern jvm.Pattern) {
	if l.at == nil {
		l.pane.Count.Set("")
		return
	}
	rows := lists.Filter(l.at.Children, func(u *aot.Usage) bool { return pattern.Match(u.Name) })
	l.table.SetRows(rows)
	l.pane.Count.Set(words.CountOf(len(rows), len(l.at.Children), "part") + " of " + l.at.Name)
	l.up.SetLabel("Double-click a part to look inside")
	if l.at.Parent != nil {
		l.up.SetLabel("‹ Up to " + diagram.Shorten(l.at.Parent.Name, 40))
	}
	l.pane.Toolbar.Refresh()
	// The treemap is made for the room that there is, so that it shows whole at 100%.
	room := l.pane.Canvas.Size().SubtractWidthHeight(40, 96).Max(fyne.NewSize(520, 360))
	l.pane.draw(cachefig.Treemap(l.pane.cache.Map, l.at, diagram.Size{W: room.Width, H: room.Height}), "")
	l.pick("")
}

func (l *sizeList) pick(key diagram.Key) {
	part := l.at.Find(string(key))
	if part == nil {
		part = l.at
	}
	l.pane.Canvas.Select(key)
	l.table.Select(func(u *aot.Usage) bool { return u == part || u == part.Parent })
	if part.Asset != aot.NoAsset {
		l.pane.inspect(l.pane.item(part.Asset))
		return
	}
	blocks := []report.Block{
		report.Title(part.FullName), report.Field("Size", words.Count(part.Bytes, "byte")),
		report.Field("Share", words.Percent(int(part.Bytes), int(l.root.Bytes))+" of all assets"), report.Field("Assets", words.Number(part.Assets)),
	}
	if len(part.Children) > 0 {
		blocks = append(blocks, report.Heading("Biggest parts"))
	}
	for _, child := range part.Children[:min(len(part.Children), maxParts)] {
		meter := report.Meter(child.Name, words.Bytes(child.Bytes), float32(child.Bytes)/float32(max(1, part.Bytes)))
		blocks = append(blocks, meter.Linked(placeInside(child)))
	}
	l.pane.Inspect(blocks, l.pane.cache.Map.At)
}

// activate drills into a part.
func (l *sizeList) activate(key diagram.Key) {
	if part := l.root.Find(string(key)); part != nil {
		l.pane.Go(placeInside(part))
	}
}

// placeInside returns the treemap of a part or, if it has no parts of its own, that of its parent.
func placeInside(part *aot.Usage) report.Place {
	if len(part.Children) == 0 && part.Parent != nil {
		part = part.Parent
	}
	return report.At(report.AOTCacheView, report.Usage(part.Path))
}

func (l *sizeList) subject() any {
	if l.at == nil {
		return report.Usage("")
	}
	return report.Usage(l.at.Path)
}

func (l *sizeList) reveal(path string) {
	if l.root != nil {
		l.at = cmp.Or(l.root.Find(path), l.root)
	}
	l.pane.refilter()
}

// maxParts bounds the list of parts in the inspector. The treemap has the rest.
const maxParts = 15
