// Package runpage puts runs, their findings and their figures on one web page, to be sent to someone who has no
// Hotlens. It is part of the Hotlens program, not of its public interface.
package runpage

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/html"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/words"
)

// MaxBytes is a size that a page stays below, so that it can be mailed.
const MaxBytes = 5_000_000

// limits says how many of each thing a page shows at most.
type limits struct {
	// listed counts the runs in the list, and described those that have a part of their own.
	listed, described int
	// findings and figures are shared among the runs.
	findings, figures int
	// rows bounds the files, the notices and each finding's evidence.
	rows int
}

var fullLimits = limits{listed: 500, described: 50, findings: 500, figures: 250, rows: 20}

func (l limits) halved() limits {
	return limits{l.listed / 2, l.described / 2, l.findings / 2, l.figures / 2, l.rows / 2}
}

// Export writes the page on some runs of a workspace. The notice is for the user, and is empty unless runs or findings
// had to be left out. A failure leaves the path as it was.
func Export(ctx context.Context, path string, ws *analysis.Workspace, runs []*analysis.Run, opts findings.Options) (notice string, err error) {
	results, files := runreport.CheckRuns(ws, runs, opts), filesOf(ws, runs)
	opts.Library, opts.LostInput = ws.Library, ws.HasLostInput()
	// Only the written page tells how much room the names in a log take.
	for most := fullLimits; ; most = most.halved() {
		c := composer{files: files, opts: opts, most: most}
		var text bytes.Buffer
		if err := c.page(ctx, results).Write(ctx, &text); err != nil {
			return "", err
		}
		if text.Len() < MaxBytes || most == (limits{}) {
			return c.leftOut(), diagram.WriteFile(path, func(w io.Writer) error {
				_, err := text.WriteTo(w)
				return err
			})
		}
	}
}

// filesOf returns a workspace's files, without those that only other runs have.
func filesOf(ws *analysis.Workspace, runs []*analysis.Run) []*analysis.File {
	foreign := map[*analysis.File]bool{}
	mark := func(runs []*analysis.Run, isForeign bool) {
		for _, run := range runs {
			for _, file := range run.Files {
				foreign[file] = isForeign
			}
		}
	}
	mark(ws.Runs, true)
	mark(runs, false)
	return lists.Filter(ws.Files, func(f *analysis.File) bool { return !foreign[f] })
}

// composer makes one page within its limits.
type composer struct {
	files                  []*analysis.File
	opts                   findings.Options
	most                   limits
	runsLeft, findingsLeft int
}

const top html.Anchor = "top"

func (c *composer) page(ctx context.Context, results []runreport.RunResult) html.Page {
	var title string
	var sections []html.Section
	if len(results) == 1 {
		title = nameOf(results[0])
		sections = c.run(ctx, results[0], title, c.most.findings, c.most.figures)
	} else {
		title = words.Count(len(results), "run")
		if slices.ContainsFunc(results, func(r runreport.RunResult) bool { return r.Run == nil }) {
			title = words.Count(len(results)-1, "run") + " and class files"
		}
		sections = c.runs(ctx, results, title)
	}
	sections[0].ID = top
	sections[0].Blocks = slices.Insert(sections[0].Blocks, 1, c.scope()...)
	return html.Page{Title: title + " · Hotlens report", Sections: append(sections, c.closing()), Redact: words.Redact}
}

// runs lists the runs, and describes those that matter most, in their own order.
func (c *composer) runs(ctx context.Context, results []runreport.RunResult, title string) []html.Section {
	listed := mostTroubled(results, c.most.listed)
	described := mostTroubled(listed, c.most.described)
	table := report.TableOf(listed, func(r runreport.RunResult) report.Row {
		name := report.Cell{Text: nameOf(r)}
		if slices.ContainsFunc(described, func(d runreport.RunResult) bool { return d.Run == r.Run }) {
			name.To = new(report.Here(anchorOf(r)))
		}
		number := report.Cell{}
		if r.Run != nil {
			number = report.NumberCell(r.Run.Index)
			name.Text += " · " + c.fileNames(r.Run)
		}
		return report.Row{number, {Text: string(r.Verdict), Tone: verdictTone(r.Result)}, report.NumberCell(len(r.Findings)), name}
	})
	table.Header = report.Row{{Text: "Run", Right: true}, {Text: "Verdict"}, {Text: "Findings", Right: true}, {Text: "Program and files"}}
	sections := []html.Section{{Blocks: slices.Concat([]report.Block{report.Headline(title), table}, report.AndMore(len(results)-len(listed)))}}
	c.runsLeft = len(results) - len(described)
	for _, r := range described {
		name := nameOf(r)
		if r.Run != nil {
			name = fmt.Sprintf("Run %d: %s", r.Run.Index, name)
		}
		sections = append(sections, c.run(ctx, r, name, c.most.findings/len(described), c.most.figures/len(described))...)
	}
	return sections
}

