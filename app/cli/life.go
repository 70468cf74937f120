package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/lifereport"
	"github.com/hotlens/hotlens/views/words"
)

// methodLife is a method's life together with its run.
type methodLife struct {
	*jit.Life
	run *analysis.Run
}

type lifeCommand struct {
	*command
	hottest bool
}

func newLifeCommand(env Env) *cobra.Command {
	c := &lifeCommand{command: newCommand(env, &cobra.Command{
		Use:   "life FILE...",
		Short: "Show each method's compilations, and why their code was thrown away",
		Example: `  hotlens life hotspot_pid4711.log
  hotlens life hotspot_pid4711.log --method HashMap::putVal -o story.svg`,
	})}
	c.drawsOrWritesData()
	c.choosesMethods("methods")
	c.Flags().BoolVar(&c.hottest, "hottest", false, "list the methods with the most samples in their code first; needs a profile")
	return c.readsFiles(c.report)
}

func (c *lifeCommand) report() error {
	found := c.find()
	if c.hottest {
		if err := needProfile("--hottest", c.runs); err != nil {
			return err
		}
		found = hottestFirst(troubleFirst(found), methodLife.share)
	}
	if len(found) == 0 && len(c.runs) > 0 {
		if err := c.explainEmpty(c.whyEmpty()); err != nil {
			return err
		}
	}
	switch {
	case c.asCSV:
		return c.writeCSV(rowsOf(found, versionRows))
	case c.asJSON:
		return c.writeLists(newList("methods", found, newLifeJSON))
	case len(found) == 0:
		return nil
	case c.asPicture():
		return c.drawStory(found)
	}
	if !c.hottest {
		found = troubleFirst(found)
	}
	return c.printLives(found)
}

func (c *lifeCommand) find() []methodLife {
	var found []methodLife
	for _, run := range c.runs {
		for _, life := range run.JIT.Lives() {
			if c.matches(life.Method) {
				found = append(found, methodLife{life, run})
			}
		}
	}
	return found
}

func (c *lifeCommand) whyEmpty() error {
	if c.method == "" {
		return errors.New("the files hold no compilation")
	}
	return noMethodMatches("compiled", c.method)
}

func (l methodLife) share() float64 {
	shares := l.run.Shares()
	if shares == nil {
		return 0
	}
	self, _ := lifereport.Samples(l.Life, shares)
	return shares.Share(self)
}

func lifeModels(lives []methodLife) []*jit.Life {
	return lists.Map(lives, func(l methodLife) *jit.Life { return l.Life })
}

func troubleFirst(lives []methodLife) []methodLife {
	return slices.SortedStableFunc(slices.Values(lives), func(a, b methodLife) int { return cmp.Compare(b.Trouble(), a.Trouble()) })
}

func (c *lifeCommand) drawStory(found []methodLife) error {
	if c.method == "" {
		return c.drawTimeline(found)
	}
	worst, most := troubleFirst(found)[0], "most troubled"
	if c.hottest {
		worst, most = found[0], "hottest"
	}
	if len(found) > 1 {
		c.tell("%d methods match; drawing the %s, %s, of run %d. --method and --run pick another.",
			len(found), most, words.WholeName(worst.Method), worst.run.Index)
	}
	return c.drawFor(worst.run.VM, timefig.Story(worst.Life, c.workspace.Library))
}

// drawTimeline draws one run, as each has a clock of its own.
func (c *lifeCommand) drawTimeline(found []methodLife) error {
	run := found[0].run
	lives := lifeModels(lists.Filter(found, func(l methodLife) bool { return l.run == run }))
	if len(lives) < len(found) {
		c.tell("several runs have compilations; drawing run %d. --run picks another.", run.Index)
	}
	return c.drawFor(run.VM, timefig.Timeline(timefig.NewModel(run.JIT, lives), timefig.Options{}))
}

// printLives writes each method's versions, and then what the reasons among them mean.
func (c *command) printLives(lives []methodLife) error {
	for i, life := range lives {
		if err := c.Context().Err(); err != nil {
			return err
		}
		name := words.WholeName(life.Method)
		if c.hasSeveralRuns() {
			name += fmt.Sprintf(", run %d", life.run.Index)
		}
		c.showSection(i, report.Title(name+": "+lifereport.Counts(life.Life, life.run.Shares())), lifereport.Events(life.Life, c.workspace.Library, life.run.Shares()).Indented(1))
	}
	c.show(lifereport.Glossary(lifeModels(lives))...)
	return nil
}
