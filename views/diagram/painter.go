package diagram

import (
	"image"
	"image/color"
	"math"
	"unicode/utf8"
)

// Detail is dropped below these zooms, in pixels a unit.
const (
	textZoom   = 0.45 // letters become bars
	handleZoom = 0.4  // fold handles go
	lineZoom   = 0.3  // dashes and arrowheads go
	barZoom    = 0.16 // bars go, and small boxes are filled with their tone
)

// denseEdgeCount is the number of edges from which, zoomed out, they are a texture and no longer lines to follow.
const denseEdgeCount = 2000

// bandPainter draws one band of rows at a time, and keeps glyphs and buffers between them.
type bandPainter struct {
	*visibleScene
	surface surface
	visible Rect // what can reach into the band
	glyphs  glyphCache
	course  []Point
}

func (p *bandPainter) paint(scene *visibleScene, band surface) {
	p.visibleScene, p.surface, p.visible = scene, band, scene.reaching(band)
	for _, box := range p.boxes {
		if box.Backdrop {
			p.box(box.Box)
		}
	}
	for _, edge := range p.edges {
		if edge.hull.Overlaps(p.visible) {
			p.edge(edge.Edge, false)
		}
	}
	for _, edge := range p.litEdges {
		p.edge(edge, true)
	}
	for _, box := range p.boxes {
		if !box.Backdrop {
			p.box(box.Box)
		}
	}
	p.highlights()
}

// width returns the whole pixels that a line of so many units takes.
func (p *bandPainter) width(units float32) int { return max(1, round(units*p.view.Zoom-0.1)) }

// points returns the whole pixels in a length that does not change with the zoom.
func (p *bandPainter) points(n float32) int { return max(1, round(n*p.frame.Scale)) }

func (p *bandPainter) pen(c color.RGBA, stroke Stroke) pen {
	result := pen{color: pack(c), alpha: opaque, width: p.width(stroke.width())}
	if stroke == Heavy {
		result.width = max(result.width, p.points(2)) // it stands out at any zoom
	}
	if on, off := stroke.dashes(); p.view.Zoom >= lineZoom {
		zoom := max(p.view.Zoom, 0.75)
		result.on, result.off = on*zoom, off*zoom
	}
	return result
}

func (p *bandPainter) edge(edge *Edge, lit bool) {
	pen := p.pen(p.frame.Palette.lineColor(edge.Tone), edge.Stroke)
	tolerance := float32(smooth)
	switch {
	case edge.Stroke == NoStroke: // it has no route of its own, so it must not seem to touch the boxes that it passes
		pen = p.pen(p.frame.Palette.litColor(edge.Tone), Dotted)
	case lit:
		pen.color = pack(p.frame.Palette.litColor(edge.Tone))
		pen.width += p.points(1)
	case p.dense: // one chord for each curve
		pen.rough, pen.alpha, tolerance = true, coverage(0.1+p.view.Zoom*edge.Stroke.width()), math.MaxFloat32
	default: // a line can't be thinner than a pixel, so it fades instead
		pen.alpha = coverage(0.3 + p.view.Zoom*edge.Stroke.width())
	}
	p.course = flatten(p.course[:0], edge.Points, edge.Curved, p.view, tolerance)
	if edge.Arrow && p.view.Zoom >= lineZoom && !pen.rough {
		if head, ok := arrowhead(p.course, p.view.Zoom*edge.Stroke.arrowScale()); ok {
			p.surface.triangle(head, pen.color)
			p.course = stopShort(p.course, arrowLength*p.view.Zoom*edge.Stroke.arrowScale()/2)
		}
	}
	p.surface.polyline(p.course, pen)
}

// stopShort takes a length off the end of the course, so that the line does not blunt its arrowhead.
func stopShort(course []Point, by float32) []Point {
	for last := len(course) - 1; last > 0; last-- {
		size := course[last].distance(course[last-1])
		if size > by {
			course[last] = course[last].Towards(course[last-1], by/size)
			return course[:last+1]
		}
		by -= size
	}
	return course[:1]
}

func (p *bandPainter) box(box *Box) {
	if !box.Rect.Overlaps(p.visible) {
		return
	}
	palette, r := p.frame.Palette, snap(p.view.Project(box.Rect))
	if side := min(r.Dx(), r.Dy()); side < 4 || side < 10 && p.view.Zoom < barZoom {
		if box.Shape != Bare || box.Key != "" {
			p.surface.fill(r, pack(palette.lineColor(box.Tone)), opaque)
		}
		return
	}
	if box.Shape != Bare {
		p.shape(box.Shape, r, p.view.Zoom, palette.boxColors(box), box.Stroke)
	}
	if p.view.Zoom < barZoom {
		return
	}
	if box.Share > 0 {
		p.surface.fill(snap(p.view.Project(box.shareBar())), pack(palette.textColor(box, box.Tone)), opaque)
	}
	clip := r.Intersect(p.surface.bounds())
	box.typeset(func(at Point, span Span) {
		p.text(p.view.FromScene(at), span, pack(palette.textColor(box, span.Tone)), clip)
	})
}

