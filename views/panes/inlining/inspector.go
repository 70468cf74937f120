package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/inlinereport"
)

func (p *Pane) inspectSite(site jit.Site) {
	var links []report.Link
	var marks inlinefig.Marks
	if p.mode() == p.trees {
		links, marks = p.linksOf(p.trees.current, site.Path), p.trees.marks[inlinefig.CallKey(site.Path)]
	} else {
		links = append([]report.Link{p.treeLink(site)}, p.ShowIn(report.SiteSpot(site))...)
	}
	blocks, lines := inlinereport.Call(site, p.run.VM, p.library, p.shares, links)
	p.Inspect(slices.Concat(blocks, inlinereport.Marks(site.Compilation, marks, p.library), p.compilationBlocks(site.Call.Target(), p.trees.rowOf(site.Compilation))), lines...)
}

func (p *Pane) inspectCompilation(row *compilationRow) {
	marks := inlinereport.Marks(row.Compilation, p.trees.marks[figures.RootKey], p.library)
	p.Inspect(slices.Concat(inlinereport.Compilation(row.Compilation, p.shares), report.GoTo(p.linksOf(row, nil)...), marks, p.compilationBlocks(targetOf(row, nil), row)), row.At)
}

func (p *Pane) inspectCallee(row *calleeRow, groups []inlinefig.CallerGroup) {
	blocks := inlinereport.Callee(row.Target, row.Tally, int(row.Size), p.shares)
	lines := lists.Map(groups[:min(len(groups), source.MaxEvidence)], func(group inlinefig.CallerGroup) source.Pos { return group.Sites[0].Call.Final().At })
	links := p.ShowIn(report.Spot{ID: jit.Unknown, Method: &row.Target.Method})
	p.Inspect(slices.Concat(blocks, report.GoTo(links...), p.compilationBlocks(row.Target, nil)), lines...)
}
