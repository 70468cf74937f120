package desktop

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/panes/inlining"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/widgets"
)

// menuBarHeight is what the menus take of a real window, which a test's window lacks.
const menuBarHeight = 26

func (s testShell) switchTo(view report.View) {
	s.Go(report.Place{View: view})
	s.settle()
}

func (s testShell) inliningFrame() *views.Frame {
	s.switchTo(report.InliningView)
	return s.current.Pane.(*inlining.Pane).Frame
}

// drawingArea returns the size of a picture above its legend, or that of the table which stands for one.
func drawingArea(region widgets.Region) fyne.Size {
	area := region.Size()
	for _, o := range test.WidgetRenderer(region.(fyne.Widget)).Objects() {
		if raster, ok := o.(*canvas.Raster); ok && raster.Size().Height > region.Size().Height/2 {
			area.Height = raster.Position().Y + raster.Size().Height
		}
	}
	return area
}

func TestThePictureGetsTwoFifthsOfTheWindow(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz"))
	check := func(view report.View) {
		s.window.Resize(fyne.NewSize(1440, 860-menuBarHeight))
		s.switchTo(view)
		area := drawingArea(s.current.Pane.(views.Framed).PictureRegion())
		if view == report.ProfileView { // its strip is part of the picture, as Inlining's is
			area.Height += profilefig.WarmupHeight
		}
		share := area.Width * area.Height / (1440 * 860)
		if t.Logf("%s: %v, %.1f%%", view, area, 100*share); share < 0.4 || s.current.Scene() == nil && view != report.CodeView {
			t.Errorf("%s has %.1f%% for its picture, or none", view, 100*share)
		}
		if least := s.window.Content().MinSize(); least.Width > 1280 || least.Height > 720-menuBarHeight {
			t.Errorf("%s needs a window of %v", view, least)
		}
	}
	check(report.CompareView)
	s.closeAll()
	s.openSample()
	s.settle()
	for _, view := range []report.View{report.ProfileView, report.InliningView, report.LifecycleView, report.AOTCacheView, report.GraphsView, report.CodeView} {
		check(view)
	}
}

func TestAPartFoldsByKeyAndByClickAndTheKeyboardStaysOut(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	f := s.inliningFrame()
	if widgets.Holds(f.Content(), f.Excerpt) || f.Excerpt.CurrentLine() == "" {
		t.Errorf("the log's lines don't start as a strip with a line: %q", f.Excerpt.CurrentLine())
	}
	s.command(fyne.KeyL)
	regions := widgets.Regions(f.Content())
	for key, part := range map[fyne.KeyName]widgets.Region{fyne.KeyB: regions[0], fyne.KeyI: f.Inspector, fyne.KeyL: f.Excerpt} {
		s.window.Canvas().Focus(part)
		before := f.Canvas.Size()
		if s.command(key); s.focused() != f.Canvas || f.Canvas.Size() == before {
			t.Errorf("Ctrl+%s leaves the keyboard in %T, and the picture at %v", key, s.focused(), before)
		}
		for range 40 {
			if s.press(fyne.KeyTab); s.focused() == part {
				t.Fatalf("Tab reaches the folded %T", part)
			}
		}
		if s.command(key); !slices.Equal(widgets.Regions(f.Content()), regions) || f.Canvas.Size() != before {
			t.Errorf("Ctrl+%s again leaves the picture at %v, not %v", key, f.Canvas.Size(), before)
		}
	}
	for _, o := range test.LaidOutObjects(f.Content()) {
		if handle, ok := o.(*widgets.Handle); ok {
			test.Tap(handle)
		}
	}
	if left := widgets.Regions(f.Content()); len(left) != 1 {
		t.Errorf("the handles leave %d regions", len(left))
	}
	s.command(fyne.KeyF)
	if _, ok := s.focused().(*widgets.Search); !ok || !f.Shows(views.ListPart) {
		t.Errorf("Find led to %T", s.focused())
	}
	f.Inspector.OnFollow(report.Here(report.Lines{s.run.JIT.ByID(14).At}))
	if !widgets.Holds(f.Content(), f.Excerpt) || !strings.Contains(f.Excerpt.CurrentLine(), " 14 ") {
		t.Errorf("a link to evidence shows %q", f.Excerpt.CurrentLine())
	}
}

func TestOnlyThePictureIsRememberedAndUndone(t *testing.T) {
	last := newTestShell(t)
	last.drop(fixture.Path("cases/plain.txt"))
	last.inliningFrame()
	last.shortcuts()[desktop.CustomShortcut{KeyName: fyne.KeyRightBracket, Modifier: command | fyne.KeyModifierShift}]()
	last.command(fyne.KeyI)
	list := widgets.Regions(last.current.Content())[0].Size()
	last.command(fyne.KeyD)
	last.rememberLayout()
	if len(last.prefs.Splits) != 1 || last.prefs.Splits["inlining.list"] < 0.28 {
		t.Errorf("the list was grown, and the splits are %v", last.prefs.Splits)
	}

	s := newTestShellFrom(t, last.prefs.path)
	s.drop(fixture.Path("cases/plain.txt"))
	f := s.inliningFrame()
	if regions := widgets.Regions(f.Content()); len(regions) != 1 || s.focused() != f.Canvas {
		t.Errorf("%d regions, with the keyboard in %T", len(regions), s.focused())
	}
	s.command(fyne.KeyD)
	if regions := widgets.Regions(f.Content()); len(regions) != 2 || regions[0].Size() != list {
		t.Errorf("%d regions came back, the first at %v and not %v", len(regions), regions[0].Size(), list)
	}
}

