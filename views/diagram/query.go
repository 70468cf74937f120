package diagram

import (
	"math"
	"slices"
)

// Bounds returns the rectangle around all that the Scene draws.
func (s *Scene) Bounds() Rect {
	var bounds Rect
	started := false
	add := func(r Rect) {
		if started {
			r = bounds.Union(r)
		}
		bounds, started = r, true
	}
	for i := range s.Boxes {
		box := &s.Boxes[i]
		add(box.Rect)
		if box.Fold != NoFold {
			add(box.Handle())
		}
	}
	var course []Point
	for i := range s.Edges {
		if edge := &s.Edges[i]; len(edge.Points) > 1 {
			course = flatten(course[:0], edge.Points, edge.Curved, Viewport{Zoom: 1}, smooth)
			add(hull(course))
		}
	}
	return bounds
}

// DrawsIn reports whether a box lies in r, or an edge may pass through it. Backdrops don't count.
func (s *Scene) DrawsIn(r Rect) bool {
	for i := range s.Boxes {
		if box := &s.Boxes[i]; !box.Backdrop && box.Rect.Overlaps(r) {
			return true
		}
	}
	for i := range s.Edges {
		points, step := s.Edges[i].Points, 1
		if s.Edges[i].Curved {
			step = 3
		}
		for end := step; end < len(points); end += step {
			if hull(points[end-step : end+1]).Overlaps(r) {
				return true
			}
		}
	}
	return false
}

// Nearest returns the middle of the box that is closest to p, or p if there is none. Backdrops don't count.
func (s *Scene) Nearest(p Point) Point {
	nearest, least := p, float32(math.MaxFloat32)
	for i := range s.Boxes {
		if middle := s.Boxes[i].Rect.Center(); !s.Boxes[i].Backdrop && middle.distance(p) < least {
			nearest, least = middle, middle.distance(p)
		}
	}
	return nearest
}

// Find returns the index of the first box with the key, or NoBox.
func (s *Scene) Find(key Key) int {
	for i := range s.Boxes {
		if key != "" && s.Boxes[i].Key == key {
			return i
		}
	}
	return NoBox
}

// BoxAt returns the index of the topmost box at p that has a key or a tip, or NoBox.
func (s *Scene) BoxAt(p Point) int {
	backdrop := NoBox
	for i := len(s.Boxes) - 1; i >= 0; i-- {
		box := &s.Boxes[i]
		switch {
		case box.Key == "" && box.Tip == "" || !box.Rect.Contains(p):
		case !box.Backdrop:
			return i
		case backdrop == NoBox:
			backdrop = i
		}
	}
	return backdrop
}

// HandleAt returns the index of the box whose fold handle is drawn at p at that zoom, or NoBox.
func (s *Scene) HandleAt(p Point, zoom float32) int {
	if zoom < handleZoom {
		return NoBox
	}
	for i := len(s.Boxes) - 1; i >= 0; i-- {
		if box := &s.Boxes[i]; box.Fold != NoFold && box.Handle().Grow(2).Contains(p) {
			return i
		}
	}
	return NoBox
}

// Handle returns the place of the box's fold handle.
func (b *Box) Handle() Rect {
	return Rect{X: b.Rect.Right(), Y: b.Rect.Center().Y}.Grow(handleRadius)
}

// neighbours returns the indexes of the boxes that share an edge with the box, in order.
func (s *Scene) neighbours(box int) []int {
	var found []int
	for i := range s.Edges {
		switch edge := &s.Edges[i]; {
		case edge.From == box && edge.To != NoBox:
			found = append(found, edge.To)
		case edge.To == box && edge.From != NoBox:
			found = append(found, edge.From)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Walk returns the box that an arrow key leads to from a box, or NoBox. The direction is a unit step along one axis.
// Along the flow of the edges a connected box wins; across it the nearest does, which is how siblings are reached.
func (s *Scene) Walk(from int, direction Point) int {
	orient := func(r Rect) Rect { // turns the direction into "right"
		if direction.Y != 0 {
			r = Rect{r.Y, r.X, r.H, r.W}
		}
		if direction.X+direction.Y < 0 {
			r.X = -r.Right()
		}
		return r
	}
	here, connected := orient(s.Boxes[from].Rect), s.neighbours(from)
	followEdges := (direction.X != 0) == s.flowsSideways(from)
	best, bestRank, bestCost := NoBox, 0, float32(0)
	for i := range s.Boxes {
		there := orient(s.Boxes[i].Rect)
		ahead := there.X - here.Right()
		if s.Boxes[i].Key == "" || i == from || ahead < -min(here.W, there.W)/2 {
			continue
		}
		aside := max(0, there.Y-here.Bottom(), here.Y-there.Bottom())
		rank := 0
		if _, linked := slices.BinarySearch(connected, i); linked && followEdges {
			rank = 1
		}
		cost := max(ahead, 0) + 2*aside + abs(there.Center().Y-here.Center().Y)/8
		if best == NoBox || rank > bestRank || rank == bestRank && cost < bestCost {
			best, bestRank, bestCost = i, rank, cost
		}
	}
	return best
}

// flowsSideways reports whether most edges of the box meet it on its left or right side.
func (s *Scene) flowsSideways(box int) bool {
	r, votes := s.Boxes[box].Rect, 0
	for i := range s.Edges {
		edge := &s.Edges[i]
		if len(edge.Points) == 0 || edge.From != box && edge.To != box {
			continue
		}
		end := edge.Points[0]
		if edge.To == box {
			end = edge.Points[len(edge.Points)-1]
		}
		if abs(end.X-r.Center().X)-r.W/2 > abs(end.Y-r.Center().Y)-r.H/2 {
			votes++
		} else {
			votes--
		}
	}
	return votes > 0
}
