package layout

import (
	"slices"

	"github.com/hotlens/hotlens/views/diagram"
)

const (
	// groupPadding is the room between a group's rectangle and a box, inside or outside.
	groupPadding = 12
	// groupTension pulls a rectangle's sides together, as a link of that weight would.
	groupTension = 2
)

// outline is the rectangle of a group. Each of its sides is a run of border vertices, one in every layer of its span,
// and what lies between them in a layer belongs to the group.
type outline struct {
	span
	title diagram.Size
	// left is the left border in the first layer. The right one follows it, and then those of the next layer.
	left int32
	// head and foot are how far it reaches above its first layer and below its last.
	head, foot float32
}

func (o *outline) isEmpty() bool { return o.first > o.last }

func (o *outline) borders(layer int) (left, right int32) {
	left = o.left + 2*int32(layer-o.first)
	return left, left + 1
}

func (h *hierarchy) isBorder(v int32) bool { return v >= h.firstBorder }

// addOutlines gives each dummy its group, and each group its borders.
func (h *hierarchy) addOutlines(g Graph, layers []int) {
	h.firstBorder = int32(len(h.vertices))
	if len(g.Groups) == 0 {
		return
	}
	h.nesting = newNesting(g)
	spans := h.spans(layers)
	h.groupDummies(g, spans)
	h.outlines = make([]outline, len(spans))
	for group := len(spans) - 1; group > 0; group-- {
		o := &h.outlines[group]
		if o.span, o.title, o.left = spans[group], g.Groups[group-1].Title, int32(len(h.vertices)); o.isEmpty() {
			continue
		}
		o.head, o.foot = o.head+max(o.title.H, groupPadding+arrowRoom), o.foot+groupPadding
		if g.Compact && o.foot == groupPadding {
			o.foot = diagram.LineHeight + 1 // for the label of an edge that leaves
		}
		outer := h.parent[group]
		if spans[outer].first == o.first {
			h.outlines[outer].head = max(h.outlines[outer].head, o.head)
		}
		if spans[outer].last == o.last {
			h.outlines[outer].foot = max(h.outlines[outer].foot, o.foot)
		}
		for i := range 2 * (o.last - o.first + 1) {
			border, layer := int32(len(h.vertices)), int32(o.first+i/2)
			h.vertices, h.groupOf = append(h.vertices, vertex{layer: layer, last: layer}), append(h.groupOf, int32(group))
			if i >= 2 {
				h.join(port{vertex: border - 2}, port{vertex: border}, borderWeight)
			}
		}
	}
	h.outlines[0] = outline{span: span{0, -1}}
}

// groupDummies keeps an edge inside the groups of its ends for as long as they last, so that it leaves by the bottom
// and enters by the top, and need not cut across their boxes.
func (h *hierarchy) groupDummies(g Graph, spans []span) {
	h.groupOf = append(h.groupOf, slices.Repeat([]int32{-1}, len(h.vertices)-len(g.Nodes))...)
	// First each dummy gets the group that holds the ends of all the edges through it.
	include := func(dummy, group int32) {
		if known := h.groupOf[dummy]; known >= 0 {
			group = h.common(known, group)
		}
		h.groupOf[dummy] = group
	}
	for i, edge := range g.Edges {
		if c := h.courses[i]; edge.From != edge.To && h.passed(h.chains[c.chain], c.lower) > 0 {
			include(h.branch(c).vertex, h.groupOf[c.lower.vertex])
		}
	}
	around := func(group, dummy int32) int32 {
		for !spans[group].holds(int(h.vertices[dummy].layer)) {
			group = h.parent[group]
		}
		return group
	}
	for _, c := range h.chains {
		for i, dummy := range slices.Backward(c.dummies) {
			if i > 0 {
				include(c.dummies[i-1], h.groupOf[dummy])
			}
			from, to := around(h.groupOf[c.vertex], dummy), around(h.groupOf[dummy], dummy)
			if h.groupOf[dummy] = from; h.common(from, to) == from {
				h.groupOf[dummy] = to
			}
		}
	}
}

// tieOutlines pulls each rectangle's sides together, and keeps room for its title left of the first edge that enters.
func (h *hierarchy) tieOutlines(columns []column, offsets []columnOffset) {
	for _, o := range h.outlines {
		if o.isEmpty() {
			continue
		}
		left, right := o.borders(o.first)
		side := offsets[left].column
		attract(columns, side, offsets[right].column, 0, groupTension)
		layer := h.layers[o.first]
		for _, v := range layer[slices.Index(layer, left)+1:] {
			if entry, entered := h.firstEntry(v); entered || v == right {
				columns[side].keepClear(offsets[v].column, float64(o.title.W-offsets[v].offset-entry))
				break
			}
		}
	}
}

// firstEntry returns how far right of a vertex's centre the leftmost line above it runs.
func (h *hierarchy) firstEntry(v int32) (offset float32, entered bool) {
	if h.isBorder(v) {
		return 0, false
	}
	offset, entered = h.turnsAbove[v]
	for _, l := range h.vertices[v].up {
		if !entered || l.near < offset {
			offset, entered = l.near, true
		}
	}
	return offset, entered
}

// shrinkOutlines moves each side in as far as it goes, from the inner groups outwards.
func (h *hierarchy) shrinkOutlines(p placement, offsets []columnOffset) {
	for _, o := range slices.Backward(h.outlines) {
		if !o.isEmpty() {
			left, right := offsets[o.left].column, offsets[o.left+1].column
			p.xs[left] = p.columns[left].rightLimit(p.xs)
			p.xs[right] = p.columns[right].leftLimit(p.xs)
		}
	}
}

// rectangles returns the place of each of the Graph's groups.
func (h *hierarchy) rectangles(bands []band) (rects []diagram.Rect) {
	for _, o := range h.outlines[min(1, len(h.outlines)):] {
		var r diagram.Rect
		if !o.isEmpty() {
			r.X, r.Y = h.vertices[o.left].x, bands[o.first].top-o.head
			r.W, r.H = h.vertices[o.left+1].x-r.X, bands[o.last].bottom+o.foot-r.Y
		}
		rects = append(rects, r)
	}
	return rects
}
