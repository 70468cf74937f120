package aotcache

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

const everyType = "All types"

// assetList lists every asset, beside its links.
type assetList struct {
	tabList[aot.AssetID]
	*linkPicture
	assets []aot.Asset
	// bySize is all the assets, the biggest first, so that filtering needs no sorting.
	bySize []aot.AssetID
	// nameRanks is each asset's place in the order of names, which are too long to compare at every click.
	nameRanks []int32
	// shown is each asset's name in the list, by which it must be found too.
	shown   []string
	types   *widgets.Select
	inside  *widgets.Search
	content fyne.CanvasObject
}

func newAssetList(p *Pane) *assetList {
	l := &assetList{linkPicture: p.links}
	type row = aot.AssetID
	name := widgets.TextColumn("name", 22, 1, func(id row) widgets.Cell {
		cell := widgets.Cell{Text: l.shown[id], Full: l.assets[id].Name}
		if cell.Full == "" {
			cell.Tone = diagram.Routine
		}
		return cell
	})
	name.Compare = func(a, b row) int { return int(l.nameRanks[a] - l.nameRanks[b]) }
	size := widgets.NumberColumn("bytes", 6, diagram.Plain, func(id row) int { return int(l.assets[id].Size) })
	kind := widgets.TextColumn("type", 13, 0, func(id row) widgets.Cell { return widgets.Cell{Text: string(l.assets[id].Type), Tone: diagram.Routine} })
	kind.Compare = func(a, b row) int { return cmp.Compare(l.assets[a].Type, l.assets[b].Type) }
	l.tabList = newTabList(p, "assets",
		name, size, kind.AsOptional(),
		widgets.Column[row]{
			Title: "address", Chars: 14, Optional: true, Hidden: true,
			Cell: func(id row) widgets.Cell {
				return widgets.Cell{Text: words.Address(l.assets[id].Address), Tone: diagram.Routine}
			},
			Compare: func(a, b row) int { return cmp.Compare(l.assets[a].Address, l.assets[b].Address) },
		},
	)
	l.table.SortBy("bytes", true)
	l.table.Empty = "No asset passes the filters."
	l.table.OnSelect = func(id row) { l.show(p.item(id)) }
	l.table.Menu = func(id row) []*fyne.MenuItem { return p.MenuItems(p.allLinksOf(p.item(id))...) }
	l.types = widgets.NewSelect(func() { p.refilter() })
	l.inside = widgets.NewSearch("Package", p.refilter)
	l.inside.OnStep = l.table.Step
	l.content = widgets.Border(container.NewPadded(container.NewGridWithColumns(2, l.types, l.inside)), nil, nil, nil, l.table)
	return l
}

func (l *assetList) list() fyne.CanvasObject { return l.content }

func (l *assetList) prepare(cache *aot.Cache) func() {
	var assets []aot.Asset
	types := []string{everyType}
	if cache.Map != nil {
		assets = cache.Map.Assets
		for _, total := range cache.Map.Totals(nil) {
			types = append(types, string(total.Type))
		}
		slices.Sort(types[1:])
	}
	bySize, shown := make([]aot.AssetID, len(assets)), make([]string, len(assets))
	for i := range bySize {
		if bySize[i], shown[i] = aot.AssetID(i), words.AssetName(cache.Map, aot.AssetID(i)); assets[i].Name == "" {
			shown[i] = strings.TrimSpace(string(assets[i].Type) + " " + shown[i])
		}
	}
	slices.SortFunc(bySize, func(a, b aot.AssetID) int { return strings.Compare(assets[a].Name, assets[b].Name) })
	nameRanks := make([]int32, len(assets))
	for rank, id := range bySize {
		nameRanks[id] = int32(rank)
	}
	slices.SortFunc(bySize, func(a, b aot.AssetID) int {
		return cmp.Or(cmp.Compare(assets[b].Size, assets[a].Size), cmp.Compare(a, b))
	})
	return func() {
		l.reset(len(assets) > 0, "These files list no assets", howToMap)
		l.assets, l.bySize, l.nameRanks, l.shown, l.types.Options = assets, bySize, nameRanks, shown, types
		l.clearFilters()
	}
}

func (l *assetList) clearFilters() {
	l.types.Selected = everyType
	l.types.Refresh()
	l.inside.Clear()
}

func (l *assetList) narrow(pattern jvm.Pattern) {
	text, wantedPackage := strings.TrimSpace(l.pane.search.Text), strings.TrimSpace(l.inside.Text)
	rows := make([]aot.AssetID, 0, len(l.bySize))
	for _, id := range l.bySize {
		asset := &l.assets[id]
		if l.types.Selected != everyType && string(asset.Type) != l.types.Selected || wantedPackage != "" && !l.isInside(id, wantedPackage) {
			continue
		}
		if pattern.Match(asset.Name) || pattern.Match(asset.Detail) || pattern.Match(l.shown[id]) || isAddress(text, asset.Address) {
			rows = append(rows, id)
		}
	}
	l.table.SetRows(rows)
	l.pane.Count.Set(words.CountOf(len(rows), len(l.assets), "asset"))
}

// isAddress reports whether a filter is an address, with or without its leading zeros.
func isAddress(filter string, address uint64) bool {
	digits, ok := strings.CutPrefix(filter, "0x")
	return ok && strings.EqualFold("0x"+strings.TrimLeft(digits, "0"), words.Address(address))
}

// isInside reports whether an asset belongs to a class of a package, or of one below it.
func (l *assetList) isInside(id aot.AssetID, wanted string) bool {
	class := l.pane.cache.Map.ClassOf(id)
	return class != aot.NoAsset && strings.HasPrefix(jvm.Package(l.assets[class].Name), wanted)
}

func (l *assetList) filter(pattern jvm.Pattern) {
	l.narrow(pattern)
	if id, ok := l.table.SelectedOrFirst(); ok {
		l.show(l.pane.item(id))
	} else {
		l.pane.Explain(report.Headline("No asset passes the filters"))
	}
}

func (l *assetList) reveal(id aot.AssetID) {
	l.clearFilters()
	l.narrow(jvm.Pattern{})
	l.table.SelectRow(id)
	l.show(l.pane.item(id))
}
