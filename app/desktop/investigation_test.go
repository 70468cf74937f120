package desktop

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

func (s testShell) sheets() (sheets []*widgets.Sheet) {
	for _, object := range test.LaidOutObjects(s.current.Content()) {
		if sheet, ok := object.(*widgets.Sheet); ok {
			sheets = append(sheets, sheet)
		}
	}
	return sheets
}

// text returns all that the current view's inspectors and reports say.
func (s testShell) text() string {
	var texts []string
	for _, sheet := range s.sheets() {
		texts = append(texts, sheet.Text())
	}
	return strings.Join(texts, "\n")
}

// click follows a link of the current view, and checks in which view that ends.
func (s testShell) click(t *testing.T, link string, want report.View) {
	t.Helper()
	if !slices.ContainsFunc(s.sheets(), func(sheet *widgets.Sheet) bool { return sheet.Follow(link) }) {
		t.Fatalf("%s has no link %q:\n%s", s.current.name, link, s.text())
	}
	if s.settle(); s.current.name != want {
		t.Fatalf("%q led to %s", link, s.current.name)
	}
}

// find picks the palette's first hit of a kind.
func (s testShell) find(t *testing.T, text, kind string) {
	t.Helper()
	p := newPalette(s.shell)
	p.entry.SetText(text)
	s.settle()
	i := slices.IndexFunc(p.table.Rows(), func(h *hit) bool { return strings.HasPrefix(h.Kind, kind) })
	if i < 0 {
		t.Fatalf("%q finds no %s", text, kind)
	}
	p.choose(p.table.Rows()[i])
	s.settle()
}

func TestOneCallIsFollowedThroughTheViewsAndBack(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Corpus(t, "graph/together.log.gz"), fixture.Corpus(t, "graph/together.xml.gz"))
	s.find(t, "#118", "inline tree")
	tree := s.run.JIT.ByID(118).Tree
	var call report.Compilation
	for path, c := range tree.All() {
		if c.Callee.Name == "merge" {
			call = report.Compilation{ID: 118, Path: slices.Clone(path)}
		}
	}
	s.Go(report.Place{View: report.InliningView, Subject: call})
	s.click(t, "Show in Graphs", report.GraphsView)
	viewtest.Says(t, s.text(), "GraphDemo::count @")
	s.click(t, "Show in Code", report.CodeView)
	s.goBack()
	s.goBack()
	s.click(t, "Show in Code", report.CodeView)
	viewtest.Says(t, s.text(), "SCOPE", "GraphDemo::count @")
	s.click(t, "Show in Inlining", report.InliningView)
	if back := s.current.Subject().(report.Compilation); back.ID != 118 || back.Path[0] != call.Path[0] {
		t.Errorf("came back to %+v from %+v", back, call)
	}
}

func TestAMethodLeadsToItsAssetInAnotherRunAndBack(t *testing.T) {
	s := openedSample(t)
	s.find(t, "Shop::distance", "inline tree")
	from := s.run.Index
	s.click(t, "Show in AOT cache (run", report.AOTCacheView)
	viewtest.Says(t, s.text(), "Shop::distance(int)", "Type: Method")
	s.goBack()
	if s.settle(); s.run.Index != from || s.current.name != report.InliningView {
		t.Errorf("back in run %d, %s", s.run.Index, s.current.name)
	}
}

func TestThePaletteRunsCommands(t *testing.T) {
	s := newTestShell(t)
	s.find(t, "open sample", "command")
	if !s.isSample {
		t.Error("the sample is not open")
	}
}

func TestOneClickChoosesFromThePalette(t *testing.T) {
	s := newTestShell(t)
	p := newPalette(s.shell)
	p.show()
	p.entry.SetText("open sample")
	s.settle()
	test.TapAt(p.table, fyne.NewPos(40, 32))
	if s.settle(); !s.isSample {
		t.Error("the sample is not open")
	}
}

func TestFromARecordingToSourceAndMachineCode(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	classes := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "javac", "-encoding", "UTF-8", "-d", classes, fixture.Path("programs/JitDemo.java")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s := newTestShell(t)
	s.showRecord()
	s.recorder.logDir.SetText(t.TempDir())
	classPath := classes + string(filepath.ListSeparator) + fixture.Path("programs")
	s.recorder.command.SetText(words.CommandLine([]string{"java", "-Xbatch", "-cp", classPath, "JitDemo"}))
	s.settle()
	test.Tap(s.recorder.start)
	s.settle()
	if s.current.name != report.OverviewView {
		t.Fatalf("opened on %s", s.current.name)
	}
	s.command(fyne.KeyF)
	test.Type(s.focused(), "huge not inlined")
	s.click(t, "JitDemo::sizes (JitDemo.java:36)", report.InliningView)
	viewtest.Says(t, s.text(), "hot method too big", "int r = huge(x);")
	s.click(t, "Show in Source", report.SourceView)
	viewtest.Says(t, s.text(), "huge")
	s.click(t, "Show in Code", report.CodeView)
	viewtest.Says(t, s.text(), "JitDemo::sizes @1, line 36")
}

func TestAChangedFlagShowsAmongTheFirstChanges(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz"))
	s.Go(report.Place{View: report.CompareView})
	s.settle()
	viewtest.Says(t, s.text(), "JitDemo::huge", "hot method too big")
	viewtest.Says(t, s.current.Scene().Title, "JitDemo::sizes")
}
