package inlining

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

func (p *Pane) treeLink(site jit.Site) report.Link {
	return report.Link{Label: "Show this call in the tree of " + words.CompileID(site.Compilation), To: report.At(report.InliningView, p.trees.rowOf(site.Compilation).place(site.Path))}
}

// targetOf returns the method that a compilation calls at a path or, for no path, the one that it compiled.
func targetOf(row *compilationRow, path jit.Path) jit.Target {
	if site, ok := row.Site(path); ok {
		return site.Call.Target()
	}
	return (&jit.Call{Callee: cmp.Or(row.Method, &jvm.Method{}), Size: int32(row.BytecodeSize)}).Target()
}

// linksOf returns where to go from a compilation, or from its call at a path.
func (p *Pane) linksOf(row *compilationRow, path jit.Path) []report.Link {
	if row.Method == nil && len(path) == 0 {
		return nil
	}
	spot := report.CompilationSpot(row.Compilation)
	if site, ok := row.Site(path); ok {
		spot = report.SiteSpot(site)
	}
	links := p.ShowIn(spot)
	if target := targetOf(row, path); slices.ContainsFunc(p.callers.all, func(callee *calleeRow) bool { return callee.Target == target }) {
		links = append(links, report.Link{Label: "Show everywhere it was inlined or refused", To: report.At(report.InliningView, report.Callee(target))})
	}
	return links
}

// compilationLinks returns links to the latest compilations of a method, but for one.
func (p *Pane) compilationLinks(target jit.Target, except *compilationRow) []report.Link {
	const most = 4
	var links []report.Link
	for _, row := range slices.Backward(p.trees.all) {
		if len(links) < most && row != except && row.Tree != nil && row.Method != nil && row.Method.Same(target.Method) &&
			(target.Size <= 0 || int(target.Size) == row.BytecodeSize) {
			label := words.CompileID(row.Compilation) + " " + words.Kind(row.Compilation)
			links = append(links, report.Link{Label: label, To: report.At(report.InliningView, row.place(nil))})
		}
	}
	return links
}

// compilationBlocks lists the compilationLinks.
func (p *Pane) compilationBlocks(target jit.Target, except *compilationRow) []report.Block {
	return report.Section("Its latest compilations", lists.Map(p.compilationLinks(target, except), report.Link.Block)...)
}

// placeOf returns the subject that shows a spot best: its call, its method's hottest or last tree, or the calls of
// its method. The shares may be nil.
func placeOf(log *jit.Log, shares *profile.Shares, spot report.Spot) any {
	named := func(c *jit.Compilation) bool {
		return c.Tree != nil && c.ID != jit.Unknown && spot.Names(c.ID, c.Method)
	}
	var most int64
	for _, c := range log.Compilations {
		if shares != nil && named(c) {
			most = max(most, shares.Compilation(c).Total)
		}
	}
	for _, c := range slices.Backward(log.Compilations) {
		if named(c) && (shares == nil || shares.Compilation(c).Total == most) {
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
			return report.Compilation{ID: c.ID, Path: path}
		}
	}
	if spot.ID != jit.Unknown || spot.Method == nil {
		return nil
	}
	for _, c := range log.Compilations {
		for _, call := range c.Tree.All() {
			if call.Callee.Same(*spot.Method) {
				return report.Callee(call.Target())
			}
		}
	}
	return nil
}
