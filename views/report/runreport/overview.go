package runreport

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// Head names a run, and says in a line how much it holds.
func Head(ws *analysis.Workspace, run *analysis.Run) []report.Block {
	headline := words.RunName(run)
	if len(ws.Runs) > 1 {
		headline += fmt.Sprintf(" (run %d; %d are open)", run.Index, len(ws.Runs))
	}
	var counts []string
	for _, block := range Tiles(run) {
		for _, tile := range block.Tiles {
			counts = append(counts, cmp.Or(tile.Plural, tile.Label)+": "+tile.Value)
		}
	}
	p := report.Page{report.Headline(headline)}
	if len(counts) > 0 {
		p.Add(report.Note(strings.Join(counts, "  ·  ")))
	}
	if failed := lists.Filter(ws.Files, func(f *analysis.File) bool { return f.Failed() }); len(failed) > 0 {
		names := filepath.Base(failed[0].Path)
		if len(failed) > 1 {
			names += " and " + words.Count(len(failed)-1, "more file")
		}
		p.Add(report.Prose(names + " could not be read. The notices say why.").Toned(diagram.Trouble))
	}
	return p
}

// Tiles gives the headline figures of a run's JIT and of its AOT cache.
func Tiles(run *analysis.Run) (blocks []report.Block) {
	if len(run.JIT.Compilations) > 0 {
		blocks = append(blocks, countTiles(run))
		if gaps := words.RecordingGaps(run.JIT.Coverage()); gaps != "" {
			blocks = append(blocks, report.Note(gaps))
		}
	}
	cacheTiles, _ := cacheBlocks(run.AOT)
	return append(blocks, cacheTiles...)
}

// Contents leads to what a run holds: its cache, graphs, listings and commonest refusals.
func Contents(run *analysis.Run) []report.Block {
	_, cache := cacheBlocks(run.AOT)
	return slices.Concat(sampleBlocks(run), cache, graphBlocks(run), listingBlocks(run), refusalBlocks(run))
}

// tile counts things. Its label is the noun, in the number that fits, and then any other words.
func tile(n int, noun string, rest ...string) report.Tile {
	label := func(n int) string {
		_, noun, _ := strings.Cut(words.Count(n, noun), " ")
		return strings.Join(append([]string{noun}, rest...), " ")
	}
	return report.Tile{Value: words.Number(n), Label: label(n), Plural: label(2)}
}

func countTiles(run *analysis.Run) report.Block {
	counts, covered := run.Counts(), run.JIT.Coverage()
	calls, invalidations, traps := tile(counts.CallSites, "call site"), tile(counts.Invalidations, "invalidation"), tile(counts.TrapsFired, "trap", "logged")
	if !knowsCalls(run.JIT) {
		calls.Value = "unknown"
	}
	if counts.Invalidations == 0 && covered.Invalidations == jit.Unreported {
		invalidations.Value = "unknown"
	}
	if counts.Invalidations > 0 && covered.Recording {
		invalidations.Label = "invalidations inferred"
	}
	if counts.TrapsFired == 0 && (covered.Traps == jit.Unreported || covered.RecordedTrapsOnly) {
		traps = report.Tile{Value: "unknown", Label: "traps"}
	}
	compilations, installed := tile(counts.Compilations, "compilation"), report.Tile{Value: words.Number(counts.Installed), Label: "installed"}
	if covered.Recording && covered.Compilations != jit.Complete {
		compilations.Value, installed.Value = "at least "+compilations.Value, "at least "+installed.Value
	}
	return report.Tiles(compilations, installed, calls, invalidations, traps)
}

// knowsCalls reports whether a log has inline trees, without which it can't count call sites.
func knowsCalls(log *jit.Log) bool {
	return slices.ContainsFunc(log.Compilations, func(c *jit.Compilation) bool { return c.Tree != nil })
}

