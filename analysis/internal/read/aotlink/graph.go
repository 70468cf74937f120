package aotlink

import (
	"slices"
	"sync"

	"github.com/hotlens/hotlens/analysis/aot"
)

// graph implements aot.Pointers. Both directions give each asset once, in the map's order.
type graph struct {
	img      *image
	incoming func() reverseIndex
}

// reverseIndex holds the referrers of asset i in from[starts[i]:starts[i+1]].
type reverseIndex struct {
	starts []int
	from   []aot.AssetID
}

func newGraph(img *image) *graph {
	g := &graph{img: img}
	g.incoming = sync.OnceValue(g.reverse)
	return g
}

func (g *graph) has(id aot.AssetID) bool { return id >= 0 && int(id) < len(g.img.assets) }

// Out returns the assets that one points at. A heap object points at its Class too.
func (g *graph) Out(id aot.AssetID) []aot.AssetID {
	if !g.has(id) {
		return nil
	}
	return g.targets(id, nil)
}

// In returns the assets that point at one.
func (g *graph) In(id aot.AssetID) []aot.AssetID {
	if !g.has(id) {
		return nil
	}
	index := g.incoming()
	return slices.Clone(index.from[index.starts[id]:index.starts[id+1]])
}

// targets is Out, in a buffer that it overwrites.
func (g *graph) targets(id aot.AssetID, buffer []aot.AssetID) []aot.AssetID {
	targets := buffer[:0]
	if t := g.img.assets[id].Type; t == aot.Object {
		targets = append(targets, g.img.Heap.Class(id))
		for _, ref := range g.img.Heap.Refs(id) {
			targets = append(targets, ref.Target)
		}
	} else if holdsPointers(t) {
		for _, target := range g.img.pointers(g.img.body(id)) {
			targets = append(targets, target)
		}
	}
	targets = slices.DeleteFunc(targets, func(target aot.AssetID) bool { return target == id || target == aot.NoAsset })
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (g *graph) reverse() reverseIndex {
	n := aot.AssetID(len(g.img.assets))
	starts := make([]int, n+1)
	var targets []aot.AssetID
	for id := range n {
		targets = g.targets(id, targets)
		for _, target := range targets {
			starts[target+1]++
		}
	}
	for id := range n {
		starts[id+1] += starts[id]
	}
	from, next := make([]aot.AssetID, starts[n]), slices.Clone(starts)
	for id := range n {
		targets = g.targets(id, targets)
		for _, target := range targets {
			from[next[target]] = id
			next[target]++
		}
	}
	return reverseIndex{starts, from}
}
