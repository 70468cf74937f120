package overview

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// cacheBlocks says what an AOT cache holds, and what takes the room.
func cacheBlocks(host views.Host, cache *aot.Cache) (headline, details []report.Block) {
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
