package aotcache

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// The tabs over a link diagram.
const outwards, inwards, why = 0, 1, 2

// maxSlots is how many slots a diagram shows one by one before it bundles them by target.
const maxSlots = 60

// linkPicture draws the links of a class or an asset, for both of their lists.
type linkPicture struct {
	pane *Pane
	// references is nil if there are no constant pools.
	references *aot.References

	direction          *widgets.Choice
	search             *widgets.Search
	searchBox          fyne.CanvasObject
	byIndex, linksOnly *widgets.Chip
	grow               *widgets.Chip

	current cachefig.LinkItem
	opened  map[diagram.Key]bool
	drawn   cachefig.LinkDiagram
}

func newLinkPicture(p *Pane) *linkPicture {
	l := &linkPicture{pane: p}
	l.direction = widgets.NewChoice(l.redraw, "Links out", "Links in", "Why cached")
	l.search = widgets.NewSearch("Search entries", l.redraw)
	l.search.OnStep = p.Canvas.Step
	l.searchBox = widgets.Wide(130, l.search)
	l.byIndex = widgets.NewToggle("Index order", false, l.redraw)
	l.linksOnly = widgets.NewToggle("Archived only", false, l.redraw)
	l.grow = widgets.NewChip("Grow a level", l.growLevel)
	l.clear()
	return l
}

func (l *linkPicture) controls() []fyne.CanvasObject {
	return []fyne.CanvasObject{l.direction, l.searchBox, l.byIndex, l.linksOnly, l.grow}
}

// arrange shows the controls that apply to the picture, or none if it is not on show.
func (l *linkPicture) arrange(onShow bool) {
	for _, control := range l.controls() {
		widgets.SetVisible(control, onShow && (control == l.direction || l.direction.Selected() != why))
	}
	l.pane.Toolbar.Refresh()
}

func (l *linkPicture) clear() {
	l.current, l.drawn = cachefig.LinkItem{Asset: aot.NoAsset}, cachefig.LinkDiagram{}
	l.direction.Select(outwards)
}

func (l *linkPicture) show(item cachefig.LinkItem) {
	if item != l.current {
		l.search.Clear()
	}
	l.current = item
	l.redraw()
}

func (l *linkPicture) redraw() {
	l.opened = map[diagram.Key]bool{}
	l.arrange(true)
	l.build()
	l.pane.draw(l.drawn.Scene, figures.RootKey)
	if len(l.drawn.Scene.Boxes) == 1 {
		l.pane.Canvas.SetRemark(l.whyAlone())
	}
	l.pick(figures.RootKey)
}

func (l *linkPicture) whyAlone() string {
	switch m := l.pane.cache.Map; {
	case l.search.Text != "" || l.linksOnly.On():
		return "Nothing passes the filters."
	case m != nil && !m.HasHex && len(l.pane.cache.Pools) == 0:
		return "This map has no links. Write it with -Xlog:aot+map=trace, or add a log of -Xlog:aot+resolve=trace."
	case m != nil && !m.HasHex:
		return "The resolve log has no links here. -Xlog:aot+map=trace would show every pointer."
	case l.direction.Selected() != outwards:
		return "No links lead here. “Links out” shows the other direction."
	}
	return "No links lead from here. “Links in” shows the other direction."
}

func (l *linkPicture) build() {
	options := cachefig.LinkOptions{
		ByIndex: l.byIndex.On(), LinksOnly: l.linksOnly.On(), Search: jvm.NewPattern(l.search.Text), Bundle: maxSlots, Opened: l.opened,
	}
	switch reach := l.reach(l.current); {
	case reach != nil:
		l.drawn = cachefig.ReachChain(*reach, l.pane.classOf(l.current))
	case l.direction.Selected() != outwards:
		l.drawn = cachefig.Referrers(l.pane.cache, l.current, options)
	case l.current.Pool != nil:
		l.drawn = cachefig.PoolLinks(l.pane.cache, l.current.Pool, options)
	default:
		l.drawn = cachefig.Pointees(l.pane.cache, l.current, options)
	}
}

