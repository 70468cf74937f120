package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// runFindings is what the rules made of one run.
type runFindings struct {
	run   int // jit.Unknown for class files on their own
	title string
	findings.Result
}

func newFindingsCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "findings FILE...",
		Short:   "Say what to look at, most important first",
		Long:    "Say what to look at, most important first.\n\nThe kinds of finding:\n  " + strings.Join(kindNames(), "\n  "),
		Example: "  hotlens findings hotspot_pid4711.log\n  hotlens findings build/jit.log --fail-on deopt-loop,trap-storm",
	}
	form := writesData(cmd)
	failOn := cmd.Flags().StringSlice("fail-on", nil, "exit with status 1 if there is a finding of a `KIND,...`")
	offer(cmd, "fail-on", kindNames()...)
	opts := findingOptions(cmd)
	readsFiles(cmd, env, func(given input) error {
		results := listOf(runreport.CheckRuns(given.workspace, given.runs, *opts), func(r runreport.RunResult) runFindings {
			if r.Run == nil {
				return runFindings{jit.Unknown, "Class files", r.Result}
			}
			title := fmt.Sprintf("Run %d", r.Run.Index)
			if r.Run.Fork != nil {
				title = words.RunTitle(r.Run)
			}
			return runFindings{r.Run.Index, title, r.Result}
		})
		if err := writeFindings(cmd.Context(), env, results, form, len(given.workspace.Runs) > 1); err != nil {
			return err
		}
		return failIfFound(env, results, *failOn)
	})
	cmd.Args = cobra.MatchAll(cmd.Args, func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("fail-on") {
			return checkKinds(*failOn)
		}
		return nil
	})
	return cmd
}

// seconds is the value of a flag that takes a moment of a run.
type seconds time.Duration

func (s *seconds) Set(text string) error {
	at, err := words.ParseUptime(text)
	*s = seconds(at)
	return err
}

func (s *seconds) String() string { return fmt.Sprint(time.Duration(*s).Seconds()) }
func (*seconds) Type() string     { return "seconds" }

func kindNames() []string {
	return listOf(findings.Kinds(), func(k findings.Kind) string { return string(k) })
}

// checkKinds also refuses an empty list, with which a build would pass unchecked.
func checkKinds(names []string) error {
	known := kindNames()
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		if !slices.Contains(known, strings.TrimSpace(name)) {
			return fmt.Errorf("--fail-on: %q is no kind of finding; the kinds are %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func failIfFound(env Env, results []runFindings, kinds []string) error {
	var present []string
	for _, kind := range kinds {
		kind = strings.TrimSpace(kind)
		ofKind := func(f findings.Finding) bool { return f.Is(findings.Kind(kind)) }
		if slices.ContainsFunc(results, func(r runFindings) bool { return slices.ContainsFunc(r.Findings, ofKind) }) {
			present = append(present, kind)
		}
	}
	if present == nil {
		return nil
	}
	env.tell("--fail-on: found %s", strings.Join(present, ", "))
	return exitStatus(exitDifferent)
}

func writeFindings(ctx context.Context, env Env, results []runFindings, form *dataForm, nameRuns bool) error {
	switch {
	case form.asJSON:
		return writeJSON(env.Stdout, newFindingsJSON(results))
	case form.asCSV:
		return writeFindingsCSV(ctx, env, results)
	}
	p := terminal.NewPrinter(env.Stdout)
	for i, r := range results {
		if i > 0 {
			p.Print(report.Gap())
		}
		if nameRuns {
			p.Print(report.Title(r.title))
		}
		p.Print(runreport.Findings(r.Result)...)
	}
	return p.Flush()
}
