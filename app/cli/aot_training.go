package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/words"
)

type aotTrainingCommand struct {
	*command
	name string
}

func newAOTTrainingCommand(env Env) *cobra.Command {
	c := &aotTrainingCommand{command: newCommand(env, &cobra.Command{
		Use:   "training FILE...",
		Short: "List the methods that training profiled or compiled, with totals by jar and package",
		Example: `  hotlens aot training aot.map app.jar
  hotlens aot training aot.map --name 'com.example.*::parse'`,
	})}
	c.drawsOrWritesData()
	c.Flags().StringVar(&c.name, "name", "", "only methods whose name contains `PATTERN`, in any case, with * for any text")
	return c.readsFiles(c.report)
}

func (c *aotTrainingCommand) report() error {
	if len(c.runs) == 0 {
		return nil
	}
	run := &analysis.Run{AOT: new(aot.Cache)}
	if runs := c.cacheRuns(); len(runs) > 0 {
		run = c.pickCache(runs)
	}
	training, matches := cachereport.NewTraining(run.AOT, c.workspace.Library), nameMatcher(c.name)
	methods := lists.Filter(training.Methods, func(m *aot.TrainedMethod) bool { return matches(m.String(), m.Method) })
	if len(methods) == 0 {
		reason := noMethodMatches("trained", c.name)
		if len(training.Methods) == 0 {
			reason = errors.New(cachereport.WhyNoTraining(run.AOT, run.VM.Version))
		}
		if err := c.explainEmpty(reason); err != nil {
			return err
		}
	} else {
		c.tellEach("note: ", training.Caveats())
	}
	totals := training.Totals(methods)
	row := func(m *aot.TrainedMethod) trainedMethodJSON {
		return trainedMethodJSON{
			run.Index, m.String(), m.Descriptor, m.Profiled, len(m.Tiers), lists.Map(m.Tiers, func(tier int) *int { return nullIf(tier, 0) }),
			jvm.Package(m.Class), textOrNull(training.Jar(m.Class)), newEvidenceJSON(m.At),
		}
	}
	switch {
	case c.asData():
		return c.writeLists(newList("methods", methods, row),
			newList("jars", totals.Jars, newTrainingTotalJSON), newList("packages", totals.Packages, newTrainingTotalJSON))
	case c.asPicture():
		return c.drawFor(run.VM, cachefig.TrainingChart(totals))
	case len(methods) == 0:
		return nil
	}
	totals.All.Name = "all"
	c.show(
		report.TableOf(methods, func(m *aot.TrainedMethod) report.Row {
			return report.Row{{Text: m.Summary(), Tone: diagram.Routine}, {Text: words.FullJavaName(m.Method)}}
		}),
		report.Gap(), trainingTable("package", totals.Packages, aot.UnnamedPackage),
		report.Gap(), trainingTable("jar", append(totals.Jars, totals.All), cachefig.UnknownJar),
		report.Gap(), cachereport.TrainingMeaning)
	return nil
}

func trainingTable(title string, totals []aot.TrainingTotal, unnamed string) report.Block {
	table := report.TableOf(totals, func(t aot.TrainingTotal) report.Row {
		return append(report.Row{{Text: cmp.Or(t.Name, unnamed)}}, lists.Map([]int{t.Methods, t.Profiled, t.Compiled, t.Optimized, t.Compilations}, report.NumberCell)...)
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
