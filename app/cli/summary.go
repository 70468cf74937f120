package cli

import (
	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/terminal"
)

func newSummaryCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "summary FILE...",
		Short:   "Read everything and say what it holds",
		Example: "  hotlens summary hotspot_pid4711.log\n  java -XX:+PrintCompilation App | hotlens summary --json -",
	}
	form := writesData(cmd)
	readsFiles(cmd, env, func(given input) error {
		switch {
		case form.asJSON:
			return writeJSON(env.Stdout, newSummaryJSON(given))
		case form.asCSV:
			return writeCSV(cmd.Context(), env.Stdout, rowEach(given.runs, newRunCSV))
		}
		p := terminal.NewPrinter(env.Stdout)
		p.Print(runreport.FileTable(given.workspace.Files)...)
		for _, run := range given.runs {
			p.Print(report.Gap())
			p.Print(runreport.Summary(run)...)
		}
		return p.Flush()
	})
	return cmd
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

func newSummaryJSON(given input) summaryJSON {
	summary := summaryJSON{
		Files: listOf(given.workspace.Files, func(f *analysis.File) fileJSON {
			return fileJSON{f.Path, f.Format, f.Size, f.Failed(), listOf(f.Notices, func(n source.Notice) string { return n.Text })}
		}),
		Runs: listOf(given.runs, newRunJSON),
	}
	if len(summary.Runs) == 1 {
		summary.Counts = summary.Runs[0].Counts
	} else {
		summary.Counts = given.workspace.Counts()
	}
	return summary
}

func newRunJSON(r *analysis.Run) runJSON {
	return runJSON{r.Index, pathsOf(r), textOrNull(r.VM.Release), nullIf(r.VM.PID, 0), textOrNull(r.VM.Command), r.Counts()}
}

func pathsOf(run *analysis.Run) []string {
	return listOf(run.Files, func(f *analysis.File) string { return f.Path })
}
