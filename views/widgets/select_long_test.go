package widgets

import (
	"fmt"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

func TestThousandsOfOptionsDropDownInGroups(t *testing.T) {
	test.NewTempApp(t)
	changes := 0
	s := NewSelect(func() { changes++ })
	for i := range 5000 {
		s.Options = append(s.Options, fmt.Sprint("Run ", i))
	}
	window := test.NewTempWindow(t, s)
	window.Resize(fyne.NewSize(600, 400))
	s.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	for _, steps := range []int{2, 3} { // the second group of 71, and its third option
		menu, ok := window.Canvas().Focused().(*widget.PopUpMenu)
		if !ok || len(menu.Items) != 71 {
			t.Fatalf("the keyboard is in %T, and not in a menu of 71", window.Canvas().Focused())
		}
		for range steps {
			menu.ActivateNext()
		}
		menu.TriggerLast()
	}
	if s.Selected != "Run 73" || changes != 1 {
		t.Errorf("%q is picked, in %d changes", s.Selected, changes)
	}
}
