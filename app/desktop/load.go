package desktop

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/assets"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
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
	var paths []string
	for _, uri := range uris {
		paths = append(paths, filepath.FromSlash(uri.Path()))
	}
	s.openPaths(paths)
}

func (s *shell) openPaths(paths []string) {
	if len(paths) > 0 {
		s.open(request{inputs: analysis.Paths(paths...)})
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

// OpenSample implements views.Host.
func (s *shell) OpenSample() {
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
	s.loads.busy, s.loads.waiting = true, s.loads.waiting[1:]
	base := s.workspace
	if s.isSample {
		base = &analysis.Workspace{} // the sample makes way for the user's own logs
	}
	label := "Reading " + filepath.Base(r.inputs[0].Path)
	if len(r.inputs) > 1 {
		label += fmt.Sprintf(" and %d more", len(r.inputs)-1)
	}
	wanted := s.current
	s.tasks.start(label, func(ctx context.Context, progress func(float64)) (func(), error) {
		ws, err := base.Add(ctx, r.inputs, analysis.Options{OnProgress: func(p analysis.Progress) { progress(p.Fraction) }})
		if err != nil {
			return nil, err
		}
		keep := context.AfterFunc(ctx, func() { _ = ws.Close() })
		added := slices.DeleteFunc(slices.Clone(ws.Files), func(f *analysis.File) bool { return !r.names(f) })
		present := s.prepare(ws, newestRun(ws, added, wanted))
		return func() {
			keep()
			old := s.workspace
			s.isSample = r.sample && len(base.Files) == 0
			present()
			_ = old.Close()
			s.show(views.Place{View: s.firstView(added, wanted.name)})
			s.remember(r, added)
		}, nil
	}, func() {
		s.loads.busy = false
		s.loadNext()
	})
}

// names reports whether a file is one of the request's inputs, or lies in one.
func (r request) names(file *analysis.File) bool {
	return slices.ContainsFunc(r.inputs, func(input analysis.Input) bool {
		return file.Path == input.Path || strings.HasPrefix(file.Path, filepath.Clean(input.Path)+string(filepath.Separator))
	})
}

// newestRun returns a run to which one of the added files belongs: the first that suits a view, or else the first.
func newestRun(ws *analysis.Workspace, added []*analysis.File, wanted view) *analysis.Run {
	runs := slices.DeleteFunc(slices.Clone(ws.Runs), func(run *analysis.Run) bool {
		return !slices.ContainsFunc(run.Files, func(f *analysis.File) bool { return slices.Contains(added, f) })
	})
	if len(runs) > 0 {
		return runs[max(0, slices.IndexFunc(runs, wanted.HasData))]
	}
	if len(ws.Runs) > 0 {
		return ws.Runs[len(ws.Runs)-1]
	}
	return emptyRun()
}

// firstView returns the view that answers a drop best. It is the Overview if a file needs explaining.
func (s *shell) firstView(added []*analysis.File, wanted views.View) views.View {
	if slices.ContainsFunc(added, (*analysis.File).Failed) {
		return views.Overview
	}
	first := views.Overview
	if wanted == views.Overview && added == nil {
		return first
	}
	// Any log of compilations feeds Lifecycle, so listings without trees were most likely made for their code.
	if wanted == views.Overview && len(s.run.Listings) > 0 && s.run.Counts().CallSites == 0 {
		return views.Code
	}
	for _, v := range slices.Backward(s.views[1:]) {
		if v.HasData(s.run) {
			if first = v.name; first == wanted {
				break
			}
		}
	}
	return first
}

// prepare does the slow part of showing a run, and may be called off the UI goroutine. What it returns may not.
func (s *shell) prepare(ws *analysis.Workspace, run *analysis.Run) (present func()) {
	var shows []func()
	for _, v := range s.views {
		shows = append(shows, v.Prepare(ws, run))
	}
	summary := summarize(ws, run)
	return func() {
		s.workspace, s.run, s.history = ws, run, history{}
		for i, show := range shows {
			show()
			s.rail.Fade(i, !slices.ContainsFunc(ws.Runs, s.views[i].HasData))
		}
		s.status.describe(summary)
		s.refreshChrome()
	}
}

// switchRun shows another run, in a view if that has anything on it.
func (s *shell) switchRun(index int, wanted views.View) {
	ws := s.workspace
	if index < 0 || index >= len(ws.Runs) || index == s.run.Index {
		return
	}
	s.tasks.start("Opening the run", func(context.Context, func(float64)) (func(), error) {
		present := s.prepare(ws, ws.Runs[index])
		return func() {
			if ws == s.workspace {
				present()
				s.show(views.Place{View: s.firstView(nil, wanted)})
				s.Say(fmt.Sprintf("Now showing run %d.", index))
			}
		}, nil
	}, s.refreshChrome)
}

func (s *shell) closeAll() {
	s.loads.waiting = nil
	s.tasks.cancelAll()
	old := s.workspace
	s.isSample = false
	s.prepare(&analysis.Workspace{}, emptyRun())()
	s.show(views.Place{View: views.Overview})
	_ = old.Close()
}

// remember adds what could be read to the recent files.
func (s *shell) remember(r request, added []*analysis.File) {
	for _, input := range slices.Backward(r.inputs) {
		one := request{inputs: []analysis.Input{input}}
		read := slices.ContainsFunc(added, func(f *analysis.File) bool { return one.names(f) && !f.Failed() })
		if path, err := filepath.Abs(input.Path); err == nil && input.Reader == nil && read {
			s.prefs.addRecent(path)
		}
	}
	s.refreshRecent()
}

func (s *shell) refreshRecent() {
	s.start.refresh()
	s.window.SetMainMenu(s.newMenu())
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
	for _, run := range s.workspace.Runs {
		s.runs.Options = append(s.runs.Options, fmt.Sprintf("Run %d: %s", run.Index, runLabel(run)))
	}
	if s.runs.Hidden = len(s.runs.Options) < 2; !s.runs.Hidden {
		s.runs.Selected = s.runs.Options[s.run.Index]
		s.runs.PlaceHolder = slices.MaxFunc(s.runs.Options, func(a, b string) int { return len(a) - len(b) }) // sets the width
	}
	s.runs.Refresh()
	s.refreshButtons()
}

func runLabel(run *analysis.Run) string {
	label := figures.RunName(run)
	if file := filepath.Base(run.Files[0].Path); !strings.HasPrefix(label, file) {
		label += ", " + file
	}
	return diagram.Shorten(label, 70)
}
