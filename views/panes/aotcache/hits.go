package aotcache

import (
	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
)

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
