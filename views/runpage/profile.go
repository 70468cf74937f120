package runpage

import (
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/html"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/profilereport"
)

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
			about.CallTable(c.most.rows/2), report.Prose(profilereport.ShareNote).Toned(diagram.Routine))...)
	}
	if drawn {
		// The flame graph shrinks with the other limits, so that it doesn't crowd out the findings.
		section.Figure = profilefig.Scene(selection, profile.Shape{})
		drawn = len(section.Figure.Boxes) <= c.most.figures*flameBoxesPerFigure
	}
	if !drawn {
		section.Figure = nil
		section.Blocks = slices.Concat(section.Blocks, about.Doubts(),
			[]report.Block{report.Prose("The flame graph is left out to keep the report small.").Toned(diagram.Routine)})
	}
	return []html.Section{section}
}

const flameBoxesPerFigure = 48
