package layout

import "slices"

// Layers returns the layer, counted from 0 at the top, in which Layered puts each node. It takes linear time. Every
// edge must join nodes of the graph.
func Layers(g Graph) []int {
	d := newDAG(g)
	layers := d.depths()
	// Whole expressions sink to their users, but the control flow stays where it is.
	d.sink(layers, func(node int) bool { return !d.anchored[node] })
	if !g.Compact {
		d.raise(layers)
	}
	d.sink(layers, func(node int) bool { return len(d.above[node]) == 0 })
	return layers
}

// dag is a graph without its cycles.
type dag struct {
	nesting
	above, below [][]int
	// over and under hold those too, and the nodes that must be on that side for the sake of a group.
	over, under [][]int
	// sorted lists each node after all those above it.
	sorted []int
	// anchored marks the nodes that a heavy edge holds from above.
	anchored []bool
}

// newDAG points every edge but the self edges downwards. The edges that are not marked Back decide which way that is.
func newDAG(g Graph) dag {
	n := len(g.Nodes)
	rank := ranks(g)
	d := dag{nesting: newNesting(g), above: make([][]int, n), below: make([][]int, n), sorted: make([]int, n), anchored: make([]bool, n)}
	for node, r := range rank {
		d.sorted[r] = node
	}
	for _, edge := range g.Edges {
		upper, lower := edge.From, edge.To
		if upper == lower {
			continue
		}
		if rank[upper] > rank[lower] {
			upper, lower = lower, upper
		} else if edge.isHeavy() {
			d.anchored[lower] = true
		}
		d.below[upper] = append(d.below[upper], lower)
		d.above[lower] = append(d.above[lower], upper)
	}
	d.over, d.under = d.above, d.below
	d.stackGroups(g, rank)
	return d
}

// ranks numbers the nodes by their depth along the edges that close no cycle.
func ranks(g Graph) []int {
	n := len(g.Nodes)
	users, depth := make([][]int, n), make([]int, n)
	var roots, others []int
	fed := make([]bool, n)
	// The search follows the heavy edges first, so that it enters a loop where the control flow does.
	for _, heavy := range []bool{true, false} {
		for _, edge := range g.Edges {
			if !edge.Back && edge.From != edge.To && edge.isHeavy() == heavy {
				users[edge.From] = append(users[edge.From], edge.To)
				fed[edge.To] = true
				if heavy {
					roots = append(roots, edge.From)
				}
			}
		}
	}
	roots = slices.DeleteFunc(roots, func(node int) bool { return fed[node] })
	for node := range n {
		if fed[node] {
			others = append(others, node)
		} else {
			roots = append(roots, node)
		}
	}
	done := make([]bool, n)
	for _, node := range slices.Backward(postorder(users, append(roots, others...))) {
		done[node] = true
		for _, user := range users[node] {
			if !done[user] {
				depth[user] = max(depth[user], depth[node]+1)
			}
		}
	}
	return countingRanks(depth)
}

// countingRanks returns the place of each key in a stable sort. No key may exceed the number of keys.
func countingRanks(keys []int) []int {
	next := make([]int, len(keys)+2)
	for _, key := range keys {
		next[key+1]++
	}
	for i := range len(keys) {
		next[i+1] += next[i]
	}
	rank := make([]int, len(keys))
	for i, key := range keys {
		rank[i] = next[key]
		next[key]++
	}
	return rank
}

// postorder lists the nodes as a depth-first search from the roots finishes them.
func postorder(successors [][]int, roots []int) []int {
	type visit struct {
		node int
		rest []int
	}
	seen, order := make([]bool, len(successors)), make([]int, 0, len(successors))
	for stack := []visit{{rest: roots}}; ; {
		switch top := &stack[len(stack)-1]; {
		case len(top.rest) > 0:
			next := top.rest[0]
			top.rest = top.rest[1:]
			if !seen[next] {
				seen[next] = true
				stack = append(stack, visit{next, successors[next]})
			}
		case len(stack) == 1:
			return order
		default:
			order = append(order, top.node)
			stack = stack[:len(stack)-1]
		}
	}
}

// depths returns the length of the longest path down to each node.
func (d dag) depths() []int {
	layers := make([]int, len(d.sorted))
	for _, node := range d.sorted {
		layers[node] = d.highest(layers, node)
	}
	return layers
}

// highest returns the first layer that is below all of a node's inputs.
func (d dag) highest(layers []int, node int) int {
	layer := 0
	for _, input := range d.over[node] {
		layer = max(layer, layers[input]+1)
	}
	return layer
}

// sink moves the chosen nodes down to just above their first user, but not out of their group.
func (d dag) sink(layers []int, chosen func(node int) bool) {
	spans := d.spans(layers)
	for _, node := range slices.Backward(d.sorted) {
		group := d.groupOf[node]
		if len(d.below[node]) == 0 && (group == 0 || len(d.above[node]) > 0) || !chosen(node) {
			continue
		}
		layers[node] = spans[group].last
		for _, user := range d.under[node] {
			layers[node] = min(layers[node], layers[user]-1)
		}
	}
}

// raise moves a node back up to its inputs if it ends several long edges and starts just one, or if it hangs off one
// node as a projection does. Constants hang off the root, and stay with their users.
func (d dag) raise(layers []int) {
	lastUse := make([]int, len(layers))
	for node, users := range d.below {
		for _, user := range users {
			lastUse[node] = max(lastUse[node], layers[user])
		}
	}
	spans := d.spans(layers)
	for _, node := range d.sorted {
		ended, highest := 0, spans[d.groupOf[node]].first
		for _, other := range d.over[node][len(d.above[node]):] {
			highest = max(highest, layers[other]+1)
		}
		for _, input := range d.above[node] {
			if follows := len(d.above[input]) == 0 && len(d.below[input]) == 1; follows {
				highest = max(highest, d.highest(layers, input)+1)
				continue
			}
			highest = max(highest, layers[input]+1)
			if lastUse[input] == layers[node] {
				ended++
			}
		}
		if ended > 1 || len(d.above[node]) == 1 && len(d.above[d.above[node][0]]) > 0 {
			layers[node] = min(layers[node], highest)
		}
	}
}
