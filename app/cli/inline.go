package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/inlinereport"
	"github.com/hotlens/hotlens/views/terminal"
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
	resultForm
	method string
	id     int
	byID   bool

	depth                     int
	failures, icicle, hottest bool
	widths                    string
}

func newInlineCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inline FILE...",
		Short: "Show which calls were inlined, which were not, and why",
		Example: `  hotlens inline hotspot_pid4711.log --method 'HashMap::get*'
  hotlens inline hotspot_pid4711.log --id 140 -o tree.svg
  hotlens inline hotspot_pid4711.log --id 140 --failures --depth 3`,
	}
	c := new(inlineCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.method, "method", "", "only compilations of methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().IntVar(&c.id, "id", 0, "only the compilation with compile id `N`")
	cmd.Flags().IntVar(&c.depth, "depth", 0, "only `N` levels of calls; the compiled method's own are level 1")
	cmd.Flags().BoolVar(&c.failures, "failures", false, "only the calls that remain, and the way to them")
	cmd.Flags().BoolVar(&c.icicle, "icicle", false, "with -o, draw an icicle")
	cmd.Flags().StringVar(&c.widths, "widths", "bytecode", "what the icicle's widths are: `bytecode` or samples")
	cmd.Flags().BoolVar(&c.hottest, "hottest", false, "list the compilations and calls with the most samples first; needs a profile")
	checkPicture := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed("depth") && c.depth < 1:
			return fmt.Errorf("--depth is 1 or more, not %d", c.depth)
		case c.widths != "bytecode" && c.widths != "samples":
			return fmt.Errorf("--widths is bytecode or samples, not %q", c.widths)
		case cmd.Flags().Changed("widths") && !c.icicle:
			return errors.New("--widths needs --icicle")
		case c.icicle && !c.picture.wanted():
			return errors.New("--icicle is a picture, so it needs -o NAME.svg or -o NAME.png")
		}
		return checkPicture(cmd, args)
	}
	readsFiles(cmd, env, func(given input) error {
		c.byID = cmd.Flags().Changed("id")
		return c.report(cmd.Context(), given)
	})
	return cmd
}

func (c *inlineCommand) report(ctx context.Context, given input) error {
	found, err := c.find(given)
	if err != nil {
		return err
	}
	if reason := c.whyEmpty(found); reason != nil && len(given.runs) > 0 {
		if err := c.explainEmpty(given, reason); err != nil {
			return err
		}
	}
	if c.hottest {
		if err := needProfile("--hottest", given.runs); err != nil {
			return err
		}
		found = hottestFirst(found, compilation.share)
	}
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, rowsEach(found, func(c compilation) []callCSV { return callRows(newCompilationJSON(c)) }))
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("compilations", found, newCompilationJSON))
	case len(found) == 0:
		return nil
	case c.picture.wanted():
		return c.draw(ctx, given, found)
	}
	return printTrees(ctx, terminal.NewPrinter(c.env.Stdout), found, len(given.workspace.Runs) > 1, c.byID || c.method != "")
}

func (c *inlineCommand) find(given input) ([]compilation, error) {
	pattern, runs := jvm.NewPattern(c.method), given.runs
	var found []compilation
	idExists := false
	for _, run := range runs {
		candidates, options := run.JIT.Compilations, inlinefig.Options{
			VM: run.VM, Depth: c.depth, Filter: inlinefig.Filter{FailuresOnly: c.failures},
			Library: given.workspace.Library, Shares: run.Shares(), HottestFirst: c.hottest,
		}
		if c.byID {
			one := run.JIT.ByID(c.id)
			if one == nil {
				continue
			}
			candidates, idExists = []*jit.Compilation{one}, true
		}
		for _, candidate := range candidates {
			if matchesMethod(pattern, candidate.Method) {
				found = append(found, compilation{Compilation: candidate, run: run, options: options})
			}
		}
	}
	if c.byID && !idExists && len(runs) > 0 {
		return nil, fmt.Errorf("there is no compilation with id %d", c.id)
	}
	return found, nil
}

// whyEmpty says why there is no tree to show, or returns nil if there is one.
func (c *inlineCommand) whyEmpty(found []compilation) error {
	switch {
	case len(found) == 0 && c.method != "":
		return fmt.Errorf("no compiled method matches %q; a method is written like java.util.HashMap::get, "+
			"and one that was only ever inlined has no compilation of its own", c.method)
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

// draw picks the code with the most samples, or else that which the method most likely ended up running.
func (c *inlineCommand) draw(ctx context.Context, given input, found []compilation) error {
	var best compilation
	for _, candidate := range found {
		if candidate.hasTree() && (best.Compilation == nil ||
			cmp.Or(cmp.Compare(candidate.share(), best.share()), cmp.Compare(candidate.Tier, best.Tier), cmp.Compare(entryRank(candidate), entryRank(best))) >= 0) {
			best = candidate
		}
	}
	if len(found) > 1 {
		c.env.tell("%d compilations match; drawing %s, of run %d. --id and --run pick another.", len(found), inlinereport.Title(best.Compilation), best.run.Index)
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
		return c.picture.draw(ctx, c.env, given, best.run.VM, inlinefig.Icicle(best.Compilation, options, widths).Export())
	}
	return c.picture.draw(ctx, c.env, given, best.run.VM, inlinefig.Tree(best.Compilation, options))
}

func entryRank(c compilation) int {
	if c.OSR {
		return 0
	}
	return 1
}

// printTrees writes each compilation's tree. Those without calls are only counted, unless they were asked for.
func printTrees(ctx context.Context, p *terminal.Printer, found []compilation, nameRuns, askedFor bool) error {
	var run *analysis.Run
	omitted, filtered := 0, 0
	for _, c := range found {
		if err := ctx.Err(); err != nil {
			return err
		}
		calls, hidden := c.calls()
		if !askedFor && hidden > 0 && len(calls) == 0 {
			filtered++
			continue
		}
		if !askedFor && (!c.hasTree() || len(c.Tree.Calls)+len(c.Tree.Eliminated) == 0 && c.Tree.EscapeBailout == "") && c.share() == 0 {
			omitted++
			continue
		}
		if run != nil {
			p.Print(report.Gap())
		}
		if nameRuns && c.run != run {
			p.Print(report.Title(words.RunTitle(c.run)), report.Gap())
		}
		run = c.run
		p.Print(inlinereport.Tree(c.Compilation, calls, c.options)...)
		notShown(p, hidden, "call", "that the flags leave out")
	}
	if omitted+filtered > 0 && run != nil {
		p.Print(report.Gap())
	}
	notShown(p, filtered, "compilation", "in which no call remains")
	notShown(p, omitted, "compilation", "with no logged calls")
	return p.Flush()
}

func notShown(p *terminal.Printer, count int, noun, which string) {
	if count > 0 {
		p.Print(report.Code(fmt.Sprintf("Not shown: %s %s.", words.PlainCount(count, noun), which)).Toned(diagram.Routine))
	}
}
