// Package code is the view that answers "what code came out, what was left to the interpreter, and is it the same as
// that other code?". It is part of the Hotlens program, not of its public interface.
package code

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// The tabs over the list, and over the picture.
const (
	listingsTab, mutantsTab                    = 0, 1
	asListing, asBlocks, asLoops, asComparison = 0, 1, 2, 3
)

// Glyph is the view's icon.
//
//go:embed glyph.svg
var Glyph []byte

// Pane is the Code view.
type Pane struct {
	*views.Frame
	ws     *analysis.Workspace
	run    *analysis.Run
	shares *profile.Shares

	// code is the listing on show, and selected one of its instructions or asm.Unknown.
	code     *asm.Code
	selected int
	// blocksOf is the code that the canvas holds.
	blocksOf           *asm.Code
	loading, layingOut views.Task

	listings   *widgets.Table[*asm.Listing]
	listing    *listing
	loops      *loops
	comparison *comparison
	mutants    *mutants

	listTabs, formTabs *widgets.Choice
	filter, search     *widgets.Search
	att                *widgets.Chip
}

// New returns the pane, with no run.
func New(host views.Host) *Pane {
	p := &Pane{Frame: views.NewFrame(host)}
	p.listings = p.newListingTable()
	p.listings.Remember(p.Arrangement(), "code.listings")
	p.listing, p.comparison, p.mutants = newListing(p), newComparison(p), newMutants(p)
	p.loops = newLoops(p)
	p.listings.OnSelect = func(l *asm.Listing) { p.open(l, nil, nil) }
	p.Canvas.OnSelect = func(key diagram.Key) { p.pick(codefig.InstructionAt(key)) }
	p.Canvas.OnActivate = func(diagram.Key) { p.formTabs.Press(asListing) }
	p.Canvas.Menu = func(key diagram.Key) []*fyne.MenuItem {
		return p.MenuItems(p.linksOf(codefig.InstructionAt(key))...)
	}

	p.listTabs = widgets.NewChoice(p.refilter, "Listings", "Mutants")
	p.filter = widgets.NewSearch("Filter by method or id, * for any text", p.refilter)
	p.filter.OnStep = func(by int) {
		[]func(int){listingsTab: p.listings.Step, mutantsTab: p.mutants.table.Step}[p.listTabs.Selected()](by)
	}

	p.formTabs = widgets.NewChoice(p.turnForm, "Listing", "Blocks", "Loops", "Compare")
	p.search = widgets.NewSearch("Search code", p.listing.find)
	p.search.OnStep = p.listing.step
	p.att = widgets.NewToggle("AT&T syntax", false, func() {
		p.blocksOf = nil
		p.listing.find()
		p.turnForm()
	})
	p.Arrange(views.Layout{
		Name: "code", Filters: []fyne.CanvasObject{p.listTabs, p.filter}, List: p.listings,
		Tools: []fyne.CanvasObject{p.formTabs, widgets.Wide(150, p.search), p.att}, Picture: p.listing.content,
		Searches: []*widgets.Search{p.filter, p.search},
	})
	p.NoData.Set(views.NoData("No compiled code in this run",
		report.Prose("From JDK 17 on, no hsdis is needed: the JVM prints hex, and Hotlens disassembles it. Save the program's standard output, or add -XX:+LogCompilation."),
		report.Heading("One method, with a scope on most instructions"),
		report.Command("-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -XX:CompileCommand=print,MyClass::myMethod"),
		report.Heading("C2's own notation, on a debug JVM"), report.Command("-XX:CompileCommand=PrintOptoAssembly,MyClass::myMethod"),
	)...)
	return p
}

func (p *Pane) newListingTable() *widgets.Table[*asm.Listing] {
	type row = *asm.Listing
	cpu, total := views.CompilationColumns(&p.shares, p.compilationOf)
	table := widgets.NewTable(
		// Narrower than other lists' names: a method has many listings, which only the tier and the id tell apart.
		widgets.TextColumn("method", 20, 1, func(l row) widgets.Cell {
			cell := widgets.Cell{Text: words.ListingSubject(l, words.JavaName), Full: words.ListingSubject(l, words.FullJavaName)}
			if l.Region != nil && len(l.Region.Shares) > 0 {
				cell.Text, cell.Share = fmt.Sprintf("%.0f%% %s", 100*l.Region.Shares[0], cell.Text), float32(l.Region.Shares[0])
			}
			return cell
		}), cpu,
		widgets.TextColumn("tier", 6, 0, func(l row) widgets.Cell { return widgets.Cell{Text: words.ShortKind(words.ListingCompilation(l))} }).AsOptional(),
		widgets.NumberColumn("id", 5, diagram.Routine, func(l row) int { return l.ID }),
		widgets.TextColumn("form", 8, 0, func(l row) widgets.Cell { return widgets.Cell{Text: l.Form.String(), Tone: diagram.Routine} }).AsOptional(), total,
	)
	table.Empty = "No listing matches."
	return table
}

