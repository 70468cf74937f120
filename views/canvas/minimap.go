package canvas

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/hotlens/hotlens/views/diagram"
)

// The measures of the minimap, in points.
const (
	minimapLongest  = 160
	minimapShortest = 44
	minimapPadding  = 5
	minimapGap      = 10
)

// minimap keeps the small picture of the whole Scene, which is too costly to paint on every frame.
type minimap struct {
	image   *image.RGBA
	palette *diagram.Palette
	// pinned shows it even where it covers part of the picture.
	pinned bool
	// held keeps it up from a press on it until the pointer leaves, so that one click can follow another.
	held bool
}

func (m *minimap) invalidate() { m.image = nil }

func (c *Canvas) toggleMinimap() {
	if c.head.strip != nil {
		c.head.hidden, c.head.scene = !c.head.hidden, nil
	} else {
		c.minimap.pinned = !c.minimap.pinned
	}
	c.Refresh()
}

func (c *Canvas) releaseMinimap() {
	if c.minimap.held && c.pointer.gesture != minimapGesture {
		c.minimap.held = false
		c.Refresh()
	}
}

// minimapRect returns the minimap's place, and whether there is one. Unless it is pinned or in use, the picture must
// overflow, and either be on the move or have nothing in that corner.
func (c *Canvas) minimapRect() (diagram.Rect, bool) {
	longest := min(minimapLongest, c.area.W/3, c.area.H/3)
	visible := c.view.Visible(c.area)
	whole := visible.Contains(diagram.Point{X: c.bounds.X, Y: c.bounds.Y}) &&
		visible.Contains(diagram.Point{X: c.bounds.Right(), Y: c.bounds.Bottom()})
	wanted := c.minimap.pinned || c.minimap.held
	if c.blank() || c.head.strip != nil || c.icicle.Icicle != nil || longest < minimapShortest || whole && !wanted {
		return diagram.Rect{}, false
	}
	zoom := longest / max(c.bounds.W, c.bounds.H, 1)
	w, h := max(c.bounds.W*zoom, minimapShortest), max(c.bounds.H*zoom, minimapShortest)
	r := diagram.Rect{X: c.area.W - minimapGap - w, Y: c.area.H - minimapGap - h, W: w, H: h}
	corner := c.view.ToScene(diagram.Point{X: r.X, Y: r.Y})
	under := diagram.Rect{X: corner.X, Y: corner.Y, W: w / c.view.Zoom, H: h / c.view.Zoom}
	return r, wanted || c.pointer.gesture == panGesture || !c.scene.DrawsIn(under)
}

// minimapView maps the Scene to a minimap of that size.
func (c *Canvas) minimapView(r diagram.Rect) diagram.Viewport {
	inner := r.Grow(-minimapPadding)
	zoom := min(inner.W/max(c.bounds.W, 1), inner.H/max(c.bounds.H, 1))
	return diagram.Pinned(c.bounds.Center(), diagram.Point{X: r.W / 2, Y: r.H / 2}, zoom)
}

func (c *Canvas) onMinimap(at diagram.Point) bool {
	r, ok := c.minimapRect()
	return ok && r.Contains(at)
}

// followMinimap centres the view on the place that the pointer shows on the minimap.
func (c *Canvas) followMinimap(at diagram.Point) {
	r, ok := c.minimapRect()
	if !ok {
		return
	}
	target := c.minimapView(r).ToScene(diagram.Point{X: at.X - r.X, Y: at.Y - r.Y})
	target.X = min(max(target.X, c.bounds.X), c.bounds.Right())
	target.Y = min(max(target.Y, c.bounds.Y), c.bounds.Bottom())
	// For a big picture, a pixel of the minimap is more than a screenful, and most of them hold nothing.
	if !c.scene.DrawsIn(diagram.Pinned(target, c.middle(), c.view.Zoom).Visible(c.area)) {
		target = c.scene.Nearest(target)
	}
	c.move(diagram.Pinned(target, c.middle(), c.view.Zoom))
}

func (c *Canvas) paintMinimap(img *image.RGBA, painter *diagram.Painter, frame diagram.Frame) {
	r, ok := c.minimapRect()
	if !ok {
		return
	}
	place, view, palette, m := toPixels(r, frame), c.minimapView(r), frame.Palette, &c.minimap
	if m.image == nil || m.palette != palette || m.image.Rect.Size() != place.Size() {
		m.image, m.palette = image.NewRGBA(image.Rectangle{Max: place.Size()}), palette
		palette.Clear(m.image)
		// Half the scale at twice the zoom is the same picture with finer rings around the marks.
		fine := diagram.Viewport{Origin: view.Origin, Zoom: view.Zoom * 2}
		painter.Paint(m.image, c.scene, diagram.Frame{Viewport: fine, Scale: frame.Scale / 2, Palette: palette, Marked: c.marked})
	}
	draw.Draw(img, place, m.image, image.Point{}, draw.Src)

	line, accent := max(1, int(frame.Scale+0.5)), palette.Color(diagram.Accent)
	window := toPixels(view.Project(c.view.Visible(c.area)), frame).Add(place.Min).Inset(-line).Intersect(place)
	draw.Draw(img, window, image.NewUniform(diagram.Translucent(accent, 0x24)), image.Point{}, draw.Over)
	drawBorder(img, place, line, palette.Wash(diagram.Routine, 0.5))
	drawBorder(img, window, line, accent)
}

func toPixels(r diagram.Rect, frame diagram.Frame) image.Rectangle {
	r = diagram.Viewport{Zoom: frame.Scale}.Project(r)
	return image.Rect(0, 0, int(r.W), int(r.H)).Add(image.Pt(int(r.X), int(r.Y)))
}

// drawBorder draws a line of the width just inside r.
func drawBorder(img *image.RGBA, r image.Rectangle, width int, c color.Color) {
	across, down := image.Pt(r.Dx()-width, 0), image.Pt(0, r.Dy()-width)
	for _, shift := range [...]image.Point{across, down, across.Mul(-1), down.Mul(-1)} {
		draw.Draw(img, r.Intersect(r.Add(shift)), image.NewUniform(c), image.Point{}, draw.Src)
	}
}
