package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// SharedKey acts on the keys that mean the same in every control, and reports whether e was one. Fyne tells only the
// focused widget of a key, so each must call this first for the window to hear of F1, F6, and Escape in a dialog.
func SharedKey(w Control, e *fyne.KeyEvent) bool {
	c := canvasOf(w)
	region, isRegion := w.(Region)
	switch {
	case c == nil:
		return false
	case isRegion && (e.Name == desktop.KeyMenu || e.Name == fyne.KeyF10):
		region.ShowMenu()
		return true
	case e.Name == fyne.KeyF1, e.Name == fyne.KeyF6, e.Name == fyne.KeyEscape && c.Overlays().Top() != nil:
		if window := c.OnTypedKey(); window != nil {
			window(e)
			return true
		}
	}
	return false
}

// ShiftHeld reports whether a Shift key is down, which Fyne's key events don't say.
func ShiftHeld() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

// IsEnter reports whether a key is either of the Enter keys.
func IsEnter(e *fyne.KeyEvent) bool { return e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter }

func presses(e *fyne.KeyEvent) bool { return IsEnter(e) || e.Name == fyne.KeySpace }

// IsCopy reports whether a shortcut is the platform's for copying.
func IsCopy(shortcut fyne.Shortcut) bool {
	_, ok := shortcut.(*fyne.ShortcutCopy)
	return ok
}

// copyAll is Copy with Shift.
var copyAll = &desktop.CustomShortcut{KeyName: fyne.KeyC, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}

func isCopyAll(shortcut fyne.Shortcut) bool { return shortcut.ShortcutName() == copyAll.ShortcutName() }
