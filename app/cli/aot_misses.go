package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/terminal"
)

type aotMissesCommand struct{ resultForm }

func newAOTMissesCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "misses FILE...",
		Short:   "List the classes that a production run loaded from elsewhere",
		Example: "  hotlens aot misses production.log training.log aot.map",
	}
	c := new(aotMissesCommand)
	c.addFlags(cmd, env)
	readsFiles(cmd, env, func(given input) error { return c.report(cmd.Context(), given) })
	return cmd
}

func (c *aotMissesCommand) report(ctx context.Context, given input) error {
	runs := runsWithOwn(given, func(cache *aot.Cache) []aot.Load { return cache.Loads })
	if len(runs) == 0 {
		err := c.explainEmpty(given, errors.New("the files hold no class loads of a production run; "+
			"-Xlog:class+load:file=production.log, beside -XX:AOTCache=app.aot, writes them"))
		if err != nil {
			return err
		}
	}
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, slices.Values(missRows(runs)))
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("misses", missRows(runs), func(row missJSON) missJSON { return row }))
	case c.picture.wanted():
		run := c.pickCache(runs)
		return c.picture.draw(ctx, c.env, given, run.VM, cachefig.MissChart(run.AOT))
	}
	return printCaches(c.env, given, runs, cachereport.Misses)
}

// runsWithOwn returns the runs whose cache has a list. Two maps of one cache share a log, and then the first is taken.
func runsWithOwn[T comparable](given input, list func(*aot.Cache) []T) (runs []*analysis.Run) {
	for _, run := range given.cacheRuns() {
		own := list(run.AOT)
		if len(own) > 0 && !slices.ContainsFunc(runs, func(r *analysis.Run) bool { return slices.Equal(list(r.AOT), own) }) {
			runs = append(runs, run)
		}
	}
	return runs
}

func printCaches(env Env, given input, runs []*analysis.Run, describe func(*aot.Cache) []report.Block) error {
	p := terminal.NewPrinter(env.Stdout)
	for i, run := range runs {
		if i > 0 {
			p.Print(report.Gap())
		}
		printCacheHeading(p, given, run)
		p.Print(describe(run.AOT)...)
	}
	return p.Flush()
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
