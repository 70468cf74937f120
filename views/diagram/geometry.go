package diagram

import "math"

// Point is a place in a Scene.
type Point struct{ X, Y float32 }

// Size is a width and a height.
type Size struct{ W, H float32 }

// Rect is a rectangle by its top left corner and its size.
type Rect struct{ X, Y, W, H float32 }

// Right returns the x of the right side.
func (r Rect) Right() float32 { return r.X + r.W }

// Bottom returns the y of the lower side.
func (r Rect) Bottom() float32 { return r.Y + r.H }

// Center returns the middle.
func (r Rect) Center() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Contains reports whether p is inside r or on its border.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X <= r.Right() && p.Y >= r.Y && p.Y <= r.Bottom()
}

// Overlaps reports whether the two rectangles touch.
func (r Rect) Overlaps(o Rect) bool {
	return r.X <= o.Right() && o.X <= r.Right() && r.Y <= o.Bottom() && o.Y <= r.Bottom()
}

// Grow returns r with every side moved outwards by d.
func (r Rect) Grow(d float32) Rect { return Rect{r.X - d, r.Y - d, r.W + 2*d, r.H + 2*d} }

// Union returns the smallest rectangle that holds both.
func (r Rect) Union(o Rect) Rect {
	x, y := min(r.X, o.X), min(r.Y, o.Y)
	return Rect{x, y, max(r.Right(), o.Right()) - x, max(r.Bottom(), o.Bottom()) - y}
}

// Viewport maps a Scene to a surface: the Scene's point Origin lands on the top left corner, and one unit takes Zoom
// points of the surface.
type Viewport struct {
	Origin Point
	Zoom   float32
}

// ToScene returns the place in the Scene that is shown at p.
func (v Viewport) ToScene(p Point) Point {
	return Point{v.Origin.X + p.X/v.Zoom, v.Origin.Y + p.Y/v.Zoom}
}

// FromScene returns where a place in the Scene is shown.
func (v Viewport) FromScene(p Point) Point {
	return Point{(p.X - v.Origin.X) * v.Zoom, (p.Y - v.Origin.Y) * v.Zoom}
}

// Project returns where a rectangle of the Scene is shown.
func (v Viewport) Project(r Rect) Rect {
	p := v.FromScene(Point{r.X, r.Y})
	return Rect{p.X, p.Y, r.W * v.Zoom, r.H * v.Zoom}
}

// Visible returns the part of the Scene that a surface of that size shows.
func (v Viewport) Visible(size Size) Rect {
	return Rect{v.Origin.X, v.Origin.Y, size.W / v.Zoom, size.H / v.Zoom}
}

// Pinned returns the viewport of that zoom which shows the Scene's point p at the surface's point at.
func Pinned(p, at Point, zoom float32) Viewport {
	return Viewport{Point{p.X - at.X/zoom, p.Y - at.Y/zoom}, zoom}
}

// hull returns the bounds of at least one point.
func hull(points []Point) Rect {
	lo, hi := points[0], points[0]
	for _, p := range points[1:] {
		lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	return Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y}
}

// Towards returns the point at the fraction t of the way from p to q.
func (p Point) Towards(q Point, t float32) Point {
	return Point{p.X + (q.X-p.X)*t, p.Y + (q.Y-p.Y)*t}
}

func (p Point) distance(q Point) float32 { return length(q.X-p.X, q.Y-p.Y) }

func length(x, y float32) float32 { return float32(math.Sqrt(float64(x*x + y*y))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func round(x float32) int { return int(math.Floor(float64(x) + 0.5)) }
