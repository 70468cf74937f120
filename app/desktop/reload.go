package desktop

import (
	"path/filepath"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// changeInterval is the pause between two looks for files that were overwritten.
const changeInterval = time.Second

// watchForChanges keeps the offer to reload up to date for as long as the window is open.
func (s *shell) watchForChanges() {
	s.lookForChanges(func() {
		time.AfterFunc(changeInterval, func() { s.dispatchWhile(s.tasks.ctx, s.watchForChanges) })
	})
}

// lookForChanges offers to reload if a file was overwritten. It looks off the UI goroutine, since that can mean
// reading a whole file.
func (s *shell) lookForChanges(ended func()) {
	ws := s.workspace
	go func() {
		changed := ws.Changed()
		s.dispatchWhile(s.tasks.ctx, func() {
			switch {
			case ws != s.workspace:
			case len(changed) == 0:
				s.status.offerReload("")
			case len(changed) == 1:
				s.status.offerReload(filepath.Base(changed[0]))
			default:
				s.status.offerReload(words.Count(len(changed), "file"))
			}
			ended()
		})
	}()
}

// reloadAll reads all the open files and folders again. They may now be of another run, so nothing stays selected.
func (s *shell) reloadAll() {
	if s.isEmpty() || s.isSample || s.loads.busy {
		return
	}
	shown, wanted := s.run, s.current
	s.startLoad("Reloading", s.workspace.Reload, func(ws *analysis.Workspace) func() {
		run := newestRun(ws, nil, wanted, shown)
		present := s.prepare(ws, run)
		return func() {
			s.history = history{}
			present(views.Fresh)
			view := wanted.name
			if !wanted.HasData(ws, run) {
				view = report.OverviewView
			}
			s.show(report.Place{View: view})
			s.Say("Reloaded.")
			if s.following.isOn() {
				s.endPolling() // a new watcher takes up the files that the old one had to give up
				s.beginPolling()
			}
		}
	}, func() {})
}
