package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/report/cachereport"
)

func newAOTExcludedCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "excluded FILE...",
		Short:   "List the classes that were left out, by root cause",
		Example: "  hotlens aot excluded training.log assembly.log lib/*.jar",
	}
	form := writesData(cmd)
	readsFiles(cmd, env, func(given input) error { return reportExcluded(cmd.Context(), env, given, form) })
	return cmd
}

func reportExcluded(ctx context.Context, env Env, given input, form *dataForm) error {
	runs := runsWithOwn(given, func(cache *aot.Cache) []aot.Exclusion { return cache.Exclusions })
	if len(runs) == 0 && len(given.runs) > 0 {
		env.tell("the files name no excluded class; -Xlog:aot of the training run and of the assembly does (-Xlog:cds up to JDK 24)")
	}
	switch {
	case form.asCSV:
		return writeCSV(ctx, env.Stdout, slices.Values(excludedRows(runs)))
	case form.asJSON:
		return writeJSONLists(ctx, env.Stdout, newJSONList("excluded", excludedRows(runs), func(row excludedJSON) excludedJSON { return row }))
	}
	return printCaches(env, given, runs, cachereport.Exclusions)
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
