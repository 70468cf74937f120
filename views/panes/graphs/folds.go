package graphs

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// holderKey returns the key of the box that stands for a node of the drawn graph: its own, or one that it is folded into.
func (d *drawing) holderKey(node int32) diagram.Key {
	if holders := d.picture.Holders; holders != nil && holders[node] != "" {
		return holders[node]
	}
	return graphfig.NodeKey(&d.graph.Nodes[node])
}

// toggleFold unfolds a box, a loop or an inlined method where it is, or folds it again.
func (p *Pane) toggleFold(key diagram.Key) {
	s, folded := &p.settings, p.drawn.picture.Folded[key]
	switch id := p.idOf(key); {
	case graphfig.IsUnit(key):
		// Whatever is selected or pinned would hold it open.
		p.selected, s.pinned, s.open = "", nil, maps.Collect(maps.All(s.open))
		s.open[key] = folded
	case folded:
		p.selected, s.unfolded = id, append(slices.Clip(s.unfolded), id)
	default:
		p.selected, s.unfolded = id, without(s.unfolded, id)
	}
	p.anchor = key
	p.redraw(keepAnchor)
}

func without(list []string, item string) []string {
	return lists.Filter(list, func(other string) bool { return other != item })
}

func (p *Pane) foldItems(key diagram.Key) []*fyne.MenuItem {
	folded, can := p.drawn.picture.Folded[key]
	if !can {
		return nil
	}
	label := "Fold"
	if folded {
		label = "Unfold"
	}
	return []*fyne.MenuItem{fyne.NewMenuItem(label, func() { p.toggleFold(key) })}
}

func (p *Pane) hideItems(node *ir.Node) []*fyne.MenuItem {
	if p.form.Selected() == blocksForm {
		return nil
	}
	hide := func(list *[]string, item string) func() {
		return p.change(keepViewport, func(s *settings) {
			p.selected, s.pinned, *list = "", nil, append(slices.Clip(*list), item)
		})
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Hide this node", hide(&p.settings.hiddenIDs, node.ID)),
		fyne.NewMenuItem("Hide every "+node.Name, hide(&p.settings.hiddenNames, node.Name)),
	}
}

// hiddenItems lists what has been hidden, each to be ticked and so shown again.
func (p *Pane) hiddenItems() (items []*fyne.MenuItem) {
	for _, name := range p.settings.hiddenNames {
		items = append(items, widgets.Tick("Every "+name, false, p.change(keepSelectedNode, func(s *settings) { s.hiddenNames = without(s.hiddenNames, name) })))
	}
	for _, id := range p.settings.hiddenIDs {
		if node := p.node(id); node != ir.Unknown {
			items = append(items, widgets.Tick(words.NodeName(&p.drawn.graph.Nodes[node]), false,
				p.change(keepSelectedNode, func(s *settings) { s.hiddenIDs = without(s.hiddenIDs, id) })))
		}
	}
	return items
}