func (p *bandPainter) shape(shape Shape, r image.Rectangle, zoom float32, c colors, stroke Stroke) {
	pen := p.pen(c.outline, stroke)
	corner := shape.corner(unsnap(r), zoom)
	if pen.on == 0 || pen.color == 0 {
		p.surface.shape(shape, r, corner, c, pen.width)
		return
	}
	p.surface.shape(shape, r, corner, colors{fill: c.fill}, 0)
	middle := unsnap(r).Grow(-float32(pen.width) / 2)
	p.course = shape.outline(p.course[:0], middle, shape.corner(middle, zoom))
	p.surface.polyline(p.course, pen)
}

func (p *bandPainter) text(at Point, span Span, paint pixel, clip image.Rectangle) {
	zoom := p.view.Zoom
	if zoom < textZoom {
		height := FontSize * zoom / 2
		bar := Rect{at.X, at.Y - height, float32(utf8.RuneCountInString(span.Text)) * CharWidth * zoom, height}
		area := snap(bar)
		area.Max.Y = area.Min.Y + max(1, round(height))
		p.surface.fill(area.Intersect(clip), paint, opaque*2/5)
		return
	}
	key := glyphKey{quarters: uint16(round(FontSize * zoom * 4)), bold: span.Bold}
	advance, y := CharWidth*zoom, round(at.Y)
	for _, char := range span.Text {
		if at.X > float32(clip.Max.X) {
			return
		}
		if char != ' ' && at.X+2*advance > float32(clip.Min.X) {
			x := round(at.X * glyphPhases)
			phase := x & (glyphPhases - 1)
			key.char, key.phase = char, uint8(phase)
			p.surface.stamp(p.glyphs.mask(key), image.Pt((x-phase)/glyphPhases, y), clip, paint)
		}
		at.X += advance
	}
}

// highlights draws what lies above all boxes: rings, and then the fold handles that sit on them.
func (p *bandPainter) highlights() {
	palette := p.frame.Palette
	for _, shown := range p.boxes {
		box := shown.Box
		if !box.Rect.Overlaps(p.visible) {
			continue
		}
		if shown.lit {
			p.ring(box, -p.width(1), p.width(1)+p.points(1), palette.litColor(box.Tone))
		}
		gap := p.points(1)
		switch marked := p.frame.Marked[box.Key]; {
		case box.Shape == Bare && p.view.Zoom >= textZoom:
			// The rows of a list touch, so a ring around one would cover the text of the next.
			if gap = -p.points(1); marked {
				p.surface.fill(snap(p.view.Project(box.Rect)), pack(marker), opaque/3)
			}
		case marked:
			p.ring(box, 0, p.points(4), marker)
			gap = p.points(4)
		}
		if box.Key != "" && box.Key == p.frame.Selected {
			p.ring(box, gap, p.points(2), palette.Color(Accent))
		}
		if box.Fold != NoFold && p.view.Zoom >= handleZoom {
			p.handle(box)
		}
	}
}

// marker is the yellow of a highlighter pen, which stands out in both themes and is no tone's colour.
var marker = rgb(0xffd21f)

// ring draws a line around the box, at a gap from it. Both are in pixels, so a ring shows at any zoom.
func (p *bandPainter) ring(box *Box, gap, width int, c color.RGBA) {
	inner, grown := snap(p.view.Project(box.Rect)), gap+width
	r := inner.Inset(-grown)
	corner := box.Shape.corner(unsnap(inner), p.view.Zoom)
	switch box.Shape {
	case Diamond:
		corner = box.Shape.corner(unsnap(r), p.view.Zoom)
	case Chamfered:
		corner = Size{corner.W + 0.6*float32(grown), corner.H + 0.6*float32(grown)}
	default:
		corner = Size{corner.W + float32(grown), corner.H + float32(grown)}
	}
	p.surface.shape(box.Shape, r, corner, colors{outline: c}, width)
}

func (p *bandPainter) handle(box *Box) {
	disc, sign := p.frame.Palette.handleColors(box)
	// Everything grows from the sign's middle square, so the sign is centred to the pixel.
	width, center := p.width(1), p.view.FromScene(box.Handle().Center())
	half := float32(width) / 2
	corner := image.Pt(round(center.X-half), round(center.Y-half))
	middle := image.Rectangle{corner, corner.Add(image.Pt(width, width))}
	p.shape(Pill, middle.Inset(-round(handleRadius*p.view.Zoom-half)), p.view.Zoom, disc, Thin)
	arms := middle.Inset(-round(handleArm*p.view.Zoom - half))
	p.surface.fill(image.Rect(arms.Min.X, middle.Min.Y, arms.Max.X, middle.Max.Y), pack(sign), opaque)
	if box.Fold == Folded {
		p.surface.fill(image.Rect(middle.Min.X, arms.Min.Y, middle.Max.X, arms.Max.Y), pack(sign), opaque)
	}
}
