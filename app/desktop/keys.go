package desktop

import (
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/views/widgets"
)

// typedKey gets the keys that no widget has the focus for, and those that widgets.SharedKey hands on.
func (s *shell) typedKey(e *fyne.KeyEvent) {
	defer widgets.Guard()
	switch {
	case e.Name == fyne.KeyEscape:
		s.closeModal()
	case s.covered():
	case e.Name == fyne.KeyF1:
		s.showKeys()
	case e.Name == fyne.KeyF6:
		s.focusNextRegion(widgets.ShiftHeld())
	}
}

func (s *shell) focusNextRegion(backwards bool) {
	c := s.window.Canvas()
	c.Focus(widgets.NextRegion(s.body.Container, c.Focused(), backwards))
}

// focusView gives the keyboard to the list of the view on show or, if the user came for a subject, to its picture.
func (s *shell) focusView(picture bool) {
	switch regions := widgets.Regions(s.current.Content()); {
	case s.isEmpty():
		s.window.Canvas().Focus(s.start.open)
	case picture && len(regions) > 1:
		s.window.Canvas().Focus(regions[1])
	default:
		s.window.Canvas().Focus(regions[0])
	}
}

// commandKey returns a shortcut as this platform writes it.
func commandKey(key string) string {
	if runtime.GOOS == "darwin" {
		return "Cmd+" + key
	}
	return "Ctrl+" + key
}

func (s *shell) showKeys() {
	s.showReading("Keys and Mouse", fyne.NewSize(1040, 690),
		container.NewGridWithColumns(2, widgets.NewSheet(windowKeys()...), widgets.NewSheet(regionKeys()...)))
}

func windowKeys() []widgets.Block {
	blocks := []widgets.Block{
		widgets.Heading("Commands"),
		widgets.Field(commandKey("O"), "open a file"),
		widgets.Field(commandKey("Shift+O"), "open a folder"),
		widgets.Field(commandKey("V"), "read the log text on the clipboard"),
		widgets.Field(commandKey("R"), "record a program"),
		widgets.Field(commandKey("T"), "follow the open files as they grow"),
		widgets.Field(commandKey("E"), "export the diagram"),
		widgets.Field(commandKey("W"), "close all files"),
		widgets.Field(commandKey("Q"), "quit"),
		widgets.Field(commandKey("K"), "search all that is open, and the menus"),
		widgets.Field("F1", "this list"),
		widgets.Heading("Getting about"),
		widgets.Field(commandKey("1 to 8"), "switch views"),
		widgets.Field(commandKey("PgUp, PgDn"), "switch runs"),
		widgets.Field(commandKey("[ and ]"), "back and forward"),
		widgets.Field(commandKey("F"), "the view's filter; again, its search"),
		widgets.Field("Tab, Shift+Tab", "next and previous control"),
		widgets.Field("F6, Shift+F6", "list, diagram, inspector, log lines"),
		widgets.Field("Space, Enter", "press a button; Space ticks a box"),
		widgets.Field("Left, Right", "switch a row of tabs"),
		widgets.Field("Shift+F10, Menu", "the right-click menu: copy, sort, show in"),
		widgets.Field("Escape", "close a dialog or a menu"),
	}
	if runtime.GOOS != "darwin" {
		blocks = append(blocks, widgets.Field("Alt", "the menu bar"))
	}
	return append(blocks,
		widgets.Heading("In a filter or a search"),
		widgets.Field("Up, Down, Enter", "step through the rows or hits"),
		widgets.Field("Escape", "clear it"),
	)
}

func regionKeys() []widgets.Block {
	return []widgets.Block{
		widgets.Heading("In a table"),
		widgets.Field("Up, Down", "select; also PgUp, PgDn, Home and End"),
		widgets.Field("Left, Right", "fold and unfold"),
		widgets.Field("Double-click, Enter", "open or follow"),
		widgets.Field("Click a title", "sort"),
		widgets.Field(commandKey("C"), "copy the row; with Shift, the table"),
		widgets.Heading("In a diagram"),
		widgets.Field("Click, arrows", "select; Escape lets go"),
		widgets.Field("Drag, Shift+arrows", "pan; also PgUp and PgDn"),
		widgets.Field("Wheel, +, –", "zoom"),
		widgets.Field("F, 0, M", "fit, 100%, and keep the minimap up"),
		widgets.Field("Double-click, Enter", "expand or follow"),
		widgets.Field("Space", "fold or unfold"),
		widgets.Field(commandKey("C"), "copy the box's text"),
		widgets.Heading("On the timeline"),
		widgets.Field("Arrows, Enter", "select, and open a method's story"),
		widgets.Field("Wheel, +, –, F", "zoom time and fit; over names, scroll"),
		widgets.Field("Shift+Left, Right", "pan, as does dragging the axis"),
		widgets.Field("Drag, R", "select a time range, or the time in view"),
		widgets.Field("Z, Escape", "zoom to the range, and clear it"),
		widgets.Field(commandKey("C"), "copy the method's name"),
		widgets.Heading("In an inspector, or the log's lines"),
		widgets.Field("Arrows, PgUp, PgDn", "step through the links, and scroll"),
		widgets.Field("Enter", "follow the link, or go to the next line cited"),
		widgets.Field(commandKey("C"), "copy the text, or the marked lines"),
	}
}
