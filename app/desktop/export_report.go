package desktop

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/views/runpage"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// reporter is a pane whose export is the HTML report.
type reporter interface {
	// FindingOptions returns the pane's filter, or why it can't be read.
	FindingOptions() (findings.Options, error)
}

// showReportExport asks where to save the report on the findings that a pane lists.
func (s *shell) showReportExport(pane reporter) {
	opts, err := pane.FindingOptions()
	switch {
	case s.isEmpty() || len(s.workspace.Runs) == 0 && s.workspace.Library.Empty():
		s.status.say("There is nothing here to report on.")
		return
	case err != nil:
		s.status.say("Correct the time first: " + err.Error())
		return
	}
	ws, run := s.workspace, s.run
	which := widgets.NewChoice(func() {}, "This run", "All "+words.Count(len(ws.Runs), "run"))
	fields := []field{{"Runs", which}, {"Format", widget.NewLabel("One HTML page, with the findings as they are filtered")}}
	if len(ws.Runs) < 2 {
		fields = fields[1:]
	}
	s.askWhereToExport("Export Report", words.RunName(run)+" report", fields, func(folder, name string) {
		runs := ws.Runs
		if len(runs) > 1 && which.Selected() == 0 {
			runs = []*analysis.Run{run}
		}
		path := inFolder(folder, cmp.Or(strings.TrimSpace(name), "report"))
		if !strings.EqualFold(filepath.Ext(path), ".html") {
			path += ".html"
		}
		s.saveAs(path, func(ctx context.Context) (string, error) { return runpage.Export(ctx, path, ws, runs, opts) })
	})
}
