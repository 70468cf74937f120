package diagram

import (
	"image/color"
	"math"
)

// The measures of shapes, in Scene units.
const (
	cornerRadius = 4
	chamferSize  = 6
	handleRadius = 6
	handleArm    = 3
	shareHeight  = 3
	arrowLength  = 8
	arrowWidth   = 6
)

// smooth is how far, in pixels, a chord may stray from its curve unnoticed.
const smooth = 0.25

// colors are the paints of a box. A zero colour is left out.
type colors struct{ fill, outline color.RGBA }

func (p *Palette) boxColors(box *Box) colors {
	if box.Shape == Bare {
		return colors{}
	}
	c := colors{fill: p.Background, outline: p.lineColor(box.Tone)}
	switch {
	case box.Fill == Solid:
		c.fill = p.Color(box.Tone)
	case box.Fill == Deep:
		c.fill = p.Wash(box.Tone, 0.28)
	case box.Backdrop:
		c.outline = p.Wash(box.Tone, 0.35)
		if box.Fill == Tinted {
			c.fill = p.Wash(box.Tone, 0.05)
		}
	case box.Fill == Tinted && box.Tone == Plain:
		c.fill = p.Wash(Plain, 0.05)
	case box.Fill == Tinted:
		c.fill = p.Wash(box.Tone, 0.11)
	}
	if box.Stroke == NoStroke || box.Fill == Solid {
		c.outline = color.RGBA{}
	}
	return c
}

// lineColor is a tone as an outline or edge, where it must not outweigh the text.
func (p *Palette) lineColor(tone Tone) color.RGBA {
	if tone == Plain {
		return p.Wash(Plain, 0.55)
	}
	return p.Wash(tone, 0.82)
}

// litColor is a tone as an outline or edge that the pointer lights up.
func (p *Palette) litColor(tone Tone) color.RGBA {
	if tone == Plain {
		return p.Color(Routine)
	}
	return p.Color(tone)
}

// textColor is a tone as text or a bar inside the box.
func (p *Palette) textColor(box *Box, tone Tone) color.RGBA {
	if box.Fill == Solid && box.Shape != Bare {
		return p.Background
	}
	return p.Color(tone)
}

// handleColors returns the paints of a fold handle and its sign. A folded one is solid: it hides something.
func (p *Palette) handleColors(box *Box) (disc colors, sign color.RGBA) {
	if box.Fold == Folded {
		return colors{p.Color(box.Tone), p.Color(box.Tone)}, p.Background
	}
	return colors{p.Background, p.lineColor(box.Tone)}, p.Color(box.Tone)
}

func (s Stroke) width() float32 {
	switch s {
	case Heavy:
		return 4
	case Thick:
		return 2
	default:
		return 1
	}
}

// arrowScale returns how much larger than usual an arrowhead must be to stand out from its line.
func (s Stroke) arrowScale() float32 { return max(1, s.width()*0.4) }

// dashes returns the lengths of a dash and of a gap, or zeros for an unbroken line.
func (s Stroke) dashes() (on, off float32) {
	switch s {
	case Dashed:
		return 5, 3
	case Dotted:
		return 1.5, 2.5
	default:
		return 0, 0
	}
}

// corner returns how far a corner of the shape reaches along the top and along the side.
func (s Shape) corner(r Rect, zoom float32) Size {
	reach := min(r.W, r.H) / 2
	switch s {
	case Diamond:
		return Size{r.W / 2, r.H / 2}
	case Square:
		reach = 0
	case Chamfered:
		reach = min(reach, chamferSize*zoom)
	case Rounded, Bare:
		reach = min(reach, cornerRadius*zoom)
	case Pill:
	}
	return Size{reach, reach}
}

func (s Shape) hasCutCorners() bool { return s == Chamfered || s == Diamond }

// outline appends the shape's border as a closed polyline, clockwise.
func (s Shape) outline(points []Point, r Rect, corner Size) []Point {
	steps := 6
	if s.hasCutCorners() || corner.W == 0 {
		steps = 1
	}
	left, right, top, bottom := r.X+corner.W, r.Right()-corner.W, r.Y+corner.H, r.Bottom()-corner.H
	first := len(points)
	for quarter, c := range [...]Point{{right, bottom}, {left, bottom}, {left, top}, {right, top}} {
		for step := range steps + 1 {
			sin, cos := math.Sincos((float64(quarter) + float64(step)/float64(steps)) * math.Pi / 2)
			points = append(points, Point{c.X + corner.W*float32(cos), c.Y + corner.H*float32(sin)})
		}
	}
	return append(points, points[first])
}

// shareBar returns the filled part of the bar along the box's bottom, clear of the corners.
func (b *Box) shareBar() Rect {
	inset := min(max(b.Shape.corner(b.Rect, 1).W, 1), b.Rect.W/4)
	width := max(1, (b.Rect.W-2*inset)*min(b.Share, 1))
	return Rect{b.Rect.X + inset, b.Rect.Bottom() - shareHeight, width, shareHeight - 1}
}

// arrowhead returns the triangle at the end of a course, tip first, and whether the course has a direction.
func arrowhead(course []Point, zoom float32) (head [3]Point, ok bool) {
	tip := course[len(course)-1]
	from := tip
	for i := len(course) - 2; i >= 0 && from.distance(tip) < arrowLength*zoom/2; i-- {
		from = course[i]
	}
	reach := from.distance(tip)
	if reach == 0 {
		return head, false
	}
	base := tip.Towards(from, arrowLength*zoom/reach)
	dx, dy := (tip.Y-base.Y)*arrowWidth/arrowLength/2, (base.X-tip.X)*arrowWidth/arrowLength/2
	return [3]Point{tip, {base.X + dx, base.Y + dy}, {base.X - dx, base.Y - dy}}, true
}

// flatten appends the points as they are shown, with curves turned into chords that stray by at most the tolerance.
func flatten(course, points []Point, curved bool, view Viewport, tolerance float32) []Point {
	course = append(course, view.FromScene(points[0]))
	rest := points[1:]
	for ; curved && len(rest) >= 3; rest = rest[3:] {
		a, b, c, d := course[len(course)-1], view.FromScene(rest[0]), view.FromScene(rest[1]), view.FromScene(rest[2])
		bend := max(length(a.X-2*b.X+c.X, a.Y-2*b.Y+c.Y), length(b.X-2*c.X+d.X, b.Y-2*c.Y+d.Y))
		chords := min(int(math.Sqrt(float64(bend*0.75/tolerance)))+1, 96)
		for i := 1; i < chords; i++ {
			t := float32(i) / float32(chords)
			u := 1 - t
			wb, wc, wd := 3*u*u*t, 3*u*t*t, t*t*t
			// Measured from a, a level or upright curve stays exactly so, and all of it is drawn on whole pixels.
			course = append(course, Point{
				a.X + wb*(b.X-a.X) + wc*(c.X-a.X) + wd*(d.X-a.X),
				a.Y + wb*(b.Y-a.Y) + wc*(c.Y-a.Y) + wd*(d.Y-a.Y),
			})
		}
		course = append(course, d)
	}
	for _, p := range rest {
		course = append(course, view.FromScene(p))
	}
	return course
}
