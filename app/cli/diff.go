package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/changereport"
	"github.com/hotlens/hotlens/views/words"
)

type diffCommand struct {
	changesCommand
	repeats bool
}

func newDiffCommand(env Env) *cobra.Command {
	c := &diffCommand{changesCommand: changesCommand{command: newCommand(env, &cobra.Command{
		Use:   "diff BEFORE AFTER",
		Short: "Show what changed between two runs",
		Long: `Show what the JIT did differently in two runs, or how two AOT caches differ, most
important first. Each is a file or a folder. The exit status is 1 if anything changed.

Without -Xbatch, two runs differ even if nothing was changed. With --repeats, all the runs
of a side count as repeats: it compares their times, and keeps the changes that always hold.`,
		Example: `  hotlens diff before.log after.log
  hotlens diff before.log after.log --method Parser::next -o next.svg
  hotlens diff --repeats before-runs after-runs`,
	})}}
	c.addFlags()
	c.takesPaths()
	c.Args = func(cmd *cobra.Command, paths []string) error {
		if len(paths) != 2 {
			return errors.New(`name two files or folders, BEFORE and AFTER; see "hotlens diff --help"`)
		}
		return checkFileArgs(cmd, paths)
	}
	c.Flags().StringVar(&c.method, "method", "", "only changes whose method, callee, class or package matches `PATTERN`")
	c.Flags().Int("before-run", 0, "take JVM run `N` of BEFORE, counting from 0")
	c.Flags().Int("after-run", 0, "take JVM run `N` of AFTER, counting from 0")
	c.Flags().BoolVar(&c.repeats, "repeats", false, "take all the runs of a side as repeats of one experiment")
	c.MarkFlagsMutuallyExclusive("repeats", "before-run")
	c.MarkFlagsMutuallyExclusive("repeats", "after-run")
	return c.does(c.run)
}

// run loads the sides apart, or files that look like one run's would be joined.
func (c *diffCommand) run(paths []string) error {
	before, err := c.loadSide(paths[0], "before-run")
	if err != nil {
		return err
	}
	after, err := c.loadSide(paths[1], "after-run")
	if err != nil {
		return err
	}
	if c.repeats {
		return c.reportRepeats(c.loaded[0], c.loaded[1])
	}
	return c.report(before, after)
}

func (c *diffCommand) loadSide(path, runFlag string) (*analysis.Run, error) {
	ws, err := c.load(c.inputsFor(path))
	if err != nil {
		return nil, err
	}
	runs, name := ws.Runs, words.Path(path)
	index, _ := c.Flags().GetInt(runFlag)
	switch {
	case len(runs) == 0 || c.readingFailed():
		return nil, fmt.Errorf("%s could not be read, so nothing was compared", name)
	case index < 0 || index >= len(runs):
		return nil, fmt.Errorf("there is no run %d: %s holds %s, numbered from 0", index, name, words.PlainCount(len(runs), "run"))
	case len(runs) > 1 && !c.has(runFlag) && !c.repeats:
		c.tell("note: %s holds %d runs, and run 0 is compared; --%s picks another, and --repeats takes all", name, len(runs), runFlag)
	}
	return runs[index], nil
}

func (c *diffCommand) report(before, after *analysis.Run) error {
	result := compare.Runs(before, after)
	inconclusive := result.IsEmpty()
	result.Changes = lists.Filter(result.Changes, c.wants)
	c.tellEach("note: ", result.Caveats)
	var err error
	switch {
	case c.asCSV:
		err = c.writeCSV(rowsOf(result.Changes, newRunChangeJSON))
	case c.asJSON:
		err = c.writeJSON(newDiffJSON(result))
	case before.Wrapped() || after.Wrapped(): // the note has said why nothing was compared
	case inconclusive:
		c.tell("the two have no compiled method and no cached class in common, so nothing was compared")
	case c.asPicture():
		err = c.drawChanges(result, inlinefig.VMs{Before: before.VM, After: after.VM})
	default:
		c.printChanges(result)
	}
	return cmp.Or(err, diffStatus(inconclusive, len(result.Changes) > 0))
}

func (c *diffCommand) reportRepeats(before, after *analysis.Workspace) error {
	sides := experiment.Experiment{Before: experiment.NewSide(before.Runs, before.Library), After: experiment.NewSide(after.Runs, after.Library)}
	result, err := sides.Judge(c.Context())
	if err != nil {
		return err
	}
	inconclusive := result.IsEmpty()
	result.Changes = lists.Filter(result.Changes, c.wants)
	changed := len(result.Changes) > 0 || c.method == "" && len(result.Fixed)+len(result.Introduced) > 0
	return cmp.Or(c.writeExperiment(result), diffStatus(inconclusive, changed))
}

// wants reports whether --method takes a change.
func (c *diffCommand) wants(change compare.Change) bool {
	return words.ChangeMatches(c.pattern, &change)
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

func (c *diffCommand) drawChanges(result compare.Report, vms inlinefig.VMs) error {
	if len(result.Changes) == 0 {
		c.tell("there are no changes to draw, so %s was not written", c.picture)
		return nil
	}
	scene := changesScene(result, vms)
	if scene == nil {
		return errors.New("no changed method has an inline tree in both runs, so there is nothing to draw")
	}
	return c.draw(scene.WithNotes(words.ComparedJVMNotes("Before", vms.Before, "After", vms.After)))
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
func (c *changesCommand) printChanges(result compare.Report) {
	shown := result.Changes[:min(cmp.Or(c.limit, len(result.Changes)), len(result.Changes))]
	for _, change := range shown {
		c.show(changereport.Change(change)...)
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
	c.show(report.Code(summary + "."))
}
