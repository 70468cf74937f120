package compare

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// inspect describes a box of the picture, or the report alone if there is no picture.
func (p *Pane) inspect(key diagram.Key) {
	if p.picture.change == nil {
		p.Inspect(slices.Concat(p.reportBlocks(), p.findings))
		return
	}
	f := p.focusAt(key)
	before, after := f.lines()
	p.Inspector.Set(slices.Concat(
		f.headBlocks(),
		changereport.Side("Before", f.oldRun.VM, f.Before, before, p.ws.Library),
		changereport.Side("After", f.newRun.VM, f.After, after, p.ws.Library),
		p.findings,
		report.GoTo(p.links(f)...),
		p.reportBlocks(),
	)...)
	p.Excerpt.Labels = map[source.Pos]string{before: "Before", after: "After"}
	p.Excerpt.Set(after, before)
}

// method returns the callee or else the compiled method, and nil for a cache's change.
func (f focus) method() *jvm.Method {
	if f.change != nil {
		return cmp.Or(f.change.Callee, f.change.Method)
	}
	if call := cmp.Or(f.After.Call, f.Before.Call); call != nil {
		return call.Callee
	}
	return cmp.Or(f.After.Compilation, f.Before.Compilation).Method
}

// lines returns where the two logs show the focus.
func (f focus) lines() (before, after source.Pos) {
	if f.change != nil {
		return f.change.Old.At, f.change.New.At
	}
	line := func(site jit.Site) source.Pos {
		switch {
		case site.Call != nil:
			return site.Call.Final().At
		case site.Compilation != nil && !f.isCall():
			return site.Compilation.At
		}
		return source.Pos{}
	}
	return line(f.Before), line(f.After)
}

func (f focus) isCall() bool { return f.Before.Call != nil || f.After.Call != nil }

func (f focus) headBlocks() []report.Block {
	c := f.change
	blocks := report.MethodTitle(f.method())
	switch {
	case c == nil && f.isCall():
		look := f.Look()
		return append(blocks, report.Callout("", words.Sentence(look.Word), look.Tone))
	case c == nil:
		return blocks
	case c.Kind == compare.PackageSizeChanged:
		blocks = report.Named(c.Name, "")
	case c.Method == nil:
		blocks = report.Named(jvm.SimpleName(c.Name), c.Name)
	}
	var caller *jvm.Method
	if len(f.Within) > 0 {
		caller = cmp.Or(f.After.Caller, f.Before.Caller)
	}
	return append(blocks, changereport.Verdict(c, caller)...)
}

// links leads to the other views, in each of the two runs.
func (p *Pane) links(f focus) []report.Link {
	return slices.Concat(p.sideLinks("before", f.oldRun, f.Before, f), p.sideLinks("after", f.newRun, f.After, f))
}

func (p *Pane) sideLinks(side string, run *analysis.Run, site jit.Site, f focus) []report.Link {
	var spot report.Spot
	switch {
	case site.Call != nil:
		spot = report.SiteSpot(site)
	case site.Compilation != nil:
		spot = report.CompilationSpot(site.Compilation)
	case f.method() != nil:
		spot = report.Spot{ID: jit.Unknown, Method: f.method()}
	case f.change != nil && f.change.Kind != compare.PackageSizeChanged:
		spot = report.Spot{ID: jit.Unknown, Class: f.change.Name}
	default:
		return nil
	}
	links := p.ShowInRun(run, spot)
	for i := range links {
		links[i].Label += " (" + side + ")"
	}
	return links
}

func (p *Pane) menu(f focus) []*fyne.MenuItem {
	items := p.MenuItems(p.links(f)...)
	if method := f.method(); method != nil {
		items = slices.Insert(items, 0, widgets.CopyItem("Copy method name", method.String()))
	}
	return items
}

func (p *Pane) reportBlocks() []report.Block {
	switch {
	case p.report == nil:
		return nil
	case p.outcome != nil && p.outcome.Clock == experiment.UnloggedTime:
		return report.Section("This comparison", report.Prose("The list is from the one logged run of each side."))
	case p.outcome != nil:
		return report.Section("This comparison", report.Prose("The list has the changes that hold across "+words.ExperimentRuns(p.outcome)+
			". The picture and the lines are from the first run of each side."))
	}
	return changereport.Summary(p.report, p.runs.before(), p.runs.after())
}
