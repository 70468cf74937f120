package runpage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/html"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/profilereport"
	"github.com/hotlens/hotlens/views/report/runreport"
	"github.com/hotlens/hotlens/views/words"
)

// run returns the section that sums a run up, and one for each of its first findings.
func (c *composer) run(ctx context.Context, r runreport.RunResult, title string, mostFindings, mostFigures int) []html.Section {
	shown := r.Findings[:min(mostFindings, len(r.Findings))]
	c.findingsLeft += len(r.Findings) - len(shown)
	head := html.Section{ID: anchorOf(r), Blocks: slices.Concat([]report.Block{report.Headline(title)}, runreport.Verdict(r.Result))}
	figures := newFigures(r.Run, c.opts.Library)
	if r.Run != nil {
		head.Blocks = slices.Concat(head.Blocks, runreport.Tiles(r.Run), jvmBlocks(r.Run.VM))
	}
	if mostFigures > 0 {
		head.Figure = figures.overview()
	}
	table := report.Table()
	table.Header = report.Row{{Text: "#", Right: true}, {Text: "Severity"}, {Text: "Kind"}, {Text: "Finding"}}
	weighed := runreport.HasShares(shown)
	if weighed {
		table.Header = slices.Insert(table.Header, 2, report.Cell{Text: "CPU", Right: true})
	}
	var sections []html.Section
	for i, f := range shown {
		section := c.finding(i+1, f)
		section.ID = html.Anchor(fmt.Sprintf("%s-finding-%d", head.ID, i+1))
		if i < mostFigures {
			section.Figure = figures.of(ctx, f)
		} else if i == mostFigures {
			section.Blocks = append(section.Blocks, report.Note("From here on, this run's figures are left out to keep the report small."))
		}
		if section.Figure != nil && len(section.Figure.Boxes) > maxBoxes {
			section.Blocks = append(section.Blocks, report.Note(section.Figure.Title+": this figure is too large for the report."))
			section.Figure = nil
		}
		sections = append(sections, section)
		row := report.Row{report.NumberCell(i + 1), {Text: f.Severity.String(), Tone: runreport.SeverityTone(f.Severity)},
			{Text: string(f.Kind), Tone: diagram.Routine}, {Text: f.Title, To: new(report.Here(section.ID))}}
		if weighed {
			row = slices.Insert(row, 2, report.Cell{Text: runreport.Share(f), Right: true})
		}
		table.Rows = append(table.Rows, row)
	}
	if len(r.Findings) > 0 {
		head.Below = report.Section("What to look at first", append([]report.Block{table}, report.AndMore(len(r.Findings)-len(shown))...)...)
	}
	return slices.Concat([]html.Section{head}, c.profile(r.Run, mostFigures > 0), sections)
}

// finding puts room for a figure between the advice and the evidence.
func (c *composer) finding(rank int, f findings.Finding) html.Section {
	if rest := len(f.Evidence) - c.most.rows; rest > 0 {
		f.Evidence, f.More = f.Evidence[:c.most.rows], f.More+rest
	}
	blocks := runreport.Finding(rank, f)
	evidence := slices.IndexFunc(blocks, func(b report.Block) bool { return b.Kind == report.TableKind })
	for _, row := range blocks[evidence].Rows {
		row[0].Text = strings.TrimPrefix(row[0].Text, "- ") // the page draws a line between rows
	}
	section := html.Section{Blocks: slices.Clip(blocks[:evidence]), Below: report.Section("Evidence", blocks[evidence:]...)}
	// LogCompilation has a call and its counts on the lines ahead of the verdict. In text, that could be the program's output.
	if len(f.Evidence) > 0 && !slices.ContainsFunc(f.Evidence, func(e findings.Evidence) bool { return len(e.Path) == 0 || e.Compilation.Annotations == nil }) {
		section.LinesBefore = 2
	}
	return section
}

// jvmBlocks describes a JVM without what its user handed to the program.
func jvmBlocks(vm jvm.VM) []report.Block {
	flags := report.Field("Flags", words.ShareableFlags(vm))
	vm.Args = nil
	vm.Command, _, _ = strings.Cut(vm.Command, " ")
	blocks := runreport.JVM(vm)
	if len(blocks) == 0 {
		blocks = report.Section("JVM", report.Field("Version", "not in the log"))
	}
	return append(blocks, flags)
}

// profile returns the section on a run's CPU samples in the page's time range, if there are any.
func (c *composer) profile(run *analysis.Run, drawn bool) []html.Section {
	if run == nil || run.Profile == nil || c.most.rows == 0 {
		return nil
	}
	selection := run.Profile.Select(profile.Scope{From: c.opts.From, To: c.opts.To})
	if selection.Total == 0 {
		return nil
	}
	about := profilereport.New(run, c.opts.Library, selection)
	section := html.Section{
		Blocks: []report.Block{report.Heading("Where the time goes"), report.Prose(about.Words.Extent())},
		Below:  report.Section("Hot methods", about.MethodTable(c.most.rows)),
	}
	if len(about.Calls) > 0 {
		section.Below = append(section.Below, report.Section("Hottest calls that were not inlined",
			about.CallTable(c.most.rows/2), report.Note(profilereport.ShareNote))...)
	}
	if drawn {
		// The flame graph shrinks with the other limits, so that it doesn't crowd out the findings.
		section.Figure = profilefig.Scene(selection, profile.Shape{})
		drawn = len(section.Figure.Boxes) <= c.most.figures*flameBoxesPerFigure
	}
	if !drawn {
		section.Figure = nil
		section.Blocks = slices.Concat(section.Blocks, about.Doubts(),
			[]report.Block{report.Note("The flame graph is left out to keep the report small.")})
	}
	return []html.Section{section}
}

const flameBoxesPerFigure = 48
