package desktop

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/widgets"
)

// testShell runs the window's UI goroutine on the test's own.
type testShell struct {
	*shell
	queue chan func()
}

func newTestShell(t testing.TB) testShell {
	return newTestShellFrom(t, filepath.Join(t.TempDir(), "window.json"))
}

func newTestShellFrom(t testing.TB, settings string) testShell {
	queue := make(chan func(), 1000)
	s := newShell(t.Context(), test.NewTempApp(t), loadPreferences(settings), func(f func()) { queue <- f })
	t.Cleanup(func() { s.tasks.stop(); _ = s.workspace.Close() })
	return testShell{s, queue}
}

func (s testShell) settle() {
	for len(s.tasks.running) > 0 {
		(<-s.queue)()
	}
}

func (s testShell) drop(paths ...string) {
	s.openPaths(paths)
	s.settle()
}

func TestADropOpensOnATreeAndIsRemembered(t *testing.T) {
	s, path := newTestShell(t), fixture.Path("cases/plain.txt")
	s.openSample()
	s.drop(path)
	if len(s.workspace.Files) != 1 || s.window.Title() != "plain.txt - Hotlens" {
		t.Errorf("the sample stayed: %d files, title %q", len(s.workspace.Files), s.window.Title())
	}
	if s.current.name != report.InliningView || s.current.Scene().Title != "Inlining in kiln.Kiln::fire" {
		t.Errorf("opened on %s", s.current.name)
	}
	s.closeAll()
	if !slices.Equal(s.prefs.Recent, []string{path}) || !s.start.sheet.Follow("plain.txt") {
		t.Fatalf("recent files: %q", s.prefs.Recent)
	}
	s.settle()
	viewtest.Says(t, s.status.caption.Text(), "1 file", "2 compilations")
}

func TestABadFileIsExplainedAndTheOthersLoad(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Write(t, "empty.log", ""), fixture.Path("cases/plain.txt"))
	if s.current.name != report.OverviewView || len(s.run.JIT.Compilations) != 2 || s.status.notices.Text != "1 notice" || len(s.prefs.Recent) != 1 {
		t.Errorf("view %s, status %q, recent %q", s.current.name, s.status.notices.Text, s.prefs.Recent)
	}
}

func TestPastedForksAreRunsToSwitchBetween(t *testing.T) {
	s := newTestShell(t)
	text, err := os.ReadFile(fixture.Path("cases/two-forks.txt"))
	if err != nil {
		t.Fatal(err)
	}
	s.app.Clipboard().SetContent(string(text))
	s.paste()
	s.settle()
	if s.runs.Hidden || len(s.runs.Options) != 2 {
		t.Fatalf("runs: %q", s.runs.Options)
	}
	s.runs.SetSelectedIndex(1)
	s.settle()
	viewtest.Says(t, s.current.Scene().Subtitle, "#20", "1 not inlined")
}

func TestBackAndForwardRestoreTheSelection(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	s.Go(report.Place{View: report.InliningView, Subject: report.Compilation{ID: 14, Path: jit.Path{0}}})
	s.Go(report.Place{View: report.OverviewView})
	s.goBack()
	s.goBack()
	if at := s.current.Subject().(report.Compilation); at.ID != 20 {
		t.Errorf("back at %+v", at)
	}
	s.goForward()
	if at := s.current.Subject().(report.Compilation); at.ID != 14 || len(at.Path) != 1 {
		t.Errorf("forward at %+v", at)
	}
}

func TestAMessageDoesNotFollowTheUserToAnotherView(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	s.Go(report.Place{View: report.SourceView})
	s.showExport()
	viewtest.Says(t, s.status.message, "no diagram here")
	if s.goBack(); s.status.message != "" {
		t.Errorf("the status bar still says %q", s.status.message)
	}
}

func TestCancelKeepsWhatWasOpen(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	s.openPaths([]string{fixture.Path("cases/trap-storm.log")})
	s.tasks.cancelAll()
	s.settle()
	if _, err := s.run.JIT.ByID(20).At.Excerpt(0, 0); err != nil || len(s.workspace.Files) != 1 {
		t.Errorf("%d files, %v", len(s.workspace.Files), err)
	}
}

func TestAPanicInTheBackgroundBecomesAMessage(t *testing.T) {
	s := newTestShell(t)
	var message string
	s.tasks.fail = func(err error) { message = err.Error() }
	s.Background("Laying out", func(context.Context) (func(), error) { panic("out of range") })
	s.settle()
	viewtest.Says(t, message, "out of range")
}

func TestAPanicInAViewBecomesAMessage(t *testing.T) {
	s := newTestShell(t)
	widgets.ReportFaults(s.showFault)
	t.Cleanup(func() { widgets.ReportFaults(nil) })
	test.Tap(widgets.NewChip("broken", func() { panic("nil map") }))
	(<-s.queue)()
	if !strings.Contains(s.lastFault, "nil map") || s.window.Canvas().Overlays().Top() == nil {
		t.Errorf("reported %q", s.lastFault)
	}
}

func TestExportAsksBeforeItReplacesAFile(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	existing := fixture.Write(t, "old.svg", "precious")
	fresh := exportPath(filepath.Dir(existing), "new", "SVG")
	s.exportTo(fresh, s.current.Scene(), diagram.Light)
	s.exportTo(existing, s.current.Scene(), diagram.Light)
	s.settle()
	svg, _ := os.ReadFile(fresh)
	viewtest.Says(t, string(svg), "Kiln::bulky")
	if kept, _ := os.ReadFile(existing); string(kept) != "precious" || s.window.Canvas().Overlays().Top() == nil {
		t.Errorf("the file holds %q", kept)
	}
}
