package cli

import (
	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/report/cachereport"
)

func newAOTExcludedCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:     "excluded FILE...",
		Short:   "List the classes that were left out, by root cause",
		Example: "  hotlens aot excluded training.log assembly.log lib/*.jar",
	})
	c.writesData()
	return c.readsFiles(c.reportExcluded)
}

func (c *command) reportExcluded() error {
	runs := runsWithOwn(c.cacheRuns(), func(cache *aot.Cache) []aot.Exclusion { return cache.Exclusions })
	if len(runs) == 0 && len(c.runs) > 0 {
		c.tell("the files name no excluded class; -Xlog:aot of the training run and of the assembly does (-Xlog:cds up to JDK 24)")
	}
	if c.asData() {
		return c.writeLists(newList("excluded", excludedRows(runs), asIs))
	}
	return c.printCaches(runs, cachereport.Exclusions)
}

type excludedJSON struct {
	Run        int           `json:"run"`
	Class      string        `json:"class"`
	Reason     *string       `json:"reason"`
	Root       *string       `json:"root"`
	RootReason *string       `json:"rootReason"`
	Cause      *string       `json:"cause"`
	Relation   *string       `json:"relation"`
	Version    *int          `json:"version"`
	Routine    bool          `json:"routine"`
	Evidence   *evidenceJSON `json:"evidence"`
}

func excludedRows(runs []*analysis.Run) (rows []excludedJSON) {
	for _, run := range runs {
		for _, group := range run.AOT.ByReason() {
			for _, root := range group.Roots {
				var rootClass *string
				if root.IsRoot() {
					rootClass = &root.Class
				}
				for _, c := range root.Classes() {
					rows = append(rows, excludedJSON{
						run.Index, c.Class, textOrNull(c.Reason), rootClass, textOrNull(root.Reason),
						textOrNull(c.Cause), textOrNull(c.Relation), nullIf(c.Version, 0), group.Routine, newEvidenceJSON(c.At),
					})
				}
			}
		}
	}
	return rows
}
