package desktop

import (
	"context"
	"reflect"

	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
)

// carrier takes the selection along on a switch of view. It carries a selection to each view once only: going there
// and back would otherwise trade an instruction or a call for whatever the other view made of it.
type carrier struct {
	// reached holds the views that the present selection came from, or has been offered to.
	reached map[*view]bool
	// arrived is what the view on show selected on arrival. While it still is, the user has picked nothing new.
	arrived any
	// arriving is set while a view reveals a subject, which may go on in the background.
	arriving bool
}

// carried is the subject of a place that the user switched to, rather than asked for by a link.
type carried struct{ spot report.Spot }

func (s *shell) pickedSinceArrival() bool {
	return !reflect.DeepEqual(s.current.Subject(), s.carrier.arrived)
}

// spotFor returns the selection as a view can show it in a run, if it can.
func (s *shell) spotFor(v *view, run int) (report.Spot, bool) {
	if framed, ok := s.current.Pane.(views.Framed); ok {
		return framed.SpotFor(v.name, run)
	}
	return report.Spot{}, false
}

// carry returns a place, with the selection as its subject if it has none and its view should follow.
func (s *shell) carry(to report.Place) report.Place {
	v := s.views[s.indexOf(to.View)]
	spot, known := s.spotFor(v, *to.Run)
	switch {
	case to.Subject != nil && !reflect.DeepEqual(to.Subject, spot):
		s.carrier.reached = nil // it leads to something other than the selection
		return to
	case s.carrier.reached == nil || s.pickedSinceArrival():
		s.carrier.reached = map[*view]bool{}
	}
	if to.Subject == nil && known && !s.carrier.reached[v] {
		to.Subject = carried{spot}
	}
	s.carrier.reached[s.current], s.carrier.reached[v] = true, true
	return to
}

// reveal brings the view on show up to date, and shows it a subject unless that is nil.
func (s *shell) reveal(subject any) {
	s.asArrival(func() {
		s.current.showPending()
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
	s.carrier.arrived = s.current.Subject()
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
