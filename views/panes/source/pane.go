// Package source is the view that shows a method's source, bytecode and machine code side by side, with what
// the compiler did in the margins. It is part of the Hotlens program, not of its public interface.
package source

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// The tabs over the list, which are there only with a profile.
const compilationsTab, methodsTab, linesTab = 0, 1, 2

// Pane is the Source view.
type Pane struct {
	*views.Frame
	library *classes.Library
	catalog *catalog
	shares  *profile.Shares

	listTabs             *widgets.Choice
	hotMethods, hotLines *widgets.Table[*hotRow]

	// body is the method on show, or nil, and pending is where the user asked to go while that is being read.
	body     *body
	selected selection
	pending  *report.Spot
	reading  views.Task

	list     *widgets.Table[*jit.Compilation]
	source   *widgets.Table[int]
	bytecode *widgets.Table[bytecodeRow]
	machine  *widgets.Table[int]

	filter                                         *widgets.Search
	sourceHint, bytecodeHint, machineHint          *widgets.Caption
	sourceCaption, bytecodeCaption, machineCaption *widgets.Caption
	columns                                        widgets.Deck
	filled                                         filled
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{
		Frame: views.NewFrame(host), catalog: &catalog{},
		sourceHint: widgets.NewCaption(), bytecodeHint: widgets.NewCaption(), machineHint: widgets.NewCaption(),
		sourceCaption: widgets.NewCaption(), bytecodeCaption: widgets.NewCaption(), machineCaption: widgets.NewCaption(),
	}
	p.list, p.hotMethods, p.hotLines = newCompilationTable(&p.shares), p.newHotTable("method"), p.newHotTable("line")
	p.source, p.bytecode, p.machine = p.newSourceTable(), p.newBytecodeTable(), p.newMachineTable()
	p.list.Remember(p.Arrangement(), "source.compilations")
	p.source.Remember(p.Arrangement(), "source.lines")
	p.bytecode.Remember(p.Arrangement(), "source.bytecode")
	p.machine.Remember(p.Arrangement(), "source.machine")
	p.list.OnSelect = func(c *jit.Compilation) { p.open(c, nil, nil) }
	p.list.Menu = func(c *jit.Compilation) []*fyne.MenuItem {
		return p.MenuItems(p.ShowIn(report.CompilationSpot(c))...)
	}
	p.filter = widgets.NewSearch("Filter by method or id", p.refilter)
	p.filter.OnStep = func(by int) {
		[]func(int){compilationsTab: p.list.Step, methodsTab: p.hotMethods.Step, linesTab: p.hotLines.Step}[p.listTabs.Selected()](by)
	}
	p.listTabs = widgets.NewChoice(p.turnList, "Code", "Methods", "Hot lines")
	p.listTabs.Hide()

	p.columns = widgets.NewDeck(p.bytecode)
	p.Arrange(views.Layout{
		Name: "source", ListShare: 0.19, Filters: []fyne.CanvasObject{p.listTabs, p.filter}, List: p.list,
		Picture: p.columns.Container, WidePicture: true, Searches: []*widgets.Search{p.filter},
	})
	p.NoData.Set(absence(&analysis.Workspace{})...)
	return p
}

