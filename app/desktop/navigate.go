package desktop

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// stop is a place in one of the runs.
type stop struct {
	run int
	report.Place
}

// history holds the stops that Back and Forward lead to, nearest last.
type history struct{ back, forward []stop }

func (s *shell) newRail() *widgets.Rail {
	var stops []widgets.RailStop
	for _, v := range s.views {
		name := "glyphs/" + strings.ReplaceAll(strings.ToLower(string(v.name)), " ", "") + ".svg"
		svg, _ := assets.Glyphs.ReadFile(name)
		stops = append(stops, widgets.RailStop{Label: string(v.name), Icon: theme.NewThemedResource(fyne.NewStaticResource(name, svg))})
	}
	return widgets.NewRail(stops, func(i int) { s.Go(report.Place{View: s.views[i].name}) })
}

// Go implements views.Host.
func (s *shell) Go(place report.Place) {
	switch subject := place.Subject.(type) {
	case report.Sample:
		s.openSample()
		return
	case report.File:
		s.openPath(string(subject))
		return
	}
	switch {
	case s.isEmpty(), place.View == s.current.name && place.Subject == nil:
	case place.View == "":
		s.current.Reveal(place.Subject)
	case place.Run != nil:
		s.visit(stop{*place.Run, place})
	default:
		s.visit(stop{s.runFor(s.views[s.indexOf(place.View)]), place})
	}
}

// runFor returns the run on show or, if a view has nothing on that, the first on which it has.
func (s *shell) runFor(v *view) int {
	hasData := func(run *analysis.Run) bool { return v.HasData(s.workspace, run) }
	if hasData(s.run) {
		return s.run.Index
	}
	if other := slices.IndexFunc(s.workspace.Runs, hasData); other >= 0 {
		return other
	}
	return s.run.Index
}

// paneHost is the window as one view sees it.
type paneHost struct {
	*shell
	view report.View
}

// ShowIn implements views.Host. A view that has nothing on this run at all, as is the rule between a JIT log and
// an AOT cache, may know the method from another.
func (s paneHost) ShowIn(spot report.Spot) []report.Link {
	var links []report.Link
	for _, v := range s.views {
		to, label := stop{s.run.Index, report.Place{View: v.name, Subject: spot}}, "Show in "+string(v.name)
		if !v.HasData(s.workspace, s.run) {
			elsewhere := report.Spot{ID: jit.Unknown, Method: spot.Method, Class: spot.Class}
			to.Subject = elsewhere
			to.run = slices.IndexFunc(s.workspace.Runs, func(run *analysis.Run) bool { return v.Knows(s.workspace, run, elsewhere) })
			label += fmt.Sprintf(" (run %d)", to.run)
		} else if !v.Knows(s.workspace, s.run, spot) {
			continue
		}
		if to.run >= 0 && v.name != s.view {
			links = append(links, report.Link{Label: label, To: report.Place{View: v.name, Subject: to.Subject, Run: &to.run}})
		}
	}
	return links
}

// ShowInRun implements views.Host.
func (s paneHost) ShowInRun(run *analysis.Run, spot report.Spot) (links []report.Link) {
	for _, v := range s.views {
		if v.name != s.view && v.HasData(s.workspace, run) && v.Knows(s.workspace, run, spot) {
			links = append(links, report.Link{Label: "Show in " + string(v.name), To: report.Place{View: v.name, Subject: spot, Run: &run.Index}})
		}
	}
	return links
}

// visit goes to a stop, and lets Back return from it.
func (s *shell) visit(to stop) {
	s.history = history{back: append(s.history.back, s.here())}
	s.arrive(to)
}

func (s *shell) arrive(to stop) {
	s.Say("") // it was about the place that the user leaves
	if to.run == s.run.Index || to.run >= len(s.workspace.Runs) {
		s.show(to.Place)
	} else {
		s.switchRun(to.run, func() { s.show(to.Place) })
	}
}

func (s *shell) here() stop {
	return stop{s.run.Index, report.Place{View: s.current.name, Subject: s.current.Subject()}}
}

func (s *shell) goBack()    { s.travel(&s.history.back, &s.history.forward) }
func (s *shell) goForward() { s.travel(&s.history.forward, &s.history.back) }

func (s *shell) travel(from, to *[]stop) {
	if last := len(*from) - 1; last >= 0 {
		next := (*from)[last]
		*from, *to = (*from)[:last], append(*to, s.here())
		s.arrive(next)
	}
}

func (s *shell) indexOf(name report.View) int {
	return slices.IndexFunc(s.views, func(v *view) bool { return v.name == name })
}

func (s *shell) show(place report.Place) {
	i := s.indexOf(place.View)
	turned := s.current.name != place.View
	s.current = s.views[i]
	s.panes.Turn(s.current.Content())
	s.current.catchUp()
	if place.Subject != nil {
		s.current.Reveal(place.Subject)
	}
	s.rail.Select(i)
	if !s.travelsByToolbar() && (turned || !widgets.Holds(s.body.Container, s.window.Canvas().Focused())) {
		s.focusView(place.Subject != nil)
	}
	s.refreshButtons()
}

// travelsByToolbar reports whether the keyboard is on a control that the user may well press again.
func (s *shell) travelsByToolbar() bool {
	focused := s.window.Canvas().Focused()
	return focused == s.back || focused == s.forward || focused == s.runs && s.runs.Visible()
}

func (s *shell) refreshButtons() {
	s.back.SetEnabled(len(s.history.back) > 0)
	s.forward.SetEnabled(len(s.history.forward) > 0)
	s.export.SetEnabled(s.current.name != report.OverviewView && s.current.name != report.SourceView && s.current.HasData(s.workspace, s.run))
}
