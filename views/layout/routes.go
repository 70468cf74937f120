package layout

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/views/diagram"
)

const (
	// The gap between two layers grows with how far its edges run sideways.
	minLayerGap, maxLayerGap = 28, 120
	gapPerSideways           = 0.05
	compactLayerGap          = 20
	// arrowRoom is the straight stretch at the end of an edge.
	arrowRoom = 8
	// turnRadius rounds the corners where an edge turns round a box.
	turnRadius = 6
)

// band is the stretch of y that a layer's boxes take. Edges cross it vertically, and move sideways only between bands,
// which is what keeps them out of the boxes.
type band struct {
	top, bottom float32
	// head and foot are the room above and below it for the groups that start and end there.
	head, foot float32
}

func (h *hierarchy) bands(g Graph) []band {
	bands := make([]band, len(h.layers))
	var y float32
	for i, edge := range g.Edges {
		if turns := edge.From == edge.To || h.courses[i].upward; turns && h.vertices[edge.To].layer == 0 {
			y = arrowRoom + turnRadius
		}
	}
	for _, o := range h.outlines {
		if !o.isEmpty() {
			bands[o.first].head, bands[o.last].foot = max(bands[o.first].head, o.head), max(bands[o.last].foot, o.foot)
		}
	}
	heights, sideways := make([]float32, len(bands)), make([]float32, len(bands))
	for id := range h.vertices {
		v := &h.vertices[id]
		if id < len(g.Nodes) {
			heights[v.layer] = max(heights[v.layer], g.Nodes[id].H)
		}
		for _, l := range v.down {
			run := h.x(port{l.to, l.far}) - v.x - l.near
			sideways[v.last] = max(sideways[v.last], run, -run)
		}
	}
	least := float32(minLayerGap)
	if g.Compact {
		least = compactLayerGap
	}
	for i, height := range heights {
		b := &bands[i]
		b.top = max(y+b.head-min(b.head, arrowRoom), b.head)
		b.bottom = b.top + height
		y = b.bottom + max(float32(int(min(least+sideways[i]*gapPerSideways, maxLayerGap))), b.foot+least-turnRadius)
	}
	return bands
}

func (h *hierarchy) x(p port) float32 { return h.vertices[p.vertex].x + p.offset }

// draw turns the placed vertices into boxes and routes.
func (h *hierarchy) draw(ctx context.Context, g Graph) (Result, error) {
	r := router{hierarchy: h, bands: h.bands(g), boxes: make([]diagram.Rect, len(g.Nodes))}
	for i, size := range g.Nodes {
		v := &h.vertices[i]
		r.boxes[i] = diagram.Rect{X: v.x - size.W/2, Y: r.bands[v.layer].top, W: size.W, H: size.H}
	}
	r.findBends()
	routes := make([]Route, len(g.Edges))
	var p path
	for i, edge := range g.Edges {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		leave, enter := g.ports(edge)
		p = r.route(p[:0], leave, enter, h.courses[i])
		routes[i] = Route{Points: slices.Clone(p), Curved: true}
	}
	return Result{Nodes: r.boxes, Edges: routes, Groups: h.rectangles(r.bands)}, nil
}

type router struct {
	*hierarchy
	bands []band
	boxes []diagram.Rect
	// bends holds, for each chain, the dummies that are not straight below the one before.
	bends [][]int32
}

func (r *router) findBends() {
	r.bends = make([][]int32, len(r.chains))
	for i, c := range r.chains {
		x := r.x(c.port)
		for _, dummy := range c.dummies {
			if next := r.vertices[dummy].x; next != x {
				r.bends[i], x = append(r.bends[i], dummy), next
			}
		}
	}
}

