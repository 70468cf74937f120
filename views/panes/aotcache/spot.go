package aotcache

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
)

// placeOf returns the subject that shows a spot best: its method's asset, its class, or why that is missing.
func placeOf(cache *aot.Cache, spot report.Spot) any {
	class := spot.Class
	if spot.Method != nil {
		class = spot.Method.Class
	}
	if m := cache.Map; m != nil {
		var ofClass any
		for i := range m.Assets {
			switch asset := &m.Assets[i]; {
			case asset.Type == aot.Method && asset.Method != nil && spot.Method != nil && asset.Method.Same(*spot.Method):
				return report.Asset{Line: asset.At.Offset, Reverse: true}
			case asset.Type == aot.Class && asset.Name == class:
				ofClass = report.Asset{Line: asset.At.Offset}
			}
		}
		if ofClass != nil {
			return ofClass
		}
	}
	switch {
	case cachefig.PoolOf(cache, aot.NoAsset, class) != nil:
		return report.Asset{Class: class}
	case slices.ContainsFunc(cache.Exclusions, func(e aot.Exclusion) bool { return e.Class == class }):
		return report.Excluded(class)
	}
	return nil
}

// allLinksOf is linksOf, and the other views that know the item's method or class.
func (p *Pane) allLinksOf(item cachefig.LinkItem) []report.Link {
	spot, asset := report.Spot{ID: jit.Unknown, Class: item.Class}, item.Asset
	if item.Slot != nil {
		spot.Class, asset = item.Slot.Class, item.Slot.Target
	}
	if asset != aot.NoAsset {
		spot.Method = p.cache.Map.Assets[asset].Method
	}
	if spot.Method == nil && spot.Class == "" {
		return p.linksOf(item)
	}
	return append(p.linksOf(item), p.ShowIn(spot)...)
}

// Search finds classes, methods and symbols for Search Everything.
func Search(run *analysis.Run, q *views.Query) {
	cache := run.AOT
	if cache == nil {
		return
	}
	for _, exclusion := range cache.Exclusions {
		if q.Match(exclusion.Class) {
			q.Add(views.Hit{Label: exclusion.Class, Kind: "left out of the cache", Subject: report.Excluded(exclusion.Class)})
		}
	}
	if cache.Map == nil {
		for _, pool := range cache.Pools {
			if q.Match(pool.Holder) {
				q.Add(views.Hit{Label: pool.Holder, Kind: "AOT Class", Subject: report.Asset{Class: pool.Holder}})
			}
		}
		return
	}
	for _, kind := range []aot.Type{aot.Class, aot.Method, aot.Symbol} {
		for i := range cache.Map.Assets {
			if asset := &cache.Map.Assets[i]; asset.Type == kind && q.Match(asset.Name) {
				q.Add(views.Hit{Label: asset.Name, Kind: "AOT " + string(kind), Subject: report.Asset{Line: asset.At.Offset}})
			}
		}
	}
}
