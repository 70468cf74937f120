package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/words"
)

func newFindingsCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:     "findings FILE...",
		Short:   "Say what to look at, most important first",
		Long:    "Say what to look at, most important first.\n\nThe kinds of finding:\n  " + strings.Join(kindNames(), "\n  "),
		Example: "  hotlens findings hotspot_pid4711.log\n  hotlens findings build/jit.log --fail-on deopt-loop,trap-storm",
	})
	c.writesData()
	failOn := c.Flags().StringSlice("fail-on", nil, "exit with status 1 if there is a finding of a `KIND,...`")
	c.offer("fail-on", kindNames()...)
	opts := c.choosesFindings()
	c.check(func() error {
		if c.has("fail-on") {
			return checkKinds(*failOn)
		}
		return nil
	})
	return c.readsFiles(func() error {
		results := runreport.CheckRuns(c.workspace, c.runs, *opts)
		if err := c.writeFindings(results); err != nil {
			return err
		}
		return c.failIfFound(results, *failOn)
	})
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
	return lists.Map(findings.Kinds(), func(k findings.Kind) string { return string(k) })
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

func (c *command) failIfFound(results []runreport.RunResult, kinds []string) error {
	var present []string
	for _, kind := range kinds {
		kind = strings.TrimSpace(kind)
		ofKind := func(f findings.Finding) bool { return f.Is(findings.Kind(kind)) }
		if slices.ContainsFunc(results, func(r runreport.RunResult) bool { return slices.ContainsFunc(r.Findings, ofKind) }) {
			present = append(present, kind)
		}
	}
	if present == nil {
		return nil
	}
	c.tell("--fail-on: found %s", strings.Join(present, ", "))
	return exitStatus(exitDifferent)
}

func (c *command) writeFindings(results []runreport.RunResult) error {
	switch {
	case c.asJSON:
		return c.writeJSON(newFindingsJSON(results))
	case c.asCSV:
		return c.writeFindingsCSV(results)
	}
	for i, r := range results {
		c.showSection(i)
		switch {
		case !c.hasSeveralRuns():
		case r.Run == nil:
			c.show(report.Title("Class files"))
		case r.Run.Fork != nil:
			c.show(report.Title(words.RunTitle(r.Run)))
		default:
			c.show(report.Title(fmt.Sprintf("Run %d", r.Run.Index)))
		}
		c.show(runreport.Findings(r.Result)...)
	}
	return nil
}
