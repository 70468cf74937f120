package desktop

import (
	"context"
	"reflect"

	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
)

// carrier takes the user's selection along on a switch of view. It carries a selection to each view once only: going there
// and back would otherwise trade an instruction or a call for whatever the other view made of it.
type carrier struct {
	// sharing holds the views that show the same selection, each in its own way.
	sharing map[*view]bool
	// switched is set if the view on show was reached by a switch, or by a link to the selection.
	switched bool
	// arrived is what the view on show selected on arrival. While it still is, the user has picked nothing new.
	arrived []any
	// arriving is set while a view reveals a subject, which may go on in the background.
	arriving bool
}

// carried is the subject of a place that the user switched to, rather than asked for by a link.
type carried struct{ spot report.Spot }

// selection returns what tells one selection from another: its subject, and its spots, since the Overview has no subject.
func (s *shell) selection() []any {
	selection := []any{s.current.Subject()}
	for _, v := range s.views {
		spot, _ := s.spotFor(v, s.run.Index)
		selection = append(selection, spot)
	}
	return selection
}

// hasPicked reports whether the selection has changed since the view on show was reached.
func (s *shell) hasPicked() bool { return !reflect.DeepEqual(s.selection(), s.carrier.arrived) }

// spotFor returns the selection as a view can show it in a run, if it can.
func (s *shell) spotFor(v *view, run int) (report.Spot, bool) {
	if framed, ok := s.current.Pane.(views.Framed); ok {
		return framed.SpotFor(v.name, run)
	}
	return report.Spot{}, false
}

// carry returns a place, with the selection as its subject if it has none and its view should follow.
func (s *shell) carry(to report.Place) report.Place {
	c, v, back := &s.carrier, s.views[s.indexOf(to.View)], s.history.back
	spot, known := s.spotFor(v, *to.Run)
	picked := s.hasPicked()
	s.current.chosen = s.current.chosen || picked
	returns := c.switched && !picked && to.Subject == nil && len(back) > 0 && back[len(back)-1].View == to.View
	c.switched = to.Subject == nil || reflect.DeepEqual(to.Subject, spot)
	switch {
	case returns && *back[len(back)-1].Run != s.run.Index:
		return back[len(back)-1] // the view forgot its selection when the run changed
	case returns:
		return to
	case picked || !c.switched || !c.sharing[s.current]:
		c.sharing = map[*view]bool{s.current: true}
	}
	if known && c.switched && !c.sharing[v] && (s.current.chosen || to.Subject != nil) {
		c.sharing[v] = true
		if to.Subject == nil {
			to.Subject = carried{spot}
		}
	}
	return to
}

// reveal brings the view on show up to date, and shows it a subject unless that is nil.
func (s *shell) reveal(subject any) {
	s.asArrival(func() {
		s.current.showPending()
		s.current.chosen = s.current.chosen || subject != nil
		if ranged, ok := s.current.Pane.(views.Ranged); ok {
			ranged.FollowRange()
		}
		switch subject := subject.(type) {
		case nil:
		case carried:
			if follower, ok := s.current.Pane.(views.Follower); ok {
				follower.FollowSelection(subject.spot)
			} else {
				s.current.Reveal(subject.spot)
			}
		default:
			s.current.Reveal(subject)
		}
	})
}

func (s *shell) asArrival(step func()) {
	s.carrier.arriving = true
	defer func() { s.carrier.arriving = false }()
	step()
	s.carrier.arrived = s.selection()
}

// Background implements views.Host. What a view selects at the end of work begun on arrival is not the user's pick.
func (s paneHost) Background(label string, work func(context.Context) (func(), error)) context.CancelFunc {
	if !s.carrier.arriving {
		return s.shell.Background(label, work)
	}
	return s.shell.Background(label, func(ctx context.Context) (func(), error) {
		finish, err := work(ctx)
		if finish == nil {
			return nil, err
		}
		return func() {
			if s.current.name == s.view {
				s.asArrival(finish)
			} else {
				finish()
			}
		}, err
	})
}
