package widgets

import (
	"fmt"
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

const (
	legendInset   = 8
	maxLegendRows = 3
	canvasTipWide = 640
)

// canvasRenderer draws a Canvas: the picture, any message over it, and the bar beneath.
type canvasRenderer struct {
	c       *Canvas
	painter diagram.Painter
	picture *canvas.Raster
	veil    *canvas.Rectangle
	message *widget.Label

	bar, rule *canvas.Rectangle
	legend    *canvas.Raster
	samples   *diagram.Scene
	percent   *widget.Button
	buttons   []fyne.CanvasObject
	objects   []fyne.CanvasObject

	// laidOut is what the layout depends on besides the size, so that panning repaints the picture alone.
	laidOut canvasContent
}

type canvasContent struct {
	scene   *diagram.Scene
	palette *diagram.Palette
	message string
	focused bool
}

func newCanvasRenderer(c *Canvas) *canvasRenderer {
	r := &canvasRenderer{
		c: c, samples: noScene,
		veil: canvas.NewRectangle(nil), bar: canvas.NewRectangle(nil), rule: canvas.NewRectangle(nil),
		message: &widget.Label{Alignment: fyne.TextAlignCenter, Wrapping: fyne.TextWrapWord},
	}
	r.picture, r.legend = newPaintedRaster(r.paintPicture), newPaintedRaster(r.paintLegend)
	button := func(text string, tapped func()) *widget.Button {
		return &widget.Button{Text: text, Importance: widget.LowImportance, OnTapped: tapped}
	}
	r.percent = button("100%", c.zoomReset)
	r.buttons = []fyne.CanvasObject{button("−", c.zoomOut), r.percent, button("+", c.zoomIn), button("Fit", c.Fit)}
	r.objects = append([]fyne.CanvasObject{r.picture, r.veil, r.message, r.bar, r.legend, r.rule}, r.buttons...)
	r.Refresh()
	return r
}

// newPaintedRaster returns a raster in device pixels that clears and reuses one image.
func newPaintedRaster(paint func(*image.RGBA, diagram.Frame)) *canvas.Raster {
	img := &image.RGBA{}
	raster := &canvas.Raster{ScaleMode: canvas.ImageScalePixels}
	raster.Generator = func(w, h int) image.Image {
		if size := image.Rect(0, 0, max(w, 1), max(h, 1)); img.Rect != size {
			img = image.NewRGBA(size)
		}
		palette := Palette()
		palette.Clear(img)
		if width := raster.Size().Width; width > 0 && w > 0 {
			paint(img, diagram.Frame{Viewport: diagram.Viewport{Zoom: 1}, Scale: float32(w) / width, Palette: palette})
		}
		return img
	}
	return raster
}

func (r *canvasRenderer) paintPicture(img *image.RGBA, plain diagram.Frame) {
	c, frame := r.c, plain
	frame.Viewport, frame.Selected, frame.Hovered, frame.Marked = c.view, c.selected, c.pointer.hovered, c.marked
	r.painter.Paint(img, c.scene, frame)
	c.paintMinimap(img, &r.painter, plain)
	if c.pointer.tip != "" {
		r.paintTip(img, plain)
	}
}

// paintTip draws the tip below the pointer, or above it where there is no room.
func (r *canvasRenderer) paintTip(img *image.RGBA, frame diagram.Frame) {
	const gap, cursorHeight = 6, 20
	at, area := r.c.pointer.at, r.c.area
	tip := diagram.Paragraph(diagram.Span{Text: r.c.pointer.tip}, diagram.Style{Fill: diagram.Solid}, min(canvasTipWide, area.W-2*gap))
	size := tip.Bounds()
	corner := diagram.Point{X: max(gap, min(at.X, area.W-gap-size.W)), Y: at.Y + cursorHeight}
	if corner.Y+size.H > area.H {
		corner.Y = max(0, at.Y-gap-size.H)
	}
	frame.Viewport = diagram.Pinned(diagram.Point{}, corner, 1)
	r.painter.Paint(img, tip, frame)
}

func (r *canvasRenderer) paintLegend(img *image.RGBA, frame diagram.Frame) {
	r.painter.Paint(img, r.samples, frame)
}

// controls returns the size of each button, and of their row. The percentage keeps one width as it changes.
func (r *canvasRenderer) controls() (widths []float32, row fyne.Size) {
	row.Height = diagram.LegendRowHeight + legendInset
	for _, button := range r.buttons {
		width := max(button.MinSize().Width, row.Height)
		if button == r.percent {
			width = 2 * row.Height
		}
		widths, row.Width = append(widths, width), row.Width+width
	}
	return widths, row
}

func (r *canvasRenderer) MinSize() fyne.Size {
	_, row := r.controls()
	return row.AddWidthHeight(0, 3*canvasMargin)
}

func (r *canvasRenderer) Layout(size fyne.Size) {
	put := func(o fyne.CanvasObject, x, y, w, h float32) {
		o.Move(fyne.NewPos(x, y))
		o.Resize(fyne.NewSize(w, h))
	}
	widths, row := r.controls()
	legendWidth := max(0, size.Width-row.Width-2*legendInset)
	r.samples = diagram.LegendScene(r.c.scene.Legend, legendWidth)
	legendHeight := min(max(r.samples.Bounds().Bottom(), diagram.LegendRowHeight), maxLegendRows*diagram.LegendRowHeight)
	top := max(0, size.Height-legendHeight-legendInset)
	if r.c.blank() {
		top = size.Height
	}
	put(r.picture, 0, 0, size.Width, top)
	put(r.veil, 0, 0, size.Width, top)
	r.message.Resize(fyne.NewSize(size.Width, 0)) // its height follows from its width
	height := r.message.MinSize().Height
	put(r.message, 0, (top-height)/2, size.Width, height)
	put(r.bar, 0, top, size.Width, size.Height-top)
	put(r.rule, 0, top, size.Width, 1)
	put(r.legend, legendInset, top+legendInset/2, legendWidth, legendHeight)
	x := size.Width - row.Width
	for i, button := range r.buttons {
		put(button, x, size.Height-row.Height+2, widths[i]-2, row.Height-3)
		x += widths[i]
	}
	r.c.setArea(diagram.Size{W: size.Width, H: top})
	r.showZoom()
}

func (r *canvasRenderer) Refresh() {
	c := r.c
	if content := (canvasContent{c.scene, Palette(), c.message, c.focused}); content != r.laidOut {
		r.laidOut = content
		r.restyle(content.palette)
		r.Layout(c.Size())
	}
	r.showZoom()
	r.picture.Refresh()
}

func (r *canvasRenderer) restyle(palette *diagram.Palette) {
	c, back := r.c, palette.Background
	r.veil.FillColor = color.NRGBA{R: back.R, G: back.G, B: back.B, A: 0xe0}
	r.bar.FillColor, r.rule.FillColor = back, palette.Wash(diagram.Routine, 0.3)
	if c.focused {
		r.rule.FillColor = palette.Wash(diagram.Accent, 0.6)
	}
	r.message.Text = c.message
	for _, object := range r.objects[1:] {
		shown := !c.blank()
		if object == r.veil || object == r.message {
			shown = c.message != ""
		}
		if shown {
			object.Show()
		} else {
			object.Hide()
		}
		object.Refresh()
	}
}

func (r *canvasRenderer) showZoom() {
	percent := r.c.view.Zoom * 100
	text := fmt.Sprintf("%.0f%%", percent)
	if percent < 1 {
		text = fmt.Sprintf("%.1g%%", percent)
	}
	if text != r.percent.Text {
		r.percent.SetText(text)
	}
}

func (r *canvasRenderer) Objects() []fyne.CanvasObject { return r.objects }

func (*canvasRenderer) Destroy() {}
