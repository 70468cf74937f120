package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/words"
)

func newSummaryCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "summary FILE...",
		Short:   "Read everything and say what it holds",
		Example: "  hotlens summary hotspot_pid4711.log\n  java -XX:+PrintCompilation App | hotlens summary --json -",
	}
	asJSON := cmd.Flags().Bool("json", false, "write JSON")
	readsLogs(cmd, env, func(given logs) error {
		if *asJSON {
			return writeJSON(env.Stdout, newSummaryJSON(given))
		}
		p := newPrinter(env.Stdout)
		printFiles(p, given.workspace.Files)
		for _, run := range given.runs {
			printRun(p, run)
		}
		return p.flush()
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

func newSummaryJSON(given logs) summaryJSON {
	summary := summaryJSON{
		Files: listOf(given.workspace.Files, func(f *analysis.File) fileJSON {
			return fileJSON{f.Path, f.Format, f.Size, f.Failed(), listOf(f.Notices, func(n source.Notice) string { return n.Text })}
		}),
		Runs: listOf(given.runs, func(r *analysis.Run) runJSON {
			return runJSON{r.Index, pathsOf(r), textOrNull(r.VM.Release), nullIf(r.VM.PID, 0), textOrNull(r.VM.Command), r.Counts()}
		}),
	}
	if len(summary.Runs) == 1 {
		summary.Counts = summary.Runs[0].Counts
	} else {
		summary.Counts = given.workspace.Counts()
	}
	return summary
}

func pathsOf(run *analysis.Run) []string {
	return listOf(run.Files, func(f *analysis.File) string { return f.Path })
}

func printFiles(p *printer, files []*analysis.File) {
	p.line(heading, "Files")
	p.table(listOf(files, func(f *analysis.File) []cell {
		size, remark := cell{alignRight: true}, cell{}
		if f.Size > 0 {
			size.text = words.Bytes(f.Size)
		}
		if f.Failed() {
			remark = cell{text: "not read", style: trouble}
		} else if len(f.Notices) > 0 {
			remark = cell{text: plural(len(f.Notices), "notice"), style: caution}
		}
		return []cell{{text: "  " + displayPath(f.Path)}, {text: f.Format.Title()}, size, remark}
	}))
}

// runTitle returns "Run 0: JDK 25.0.3+9-LTS, pid 6274, JitDemo", as far as that is known.
func runTitle(run *analysis.Run) string {
	facts := []string{run.VM.Version.String()}
	if run.VM.Release != "" {
		facts[0] = "JDK " + run.VM.Release
	}
	if run.VM.PID != 0 {
		facts = append(facts, fmt.Sprintf("pid %d", run.VM.PID))
	}
	if program, _, _ := strings.Cut(run.VM.Command, " "); program != "" {
		facts = append(facts, program)
	}
	return fmt.Sprintf("Run %d: %s", run.Index, strings.Join(facts, ", "))
}

func printRun(p *printer, run *analysis.Run) {
	p.line(plain, "")
	p.line(heading, runTitle(run))
	p.line(routine, "  from "+strings.Join(listOf(pathsOf(run), displayPath), ", "))
	if run.AOT != nil && run.AOT.Map != nil {
		p.line(plain, "  Map of the "+cacheTitle(run.AOT))
	}
	n := run.Counts()
	var rows [][]cell
	for _, count := range []struct {
		name  string
		value int
		// A value of 0 is shown only if the related count is not 0.
		related int
	}{
		{"Compilations", n.Compilations, len(run.JIT.Compilations)},
		{"Installed", n.Installed, n.Compilations},
		{"Call sites", n.CallSites, n.Compilations},
		{"Invalidations", n.Invalidations, n.Compilations},
		{"Traps fired", n.TrapsFired, n.Compilations},
		{"Assets", n.Assets, 0},
		{"Links", n.Links, n.Assets},
		{"Graphs", n.Graphs, 0},
		{"Listings", n.Listings, 0},
	} {
		if cmp.Or(count.value, count.related) > 0 {
			rows = append(rows, []cell{{text: "  " + count.name}, numberCell(count.value)})
		}
	}
	p.table(rows)
	if len(run.Graphs) > 0 {
		p.line(routine, fmt.Sprintf(`  The graphs are of %s; "hotlens graph list" lists them.`, plural(len(run.Graphs), "compilation")))
	}
	if len(run.Listings) > 0 {
		p.line(routine, fmt.Sprintf(`  The listings are %s; "hotlens code show" prints them.`, describeForms(run.Listings)))
	}
	if run.AOT != nil {
		printCache(p, run.AOT)
	}
}
