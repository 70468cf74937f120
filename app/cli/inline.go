package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/inlinereport"
	"github.com/hotlens/hotlens/views/words"
)

const howToLogInlining = "C1 and C2 write them with -XX:+UnlockDiagnosticVMOptions and -XX:+LogCompilation or -XX:+PrintInlining"

// compilation is a compilation together with its run.
type compilation struct {
	*jit.Compilation
	run *analysis.Run
	// options says which calls to show, and in what order.
	options inlinefig.Options
}

// calls returns those on show, and the number that --depth and --failures leave out.
func (c compilation) calls() (rows []inlinefig.Row, hidden int) {
	rows = inlinefig.Rows(c.Compilation, c.options)
	return rows, c.Tree.Tally().Total() - len(rows)
}

func (c compilation) share() float64 {
	if shares := c.options.Shares; shares != nil {
		return shares.Share(shares.Compilation(c.Compilation).Self)
	}
	return 0
}

type inlineCommand struct {
	*command
	id, depth                 int
	failures, icicle, hottest bool
	widths                    string
}

func newInlineCommand(env Env) *cobra.Command {
	c := &inlineCommand{command: newCommand(env, &cobra.Command{
		Use:   "inline FILE...",
		Short: "Show which calls were inlined, which were not, and why",
		Example: `  hotlens inline hotspot_pid4711.log --method 'HashMap::get*'
  hotlens inline hotspot_pid4711.log --id 140 -o tree.svg
  hotlens inline hotspot_pid4711.log --id 140 --failures --depth 3`,
	})}
	c.drawsOrWritesData()
	c.choosesMethods("compilations of methods")
	c.Flags().IntVar(&c.id, "id", 0, "only the compilation with compile id `N`")
	c.Flags().IntVar(&c.depth, "depth", 0, "only `N` levels of calls; the compiled method's own are level 1")
	c.Flags().BoolVar(&c.failures, "failures", false, "only the calls that remain, and the way to them")
	c.Flags().BoolVar(&c.icicle, "icicle", false, "with -o, draw an icicle")
	c.Flags().StringVar(&c.widths, "widths", "bytecode", "what the icicle's widths are: `bytecode` or samples")
	c.Flags().BoolVar(&c.hottest, "hottest", false, "list the compilations and calls with the most samples first; needs a profile")
	c.check(func() error {
		switch {
		case c.has("depth") && c.depth < 1:
			return fmt.Errorf("--depth is 1 or more, not %d", c.depth)
		case c.widths != "bytecode" && c.widths != "samples":
			return fmt.Errorf("--widths is bytecode or samples, not %q", c.widths)
		case c.has("widths") && !c.icicle:
			return errors.New("--widths needs --icicle")
		case c.icicle && !c.asPicture():
			return errors.New("--icicle is a picture, so it needs -o NAME.svg or -o NAME.png")
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *inlineCommand) report() error {
	found, err := c.find()
	if err != nil {
		return err
	}
	if reason := c.whyEmpty(found); reason != nil && len(c.runs) > 0 {
		if err := c.explainEmpty(reason); err != nil {
			return err
		}
	}
	if c.hottest {
		if err := needProfile("--hottest", c.runs); err != nil {
			return err
		}
		found = hottestFirst(found, compilation.share)
	}
	switch {
	case c.asCSV:
		return c.writeCSV(rowsOf(found, callRows))
	case c.asJSON:
		return writeTreesJSON(c.Context(), c.env.Stdout, found)
	case len(found) == 0:
		return nil
	case c.asPicture():
		return c.drawBest(found)
	}
	return c.printTrees(found, c.has("id") || c.method != "")
}

func (c *inlineCommand) find() ([]compilation, error) {
	var found []compilation
	idExists := false
	for _, run := range c.runs {
		candidates, options := run.JIT.Compilations, inlinefig.Options{
			VM: run.VM, Depth: c.depth, Filter: inlinefig.Filter{FailuresOnly: c.failures},
			Library: c.workspace.Library, Shares: run.Shares(), HottestFirst: c.hottest,
		}
		if c.has("id") {
			one := run.JIT.ByID(c.id)
			if one == nil {
				continue
			}
			candidates, idExists = []*jit.Compilation{one}, true
		}
		for _, candidate := range candidates {
			if c.matches(candidate.Method) {
				found = append(found, compilation{Compilation: candidate, run: run, options: options})
			}
		}
	}
	if c.has("id") && !idExists && len(c.runs) > 0 {
		return nil, fmt.Errorf("there is no compilation with id %d", c.id)
	}
	return found, nil
}

// whyEmpty says why there is no tree to show, or returns nil if there is one.
func (c *inlineCommand) whyEmpty(found []compilation) error {
	switch {
	case len(found) == 0 && c.method != "":
		return fmt.Errorf("%w, and one that was only ever inlined has no compilation of its own", noMethodMatches("compiled", c.method))
	case len(found) == 0:
		return errors.New("the files hold no compilation")
	case slices.ContainsFunc(found, compilation.hasTree):
		return nil
	case found[0].Recorded && found[0].Compiler != jit.JVMCI:
		return fmt.Errorf("%s From JDK 17 on, use %s", words.InliningEventOff, words.RecordJITEvents)
	case slices.ContainsFunc(found, func(c compilation) bool { return c.Compiler == jit.JVMCI }):
		return fmt.Errorf("a JVMCI compiler made this code, and the files have no tree for it. %s", words.GraalTraceOff)
	}
	return fmt.Errorf("the files hold no inlining decisions for %s; %s", words.PlainCount(len(found), "compilation"), howToLogInlining)
}

func (c compilation) hasTree() bool { return c.Tree != nil }

// drawBest picks the code with the most samples, or else that which the method most likely ended up running.
func (c *inlineCommand) drawBest(found []compilation) error {
	var best compilation
	for _, candidate := range found {
		if candidate.hasTree() && (best.Compilation == nil ||
			cmp.Or(cmp.Compare(candidate.share(), best.share()), cmp.Compare(candidate.Tier, best.Tier), cmp.Compare(entryRank(candidate), entryRank(best))) >= 0) {
			best = candidate
		}
	}
	if len(found) > 1 {
		c.tell("%d compilations match; drawing %s, of run %d. --id and --run pick another.", len(found), inlinereport.Title(best.Compilation), best.run.Index)
	}
	options, widths := best.options, inlinefig.ByBytecode
	if c.widths == "samples" {
		if err := needProfile("--widths samples", []*analysis.Run{best.run}); err != nil {
			return err
		}
		if options.Shares.Compilation(best.Compilation).Total == 0 {
			return fmt.Errorf("%s has no samples to take widths from", inlinereport.Title(best.Compilation))
		}
		widths = inlinefig.BySamples(options.Shares)
	}
	if c.icicle {
		return c.drawFor(best.run.VM, inlinefig.Icicle(best.Compilation, options, widths).Export())
	}
	return c.drawFor(best.run.VM, inlinefig.Tree(best.Compilation, options))
}

func entryRank(c compilation) int {
	if c.OSR {
		return 0
	}
	return 1
}

// printTrees writes each compilation's tree. Those without calls are only counted, unless they were asked for.
func (c *command) printTrees(found []compilation, askedFor bool) error {
	var run *analysis.Run
	omitted, filtered := 0, 0
	for _, one := range found {
		if err := c.Context().Err(); err != nil {
			return err
		}
		calls, hidden := one.calls()
		if !askedFor && hidden > 0 && len(calls) == 0 {
			filtered++
			continue
		}
		if !askedFor && (!one.hasTree() || len(one.Tree.Calls)+len(one.Tree.Eliminated) == 0 && one.Tree.EscapeBailout == "") && one.share() == 0 {
			omitted++
			continue
		}
		if run != nil {
			c.show(report.Gap())
		}
		if c.hasSeveralRuns() && one.run != run {
			c.show(report.Title(words.RunTitle(one.run)), report.Gap())
		}
		run = one.run
		c.show(inlinereport.Tree(one.Compilation, calls, one.options)...)
		c.notShown(hidden, "call", "that the flags leave out")
	}
	if omitted+filtered > 0 && run != nil {
		c.show(report.Gap())
	}
	c.notShown(filtered, "compilation", "in which no call remains")
	c.notShown(omitted, "compilation", "with no logged calls")
	return nil
}

func (c *command) notShown(count int, noun, which string) {
	if count > 0 {
		c.show(report.Code(fmt.Sprintf("Not shown: %s %s.", words.PlainCount(count, noun), which)).Toned(diagram.Routine))
	}
}
