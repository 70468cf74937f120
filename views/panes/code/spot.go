package code

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// listingOf returns the listing that shows a spot best, or nil.
func listingOf(run *analysis.Run, spot report.Spot) *asm.Listing {
	listings := lists.Filter(run.Listings, func(l *asm.Listing) bool { return spot.Names(l.ID, l.Method) })
	if len(listings) == 0 {
		return nil
	}
	return append(asm.Representatives(listings), listings[0])[0]
}

// linksOf returns the other views that know an instruction, or the listing if that is asm.Unknown.
func (p *Pane) linksOf(instruction int) []report.Link {
	if instruction == asm.Unknown {
		return p.linksOfScope(nil)
	}
	return p.linksOfScope(p.code.Instructions[instruction].Scope)
}

func (p *Pane) linksOfScope(scope []asm.Frame) []report.Link {
	if !slices.Contains(p.run.Listings, p.code.Listing) {
		return nil // it is a mutant's original, and the other views show another run
	}
	c := p.run.JIT.ByID(p.code.Listing.ID)
	if c == nil {
		c = words.ListingCompilation(p.code.Listing)
	}
	return p.ShowIn(report.CompilationSpot(c, report.Chain(scope)...))
}

// revealSpot marks the instructions of a spot's bytecode, and selects the first.
func (p *Pane) revealSpot(spot report.Spot) {
	l := listingOf(p.run, spot)
	if l == nil {
		return
	}
	p.revealListing(l, func() {
		if len(spot.Frames) == 0 {
			return
		}
		p.listing.mark(func(i int) bool { return spot.Covers(report.Chain(p.code.Instructions[i].Scope)) }, true)
		if p.listing.step(1); len(p.listing.hits) == 0 {
			p.Say("No instruction names that bytecode. With -XX:+DebugNonSafepoints, most do.")
		}
	})
}

// carryOver moves on to a grown run, and reports whether the listing on show is still in it.
func (p *Pane) carryOver(ws *analysis.Workspace, run *analysis.Run) bool {
	if p.code == nil || p.listTabs.Selected() == mutantsTab {
		return false
	}
	old := p.code
	i := slices.IndexFunc(run.Listings, func(l *asm.Listing) bool {
		return l.At.Offset == old.Listing.At.Offset && l.At.File.Path == old.Listing.At.File.Path
	})
	if i < 0 {
		return false
	}
	defer p.listings.Keep()()
	p.ws, p.run = ws, run
	p.mutants.reset()
	p.narrow()
	p.listings.SelectRow(run.Listings[i])
	p.loading.Start(p, "", func(ctx context.Context) (func(), error) {
		code, err := run.Listings[i].Load(ctx)
		return func() {
			if len(code.Instructions) != len(old.Instructions) {
				p.show(code, nil)
				return
			}
			// It is the same code, so the rows and the diagram stay, and only its positions in the log are replaced.
			defer p.Keep(p.comparison.table)()
			p.code, p.blocksOf = code, code
			p.comparison.reset(nil)
			p.turnForm()
			p.inspect()
		}, err
	})
	return true
}

// Search finds listings for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	for i, l := range run.Listings {
		if q.MatchesCompilation(l.ID, l.Method) {
			q.Add(views.Hit{Label: words.ListingName(l), Kind: l.Form.String() + " listing", Subject: report.Instruction{Listing: i, Index: asm.Unknown}})
		}
	}
}
