package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// Control is a widget that takes the keyboard.
type Control interface {
	fyne.CanvasObject
	fyne.Focusable
}

// Region is a main part of a view: a table, a diagram, a sheet or an excerpt.
type Region interface {
	Control
	// ShowMenu shows the context menu of what is selected.
	ShowMenu()
}

// Focusable is the base of a Control that draws itself, and so has to show when it has the keyboard.
type Focusable struct {
	widget.BaseWidget
	focused bool
}

// HasFocus reports whether the widget has the keyboard.
func (w *Focusable) HasFocus() bool { return w.focused }

// FocusGained implements fyne.Focusable.
func (w *Focusable) FocusGained() { w.focused = true; w.Refresh() }

// FocusLost implements fyne.Focusable.
func (w *Focusable) FocusLost() { w.focused = false; w.Refresh() }

// TypedRune implements fyne.Focusable.
func (*Focusable) TypedRune(rune) {}

func canvasOf(o fyne.CanvasObject) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(o) }

// Focus gives the keyboard to a widget, if it is in a window.
func Focus(w Control) {
	if c := canvasOf(w); c != nil {
		c.Focus(w)
	}
}

// controlsIn returns the visible controls in Tab's order. It looks into containers and splits, but no other widget.
func controlsIn(objects ...fyne.CanvasObject) (controls []Control) {
	for _, object := range objects {
		if !object.Visible() {
			continue
		}
		switch o := object.(type) {
		case Control:
			controls = append(controls, o)
		case *fyne.Container:
			controls = append(controls, controlsIn(o.Objects...)...)
		case *container.Split:
			controls = append(controls, controlsIn(o.Leading, o.Trailing)...)
		}
	}
	return controls
}

// Regions returns the regions on show in some content, in reading order.
func Regions(content fyne.CanvasObject) (regions []Region) {
	for _, control := range controlsIn(content) {
		if region, ok := control.(Region); ok {
			regions = append(regions, region)
		}
	}
	return regions
}

// NextRegion returns the region after the control that has the keyboard or, backwards, the one before it. It goes
// round at the ends, and returns nil if there is none.
func NextRegion(content fyne.CanvasObject, focused fyne.Focusable, backwards bool) Region {
	controls := controlsIn(content)
	if backwards {
		slices.Reverse(controls)
	}
	next := indexOfControl(controls, focused) + 1
	for _, control := range slices.Concat(controls[next:], controls[:next]) {
		if region, ok := control.(Region); ok {
			return region
		}
	}
	return nil
}

// Holds reports whether a control is on show in some content.
func Holds(content fyne.CanvasObject, control fyne.Focusable) bool {
	return indexOfControl(controlsIn(content), control) >= 0
}

func indexOfControl(controls []Control, wanted fyne.Focusable) int {
	return slices.IndexFunc(controls, func(c Control) bool { return c == wanted })
}

// yieldFocus moves the keyboard on from a control that is about to go. Fyne would leave it there, out of sight.
func yieldFocus(w Control) {
	if c := canvasOf(w); c != nil && c.Focused() == w {
		c.FocusNext()
	}
}

// NewFocusRing returns the frame that shows which control has the keyboard. It is a part for a widget's renderer.
func NewFocusRing() *canvas.Rectangle { return &canvas.Rectangle{StrokeWidth: 2, CornerRadius: 3} }

// PlaceFocusRing puts a ring around an area of that size, in the present theme, or hides it.
func PlaceFocusRing(ring *canvas.Rectangle, size fyne.Size, focused bool) {
	ring.Hidden, ring.StrokeColor = !focused, Palette().Wash(diagram.Accent, 0.75)
	Put(ring, 0, 0, size.Width, size.Height)
	ring.Refresh()
}

// ringRenderer adds a focus ring to another renderer.
type ringRenderer struct {
	fyne.WidgetRenderer
	ring    *canvas.Rectangle
	focused *bool
	// strong is for a control in the accent's colour, on which the usual ring would be lost.
	strong bool
}

func ringed(inner fyne.WidgetRenderer, focused *bool) *ringRenderer {
	return &ringRenderer{WidgetRenderer: inner, ring: NewFocusRing(), focused: focused}
}

func (r *ringRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.place(size)
}

func (r *ringRenderer) Refresh() {
	r.WidgetRenderer.Refresh()
	r.place(r.ring.Size())
}

func (r *ringRenderer) place(size fyne.Size) {
	PlaceFocusRing(r.ring, size, *r.focused)
	if r.strong {
		r.ring.StrokeColor = Palette().Color(diagram.Plain)
	}
}

func (r *ringRenderer) Objects() []fyne.CanvasObject {
	if !*r.focused {
		return r.WidgetRenderer.Objects()
	}
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.ring)
}
