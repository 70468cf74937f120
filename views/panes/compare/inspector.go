package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// inspect describes a box of the picture, or the report alone if there is no picture.
func (p *Pane) inspect(key diagram.Key) {
	if p.picture.change == nil {
		p.Inspector.Set(p.reportBlocks()...)
		p.Excerpt.Set()
		return
	}
	f := p.focusAt(key)
	before, after := f.lines()
	p.Inspector.Set(slices.Concat(
		f.headBlocks(),
		p.sideBlocks("Before", p.runs.before().VM, f.Before, before),
		p.sideBlocks("After", p.runs.after().VM, f.After, after),
		report.GoTo(p.links(f)...),
		p.reportBlocks(),
	)...)
	p.Excerpt.Whose = func(at source.Pos) string {
		if at == after {
			return "After"
		}
		return "Before"
	}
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
	before, after := words.ChangeSides(c)
	blocks = append(blocks, report.Callout(c.Kind.Title(), "Before: "+before+". After: "+after+".", effectLooks[c.Effect].tone))
	if c.Minor {
		blocks = append(blocks, report.Prose("A change like this seldom matters.").Toned(diagram.Routine))
	}
	if c.Callee != nil {
		blocks = append(blocks, report.Field("Compiled in", words.ShortName(c.Method)))
		if len(f.Within) > 0 {
			blocks = append(blocks, report.Field("Called by", words.ShortName(cmp.Or(f.After.Caller, f.Before.Caller))))
		}
	}
	return blocks
}

// sideBlocks says what one run did with a call or a method.
func (p *Pane) sideBlocks(heading string, vm jvm.VM, site jit.Site, at source.Pos) []report.Block {
	var blocks []report.Block
	if trap := trapAt(site.Compilation, at); trap != nil {
		meaning, _ := jit.ExplainTrap(trap.Reason)
		blocks = append(blocks, report.Callout("Trap: "+trap.Reason, meaning, diagram.Caution))
	} else if site.Call != nil {
		blocks = callBlocks(site, vm)
	}
	if c := site.Compilation; c != nil {
		blocks = append(blocks, report.Field("Compilation", words.CompileID(c)+" "+words.Kind(c)))
		if c.CodeSize != jit.Unknown {
			blocks = append(blocks, report.Field("Native code", words.Count(c.CodeSize, "byte")))
		}
		if c.Tree != nil && c.Tree.Uncertain != "" {
			blocks = append(blocks, report.Callout("Uncertain tree", c.Tree.Uncertain, diagram.Caution))
		}
	}
	if at.Valid() {
		blocks = append(blocks, report.Prose("Show its line in the log").Linked(report.Evidence(at)))
	}
	if len(blocks) == 0 {
		return nil
	}
	return slices.Insert(blocks, 0, report.Heading(heading))
}

// trapAt returns the trap of a compilation that fired on a line of the log, or nil.
func trapAt(c *jit.Compilation, at source.Pos) *jit.FiredTrap {
	if c != nil {
		if i := slices.IndexFunc(c.Traps, func(trap jit.FiredTrap) bool { return trap.At == at }); i >= 0 {
			return &c.Traps[i]
		}
	}
	return nil
}

func callBlocks(site jit.Site, vm jvm.VM) []report.Block {
	call := site.Call
	verdict, tone := words.VerdictTitle(call, words.LookOf(call, site.Compilation.Compiler, vm))
	why, _ := jit.Explain(call.Reason(), site.Compilation.Compiler, vm)
	blocks := []report.Block{report.Callout(verdict, why.Meaning, tone)}
	for _, limit := range why.Limits {
		origin := "by default"
		if limit.Set {
			origin = "set for this run"
		}
		blocks = append(blocks, report.Prose(fmt.Sprintf("%s = %s, %s", limit.Flag, limit.Value, origin)))
	}
	blocks = append(blocks, report.Field("Callee", fmt.Sprintf("%s, at bci %d", words.CalleeSize(call.Size), call.BCI)))
	if call.Count >= 0 {
		blocks = append(blocks, report.Field("Profiled", words.Count(call.Count, "call")))
	}
	return blocks
}

// reportBlocks says how much was compared, and what was not.
func (p *Pane) reportBlocks() []report.Block {
	if p.report == nil {
		return nil
	}
	blocks := []report.Block{report.Heading("This comparison")}
	if len(p.report.Changes) == 0 {
		blocks[0] = report.Title(noChange(p.report))
	}
	if hasCompilations(p.runs.before()) && hasCompilations(p.runs.after()) {
		blocks = append(blocks, report.Prose("Both runs compiled "+words.Count(p.report.Compared, "method")+"."))
	}
	if hasCache(p.runs.before()) && hasCache(p.runs.after()) {
		blocks = append(blocks, report.Prose("The caches have "+words.Count(p.report.Classes, "class")+" in common."))
	}
	if changes := setupChanges(p.runs.before().VM, p.runs.after().VM); len(changes) > 0 {
		blocks = append(blocks, report.Prose("The run after was started differently:"), report.Code(strings.Join(changes, "\n")))
	}
	for _, caveat := range p.report.Caveats {
		blocks = append(blocks, report.Callout("", caveat, diagram.Caution))
	}
	return blocks
}

// links leads to the other views, in each of the two runs.
func (p *Pane) links(f focus) []report.Link {
	return slices.Concat(p.sideLinks("before", p.runs.before(), f.Before, f), p.sideLinks("after", p.runs.after(), f.After, f))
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
