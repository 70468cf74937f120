package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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

// scrollByKey scrolls as the arrow and page keys ask, and passes over other keys.
func scrollByKey(scroll *container.Scroll, key fyne.KeyName) {
	const line = 3 * excerptLineHeight
	room, all := scroll.Size(), scroll.Content.MinSize()
	page := max(excerptLineHeight, room.Height-excerptLineHeight)
	by := map[fyne.KeyName]fyne.Delta{
		fyne.KeyUp: {DY: -min(line, page)}, fyne.KeyDown: {DY: min(line, page)},
		fyne.KeyLeft: {DX: -room.Width / 4}, fyne.KeyRight: {DX: room.Width / 4},
		fyne.KeyPageUp: {DY: -page}, fyne.KeyPageDown: {DY: page},
		fyne.KeyHome: {DY: -all.Height}, fyne.KeyEnd: {DY: all.Height},
	}[key]
	to := scroll.Offset.Add(by)
	scroll.ScrollToOffset(fyne.NewPos(max(0, min(to.X, all.Width-room.Width)), max(0, min(to.Y, all.Height-room.Height))))
}
