package layout

import (
	"cmp"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// The search for an order is bounded by work and not by time, so that its result is always the same.
const (
	// orderingBudget is the number of vertices and links that all sweeps together may visit.
	orderingBudget = 1_500_000
	// minSweeps is the fewest for which swapping and counting are worth while.
	minSweeps      = 4
	sweepsPerStart = 12
	maxStarts      = 8
	maxSwapPasses  = 4
)

// reduceCrossings fills the layers, in an order with few crossings.
func (h *hierarchy) reduceCrossings(ctx context.Context) error {
	if h.sweeps >= minSweeps {
		return h.search(ctx, h.sweeps)
	}
	// Only the orders after a downward sweep are compared: in those no two chains cross between dummies, so they run
	// straight. Going on does not always gain.
	h.seed(0, nil)
	if err := h.sortLayers(ctx, true); err != nil {
		return err
	}
	first, crossings := make([][]int32, len(h.layers)), h.crossings()
	for i, layer := range h.layers {
		first[i] = slices.Clone(layer)
	}
	if err := cmp.Or(h.sortLayers(ctx, false), h.sortLayers(ctx, true)); err != nil {
		return err
	}
	if h.crossings() > crossings {
		h.layers = first
	}
	return nil
}

// search keeps the best order that some sweeps from a few different starts come upon.
func (h *hierarchy) search(ctx context.Context, sweeps int) error {
	random := rand.New(rand.NewPCG(1, 1))
	best, fewest := make([]int32, len(h.vertices)), math.MaxInt
	for sweep := 0; sweep < sweeps && fewest > 0; sweep++ {
		start, step := sweep/sweepsPerStart, sweep%sweepsPerStart
		if step == 0 {
			h.seed(start, random)
		}
		downward := (start+step)%2 == 0
		if err := cmp.Or(h.sortLayers(ctx, downward), h.swapInLayers(ctx, downward, step%4 >= 2)); err != nil {
			return err
		}
		if count := h.crossings(); count < fewest {
			fewest = count
			for i := range h.vertices {
				best[i] = h.vertices[i].order
			}
		}
	}
	for v, order := range best {
		h.vertices[v].order = order
		h.layers[h.vertices[v].layer][order] = int32(v)
	}
	return nil
}

// seed fills the layers in the order of a depth-first search, which draws a tree without crossings. The searches of
// successive starts go down and up in turn, and all but the first two take their roots at random.
func (h *hierarchy) seed(start int, random *rand.Rand) {
	for i := range h.layers {
		h.layers[i] = h.layers[i][:0]
	}
	downward := start%2 == 0
	var stack []int32
	for v := h.firstBorder; int(v) < len(h.vertices); v++ {
		stack = append(stack, v)
	}
	for v := h.nodes - 1; v >= 0; v-- {
		if len(h.vertices[v].links(!downward)) == 0 {
			stack = append(stack, v)
		}
	}
	if start >= 2 {
		random.Shuffle(len(stack), func(i, j int) { stack[i], stack[j] = stack[j], stack[i] })
	}
	seen := make([]bool, len(h.vertices))
	for len(stack) > 0 {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[id] {
			continue
		}
		seen[id] = true
		v := &h.vertices[id]
		v.order = int32(len(h.layers[v.layer]))
		for layer := v.layer; layer <= v.last; layer++ {
			h.layers[layer] = append(h.layers[layer], id)
		}
		for _, l := range slices.Backward(v.links(downward)) {
			stack = append(stack, l.to)
		}
	}
}

func (v *vertex) links(downward bool) []link {
	if downward {
		return v.down
	}
	return v.up
}

func (h *hierarchy) sweep(downward bool) iter.Seq2[int, []int32] {
	if downward {
		return slices.All(h.layers)
	}
	return slices.Backward(h.layers)
}

// sortLayers sorts each layer by the one before it.
func (h *hierarchy) sortLayers(ctx context.Context, downward bool) error {
	var s sorter
	for layer := range h.sweep(downward) {
		if err := ctx.Err(); err != nil {
			return err
		}
		h.sortByNeighbours(layer, !downward, &s)
	}
	return nil
}

// swapInLayers swaps neighbours to undo crossings. If swapTies, it also makes the swaps that gain nothing, which lets
// a crossing travel along two edges to where it can be undone.
func (h *hierarchy) swapInLayers(ctx context.Context, downward, swapTies bool) error {
	for range maxSwapPasses {
		gained := false
		for _, layer := range h.sweep(downward) {
			if err := ctx.Err(); err != nil {
				return err
			}
			gained = h.swapNeighbours(layer, swapTies) || gained
		}
		if !gained {
			break
		}
	}
	return nil
}

// portPosition returns a number by which the ports of a layer sort from the left.
func (h *hierarchy) portPosition(v int32, offset float32) float64 {
	if offset == 0 {
		return float64(h.vertices[v].order)
	}
	const halfway = 100
	return float64(h.vertices[v].order) + float64(offset/(2*(max(offset, -offset)+halfway)))
}

// swapNeighbours passes along a layer and back, and reports whether it undid any crossing.
func (h *hierarchy) swapNeighbours(layer []int32, swapTies bool) (gained bool) {
	try := func(i int, swapTies bool) {
		left, right := &h.vertices[layer[i]], &h.vertices[layer[i+1]]
		if h.isBorder(layer[i]) || h.isBorder(layer[i+1]) {
			return
		}
		upNow, upSwapped := h.crossingsBetween(left.up, right.up)
		downNow, downSwapped := h.crossingsBetween(left.down, right.down)
		now, swapped := upNow+downNow, upSwapped+downSwapped
		if swapped < now || swapTies && swapped == now && now > 0 {
			gained = gained || swapped < now
			layer[i], layer[i+1] = layer[i+1], layer[i]
			left.order, right.order = right.order, left.order
		}
	}
	for i := range len(layer) - 1 {
		try(i, swapTies)
	}
	for i := len(layer) - 2; i >= 0 && gained; i-- {
		try(i, false)
	}
	return gained
}

// crossingsBetween counts how often the links of two neighbours cross, as they stand and if they were swapped.
func (h *hierarchy) crossingsBetween(left, right []link) (now, swapped int) {
	for _, a := range left {
		for _, b := range right {
			cost := crossingCost(a.weight, b.weight)
			switch {
			case a.to == b.to && a.far == b.far:
			case a.to == b.to && a.far > b.far, h.vertices[a.to].order > h.vertices[b.to].order:
				now += cost
			default:
				swapped += cost
			}
		}
	}
	return now, swapped
}

// crossingCost keeps two straight links from crossing, after which only one of them could be vertical.
func crossingCost(a, b float32) int {
	if min(a, b) >= straightWeight {
		return straightWeight
	}
	return 1
}

// crossings counts the pairs of links that cross.
func (h *hierarchy) crossings() int {
	count := 0
	var ends, scratch []float64
	var fan []link
	for i, lower := range h.layers[1:] {
		h.number(lower)
		ends = ends[:0]
		for _, v := range h.layers[i] {
			if h.vertices[v].isIn(i + 1) {
				ends = append(ends, float64(h.vertices[v].order))
				continue
			}
			fan = append(fan[:0], h.vertices[v].down...)
			slices.SortFunc(fan, func(a, b link) int {
				return cmp.Or(cmp.Compare(a.near, b.near), cmp.Compare(h.portPosition(a.to, a.far), h.portPosition(b.to, b.far)))
			})
			for _, l := range fan {
				ends = append(ends, h.portPosition(l.to, l.far))
			}
		}
		scratch = slices.Grow(scratch[:0], len(ends))
		count += inversions(ends, scratch)
	}
	return count
}

// inversions merge-sorts values, and returns how many pairs were out of order.
func inversions(values, scratch []float64) int {
	if slices.IsSorted(values) {
		return 0
	}
	left, right := values[:len(values)/2], values[len(values)/2:]
	count := inversions(left, scratch) + inversions(right, scratch)
	left = append(scratch[:0], left...)
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0] < left[0] {
			values[i], right = right[0], right[1:]
			count += len(left)
		} else {
			values[i], left = left[0], left[1:]
		}
	}
	return count
}