// reach returns how the pools lead to an item's class, or nil unless that is asked for and can be told.
func (l *linkPicture) reach(item cachefig.LinkItem) *aot.Reach {
	if l.direction.Selected() != why || !l.canTellWhy(item) {
		return nil
	}
	return new(l.references.Reach(item.Class))
}

// canTellWhy reports whether there are pools, and the item's class is known to be cached.
func (l *linkPicture) canTellWhy(item cachefig.LinkItem) bool {
	return l.references != nil && item.Class != "" && (item.Asset != aot.NoAsset || item.Pool != nil)
}

func (p *Pane) isClass(item cachefig.LinkItem) bool {
	return item.Slot == nil && (item.Asset == aot.NoAsset || p.cache.Map.Assets[item.Asset].Type == aot.Class)
}

// classOf returns the class that an item is or belongs to.
func (p *Pane) classOf(item cachefig.LinkItem) cachefig.LinkItem {
	if item.Asset == aot.NoAsset {
		return item
	}
	return p.item(p.cache.Map.ClassOf(item.Asset))
}

func (l *linkPicture) toggle(key diagram.Key) {
	l.opened[key] = !l.opened[key]
	l.build()
	l.pane.Canvas.Update(l.drawn.Scene, key)
}

// growLevel opens the selected box or, if that has nothing to open, every box that is folded.
func (l *linkPicture) growLevel() {
	const maxBoxes = 5000
	scene, selected := l.drawn.Scene, l.pane.Canvas.Selected()
	if scene == nil {
		return
	}
	if i := scene.Find(selected); i != diagram.NoBox && scene.Boxes[i].Fold == diagram.Folded {
		l.toggle(selected)
		return
	}
	if len(scene.Boxes) > maxBoxes {
		l.pane.Say("The diagram is too big to grow everywhere. Select a box to grow that one.")
		return
	}
	for _, box := range scene.Boxes {
		if box.Fold == diagram.Folded {
			l.opened[box.Key] = !l.opened[box.Key]
		}
	}
	l.build()
	l.pane.Canvas.Update(l.drawn.Scene, selected)
}

func (l *linkPicture) pick(key diagram.Key) {
	l.pane.Canvas.Select(key)
	item, ok := l.drawn.Items[key]
	// A pool's title stands for its class, but the list may have picked the pool's own asset.
	isSubject := key == figures.RootKey && l.reach(l.current) == nil
	if !ok || isSubject || item.Slot == nil && item.Asset == aot.NoAsset && item.Class == "" {
		item = l.current
	}
	l.pane.inspect(item)
}

// activate follows a link, or opens a bundle.
func (l *linkPicture) activate(key diagram.Key) {
	item, ok := l.drawn.Items[key]
	switch {
	case !ok:
	case cachefig.IsBundle(key):
		l.toggle(key)
	case item.Slot != nil && l.direction.Selected() != outwards:
		l.pane.Go(report.At(report.AOTCacheView, cachereport.Subject(l.pane.cache.Map, item.Pool.Class, item.Pool.Holder)))
	default:
		if links := l.pane.linksOf(item); len(links) > 0 {
			l.pane.Go(links[0].To)
		}
	}
}

func (l *linkPicture) subject() any {
	if l.drawn.Scene == nil {
		return nil
	}
	place := cachereport.Subject(l.pane.cache.Map, l.current.Asset, l.current.Class)
	place.Reverse, place.Why = l.direction.Selected() == inwards, l.direction.Selected() == why
	return place
}

// item returns an asset as a diagram's subject, with the pool that it is or has.
func (p *Pane) item(id aot.AssetID) cachefig.LinkItem {
	m := p.cache.Map
	item := cachefig.LinkItem{Asset: id}
	if class := m.ClassOf(id); class != aot.NoAsset {
		item.Class = m.Assets[class].Name
		if slices.Contains([]aot.Type{aot.Class, aot.ConstantPool, aot.ConstantPoolCache}, m.Assets[id].Type) {
			item.Pool = cachefig.PoolOf(p.cache, class, "")
		}
	}
	return item
}

