package canvas

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

var arrows = map[fyne.KeyName]diagram.Point{
	fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1},
}

// TypedRune implements fyne.Focusable.
func (c *Canvas) TypedRune(r rune) {
	defer widgets.Guard()
	switch r {
	case 'f', 'F':
		c.Fit()
	case '+', '=':
		c.zoomIn()
	case '-':
		c.zoomOut()
	case '0':
		c.zoomReset()
	case 'm', 'M':
		c.toggleMinimap()
	}
}

// TypedKey implements fyne.Focusable.
func (c *Canvas) TypedKey(e *fyne.KeyEvent) {
	defer widgets.Guard()
	switch direction, isArrow := arrows[e.Name]; {
	case widgets.SharedKey(c, e), c.blank():
	case isArrow && widgets.ShiftHeld():
		c.pan(direction, 0.25)
	case isArrow:
		c.walk(direction)
	case e.Name == fyne.KeyPageUp:
		c.pan(arrows[fyne.KeyUp], 0.9)
	case e.Name == fyne.KeyPageDown:
		c.pan(arrows[fyne.KeyDown], 0.9)
	case c.current == diagram.NoBox:
	case widgets.IsEnter(e):
		c.activate(c.selected)
	case e.Name == fyne.KeySpace && c.scene.Boxes[c.current].Fold != diagram.NoFold:
		c.notify(c.OnFold, c.selected)
	case e.Name == fyne.KeyEscape:
		c.pick(diagram.NoBox)
	}
}

// TypedShortcut copies the text of the selected box.
func (c *Canvas) TypedShortcut(shortcut fyne.Shortcut) {
	if widgets.IsCopy(shortcut) && c.current != diagram.NoBox {
		widgets.Copy(wholeText(&c.scene.Boxes[c.current]))
	}
}

// ShowMenu implements widgets.Region.
func (c *Canvas) ShowMenu() {
	if c.current == diagram.NoBox {
		c.walk(diagram.Point{})
	}
	if c.current == diagram.NoBox {
		return
	}
	c.reveal()
	c.Refresh()
	box := &c.scene.Boxes[c.current]
	shown := c.view.Project(box.Rect)
	widgets.PopUpMenu(c, fyne.NewPos(max(0, shown.X), min(shown.Bottom(), c.area.H)+c.headHeight()), c.menuFor(box))
}

// Step picks the next or the previous of the marked boxes or, if none is marked, of all. It is for a Search's OnStep.
func (c *Canvas) Step(by int) {
	count, from := len(c.scene.Boxes), c.current
	if from == diagram.NoBox && by < 0 {
		from = 0
	}
	for distance := 1; distance <= count; distance++ {
		i := (from + by*distance + count) % count
		if key := c.scene.Boxes[i].Key; key != "" && key != c.selected && (len(c.marked) == 0 || c.marked[key]) {
			c.walkTo(i)
			return
		}
	}
}

// pan scrolls in a direction, by a fraction of the visible area.
func (c *Canvas) pan(direction diagram.Point, share float32) {
	by := diagram.Point{X: -direction.X * share * c.area.W, Y: -direction.Y * share * c.area.H}
	c.move(diagram.Pinned(c.view.Origin, by, c.view.Zoom))
}

// walk selects the next box in a direction or, with nothing selected, the first box in view.
func (c *Canvas) walk(direction diagram.Point) {
	var next int
	switch {
	case c.icicle.Icicle != nil:
		c.walkIcicle(direction)
		return
	case c.current == diagram.NoBox:
		visible := c.view.Visible(c.area)
		next = slices.IndexFunc(c.scene.Boxes, func(box diagram.Box) bool { return box.Key != "" && box.Rect.Overlaps(visible) })
	case c.indented:
		next = c.walkRows(direction)
	default:
		next = c.scene.Walk(c.current, direction)
	}
	if next >= 0 {
		c.walkTo(next)
	}
}

// walkRows returns the row above or below in an indented tree, the parent to the left, or the first child to the right.
func (c *Canvas) walkRows(direction diagram.Point) int {
	edges := c.scene.Edges // the one to a box is just before its index
	switch next := c.current + int(direction.Y); {
	case direction.Y != 0 && next < len(c.scene.Boxes):
		return next
	case direction.X < 0 && c.current > 0:
		return edges[c.current-1].From
	case direction.X > 0 && c.current < len(edges) && edges[c.current].From == c.current:
		return c.current + 1
	}
	return diagram.NoBox
}

func (c *Canvas) walkTo(box int) {
	c.selected, c.current, c.framing = c.scene.Boxes[box].Key, box, nil
	c.tip.Forget()
	c.reveal()
	c.pick(c.current)
}