// Release 6ab88d1 wrote the file after a start in which nothing was touched.
func TestTheSplitsThatTheFirstReleaseNeverMovedTakeTheNewDefaults(t *testing.T) {
	stored, err := os.ReadFile(fixture.Path("window/6ab88d1-untouched.json"))
	if err != nil {
		t.Fatal(err)
	}
	dragged := strings.Replace(string(stored), `"aot.list":0.28`, `"aot.list":0.5`, 1)
	if p := loadPreferences(fixture.Write(t, "window.json", dragged)); !reflect.DeepEqual(p.Splits, map[string]float64{"aot.list": 0.5}) {
		t.Errorf("kept %v", p.Splits)
	}
	if p := loadPreferences(fixture.Write(t, "window.json", `{"splits":{"aot.list":0.28},"folded":{}}`)); len(p.Splits) != 1 {
		t.Error("a split that was moved to an old default is lost")
	}
}

func TestMenusSpellTheirShortcutsInOneColumn(t *testing.T) {
	for _, menu := range newTestShell(t).window.MainMenu().Items {
		columns := map[string]bool{}
		for _, item := range menu.Items {
			if spelled, ok := item.Shortcut.(unprinted); ok {
				label, found := strings.CutSuffix(item.Label, shortcutText(spelled.Shortcut.(fyne.KeyboardShortcut))+shortcutMargin)
				if columns[fmt.Sprintf("%.0f", textWidth(label))] = true; !found || len(columns) > 1 {
					t.Errorf("%q has its shortcut at one of %v", item.Label, columns)
				}
			}
		}
	}
}

func TestTheSelectionFollowsASwitchOfView(t *testing.T) {
	s := newTestShell(t)
	s.drop("../../views/panes/source/testdata/printed-jdk17.log.gz", fixture.Path("classes"))
	at := func(view report.View) any { s.switchTo(view); return s.current.Subject() }
	pick := func(view report.View, subject any) {
		s.switchTo(view)
		s.current.Reveal(subject)
		s.settle()
	}
	pick(report.InliningView, report.Compilation{ID: 76})
	if version := at(report.LifecycleView); version != (report.Version{ID: 76, Timeline: true}) {
		t.Errorf("Lifecycle is at %+v", version)
	}
	listing := at(report.CodeView).(report.Instruction).Listing
	if id := s.run.Listings[listing].ID; id != 76 {
		t.Errorf("Code shows #%d", id)
	}

	exact := report.Instruction{Listing: listing, Index: 20}
	pick(report.CodeView, exact)
	for _, view := range []report.View{report.SourceView, report.LifecycleView, report.InliningView} {
		at(view)
	}
	if back := at(report.CodeView); back != exact {
		t.Errorf("there and back turned %+v into %+v", exact, back)
	}

	pick(report.InliningView, report.Compilation{ID: 123}) // it has no listing
	if stays, back := at(report.CodeView), at(report.InliningView); stays != exact || back.(report.Compilation).ID != 123 {
		t.Errorf("Code is at %+v, and then Inlining at %+v", stays, back)
	}
	at(report.CodeView)
	if version, tree := at(report.LifecycleView).(report.Version), at(report.InliningView).(report.Compilation); version.ID != 76 || tree.ID != 76 {
		t.Errorf("Code's selection became #%d, and then #%d", version.ID, tree.ID)
	}
	for range 3 {
		s.goBack()
		s.settle()
	}
	viewtest.Says(t, s.current.Scene().Subtitle, "#123")
}

func TestAViewsOwnFirstChoiceDoesNotFollow(t *testing.T) {
	opensOn := func(route ...report.View) any {
		s := newTestShell(t)
		s.drop(fixture.Path("compare/before.log.gz"))
		for _, view := range route {
			s.switchTo(view)
		}
		return s.current.Subject()
	}
	if direct, byInlining := opensOn(report.LifecycleView), opensOn(report.InliningView, report.LifecycleView); direct != byInlining {
		t.Errorf("Lifecycle opens on %+v, but after Inlining on %+v", direct, byInlining)
	}
}

func TestTheSelectionSurvivesAVisitToAnotherRun(t *testing.T) {
	s := openedSample(t)
	s.inliningFrame()
	s.press(fyne.KeyUp)
	run, picked := s.run.Index, s.current.Subject()
	if s.switchTo(report.AOTCacheView); s.run.Index == run {
		t.Fatal("the cache is in the same run")
	}
	if s.switchTo(report.InliningView); s.run.Index != run || !reflect.DeepEqual(s.current.Subject(), picked) {
		t.Errorf("left %+v, and came back to %+v", picked, s.current.Subject())
	}
}

func TestAnotherFindingIsAnotherSelection(t *testing.T) {
	s := newTestShell(t)
	s.drop("../../views/panes/source/testdata/printed-jdk17.log.gz")
	s.switchTo(report.OverviewView)
	s.press(fyne.KeyDown)
	s.switchTo(report.InliningView)
	viewtest.Says(t, s.current.Scene().Title, "JitDemo::inlining")
	s.switchTo(report.OverviewView)
	s.press(fyne.KeyUp)
	s.switchTo(report.InliningView)
	viewtest.Says(t, s.current.Scene().Title, "flipFlop")
}
