package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures"
)

func (p *Pane) treeLink(site jit.Site) views.Link {
	return views.Link{Label: "Show this call in the tree of " + figures.CompileID(site.Compilation), Follow: p.goTo(p.trees.rowOf(site.Compilation).place(site.Path))}
}

// linksOf returns where to go from a compilation, or from its call at a path.
func (p *Pane) linksOf(row *compilationRow, path jit.Path) []views.Link {
	if row.Method == nil && len(path) == 0 {
		return nil
	}
	root := jit.Call{Callee: row.Method, Size: int32(row.BytecodeSize)}
	call := &root
	if site, ok := row.Site(path); ok {
		call = site.Call
	}
	var links []views.Link
	if len(path) == 0 && row.ID != jit.Unknown {
		links = append(links, views.LinkTo(p.host, "Show in Lifecycle", views.Lifecycle, views.Version{ID: row.ID}))
	}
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
			label := "Show its compilation " + figures.CompileID(row.Compilation) + " (" + figures.Kind(row.Compilation) + ")"
			links = append(links, views.Link{Label: label, Follow: p.goTo(row.place(nil))})
		}
	}
	return links
}
