package desktop

import (
	"fmt"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// typedKey gets the keys that no widget has the focus for, and those that widgets.SharedKey hands on.
func (s *shell) typedKey(e *fyne.KeyEvent) {
	defer widgets.Guard()
	switch {
	case e.Name == fyne.KeyEscape:
		s.closeModal()
	case s.hasOverlay():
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
	switch framed, isFramed := s.current.Pane.(views.Framed); {
	case s.isEmpty():
		s.window.Canvas().Focus(s.start.open)
	case picture && isFramed:
		s.window.Canvas().Focus(framed.PictureRegion())
	default:
		s.window.Canvas().Focus(widgets.NextRegion(s.current.Content(), nil, false))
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
	s.showReading("Keys and Mouse", fyne.NewSize(1260, 640),
		container.NewGridWithColumns(3, widgets.NewSheet(windowKeys()...), widgets.NewSheet(movingKeys()...), widgets.NewSheet(regionKeys()...)))
}

func windowKeys() []report.Block {
	return []report.Block{
		report.Heading("Commands"),
		report.Field(commandKey("O"), "open a file"),
		report.Field(commandKey("Shift+O"), "open a folder"),
		report.Field(commandKey("V"), "read the log text on the clipboard"),
		report.Field(commandKey("R"), "record a program"),
		report.Field(commandKey("Shift+T"), "try flags on the program"),
		report.Field(commandKey("Shift+R"), "read the open files again"),
		report.Field(commandKey("T"), "follow the open files as they grow"),
		report.Field(commandKey("E"), "export the diagram, or the Overview as a report"),
		report.Field(commandKey("W"), "close all files"),
		report.Field(commandKey("Q"), "quit"),
		report.Field(commandKey("K"), "search all that is open, and the menus"),
		report.Field("F1", "this list"),
		report.Heading("Making room"),
		report.Field(commandKey("B"), "hide or show the list"),
		report.Field(commandKey("I"), "hide or show the inspector"),
		report.Field(commandKey("L"), "hide or show the log's lines"),
		report.Field(commandKey("D"), "only the diagram, and back"),
		report.Field(commandKey("Shift+[ and ]"), "shrink and grow the focused part"),
		report.Heading("In a filter or a search"),
		report.Field("Up, Down, Enter", "step through the rows or hits"),
		report.Field("Escape", "clear it"),
	}
}

func movingKeys() []report.Block {
	blocks := []report.Block{
		report.Heading("Getting about"),
		report.Field(commandKey(fmt.Sprint("1 to ", min(len(viewTable), 9))), "switch views"),
		report.Field(commandKey("PgUp, PgDn"), "switch runs"),
		report.Field(commandKey("[ and ]"), "back and forward"),
		report.Field(commandKey("F"), "the view's filter; again, its search"),
		report.Field("Tab, Shift+Tab", "next and previous control"),
		report.Field("F6, Shift+F6", "list, diagram, inspector, log lines"),
		report.Field("Space, Enter", "press a button; Space ticks a box"),
		report.Field("Left, Right", "switch a row of tabs"),
		report.Field("Shift+F10, Menu", "the right-click menu: copy, sort, show in"),
		report.Field("Escape", "close a dialog or a menu"),
	}
	if runtime.GOOS != "darwin" {
		blocks = append(blocks, report.Field("Alt", "the menu bar"))
	}
	return append(blocks,
		report.Heading("In a table"),
		report.Field("Up, Down", "select; also PgUp, PgDn, Home and End"),
		report.Field("Left, Right", "fold and unfold, or scroll sideways"),
		report.Field("Double-click, Enter", "open or follow"),
		report.Field("Click a title", "sort"),
		report.Field("Drag a title's edge", "resize the column; a double-click fits it"),
		report.Field("Right-click a title", "show and hide columns"),
		report.Field(commandKey("C"), "copy the row; with Shift, the table"),
	)
}

func regionKeys() []report.Block {
	return []report.Block{
		report.Heading("In a diagram"),
		report.Field("Click, arrows", "select; Escape lets go"),
		report.Field("Drag, Shift+arrows", "pan; also PgUp and PgDn"),
		report.Field("Wheel, +, –", "zoom"),
		report.Field("F, 0, M", "fit, 100%, and keep the minimap up"),
		report.Field("Double-click, Enter", "expand or follow"),
		report.Field("Space", "fold or unfold"),
		report.Field(commandKey("C"), "copy the box's text"),
		report.Field("In a flame graph", "Enter zooms to the box, and F out"),
		report.Heading("On the timeline"),
		report.Field("Arrows, Enter", "select, and open a method's story"),
		report.Field("Wheel, +, –, F", "zoom time and fit; over names, scroll"),
		report.Field("Shift+Left, Right", "pan, as does dragging the axis"),
		report.Field("Drag, R", "select a time range, or the time in view"),
		report.Field("Z, Escape", "zoom to the range, and clear it"),
		report.Field(commandKey("C"), "copy the method's name"),
		report.Heading("In an inspector, or the log's lines"),
		report.Field("Arrows, PgUp, PgDn", "step through the links, and scroll"),
		report.Field("Enter", "follow the link, or go to the next line cited"),
		report.Field(commandKey("C"), "copy the text, or the marked lines"),
	}
}