// refusalBlocks lists each compiler's commonest reasons for not inlining, as links to the calls.
func refusalBlocks(run *analysis.Run) []report.Block {
	const most = 10
	var blocks []report.Block
	all := run.JIT.Refusals()
	for _, compiler := range []jit.Compiler{jit.C2, jit.JVMCI, jit.NoCompiler, jit.C1} {
		refusals := lists.Filter(all, func(r jit.RefusalCount) bool { return r.Compiler == compiler })
		if len(refusals) == 0 {
			continue
		}
		blocks = append(blocks, report.Heading("Why "+cmp.Or(compiler.String(), "an unknown compiler")+" didn't inline"))
		tone := diagram.Trouble
		if compiler == jit.C1 && jit.ReachesC2(run.VM) {
			tone = diagram.Routine
			blocks = append(blocks, report.Note("These seldom matter: tier 4 decides afresh when a method gets hot."))
		}
		for _, refusal := range refusals[:min(most, len(refusals))] {
			share := float32(refusal.Calls) / float32(refusals[0].Calls)
			blocks = append(blocks, report.Meter(cmp.Or(refusal.Reason, "no reason given"), words.Number(refusal.Calls), share).Toned(tone).Linked(report.At(report.InliningView, report.Refusal(refusal.Refusal))))
		}
		if rest := len(refusals) - most; rest > 0 {
			blocks = append(blocks, report.Note("and "+words.Count(rest, "rarer reason")))
		}
	}
	return blocks
}

// sampleBlocks lists the methods that most samples fell in.
func sampleBlocks(run *analysis.Run) []report.Block {
	const most = 5
	shares := run.Shares()
	if shares == nil {
		return nil
	}
	blocks, methods := []report.Block{report.Heading("The hottest methods in " + words.Count(shares.Total, "CPU sample"))}, shares.Methods()
	for _, m := range methods[:min(most, len(methods))] {
		if name := strings.TrimPrefix(words.JavaName(m.Method), "::"); m.Self > 0 {
			blocks = append(blocks, report.SampleMeter(shares, name, m.Self).Linked(report.At(report.ProfileView, *m.Method)))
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
	blocks := []report.Block{report.Heading(words.Count(run.Counts().Graphs, "compiler graph"))}
	for _, c := range run.Graphs[:min(most, len(run.Graphs))] {
		if len(c.Phases) > 0 {
			link := report.LinkTo(words.GraphsName(c, words.FullName)+": "+words.Count(len(c.Phases), "phase"), report.GraphsView, report.Node{Graph: c.Phases[c.Start].Index})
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
		tiles = append(tiles, tile(len(m.Assets), "asset"))
		blocks = append(blocks, report.Heading("What takes the room in this "+m.Kind.String()))
		for i, total := range totals {
			if total.Type == aot.Class {
				classes := len(m.InstanceClasses())
				tiles = append(tiles, tile(classes, "class"), tile(total.Assets-classes, "array class"))
			}
			if i < most {
				meter := report.Meter(string(total.Type), words.Bytes(total.Bytes), float32(total.Bytes)/float32(max(1, totals[0].Bytes)))
				blocks = append(blocks, meter.Linked(report.At(report.AOTCacheView, report.Usage(""))))
			}
		}
	}
	var links []report.Link
	if len(cache.Pools) > 0 {
		tiles = append(tiles, tile(cache.Links(), "link"))
	}
	if len(cache.Exclusions) > 0 {
		tiles = append(tiles, tile(len(cache.Exclusions), "class", "left out"))
		links = append(links, report.LinkTo("Why classes were left out", report.AOTCacheView, report.Excluded("")))
	}
	if misses := cache.Misses(); misses.Loads > 0 {
		if cache.Use() == aot.Used { // other hits are in the JDK's default archive, or may be
			tiles = append(tiles, report.Tile{Value: words.Percent(misses.Hits, misses.Loads), Label: "hit rate"})
		} else {
			tiles = append(tiles, tile(misses.Loads, "class", "loaded"))
		}
		links = append(links, report.LinkTo("What missed the cache in production", report.AOTCacheView, report.Missed("")))
	}
	return []report.Block{report.Tiles(tiles...)}, append(blocks, report.GoTo(links...)...)
}
