package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/words"
)

type tryCommand struct {
	changesCommand
	opts    record.Options
	presets []string
	repeats int
	dryRun  bool
}

func newTryCommand(env Env) *cobra.Command {
	c := &tryCommand{changesCommand: changesCommand{command: newCommand(env, &cobra.Command{
		Use:   "try --flag FLAG... [flags] -- java ARG...",
		Short: "Run a program with and without some JVM flags, and say whether they help",
		Long: `Runs a java command several times without and with some JVM flags, in turn, and logs each run.
It reports the change in time with its 95% interval, or "unclear", then the findings that were
fixed and introduced, and what the JIT did differently every time. For JMH the time is its score.
The program gets no input, and its output goes to files beside the logs.

With a flag that names an AOT cache or a CDS archive it measures start-up: the timed runs log
nothing, and a JVM that doesn't use the cache ends the experiment.`,
		Example: `  hotlens try --flag -XX:FreqInlineSize=400 -- java -jar app.jar
  hotlens try --flag -XX:CompileCommand=inline,app.Parser::next --runs 10 -- java -jar benchmarks.jar -f 1
  hotlens try --flag -XX:AOTCache=app.aot -- java -jar app.jar`,
	})}}
	c.addFlags()
	flags := c.Flags()
	flags.SetInterspersed(false)
	flags.StringArrayVar(&c.opts.Flags, "flag", nil, "a JVM `FLAG` to try; give it once for each")
	flags.IntVar(&c.repeats, "runs", record.DefaultRuns, "run each side `N` times")
	flags.StringVar(&c.opts.Dir, "dir", "", "put the logs and the output in `DIR`, or in a fresh folder in it if it holds anything")
	flags.StringSliceVar(&c.presets, "for", nil, "the `PRESETS` to record: jit, profile to order the changes by samples, or startup to time runs that log nothing "+
		"(default: startup if a flag names a cache, and otherwise jit)")
	c.offer("for", string(record.JIT), string(record.Profile), string(record.Startup))
	c.opensWindow("result")
	flags.BoolVar(&c.dryRun, "dry-run", false, "print each side's command, and run nothing")
	for _, form := range []string{"json", "csv", "output"} {
		c.MarkFlagsMutuallyExclusive("open", "dry-run", form)
	}
	return c.does(c.run)
}

func (c *tryCommand) run(command []string) error {
	if len(command) == 0 || len(c.opts.Flags) == 0 {
		return errors.New(`give a flag and a command, as in "hotlens try --flag -XX:FreqInlineSize=400 -- java -jar app.jar"`)
	}
	jvm, err := record.Probe(c.Context(), command[0], "")
	if err != nil {
		return err
	}
	c.opts.Presets = lists.Map(c.presets, func(name string) record.Preset { return record.Preset(name) })
	if !c.has("for") {
		c.opts.Presets = []record.Preset{record.DefaultPreset(c.opts.Flags)}
	}
	plan, err := record.NewExperiment(jvm, command[1:], c.opts, c.repeats)
	if err != nil {
		return err
	}
	c.tellEach("", plan.Notices)
	before, after := plan.Before.Measured(), plan.After.Measured()
	if c.dryRun {
		c.printSteps(before, after)
		return nil
	}
	c.tell("without the flags, on %s: %v", jvm, before)
	c.tell("with the flags: %v", after)
	if err := c.record(plan); err != nil {
		return err
	}
	if c.openWindow {
		return c.env.OpenWindow(plan.Inputs())
	}
	return c.judge(plan)
}

func (c *tryCommand) record(plan *record.Experiment) error {
	notices, err := plan.Run(c.Context(), nil, func(turn record.Turn) { c.tell("%s", turn.Progress()) })
	c.tellEach("", notices)
	if failure, ok := errors.AsType[*record.RunFailure](err); ok {
		c.tell("%v", failure)
		c.tellEach("  | ", failure.Output)
		return fmt.Errorf("the experiment has no result; that run's output is in %s", failure.Path)
	} else if err == nil {
		c.tell("the logs are in %s; to see them: %s", plan.Dir, words.CommandLine([]string{"hotlens", plan.Dir}))
	}
	return err
}

// judge reads the logs only after the last run, since reading would slow a run down.
func (c *tryCommand) judge(plan *record.Experiment) error {
	ws, err := c.load(plan.Inputs())
	if err != nil {
		return err
	}
	found := experiment.Find(ws)
	if len(found) == 0 || slices.ContainsFunc(ws.Files, func(f *analysis.File) bool { return f.Failed() && plan.Holds(f.Path) }) {
		return errors.New("the logs could not all be read, so nothing was compared")
	}
	result, err := found[0].Judge(c.Context())
	if err != nil {
		return err
	}
	return c.writeExperiment(result)
}
