package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

const defaultChangeLimit = 30

type diffCommand struct {
	resultForm
	method    string
	limit     int
	repeats   bool
	showLines *bool
}

// diffSide is one of the two things to compare.
type diffSide struct {
	path      string
	workspace *analysis.Workspace
	run       *analysis.Run
}

func newDiffCommand(env Env) *cobra.Command {
	c := new(diffCommand)
	cmd := &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Show what changed between two runs",
		Long: `Show what the JIT did differently in two runs, or how two AOT caches differ, most
important first. Each is a file or a folder. The exit status is 1 if anything changed.

Without -Xbatch, two runs differ even if nothing was changed. With --repeats, all the runs
of a side count as repeats: it compares their times, and keeps the changes that always hold.`,
		Example: `  hotlens diff before.log after.log
  hotlens diff before.log after.log --method Parser::next -o next.svg
  hotlens diff --repeats before-runs after-runs`,
		Args: func(cmd *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New(`name two files or folders, BEFORE and AFTER; see "hotlens diff --help"`)
			}
			return checkFileArgs(cmd, paths)
		},
		RunE: c.run,
	}
	c.addFlags(cmd, env)
	c.showLines = noticeLinesFlag(cmd)
	cmd.Flags().StringVar(&c.method, "method", "", "only changes whose method, callee, class or package matches `PATTERN`")
	cmd.Flags().IntVar(&c.limit, "limit", defaultChangeLimit, "print at most `N` changes as text, or all if 0")
	cmd.Flags().Int("before-run", 0, "take JVM run `N` of BEFORE, counting from 0")
	cmd.Flags().Int("after-run", 0, "take JVM run `N` of AFTER, counting from 0")
	cmd.Flags().BoolVar(&c.repeats, "repeats", false, "take all the runs of a side as repeats of one experiment")
	cmd.MarkFlagsMutuallyExclusive("repeats", "before-run")
	cmd.MarkFlagsMutuallyExclusive("repeats", "after-run")
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, paths []string) error {
	if c.limit < 0 {
		return fmt.Errorf("--limit is 0 or more, not %d", c.limit)
	}
	// The sides are loaded apart, or files that look like one run's would be joined.
	before, after := &diffSide{path: paths[0]}, &diffSide{path: paths[1]}
	defer func() { _, _ = before.workspace.Close(), after.workspace.Close() }()
	if err := c.loadSide(cmd, before, "before-run"); err != nil {
		return err
	}
	if err := c.loadSide(cmd, after, "after-run"); err != nil {
		return err
	}
	if c.repeats {
		return c.reportRepeats(cmd.Context(), before.workspace, after.workspace)
	}
	return c.report(cmd.Context(), before, after)
}

func (c *diffCommand) loadSide(cmd *cobra.Command, side *diffSide, runFlag string) (err error) {
	if side.workspace, err = load(cmd.Context(), c.env, []string{side.path}, *c.showLines, analysis.Options{}); err != nil {
		return err
	}
	runs, name := side.workspace.Runs, words.Path(side.path)
	index, _ := cmd.Flags().GetInt(runFlag)
	switch {
	case len(runs) == 0 || slices.ContainsFunc(side.workspace.Files, (*analysis.File).Failed):
		return fmt.Errorf("%s could not be read, so nothing was compared", name)
	case index < 0 || index >= len(runs):
		return fmt.Errorf("there is no run %d: %s holds %s, numbered from 0", index, name, words.PlainCount(len(runs), "run"))
	case len(runs) > 1 && !cmd.Flags().Changed(runFlag) && !c.repeats:
		c.env.tell("note: %s holds %d runs, and run 0 is compared; --%s picks another, and --repeats takes all", name, len(runs), runFlag)
	}
	side.run = runs[index]
	return nil
}

