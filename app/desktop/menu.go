package desktop

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// command is Ctrl, or Cmd on macOS.
const command = fyne.KeyModifierShortcutDefault

// item returns a menu item with a shortcut. Fyne fires those behind a dialog too, where it does nothing.
func (s *shell) item(label string, modifier fyne.KeyModifier, key fyne.KeyName, action func()) *fyne.MenuItem {
	entry := fyne.NewMenuItem(label, func() {
		if !s.hasOverlay() {
			action()
		}
	})
	entry.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
	return entry
}

func (s *shell) newMenu() *fyne.MainMenu {
	menus := fyne.NewMainMenu(s.fileMenu(), s.viewMenu(), s.goMenu(), fyne.NewMenu("Help",
		fyne.NewMenuItem("Keys and Mouse", s.showKeys),
		fyne.NewMenuItem("About", s.showAbout),
	))
	for _, menu := range menus.Items {
		spellShortcuts(widgets.GuardMenu(menu))
	}
	return menus
}

func (s *shell) fileMenu() *fyne.Menu {
	recent := fyne.NewMenuItem("Open Recent", nil)
	recent.Disabled = len(s.prefs.Recent) == 0
	if !recent.Disabled {
		items := lists.Map(s.prefs.Recent, func(path string) *fyne.MenuItem {
			return fyne.NewMenuItem(diagram.Shorten(path, 70), func() { s.openPath(path) })
		})
		recent.ChildMenu = fyne.NewMenu("", append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem("Clear", func() {
			s.prefs.Recent = nil
			s.prefs.save()
			s.refreshRecent()
		}))...)
	}
	paste := fyne.NewMenuItem("Paste Log Text", s.pasteAnywhere)
	paste.Shortcut = &fyne.ShortcutPaste{}
	quit := s.item("Quit", command, fyne.KeyQ, s.window.Close)
	quit.IsQuit, quit.Action = true, s.window.Close // even from a dialog
	return fyne.NewMenu("File", slices.Concat([]*fyne.MenuItem{
		s.item("Open…", command, fyne.KeyO, s.showOpen),
		s.item("Open Folder…", command|fyne.KeyModifierShift, fyne.KeyO, s.showOpenFolder),
		recent,
		fyne.NewMenuItem("Open Sample", s.openSample),
		paste,
		s.item("Reload", command|fyne.KeyModifierShift, fyne.KeyR, s.reloadAll),
		fyne.NewMenuItemSeparator(),
		s.item("Record…", command, fyne.KeyR, s.showRecord),
		s.item("Try Flags…", command|fyne.KeyModifierShift, fyne.KeyT, func() { s.showTry(nil) }),
	}, s.followItems(), []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		s.item("Export…", command, fyne.KeyE, s.showExport),
		fyne.NewMenuItemSeparator(),
		s.item("Close All Files", command, fyne.KeyW, s.closeAll),
		quit,
	})...)
}

// pasteAnywhere leaves the clipboard to a text field that has the keyboard, since the menu gets the key first.
func (s *shell) pasteAnywhere() {
	if field, ok := s.window.Canvas().Focused().(interface {
		fyne.Shortcutable
		SelectedText() string
	}); ok {
		field.TypedShortcut(&fyne.ShortcutPaste{Clipboard: s.app.Clipboard()})
	} else if !s.hasOverlay() {
		s.paste()
	}
}

func (s *shell) viewMenu() *fyne.Menu {
	var items []*fyne.MenuItem
	for i, v := range s.views {
		entry := s.item(string(v.name), command, fyne.KeyName(fmt.Sprint(i+1)), func() { s.Go(report.Place{View: v.name}) })
		if i >= 9 {
			entry.Shortcut = nil // there are no more digits
		}
		items = append(items, entry)
	}
	items = slices.Concat(items, []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, s.roomItems(), []*fyne.MenuItem{fyne.NewMenuItemSeparator()})
	for _, choice := range []struct {
		label      string
		appearance widgets.Appearance
	}{{"System Theme", widgets.FollowSystem}, {"Light Theme", widgets.LightTheme}, {"Dark Theme", widgets.DarkTheme}} {
		entry := fyne.NewMenuItem(choice.label, func() { s.setAppearance(choice.appearance) })
		entry.Checked = choice.appearance == s.prefs.Appearance
		items = append(items, entry)
	}
	return fyne.NewMenu("View", items...)
}

// roomItems returns the commands that fold and resize the parts of the view on show.
func (s *shell) roomItems() []*fyne.MenuItem {
	inFrame := func(act func(views.Framed)) func() {
		return func() {
			if framed, ok := s.current.Pane.(views.Framed); ok && !s.isEmpty() && framed.ShowsData() {
				act(framed)
			}
		}
	}
	toggle := func(part views.Part) func() { return inFrame(func(f views.Framed) { f.Toggle(part) }) }
	grow := func(share float64) func() {
		return func() { widgets.Grow(s.current.Content(), s.window.Canvas().Focused(), share) }
	}
	const step = 0.04
	return []*fyne.MenuItem{
		s.item("Hide or Show the List", command, fyne.KeyB, toggle(views.ListPart)),
		s.item("Hide or Show the Inspector", command, fyne.KeyI, toggle(views.InspectorPart)),
		s.item("Hide or Show the Log's Lines", command, fyne.KeyL, toggle(views.LinesPart)),
		s.item("Only the Diagram, and Back", command, fyne.KeyD, inFrame(views.Framed.TogglePictureOnly)),
		s.item("Shrink This Part", command|fyne.KeyModifierShift, fyne.KeyLeftBracket, grow(-step)),
		s.item("Grow This Part", command|fyne.KeyModifierShift, fyne.KeyRightBracket, grow(step)),
	}
}

func (s *shell) goMenu() *fyne.Menu {
	return fyne.NewMenu("Go",
		s.item("Back", command, fyne.KeyLeftBracket, s.goBack),
		s.item("Forward", command, fyne.KeyRightBracket, s.goForward),
		s.item("Previous Run", command, fyne.KeyPageUp, func() { s.stepRun(-1) }),
		s.item("Next Run", command, fyne.KeyPageDown, func() { s.stepRun(1) }),
		s.item("Search Everything…", command, fyne.KeyK, s.showPalette),
		s.item("Find", command, fyne.KeyF, s.find),
	)
}

func (s *shell) find() {
	if !s.isEmpty() {
		s.current.Find()
	}
}
