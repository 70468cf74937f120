package canvas

import (
	"fmt"
	"image"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/widgets"
)

// renderer draws a Canvas: the head, the picture, any message over it, and the bar beneath.
type renderer struct {
	c       *Canvas
	painter diagram.Painter
	picture *fynecanvas.Raster
	head    *fynecanvas.Raster
	veil    *fynecanvas.Rectangle
	message *widget.Label

	bar          *LegendBar
	percent, pin *widgets.PointerTool
	objects      []fyne.CanvasObject

	// laidOut is what the layout depends on besides the size, so that panning repaints the picture alone.
	laidOut layoutInputs
}

type layoutInputs struct {
	legend          string
	head            float32
	blank, icicle   bool
	palette         *diagram.Palette
	message         string
	veiled          bool
	focused, pinned bool
}

func newRenderer(c *Canvas) *renderer {
	r := &renderer{
		c: c, veil: fynecanvas.NewRectangle(nil), percent: widgets.NewPointerTool("100%", nil, c.zoomReset),
		pin:     widgets.NewPointerTool("Map", nil, c.toggleMinimap),
		message: &widget.Label{Alignment: fyne.TextAlignCenter, Wrapping: fyne.TextWrapWord},
	}
	r.picture = NewPaintedRaster(r.paintPicture)
	r.head = NewPaintedRaster(func(img *image.RGBA, frame diagram.Frame) { c.paintHead(img, &r.painter, frame) })
	r.bar = NewLegendBar(widgets.NewPointerTool("–", nil, c.zoomOut), r.percent,
		widgets.NewPointerTool("+", nil, c.zoomIn), widgets.NewPointerTool("Fit", nil, c.Fit), r.pin)
	r.bar.fixedWidth = r.percent
	r.objects = append([]fyne.CanvasObject{r.picture, r.head, r.veil, r.message}, r.bar.Objects()...)
	r.Refresh()
	return r
}

// NewPaintedRaster returns a raster in device pixels that clears and reuses one image.
func NewPaintedRaster(paint func(*image.RGBA, diagram.Frame)) *fynecanvas.Raster {
	img := &image.RGBA{}
	raster := &fynecanvas.Raster{ScaleMode: fynecanvas.ImageScalePixels}
	raster.Generator = func(w, h int) image.Image {
		if size := image.Rect(0, 0, max(w, 1), max(h, 1)); img.Rect != size {
			img = image.NewRGBA(size)
		}
		palette := widgets.Palette()
		palette.Clear(img)
		if width := raster.Size().Width; width > 0 && w > 0 {
			frame := diagram.Frame{Viewport: diagram.Viewport{Zoom: 1}, Scale: float32(w) / width, Palette: palette}
			widgets.Guarded(func() { paint(img, frame) })()
		}
		return img
	}
	return raster
}

func (r *renderer) paintPicture(img *image.RGBA, plain diagram.Frame) {
	c, frame := r.c, plain
	frame.Viewport, frame.Selected, frame.Hovered, frame.Marked = c.view, c.selected, c.pointer.hovered, c.marked
	r.painter.Paint(img, c.scene, frame)
	r.painter.Paint(img, c.placeLandmarks(), diagram.Frame{Viewport: plain.Viewport, Scale: plain.Scale, Palette: plain.Palette, Selected: c.selected})
	c.paintMinimap(img, &r.painter, plain)
	c.tip.Paint(img, &r.painter, plain, c.area)
}

func (r *renderer) MinSize() fyne.Size {
	return r.bar.MinSize().AddWidthHeight(0, 3*viewMargin)
}

func (r *renderer) Layout(size fyne.Size) {
	top := r.bar.Layout(size, r.c.scene.Legend)
	if r.c.blank() {
		top = size.Height
	}
	head := min(r.c.headHeight(), top)
	widgets.Put(r.head, 0, 0, size.Width, head)
	widgets.Put(r.picture, 0, head, size.Width, top-head)
	widgets.Put(r.veil, 0, head, size.Width, top-head)
	r.message.Resize(fyne.NewSize(size.Width, 0)) // its height follows from its width
	height := r.message.MinSize().Height
	y := (top - height) / 2
	if !r.c.blank() {
		y /= 2 // clear of a lone box, which lies in the middle
	}
	widgets.Put(r.message, 0, y, size.Width, height)
	r.c.setArea(diagram.Size{W: size.Width, H: top - head})
	r.showZoom()
}

func (r *renderer) Refresh() {
	c := r.c
	content := layoutInputs{
		legend: fmt.Sprint(c.scene.Legend), head: c.headHeight(), blank: c.blank(), icicle: c.icicle.Icicle != nil,
		palette: widgets.Palette(), message: c.message, veiled: c.veiled, focused: c.HasFocus(), pinned: c.minimap.pinned,
	}
	if c.head.strip != nil {
		content.pinned = !c.head.hidden
	}
	if content != r.laidOut {
		r.laidOut = content
		r.restyle(content.palette)
		r.Layout(c.Size())
	}
	r.showZoom()
	r.head.Refresh()
	r.picture.Refresh()
}

func (r *renderer) restyle(palette *diagram.Palette) {
	c, back := r.c, palette.Background
	r.veil.FillColor = diagram.Translucent(back, 0xe0)
	r.pin.Importance = widget.LowImportance
	if r.laidOut.pinned {
		r.pin.Importance = widget.MediumImportance
	}
	r.bar.Restyle(c.HasFocus())
	r.message.Text = c.message
	for _, object := range r.objects[1:] {
		shown := !c.blank()
		switch object {
		case r.veil:
			shown = c.veiled
		case r.message:
			shown = c.message != ""
		case r.head:
			shown = r.laidOut.head > 0
		case r.pin:
			shown = shown && !r.laidOut.icicle
		case r.bar.ring:
			shown = c.HasFocus()
		}
		widgets.SetVisible(object, shown)
		object.Refresh()
	}
}

func (r *renderer) showZoom() {
	percent := r.c.view.Zoom * 100
	if r.c.icicle.Icicle != nil {
		percent /= float32(r.c.icicle.span.Width())
	}
	text := fmt.Sprintf("%.0f%%", percent)
	switch {
	case percent < 1:
		text = fmt.Sprintf("%.1g%%", percent)
	case percent >= 1000:
		text = fmt.Sprintf("%.0f×", percent/100)
	}
	if text != r.percent.Text {
		r.percent.SetText(text)
	}
}

func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (*renderer) Destroy() {}