// compilationOf returns nil for a listing that the logs have no compilation for.
func (p *Pane) compilationOf(l *asm.Listing) *jit.Compilation {
	if l.ID == asm.Unknown {
		return nil
	}
	return p.run.JIT.ByID(l.ID)
}

// Prepare implements views.Pane.
func (p *Pane) Prepare(ws *analysis.Workspace, run *analysis.Run) func(views.Arrival) {
	shares := run.Shares()
	return func(arrival views.Arrival) {
		views.SortByCPU(p.listings, p.shares, shares, "")
		p.shares = shares
		if arrival == views.Grown && p.carryOver(ws, run) {
			return
		}
		p.loading.Cancel()
		p.layingOut.Cancel()
		p.ws, p.run = ws, run
		p.show(nil, nil)
		p.mutants.reset()
		p.listings.SetRows(nil)
		p.filter.Clear()
		p.listTabs.Select(listingsTab)
		p.refilter()
		p.ShowData(p.HasData(nil, run))
	}
}

// HasData implements views.Pane.
func (*Pane) HasData(_ *analysis.Workspace, run *analysis.Run) bool { return len(run.Listings) > 0 }

// Knows implements views.Pane.
func (*Pane) Knows(_ *analysis.Workspace, run *analysis.Run, spot report.Spot) bool {
	return listingOf(run, spot) != nil
}

// Subject implements views.Pane.
func (p *Pane) Subject() any {
	if p.code == nil {
		return nil
	}
	return report.Instruction{Listing: slices.Index(p.run.Listings, p.code.Listing), Index: p.selected, Loop: p.loops.described != nil}
}

// Reveal implements views.Pane.
func (p *Pane) Reveal(subject any) {
	switch subject := subject.(type) {
	case report.Spot:
		p.revealSpot(subject)
	case report.InstructionIndex:
		p.pick(int(subject))
	case report.LoopAround:
		p.revealLoop(int(subject))
	case report.Instruction:
		if subject.Listing >= 0 && subject.Listing < len(p.run.Listings) {
			p.revealListing(p.run.Listings[subject.Listing], func() {
				if p.pick(subject.Index); subject.Loop {
					p.revealLoop(subject.Index)
				}
			})
		}
	}
}

func (p *Pane) revealLoop(instruction int) {
	p.pick(instruction)
	p.formTabs.Select(asLoops)
	p.turnForm()
}

func (p *Pane) revealListing(l *asm.Listing, then func()) {
	p.filter.Clear()
	p.listTabs.Select(listingsTab)
	p.narrow()
	p.listings.SelectRow(l)
	if p.formTabs.Selected() == asComparison {
		p.formTabs.Select(asListing)
	}
	p.open(l, nil, then)
}

// Scene implements views.Pane. A listing is exported as its blocks.
func (p *Pane) Scene() *diagram.Scene {
	if p.formTabs.Selected() == asComparison {
		return p.comparison.scene()
	}
	return p.Canvas.Scene()
}

func (p *Pane) narrow() []*asm.Listing {
	query := views.NewQuery(p.filter.Text)
	rows := lists.Filter(p.run.Listings, func(l *asm.Listing) bool {
		return query.Match(words.ListingSubject(l, words.FullName)) || query.MatchesCompilation(l.ID, nil)
	})
	p.ShowList(p.listings)
	// Where a run has several forms, nothing else tells the listings of one compilation apart.
	p.listings.HideByDefault("form", !slices.ContainsFunc(p.run.Listings, func(l *asm.Listing) bool { return l.Form != p.run.Listings[0].Form }))
	p.listings.SetRows(rows)
	p.Count.Set(words.CountOf(len(rows), len(p.run.Listings), "listing"))
	return rows
}