func (p *Pane) revealAsset(place report.Asset) {
	id := aot.NoAsset
	if m := p.cache.Map; m != nil {
		id = aot.AssetID(slices.IndexFunc(m.Assets, func(a aot.Asset) bool {
			return place.Line != 0 && a.At.Offset == place.Line || place.Line == 0 && a.Type == aot.Class && a.Name == place.Class
		}))
	}
	p.links.direction.Select(outwards)
	if place.Reverse {
		p.links.direction.Select(inwards)
	} else if place.Why {
		p.links.direction.Select(why)
	}
	if id == aot.NoAsset || p.cache.Map.Assets[id].Type == aot.Class {
		p.turnTo(classesTab)
		p.classes.reveal(id, place.Class)
	} else {
		p.turnTo(assetsTab)
		p.assets.reveal(id)
	}
}

// linksOf returns where to go from a box. The first is what a double-click follows.
func (p *Pane) linksOf(item cachefig.LinkItem) []report.Link {
	if slot := item.Slot; slot != nil {
		if slot.State != aot.Archived {
			return p.classLinks(slot.Class)
		}
		item = cachefig.LinkItem{Asset: slot.Target, Class: slot.Class}
	}
	if item.Asset == aot.NoAsset && item.Class == "" {
		return nil
	}
	out, name := cachereport.Subject(p.cache.Map, item.Asset, item.Class), words.ShortClass(item.Class)
	if item.Asset != aot.NoAsset {
		name = diagram.Shorten(words.AssetName(p.cache.Map, item.Asset), 40)
		if p.cache.Map.Assets[item.Asset].Name == "" {
			name = "this asset"
		}
	}
	in := out
	in.Reverse = true
	links := []report.Link{p.link("What "+name+" points at", out), p.link("What points at "+name, in)}
	if p.isClass(item) && p.links.canTellWhy(item) && p.links.direction.Selected() != why {
		out.Why = true
		links = append(links, p.link("Why "+name+" is in the cache", out))
	}
	if item.Asset != aot.NoAsset && p.cache.Map.Assets[item.Asset].Type == aot.Method {
		if class := p.cache.Map.ClassOf(item.Asset); class != aot.NoAsset {
			pool := p.link("The constant pool of "+words.AssetName(p.cache.Map, class), cachereport.Subject(p.cache.Map, class, ""))
			links = append([]report.Link{pool}, links[1], links[0])
		}
	}
	return links
}

// classLinks leads to a class by its name: to why it was excluded, or else to its pool.
func (p *Pane) classLinks(class string) []report.Link {
	switch {
	case class == "":
		return nil
	case slices.ContainsFunc(p.cache.Exclusions, func(e aot.Exclusion) bool { return e.Class == class }):
		return []report.Link{p.link("Why "+words.ShortClass(class)+" is not in the cache", report.Excluded(class))}
	}
	return []report.Link{p.link("The class "+words.ShortClass(class), report.Asset{Class: class})}
}

const listedReferrers = 30

func (p *Pane) inspect(item cachefig.LinkItem) {
	blocks, line := cachereport.Item(p.cache, item, p.allLinksOf(item))
	if reach := p.links.reach(item); reach != nil && p.isClass(item) {
		blocks = slices.Concat(report.Named(words.ShortClass(item.Class), item.Class),
			cachereport.Referrers(p.cache.Map, *reach, listedReferrers), report.GoTo(p.allLinksOf(item)...))
	}
	p.Inspect(blocks, line)
}

func (p *Pane) inspectVerdict(verdict aot.Verdict, more ...source.Pos) {
	blocks, lines := cachereport.Exclusion(verdict)
	p.Inspect(blocks, append(more, lines...)...)
}
