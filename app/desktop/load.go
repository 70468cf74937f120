package desktop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
)

// request is something that the user asked to open.
type request struct {
	inputs []analysis.Input
	sample bool
}

// loads holds the requests that wait their turn, since each adds to the snapshot before it.
type loads struct {
	busy    bool
	waiting []request
	pasted  int
}

func emptyRun() *analysis.Run { return &analysis.Run{JIT: &jit.Log{}} }

func (s *shell) openURIs(uris []fyne.URI) {
	s.openPaths(lists.Map(uris, func(uri fyne.URI) string { return filepath.FromSlash(uri.Path()) }))
}

func (s *shell) openPaths(paths []string) { s.openInputs(analysis.Paths(paths...)) }

func (s *shell) openInputs(inputs []analysis.Input) {
	if len(inputs) > 0 {
		s.open(request{inputs: inputs})
	}
}

func (s *shell) paste() {
	text := s.app.Clipboard().Content()
	if strings.TrimSpace(text) == "" {
		s.status.say("The clipboard holds no text.")
		return
	}
	s.loads.pasted++
	s.open(request{inputs: []analysis.Input{{Path: fmt.Sprintf("pasted text %d", s.loads.pasted), Reader: strings.NewReader(text)}}})
}

func (s *shell) openSample() {
	sample := request{sample: true}
	_ = fs.WalkDir(assets.Sample, "sample", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := assets.Sample.ReadFile(name); err == nil {
			sample.inputs = append(sample.inputs, analysis.Input{Path: name, Reader: bytes.NewReader(data)})
		}
		return nil
	})
	s.open(sample)
}

func (s *shell) open(r request) {
	s.loads.waiting = append(s.loads.waiting, r)
	s.loadNext()
}

func (s *shell) loadNext() {
	if s.loads.busy || len(s.loads.waiting) == 0 {
		return
	}
	r := s.loads.waiting[0]
	s.loads.waiting = s.loads.waiting[1:]
	base, open := s.workspace, s.workspace
	if s.isSample {
		base = &analysis.Workspace{} // the sample makes way for the user's own logs
	}
	label := "Reading " + filepath.Base(r.inputs[0].Path)
	if len(r.inputs) > 1 {
		label += fmt.Sprintf(" and %d more", len(r.inputs)-1)
	}
	wanted, shown := s.current, s.run
	s.startLoad(label, func(ctx context.Context, options analysis.Options) (*analysis.Workspace, error) {
		ws, err := base.Add(ctx, record.WithCode(ctx, r.inputs), options)
		if err == nil && base != open && len(ws.Runs) == 0 && !ws.Library.Empty() {
			_ = ws.Close() // classes and sources alone are meant for the sample
			return open.Add(ctx, r.inputs, options)
		}
		return ws, err
	}, func(ws *analysis.Workspace) func() {
		added := r.named(ws.Files)
		present := s.prepare(ws, newestRun(ws, added, wanted, shown))
		return func() {
			old, keepView := s.workspace, s.keepsView(ws)
			s.following.landed = nil
			s.isSample = r.sample && len(base.Files) == 0
			s.history = history{}
			s.Say("")
			// Classes and sources add to what is on show, which stays as it is.
			if len(added) > 0 && len(ws.Runs) > 0 && len(ws.Runs) == len(old.Runs) && !slices.ContainsFunc(added, needsShowing(ws)) {
				present(views.Grown)
			} else {
				present(views.Fresh)
				s.show(report.Place{View: s.firstView(added, wanted.name, keepView)})
			}
			s.remember(r, added)
		}
	}, func() {})
}

// startLoad reads a new snapshot and prepares it off the UI goroutine, and then calls show on it. Of the old snapshot and
// the new, the one that is not on show after that is closed. Ended is called however the load ended.
func (s *shell) startLoad(label string, read func(context.Context, analysis.Options) (*analysis.Workspace, error),
	prepare func(*analysis.Workspace) (show func()), ended func()) {
	s.loads.busy = true
	s.tasks.start(label, func(ctx context.Context, progress func(float64)) (func(), error) {
		ws, err := read(ctx, analysis.Options{OnProgress: func(p analysis.Progress) { progress(p.Fraction) }})
		if err != nil {
			return nil, err
		}
		keep := context.AfterFunc(ctx, func() { _ = ws.Close() })
		show := prepare(ws)
		return func() {
			defer func(old *analysis.Workspace) {
				if s.workspace == ws {
					keep()
					_ = old.Close()
				}
			}(s.workspace)
			show()
		}, nil
	}, func() {
		s.loads.busy = false
		s.loadNext()
		ended()
	})
}

