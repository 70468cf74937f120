package canvas

import (
	"image"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

const (
	legendInset   = 8
	maxLegendRows = 4
)

// LegendBar is the strip below a diagram, with its legend and its buttons. It is a part for a widget's renderer.
type LegendBar struct {
	painter    diagram.Painter
	back, rule *fynecanvas.Rectangle
	ring       *fynecanvas.Rectangle
	focused    bool
	legend     *fynecanvas.Raster
	samples    *diagram.Scene
	buttons    []*widgets.PointerTool
	fixedWidth *widgets.PointerTool // keeps one width as its text changes
}

// NewLegendBar returns a bar with the buttons at its right.
func NewLegendBar(buttons ...*widgets.PointerTool) *LegendBar {
	b := &LegendBar{back: fynecanvas.NewRectangle(nil), rule: fynecanvas.NewRectangle(nil), ring: widgets.NewFocusRing(), samples: noScene, buttons: buttons}
	b.legend = NewPaintedRaster(func(img *image.RGBA, frame diagram.Frame) { b.painter.Paint(img, b.samples, frame) })
	return b
}

// Objects returns what the bar is made of.
func (b *LegendBar) Objects() []fyne.CanvasObject {
	objects := []fyne.CanvasObject{b.back, b.legend, b.rule, b.ring}
	for _, button := range b.buttons {
		objects = append(objects, button)
	}
	return objects
}

// MinSize returns the size of the row of buttons.
func (b *LegendBar) MinSize() fyne.Size {
	_, row := b.controls()
	return row
}

func (b *LegendBar) controls() (widths []float32, row fyne.Size) {
	row.Height = diagram.LegendRowHeight + legendInset
	for _, button := range b.buttons {
		width := max(button.MinSize().Width, row.Height)
		switch {
		case button == b.fixedWidth:
			width = 2 * row.Height
		case !button.Visible():
			width = 0
		}
		widths, row.Width = append(widths, width), row.Width+width
	}
	return widths, row
}

// Layout puts the bar along the bottom of an area of that size, and returns where its top is.
func (b *LegendBar) Layout(size fyne.Size, legend []diagram.LegendEntry) (top float32) {
	widths, row := b.controls()
	legendWidth := max(0, size.Width-row.Width-2*legendInset)
	b.samples = diagram.LegendScene(legend, legendWidth)
	legendHeight := min(max(b.samples.Bounds().Bottom(), diagram.LegendRowHeight), maxLegendRows*diagram.LegendRowHeight)
	top = max(0, size.Height-legendHeight-legendInset)
	widgets.Put(b.back, 0, top, size.Width, size.Height-top)
	widgets.Put(b.rule, 0, top, size.Width, 1)
	widgets.Put(b.legend, legendInset, top+legendInset/2, legendWidth, legendHeight)
	widgets.PlaceFocusRing(b.ring, size, b.focused)
	x := size.Width - row.Width
	for i, button := range b.buttons {
		widgets.Put(button, x, size.Height-row.Height+2, max(0, widths[i]-2), row.Height-3)
		x += widths[i]
	}
	return top
}

// Restyle repaints the bar in the present theme. It rings the diagram if that has the keyboard.
func (b *LegendBar) Restyle(focused bool) {
	palette := widgets.Palette()
	b.back.FillColor, b.rule.FillColor = palette.Background, palette.Wash(diagram.Routine, 0.3)
	b.focused = focused
	widgets.PlaceFocusRing(b.ring, b.ring.Size(), focused)
	for _, object := range b.Objects() {
		object.Refresh()
	}
}
