package canvas

import (
	"slices"

	"github.com/hotlens/hotlens/views/diagram"
)

const (
	viewMargin   = 20
	readableZoom = 0.75
	maxZoom      = 4
	zoomStep     = 1.25
)

func (c *Canvas) sized() bool { return c.area.W > 2*viewMargin && c.area.H > 2*viewMargin }

func (c *Canvas) middle() diagram.Point { return diagram.Point{X: c.area.W / 2, Y: c.area.H / 2} }

// frame sets the view by a rule, and applies it again on every resize until the user pans or zooms.
func (c *Canvas) frame(rule func() diagram.Viewport) {
	c.framing = rule
	if c.sized() {
		c.view = rule()
	}
	c.Refresh()
}

func (c *Canvas) setArea(area diagram.Size) {
	if area == c.area {
		return
	}
	c.area, c.head.scene = area, nil
	if c.icicle.Icicle != nil {
		c.showSpan(c.icicle.span)
	}
	if c.framing != nil && c.sized() {
		c.view = c.framing()
		c.reveal()
	}
}

func (c *Canvas) fitZoom() float32 {
	if !c.sized() {
		return 1
	}
	return min(1, (c.area.W-2*viewMargin)/max(c.bounds.W, 1), (c.area.H-2*viewMargin)/max(c.bounds.H, 1))
}

func (c *Canvas) fitted() diagram.Viewport {
	if c.indented { // it reads from the top left, as text does
		return diagram.Pinned(diagram.Point{X: c.bounds.X, Y: c.bounds.Y}, diagram.Point{X: headInset, Y: headInset}, c.fitZoom())
	}
	return diagram.Pinned(c.bounds.Center(), c.middle(), c.fitZoom())
}

// centeredOn centres the focus box, or else the first box, and then shifts so that no room is wasted beyond the picture.
func (c *Canvas) centeredOn(focus diagram.Key, zoom float32) diagram.Viewport {
	return c.centerOn(c.focusRect(focus), zoom)
}

func (c *Canvas) focusRect(focus diagram.Key) diagram.Rect {
	target, ok := c.rectOf(focus)
	if !ok && len(c.scene.Boxes) > 0 {
		target = c.scene.Boxes[0].Rect
	}
	return target
}

func (c *Canvas) centerOn(target diagram.Rect, zoom float32) diagram.Viewport {
	place := func(target, start, extent, room float32) float32 {
		if extent <= room {
			return start - (room-extent)/2
		}
		return min(max(target-room/2, start), start+extent-room)
	}
	if c.indented {
		all, room := c.bounds.Grow(headInset/zoom), diagram.Size{W: c.area.W / zoom, H: c.area.H / zoom}
		return diagram.Viewport{Zoom: zoom, Origin: diagram.Point{
			X: min(max(all.X, target.Right()+headInset-room.W), target.X),
			Y: max(all.Y, place(target.Center().Y, all.Y, all.H, room.H)),
		}}
	}
	all, margin := c.bounds.Grow(viewMargin/zoom), viewMargin/zoom
	return diagram.Viewport{Zoom: zoom, Origin: diagram.Point{
		X: min(place(target.Center().X, all.X, all.W, c.area.W/zoom), target.X-margin),
		Y: min(place(target.Center().Y, all.Y, all.H, c.area.H/zoom), target.Y-margin),
	}}
}

func (c *Canvas) showsAnyBox() bool {
	visible := c.view.Visible(c.area)
	return slices.ContainsFunc(c.scene.Boxes, func(box diagram.Box) bool { return box.Rect.Overlaps(visible) })
}

// reveal pans by the least that brings the selected box into view, or its start if it is too big. A box
// that is far away comes to the middle, to be seen among its neighbours.
func (c *Canvas) reveal() {
	if c.icicle.Icicle != nil {
		c.revealInIcicle()
		return
	}
	if c.current == diagram.NoBox || !c.sized() {
		return
	}
	margin := viewMargin / c.view.Zoom
	shift := func(origin, room, start, end float32) float32 {
		if start >= origin && end <= origin+room {
			return origin
		}
		if far := room / 4; end-start < room-2*margin && (end < origin-far || start > origin+room+far) {
			return (start + end - room) / 2
		}
		return min(max(origin, end+margin-room), start-margin)
	}
	r, visible := c.scene.Boxes[c.current].Rect, c.view.Visible(c.area)
	c.view.Origin.X = shift(visible.X, visible.W, r.X, r.Right())
	c.view.Origin.Y = shift(visible.Y, visible.H, r.Y, r.Bottom())
	shown := c.view.Project(r)
	if inset, ok := c.minimapRect(); ok && inset.Overlaps(shown) {
		c.view.Origin.Y += max(0, min(shown.Bottom()-inset.Y+viewMargin/2, shown.Y)) / c.view.Zoom
	}
}

// move takes the view where the user asks, but never so far that the picture is lost.
func (c *Canvas) move(view diagram.Viewport) {
	if c.icicle.Icicle != nil {
		c.panIcicle(view)
		c.Refresh()
		return
	}
	visible, keep := view.Visible(c.area), 2*viewMargin/view.Zoom
	view.Origin.X = min(max(visible.X, c.bounds.X+keep-visible.W), c.bounds.Right()-keep)
	view.Origin.Y = min(max(visible.Y, c.bounds.Y+keep-visible.H), c.bounds.Bottom()-keep)
	c.view, c.framing = view, nil
	c.tip.Forget()
	c.Refresh()
}

// zoomAt changes the zoom and leaves the point at where it is.
func (c *Canvas) zoomAt(at diagram.Point, zoom float32) {
	if c.icicle.Icicle != nil {
		c.stretchIcicle(at.X, zoom)
		c.Refresh()
		return
	}
	lowest := min(c.fitZoom()/2, 0.1)
	c.move(diagram.Pinned(c.view.ToScene(at), at, min(max(zoom, lowest), maxZoom)))
}

// zoomTo changes the zoom around the selected box if that is in view, and else around the middle.
func (c *Canvas) zoomTo(zoom float32) {
	at := c.middle()
	if c.current != diagram.NoBox {
		if center := c.scene.Boxes[c.current].Rect.Center(); c.view.Visible(c.area).Contains(center) {
			at = c.view.FromScene(center)
		}
	}
	c.zoomAt(at, zoom)
}

func (c *Canvas) zoomIn()  { c.zoomTo(c.view.Zoom * zoomStep) }
func (c *Canvas) zoomOut() { c.zoomTo(c.view.Zoom / zoomStep) }

func (c *Canvas) zoomReset() {
	if c.icicle.Icicle != nil {
		c.Fit()
	} else {
		c.zoomTo(1)
	}
}
