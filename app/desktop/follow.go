package desktop

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/follow"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// pollInterval is the pause between two checks of the followed files.
const pollInterval = 400 * time.Millisecond

// following is the state of following files and live graphs. Its zero value follows nothing.
type following struct {
	// files is set while the open files are followed, and paths along with them.
	files bool
	paths []string
	live  liveGraphs
	// reveal is set until the first log that the user is waiting for has been shown.
	reveal bool
	// landed is where a followed run was opened while it had no findings, and steps the length of the history then.
	landed *report.Place
	steps  int
	// stopPolling is nil unless files are being polled.
	stopPolling context.CancelFunc
}

func (f *following) isOn() bool { return f.files || f.live.receiver != nil }

func (s *shell) followItems() []*fyne.MenuItem {
	files := s.item("Follow Open Files", command, fyne.KeyT, s.toggleFollowing)
	live := fyne.NewMenuItem("Accept Live Graphs…", s.showLiveGraphs)
	files.Checked, live.Checked = s.following.files, s.following.live.receiver != nil
	return []*fyne.MenuItem{files, live}
}

func (s *shell) toggleFollowing() {
	s.following.files, s.following.paths = !s.following.files, nil
	s.Say("")
	s.endPolling() // a new watcher takes up the files that the old one had to give up
	s.beginPolling()
}

// followPaths opens and follows files and folders, which may be missing or empty as yet.
func (s *shell) followPaths(paths []string) {
	s.closeSample()
	s.following.files, s.following.reveal = true, true
	s.following.paths = append(s.following.paths, paths...)
	s.beginPolling()
}

// closeSample closes the sample, if it is open, so that it doesn't mix with the user's logs.
func (s *shell) closeSample() {
	if s.isSample {
		s.closeAll()
	}
}

// stopFollowing ends all following, and removes the live graphs that were received.
func (s *shell) stopFollowing() {
	s.endPolling()
	s.following.live.discard()
	s.following = following{}
	s.status.setMode("")
	s.window.SetMainMenu(s.newMenu())
}

func (s *shell) beginPolling() {
	s.window.SetMainMenu(s.newMenu())
	if s.following.stopPolling == nil {
		var ctx context.Context
		ctx, s.following.stopPolling = context.WithCancel(s.tasks.ctx)
		s.poll(ctx, &follow.Watcher{})
	}
}

func (s *shell) endPolling() {
	if stop := s.following.stopPolling; stop != nil {
		stop()
		s.following.stopPolling = nil
	}
}

// poll looks at the files off the UI goroutine, reads again those that changed, and then arranges the next poll.
func (s *shell) poll(ctx context.Context, watcher *follow.Watcher) {
	targets, wasOn := s.followTargets(), s.following.isOn()
	go func() {
		changes := watcher.Poll(ctx, targets)
		next := func() {
			// Polling outlasts the listener until the last graphs that it received have been read.
			if wasOn || s.following.isOn() || len(changes.Stale) > 0 {
				s.poll(ctx, watcher)
			} else {
				s.endPolling()
			}
		}
		s.dispatchWhile(ctx, func() {
			s.reportFollowing(changes)
			s.reloadStale(watcher, changes.Stale, func() { time.AfterFunc(pollInterval, func() { s.dispatchWhile(ctx, next) }) })
		})
	}()
}

// dispatchWhile runs a function on the UI goroutine, unless ctx ends first.
func (s *shell) dispatchWhile(ctx context.Context, do func()) {
	if ctx.Err() != nil {
		return
	}
	s.tasks.dispatch(func() {
		if ctx.Err() == nil {
			do()
		}
	})
}

// reloadStale reads the stale logs. If the window is busy they stay stale, for the next poll.
func (s *shell) reloadStale(watcher *follow.Watcher, stale []string, ended func()) {
	if len(stale) == 0 || s.busy() {
		ended()
		return
	}
	old, shown := s.workspace, s.run
	for _, file := range old.Files {
		// A folder that held no log is read again, to be rid of the notice that says so.
		if file.Format == analysis.FormatFolder && file.Failed() && slices.ContainsFunc(stale, within(file.Path)) {
			stale = append(stale, file.Path)
		}
	}
	s.reload(stale, func() {
		if switchedRun := old == s.workspace && shown != s.run; !switchedRun {
			watcher.MarkRead()
			s.revealNewRun(old)
		}
		ended()
	})
}

// revealNewRun turns to the run that the user is waiting for, once it is there.
func (s *shell) revealNewRun(old *analysis.Workspace) {
	runs := s.workspace.Runs
	if !s.following.reveal || len(runs) <= len(old.Runs) {
		return
	}
	s.following.reveal = false
	if newest := runs[len(runs)-1]; newest != s.run {
		s.switchRun(newest.Index, func() { s.landOnFollowedRun(newest.Files, report.OverviewView) })
	}
}

func (s *shell) followTargets() follow.Targets {
	f := &s.following
	targets := follow.Targets{Open: map[string]int64{}}
	isLive := func(string) bool { return false }
	if f.live.spool != nil {
		targets.Paths, isLive = []string{f.live.spool.Folder}, within(f.live.spool.Folder)
	}
	followed := f.files && !s.isSample
	for _, run := range s.workspace.Runs {
		for _, file := range run.Files {
			if followed || isLive(file.Path) {
				targets.Open[file.Path] = file.Size
			}
		}
	}
	if followed {
		s.followOpenedPaths(targets.Open)
	}
	targets.Paths = append(targets.Paths, f.paths...)
	return targets
}

// followOpenedPaths adds what the user opened besides logs: the folders that logs were found in, which only the
// recent files record, and whatever has held nothing to read so far.
func (s *shell) followOpenedPaths(logs map[string]int64) {
	paths, recent := s.following.paths, s.prefs.Recent
	for log := range logs {
		if i := slices.IndexFunc(recent, func(opened string) bool { return within(opened)(log) }); i >= 0 {
			paths = append(paths, recent[i])
		}
	}
	for _, file := range s.workspace.Files {
		if file.Failed() {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	s.following.paths = slices.Compact(paths)
}

// within returns a test for the paths that are root or lie below it.
func within(root string) func(path string) bool {
	root, _ = filepath.Abs(root)
	return func(path string) bool {
		path, _ = filepath.Abs(path)
		relative, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(relative)
	}
}

func (s *shell) reportFollowing(changes follow.Changes) {
	var modes []string
	switch {
	case !s.following.files:
	case changes.Lost > 0:
		modes = append(modes, fmt.Sprintf("Following %d of %s", changes.Following, words.Count(changes.Following+changes.Lost, "file")))
	case changes.Following > 0:
		modes = append(modes, "Following "+words.Count(changes.Following, "file"))
	default:
		modes = append(modes, "Waiting for a log to follow")
	}
	if receiver := s.following.live.receiver; receiver != nil {
		if err := receiver.Err(); err != nil {
			modes = append(modes, "Note: "+err.Error())
		} else {
			modes = append(modes, "Accepting graphs on "+receiver.Address())
		}
	}
	if mode := strings.Join(modes, "  ·  "); mode != s.status.mode {
		s.status.setMode(mode)
	}
	if len(changes.Messages) > 0 {
		s.Say(strings.Join(changes.Messages, " "))
	}
}
