package runreport

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Overview says what a run holds, and what to look at first.
func Overview(ws *analysis.Workspace, run *analysis.Run, opts findings.Options) []report.Block {
	headline := words.RunName(run)
	if len(ws.Runs) > 1 {
		headline += fmt.Sprintf(" (run %d; %d are open)", run.Index, len(ws.Runs))
	}
	_, cache := cacheBlocks(run.AOT)
	return slices.Concat([]report.Block{report.Headline(headline)}, Tiles(run), findingBlocks(run, opts), cache, graphBlocks(run), listingBlocks(run))
}

// Tiles gives the headline figures of a run's compilations and of its cache.
func Tiles(run *analysis.Run) (blocks []report.Block) {
	if len(run.JIT.Compilations) > 0 {
		blocks = append(blocks, countTiles(run.Counts(), run.JIT.Coverage()))
	}
	cacheTiles, _ := cacheBlocks(run.AOT)
	return append(blocks, cacheTiles...)
}

func tile(n int, label string) report.Tile {
	return report.Tile{Value: words.Number(n), Label: label}
}

func countTiles(counts analysis.Counts, covered jit.Coverage) report.Block {
	invalidations, traps := tile(counts.Invalidations, "invalidations"), tile(counts.TrapsFired, "traps logged")
	if counts.Invalidations == 0 && covered.Invalidations == jit.Unreported {
		invalidations = report.Tile{Value: "unknown", Label: "invalidations"}
	}
	if counts.TrapsFired == 0 && covered.Traps == jit.Unreported {
		traps = report.Tile{Value: "unknown", Label: "traps"}
	}
	return report.Tiles(
		tile(counts.Compilations, "compilations"), tile(counts.Installed, "installed"), tile(counts.CallSites, "call sites"),
		invalidations, traps,
	)
}

// refusalBlocks lists each compiler's commonest reasons for not inlining, as links to the calls.
func refusalBlocks(run *analysis.Run) []report.Block {
	const most = 10
	var blocks []report.Block
	all := run.JIT.Refusals()
	for _, compiler := range []jit.Compiler{jit.C2, jit.JVMCI, jit.NoCompiler, jit.C1} {
		refusals := slices.DeleteFunc(slices.Clone(all), func(r jit.RefusalCount) bool { return r.Compiler != compiler })
		if len(refusals) == 0 {
			continue
		}
		blocks = append(blocks, report.Heading("Why "+cmp.Or(compiler.String(), "an unknown compiler")+" didn't inline"))
		tone := diagram.Trouble
		if compiler == jit.C1 && jit.ReachesC2(run.VM) {
			tone = diagram.Routine
			blocks = append(blocks, report.Prose("These seldom matter: C2 decides afresh when a method gets hot.").Toned(diagram.Routine))
		}
		for _, refusal := range refusals[:min(most, len(refusals))] {
			share := float32(refusal.Calls) / float32(refusals[0].Calls)
			blocks = append(blocks, report.Meter(cmp.Or(refusal.Reason, "no reason given"), words.Number(refusal.Calls), share).Toned(tone).Linked(report.At(report.InliningView, report.Refusal(refusal.Refusal))))
		}
		if rest := len(refusals) - most; rest > 0 {
			blocks = append(blocks, report.Prose("and "+words.Count(rest, "rarer reason")).Toned(diagram.Routine))
		}
	}
	return blocks
}

// graphBlocks lists the first compilations that have graphs.
func graphBlocks(run *analysis.Run) []report.Block {
	const most = 8
	if len(run.Graphs) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading(words.Count(run.Counts().Graphs, "C2 graph"))}
	for _, c := range run.Graphs[:min(most, len(run.Graphs))] {
		if len(c.Phases) > 0 {
			link := report.LinkTo(words.FullName(c.Method)+": "+words.Count(len(c.Phases), "phase"), report.GraphsView, report.Node{Graph: c.Phases[0].Index})
			blocks = append(blocks, report.Code(link.Label).Linked(link.To))
		}
	}
	return append(blocks, report.AndMore(len(run.Graphs)-most)...)
}

// listingBlocks lists the first methods that have compiled code.
func listingBlocks(run *analysis.Run) []report.Block {
	const most = 8
	if len(run.Listings) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading(words.Count(len(run.Listings), "listing") + " of compiled code")}
	for i, listing := range run.Listings[:min(most, len(run.Listings))] {
		blocks = append(blocks, report.Code(words.ListingName(listing)).Linked(report.At(report.CodeView, report.Instruction{Listing: i, Index: asm.Unknown})))
	}
	return append(blocks, report.AndMore(len(run.Listings)-most)...)
}

func findingBlocks(run *analysis.Run, opts findings.Options) []report.Block {
	if len(run.JIT.Compilations) == 0 && run.AOT == nil {
		return nil
	}
	return report.Section("What to look at first", Findings(findings.Check(run, opts))...)
}

// cacheBlocks says what an AOT cache holds, and what takes the room.
func cacheBlocks(cache *aot.Cache) (headline, details []report.Block) {
	if cache == nil {
		return nil, nil
	}
	var tiles []report.Tile
	var blocks []report.Block
	if m := cache.Map; m != nil && len(m.Assets) > 0 {
		const most = 10
		totals := m.Totals(nil)
		tiles = append(tiles, tile(len(m.Assets), "assets"))
		blocks = append(blocks, report.Heading("What takes the room in this "+m.Kind.String()))
		for i, total := range totals {
			if total.Type == aot.Class {
				tiles = append(tiles, tile(total.Assets, "classes"))
			}
			if i < most {
				meter := report.Meter(string(total.Type), words.Bytes(total.Bytes), float32(total.Bytes)/float32(max(1, totals[0].Bytes)))
				blocks = append(blocks, meter.Linked(report.At(report.AOTCacheView, report.Usage(""))))
			}
		}
	}
	var links []report.Link
	if len(cache.Pools) > 0 {
		tiles = append(tiles, tile(cache.Links(), "links"))
	}
	if len(cache.Exclusions) > 0 {
		tiles = append(tiles, tile(len(cache.Exclusions), "classes left out"))
		links = append(links, report.LinkTo("Why classes were left out", report.AOTCacheView, report.Excluded("")))
	}
	if misses := cache.Misses(); misses.Loads > 0 {
		tiles = append(tiles, report.Tile{Value: words.Percent(misses.Hits, misses.Loads), Label: "hit rate"})
		links = append(links, report.LinkTo("What missed the cache in production", report.AOTCacheView, report.Missed("")))
	}
	return []report.Block{report.Tiles(tiles...)}, append(blocks, report.GoTo(links...)...)
}
