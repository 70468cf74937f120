package overview

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/timefig"
)

// chart shows the run over time, at the width that it is given. The pointer gets tips.
type chart struct {
	widget.BaseWidget
	run    *timefig.RunChart // nil where the run has no history
	marked []*jit.Compilation

	painter    diagram.Painter
	drawn      *timefig.Frame // nil after a change
	drawnWidth float32
	tip        *canvas.Tip
}

func newChart() *chart {
	c := &chart{}
	c.tip = canvas.NewTip(c.Refresh)
	c.ExtendBaseWidget(c)
	return c
}

func (c *chart) set(run *timefig.RunChart) {
	c.run, c.Hidden = run, run == nil
	c.mark(nil)
}

func (c *chart) mark(compilations []*jit.Compilation) {
	c.marked, c.drawn = compilations, nil
	c.tip.Forget()
	c.Refresh()
}

func (c *chart) frame() *timefig.Frame {
	if width := c.Size().Width; c.drawn == nil || width != c.drawnWidth {
		c.drawn, c.drawnWidth = c.run.Frame(width, c.marked...), width
	}
	return c.drawn
}

// CreateRenderer implements fyne.Widget.
func (c *chart) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(canvas.NewPaintedRaster(func(img *image.RGBA, frame diagram.Frame) {
		if c.run == nil {
			return
		}
		c.painter.Paint(img, c.frame().Scene, frame)
		c.tip.Paint(img, &c.painter, frame, diagram.Size{W: c.Size().Width, H: c.Size().Height})
	}))
}

// MouseIn implements desktop.Hoverable.
func (c *chart) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *chart) MouseMoved(e *desktop.MouseEvent) {
	if at := diagram.Point(e.Position); c.run != nil {
		c.tip.Point(at, c.frame().TipAt(at))
	}
}

// MouseOut implements desktop.Hoverable.
func (c *chart) MouseOut() { c.tip.Hide() }
