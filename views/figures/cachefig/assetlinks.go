package cachefig

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// mostNeighbours bounds the assets drawn beside one, since a common symbol has thousands.
const mostNeighbours = 60

// Referrers draws what points at an asset or a class: the pools whose entries link to it or to its members, and
// for other kinds of asset the pointers in the map.
func Referrers(cache *aot.Cache, subject LinkItem, opts LinkOptions) LinkDiagram {
	return drawLinks(opts, func(opts LinkOptions) LinkDiagram { return referrers(cache, subject, opts) })
}

func referrers(cache *aot.Cache, subject LinkItem, opts LinkOptions) LinkDiagram {
	d := newAssetDrawing(cache, subject, opts)
	links := 0
	if m := cache.Map; subject.Asset == aot.NoAsset || slices.Contains([]aot.Type{aot.Class, aot.Method, aot.Object}, m.Assets[subject.Asset].Type) {
		links = d.holders(subject)
	}
	if subject.Asset != aot.NoAsset && cache.Map.Pointers != nil && (links == 0 || cache.Map.Assets[subject.Asset].Type == aot.Object) {
		d.neighbours(0, figures.RootKey, subject.Asset, cache.Map.Pointers.In)
	}
	drawn := d.finish("What points at "+d.name, words.Count(links, "constant-pool link"))
	for i := range drawn.Scene.Edges {
		slices.Reverse(drawn.Scene.Edges[i].Points)
	}
	return drawn
}

// Pointees draws what an asset that has no constant pool points at.
func Pointees(cache *aot.Cache, subject LinkItem, opts LinkOptions) LinkDiagram {
	return drawLinks(opts, func(opts LinkOptions) LinkDiagram {
		d := newAssetDrawing(cache, subject, opts)
		if subject.Asset != aot.NoAsset && cache.Map.Pointers != nil {
			d.neighbours(0, figures.RootKey, subject.Asset, cache.Map.Pointers.Out)
		}
		return d.finish("What "+d.name+" points at", "pointers in the map")
	})
}

type assetDrawing struct {
	figures.Tree
	cache *aot.Cache
	opts  LinkOptions
	name  string
	items map[diagram.Key]LinkItem
}

var pointerEdge = diagram.Edge{Tone: diagram.Routine, Arrow: true}

func newAssetDrawing(cache *aot.Cache, subject LinkItem, opts LinkOptions) *assetDrawing {
	d := &assetDrawing{cache: cache, opts: opts, name: subject.Class, items: map[diagram.Key]LinkItem{figures.RootKey: subject}}
	box := diagram.Box{Tip: subject.Class, Lines: []diagram.Line{{{Text: opts.medium.Fit(words.ShortClass(subject.Class), figures.MaxName), Bold: true}}}}
	if subject.Asset != aot.NoAsset {
		asset := &cache.Map.Assets[subject.Asset]
		box, d.name = d.assetBox(subject.Asset), opts.medium.Shorten(string(asset.Type)+" "+cmp.Or(asset.Name, words.Address(asset.Address)), 100)
	}
	box.Key, box.Style = figures.RootKey, figures.SubjectStyle
	d.Add(diagram.NoBox, box, diagram.Edge{})
	return d
}

func (d *assetDrawing) finish(title, subtitle string) LinkDiagram {
	scene := d.Scene()
	scene.Title, scene.Subtitle = title, subtitle
	scene.Legend = figures.LegendFor(scene.Boxes, []diagram.LegendEntry{
		{Label: "class with links", Style: targetClassStyle}, {Label: "archived entry", Style: slotStyles[aot.Archived]}, {Label: "asset", Style: figures.ContextStyle},
	})
	return LinkDiagram{Scene: scene, Items: d.items}
}

func (d *assetDrawing) assetBox(id aot.AssetID) diagram.Box {
	asset, name := &d.cache.Map.Assets[id], words.AssetName(d.cache.Map, id)
	return diagram.Box{Style: figures.ContextStyle, Tip: name, Lines: []diagram.Line{
		{{Text: d.opts.medium.Fit(cmp.Or(name, words.Address(asset.Address)), figures.MaxName), Bold: true}},
		diagram.Text(string(asset.Type)+" · "+words.Bytes(int64(asset.Size)), diagram.Routine),
	}}
}

