package lifecycle

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// TypedRune implements fyne.Focusable.
func (t *timeline) TypedRune(r rune) {
	defer widgets.Guard()
	switch r {
	case 'f', 'F':
		t.fit()
	case 'z', 'Z':
		t.zoomToRange()
	case 'r', 'R':
		t.pickRange(t.frame().Window)
	case '+', '=':
		t.zoomIn()
	case '-':
		t.zoomOut()
	}
}

// TypedKey implements fyne.Focusable.
func (t *timeline) TypedKey(e *fyne.KeyEvent) {
	defer widgets.Guard()
	if widgets.SharedKey(t, e) {
		return
	}
	page, all := max(1, t.frame().WholeLanes-1), len(t.view.Lanes)
	lanes := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}
	switch e.Name {
	case fyne.KeyLeft:
		t.sideways(-1)
	case fyne.KeyRight:
		t.sideways(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		t.activate()
	case fyne.KeyEscape:
		t.clearRange()
	default:
		if by := lanes[e.Name]; by != 0 {
			t.walkLanes(by)
		}
	}
}

// TypedShortcut copies the name of the selected method.
func (t *timeline) TypedShortcut(shortcut fyne.Shortcut) {
	if widgets.IsCopy(shortcut) && t.life != nil {
		widgets.Copy(words.JVMName(t.life.Method))
	}
}

// ShowMenu implements widgets.Region.
func (t *timeline) ShowMenu() {
	f := t.frame()
	at := fyne.NewPos(f.Plot.X, f.LanesTop)
	if box := f.Scene.Find(t.model.Key(t.life, t.view.Picked)); box != diagram.NoBox {
		at = fyne.NewPos(f.Scene.Boxes[box].Rect.X, f.Scene.Boxes[box].Rect.Bottom())
	}
	widgets.PopUpMenu(t, at, t.menuFor("", t.life, t.view.Picked))
}

// sideways walks along the lane or, with Shift, pans.
func (t *timeline) sideways(by int) {
	if widgets.ShiftHeld() {
		t.pan(-float32(by) * t.frame().Plot.W / 4)
	} else {
		t.walkVersions(by)
	}
}

// walkLanes selects another lane or, with none selected, the first in view.
func (t *timeline) walkLanes(by int) {
	if len(t.view.Lanes) == 0 {
		return
	}
	lane, next := t.selectedLane(), t.frame().FirstLane
	if lane >= 0 {
		next = min(max(lane+by, 0), len(t.view.Lanes)-1)
	}
	if next != lane {
		t.pick(t.view.Lanes[next], nil)
	}
}

// walkVersions steps along the selected lane, whose name comes before its first version.
func (t *timeline) walkVersions(by int) {
	if t.selectedLane() < 0 {
		t.walkLanes(0)
		return
	}
	switch next := slices.Index(t.life.Versions, t.view.Picked) + by; {
	case next == -1:
		t.pick(t.life, nil)
	case next >= 0 && next < len(t.life.Versions):
		t.pick(t.life, t.life.Versions[next])
	}
}
