package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

const (
	howToLogAssets = "-Xlog:aot+map=debug:file=aot.map:none:filesize=0 lists them (cds+map up to JDK 24)"
	howToLogLinks  = "-Xlog:aot+map=trace or -Xlog:aot+resolve=trace, while the cache is assembled, adds them " +
		"(cds for aot on JDK 24)"
)

func newAOTCommand(env Env) *cobra.Command {
	return newGroup("aot", "Look into an AOT cache or CDS archive", newAOTListCommand(env), newAOTLinksCommand(env), newAOTWhyCommand(env),
		newAOTMissesCommand(env), newAOTExcludedCommand(env), newAOTTrainingCommand(env))
}

// cacheRuns returns the runs that have a cache.
func (c *command) cacheRuns() []*analysis.Run {
	return lists.Filter(c.runs, func(run *analysis.Run) bool { return run.AOT != nil })
}

// pickCache returns the first finished cache among some runs, or else the first run. If there are several, it tells
// the user which it took.
func (c *command) pickCache(runs []*analysis.Run) *analysis.Run {
	best := slices.MinFunc(runs, func(a, b *analysis.Run) int { return cacheRank(a.AOT) - cacheRank(b.AOT) })
	if len(runs) > 1 {
		c.tell("%d runs can answer; taking run %d (%s). --run picks another.", len(runs), best.Index, words.CacheTitle(best.AOT))
	}
	return best
}

func cacheRank(cache *aot.Cache) int {
	switch {
	case cache.Map == nil:
		return 1
	case cache.Map.Kind == aot.TrainingArchive:
		return 2
	}
	return 0
}

// printCacheHeading names a run above its results, if there are several runs.
func (c *command) printCacheHeading(run *analysis.Run) {
	if c.hasSeveralRuns() {
		c.show(report.Title(fmt.Sprintf("%s, %s", words.RunTitle(run), words.CacheTitle(run.AOT))))
	}
}

// assetOf returns the asset with an ID, or nil for NoAsset.
func assetOf(cache *aot.Cache, id aot.AssetID) *aot.Asset {
	if cache.Map == nil || id == aot.NoAsset {
		return nil
	}
	return &cache.Map.Assets[id]
}

func addressOrNull(asset *aot.Asset) *string {
	if asset == nil {
		return nil
	}
	return new(words.Address(asset.Address))
}

func descriptorOf(asset *aot.Asset) string {
	if asset.Method == nil {
		return ""
	}
	return asset.Method.Descriptor
}