func absence(ws *analysis.Workspace) []report.Block {
	if !ws.Library.Empty() {
		return []report.Block{
			report.Headline("No compilations in this run"),
			report.Prose("The classes and sources are loaded. Drop a log of the JIT or a profile beside them."), report.Command(views.LogCompilationFlags),
		}
	}
	return views.NoData("No classes or sources",
		report.Prose("Drop jars, class folders, source folders or a JDK's src.zip beside a log of the JIT or a profile, to see a method's source, bytecode and machine code side by side."),
		report.Prose("Class files are only read. They are never loaded or run."),
	)
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	catalog := newCatalog(ws.Library, run)
	ws.Library.Scan()
	return func(arrival views.Arrival) {
		p.reading.Cancel()
		before := p.shares
		p.library, p.catalog, p.shares = ws.Library, catalog, catalog.shares
		views.SortByCPU(p.list, before, p.shares, "")
		widgets.SetVisible(p.listTabs, p.shares != nil)
		if len(catalog.hot.methods) == 0 {
			p.listTabs.Select(compilationsTab)
		} else if arrival == views.Fresh || before == nil {
			p.listTabs.Select(methodsTab)
		}
		if arrival == views.Fresh {
			p.pending = nil
			p.filter.Clear()
			p.show(nil)
		}
		p.ShowData(p.HasData(ws, run))
		switch {
		case !p.ShowsData():
			p.NoData.Set(absence(ws)...)
		case p.pending != nil:
			p.Reveal(*p.pending)
		case p.body != nil:
			p.reread()
		default:
			p.refilter()
		}
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(ws *analysis.Workspace, run *analysis.Run) bool {
	if slices.ContainsFunc(run.Graphs, embedsBytecodes) {
		return true
	}
	// A finding on a huge method leads here even without a log. Prepare has made the scan.
	return !ws.Library.Empty() && (len(run.JIT.Compilations)+len(run.Listings) > 0 || run.Profile != nil && len(run.Profile.CPU.Samples) > 0 || len(ws.Library.Scan().Huge) > 0)
}

// Knows implements views.Pane.
func (p *Pane) Knows(ws *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	method := spot.Method
	if len(spot.Frames) > 0 {
		method = spot.Frames[0].Method
	}
	embedded := slices.ContainsFunc(run.Graphs, func(c *ir.Compilation) bool {
		return embedsBytecodes(c) && (spot.Names(c.ID, c.Method) || len(spot.Frames) > 0 && spot.Frames[len(spot.Frames)-1].Method == c.Method)
	})
	return method != nil && p.HasData(ws, run) && (embedded || ws.Library.Has(method.Class))
}

// Subject implements views.Pane.
func (p *Pane) Subject() any {
	switch {
	case p.pending != nil:
		return *p.pending
	case p.body == nil:
		return nil
	}
	return p.body.spot(p.body.anchor(p.selected))
}

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	if call, ok := subject.(report.InlinedCall); ok && p.body != nil {
		p.open(p.body.Compilation, append([]jit.Frame{{Method: call.Callee, BCI: jit.Unknown}}, p.body.frames(call.BCI)...), nil)
	}
	spot, ok := subject.(report.Spot)
	if !ok || p.library.Empty() && len(p.catalog.graphs) == 0 {
		return
	}
	c, frames := p.catalog.find(spot)
	if c == nil {
		return
	}
	if !p.passes(jvm.NewPattern(p.filter.Text), c) {
		p.filter.Clear()
	}
	p.narrow()
	p.list.SelectRow(c)
	p.open(c, frames, nil)
}

func (p *Pane) passes(pattern jvm.Pattern, c *jit.Compilation) bool {
	return pattern.MatchesAll() || pattern.Match(words.FullName(c.Method)) || p.filter.Text == strconv.Itoa(c.ID)
}

func (p *Pane) narrow() {
	pattern, all := jvm.NewPattern(p.filter.Text), p.catalog.listed
	rows := slices.DeleteFunc(slices.Clone(all), func(c *jit.Compilation) bool { return !p.passes(pattern, c) })
	p.list.Empty = "No compilation matches."
	if len(all) == 0 {
		p.list.Empty = "No compiled method of this run is among the classes and sources."
	}
	p.list.SetRows(rows)
	p.Count.Set(words.CountOf(len(rows), len(all), "compilation"))
	p.narrowHot(p.hotMethods, p.catalog.hot.methods, "method")
	p.narrowHot(p.hotLines, p.catalog.hot.lines, "line")
	p.ShowList([]fyne.CanvasObject{compilationsTab: p.list, methodsTab: p.hotMethods, linesTab: p.hotLines}[p.listTabs.Selected()])
}

// turnList starts the hot lines from the top, since they are there to be gone through.
func (p *Pane) turnList() {
	p.hotLines.SelectRow(nil)
	p.refilter()
}

func (p *Pane) refilter() {
	p.narrow()
	if hot := p.hotList(); hot != nil {
		if _, ok := hot.Selected(); !ok {
			// Code that was printed fills all three columns.
			hot.Step(1 + max(0, slices.IndexFunc(hot.Rows(), func(r *hotRow) bool { return p.catalog.listings[r.frame.Code] != nil })))
		}
	} else if _, ok := p.list.Selected(); !ok && len(p.list.Rows()) > 0 {
		c := p.catalog.defaultCompilation(p.list.Rows())
		p.list.SelectRow(c)
		p.open(c, nil, nil)
	}
}

// open shows the method of a chain's innermost frame, or the compiled one if there are no frames. It selects that
// frame's bytecode, unless then picks something else.
func (p *Pane) open(c *jit.Compilation, frames []jit.Frame, then func()) {
	spot := report.CompilationSpot(c, frames...)
	p.pending = &spot
	p.read(c, spot.Frames, func(b *body) {
		p.pending = nil
		p.show(b)
		if len(frames) > 0 && frames[0].BCI != jit.Unknown {
			p.pick(b.atBytecode(frames[0].BCI))
		} else {
			p.pick(b.defaultSelection())
		}
		if then != nil {
			then()
		}
	})
}

// reread moves the method on show to a grown run, and leaves all else as it is.
func (p *Pane) reread() {
	c, frames := p.catalog.find(p.body.spot(jit.Unknown))
	restoreList := p.list.Keep()
	p.narrow()
	p.list.SelectRow(c)
	restoreList()
	p.read(c, frames, func(b *body) {
		selected, restore := p.selected, p.Keep(p.source, p.bytecode, p.machine)
		p.show(b)
		if _, shown := slices.BinarySearch(b.instructions, selected.instruction); !shown {
			selected.instruction = jit.Unknown
		}
		p.pick(selected)
		restore()
	})
}

func (p *Pane) read(c *jit.Compilation, frames []jit.Frame, done func(*body)) {
	var whole *compiled
	if p.body != nil && p.body.Compilation == c && p.body.listing == p.catalog.listings[c] && p.body.graphs == p.catalog.graphs[c] {
		whole = p.body.compiled
	}
	library, listing, graphs, vm, shares := p.library, p.catalog.listings[c], p.catalog.graphs[c], p.catalog.vm, p.shares
	p.reading.Start(p, "Reading "+words.ShortName(c.Method), func(ctx context.Context) (func(), error) {
		if whole == nil {
			whole = readCompiled(ctx, library, vm, c, listing, graphs)
		}
		b := readBody(library, shares, whole, frames)
		return func() { done(b) }, ctx.Err()
	})
}

// show fills the three columns, with nothing selected.
func (p *Pane) show(b *body) {
	p.source.SetRows(nil)
	p.bytecode.SetRows(nil)
	p.machine.SetRows(nil)
	p.body, p.selected = b, nothing
	p.showBreadcrumbs()
	p.fillSource()
	p.fillBytecode()
	p.fillMachine()
	p.arrangeColumns()
	if b == nil {
		p.Clear()
	}
}

// showBreadcrumbs shows the inlining chain, outermost first, with each caller as the way back to its call.
func (p *Pane) showBreadcrumbs() {
	var crumbs []fyne.CanvasObject
	if b := p.body; b != nil {
		chain := b.frames(jit.Unknown)
		for i, frame := range slices.Backward(chain) {
			label := words.ShortName(frame.Method)
			if i > 0 {
				if _, line, ok := strings.Cut(p.library.FrameLine(b.Compilation, chain[i:]), ":"); ok {
					label += ":" + line + " ›"
				} else {
					label = words.FrameText(frame) + " ›"
				}
			}
			if i == len(chain)-1 && b.ID != jit.Unknown {
				label = words.CompileID(b.Compilation) + " " + words.ShortKind(b.Compilation) + "  " + label
			}
			crumb := widgets.NewChip(label, func() { p.open(b.Compilation, chain[i:], nil) })
			crumb.SetOn(i == 0)
			crumbs = append(crumbs, crumb)
		}
	}
	p.SetTools(crumbs...)
}
