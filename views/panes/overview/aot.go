package overview

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// cacheBlocks says what an AOT cache holds, and what takes the room.
func cacheBlocks(host views.Host, cache *aot.Cache) (headline, details []widgets.Block) {
	if cache == nil {
		return nil, nil
	}
	var tiles []widgets.Tile
	var blocks []widgets.Block
	if m := cache.Map; m != nil && len(m.Assets) > 0 {
		const most = 10
		totals := m.Totals(nil)
		tiles = append(tiles, tile(len(m.Assets), "assets"))
		blocks = append(blocks, widgets.Heading("What takes the room in this "+m.Kind.String()))
		for i, total := range totals {
			if total.Type == aot.Class {
				tiles = append(tiles, tile(total.Assets, "classes"))
			}
			if i < most {
				meter := widgets.Meter(string(total.Type), words.Bytes(total.Bytes), float32(total.Bytes)/float32(max(1, totals[0].Bytes)))
				blocks = append(blocks, meter.Linked(views.LinkTo(host, "", views.AOTCache, views.Usage("")).Follow))
			}
		}
	}
	var links []views.Link
	if len(cache.Pools) > 0 {
		tiles = append(tiles, tile(cache.Links(), "links"))
	}
	if len(cache.Exclusions) > 0 {
		tiles = append(tiles, tile(len(cache.Exclusions), "classes left out"))
		links = append(links, views.LinkTo(host, "Why classes were left out", views.AOTCache, views.Excluded("")))
	}
	if misses := cache.Misses(); misses.Loads > 0 {
		tiles = append(tiles, widgets.Tile{Value: words.Percent(misses.Hits, misses.Loads), Label: "hit rate"})
		links = append(links, views.LinkTo(host, "What missed the cache in production", views.AOTCache, views.Missed("")))
	}
	return []widgets.Block{widgets.Tiles(tiles...)}, append(blocks, views.LinkBlocks(links...)...)
}
