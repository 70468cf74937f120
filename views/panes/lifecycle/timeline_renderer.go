package lifecycle

import (
	"image"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
	"github.com/hotlens/hotlens/views/widgets"
)

// timelineRenderer draws a timeline: the picture, its scroll bar, and the bar beneath.
type timelineRenderer struct {
	t       *timeline
	painter diagram.Painter
	picture *fynecanvas.Raster
	thumb   *fynecanvas.Rectangle
	bar     *canvas.LegendBar
	objects []fyne.CanvasObject
	// laidOut is what the bar depends on besides the size, so that a gesture repaints the picture alone.
	laidOut timelineContent
}

type timelineContent struct {
	model   *timefig.Model
	palette *diagram.Palette
	focused bool
}

// CreateRenderer implements fyne.Widget.
func (t *timeline) CreateRenderer() fyne.WidgetRenderer {
	r := &timelineRenderer{t: t, thumb: &fynecanvas.Rectangle{CornerRadius: 3}}
	r.picture = canvas.NewPaintedRaster(r.paint)
	r.bar = canvas.NewLegendBar(widgets.NewPointerTool("–", nil, t.zoomOut),
		widgets.NewPointerTool("+", nil, t.zoomIn), widgets.NewPointerTool("Fit", nil, t.fit))
	r.objects = append([]fyne.CanvasObject{r.picture, r.thumb}, r.bar.Objects()...)
	r.Refresh()
	return r
}

func (r *timelineRenderer) paint(img *image.RGBA, frame diagram.Frame) {
	t := r.t
	frame.Selected = t.model.Key(t.life, t.view.Picked)
	r.painter.Paint(img, t.frame().Scene, frame)
	t.tip.Paint(img, &r.painter, frame, t.view.Size)
}

func (r *timelineRenderer) MinSize() fyne.Size { return r.bar.MinSize().AddWidthHeight(160, 100) }

func (r *timelineRenderer) Layout(size fyne.Size) {
	area := diagram.Size{W: max(1, size.Width), H: max(1, r.bar.Layout(size, r.t.model.Legend()))}
	if area != r.t.view.Size {
		r.t.view.Size, r.t.drawn = area, nil
	}
	r.picture.Resize(fyne.NewSize(area.W, area.H))
	r.placeThumb()
}

func (r *timelineRenderer) placeThumb() {
	thumb, _ := r.t.thumb()
	r.thumb.Move(fyne.NewPos(thumb.X, thumb.Y))
	r.thumb.Resize(fyne.NewSize(thumb.W, thumb.H))
}

func (r *timelineRenderer) Refresh() {
	t := r.t
	if content := (timelineContent{t.model, widgets.Palette(), t.HasFocus()}); content != r.laidOut {
		r.laidOut = content
		r.Layout(t.Size())
		r.bar.Restyle(t.HasFocus())
		r.thumb.FillColor = theme.Color(theme.ColorNameScrollBar)
		r.thumb.Refresh()
	}
	r.placeThumb()
	r.picture.Refresh()
}

func (r *timelineRenderer) Objects() []fyne.CanvasObject { return r.objects }

func (*timelineRenderer) Destroy() {}

// thumb returns the scroll bar's handle, and how far it can move. Both are zero if all lanes are in view.
func (t *timeline) thumb() (handle diagram.Rect, travel float32) {
	const width, shortest, inset = 6, 24, 2
	f := t.frame()
	room := f.Plot.Bottom() - f.LanesTop - 2*inset
	if f.LastFirstLane == 0 || room <= shortest {
		return diagram.Rect{}, 0
	}
	height := max(shortest, room*(1-float32(f.LastFirstLane)/float32(len(t.view.Lanes))))
	travel = room - height
	y := f.LanesTop + inset + travel*float32(f.FirstLane)/float32(f.LastFirstLane)
	return diagram.Rect{X: t.view.Size.W - width - inset, Y: y, W: width, H: height}, travel
}
