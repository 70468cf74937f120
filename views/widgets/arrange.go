package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Border is Fyne's border container with its parts in reading order, which Tab follows. Any of them may be nil.
func Border(top, bottom, left, right, middle fyne.CanvasObject) *fyne.Container {
	parts := slices.DeleteFunc([]fyne.CanvasObject{top, left, middle, right, bottom}, func(o fyne.CanvasObject) bool { return o == nil })
	return container.New(layout.NewBorderLayout(top, bottom, left, right), parts...)
}

// Toolbar puts controls above content. They wrap to further rows rather than widen the window. Refresh the
// container after showing or hiding one. Without controls it takes no room.
func Toolbar(content fyne.CanvasObject, controls ...fyne.CanvasObject) *fyne.Container {
	return container.New(toolbarLayout{}, append(controls, content)...)
}

type toolbarLayout struct{}

const toolbarGap, toolbarRow = 5, 30

func (toolbarLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	content, controls := objects[len(objects)-1], objects[:len(objects)-1]
	at := fyne.NewPos(toolbarGap, 3)
	for _, control := range controls {
		if !control.Visible() {
			continue
		}
		width := min(control.MinSize().Width, size.Width-2*toolbarGap)
		if at.X+width > size.Width && at.X > toolbarGap {
			at = fyne.NewPos(toolbarGap, at.Y+toolbarRow)
		}
		control.Move(at)
		control.Resize(fyne.NewSize(width, toolbarRow))
		at.X += width + toolbarGap
	}
	var top float32
	if len(controls) > 0 {
		top = at.Y + toolbarRow + 3
	}
	content.Move(fyne.NewPos(0, top))
	content.Resize(fyne.NewSize(size.Width, max(0, size.Height-top)))
}

func (toolbarLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[len(objects)-1].MinSize().AddWidthHeight(0, 2*chipHeight+12)
}

// Deck holds one of several contents at a time.
type Deck struct{ *fyne.Container }

// NewDeck returns a deck that shows content.
func NewDeck(content fyne.CanvasObject) Deck { return Deck{container.NewStack(content)} }

// Turn shows content in place of the present one. If the keyboard was in that, it goes to the first region.
func (d Deck) Turn(content fyne.CanvasObject) {
	d.TurnFocusing(content, NextRegion(content, nil, false))
}

// TurnFocusing is Turn, with the region that gets the keyboard if its control goes.
func (d Deck) TurnFocusing(content fyne.CanvasObject, fallback Region) {
	old := d.Objects[0]
	if old == content {
		return
	}
	d.Objects[0] = content
	d.Refresh()
	if c := canvasOf(d.Container); c != nil && Holds(old, c.Focused()) && !Holds(content, c.Focused()) {
		c.Focus(fallback)
	}
}

// Strut returns an empty object that asks for a width.
func Strut(width float32) fyne.CanvasObject {
	strut := canvas.NewRectangle(nil)
	strut.SetMinSize(fyne.NewSize(width, 0))
	return strut
}

// SetVisible shows or hides a control.
func SetVisible(control fyne.CanvasObject, visible bool) {
	if visible {
		control.Show()
	} else {
		control.Hide()
	}
}

// Put moves and sizes an object.
func Put(o fyne.CanvasObject, x, y, w, h float32) {
	o.Move(fyne.NewPos(x, y))
	o.Resize(fyne.NewSize(w, h))
}

// Keeper is a widget that can note how it is scrolled or zoomed, and go back to that once its content is replaced.
type Keeper interface {
	Keep() (restore func())
}
