// Package canvas is the widget that shows a diagram.Scene. It is part of the Hotlens program, not of its public
// interface.
package canvas

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/layout"
	"github.com/hotlens/hotlens/views/widgets"
)

// Canvas shows a diagram that can be panned, zoomed, picked from and walked through, between its title and a bar with
// its legend and zoom controls. It paints only when something has changed.
type Canvas struct {
	widgets.Focusable

	// OnSelect is called when the user picks a box, or the background, whose key is "".
	OnSelect func(diagram.Key)
	// OnActivate is called on a double click or Enter.
	OnActivate func(diagram.Key)
	// OnFold is called on a click on a fold handle, or Space.
	OnFold func(diagram.Key)
	// Menu gives the items that follow "Copy text" in a box's context menu.
	Menu func(diagram.Key) []*fyne.MenuItem
	// Path gives the way from a tree's root to a box, or to none, whose key is "". If there is one, it takes the place
	// of the title, and a click on a step calls OnSelect.
	Path func(diagram.Key) []Step

	scene    *diagram.Scene
	bounds   diagram.Rect
	indented bool // each box has a row to itself
	message  string
	veiled   bool // the picture is dimmed under the message
	selected diagram.Key
	current  int // which of the boxes with the selected key the keyboard is on
	marked   map[diagram.Key]bool

	area diagram.Size // of the picture, without the head and the bar
	view diagram.Viewport
	// framing recomputes the view on a resize. It is nil once the user has panned or zoomed.
	framing func() diagram.Viewport

	pointer   pointerState
	head      head
	minimap   minimap
	landmarks landmarks
	icicle    icicleView
	tip       *Tip
}

// New returns a Canvas with no picture.
func New() *Canvas {
	c := &Canvas{view: diagram.Viewport{Zoom: 1}}
	c.tip = NewTip(c.Refresh)
	c.setScene(nil)
	c.ExtendBaseWidget(c)
	return c
}

// ShowScene puts up a new picture, or none if scene is nil, with no selection, mark or message. It shows all of it if
// the text stays readable, and otherwise the surroundings of the focus box.
func (c *Canvas) ShowScene(scene *diagram.Scene, focus diagram.Key) {
	c.selected, c.marked, c.head.strip, c.icicle = "", nil, nil, icicleView{}
	c.message, c.veiled = "", false
	c.setScene(scene)
	c.frame(func() diagram.Viewport { return c.initialView(focus) })
}

// Update replaces the picture with a rebuilt one. It keeps the zoom, the selection and the marks, and leaves the
// anchor box where it is on the screen.
func (c *Canvas) Update(scene *diagram.Scene, anchor diagram.Key) {
	before, wasThere := c.rectOf(anchor)
	wasBlank := c.blank()
	c.setScene(scene)
	if wasBlank || !c.sized() {
		c.frame(func() diagram.Viewport { return c.initialView(anchor) })
		return
	}
	c.framing = nil
	if now, ok := c.rectOf(anchor); ok && wasThere {
		// The fold handle is the part of the box that the pointer is most likely on.
		c.view.Origin.X += now.Right() - before.Right()
		c.view.Origin.Y += now.Center().Y - before.Center().Y
	} else if !c.showsAnyBox() {
		c.view = c.centeredOn(anchor, c.view.Zoom)
	}
	c.Refresh()
}

// Scene returns the picture, or nil if there is none.
func (c *Canvas) Scene() *diagram.Scene {
	if c.scene == noScene {
		return nil
	}
	return c.scene
}

// Select picks the box with the key and pans to it if it is out of view. It does not call OnSelect.
func (c *Canvas) Select(key diagram.Key) {
	if key != c.selected {
		c.selected, c.current = key, c.scene.Find(key)
	}
	c.reveal()
	c.Refresh()
}

// Selected returns the key of the picked box, or "".
func (c *Canvas) Selected() diagram.Key { return c.selected }

