package widgets

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/views/report"
)

// keyboardIn shows content in a small window, with the keyboard in a control.
func keyboardIn(t *testing.T, content fyne.CanvasObject, control Control) (press func(...fyne.KeyName), c fyne.Canvas) {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(Theme{Appearance: LightTheme})
	window := test.NewTempWindow(t, content)
	window.Resize(fyne.NewSize(400, 300))
	c = window.Canvas()
	c.Focus(control)
	return func(keys ...fyne.KeyName) {
		for _, key := range keys {
			c.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}, c
}

func TestATableIsCopiedAndSortedFromItsMenu(t *testing.T) {
	table := NewTable(TextColumn("name", 8, 1, func(s string) Cell { return Cell{Text: s} }), NumberColumn("length", 6, 0, func(s string) int { return len(s) }))
	table.SetRows([]string{"bb", "a", "ccc"})
	press, _ := keyboardIn(t, table, table)
	clipboard := fyne.CurrentApp().Clipboard()
	if press(fyne.KeyF10, fyne.KeyDown, fyne.KeyRight, fyne.KeyDown, fyne.KeyReturn); clipboard.Content() != "2" {
		t.Errorf("the cell was copied as %q", clipboard.Content())
	}
	press(fyne.KeyF10, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyRight, fyne.KeyReturn)
	if table.TypedShortcut(copyAll); clipboard.Content() != "name\tlength\na\t1\nbb\t2\nccc\t3" {
		t.Errorf("the table was copied as %q", clipboard.Content())
	}
}

func TestDownShowsAllOfASheetAndStopsAtEachLink(t *testing.T) {
	var followed []string
	link := func(name string) report.Block { return report.Prose(name).Linked(report.Here(name)) }
	long := report.Prose(strings.Repeat("line\n", 60))
	sheet := NewSheet(link("first"), long, link("second"), link("third"), long)
	sheet.OnFollow = func(to report.Place) { followed = append(followed, to.Subject.(string)) }
	press, _ := keyboardIn(t, sheet, sheet)
	for range 60 {
		before := sheet.scroll.Offset.Y
		if press(fyne.KeyDown, fyne.KeyReturn); sheet.scroll.Offset.Y-before > sheet.Size().Height {
			t.Errorf("jumped from %v to %v", before, sheet.scroll.Offset.Y)
		}
	}
	if !slices.Equal(slices.Compact(followed), []string{"first", "second", "third"}) || sheet.scroll.Offset.Y+sheet.Size().Height < sheet.page.height-1 {
		t.Errorf("followed %q, and came to %v", followed, sheet.scroll.Offset.Y)
	}
}

func TestTheKeyboardLeavesWhatGoesOutOfSight(t *testing.T) {
	first, second, chip := NewSheet(), NewSheet(), NewChip("×", nil)
	deck, presses := NewDeck(first), 0
	button := Tool("press", nil, func() { presses++ })
	chip.pressed = chip.Hide
	press, c := keyboardIn(t, container.NewVBox(chip, button, deck.Container), chip)
	if press(fyne.KeySpace, fyne.KeyReturn, fyne.KeySpace); presses != 2 {
		t.Errorf("the button was pressed %d times", presses)
	}
	button.SetEnabled(false)
	if deck.Turn(second); c.Focused() != second {
		t.Errorf("the keyboard is in %T", c.Focused())
	}
}
