package desktop

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// newestRun returns the run to show after a load: one with an added file, if possible one that suits a view, or
// else the one that goes on from the run that was shown.
func newestRun(ws *analysis.Workspace, added []*analysis.File, wanted *view, shown *analysis.Run) *analysis.Run {
	isAdded := map[*analysis.File]bool{}
	for _, f := range added {
		isAdded[f] = true
	}
	runs := slices.DeleteFunc(slices.Clone(ws.Runs), func(run *analysis.Run) bool {
		return !slices.ContainsFunc(run.Files, func(f *analysis.File) bool { return isAdded[f] })
	})
	if isFork := func(run *analysis.Run) bool { return run.Fork != nil || run.IsFork() }; slices.ContainsFunc(runs, isFork) {
		runs = slices.DeleteFunc(runs, func(run *analysis.Run) bool { return !isFork(run) }) // JMH's own JVM measures nothing
	}
	if i := slices.IndexFunc(runs, isVerifiedCache); i >= 0 {
		return runs[i]
	}
	switch {
	case len(runs) > 0:
		return runs[max(0, slices.IndexFunc(runs, func(run *analysis.Run) bool {
			return wanted.HasData(ws, run) && (wanted.name != report.OverviewView || len(run.JIT.Compilations) > 0)
		}))]
	case len(ws.Runs) > 0:
		return ws.Runs[min(shown.Index, len(ws.Runs)-1)]
	}
	return emptyRun()
}

// isVerifiedCache reports whether a run is a recording's cache, together with a production run on it.
func isVerifiedCache(run *analysis.Run) bool {
	return run.AOT != nil && run.AOT.Map != nil && len(run.AOT.Loads)+len(run.AOT.Rejections) > 0 && experiment.NoteOf(run) != nil
}

// prepare does the slow part of showing a run, and may be called on any goroutine. Present needs the UI goroutine.
func (s *shell) prepare(ws *analysis.Workspace, run *analysis.Run) (present func(views.Arrival)) {
	shows := make([]func(views.Arrival), len(s.views))
	jobs := []func(){func() { countLines(run) }}
	for i, v := range s.views {
		jobs = append(jobs, func() { shows[i] = v.Prepare(ws, run) })
	}
	views.InParallel(jobs...)
	summary := summarize(ws, run)
	return func(arrival views.Arrival) {
		if ws != s.workspace {
			s.detour = detour{}
		}
		s.workspace, s.run = ws, run
		if arrival == views.Fresh {
			s.timeRange = views.TimeRange{}
		}
		for i, v := range s.views {
			v.setPending(shows[i], arrival)
			s.rail.Fade(i, !slices.ContainsFunc(ws.Runs, func(run *analysis.Run) bool { return v.HasData(ws, run) }))
			if len(ws.Files) == 0 {
				v.showPending() // lets go of the files that were closed
			}
		}
		if arrival == views.Grown {
			s.current.showPending() // after a fresh one, the caller picks the view
		} else {
			s.carrier.sharing = nil
		}
		s.status.describe(summary)
		s.refreshChrome()
	}
}

// countLines numbers the lines as far as a run reaches into its files, so that no excerpt has to wait for that.
func countLines(run *analysis.Run) {
	last := map[*source.File]int64{}
	reach := func(at source.Pos) { last[at.File] = max(last[at.File], at.Offset) }
	for _, c := range run.JIT.Compilations {
		reach(c.At)
	}
	for _, c := range run.Graphs {
		for i := range c.Phases {
			reach(c.Phases[i].At)
		}
	}
	for _, listing := range run.Listings {
		reach(listing.At)
	}
	if run.AOT != nil && run.AOT.Map != nil && len(run.AOT.Map.Assets) > 0 {
		reach(run.AOT.Map.Assets[len(run.AOT.Map.Assets)-1].At)
	}
	for file, offset := range last {
		source.Pos{File: file, Offset: offset}.Line()
	}
}

// pickRun shows the run that the user chose, in the same view if that has anything on it.
func (s *shell) pickRun(index int) {
	if index >= 0 && index != s.run.Index {
		s.history, s.carrier, s.detour = history{back: append(s.history.back, s.here())}, carrier{}, detour{}
		s.switchRun(index, func() {
			to := s.current.name
			if !s.current.HasData(s.workspace, s.run) {
				to = s.firstView(nil, to, false)
			}
			s.show(report.Place{View: to})
		})
	}
}

func (s *shell) stepRun(by int) {
	if count := len(s.workspace.Runs); count > 1 {
		s.pickRun((s.run.Index + by + count) % count)
	}
}

func (s *shell) switchRun(index int, then func()) {
	ws := s.workspace
	s.tasks.start("Opening the run", func(context.Context, func(float64)) (func(), error) {
		present := s.prepare(ws, ws.Runs[index])
		return func() {
			if ws == s.workspace {
				present(views.Fresh)
				s.Say(fmt.Sprintf("Now showing run %d.", index))
				then() // which may have more to say
			}
		}, nil
	}, s.refreshChrome)
}

// refreshChrome brings all that surrounds the panes in line with the workspace.
func (s *shell) refreshChrome() {
	title, body := appName, s.start.content
	if !s.isEmpty() {
		first := s.workspace.Files[0]
		if len(s.run.Files) > 0 {
			first = s.run.Files[0]
		}
		title, body = filepath.Base(first.Path)+" - "+appName, s.main
	}
	s.window.SetTitle(title)
	s.body.Turn(body)

	s.runs.Options = nil
	for _, label := range words.RunLabels(s.workspace.Runs) {
		s.runs.Options = append(s.runs.Options, diagram.Shorten(label, 68))
	}
	if s.runs.Hidden = len(s.runs.Options) < 2; !s.runs.Hidden {
		s.runs.Selected = s.runs.Options[s.run.Index]
		s.runs.PlaceHolder = slices.MaxFunc(s.runs.Options, func(a, b string) int { return cmp.Compare(textWidth(a), textWidth(b)) }) + "  " // sets the width
	}
	s.runs.Refresh()
	s.refreshButtons()
}