// neighbours hangs an asset's pointers, in or out, below its box, and theirs below those that were opened.
func (d *assetDrawing) neighbours(parent int, key diagram.Key, id aot.AssetID, next func(aot.AssetID) []aot.AssetID) {
	shown := 0
	for _, other := range next(id) {
		asset := &d.cache.Map.Assets[other]
		if key == figures.RootKey && !d.opts.Search.Match(string(asset.Type)+" "+asset.Name+" "+asset.Detail) {
			continue
		}
		if shown++; shown > mostNeighbours {
			continue
		}
		box := d.assetBox(other)
		box.Key = key + diagram.Key(fmt.Sprintf("/%d", other))
		switch further := len(next(other)); {
		case further > 0 && d.opts.Opened[box.Key]:
			box.Fold = diagram.Unfolded
		case further > 0:
			box.Fold, box.Lines[1] = diagram.Folded, append(box.Lines[1], d.opts.medium.Folded(further, "pointer"))
		}
		d.items[box.Key] = LinkItem{Asset: other}
		if index := d.Add(parent, box, pointerEdge); box.Fold == diagram.Unfolded {
			d.neighbours(index, box.Key, other, next)
		}
	}
	if shown > mostNeighbours {
		more := diagram.Text("and "+words.Number(shown-mostNeighbours)+" more", diagram.Routine)
		if d.opts.medium == figures.Screen {
			more[0].Text += "; search to narrow"
		}
		d.Add(parent, diagram.Label(diagram.Rect{}, more), diagram.Edge{Tone: diagram.Routine, Stroke: diagram.Dotted})
	}
}

// holders hangs the classes that link to the subject below its box, and returns the number of links.
func (d *assetDrawing) holders(subject LinkItem) (links int) {
	type holder struct {
		pool  *aot.Pool
		slots []*aot.Slot
	}
	var holders []holder
	for _, pool := range d.cache.Pools {
		h := holder{pool: pool}
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; d.leadsTo(slot, subject) && d.opts.shows(pool.Holder, slot) {
				h.slots = append(h.slots, slot)
			}
		}
		if links += len(h.slots); len(h.slots) > 0 {
			holders = append(holders, h)
		}
	}
	slices.SortStableFunc(holders, func(a, b holder) int { return len(b.slots) - len(a.slots) })
	for i, h := range holders {
		box := diagram.Box{Key: figures.RootKey + diagram.Key(fmt.Sprintf("<%d", i)), Style: targetClassStyle, Tip: h.pool.Holder, Lines: []diagram.Line{
			{{Text: d.opts.medium.Fit(words.ShortClass(h.pool.Holder), targetChars), Bold: true}, {Text: " · " + words.Count(len(h.slots), "link"), Tone: diagram.Routine}},
		}}
		// In a small picture the slots start out open, and opening a holder toggles it.
		box.Fold = diagram.Folded
		if small := d.opts.Bundle == 0 || links <= d.opts.Bundle/2; small != d.opts.Opened[box.Key] {
			box.Fold = diagram.Unfolded
		}
		d.items[box.Key] = LinkItem{Pool: h.pool, Asset: h.pool.Class, Class: h.pool.Holder}
		index := d.Add(0, box, diagram.Edge{Tone: diagram.Good, Arrow: true})
		for _, slot := range h.slots {
			if box.Fold == diagram.Unfolded {
				d.items[slotKey(box.Key, slot)] = LinkItem{Pool: h.pool, Slot: slot, Asset: aot.NoAsset}
				d.Add(index, diagram.Box{Key: slotKey(box.Key, slot), Style: slotStyles[aot.Archived], Lines: []diagram.Line{slotLine(slot, d.opts.medium)}}, diagram.Edge{Tone: diagram.Routine})
			}
		}
	}
	return links
}

func (d *assetDrawing) leadsTo(slot *aot.Slot, subject LinkItem) bool {
	switch {
	case slot.State != aot.Archived:
		return false
	case subject.Asset == aot.NoAsset:
		return slot.Class == subject.Class
	}
	return slot.Target == subject.Asset || slot.Mirror == subject.Asset || slot.Lambda == subject.Asset ||
		slot.Kind <= aot.IndyEntry && d.cache.Map.ClassOf(slot.Target) == subject.Asset
}
