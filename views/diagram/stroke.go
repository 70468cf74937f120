package diagram

import (
	"image"
	"math"
)

// pen is how a line is drawn, in pixels.
type pen struct {
	color   pixel
	alpha   uint32
	width   int
	on, off float32 // a dash and a gap, or zeros
}

// polyline draws the course, skipping what lies outside the surface.
func (s *surface) polyline(course []Point, p pen) {
	view := unsnap(s.bounds()).Grow(float32(p.width))
	period, phase := p.on+p.off, float32(0)
	for i := 1; i < len(course); i++ {
		a, b := course[i-1], course[i]
		enter, leave := view.clip(a, b)
		if p.on == 0 {
			if enter < leave {
				s.line(a.towards(b, enter), a.towards(b, leave), p)
			}
			continue
		}
		size := a.distance(b)
		if enter < leave && size > 0 {
			start := enter*size - mod(phase+enter*size, period)
			for dash := range int((leave*size-start)/period) + 1 {
				at := start + float32(dash)*period
				if from, to := max(at, 0), min(at+p.on, size); from < to {
					s.line(a.towards(b, from/size), a.towards(b, to/size), p)
				}
			}
		}
		phase = mod(phase+size, period)
	}
}

func mod(x, period float32) float32 { return x - period*float32(int(x/period)) }

// clip returns the fractions of the way from a to b between which the line is in r. It misses r unless enter < leave.
func (r Rect) clip(a, b Point) (enter, leave float32) {
	if r.Contains(a) && r.Contains(b) {
		return 0, 1
	}
	if a.X < r.X && b.X < r.X || a.Y < r.Y && b.Y < r.Y ||
		a.X > r.Right() && b.X > r.Right() || a.Y > r.Bottom() && b.Y > r.Bottom() {
		return 0, 0
	}
	enter, leave = 0, 1
	for _, axis := range [...][4]float32{{a.X, b.X, r.X, r.Right()}, {a.Y, b.Y, r.Y, r.Bottom()}} {
		if run := axis[1] - axis[0]; run != 0 {
			t0, t1 := (axis[2]-axis[0])/run, (axis[3]-axis[0])/run
			enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
		}
	}
	return enter, leave
}

// line steps along the longer axis and shares the line's thickness among the pixels across it, in fixed point.
func (s *surface) line(a, b Point, p pen) {
	along, across, alongLimit, acrossLimit := 4, s.stride, s.w, s.h
	steep := abs(b.Y-a.Y) > abs(b.X-a.X)
	if steep {
		a, b = Point{a.Y, a.X}, Point{b.Y, b.X}
		along, across, alongLimit, acrossLimit = across, along, acrossLimit, alongLimit
	}
	if a.X > b.X {
		a, b = b, a
	}
	if a.Y == b.Y {
		s.straight(a, b, steep, p)
		return
	}
	first, last := max(round(a.X), 0), min(round(b.X), alongLimit)
	if first >= last {
		return
	}
	const one = 1 << 16
	slope := (b.Y - a.Y) / (b.X - a.X)
	thickness := float32(p.width)
	if p.alpha == opaque { // a faded line is too faint to show that it thins on a slant
		thickness *= float32(math.Sqrt(float64(1 + slope*slope)))
	}
	top := int((a.Y + (float32(first)+0.5-a.X)*slope - thickness/2) * one)
	step, thick, pix := int(slope*one), int(thickness*one), s.pix
	for offset := first * along; offset < last*along; offset, top = offset+along, top+step {
		y, bottom := top>>16, top+thick
		if thick == one && uint(y) < uint(acrossLimit-1) {
			lower := uint32(top&(one-1)) * p.alpha >> 16
			blend(pix[offset+y*across:], p.color, p.alpha-lower)
			blend(pix[offset+y*across+across:], p.color, lower)
			continue
		}
		for ; y<<16 < bottom; y++ {
			if uint(y) < uint(acrossLimit) {
				covered := min(bottom, (y+1)<<16) - max(top, y<<16)
				blend(pix[offset+y*across:], p.color, uint32(covered)*p.alpha>>16)
			}
		}
	}
}

// straight draws a level line, or an upright one with its axes swapped, on whole pixels so that it is sharp.
func (s *surface) straight(a, b Point, upright bool, p pen) {
	half := float32(p.width) / 2
	top := round(a.Y - half)
	if p.on == 0 { // square ends close the corners of an elbow
		a.X, b.X = a.X-half, b.X+half
	}
	r := image.Rect(round(a.X), top, round(b.X), top+p.width)
	if upright {
		r = image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X)
	}
	s.fill(r, p.color, p.alpha)
}