func (p *Pane) refilter() {
	if p.listTabs.Selected() == mutantsTab {
		p.ShowList(p.mutants.content)
		p.mutants.refresh()
		return
	}
	rows := p.narrow()
	if _, ok := p.listings.Selected(); !ok && len(rows) > 0 {
		p.listings.SelectRow(p.defaultListing(rows))
	}
	if l, ok := p.listings.Selected(); ok && (p.code == nil || p.code.Listing != l) {
		p.open(l, nil, nil)
	}
}

// defaultListing returns the listing to look at first: the one in which the JVM died, the hottest region or code, or the
// biggest of the highest tier as far as the log tells.
func (p *Pane) defaultListing(listings []*asm.Listing) *asm.Listing {
	size := func(l *asm.Listing) int {
		if c := p.run.JIT.ByID(l.ID); c != nil {
			return c.CodeSize
		}
		return jit.Unknown
	}
	samples := func(l *asm.Listing) int64 {
		if p.shares == nil {
			return 0
		}
		return p.shares.Compilation(p.compilationOf(l)).Self
	}
	if i := slices.IndexFunc(listings, func(l *asm.Listing) bool { return l.CrashPC != 0 }); i >= 0 {
		return listings[i]
	}
	best := asm.Representatives(listings)
	if len(best) == 0 || listings[0].Region != nil {
		return listings[0]
	}
	return slices.MaxFunc(best, func(a, b *asm.Listing) int {
		return cmp.Or(cmp.Compare(samples(a), samples(b)), cmp.Compare(a.Tier, b.Tier), cmp.Compare(size(a), size(b)))
	})
}

// open loads a listing in the background and shows it. Other, if set, is the one to compare it with.
func (p *Pane) open(l, other *asm.Listing, then func()) {
	p.loading.Start(p, "Reading "+words.ListingName(l), func(ctx context.Context) (func(), error) {
		code, err := l.Load(ctx)
		return func() {
			if p.show(code, other); then != nil {
				then()
			}
		}, err
	})
}

func (p *Pane) show(code *asm.Code, other *asm.Listing) {
	// The rows point into the old code, and any refresh below can draw them.
	p.loops.reset()
	p.listing.table.SetRows(nil)
	p.code, p.selected, p.blocksOf = code, asm.Unknown, nil
	p.Canvas.ShowScene(nil, "")
	widgets.SetVisible(p.att, code != nil && slices.ContainsFunc(code.Instructions, func(in asm.Instruction) bool { return in.ATT != "" }))
	p.Toolbar.Refresh()
	p.listing.reset()
	p.comparison.reset(other)
	p.inspect()
	p.turnForm()
	if code != nil && code.Listing.CrashPC != 0 {
		p.pick(code.CrashIndex())
	}
}

func (p *Pane) turnForm() {
	form := p.formTabs.Selected()
	p.ShowPicture([]fyne.CanvasObject{asListing: p.listing.content, asBlocks: p.Canvas, asLoops: p.loops.content, asComparison: p.comparison.content}[form])
	if form == asLoops {
		p.loops.content.Refresh() // it takes the listing back from the other tab
		if p.code != nil {
			p.loops.refresh()
		}
	}
	switch {
	case p.code == nil:
	case form == asComparison:
		p.comparison.refresh()
	case p.blocksOf != p.code || p.layingOut.Abandoned():
		p.drawBlocks()
	}
}

func (p *Pane) drawBlocks() {
	code, att := p.code, p.att.On()
	p.blocksOf = code
	p.layingOut.Start(p, "Laying out "+words.Count(len(code.Blocks), "block"), func(ctx context.Context) (func(), error) {
		scene, err := codefig.Blocks(ctx, code, att, figures.Screen)
		return func() {
			if p.blocksOf != nil && p.blocksOf == p.code {
				p.Canvas.ShowScene(scene, codefig.BlockKey(code, max(p.selected, code.PrologueEnd())))
				p.Canvas.Select(codefig.BlockKey(code, p.selected))
				p.listing.markHits()
			}
		}, err
	})
}

// pick selects an instruction, or none, in the listing and the diagram alike.
func (p *Pane) pick(instruction int) {
	if p.code == nil || instruction >= len(p.code.Instructions) {
		return
	}
	p.selected, p.loops.described = instruction, nil
	p.listing.reveal(instruction)
	p.Canvas.Select(codefig.BlockKey(p.code, instruction))
	p.inspect()
}
