package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

func newRecordCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:   "record [flags] -- java ARG...",
		Short: "Run a program with the right logging flags for its JDK",
		Long: `Runs a java command with the right logging flags for its JDK, and puts the logs in a folder.
The program's input, output and exit status pass through. Presets combine:

  jit      compilations, inline trees and deoptimizations
  profile  the same, and where the time goes, from Flight Recorder
  code     the same as jit, and the machine code of the methods that match
  aot      trains, assembles and maps an AOT cache (before JDK 24, a CDS archive)
  graphs   the compiler's graphs of the methods that match; needs a debug JVM, or Graal`,
		Example: `  hotlens record --for profile --open -- java -jar app.jar
  hotlens record --for jit,code --method Parser::next -- java -cp classes Main
  hotlens record --for jit,code -- java -jar benchmarks.jar Maps.get -f 1
  hotlens record --for aot --verify -- java -jar app.jar
  hotlens record --print-flags`,
	})
	var opts record.Options
	flags := c.Flags()
	flags.SetInterspersed(false)
	presets := flags.StringSlice("for", []string{string(record.JIT)}, "the `PRESETS` to record: jit, profile, code, aot, graphs")
	c.offer("for", string(record.JIT), string(record.Profile), string(record.Code), string(record.AOT), string(record.Graphs))
	flags.StringVar(&opts.Dir, "dir", "", "put the logs in `DIR`, or in a fresh folder in it if it holds anything")
	flags.StringVar(&opts.Method, "method", "", "the `PATTERN` for code and graphs (default: the package of the main class, or of JMH's benchmarks)")
	flags.BoolVar(&opts.Complete, "complete", false, "compile every path of the methods, in place of uncommon traps")
	flags.BoolVar(&opts.Verify, "verify", false, "with aot: run the program once more, with the new cache, and say whether that works")
	c.opensWindow("logs")
	dryRun := flags.Bool("dry-run", false, "print the commands, and run nothing")
	printFlags := flags.Bool("print-flags", false, "print the flags to copy for Maven, Gradle, JMH, containers and production, and run nothing")
	printSettings := flags.Bool("print-settings", false, "print the Flight Recorder settings of the profile preset, and run nothing")
	c.MarkFlagsMutuallyExclusive("open", "dry-run", "print-flags", "print-settings")
	return c.does(func(command []string) error {
		opts.Presets = lists.Map(*presets, func(name string) record.Preset { return record.Preset(name) })
		switch {
		case *printFlags:
			return c.printRecipes(command, opts)
		case *printSettings:
			jvm, err := record.ProbeForRecipes(c.Context(), command, "")
			if err == nil {
				_, err = io.WriteString(env.Stdout, record.Settings(jvm.Feature))
			}
			return err
		case len(command) == 0:
			return errors.New(`give the command to record, as in "hotlens record -- java -jar app.jar"`)
		}
		plan, err := c.planRecording(command, opts)
		if err != nil {
			return err
		}
		if !*dryRun {
			return c.runRecording(plan)
		}
		c.printSteps(plan.Steps()...)
		return nil
	})
}

func (c *command) printSteps(steps ...record.Step) {
	c.show(lists.Map(steps, func(step record.Step) report.Block { return report.Code(step.String()) })...)
}

func (c *command) planRecording(command []string, opts record.Options) (*record.Plan, error) {
	jvm, err := record.Probe(c.Context(), command[0], "")
	if errors.Is(err, record.ErrNotJava) {
		c.tell("%v; hand it the flags yourself:", err)
		c.out = terminal.NewPrinter(c.env.Stderr)
		return nil, cmp.Or(c.printRecipes(nil, opts), error(exitStatus(exitError)))
	} else if err != nil {
		return nil, err
	}
	plan, err := record.NewPlan(jvm, command[1:], opts)
	if err != nil {
		return nil, err
	}
	c.tellEach("", plan.Notices)
	if jvm.Feature >= 17 && slices.Contains(opts.Presets, record.Code) {
		c.tell("if the JVM warns that loading hsdis failed, nothing is lost: Hotlens disassembles the code itself")
	}
	return plan, nil
}

func (c *command) runRecording(plan *record.Plan) error {
	result, err := plan.Run(c.Context(), record.Console{
		Stdin: c.env.Stdin, Stdout: c.env.Stdout, Stderr: c.env.Stderr,
		OnStep: func(step record.Step) {
			c.tell("%s on %s: %s", step.Title, plan.JVM, step.String())
		},
	})
	c.tellEach("", result.Notices)
	if result.Status != 0 {
		c.tell("the program ended with exit status %d", result.Status)
	}
	if result.Verified && err == nil && !c.openWindow {
		err = c.tellVerdict(plan)
	}
	if result.HasLogs {
		c.tell("the logs are in %s; to see them: %s", plan.Dir, words.CommandLine([]string{"hotlens", words.Path(plan.Dir)}))
	}
	if result.HasCache {
		c.tell("to measure start-up without and with the cache: %s",
			words.CommandLine(slices.Concat([]string{"hotlens", "try", "--flag", plan.CacheFlag(), "--"}, plan.Command())))
		c.tell("to run the program with the cache: %s", words.CommandLine(plan.Production()))
	}
	if err == nil && result.HasLogs {
		err = c.openIfAsked(plan.Inputs())
	}
	if result.Status == 0 {
		return err
	}
	if err != nil {
		c.tell("%v", err)
	}
	return exitStatus(result.Status)
}

var cacheKinds = []findings.Kind{findings.CacheNotUsed, findings.AOTNotLinked, findings.AOTMisses, findings.AOTExclusion}

// tellVerdict prints the verdict on a recording's cache, and the findings behind it. Standard output is the program's.
func (c *command) tellVerdict(plan *record.Plan) error {
	ws, err := analysis.Load(context.WithoutCancel(c.Context()), plan.Inputs(), analysis.Options{})
	if err != nil {
		return err
	}
	defer func() { _ = ws.Close() }()
	c.out = terminal.NewPrinter(c.env.Stderr)
	for _, run := range ws.Runs {
		if run.AOT == nil {
			continue
		}
		result := findings.Check(run, findings.Options{Library: ws.Library})
		c.show(report.Gap())
		c.show(runreport.CacheVerdict(result)...)
		for i, f := range slices.DeleteFunc(result.Findings, func(f findings.Finding) bool { return !slices.Contains(cacheKinds, f.Kind) }) {
			c.show(report.Gap())
			c.show(runreport.Finding(i+1, f)...)
		}
		c.show(report.Gap())
	}
	return nil
}

// printRecipes prints the flags for the java that the command starts with, or else for the one on the PATH.
func (c *command) printRecipes(command []string, opts record.Options) error {
	jvm, err := record.ProbeForRecipes(c.Context(), command, "")
	if err != nil {
		return err
	}
	recipes, err := record.Recipes(jvm, opts)
	if err != nil {
		return err
	}
	for _, recipe := range recipes {
		c.show(report.Title(fmt.Sprintf("# %s. %s", recipe.Tool, recipe.Hint)), report.Code(recipe.Text), report.Gap())
	}
	return nil
}
