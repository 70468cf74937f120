package desktop

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/widgets"
)

func (s testShell) focused() fyne.Focusable { return s.window.Canvas().Focused() }

// press hands out keys as Fyne's desktop driver does.
func (s testShell) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		switch c := s.window.Canvas(); {
		case key == fyne.KeyTab:
			c.FocusNext()
		case c.Focused() != nil:
			c.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		default:
			c.OnTypedKey()(&fyne.KeyEvent{Name: key})
		}
		s.settle()
	}
}

func (s testShell) shortcuts() map[desktop.CustomShortcut]func() {
	actions := map[desktop.CustomShortcut]func(){}
	for _, menu := range s.window.MainMenu().Items {
		for _, item := range menu.Items {
			bound := item.Shortcut
			if spelled, ok := bound.(unprinted); ok {
				bound = spelled.Shortcut
			}
			if shortcut, ok := bound.(*desktop.CustomShortcut); ok {
				actions[*shortcut] = item.Action
			}
		}
	}
	return actions
}

func (s testShell) command(key fyne.KeyName) {
	s.shortcuts()[desktop.CustomShortcut{KeyName: key, Modifier: command}]()
	s.settle()
}

func TestEveryViewCanBeWalkedByKeyboard(t *testing.T) {
	s := newTestShell(t)
	s.press(fyne.KeyTab, fyne.KeyReturn) // Open sample
	for i, v := range s.views {
		s.command(fyne.KeyName(fmt.Sprint(i + 1)))
		regions := widgets.Regions(v.Content())
		if s.current != v || s.focused() != regions[0] {
			t.Fatalf("%s opens with the keyboard in %T", v.name, s.focused())
		}
		for _, region := range slices.Concat(regions[1:], regions[:1]) {
			if s.press(fyne.KeyF6); s.focused() != region {
				t.Errorf("%s: F6 led to %T, not %T", v.name, s.focused(), region)
			}
		}
		var reached []widgets.Region
		for range 60 {
			s.press(fyne.KeyTab)
			if region, ok := s.focused().(widgets.Region); ok && len(reached) < len(regions) {
				reached = append(reached, region)
			}
		}
		if !slices.Equal(reached, slices.Concat(regions[1:], regions[:1])) {
			t.Errorf("%s: Tab reached %d of %d regions, or not in order", v.name, len(reached), len(regions))
		}
		for i, region := range regions[1:] {
			s.window.Canvas().Focus(region)
			s.window.Canvas().FocusPrevious()
			if s.press(fyne.KeyTab); s.focused() != region {
				t.Errorf("%s: Tab doesn't undo Shift+Tab in region %d", v.name, i+1)
			}
		}
		for _, region := range regions {
			s.window.Canvas().Focus(region)
			if s.press(desktop.KeyMenu); !s.hasOverlay() {
				t.Errorf("%s: %T has no menu", v.name, region)
			}
			if s.press(fyne.KeyEscape); s.hasOverlay() || s.focused() != region {
				t.Errorf("%s: after its menu, %T lost the keyboard", v.name, region)
			}
		}
		s.command(fyne.KeyF)
		if _, ok := s.focused().(*widgets.Search); !ok && len(regions) > 2 {
			t.Errorf("%s: Find led to %T", v.name, s.focused())
		}
	}
}

func TestEscapeClosesADialogFromAnyOfItsControls(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	t.Setenv("PATH", "") // the Record dialog would ask java for its version
	before, existing := s.focused(), fixture.Write(t, "old.svg", "")
	for name, show := range map[string]func(){
		"export": s.showExport, "record": s.showRecord, "search": s.showPalette,
		"keys": s.showKeys, "about": s.showAbout, "live": s.showLiveGraphs,
		"error": func() { s.showError(os.ErrClosed) }, "replace": func() { s.exportTo(existing, nil, nil) },
	} {
		for tabs, round := 0, false; !round; tabs++ {
			show()
			first := s.focused()
			s.press(slices.Repeat([]fyne.KeyName{fyne.KeyTab}, tabs)...)
			last := s.focused()
			if s.press(fyne.KeyEscape); first == nil || s.hasOverlay() || s.focused() != before {
				t.Fatalf("%s: Escape in %T left the keyboard in %T", name, last, s.focused())
			}
			round = tabs > 0 && last == first
		}
	}
}

func TestShortcutsDoNothingBehindADialog(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	s.press(fyne.KeyF1)
	for _, key := range []fyne.KeyName{fyne.Key1, fyne.KeyO, fyne.KeyW, fyne.KeyK} {
		s.command(key)
	}
	if s.press(fyne.KeyEscape); s.hasOverlay() || s.current.name != report.InliningView {
		t.Errorf("now in %s", s.current.name)
	}
}

func TestHelpListsEveryShortcut(t *testing.T) {
	s := newTestShell(t)
	help := widgets.NewSheet(append(windowKeys(), movingKeys()...)...).Text()
	grouped := map[fyne.KeyName]string{"[": "[ and ]", "]": "[ and ]", fyne.KeyPageUp: "PgUp, PgDn", fyne.KeyPageDown: "PgUp, PgDn"}
	for i := range s.views {
		grouped[fyne.KeyName(fmt.Sprint(i+1))] = fmt.Sprint("1 to ", len(s.views))
	}
	for shortcut := range s.shortcuts() {
		key, ok := grouped[shortcut.KeyName]
		if !ok {
			key = string(shortcut.KeyName)
		}
		if shortcut.Modifier&fyne.KeyModifierShift != 0 {
			key = "Shift+" + key
		}
		viewtest.Says(t, help, commandKey(key)+":")
	}
}

func TestRunsAreSwitchedAndClosedByKeyboard(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/two-forks.txt"))
	if s.command(fyne.KeyPageDown); s.run.Index != 1 {
		t.Errorf("run %d is on show", s.run.Index)
	}
	if s.command(fyne.KeyW); s.focused() != s.start.open {
		t.Errorf("the keyboard is in %T", s.focused())
	}
}

func TestEscapeClosesTheFileDialog(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	before := s.focused()
	if s.command(fyne.KeyO); !s.hasOverlay() {
		t.Fatal("no dialog was shown")
	}
	if s.press(fyne.KeyEscape); s.hasOverlay() || s.focused() != before {
		t.Errorf("Escape left the keyboard in %T", s.focused())
	}
}

func TestEnterWaitsForTheSearch(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("cases/plain.txt"))
	s.prefs.Recent = nil // the path of the checkout could match too
	s.refreshRecent()
	s.command(fyne.KeyK)
	test.Type(s.focused(), strings.ToLower(string(report.OverviewView)))
	if s.press(fyne.KeyReturn); s.hasOverlay() || s.current.name != report.OverviewView {
		t.Errorf("now in %s", s.current.name)
	}
}

func TestCompareLeadsIntoEitherRun(t *testing.T) {
	s := newTestShell(t)
	s.drop(fixture.Path("compare/before.log.gz"), fixture.Path("compare/after.log.gz"))
	s.command(fyne.Key9)
	s.press(fyne.KeyF6, fyne.KeyF6)
	s.focused().(*widgets.Sheet).Follow("Show in Inlining (after)")
	if s.settle(); s.current.name != report.InliningView || s.run.Index != 1 {
		t.Errorf("now in %s of run %d", s.current.name, s.run.Index)
	}
}
