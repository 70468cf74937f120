package layout

import (
	"cmp"
	"slices"
)

// ends is a port, and one that should be right below it.
type ends struct{ leave, enter port }

// chooseStraight marks the edges that run down a column: at most one out of each node and one into it.
func (h *hierarchy) chooseStraight(g Graph) []bool {
	var wanted, kept []int
	for i, edge := range g.Edges {
		if edge.Straight && !edge.Back && h.vertices[edge.From].layer < h.vertices[edge.To].layer {
			wanted = append(wanted, i)
		}
	}
	n := newNesting(g)
	depth := func(i int) int32 { return n.depth[n.common(n.groupOf[g.Edges[i].From], n.groupOf[g.Edges[i].To])] }
	slices.SortStableFunc(wanted, func(a, b int) int { return cmp.Compare(depth(b), depth(a)) })
	straight, left, entered := make([]bool, len(g.Edges)), make([]bool, h.nodes), make([]bool, h.nodes)
	for _, i := range wanted {
		if edge := g.Edges[i]; !entered[edge.To] {
			straight[i], left[edge.From], entered[edge.To], kept = !left[edge.From], true, true, append(kept, i)
		}
	}
	// A path that steps aside inside a group returns once it has left it, or every such loop would move it further out.
	slices.SortStableFunc(kept, func(a, b int) int {
		return cmp.Compare(h.vertices[g.Edges[a].To].layer, h.vertices[g.Edges[b].To].layer)
	})
	forks := map[int]port{}
	for _, i := range kept {
		edge := g.Edges[i]
		leave, enter := g.ports(edge)
		if !g.Compact {
			leave.offset, enter.offset = 0, 0
		}
		fork, aside := forks[edge.From]
		if !aside && straight[i] {
			continue
		} else if !aside {
			fork = leave
		}
		if group := n.groupOf[fork.vertex]; n.common(group, n.groupOf[edge.To]) == group {
			forks[edge.To] = fork
		} else {
			straight[i] = false
		}
		if !straight[i] {
			h.rejoining = append(h.rejoining, ends{fork, enter})
		}
	}
	return straight
}

// rejoin makes one column of each two that a path should return to, unless something has to stand between them.
// The columns that it empties reach nowhere, so they take no room.
func (h *hierarchy) rejoin(offsets []columnOffset, count int) {
	if len(h.rejoining) == 0 {
		return
	}
	right := rightNeighbours(h.columns(offsets, count))
	for _, edge := range h.rejoining {
		upper, lower := offsets[edge.leave.vertex], offsets[edge.enter.vertex]
		a, b := upper.column, lower.column
		if slices.Contains(postorder(right, []int{a}), b) || slices.Contains(postorder(right, []int{b}), a) {
			continue
		}
		for v, s := range offsets {
			if s.column == b {
				offsets[v] = columnOffset{a, s.offset + upper.offset + edge.leave.offset - lower.offset - edge.enter.offset}
			}
		}
		// What led to b now leads through it to a.
		right[a], right[b] = append(right[a], right[b]...), []int{a}
	}
}
