package layout

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// The room between neighbours in a layer.
const (
	boxGap     = 14
	passingGap = 10
	edgeGap    = 7
)

const (
	springRounds = 60
	settleRounds = 8
)

// distance returns the least distance between the centres of two neighbours in a layer.
func (h *hierarchy) distance(left, right int32) float32 {
	gap := float32(boxGap)
	switch {
	case h.isDummy(left) && h.isDummy(right):
		gap = edgeGap
	case h.isBorder(left) || h.isBorder(right):
		gap = groupPadding
	case h.isDummy(left) || h.isDummy(right):
		gap = passingGap
	}
	return h.vertices[left].right + gap + h.vertices[right].left
}

// place gives each vertex its x, so that the leftmost starts at 0.
func (h *hierarchy) place(ctx context.Context) error {
	offsets, count := h.align()
	h.rejoin(offsets, count)
	p := newPlacement(h.columns(offsets, count))
	for round := range springRounds + settleRounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		if round < springRounds {
			p.spring()
		} else {
			p.settle()
		}
	}
	if err := p.tighten(ctx); err != nil {
		return err
	}
	h.shrinkOutlines(p, offsets)
	lefts, rights := slices.Repeat([]float64{math.Inf(1)}, count), slices.Repeat([]float64{math.Inf(-1)}, count)
	for v, s := range offsets {
		x := p.xs[s.column] + float64(s.offset)
		lefts[s.column] = min(lefts[s.column], x-float64(h.vertices[v].left))
		rights[s.column] = max(rights[s.column], x+float64(h.vertices[v].right))
	}
	for _, o := range h.outlines {
		if !o.isEmpty() {
			rights[offsets[o.left].column] += float64(o.title.W)
		}
	}
	p.closeUp(lefts, rights)
	for v, s := range offsets {
		h.vertices[v].x = float32(p.xs[s.column] + float64(s.offset))
	}
	return nil
}

// closeUp removes the strips that are empty from top to bottom, given how far each column reaches.
func (p placement) closeUp(lefts, rights []float64) {
	order := slices.SortedStableFunc(slices.Values(p.fromRight), func(a, b int) int { return cmp.Compare(lefts[a], lefts[b]) })
	removed := lefts[order[0]]
	reach := removed
	for _, i := range order {
		removed += max(lefts[i]-reach-boxGap, 0)
		reach = max(reach, rights[i])
		p.xs[i] -= removed
	}
}

// placement is the columns' x, which always keep their clearances.
type placement struct {
	columns []column
	// fromRight lists each column after those on its right.
	fromRight []int
	xs        []float64
}

func rightNeighbours(columns []column) [][]int {
	neighbours := make([][]int, len(columns))
	for i, c := range columns {
		for _, right := range c.right {
			neighbours[i] = append(neighbours[i], right.column)
		}
	}
	return neighbours
}

func newPlacement(columns []column) placement {
	all := make([]int, len(columns))
	for i := range all {
		all[i] = i
	}
	p := placement{columns, postorder(rightNeighbours(columns), all), make([]float64, len(columns))}
	p.separate()
	return p
}

// separate restores the clearances. It takes the middle between pushing columns only to the left and only to the right.
func (p placement) separate() {
	leftwards := slices.Clone(p.xs)
	for _, i := range p.fromRight {
		leftwards[i] = min(leftwards[i], p.columns[i].rightLimit(leftwards))
	}
	for _, i := range slices.Backward(p.fromRight) {
		p.xs[i] = max(p.xs[i], p.columns[i].leftLimit(p.xs))
	}
	for i, x := range leftwards {
		p.xs[i] = (p.xs[i] + x) / 2
	}
}

// spring lets every column follow its links and push its neighbours aside.
func (p placement) spring() {
	for i := range p.columns {
		p.xs[i] = p.columns[i].mean(p.xs, p.xs[i])
	}
	p.separate()
}

// settle moves each column as near to its best place as its neighbours allow.
func (p placement) settle() {
	move := func(i int) {
		c := &p.columns[i]
		p.xs[i] = min(max(c.median(p.xs, p.xs[i]), c.leftLimit(p.xs)), c.rightLimit(p.xs))
	}
	for _, i := range p.fromRight {
		move(i)
	}
	for _, i := range slices.Backward(p.fromRight) {
		move(i)
	}
}

func (c *column) leftLimit(xs []float64) float64 {
	limit := math.Inf(-1)
	for _, left := range c.left {
		limit = max(limit, xs[left.column]+left.distance)
	}
	return limit
}

func (c *column) rightLimit(xs []float64) float64 {
	limit := math.Inf(1)
	for _, right := range c.right {
		limit = min(limit, xs[right.column]-right.distance)
	}
	return limit
}
