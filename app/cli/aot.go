package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

const (
	howToLogAssets = "-Xlog:aot+map=debug:file=aot.map:none:filesize=0 lists them (cds+map up to JDK 24)"
	howToLogLinks  = "-Xlog:aot+map=trace or -Xlog:aot+resolve=trace, while the cache is assembled, adds them " +
		"(cds for aot on JDK 24)"
)

func newAOTCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "aot",
		Short: "Look into an AOT cache or CDS archive",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(`aot needs one of list, links, why, misses, excluded and training; see "hotlens aot --help"`)
		},
	}
	cmd.AddCommand(newAOTListCommand(env), newAOTLinksCommand(env), newAOTWhyCommand(env),
		newAOTMissesCommand(env), newAOTExcludedCommand(env), newAOTTrainingCommand(env))
	return cmd
}

// cacheRuns returns the runs that have a cache.
func (l input) cacheRuns() []*analysis.Run {
	return slices.DeleteFunc(slices.Clone(l.runs), func(run *analysis.Run) bool { return run.AOT == nil })
}

// pickCache returns the first finished cache among some runs, or else the first run. If there are several, it tells
// the user which it took.
func (o *resultForm) pickCache(runs []*analysis.Run) *analysis.Run {
	best := slices.MinFunc(runs, func(a, b *analysis.Run) int { return cacheRank(a.AOT) - cacheRank(b.AOT) })
	if len(runs) > 1 {
		o.env.tell("%d runs can answer; taking run %d (%s). --run picks another.", len(runs), best.Index, words.CacheTitle(best.AOT))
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
func printCacheHeading(p *terminal.Printer, given input, run *analysis.Run) {
	if len(given.workspace.Runs) > 1 {
		p.Print(report.Title(fmt.Sprintf("%s, %s", words.RunTitle(run), words.CacheTitle(run.AOT))))
	}
}

// explainEmpty says why a list is empty, which is an error only if it was to be drawn.
func (o *resultForm) explainEmpty(given input, reason error) error {
	switch {
	case o.picture.wanted():
		return fmt.Errorf("nothing to draw: %w", reason)
	case len(given.runs) > 0:
		o.env.tell("%v", reason)
	}
	return nil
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
