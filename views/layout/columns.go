package layout

import (
	"cmp"
	"slices"
)

// straightness is how much more it matters that a link is vertical, by how many of its ends are dummies.
var straightness = [3]float32{1, 1.5, 4}

// straightPull draws the ends of a straight edge together where they can't be one column.
const straightPull = 200

// column is a run of vertices, one below the other, that move sideways as one.
type column struct {
	// right and left hold the columns that must keep a distance on that side.
	right, left []clearance
	attractions []attraction
}

type clearance struct {
	column   int
	distance float64
}

// attraction is a link that is vertical when its column is at the other's x plus offset.
type attraction struct {
	column         int
	offset, weight float64
}

// columnOffset is a vertex's place, right of its column's x by offset.
type columnOffset struct {
	column int
	offset float32
}

// align groups the vertices into columns, and returns their offsets and the number of columns.
func (h *hierarchy) align() (offsets []columnOffset, columns int) {
	offsets = slices.Repeat([]columnOffset{{column: -1}}, len(h.vertices))
	m := matcher{free: make([]bool, h.nodes)}
	for _, edge := range h.rejoining {
		m.free[edge.enter.vertex] = true
	}
	for i, layer := range h.layers {
		if i > 0 {
			for _, c := range m.match(h, i) {
				above := offsets[c.to]
				offsets[c.lower] = columnOffset{above.column, above.offset + h.shift(c.lower, c.link)}
			}
		}
		for _, v := range layer {
			if offsets[v].column < 0 {
				offsets[v].column = columns
				columns++
			}
		}
	}
	return offsets, columns
}

// shift returns how far right of a link's other end a vertex is best placed. Two boxes are centred on each other:
// lining up their ports would make the whole picture lean, since the control flow always enters on the left. Only
// a compact picture, whose boxes can be rows of things, lines them up.
func (h *hierarchy) shift(v int32, l link) float32 {
	if !h.compact && (!h.isDummy(v) && !h.isDummy(l.to) || l.weight >= straightWeight) {
		return 0
	}
	return l.far - l.near
}

// importance returns how much it matters that a link is vertical.
func (h *hierarchy) importance(v int32, l link) float32 {
	dummies := 0
	for _, end := range []int32{v, l.to} {
		if h.isDummy(end) {
			dummies++
		}
	}
	return l.weight * straightness[dummies]
}

// matcher finds the heaviest set of links between two layers that neither cross nor share a vertex.
type matcher struct {
	candidates, chosen []candidate
	// best is a Fenwick tree over the upper layer, of the candidates that end the heaviest sets.
	best []int
	// free marks the nodes that start a column, whatever is above them.
	free []bool
}

// candidate is a link, with the heaviest set that ends in it.
type candidate struct {
	link
	lower    int32
	total    float64
	previous int
}

// match joins a layer to the one above. No link is chosen that crosses a long dummy, since those never bend.
func (m *matcher) match(h *hierarchy, index int) []candidate {
	layer, upperCount := h.layers[index], len(h.layers[index-1])
	h.number(h.layers[index-1])
	// Candidate 0 is the empty set.
	m.candidates = append(m.candidates[:0], candidate{})
	m.best = append(m.best[:0], make([]int, upperCount+1)...)
	// The nearest long dummies are at leftmost in the layer above, and at next in this one.
	leftmost, next := int32(-1), 0
	for i, v := range layer {
		if h.vertices[v].isIn(index - 1) {
			leftmost = h.vertices[v].order
			continue
		}
		if !h.isDummy(v) && m.free[v] {
			continue
		}
		for next = max(next, i); next < len(layer) && !h.vertices[layer[next]].isIn(index-1); {
			next++
		}
		first := len(m.candidates)
		for _, l := range h.vertices[v].up {
			order := h.vertices[l.to].order
			if order < leftmost || next < len(layer) && order > h.vertices[layer[next]].order {
				continue
			}
			// Boxes that are joined rigidly would push each other further and further out.
			if h.compact && l.weight == 1 && (!h.isDummy(v) || !h.isDummy(l.to)) {
				continue
			}
			previous := m.heaviestBefore(int(order))
			// Of a box's equal links, the one nearest its middle wins.
			worth := float64(h.importance(v, l)) - float64(max(l.near, -l.near))/maxSide
			m.candidates = append(m.candidates, candidate{l, v, m.candidates[previous].total + worth, previous})
		}
		for c := first; c < len(m.candidates); c++ {
			for i := int(h.vertices[m.candidates[c].to].order) + 1; i <= upperCount; i += i & -i {
				m.best[i] = m.heavier(m.best[i], c)
			}
		}
	}
	m.chosen = m.chosen[:0]
	for c := m.heaviestBefore(upperCount); c > 0; c = m.candidates[c].previous {
		m.chosen = append(m.chosen, m.candidates[c])
	}
	return m.chosen
}

