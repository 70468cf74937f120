package layout

import (
	"cmp"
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

func (f *outline) isEmpty() bool { return f.first > f.last }

func (f *outline) borders(layer int) (left, right int32) {
	left = f.left + 2*int32(layer-f.first)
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
		f := &h.outlines[group]
		if f.span, f.title, f.left = spans[group], g.Groups[group-1].Title, int32(len(h.vertices)); f.isEmpty() {
			continue
		}
		f.head, f.foot = f.head+max(f.title.H, groupPadding+arrowRoom), f.foot+groupPadding
		outer := h.parent[group]
		if spans[outer].first == f.first {
			h.outlines[outer].head = max(h.outlines[outer].head, f.head)
		}
		if spans[outer].last == f.last {
			h.outlines[outer].foot = max(h.outlines[outer].foot, f.foot)
		}
		for i := range 2 * (f.last - f.first + 1) {
			border := int32(len(h.vertices))
			h.vertices, h.groupOf = append(h.vertices, vertex{layer: int32(f.first + i/2)}), append(h.groupOf, int32(group))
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
			chain := h.chains[c.chain]
			include(chain.at(h.passed(chain, c.lower)).vertex, h.groupOf[c.lower.vertex])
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

// gather reorders a sorted layer so that each group stands together between its borders. Groups that go on from the
// layer before keep their order, and so two rectangles never cross.
func (h *hierarchy) gather(layer []int32, below bool, entries []sortEntry) {
	// An item is a vertex, or the left border of a group that it stands for.
	items := map[int32][]sortEntry{}
	type pull struct{ sum, weight float64 }
	pulls := map[int32]pull{}
	for _, e := range entries {
		group := h.groupOf[e.vertex]
		if h.isBorder(e.vertex) {
			continue
		}
		items[group] = append(items[group], e)
		weight := 1e-3 // a vertex without links counts only where no other does
		for _, l := range h.vertices[e.vertex].links(below) {
			weight += float64(l.weight)
		}
		for ; group != 0; group = h.parent[group] {
			pulls[group] = pull{pulls[group].sum + e.mean*weight, pulls[group].weight + weight}
		}
	}
	for _, e := range entries {
		if !h.isBorder(e.vertex) || (e.vertex-h.firstBorder)%2 == 1 {
			continue
		}
		group := h.groupOf[e.vertex]
		if links := h.vertices[e.vertex].links(below); len(links) > 0 {
			e.mean = float64(h.vertices[links[0].to].order+h.vertices[links[0].to+1].order) / 2
		} else {
			e.mean = pulls[group].sum / pulls[group].weight
		}
		items[h.parent[group]] = append(items[h.parent[group]], e)
	}
	layer = layer[:0]
	var add func(group int32)
	add = func(group int32) {
		slices.SortFunc(items[group], func(a, b sortEntry) int { return cmp.Or(cmp.Compare(a.mean, b.mean), cmp.Compare(a.order, b.order)) })
		for _, e := range items[group] {
			if layer = append(layer, e.vertex); h.isBorder(e.vertex) {
				add(h.groupOf[e.vertex])
				layer = append(layer, e.vertex+1)
			}
		}
	}
	add(0)
	for i, v := range layer {
		h.vertices[v].order = int32(i)
	}
}

// tieOutlines pulls each rectangle's sides together, and keeps room for its title left of the first edge that enters.
func (h *hierarchy) tieOutlines(columns []column, offsets []columnOffset) {
	for _, f := range h.outlines {
		if f.isEmpty() {
			continue
		}
		left, right := f.borders(f.first)
		side := offsets[left].column
		attract(columns, side, offsets[right].column, 0, groupTension)
		for _, v := range h.layers[f.first][h.vertices[left].order+1:] {
			if entry, entered := h.firstEntry(v); entered || v == right {
				columns[side].keepClear(offsets[v].column, float64(f.title.W-offsets[v].offset-entry))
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
	for _, f := range slices.Backward(h.outlines) {
		if !f.isEmpty() {
			left, right := offsets[f.left].column, offsets[f.left+1].column
			p.xs[left] = p.columns[left].rightLimit(p.xs)
			p.xs[right] = p.columns[right].leftLimit(p.xs)
		}
	}
}

// rectangles returns the place of each of the Graph's groups.
func (h *hierarchy) rectangles(bands []band) (rects []diagram.Rect) {
	for _, f := range h.outlines[min(1, len(h.outlines)):] {
		var r diagram.Rect
		if !f.isEmpty() {
			r.X, r.Y = h.vertices[f.left].x, bands[f.first].top-f.head
			r.W, r.H = h.vertices[f.left+1].x-r.X, bands[f.last].bottom+f.foot-r.Y
		}
		rects = append(rects, r)
	}
	return rects
}