func (c *diffCommand) report(ctx context.Context, before, after *diffSide) error {
	result := compare.Runs(before.run, after.run)
	inconclusive := result.IsEmpty()
	result.Changes = slices.DeleteFunc(result.Changes, c.passesOver())
	for _, caveat := range result.Caveats {
		c.env.tell("note: %s", caveat)
	}
	var err error
	switch {
	case c.asCSV:
		err = writeCSV(ctx, c.env.Stdout, rowEach(result.Changes, newRunChangeJSON))
	case c.asJSON:
		err = writeJSON(c.env.Stdout, newDiffJSON(result))
	case before.run.Wrapped() || after.run.Wrapped(): // the note has said why nothing was compared
	case inconclusive:
		c.env.tell("the two have no compiled method and no cached class in common, so nothing was compared")
	case c.picture.wanted():
		err = c.drawChanges(ctx, result, inlinefig.VMs{Before: before.run.VM, After: after.run.VM}, slices.Concat(before.workspace.Files, after.workspace.Files))
	default:
		err = printChanges(terminal.NewPrinter(c.env.Stdout), result, c.limit)
	}
	return cmp.Or(err, diffStatus(inconclusive, len(result.Changes) > 0))
}

func (c *diffCommand) reportRepeats(ctx context.Context, before, after *analysis.Workspace) error {
	sides := experiment.Experiment{Before: experiment.NewSide(before.Runs, before.Library), After: experiment.NewSide(after.Runs, after.Library)}
	result, err := sides.Judge(ctx)
	if err != nil {
		return err
	}
	inconclusive := result.IsEmpty()
	result.Changes = slices.DeleteFunc(result.Changes, c.passesOver())
	changed := len(result.Changes) > 0 || c.method == "" && len(result.Fixed)+len(result.Introduced) > 0
	return cmp.Or(c.writeExperiment(ctx, result, c.limit, slices.Concat(before.Files, after.Files)), diffStatus(inconclusive, changed))
}

// passesOver returns a test for the changes that --method leaves out.
func (c *diffCommand) passesOver() func(compare.Change) bool {
	pattern := jvm.NewPattern(c.method)
	return func(change compare.Change) bool { return !words.ChangeMatches(pattern, &change) }
}

func diffStatus(inconclusive, changed bool) error {
	switch {
	case inconclusive:
		return exitStatus(exitInconclusive)
	case changed:
		return exitStatus(exitDifferent)
	}
	return nil
}

func (c *diffCommand) drawChanges(ctx context.Context, result compare.Report, vms inlinefig.VMs, inputs []*analysis.File) error {
	if len(result.Changes) == 0 {
		c.env.tell("there are no changes to draw, so %s was not written", c.picture.path)
		return nil
	}
	scene := changesScene(result, vms)
	if scene == nil {
		return errors.New("no changed method has an inline tree in both runs, so there is nothing to draw")
	}
	return c.picture.drawUnlessInput(ctx, c.env, inputs, scene.WithNotes(words.ComparedJVMNotes("Before", vms.Before, "After", vms.After)))
}

// changesScene draws the first change that has calls or classes to show or, failing that, a lone method. It may return nil.
func changesScene(result compare.Report, vms inlinefig.VMs) (lone *diagram.Scene) {
	for _, change := range result.Changes {
		before, after := change.Old.Compilation, change.New.Compilation
		switch {
		case change.Method == nil:
			return cachefig.Changes(result)
		case before != nil && after != nil && before.Tree != nil && after.Tree != nil:
			scene := inlinefig.TreeChanges(before, after, inlinefig.TreeChangeOptions{VMs: vms})
			if len(scene.Boxes) > 1 {
				return scene
			}
			lone = cmp.Or(lone, scene)
		}
	}
	return lone
}

// printChanges prints the first changes, or all for a limit of 0.
func printChanges(p *terminal.Printer, result compare.Report, limit int) error {
	shown := result.Changes[:min(cmp.Or(limit, len(result.Changes)), len(result.Changes))]
	for _, change := range shown {
		p.Print(changereport.Change(change)...)
	}
	summary := words.PlainCount(len(result.Changes), "change")
	if result.Compared > 0 {
		summary += "; both runs compiled " + words.PlainCount(result.Compared, "method")
	}
	if result.Classes > 0 {
		summary += fmt.Sprintf("; classes in both caches: %d", result.Classes)
	}
	if len(shown) < len(result.Changes) {
		summary += fmt.Sprintf(". These are the first %d; --limit 0 prints all", len(shown))
	}
	p.Print(report.Code(summary + "."))
	return p.Flush()
}
