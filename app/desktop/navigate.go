package desktop

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// history holds the places that Back and Forward lead to, nearest last. Each has its Run set.
type history struct{ back, forward []report.Place }

func (h history) len() int { return len(h.back) + len(h.forward) }

func placeInRun(run int, view report.View, subject any) report.Place {
	return report.Place{View: view, Subject: subject, Run: &run}
}

func (s *shell) newRail() *widgets.Rail {
	items := lists.Map(s.views, func(v *view) widgets.RailItem {
		return widgets.RailItem{Label: string(v.name), Icon: theme.NewThemedResource(fyne.NewStaticResource(string(v.name)+".svg", v.glyph))}
	})
	return widgets.NewRail(items, func(i int) { s.Go(report.Place{View: s.views[i].name}) })
}

// Go implements views.Host.
func (s *shell) Go(place report.Place) {
	switch subject := place.Subject.(type) {
	case report.Sample:
		s.openSample()
		return
	case report.TryFlags:
		s.showTry(subject)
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
		s.visit(place)
	default:
		s.visit(placeInRun(s.runFor(s.views[s.indexOf(place.View)]), place.View, place.Subject))
	}
}

// detour is a change of run that the window made by itself, because a view had nothing on the user's.
type detour struct{ from, to *analysis.Run }

// runFor returns the user's run or, if a view has nothing on that, the first on which it has. A detour's run
// becomes the user's once they pick something in it.
func (s *shell) runFor(v *view) int {
	own := s.run
	if s.detour.to == s.run && !s.current.chosen && !s.hasPicked() {
		own = s.detour.from
	}
	runs := append([]*analysis.Run{own}, s.workspace.Runs...)
	s.detour = detour{own, runs[max(0, slices.IndexFunc(runs, func(run *analysis.Run) bool { return v.HasData(s.workspace, run) }))]}
	return s.detour.to.Index
}

// paneHost is the window as one view sees it.
type paneHost struct {
	*shell
	view report.View
}

// ShowIn implements views.Host. A view that has nothing on this run at all, as is the rule between a JIT log and
// an AOT cache, may know the method from another.
func (s paneHost) ShowIn(spot report.Spot) (links []report.Link) {
	elsewhere := report.Spot{ID: jit.Unknown, Method: spot.Method, Class: spot.Class} // an id holds only in its run
	for _, v := range s.views {
		switch label := "Show in " + string(v.name); {
		case v.name == s.view:
		case v.HasData(s.workspace, s.run):
			if v.Knows(s.workspace, s.run, spot) {
				links = append(links, report.Link{Label: label, To: placeInRun(s.run.Index, v.name, spot)})
			}
		default:
			if run := slices.IndexFunc(s.workspace.Runs, func(run *analysis.Run) bool { return v.Knows(s.workspace, run, elsewhere) }); run >= 0 {
				links = append(links, report.Link{Label: fmt.Sprintf("%s (run %d)", label, run), To: placeInRun(run, v.name, elsewhere)})
			}
		}
	}
	return links
}

// ShowInRun implements views.Host.
func (s paneHost) ShowInRun(run *analysis.Run, spot report.Spot) (links []report.Link) {
	for _, v := range s.views {
		if v.name != s.view && v.HasData(s.workspace, run) && v.Knows(s.workspace, run, spot) {
			links = append(links, report.Link{Label: "Show in " + string(v.name), To: placeInRun(run.Index, v.name, spot)})
		}
	}
	return links
}

// visit goes to a place whose Run is set, and lets Back return from it.
func (s *shell) visit(to report.Place) {
	to = s.carry(to)
	s.history = history{back: append(s.history.back, s.here())}
	s.arrive(to)
}

func (s *shell) arrive(to report.Place) {
	s.Say("") // it was about the place that the user leaves
	if *to.Run == s.run.Index || *to.Run >= len(s.workspace.Runs) {
		s.show(to)
	} else {
		s.switchRun(*to.Run, func() { s.show(to) })
	}
}

func (s *shell) here() report.Place {
	return placeInRun(s.run.Index, s.current.name, s.current.Subject())
}

func (s *shell) goBack()    { s.travel(&s.history.back, &s.history.forward) }
func (s *shell) goForward() { s.travel(&s.history.forward, &s.history.back) }

func (s *shell) travel(from, to *[]report.Place) {
	if last := len(*from) - 1; last >= 0 {
		next := (*from)[last]
		*from, *to = (*from)[:last], append(*to, s.here())
		s.carrier = carrier{}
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
	s.reveal(place.Subject)
	s.rail.Select(i)
	if !s.toolbarHasFocus() && (turned || !widgets.Holds(s.body.Container, s.window.Canvas().Focused())) {
		_, switched := place.Subject.(carried)
		s.focusView(place.Subject != nil && !switched)
	}
	s.refreshButtons()
}

// toolbarHasFocus reports whether the keyboard is on a control that the user may well press again.
func (s *shell) toolbarHasFocus() bool {
	focused := s.window.Canvas().Focused()
	return focused == s.back || focused == s.forward || focused == s.runs && s.runs.Visible()
}

func (s *shell) refreshButtons() {
	s.back.SetEnabled(len(s.history.back) > 0)
	s.forward.SetEnabled(len(s.history.forward) > 0)
	s.export.SetEnabled(!s.isEmpty() && s.current.exports && s.current.HasData(s.workspace, s.run))
}
