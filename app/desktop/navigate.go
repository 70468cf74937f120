package desktop

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/widgets"
)

// history holds the places of the current run that Back and Forward lead to, nearest last.
type history struct{ back, forward []views.Place }

func (s *shell) newRail() *widgets.Rail {
	var stops []widgets.RailStop
	for _, v := range s.views {
		name := "glyphs/" + strings.ReplaceAll(strings.ToLower(string(v.name)), " ", "") + ".svg"
		svg, _ := assets.Glyphs.ReadFile(name)
		stops = append(stops, widgets.RailStop{Label: string(v.name), Icon: theme.NewThemedResource(fyne.NewStaticResource(name, svg))})
	}
	return widgets.NewRail(stops, func(i int) { s.Go(views.Place{View: s.views[i].name}) })
}

// Go implements views.Host.
func (s *shell) Go(place views.Place) {
	if s.isEmpty() || place.View == s.current.name && place.Subject == nil {
		return
	}
	// A view that has nothing on this run turns to one on which it has.
	if v := s.views[s.indexOf(place.View)]; !v.HasData(s.run) {
		if other := slices.IndexFunc(s.workspace.Runs, v.HasData); other >= 0 {
			s.switchRun(other, place.View)
			return
		}
	}
	s.history = history{back: append(s.history.back, s.here())}
	s.show(place)
}

func (s *shell) here() views.Place {
	return views.Place{View: s.current.name, Subject: s.current.Subject()}
}

func (s *shell) goBack()    { s.travel(&s.history.back, &s.history.forward) }
func (s *shell) goForward() { s.travel(&s.history.forward, &s.history.back) }

func (s *shell) travel(from, to *[]views.Place) {
	if last := len(*from) - 1; last >= 0 {
		place := (*from)[last]
		*from, *to = (*from)[:last], append(*to, s.here())
		s.show(place)
	}
}

func (s *shell) indexOf(name views.View) int {
	return slices.IndexFunc(s.views, func(v view) bool { return v.name == name })
}

func (s *shell) show(place views.Place) {
	i := s.indexOf(place.View)
	if s.current.name != place.View {
		s.window.Canvas().Unfocus()
	}
	s.current = s.views[i]
	s.panes.Turn(s.current.Content())
	if place.Subject != nil {
		s.current.Reveal(place.Subject)
	}
	s.rail.Select(i)
	s.refreshButtons()
}

func (s *shell) refreshButtons() {
	enable(s.back, len(s.history.back) > 0)
	enable(s.forward, len(s.history.forward) > 0)
	enable(s.export, s.current.name != views.Overview && s.current.HasData(s.run))
}
