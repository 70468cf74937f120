package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// runFindings is what the rules made of one run.
type runFindings struct {
	run       int
	found     []findings.Finding
	unchecked string
}

func newFindingsCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "findings FILE...",
		Short:   "Say what to look at, most important first",
		Long:    "Say what to look at, most important first.\n\nThe kinds of finding:\n  " + strings.Join(kindNames(), "\n  "),
		Example: "  hotlens findings hotspot_pid4711.log\n  hotlens findings build/jit.log --fail-on deopt-loop,trap-storm",
	}
	asJSON := cmd.Flags().Bool("json", false, "write JSON")
	failOn := cmd.Flags().StringSlice("fail-on", nil, "exit with status 1 if there is a finding of a `KIND,...`")
	offer(cmd, "fail-on", kindNames()...)
	readsFiles(cmd, env, func(given input) error {
		var results []runFindings
		for _, run := range given.runs {
			results = append(results, runFindings{run.Index, findings.Find(run), findings.Unchecked(run)})
		}
		if err := writeFindings(env, results, *asJSON, len(given.workspace.Runs) > 1); err != nil {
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
		ofKind := func(f findings.Finding) bool { return string(f.Kind) == kind }
		if slices.ContainsFunc(results, func(r runFindings) bool { return slices.ContainsFunc(r.found, ofKind) }) {
			present = append(present, kind)
		}
	}
	if present == nil {
		return nil
	}
	env.tell("--fail-on: found %s", strings.Join(present, ", "))
	return exitStatus(exitDifferent)
}

func writeFindings(env Env, results []runFindings, asJSON, nameRuns bool) error {
	if asJSON {
		return writeJSON(env.Stdout, newFindingsJSON(results))
	}
	p := terminal.NewPrinter(env.Stdout)
	for i, r := range results {
		if i > 0 {
			p.Print(report.Gap())
		}
		if nameRuns {
			p.Print(report.Title(fmt.Sprintf("Run %d", r.run)))
		}
		if len(r.found) > 0 {
			p.Print(report.Title(words.PlainCount(len(r.found), "finding")))
		}
		p.Print(runreport.Findings(r.found, r.unchecked, math.MaxInt)...)
	}
	return p.Flush()
}
