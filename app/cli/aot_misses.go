package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
)

func newAOTMissesCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:     "misses FILE...",
		Short:   "List the classes that a production run loaded from elsewhere",
		Example: "  hotlens aot misses production.log training.log aot.map",
	})
	c.drawsOrWritesData()
	return c.readsFiles(c.reportMisses)
}

func (c *command) reportMisses() error {
	runs := runsWithOwn(c.cacheRuns(), func(cache *aot.Cache) []aot.Load { return cache.Loads })
	if len(runs) == 0 {
		err := c.explainEmpty(errors.New("the files hold no class loads of a production run; " +
			"-Xlog:class+load:file=production.log, beside -XX:AOTCache=app.aot, writes them"))
		if err != nil {
			return err
		}
	}
	switch {
	case c.asData():
		return c.writeLists(newList("misses", missRows(runs), asIs))
	case c.asPicture():
		run := c.pickCache(runs)
		return c.drawFor(run.VM, cachefig.MissChart(run.AOT))
	}
	return c.printCaches(runs, cachereport.Misses)
}

// runsWithOwn returns the runs whose cache has a list. Two maps of one cache share a log, and then the first is taken.
func runsWithOwn[T comparable](cacheRuns []*analysis.Run, list func(*aot.Cache) []T) (runs []*analysis.Run) {
	for _, run := range cacheRuns {
		own := list(run.AOT)
		if len(own) > 0 && !slices.ContainsFunc(runs, func(r *analysis.Run) bool { return slices.Equal(list(r.AOT), own) }) {
			runs = append(runs, run)
		}
	}
	return runs
}

func (c *command) printCaches(runs []*analysis.Run, describe func(*aot.Cache) []report.Block) error {
	for i, run := range runs {
		c.showSection(i)
		c.printCacheHeading(run)
		c.show(describe(run.AOT)...)
	}
	return nil
}

type missJSON struct {
	Run      int            `json:"run"`
	Class    string         `json:"class"`
	Source   string         `json:"source"`
	Cause    *aot.MissCause `json:"cause"`
	Inferred bool           `json:"inferred"`
	Origin   string         `json:"origin"`
	Own      bool           `json:"own"`
	Evidence *evidenceJSON  `json:"evidence"`
}

func missRows(runs []*analysis.Run) (rows []missJSON) {
	for _, run := range runs {
		for _, g := range run.AOT.MissGroups() {
			for _, load := range g.Loads {
				rows = append(rows, missJSON{
					run.Index, load.Class, load.Source, nullIf(g.Cause, aot.MissUnexplained), g.Inferred, g.Origin, g.Own, newEvidenceJSON(load.At),
				})
			}
		}
	}
	return rows
}
