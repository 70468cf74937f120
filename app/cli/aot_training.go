package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

type aotTrainingCommand struct {
	resultForm
	name string
}

func newAOTTrainingCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "training FILE...",
		Short: "List the methods that training profiled or compiled, with totals by jar and package",
		Example: `  hotlens aot training aot.map app.jar
  hotlens aot training aot.map --name 'com.example.*::parse'`,
	}
	c := new(aotTrainingCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.name, "name", "", "only methods whose name contains `PATTERN`, in any case, with * for any text")
	readsFiles(cmd, env, func(given input) error { return c.report(cmd.Context(), given) })
	return cmd
}

func (c *aotTrainingCommand) report(ctx context.Context, given input) error {
	if len(given.runs) == 0 {
		return nil
	}
	run := &analysis.Run{AOT: new(aot.Cache)}
	if runs := given.cacheRuns(); len(runs) > 0 {
		run = c.pickCache(runs)
	}
	training, matches := cachereport.NewTraining(run.AOT, given.workspace.Library), nameMatcher(c.name)
	methods := slices.DeleteFunc(slices.Clone(training.Methods), func(m *aot.TrainedMethod) bool { return !matches(m.String(), m.Method) })
	if len(methods) == 0 {
		reason := fmt.Errorf("no trained method matches %q; a method is written like java.util.HashMap::get", c.name)
		if len(training.Methods) == 0 {
			reason = errors.New(cachereport.WhyNoTraining(run.AOT, run.VM.Version))
		}
		if err := c.explainEmpty(given, reason); err != nil {
			return err
		}
	} else {
		for _, caveat := range training.Caveats() {
			c.env.tell("note: %s", caveat)
		}
	}
	totals := training.Totals(methods)
	row := func(m *aot.TrainedMethod) trainedMethodJSON {
		return trainedMethodJSON{
			run.Index, m.String(), m.Descriptor, m.Profiled, len(m.Tiers), listOf(m.Tiers, func(tier int) *int { return nullIf(tier, 0) }),
			jvm.Package(m.Class), textOrNull(training.Jar(m.Class)), newEvidenceJSON(m.At),
		}
	}
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, rowEach(methods, row))
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("methods", methods, row),
			newJSONList("jars", totals.Jars, newTrainingTotalJSON), newJSONList("packages", totals.Packages, newTrainingTotalJSON))
	case c.picture.wanted():
		return c.picture.draw(ctx, c.env, given, run.VM, cachefig.TrainingChart(totals))
	case len(methods) == 0:
		return nil
	}
	totals.All.Name = "all"
	return terminal.Print(c.env.Stdout,
		report.TableOf(methods, func(m *aot.TrainedMethod) report.Row {
			return report.Row{{Text: m.Summary(), Tone: diagram.Routine}, {Text: words.FullJavaName(m.Method)}}
		}),
		report.Gap(), trainingTable("package", totals.Packages, aot.UnnamedPackage),
		report.Gap(), trainingTable("jar", append(totals.Jars, totals.All), cachefig.UnknownJar),
		report.Gap(), cachereport.TrainingMeaning)
}

func trainingTable(title string, totals []aot.TrainingTotal, unnamed string) report.Block {
	table := report.TableOf(totals, func(t aot.TrainingTotal) report.Row {
		return append(report.Row{{Text: cmp.Or(t.Name, unnamed)}}, listOf([]int{t.Methods, t.Profiled, t.Compiled, t.Optimized, t.Compilations}, report.NumberCell)...)
	})
	table.Header = report.Row{{Text: title}}
	for _, column := range []string{"methods", "profiled", "compiled", "at tier 4", "compilations"} {
		table.Header = append(table.Header, report.Cell{Text: column, Right: true})
	}
	return table
}

type trainedMethodJSON struct {
	Run          int           `json:"run"`
	Method       string        `json:"method"`
	Descriptor   string        `json:"descriptor"`
	Profiled     bool          `json:"profiled"`
	Compilations int           `json:"compilations"`
	Tiers        []*int        `json:"tiers"`
	Package      string        `json:"package"`
	Jar          *string       `json:"jar"`
	Evidence     *evidenceJSON `json:"evidence"`
}

type trainingTotalJSON struct {
	Name         *string `json:"name"`
	Methods      int     `json:"methods"`
	Profiled     int     `json:"profiled"`
	Compiled     int     `json:"compiled"`
	Optimized    int     `json:"optimized"`
	Compilations int     `json:"compilations"`
}

func newTrainingTotalJSON(t aot.TrainingTotal) trainingTotalJSON {
	return trainingTotalJSON{textOrNull(t.Name), t.Methods, t.Profiled, t.Compiled, t.Optimized, t.Compilations}
}
