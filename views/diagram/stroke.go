package diagram

import "image"

// pen is how a line is drawn, in pixels.
type pen struct {
	color   pixel
	alpha   uint32
	width   int
	on, off float32 // a dash and a gap, or zeros
	rough   bool    // without anti-aliasing
}

// polyline draws the course, skipping what lies outside the surface.
func (s *surface) polyline(course []Point, p pen) {
	// Lines are cut to the whole image, so that their pixels are the same however it is split into bands.
	view := Rect{0, 0, float32(s.w), float32(s.h)}.Grow(float32(p.width))
	above, below := float32(s.top-2*p.width), float32(s.bottom+2*p.width)
	period, phase := p.on+p.off, float32(0)
	for i := 1; i < len(course); i++ {
		a, b := course[i-1], course[i]
		var enter, leave float32
		if (a.Y >= above || b.Y >= above) && (a.Y <= below || b.Y <= below) {
			enter, leave = view.clip(a, b)
		}
		if p.on == 0 {
			if enter < leave {
				s.line(a.Towards(b, enter), a.Towards(b, leave), p)
			}
			continue
		}
		size := a.distance(b)
		if enter < leave && size > 0 {
			start := enter*size - mod(phase+enter*size, period)
			for dash := range int((leave*size-start)/period) + 1 {
				at := start + float32(dash)*period
				if from, to := max(at, 0), min(at+p.on, size); from < to {
					s.line(a.Towards(b, from/size), a.Towards(b, to/size), p)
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
	slope, overlap := (b.Y-a.Y)/(b.X-a.X), float32(0)
	if p.width > 1 && p.on == 0 && abs(slope) > 0.7 { // closes the notch where a curve changes its longer axis
		overlap = float32(p.width) / 3
	}
	first, last := max(int(a.X-overlap+0.5), 0), min(int(b.X+overlap+0.5), alongLimit)
	if first >= last {
		return
	}
	thickness := float32(p.width)
	if p.alpha == opaque { // a faded line is too faint to show that it thins on a slant
		thickness *= length(1, slope)
	}
	t := track{
		pix: s.pix, start: first * along, end: last * along, along: along, across: across, limit: acrossLimit,
		top: int((a.Y + (float32(first)+0.5-a.X)*slope - thickness/2) * one), step: int(slope * one),
	}
	t.confine(s, steep)
	switch {
	case p.rough:
		t.rough(p.color.spread(), p.alpha)
	case thickness == 1:
		t.hairline(p.color.spread(), p.alpha)
	default:
		t.band(p.color.spread(), p.alpha, int(thickness*one))
	}
}

// one is a pixel in fixed point.
const one = 1 << 16

// track is a line's way through an image. Its three loops are where a big graph's frame spends its time; the
// busiest copy its fields to keep them in registers.
type track struct {
	pix           []byte
	start, end    int // byte offsets on the longer axis
	along, across int // bytes from a pixel to the next on each axis
	limit         int // pixels on the shorter axis
	top, step     int // the line's upper side, and its change with each pixel, in fixed point
}

// confine cuts the track to the surface's rows.
func (t *track) confine(s *surface, steep bool) {
	if !steep {
		t.pix, t.top, t.limit = t.pix[s.top*s.stride:], t.top-s.top*one, s.bottom-s.top
		return
	}
	if first := s.top * s.stride; t.start < first {
		t.start, t.top = first, t.top+(first-t.start)/s.stride*t.step
	}
	t.end = min(t.end, s.bottom*s.stride)
}

func (t *track) rough(c channels, alpha uint32) {
	pix, end, along, across, limit, step := t.pix, t.end, t.along, t.across, uint(t.limit), t.step
	for at, top := t.start, t.top+one/2; at < end; at, top = at+along, top+step {
		if y := top >> 16; uint(y) < limit {
			blend(pix, at+y*across, c, alpha)
		}
	}
}

func (t *track) hairline(c channels, alpha uint32) {
	pix, end, along, across, limit, step := t.pix, t.end, t.along, t.across, uint(t.limit), t.step
	for at, top := t.start, t.top; at < end; at, top = at+along, top+step {
		y, lower := top>>16, uint32(top&(one-1))*alpha>>16
		upper := at + y*across
		if uint(y) < limit {
			blend(pix, upper, c, alpha-lower)
		}
		if uint(y+1) < limit {
			blend(pix, upper+across, c, lower)
		}
	}
}

func (t *track) band(c channels, alpha uint32, thickness int) {
	for at, top := t.start, t.top; at < t.end; at, top = at+t.along, top+t.step {
		bottom := min(top+thickness, t.limit*one)
		for y := max(top>>16, 0); y*one < bottom; y++ {
			covered := min(bottom, (y+1)*one) - max(top, y*one)
			blend(t.pix, at+y*t.across, c, uint32(covered)*alpha>>16)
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
