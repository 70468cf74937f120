package cli

import (
	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
)

func newSummaryCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:     "summary FILE...",
		Short:   "Read everything and say what it holds",
		Example: "  hotlens summary hotspot_pid4711.log\n  java -XX:+PrintCompilation App | hotlens summary --json -",
	})
	c.writesData()
	return c.readsFiles(func() error {
		switch {
		case c.asJSON:
			return c.writeJSON(c.summaryJSON())
		case c.asCSV:
			return c.writeCSV(rowsOf(c.runs, newRunCSV))
		}
		c.show(runreport.FileTable(c.workspace.Files)...)
		for _, run := range c.runs {
			c.show(report.Gap())
			c.show(runreport.Summary(run)...)
		}
		return nil
	})
}

type summaryJSON struct {
	Files  []fileJSON      `json:"files"`
	Runs   []runJSON       `json:"runs"`
	Counts analysis.Counts `json:"counts"`
}

type fileJSON struct {
	Path    string          `json:"path"`
	Format  analysis.Format `json:"format"`
	Size    int64           `json:"size"`
	Failed  bool            `json:"failed"`
	Notices []string        `json:"notices"`
}

type runJSON struct {
	Run     int             `json:"run"`
	Files   []string        `json:"files"`
	Release *string         `json:"release"`
	PID     *int            `json:"pid"`
	Command *string         `json:"command"`
	Counts  analysis.Counts `json:"counts"`
}

func (c *command) summaryJSON() summaryJSON {
	summary := summaryJSON{
		Files: lists.Map(c.workspace.Files, func(f *analysis.File) fileJSON {
			return fileJSON{f.Path, f.Format, f.Size, f.Failed(), lists.Map(f.Notices, func(n source.Notice) string { return n.Text })}
		}),
		Runs: lists.Map(c.runs, newRunJSON),
	}
	if len(summary.Runs) == 1 {
		summary.Counts = summary.Runs[0].Counts
	} else {
		summary.Counts = c.workspace.Counts()
	}
	return summary
}

func newRunJSON(r *analysis.Run) runJSON {
	return runJSON{r.Index, pathsOf(r), textOrNull(r.VM.Release), nullIf(r.VM.PID, 0), textOrNull(r.VM.Command), r.Counts()}
}

func pathsOf(run *analysis.Run) []string {
	return lists.Map(run.Files, func(f *analysis.File) string { return f.Path })
}
