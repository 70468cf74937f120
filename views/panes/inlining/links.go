package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/words"
)

func (p *Pane) treeLink(site jit.Site) views.Link {
	return views.Link{Label: "Show this call in the tree of " + words.CompileID(site.Compilation), Follow: p.goTo(p.trees.rowOf(site.Compilation).place(site.Path))}
}

// linksOf returns where to go from a compilation, or from its call at a path.
func (p *Pane) linksOf(row *compilationRow, path jit.Path) []views.Link {
	if row.Method == nil && len(path) == 0 {
		return nil
	}
	root := jit.Call{Callee: row.Method, Size: int32(row.BytecodeSize)}
	call, spot := &root, views.CompilationSpot(row.Compilation)
	if site, ok := row.Site(path); ok {
		call, spot = site.Call, views.SiteSpot(site)
	}
	links := p.host.ShowIn(spot)
	if target := call.Target(); slices.ContainsFunc(p.callers.all, func(callee *calleeRow) bool { return callee.Target == target }) {
		links = append(links, views.Link{Label: "Show everywhere it was inlined or refused", Follow: p.goTo(views.Callee(target))})
	}
	return append(links, p.compilationLinks(call.Target(), row)...)
}

// compilationLinks returns links to the latest compilations of a method, but for one.
func (p *Pane) compilationLinks(target jit.Target, except *compilationRow) []views.Link {
	const most = 6
	var links []views.Link
	for _, row := range slices.Backward(p.trees.all) {
		if len(links) < most && row != except && row.Tree != nil && row.Method != nil && row.Method.Same(target.Method) &&
			(target.Size <= 0 || int(target.Size) == row.BytecodeSize) {
			label := "Show its compilation " + words.CompileID(row.Compilation) + " (" + words.Kind(row.Compilation) + ")"
			links = append(links, views.Link{Label: label, Follow: p.goTo(row.place(nil))})
		}
	}
	return links
}

// placeOf returns the subject that shows a spot best: its call, its method's last tree, or the calls of its method.
func placeOf(log *jit.Log, spot views.Spot) any {
	for _, c := range slices.Backward(log.Compilations) {
		if c.Tree != nil && c.ID != jit.Unknown && spot.Names(c.ID, c.Method) {
			path, _ := c.LocateCall(spot.Frames)
			// A bimorphic site has two calls, and the spot's method tells which.
			for len(path) > 0 && spot.Method != nil {
				site, _ := c.Site(path)
				next, ok := c.Site(append(slices.Clone(path[:len(path)-1]), path[len(path)-1]+1))
				if site.Call.Callee.Same(*spot.Method) || !ok || next.Call.BCI != site.Call.BCI {
					break
				}
				path = next.Path
			}
			return views.Compilation{ID: c.ID, Path: path}
		}
	}
	if spot.ID != jit.Unknown || spot.Method == nil {
		return nil
	}
	for _, c := range log.Compilations {
		for _, call := range c.Tree.All() {
			if call.Callee.Same(*spot.Method) {
				return views.Callee(call.Target())
			}
		}
	}
	return nil
}
