package canvas

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/views/diagram"
)

// What a first view pays for each of its faults. A cut box outweighs all the zoom that there is to give up.
const (
	cutCost     = 10 // for a box
	missingCost = 2  // for each box fewer than wanted
	zoomCost    = 20 // from 100% to nothing
	shiftCost   = 4  // for a screenful
)

// rowsWanted is how many rows of an indented tree are worth zooming out for.
const rowsWanted = 26

// initialView is the first view of a picture. One that is too long only one way is fitted the other way.
func (c *Canvas) initialView(focus diagram.Key) diagram.Viewport {
	if c.fitZoom() >= readableZoom && !(c.indented && c.fitZoom() < 0.9) {
		return c.fitted()
	}
	zoom := (c.area.W - 2*viewMargin) / max(c.bounds.W, 1)
	if zoom < readableZoom || zoom > 1 || c.indented {
		zoom = 1
	}
	return c.viewWithFewestCuts(focus, zoom)
}

// viewWithFewestCuts returns the view of the focus box whose edges cut the fewest boxes. It shifts a little, and zooms out as far
// as text stays readable.
func (c *Canvas) viewWithFewestCuts(focus diagram.Key, zoom float32) diagram.Viewport {
	const step = 0.002 // moves the far edge by about a point
	best, target := c.centeredOn(focus, zoom), c.focusRect(focus)
	near := c.boxesNear(best, target)
	_, wanted := countCuts(near, best.Visible(c.area))
	if wanted = wanted * 3 / 4; c.indented {
		wanted = min(rowsWanted, len(near))
	}
	least := float32(cutCost*len(near) + missingCost*wanted + 1)
	for z := zoom; z >= readableZoom && zoomCost*(zoom-z) < least; z -= step {
		base := c.centerOn(target, z).Visible(c.area)
		xs := edgePlaces(near, target, base, func(r diagram.Rect) (float32, float32) { return r.X, r.W })
		ys := edgePlaces(near, target, base, func(r diagram.Rect) (float32, float32) { return r.Y, r.H })
		for _, x := range xs {
			for _, y := range ys {
				cost := zoomCost*(zoom-z) + shiftCost*(distance(x, base.X)/base.W+distance(y, base.Y)/base.H)
				if cost >= least {
					break
				}
				cut, whole := countCuts(near, diagram.Rect{X: x, Y: y, W: base.W, H: base.H})
				if cost += float32(cutCost*cut + missingCost*max(0, wanted-whole)); cost < least {
					best, least = diagram.Viewport{Origin: diagram.Point{X: x, Y: y}, Zoom: z}, cost
				}
			}
		}
	}
	return best
}

// boxesNear returns the boxes that a view like this one can reach, or so many of the nearest as can be searched quickly.
func (c *Canvas) boxesNear(view diagram.Viewport, target diagram.Rect) (near []diagram.Rect) {
	const most, sideRoom = 200, 4
	reach := view.Visible(c.area)
	reach = reach.Grow(max(reach.W, reach.H) * 0.7)
	for i := range c.scene.Boxes {
		if box := &c.scene.Boxes[i]; !box.Backdrop && box.Rect.Overlaps(reach) {
			r := box.Rect
			if box.Fold != diagram.NoFold {
				r = r.Union(box.Handle())
			}
			r.X, r.W = r.X-sideRoom, r.W+2*sideRoom
			near = append(near, r)
		}
	}
	away := func(r diagram.Rect) float32 { return max(distance(r.X, target.X), distance(r.Y, target.Y)) }
	slices.SortStableFunc(near, func(a, b diagram.Rect) int { return cmp.Compare(away(a), away(b)) })
	return near[:min(len(near), most)]
}

// edgePlaces returns where along one axis a view could start, nearest to the base first: so that one of its edges
// just clears a box, and the target stays inside.
func edgePlaces(boxes []diagram.Rect, target, base diagram.Rect, axis func(diagram.Rect) (start, length float32)) []float32 {
	const most = 14
	origin, room := axis(base)
	first, length := axis(target)
	places := []float32{origin}
	for _, box := range boxes {
		start, size := axis(box)
		for _, at := range [...]float32{start - 1, start - 8, start + size + 1 - room, start + size + 8 - room} {
			if at <= first && at+room >= first+length && distance(at, origin) < room/3 {
				places = append(places, at)
			}
		}
	}
	slices.SortFunc(places, func(a, b float32) int {
		return cmp.Or(cmp.Compare(distance(a, origin), distance(b, origin)), cmp.Compare(a, b))
	})
	places = slices.Compact(places)
	return places[:min(len(places), most)]
}

func countCuts(boxes []diagram.Rect, view diagram.Rect) (cut, whole int) {
	for _, r := range boxes {
		switch {
		case r.X >= view.X && r.Y >= view.Y && r.Right() <= view.Right() && r.Bottom() <= view.Bottom():
			whole++
		case r.Overlaps(view):
			cut++
		}
	}
	return cut, whole
}

func distance(a, b float32) float32 { return max(a-b, b-a) }
