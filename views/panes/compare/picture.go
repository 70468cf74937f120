package compare

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/words"
)

// drawing is what the picture of a change is made from. A cache's change has no compilations.
type drawing struct {
	change        *compare.Change
	before, after *jit.Compilation
	vms           inlinefig.VMs
	sites         []inlinefig.PairedSite
}

func newDrawing(change *compare.Change) drawing {
	vms := inlinefig.VMs{Before: change.OldRun.VM, After: change.NewRun.VM}
	before, after := change.Old.Compilation, change.New.Compilation
	return drawing{change, before, after, vms, inlinefig.PairedSites(before, after, vms)}
}

func (d drawing) isTree() bool { return d.before != nil || d.after != nil }

// covers reports whether a change belongs in the same picture.
func (d drawing) covers(c *compare.Change) bool {
	return d.change != nil && c.Old.Compilation == d.before && c.New.Compilation == d.after
}

// keyOf returns the box of a change that the drawing covers.
func (d drawing) keyOf(c *compare.Change) diagram.Key {
	switch {
	case !d.isTree():
		return packageKeyOf(c)
	case len(c.New.Path) > 0:
		return inlinefig.CallKey(c.New.Path)
	}
	for _, site := range d.sites {
		if len(c.Old.Path) > 0 && slices.Equal(site.Before.Path, c.Old.Path) {
			return site.Key()
		}
	}
	return figures.RootKey
}

// standsFor reports whether picking a box means a change.
func (d drawing) standsFor(key diagram.Key, c *compare.Change) bool {
	return d.covers(c) && (d.isTree() || c.Kind == compare.PackageSizeChanged) && d.keyOf(c) == key
}

// site returns the call in a box. For any other box, it holds the two compilations alone.
func (d drawing) site(key diagram.Key) inlinefig.PairedSite {
	if i := slices.IndexFunc(d.sites, func(site inlinefig.PairedSite) bool { return site.Key() == key }); i >= 0 {
		return d.sites[i]
	}
	return inlinefig.PairedSite{Before: jit.Site{Compilation: d.before}, After: jit.Site{Compilation: d.after}}
}

// focus is what an inspector or a menu is about: a place in the two trees, and its change or nil.
type focus struct {
	inlinefig.PairedSite
	change         *compare.Change
	oldRun, newRun *analysis.Run
}

func (d drawing) focus() focus {
	return focus{d.site(d.keyOf(d.change)), d.change, d.change.OldRun, d.change.NewRun}
}

func (p *Pane) focusAt(key diagram.Key) focus {
	if d := p.picture.drawing; d.isTree() && key != "" && key != d.keyOf(d.change) {
		return focus{d.site(key), nil, d.change.OldRun, d.change.NewRun}
	}
	return p.picture.focus()
}

// picture shows a change: in its method's two trees, or in the chart of a cache's packages.
type picture struct {
	drawing
	report  *compare.Report
	library *classes.Library
	key     diagram.Key
	folded  map[diagram.Key]bool
	picked  func(diagram.Key)
	canvas  *canvas.Canvas
}

func newPicture(on *canvas.Canvas, picked func(diagram.Key)) *picture {
	p := &picture{picked: picked, canvas: on}
	p.canvas.OnSelect, p.canvas.OnFold, p.canvas.OnActivate = p.pick, p.toggleFold, p.toggleFold
	return p
}

// draw shows a change of a report, or nothing. The viewport and the folds stay if the picture is the same.
func (p *picture) draw(change *compare.Change, report *compare.Report) {
	switch {
	case change == nil:
		p.drawing, p.key = drawing{}, ""
		p.canvas.ShowScene(nil, "")
		return
	case p.covers(change) && p.report == report:
		p.change, p.key = change, p.keyOf(change)
		p.unfoldToSelected()
		return
	}
	p.drawing, p.report, p.folded = newDrawing(change), report, map[diagram.Key]bool{}
	p.key = p.keyOf(change)
	p.unfoldAbove()
	p.canvas.ShowScene(p.scene(), p.key)
	p.canvas.Select(p.key)
}

func (p *picture) scene() *diagram.Scene {
	notes := words.ComparedJVMNotes("Before", p.vms.Before, "After", p.vms.After)
	if p.isTree() {
		return inlinefig.TreeChanges(p.before, p.after, inlinefig.TreeChangeOptions{Folded: p.folded, VMs: p.vms, Library: p.library}).WithNotes(notes)
	}
	return cachefig.Changes(*p.report).WithNotes(notes)
}

func (p *picture) unfoldAbove() {
	for _, key := range p.site(p.key).Within {
		p.folded[key] = false
	}
}

// unfoldToSelected selects the picked box, and brings it out from under any folds.
func (p *picture) unfoldToSelected() {
	if p.isTree() {
		p.unfoldAbove()
		p.canvas.Update(p.scene(), p.canvas.Selected())
	}
	p.canvas.Select(p.key)
}

func (p *picture) reveal(key diagram.Key) {
	p.key = key
	p.unfoldToSelected()
	p.picked(key)
}

func (p *picture) pick(key diagram.Key) {
	p.key = key
	p.picked(key)
}

func (p *picture) toggleFold(key diagram.Key) {
	scene := p.canvas.Scene()
	if scene == nil {
		return
	}
	if i := scene.Find(key); i != diagram.NoBox && scene.Boxes[i].Fold != diagram.NoFold {
		p.folded[key] = scene.Boxes[i].Fold == diagram.Unfolded
		p.canvas.Update(p.scene(), key)
		p.canvas.Select(key)
		p.pick(key)
	}
}
