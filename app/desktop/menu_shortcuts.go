package desktop

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// unprinted is a shortcut that Fyne fires but doesn't print, since it is no fyne.KeyboardShortcut.
type unprinted struct{ fyne.Shortcut }

// shortcutMargin follows a shortcut, as Fyne leaves no room after the longest label.
const shortcutMargin = "   "

// spellShortcuts moves a menu's shortcuts into its labels, as a column after a tab. Fyne would print them at a
// fifth of the text's opacity, which no theme can change. macOS draws its own menus.
func spellShortcuts(menu *fyne.Menu) {
	if runtime.GOOS == "darwin" {
		return
	}
	var column float32
	for _, item := range menu.Items {
		column = max(column, textWidth(item.Label+"\t\t"))
	}
	for _, item := range menu.Items {
		if shortcut, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
			for item.Label += "\t"; textWidth(item.Label) < column-1; {
				item.Label += "\t"
			}
			item.Label, item.Shortcut = item.Label+shortcutText(shortcut)+shortcutMargin, unprinted{shortcut}
		}
	}
}

func textWidth(text string) float32 {
	return fyne.MeasureText(text, theme.TextSize(), fyne.TextStyle{}).Width
}

// commandName returns an item's label without its shortcut.
func commandName(item *fyne.MenuItem) string {
	name, _, _ := strings.Cut(item.Label, "\t")
	return name
}

func shortcutText(shortcut fyne.KeyboardShortcut) string {
	key := string(shortcut.Key())
	switch shortcut.Key() {
	case fyne.KeyPageUp:
		key = "PgUp"
	case fyne.KeyPageDown:
		key = "PgDn"
	}
	if shortcut.Mod()&fyne.KeyModifierShift != 0 {
		key = "Shift+" + key
	}
	return commandKey(key)
}
