package desktop

import (
	"math"
	"reflect"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/views/panes/compare"
	"github.com/hotlens/hotlens/views/panes/overview"
	"github.com/hotlens/hotlens/views/report"
)

// firstView returns the view that a run opens on: the Overview if a file needs explaining or a cache was verified, Compare
// for an experiment, the Overview if there are findings, and otherwise the one with most to draw.
// The view that the user was in wins over findings if keep is set.
func (s *shell) firstView(added []*analysis.File, was report.View, keep bool) report.View {
	has := func(name report.View) bool { return s.views[s.indexOf(name)].HasData(s.workspace, s.run) }
	switch {
	case slices.ContainsFunc(added, (*analysis.File).Failed), isVerifiedCache(s.run):
		return report.OverviewView
	case len(added) > 0 && s.hasExperiment():
		return report.CompareView
	case keep && has(was):
		return was
	case s.hasFindings():
		return report.OverviewView
	case was != report.OverviewView && has(was):
		return was
	}
	best, rank := report.OverviewView, math.MaxInt
	for _, v := range s.views {
		if v.openRank > 0 && v.openRank < rank && has(v.name) {
			best, rank = v.name, v.openRank
		}
	}
	return best
}

// keepsView reports whether files that turn the present workspace into ws leave the user in the present view. They do
// if they add to the runs that are open, if the view is about all runs, or if it was waiting for data.
func (s *shell) keepsView(ws *analysis.Workspace) bool {
	if len(s.workspace.Runs) == 0 || s.isSample {
		return false
	}
	return len(ws.Runs) <= len(s.workspace.Runs) || s.current.name == report.CompareView || !s.current.HasData(s.workspace, s.run)
}

func (s *shell) hasFindings() bool {
	v := s.views[s.indexOf(report.OverviewView)]
	v.showPending() // the pane has checked the run already
	return v.Pane.(*overview.Pane).HasFindings()
}

func (s *shell) hasExperiment() bool {
	if note := experiment.NoteOf(s.run); note == nil || note.Experiment == "" {
		return false // showing the pane would start a comparison
	}
	v := s.views[s.indexOf(report.CompareView)]
	v.showPending()
	return v.Pane.(*compare.Pane).ShowsExperiment(s.run)
}

// landOnFollowedRun shows a run that is still being written, or that has grown while the user stayed put.
func (s *shell) landOnFollowedRun(added []*analysis.File, was report.View) {
	s.show(report.Place{View: s.firstView(added, was, false)})
	s.following.landed = nil
	if s.following.files && !s.hasFindings() {
		s.following.landed, s.following.steps = new(s.here()), s.history.len()
	}
}

// awaitsFindings reports whether the user is still where a followed run without findings was opened.
func (s *shell) awaitsFindings() bool {
	landed := s.following.landed
	return landed != nil && s.history.len() == s.following.steps && reflect.DeepEqual(*landed, s.here())
}
