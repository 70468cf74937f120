package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// MenuItem is an entry of a context menu.
type MenuItem = fyne.MenuItem

// Copy puts text on the clipboard.
func Copy(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }

// CopyItem returns a menu item that copies text.
func CopyItem(label, text string) *MenuItem { return fyne.NewMenuItem(label, func() { Copy(text) }) }

// Tick returns a menu item with a tick that is on or off.
func Tick(label string, on bool, action func()) *MenuItem {
	return &MenuItem{Label: label, Checked: on, Action: action}
}

func submenu(label string, items []*MenuItem) *MenuItem {
	return &MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

// PopUpMenu shows a menu at a place in a widget.
func PopUpMenu(over fyne.CanvasObject, at fyne.Position, items []*MenuItem) {
	if canvasOf(over) != nil && len(items) > 0 {
		widget.ShowPopUpMenuAtRelativePosition(GuardMenu(fyne.NewMenu("", items...)), canvasOf(over), at, over)
	}
}