// needsShowing returns a test for the files that failed or belong to a run.
func needsShowing(ws *analysis.Workspace) func(*analysis.File) bool {
	inRun := map[*analysis.File]bool{}
	for _, run := range ws.Runs {
		for _, file := range run.Files {
			inRun[file] = true
		}
	}
	return func(file *analysis.File) bool { return file.Failed() || inRun[file] }
}

// busy reports whether a load or a layout is running.
func (s *shell) busy() bool {
	// A recording lasts as long as its program, whose logs are to be followed meanwhile.
	return slices.ContainsFunc(s.tasks.running, func(job *task) bool { return job.label != recordingLabel && job.label != tryingLabel })
}

// reload reads some paths again, and keeps the run, the view, the selection and the viewport. If a file that could
// be read no longer can, what was loaded stays.
func (s *shell) reload(paths []string, ended func()) {
	old, shown, wanted := s.workspace, s.run, s.current
	s.startLoad("", func(ctx context.Context, _ analysis.Options) (*analysis.Workspace, error) {
		return old.Add(ctx, analysis.Paths(paths...), analysis.Options{})
	}, func(ws *analysis.Workspace) func() {
		if slices.ContainsFunc(ws.Files, func(now *analysis.File) bool {
			return now.Failed() && slices.ContainsFunc(old.Files, func(was *analysis.File) bool { return was.Path == now.Path && !was.Failed() })
		}) {
			return func() {}
		}
		present := s.prepare(ws, newestRun(ws, nil, wanted, shown))
		return func() {
			if old != s.workspace || shown != s.run {
				return
			}
			if s.isSample = false; len(old.Runs) == 0 {
				present(views.Fresh)
				s.landOnFollowedRun(nil, report.OverviewView)
			} else if s.awaitsFindings() {
				present(views.Grown)
				s.landOnFollowedRun(nil, s.current.name)
			} else {
				s.following.landed = nil
				present(views.Grown)
			}
		}
	}, ended)
}

// named returns the files that are among the request's inputs, or lie in one.
func (r request) named(files []*analysis.File) []*analysis.File {
	given := map[string]bool{}
	for _, input := range r.inputs {
		given[filepath.Clean(input.Path)] = true
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *analysis.File) bool {
		return !slices.ContainsFunc(withFolders(cmp.Or(file.Archive, file.Path)), func(path string) bool { return given[path] })
	})
}

// withFolders returns a path and the folders that it lies in, all clean.
func withFolders(path string) []string {
	paths := []string{filepath.Clean(path)}
	for last := paths[0]; filepath.Dir(last) != last && filepath.Dir(last) != "."; last = filepath.Dir(last) {
		paths = append(paths, filepath.Dir(last))
	}
	return paths
}

func (s *shell) closeAll() {
	s.loads.waiting = nil
	s.tasks.cancelAll()
	old := s.workspace
	s.isSample, s.history = false, history{}
	s.Say("")
	s.prepare(&analysis.Workspace{}, emptyRun())(views.Fresh)
	s.show(report.Place{View: report.OverviewView})
	_ = old.Close()
	s.stopFollowing() // last, since Windows can't remove a spool that is open
}

// remember adds what could be read to the recent files.
func (s *shell) remember(r request, added []*analysis.File) {
	wasRead := map[string]bool{}
	for _, file := range added {
		for _, path := range withFolders(cmp.Or(file.Archive, file.Path)) {
			wasRead[path] = wasRead[path] || !file.Failed()
		}
	}
	for _, input := range slices.Backward(r.inputs) {
		read := wasRead[filepath.Clean(input.Path)]
		if path, err := filepath.Abs(input.Path); err == nil && input.Reader == nil && !input.ClassesOnly && read {
			s.prefs.addRecent(path)
		}
	}
	s.prefs.save()
	s.refreshRecent()
}

func (s *shell) refreshRecent() {
	s.start.refresh()
	s.window.SetMainMenu(s.newMenu())
}