// Mark highlights the boxes with the keys, in place of those marked before.
func (c *Canvas) Mark(keys []diagram.Key) {
	c.marked = make(map[diagram.Key]bool, len(keys))
	for _, key := range keys {
		c.marked[key] = key != ""
	}
	c.minimap.invalidate()
	c.head.scene = nil
	if c.icicle.Icicle != nil {
		c.showSpan(c.icicle.span)
	}
	c.Refresh()
}

// Fit shows the whole picture, at no more than 100%.
func (c *Canvas) Fit() {
	if c.icicle.Icicle != nil {
		c.showSpan(layout.Whole)
		c.Refresh()
		return
	}
	c.frame(c.fitted)
}

// SetMessage shows a text over the dimmed picture. An empty one clears it.
func (c *Canvas) SetMessage(text string) {
	c.message, c.veiled = text, text != ""
	c.Refresh()
}

// SetRemark is SetMessage for a text about a lone box, which stays as it is drawn.
func (c *Canvas) SetRemark(text string) {
	c.message, c.veiled = text, false
	c.Refresh()
}

// Keep implements widgets.Keeper. It leaves the view alone if the picture has become one of something else.
func (c *Canvas) Keep() func() {
	view, span, title := c.view, c.icicle.span, c.scene.Title
	return func() {
		if title != "" && title == c.scene.Title && c.sized() {
			c.view, c.framing = view, nil
			if c.icicle.Icicle != nil {
				c.showSpan(span)
			}
			c.Refresh()
		}
	}
}

// CreateRenderer implements fyne.Widget.
func (c *Canvas) CreateRenderer() fyne.WidgetRenderer { return newRenderer(c) }

// noScene stands in for nil, so that nothing else has to test for it.
var noScene = &diagram.Scene{}

func (c *Canvas) setScene(scene *diagram.Scene) {
	if scene == nil {
		scene = noScene
	}
	c.scene, c.bounds, c.current = scene, scene.Bounds(), scene.Find(c.selected)
	c.pointer.hovered, c.head.scene, c.landmarks = nil, nil, landmarks{}
	c.tip.Forget()
	c.indented = isIndented(scene)
	c.minimap.invalidate()
}

// isIndented reports whether a Scene is a tree with a box a row, each set in from its parent.
func isIndented(scene *diagram.Scene) bool {
	for i, edge := range scene.Edges {
		if edge.From == diagram.NoBox || edge.To != i+1 {
			return false
		}
		parent, box := scene.Boxes[edge.From].Rect, scene.Boxes[edge.To].Rect
		if box.Y < scene.Boxes[i].Rect.Bottom() || box.X <= parent.X || box.X >= parent.Right() {
			return false
		}
	}
	return len(scene.Edges) > 0 && len(scene.Edges) == len(scene.Boxes)-1
}

func (c *Canvas) blank() bool { return len(c.scene.Boxes)+len(c.scene.Edges) == 0 }

func (c *Canvas) rectOf(key diagram.Key) (diagram.Rect, bool) {
	if i := c.scene.Find(key); i != diagram.NoBox {
		return c.scene.Boxes[i].Rect, true
	}
	return diagram.Rect{}, false
}

// pick selects a box, or nothing, on the user's behalf.
func (c *Canvas) pick(box int) {
	c.selected, c.current = "", diagram.NoBox
	if box != diagram.NoBox && c.scene.Boxes[box].Key != "" {
		c.selected, c.current = c.scene.Boxes[box].Key, box
	}
	c.Refresh()
	if c.OnSelect != nil {
		c.OnSelect(c.selected)
	}
}

func (c *Canvas) activate(key diagram.Key) {
	if c.icicle.Icicle != nil {
		c.zoomToBox(key)
	} else {
		c.notify(c.OnActivate, key)
	}
}

// notify passes a box's key to a callback, if there are both.
func (*Canvas) notify(callback func(diagram.Key), key diagram.Key) {
	if callback != nil && key != "" {
		callback(key)
	}
}
