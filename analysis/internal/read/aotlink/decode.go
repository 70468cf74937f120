// Package aotlink decodes the links between an archive's assets from the hex and heap fields of its map.
//
// HotSpot's structures move between releases, platforms and build types, so the package has no table of offsets. It
// finds each field by what the field must point at, and checks each link against the names in the map.
package aotlink

import (
	"context"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/source"
)

// Result is what a map's pointers show.
type Result struct {
	// Map is the contents' map, completed with owners and Pointers.
	Map *aot.Map
	// Pools is nil if the map has no hex, or if its pools' layout failed a check. Where only the layout of one kind
	// of entry did, no pool has a Slot of that kind, and a notice says so.
	Pools   []*aot.Pool
	Notices []source.Notice
}

// Decode completes contents.Map in place, so it is called once for each Contents. If ctx ends, there are no Pools.
func Decode(ctx context.Context, contents *aotmap.Contents) Result {
	result := Result{Map: contents.Map}
	if !contents.Map.HasHex && !contents.Map.HasFields {
		return result
	}
	img := newImage(contents)
	heap := indexHeap(img)
	contents.Map.Pointers = newGraph(img)
	img.setHeapOwners(heap)
	if !contents.Map.HasHex || ctx.Err() != nil {
		return result
	}
	pools, checks := findPools(img)
	img.setMetadataOwners(pools)
	img.nameTrainingData()
	img.markUnregistered()
	d := newDecoder(img, heap, pools, checks)
	for _, p := range pools {
		if ctx.Err() != nil {
			return Result{Map: contents.Map}
		}
		result.Pools = append(result.Pools, d.decode(p))
	}
	result.Pools, result.Notices = checks.apply(result.Pools, contents)
	return result
}
