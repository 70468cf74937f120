package profile

import (
	"image"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/canvas"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/profilefig"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

// stage is any doubts, above the warm-up strip and its fields, above the flame graph.
type stage struct {
	notes    *widgets.Caveats
	strip    *strip
	fields   *views.RangeFields
	controls []fyne.CanvasObject
	flame    fyne.CanvasObject
	content  *fyne.Container
}

func newStage(flame fyne.CanvasObject, fields *views.RangeFields) *stage {
	s := &stage{strip: &strip{pick: fields.Pick}, fields: fields, controls: fields.Controls(), flame: flame}
	s.notes = widgets.NewCaveats(func() { s.content.Refresh() })
	s.strip.ExtendBaseWidget(s.strip)
	s.content = container.New(s, append(append([]fyne.CanvasObject{s.notes.Container, s.strip}, s.controls...), flame)...)
	return s
}

func (s *stage) set(doubts []string, periods []profile.Period) {
	s.notes.Set(words.Count(len(doubts), "doubt")+": ", doubts...)
	s.strip.periods = periods
	for _, part := range []fyne.CanvasObject{s.strip, s.controls[0], s.controls[1]} {
		widgets.SetVisible(part, len(periods) > 0)
	}
	widgets.SetVisible(s.fields.Clear, len(periods) > 0 && !s.fields.IsEmpty())
	s.content.Refresh()
}

// Layout implements fyne.Layout.
func (s *stage) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const gap = 4
	top := min(s.notes.HeightAt(size.Width), size.Height/2)
	widgets.Put(s.notes.Container, 0, 0, size.Width, top)
	if s.strip.Visible() {
		right := size.Width - gap
		for _, control := range slices.Backward(s.controls) {
			if least := control.MinSize(); control.Visible() {
				right -= least.Width + gap
				widgets.Put(control, right+gap, top+(profilefig.WarmupHeight-least.Height)/2, least.Width, least.Height)
			}
		}
		widgets.Put(s.strip, 0, top, right, profilefig.WarmupHeight)
		top += profilefig.WarmupHeight
	}
	widgets.Put(s.flame, 0, top, size.Width, size.Height-top)
}

// MinSize implements fyne.Layout.
func (s *stage) MinSize([]fyne.CanvasObject) fyne.Size {
	return s.flame.MinSize().Max(fyne.NewSize(320, 0)).AddWidthHeight(0, profilefig.WarmupHeight)
}

// strip shows the warm-up. A drag across it picks a time range, and a click lifts that.
type strip struct {
	widget.BaseWidget
	periods []profile.Period
	picked  views.TimeRange
	pick    func(views.TimeRange)

	painter  diagram.Painter
	dragging bool
	anchor   float32
	pointer  float32
	hovered  bool
}

func (s *strip) figure() profilefig.Warmup {
	return profilefig.Warmup{Periods: s.periods, Width: s.Size().Width}
}

// CreateRenderer implements fyne.Widget.
func (s *strip) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(canvas.NewPaintedRaster(func(img *image.RGBA, frame diagram.Frame) {
		if len(s.periods) == 0 {
			return
		}
		tip := ""
		if s.hovered {
			tip = s.figure().TipAt(s.pointer)
		}
		s.painter.Paint(img, s.figure().Scene(s.picked.From, s.picked.To, tip), frame)
	}))
}

// Dragged implements fyne.Draggable.
func (s *strip) Dragged(e *fyne.DragEvent) {
	if !s.dragging {
		s.dragging, s.anchor = true, e.Position.X-e.Dragged.DX
	}
	s.pointer = e.Position.X
	from, to := s.figure().TimeAt(min(s.anchor, s.pointer)), s.figure().TimeAt(max(s.anchor, s.pointer))
	s.picked = views.TimeRange{From: from.Truncate(time.Millisecond), To: to.Truncate(time.Millisecond) + time.Millisecond}
	// At an end, the range is open: the log goes on beyond the samples.
	if from == s.periods[0].From {
		s.picked.From = 0
	}
	if to == s.periods[len(s.periods)-1].To {
		s.picked.To = 0
	}
	s.Refresh()
}

// DragEnd implements fyne.Draggable.
func (s *strip) DragEnd() {
	defer widgets.Guard()
	if s.dragging = false; max(s.pointer-s.anchor, s.anchor-s.pointer) <= canvas.ClickSlop {
		s.picked = views.TimeRange{}
	}
	s.pick(s.picked)
}

// Tapped implements fyne.Tappable.
func (s *strip) Tapped(*fyne.PointEvent) {
	defer widgets.Guard()
	s.pick(views.TimeRange{})
}

// MouseIn implements desktop.Hoverable.
func (s *strip) MouseIn(e *desktop.MouseEvent) { s.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (s *strip) MouseMoved(e *desktop.MouseEvent) {
	s.pointer, s.hovered = e.Position.X, true
	s.Refresh()
}

// MouseOut implements desktop.Hoverable.
func (s *strip) MouseOut() {
	s.hovered = false
	s.Refresh()
}

// Cursor implements desktop.Cursorable.
func (*strip) Cursor() desktop.Cursor { return desktop.CrosshairCursor }
