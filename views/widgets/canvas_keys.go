package widgets

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

var canvasArrows = map[fyne.KeyName]diagram.Point{
	fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1},
}

// FocusGained implements fyne.Focusable.
func (c *Canvas) FocusGained() {
	c.focused = true
	c.Refresh()
}

// FocusLost implements fyne.Focusable.
func (c *Canvas) FocusLost() {
	c.focused = false
	c.Refresh()
}

// TypedRune implements fyne.Focusable.
func (c *Canvas) TypedRune(r rune) {
	defer Guard()
	switch r {
	case 'f', 'F':
		c.Fit()
	case '+', '=':
		c.zoomIn()
	case '-':
		c.zoomOut()
	case '0':
		c.zoomReset()
	}
}

// TypedKey implements fyne.Focusable.
func (c *Canvas) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	if direction, ok := canvasArrows[e.Name]; ok {
		c.walk(direction)
	}
	if c.current == diagram.NoBox {
		return
	}
	switch {
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter:
		c.report(c.OnActivate, c.selected)
	case e.Name == fyne.KeySpace && c.scene.Boxes[c.current].Fold != diagram.NoFold:
		c.report(c.OnFold, c.selected)
	case e.Name == fyne.KeyEscape:
		c.pick(diagram.NoBox)
	}
}

// walk selects the next box in a direction or, with nothing selected, the first box in view.
func (c *Canvas) walk(direction diagram.Point) {
	var next int
	if c.current == diagram.NoBox {
		visible := c.view.Visible(c.area)
		next = slices.IndexFunc(c.scene.Boxes, func(box diagram.Box) bool { return box.Key != "" && box.Rect.Overlaps(visible) })
	} else {
		next = c.scene.Walk(c.current, direction)
	}
	if next >= 0 {
		c.current, c.framing, c.pointer.tip = next, nil, ""
		c.reveal()
		c.pick(next)
	}
}
