package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/lifereport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// methodLife is a method's life together with its run.
type methodLife struct {
	*jit.Life
	run *analysis.Run
}

type lifeCommand struct {
	resultForm
	method  string
	hottest bool
}

func newLifeCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "life FILE...",
		Short: "Show each method's compilations, and why their code was thrown away",
		Example: `  hotlens life hotspot_pid4711.log
  hotlens life hotspot_pid4711.log --method HashMap::putVal -o story.svg`,
	}
	c := new(lifeCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.method, "method", "", "only methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().BoolVar(&c.hottest, "hottest", false, "list the methods with the most samples in their code first; needs a profile")
	readsFiles(cmd, env, func(given input) error { return c.report(cmd.Context(), given) })
	return cmd
}

func (c *lifeCommand) report(ctx context.Context, given input) error {
	found := c.find(given.runs)
	if c.hottest {
		if err := needProfile("--hottest", given.runs); err != nil {
			return err
		}
		found = hottestFirst(troubleFirst(found), methodLife.share)
	}
	if len(found) == 0 && len(given.runs) > 0 {
		if err := c.explainEmpty(given, c.whyEmpty()); err != nil {
			return err
		}
	}
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, rowsEach(found, versionRows))
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("methods", found, newLifeJSON))
	case len(found) == 0:
		return nil
	case c.picture.wanted():
		return c.draw(ctx, given, found)
	}
	if !c.hottest {
		found = troubleFirst(found)
	}
	return printLives(ctx, terminal.NewPrinter(c.env.Stdout), found, given.workspace.Library, len(given.workspace.Runs) > 1)
}

func (c *lifeCommand) find(runs []*analysis.Run) []methodLife {
	pattern := jvm.NewPattern(c.method)
	var found []methodLife
	for _, run := range runs {
		for _, life := range run.JIT.Lives() {
			if matchesMethod(pattern, life.Method) {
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
	return fmt.Errorf("no compiled method matches %q; a method is written like java.util.HashMap::get", c.method)
}

func (l methodLife) share() float64 {
	shares := l.run.Shares()
	if shares == nil {
		return 0
	}
	self, _ := lifereport.Samples(l.Life, shares)
	return shares.Share(self)
}

func troubleFirst(lives []methodLife) []methodLife {
	return slices.SortedStableFunc(slices.Values(lives), func(a, b methodLife) int { return cmp.Compare(b.Trouble(), a.Trouble()) })
}

func (c *lifeCommand) draw(ctx context.Context, given input, found []methodLife) error {
	if c.method == "" {
		return c.drawTimeline(ctx, given, found)
	}
	worst, most := troubleFirst(found)[0], "most troubled"
	if c.hottest {
		worst, most = found[0], "hottest"
	}
	if len(found) > 1 {
		c.env.tell("%d methods match; drawing the %s, %s, of run %d. --method and --run pick another.",
			len(found), most, words.WholeName(worst.Method), worst.run.Index)
	}
	return c.picture.draw(ctx, c.env, given, worst.run.VM, timefig.Story(worst.Life, given.workspace.Library))
}

// drawTimeline draws one run, as each has a clock of its own.
func (c *lifeCommand) drawTimeline(ctx context.Context, given input, found []methodLife) error {
	run := found[0].run
	var lives []*jit.Life
	for _, life := range found {
		if life.run == run {
			lives = append(lives, life.Life)
		}
	}
	if len(lives) < len(found) {
		c.env.tell("several runs have compilations; drawing run %d. --run picks another.", run.Index)
	}
	return c.picture.draw(ctx, c.env, given, run.VM, timefig.Timeline(timefig.NewModel(run.JIT, lives), timefig.Options{}))
}

// printLives writes each method's versions, and then what the reasons among them mean.
func printLives(ctx context.Context, p *terminal.Printer, lives []methodLife, library *classes.Library, nameRuns bool) error {
	for i, life := range lives {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i > 0 {
			p.Print(report.Gap())
		}
		name := words.WholeName(life.Method)
		if nameRuns {
			name += fmt.Sprintf(", run %d", life.run.Index)
		}
		p.Print(report.Title(name+": "+lifereport.Counts(life.Life, life.run.Shares())), lifereport.Events(life.Life, library, life.run.Shares()).Indented(1))
	}
	p.Print(lifereport.Glossary(listOf(lives, func(l methodLife) *jit.Life { return l.Life }))...)
	return p.Flush()
}