func (m *matcher) heaviestBefore(order int) int {
	best := 0
	for i := order; i > 0; i -= i & -i {
		best = m.heavier(best, m.best[i])
	}
	return best
}

func (m *matcher) heavier(a, b int) int {
	if m.candidates[b].total > m.candidates[a].total {
		return b
	}
	return a
}

// columns returns what keeps the columns apart and what draws them together.
func (h *hierarchy) columns(offsets []columnOffset, count int) []column {
	columns := make([]column, count)
	// leftOf spares the work for long dummies that go on side by side.
	leftOf := slices.Repeat([]int32{-1}, len(h.vertices))
	for _, layer := range h.layers {
		for i, v := range layer {
			if i > 0 && leftOf[v] != layer[i-1] {
				leftOf[v] = layer[i-1]
				before, s := offsets[layer[i-1]], offsets[v]
				columns[before.column].keepClear(s.column, float64(before.offset+h.distance(layer[i-1], v)-s.offset))
			}
		}
	}
	for id, s := range offsets {
		v := int32(id)
		for _, l := range h.vertices[v].up {
			if above := offsets[l.to]; above.column != s.column {
				weight := h.importance(v, l)
				if l.weight >= straightWeight {
					weight = straightPull
				}
				attract(columns, s.column, above.column, above.offset+h.shift(v, l)-s.offset, weight)
			}
		}
	}
	for _, edge := range h.rejoining {
		from, to := offsets[edge.leave.vertex], offsets[edge.enter.vertex]
		attract(columns, to.column, from.column, from.offset+edge.leave.offset-to.offset-edge.enter.offset, straightPull)
	}
	h.tieOutlines(columns, offsets)
	for i := range columns {
		for _, c := range columns[i].right {
			columns[c.column].left = append(columns[c.column].left, clearance{i, c.distance})
		}
	}
	return columns
}

// attract draws column a to the x of column b plus offset.
func attract(columns []column, a, b int, offset, weight float32) {
	if a != b {
		columns[a].attractions = append(columns[a].attractions, attraction{b, float64(offset), float64(weight)})
		columns[b].attractions = append(columns[b].attractions, attraction{a, float64(-offset), float64(weight)})
	}
}

// keepClear adds a neighbour on the right. Two columns often run side by side for many layers, and then count once.
func (c *column) keepClear(neighbour int, distance float64) {
	if last := len(c.right) - 1; last >= 0 && c.right[last].column == neighbour {
		c.right[last].distance = max(c.right[last].distance, distance)
		return
	}
	c.right = append(c.right, clearance{neighbour, distance})
}

// median returns the x at which the column's links are shortest, nearest to where it is now.
func (c *column) median(xs []float64, now float64) float64 {
	target := func(p attraction) float64 { return xs[p.column] + p.offset }
	slices.SortStableFunc(c.attractions, func(a, b attraction) int { return cmp.Compare(target(a), target(b)) })
	excess := 0.0
	for _, p := range c.attractions {
		excess += p.weight
	}
	for i, p := range c.attractions {
		switch excess -= 2 * p.weight; {
		case excess == 0:
			return min(max(now, target(p)), target(c.attractions[i+1]))
		case excess < 0:
			return target(p)
		}
	}
	return now
}

// mean returns the x at which the column's links would balance if they were springs.
func (c *column) mean(xs []float64, now float64) float64 {
	sum, weight := now, 1.0
	for _, p := range c.attractions {
		sum += (xs[p.column] + p.offset) * p.weight
		weight += p.weight
	}
	return sum / weight
}
