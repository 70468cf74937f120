package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

func newRecordCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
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
	}
	var opts record.Options
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	presets := flags.StringSlice("for", []string{string(record.JIT)}, "the `PRESETS` to record: jit, profile, code, aot, graphs")
	offer(cmd, "for", string(record.JIT), string(record.Profile), string(record.Code), string(record.AOT), string(record.Graphs))
	flags.StringVar(&opts.Dir, "dir", "", "put the logs in `DIR`, or in a fresh folder in it if it holds anything")
	flags.StringVar(&opts.Method, "method", "", "the `PATTERN` for code and graphs (default: the package of the main class, or of JMH's benchmarks)")
	flags.BoolVar(&opts.Complete, "complete", false, "compile every path of the methods, in place of uncommon traps")
	flags.BoolVar(&opts.Verify, "verify", false, "with aot: run the program once more, with the new cache, and say whether that works")
	open := flags.Bool("open", false, "open the window on the logs")
	dryRun := flags.Bool("dry-run", false, "print the commands, and run nothing")
	printFlags := flags.Bool("print-flags", false, "print the flags to copy for Maven, Gradle, JMH, containers and production, and run nothing")
	printSettings := flags.Bool("print-settings", false, "print the Flight Recorder settings of the profile preset, and run nothing")
	cmd.MarkFlagsMutuallyExclusive("open", "dry-run", "print-flags", "print-settings")
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		ctx := cmd.Context()
		opts.Presets = listOf(*presets, func(name string) record.Preset { return record.Preset(name) })
		switch {
		case *printFlags:
			return printRecipes(ctx, env, command, opts)
		case *printSettings:
			jvm, err := record.ProbeForRecipes(ctx, command, "")
			if err == nil {
				_, err = io.WriteString(env.Stdout, record.Settings(jvm.Feature))
			}
			return err
		case len(command) == 0:
			return errors.New(`give the command to record, as in "hotlens record -- java -jar app.jar"`)
		case *open && env.OpenWindow == nil:
			return errors.New("this build has no window; leave out --open")
		}
		plan, err := planRecording(ctx, env, command, opts)
		if err != nil {
			return err
		}
		if !*dryRun {
			return runRecording(ctx, env, plan, *open)
		}
		return printSteps(env, plan.Steps()...)
	}
	return cmd
}

func printSteps(env Env, steps ...record.Step) error {
	p := terminal.NewPrinter(env.Stdout)
	for _, step := range steps {
		p.Print(report.Code(step.String()))
	}
	return p.Flush()
}

func planRecording(ctx context.Context, env Env, command []string, opts record.Options) (*record.Plan, error) {
	jvm, err := record.Probe(ctx, command[0], "")
	if errors.Is(err, record.ErrNotJava) {
		env.tell("%v; hand it the flags yourself:", err)
		env.Stdout = env.Stderr
		if err := printRecipes(ctx, env, nil, opts); err != nil {
			return nil, err
		}
		return nil, exitStatus(exitError)
	} else if err != nil {
		return nil, err
	}
	plan, err := record.NewPlan(jvm, command[1:], opts)
	if err != nil {
		return nil, err
	}
	for _, notice := range plan.Notices {
		env.tell("%s", notice)
	}
	return plan, nil
}

func runRecording(ctx context.Context, env Env, plan *record.Plan, open bool) error {
	result, err := plan.Run(ctx, record.Console{
		Stdin: env.Stdin, Stdout: env.Stdout, Stderr: env.Stderr,
		OnStep: func(step record.Step) {
			env.tell("%s on %s: %s", step.Title, plan.JVM, step.String())
		},
	})
	for _, notice := range result.Notices {
		env.tell("%s", notice)
	}
	if result.Status != 0 {
		env.tell("the program ended with exit status %d", result.Status)
	}
	if result.Verified && err == nil && !open {
		err = tellVerdict(context.WithoutCancel(ctx), env, plan)
	}
	if result.HasLogs {
		env.tell("the logs are in %s; to see them: %s", plan.Dir, words.CommandLine([]string{"hotlens", words.Path(plan.Dir)}))
	}
	if result.HasCache {
		env.tell("to measure start-up without and with the cache: %s",
			words.CommandLine(slices.Concat([]string{"hotlens", "try", "--flag", plan.CacheFlag(), "--"}, plan.Command())))
		env.tell("to run the program with the cache: %s", words.CommandLine(plan.Production()))
	}
	// After Ctrl+C the window would close as it opens.
	if err == nil && open && result.HasLogs && ctx.Err() == nil {
		err = env.OpenWindow(plan.Inputs())
	}
	if result.Status == 0 {
		return err
	}
	if err != nil {
		env.tell("%v", err)
	}
	return exitStatus(result.Status)
}

var cacheKinds = []findings.Kind{findings.CacheNotUsed, findings.AOTNotLinked, findings.AOTMisses, findings.AOTExclusion}

// tellVerdict prints the verdict on a recording's cache, and the findings behind it. Standard output is the program's.
func tellVerdict(ctx context.Context, env Env, plan *record.Plan) error {
	ws, err := analysis.Load(ctx, plan.Inputs(), analysis.Options{})
	if err != nil {
		return err
	}
	defer func() { _ = ws.Close() }()
	p := terminal.NewPrinter(env.Stderr)
	for _, run := range ws.Runs {
		if run.AOT == nil {
			continue
		}
		result := findings.Check(run, findings.Options{Library: ws.Library})
		p.Print(report.Gap())
		p.Print(runreport.CacheVerdict(result)...)
		for i, f := range slices.DeleteFunc(result.Findings, func(f findings.Finding) bool { return !slices.Contains(cacheKinds, f.Kind) }) {
			p.Print(report.Gap())
			p.Print(runreport.Finding(i+1, f)...)
		}
		p.Print(report.Gap())
	}
	return p.Flush()
}

// printRecipes prints the flags for the java that the command starts with, or else for the one on the PATH.
func printRecipes(ctx context.Context, env Env, command []string, opts record.Options) error {
	jvm, err := record.ProbeForRecipes(ctx, command, "")
	if err != nil {
		return err
	}
	recipes, err := record.Recipes(jvm, opts)
	if err != nil {
		return err
	}
	p := terminal.NewPrinter(env.Stdout)
	for _, recipe := range recipes {
		p.Print(report.Title(fmt.Sprintf("# %s. %s", recipe.Tool, recipe.Hint)))
		p.Print(report.Code(recipe.Text))
		p.Print(report.Gap())
	}
	return p.Flush()
}