// mostTroubled returns the n results with the gravest and then the most findings, in their own order.
func mostTroubled(results []runreport.RunResult, n int) []runreport.RunResult {
	ranked := slices.SortedStableFunc(slices.Values(results), func(a, b runreport.RunResult) int {
		return cmp.Or(cmp.Compare(worstOf(b.Result), worstOf(a.Result)), cmp.Compare(len(b.Findings), len(a.Findings)))
	})
	kept := map[*analysis.Run]bool{}
	for _, r := range ranked[:min(n, len(ranked))] {
		kept[r.Run] = true
	}
	return lists.Filter(results, func(r runreport.RunResult) bool { return kept[r.Run] })
}

func worstOf(result findings.Result) (worst findings.Severity) {
	for _, f := range result.Findings {
		worst = max(worst, f.Severity)
	}
	return worst
}

func verdictTone(result findings.Result) diagram.Tone {
	switch {
	case result.Verdict == findings.Clear:
		return diagram.Good
	case worstOf(result) == findings.Serious:
		return diagram.Trouble
	}
	return diagram.Caution
}

func nameOf(r runreport.RunResult) string {
	if r.Run == nil {
		return "Class files"
	}
	return words.Path(words.RunName(r.Run))
}

func anchorOf(r runreport.RunResult) html.Anchor {
	if r.Run == nil {
		return "classes"
	}
	return html.Anchor(fmt.Sprintf("run-%d", r.Run.Index))
}

// scope says what narrows the page, since its reader didn't see it made.
func (c *composer) scope() (blocks []report.Block) {
	var narrowed []string
	if c.opts.Own {
		narrowed = append(narrowed, "in the program's own code")
	}
	if c.opts.From > 0 {
		narrowed = append(narrowed, fmt.Sprintf("from %v s after the JVM's start", c.opts.From.Seconds()))
	}
	if c.opts.To > 0 {
		narrowed = append(narrowed, fmt.Sprintf("up to %v s after the JVM's start", c.opts.To.Seconds()))
	}
	if narrowed != nil {
		blocks = append(blocks, report.Callout("", "Findings are listed only "+strings.Join(narrowed, ", and ")+".", diagram.Accent))
	}
	if left := c.leftOut(); left != "" {
		blocks = append(blocks, report.Callout("", left, diagram.Accent))
	}
	if c.opts.LostInput {
		blocks = append(blocks, report.Prose("Not all of the input could be read: see the notices.").Linked(report.Here(closingAnchor)))
	}
	return blocks
}

func (c *composer) leftOut() string {
	var left []string
	if c.runsLeft > 0 {
		left = append(left, "the details of the "+words.Count(c.runsLeft, "least troubled run"))
	}
	if c.findingsLeft > 0 {
		left = append(left, "the "+words.Count(c.findingsLeft, "lowest-ranked finding"))
	}
	if left == nil {
		return ""
	}
	return "To stay small enough to send, the report leaves out " + strings.Join(left, ", and ") + `. "hotlens findings" lists everything.`
}

const closingAnchor html.Anchor = "files"

// closing gives the files and their notices. The lines that a notice is about may be the program's own output, and
// are not quoted.
func (c *composer) closing() html.Section {
	files := c.files[:min(c.most.rows, len(c.files))]
	p := report.Page(runreport.FileTable(files))
	for i, row := range p[len(p)-1].Rows {
		row[0].Text = c.fileName(files[i])
	}
	p.Add(report.AndMore(len(c.files) - len(files))...)
	if notices := slices.DeleteFunc(runreport.Notices(&analysis.Workspace{Files: c.files}), func(b report.Block) bool { return b.Kind != report.CalloutKind }); len(notices) > 0 {
		shown, total := min(c.most.rows, len(notices)), 0
		for _, file := range c.files {
			total += len(file.Notices)
		}
		p.Add(report.Section("Notices", append(notices[:shown], report.AndMore(total-shown)...)...)...)
	}
	p.Add(report.Heading("About this report"), report.Note("Hotlens made it from the files above. It leaves out the program's arguments, "+
		"the values of -D properties and the folders of absolute paths, in quoted lines too."))
	return html.Section{ID: closingAnchor, Blocks: p}
}

func (c *composer) fileNames(run *analysis.Run) string {
	const most = 3
	names := lists.Map(run.Files[:min(most, len(run.Files))], c.fileName)
	if rest := len(run.Files) - most; rest > 0 {
		names = append(names, "and "+words.Number(rest)+" more")
	}
	return strings.Join(names, ", ")
}

// fileName returns a file's name, with only as many of its folders as tell it from the other files.
func (c *composer) fileName(file *analysis.File) string {
	path := filepath.ToSlash(words.Path(file.Path))
	start := strings.LastIndex(path, "/") + 1
	for _, other := range c.files {
		otherPath := "/" + filepath.ToSlash(other.Path)
		for other != file && start > 0 && strings.HasSuffix(otherPath, "/"+path[start:]) {
			start = strings.LastIndex(path[:start-1], "/") + 1
		}
	}
	return path[start:]
}
