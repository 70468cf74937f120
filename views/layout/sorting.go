package layout

import "slices"

type sortEntry struct {
	mean          float64
	vertex, order int32
}

func (a sortEntry) before(b sortEntry) bool {
	return a.mean < b.mean || a.mean == b.mean && a.order < b.order
}

func (a sortEntry) compare(b sortEntry) int {
	if a.before(b) {
		return -1
	}
	return 1
}

// sortByNeighbours sorts a layer by the mean place of each vertex's neighbours on one side. A vertex with none stays
// beside the one on its left. The long dummies that come from that side are in order already, and are only merged in.
func (h *hierarchy) sortByNeighbours(index int, below bool, s *sorter) {
	layer, from := h.layers[index], index-1
	if below {
		from = index + 1
	}
	s.entries, s.passing = s.entries[:0], s.passing[:0]
	if from >= 0 && from < len(h.layers) {
		s.passing = append(s.passing, make([]int32, len(h.layers[from]))...)
	}
	mean := -1.0
	for i, id := range layer {
		v := &h.vertices[id]
		if v.isIn(from) {
			mean, s.passing[v.order] = float64(v.order), int32(i+1)
			continue
		}
		if links := v.links(below); len(links) > 0 {
			var sum, weight float64
			for _, l := range links {
				sum += h.portPosition(l.to, l.far) * float64(l.weight)
				weight += float64(l.weight)
			}
			mean = sum / weight
		}
		s.entries = append(s.entries, sortEntry{mean, id, int32(i)})
	}
	if h.outlines != nil {
		h.gather(layer, below, s)
		return
	}
	slices.SortFunc(s.entries, sortEntry.compare)
	layer, rest := layer[:0], s.entries
	for place, order := range s.passing {
		if order == 0 {
			continue
		}
		for ; len(rest) > 0 && rest[0].before(sortEntry{mean: float64(place), order: order - 1}); rest = rest[1:] {
			layer = append(layer, rest[0].vertex)
		}
		layer = append(layer, h.layers[from][place])
	}
	for _, e := range rest {
		layer = append(layer, e.vertex)
	}
	h.number(layer)
}

// sorter is the memory that sortByNeighbours works in.
type sorter struct {
	entries []sortEntry
	// passing holds, for each long dummy of the layer before, its place in this one counted from 1.
	passing []int32
	groups  []groupPart
}

func (h *hierarchy) number(layer []int32) {
	for i, v := range layer {
		h.vertices[v].order = int32(i)
	}
}

func (v *vertex) isIn(layer int) bool { return int(v.layer) <= layer && layer <= int(v.last) }

// gather sorts a layer so that each group stands together between its borders. Groups that go on from the layer
// before keep their order, and so two rectangles never cross.
func (h *hierarchy) gather(layer []int32, below bool, s *sorter) {
	if s.groups == nil {
		s.groups = make([]groupPart, len(h.outlines))
	}
	for _, e := range s.entries {
		if h.isBorder(e.vertex) {
			continue
		}
		group := h.groupOf[e.vertex]
		s.groups[group].items = append(s.groups[group].items, e)
		weight := 1e-3 // a vertex without links counts only where no other does
		for _, l := range h.vertices[e.vertex].links(below) {
			weight += float64(l.weight)
		}
		for ; group != 0; group = h.parent[group] {
			s.groups[group].sum += e.mean * weight
			s.groups[group].weight += weight
		}
	}
	for _, e := range s.entries {
		if isLeft := h.isBorder(e.vertex) && (e.vertex-h.firstBorder)%2 == 0; !isLeft {
			continue
		}
		group := h.groupOf[e.vertex]
		if links := h.vertices[e.vertex].links(below); len(links) > 0 {
			e.mean = float64(h.vertices[links[0].to].order+h.vertices[links[0].to+1].order) / 2
		} else {
			e.mean = s.groups[group].sum / s.groups[group].weight
		}
		outer := &s.groups[h.parent[group]]
		outer.items = append(outer.items, e)
	}
	h.number(h.appendGroup(layer[:0], s.groups, 0))
}

// groupPart is a group's part of a layer: its own vertices, and the left border of each group in it.
type groupPart struct {
	items []sortEntry
	// sum and weight give the mean place of the neighbours of all that is in it.
	sum, weight float64
}

// appendGroup appends a group's vertices in order, and empties its groupPart.
func (h *hierarchy) appendGroup(layer []int32, groups []groupPart, group int32) []int32 {
	items := groups[group].items
	slices.SortFunc(items, sortEntry.compare)
	for _, e := range items {
		if layer = append(layer, e.vertex); h.isBorder(e.vertex) {
			layer = append(h.appendGroup(layer, groups, h.groupOf[e.vertex]), e.vertex+1)
		}
	}
	groups[group] = groupPart{items: items[:0]}
	return layer
}