// route draws an edge into an empty path. One that runs upwards is drawn from its tip, and then reversed.
func (r *router) route(p path, leave, enter port, c course) path {
	from, to := r.boxes[leave.vertex], r.boxes[enter.vertex]
	start, tip := diagram.Point{X: r.x(leave), Y: from.Bottom()}, diagram.Point{X: r.x(enter), Y: to.Y}
	if leave.vertex != enter.vertex && !c.upward {
		return r.descend(append(p, start), c).lineTo(tip)
	}
	p = append(p, tip).lineTo(diagram.Point{X: tip.X, Y: tip.Y - arrowRoom})
	if c.upward {
		top, bottom := r.lanes(c)
		c.lower = bottom
		p = r.descend(p.turn(r.x(top), -turnRadius), c)
	} else {
		p = p.turn(to.X-laneMargin, -turnRadius)
	}
	p = p.downTo(start.Y).turn(start.X, turnRadius)
	slices.Reverse(p)
	return p
}

// lanes returns where an upward edge passes its two boxes: as far out as it runs between them, if there is room.
func (r *router) lanes(c course) (top, bottom port) {
	chain := &r.chains[c.chain]
	if r.passed(*chain, c.lower) == 0 {
		return r.widen(chain.port, r.x(c.lower)), r.widen(c.lower, r.x(chain.port))
	}
	return r.widen(chain.port, r.vertices[chain.dummies[0]].x), r.widen(c.lower, r.x(r.branch(c)))
}

func (r *router) widen(lane port, x float32) port {
	v := &r.vertices[lane.vertex]
	layer := r.layers[v.layer]
	if next := slices.Index(layer, lane.vertex) + 1; next < len(layer) {
		// A point less, since the lane may be exactly as near as that neighbour allows a dummy to be.
		if neighbour := &r.vertices[layer[next]]; x > neighbour.x-neighbour.left-edgeGap+1 {
			return lane
		}
	}
	return port{lane.vertex, max(lane.offset, x-v.x)}
}

// descend follows a course from its upper port until it is straight above its lower one.
func (r *router) descend(p path, c course) path {
	for _, dummy := range r.bends[c.chain] {
		if r.vertices[dummy].layer >= r.vertices[c.lower.vertex].layer {
			break
		}
		p = r.cross(p, port{vertex: dummy}, 0)
	}
	return r.cross(p, c.lower, arrowRoom)
}

// cross moves sideways in the gap above a port's layer, and is done so far above it.
func (r *router) cross(p path, to port, room float32) path {
	layer := r.vertices[to.vertex].layer
	return p.downTo(r.bands[layer-1].bottom).swingTo(diagram.Point{X: r.x(to), Y: r.bands[layer].top - max(room, r.bands[layer].head)})
}

// path is a start and then three points for each cubic Bézier segment.
type path []diagram.Point

func (p path) end() diagram.Point { return p[len(p)-1] }

func (p path) lineTo(to diagram.Point) path {
	if p.end() == to {
		return p
	}
	return append(p, p.end().Towards(to, 1.0/3), p.end().Towards(to, 2.0/3), to)
}

func (p path) downTo(y float32) path { return p.lineTo(diagram.Point{X: p.end().X, Y: y}) }

// swingTo adds an S that starts and ends heading down.
func (p path) swingTo(to diagram.Point) path {
	from := p.end()
	middle := (from.Y + to.Y) / 2
	return append(p, diagram.Point{X: from.X, Y: middle}, diagram.Point{X: to.X, Y: middle}, to)
}

// turn adds a U that ends level with its start, and reaches down by depth, or up if that is negative.
func (p path) turn(x, depth float32) path {
	from := p.end()
	y := from.Y + depth
	corner := min(max((x-from.X)/2, -turnRadius), turnRadius)
	first, second := diagram.Point{X: from.X, Y: y}, diagram.Point{X: x, Y: y}
	p = append(p, first, first, diagram.Point{X: from.X + corner, Y: y}).lineTo(diagram.Point{X: x - corner, Y: y})
	return append(p, second, second, diagram.Point{X: x, Y: from.Y})
}
