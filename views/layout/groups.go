package layout

import (
	"math"
	"slices"
)

// nesting is the tree of a Graph's groups. Its entry 0 is the whole picture, and entry i+1 is the Graph's group i.
type nesting struct {
	parent, depth []int32
	// groupOf holds the innermost group of each node.
	groupOf []int32
}

func newNesting(g Graph) nesting {
	n := nesting{make([]int32, len(g.Groups)+1), make([]int32, len(g.Groups)+1), make([]int32, len(g.Nodes))}
	for i, group := range g.Groups {
		n.parent[i+1], n.depth[i+1] = int32(group.Parent+1), n.depth[group.Parent+1]+1
		for _, node := range group.Nodes {
			n.groupOf[node] = int32(i + 1)
		}
	}
	return n
}

// common returns the innermost group that holds both.
func (n nesting) common(a, b int32) int32 {
	for a != b {
		if n.depth[a] < n.depth[b] {
			a, b = b, a
		}
		a = n.parent[a]
	}
	return a
}

// span is a range of layers, with both its ends. That of a group without nodes has first > last.
type span struct{ first, last int }

func (s span) holds(layer int) bool { return s.first <= layer && layer <= s.last }

// spans returns the layers that each group's nodes take. The whole picture takes them all.
func (n nesting) spans(layers []int) []span {
	spans := slices.Repeat([]span{{math.MaxInt, -1}}, len(n.parent))
	spans[0] = span{0, math.MaxInt}
	widen := func(group int32, by span) {
		spans[group] = span{min(spans[group].first, by.first), max(spans[group].last, by.last)}
	}
	for node, layer := range layers {
		widen(n.groupOf[node], span{layer, layer})
	}
	for group, parent := range slices.Backward(n.parent) {
		widen(parent, spans[group])
	}
	return spans
}

// stackGroups puts the start of the first straight edge into a group above all of the group, and the end of the last
// one out of it below, as far as that makes no cycle. Otherwise the path would have to step round the group's side.
func (d *dag) stackGroups(g Graph, rank []int) {
	if len(g.Groups) == 0 {
		return
	}
	entries, exits := slices.Repeat([]int{-1}, len(d.parent)), slices.Repeat([]int{-1}, len(d.parent))
	for _, edge := range g.Edges {
		if !edge.Straight || edge.Back || rank[edge.From] >= rank[edge.To] {
			continue
		}
		common := d.common(d.groupOf[edge.From], d.groupOf[edge.To])
		for group := d.groupOf[edge.To]; group != common; group = d.parent[group] {
			if entries[group] < 0 || rank[edge.From] < rank[entries[group]] {
				entries[group] = edge.From
			}
		}
		for group := d.groupOf[edge.From]; group != common; group = d.parent[group] {
			if exits[group] < 0 || rank[edge.To] > rank[exits[group]] {
				exits[group] = edge.To
			}
		}
	}
	members := make([][]int, len(d.parent))
	for node, group := range d.groupOf {
		for ; group != 0; group = d.parent[group] {
			members[group] = append(members[group], node)
		}
	}
	// tie puts the members after a node, but for those that it must come after. It works upwards or downwards.
	tie := func(node int, members []int, earlier, later [][]int) {
		if node < 0 {
			return
		}
		barred := make([]bool, len(earlier))
		for _, other := range postorder(earlier, []int{node}) {
			barred[other] = true
		}
		for _, member := range members {
			if !barred[member] {
				earlier[member], later[node] = append(earlier[member], node), append(later[node], member)
			}
		}
	}
	// Clipped lists are copied when they grow, which leaves the edges as they are.
	d.over, d.under = clipped(d.above), clipped(d.below)
	for group := range members {
		tie(entries[group], members[group], d.over, d.under)
		tie(exits[group], members[group], d.under, d.over)
		if g.Compact && len(g.Nodes) <= mostStacked && exits[group] >= 0 {
			// Beside the group, a value would be as far from its user as the group is wide.
			for _, value := range d.valuesFor(members[group], members[group]) {
				tie(value, members[group], d.over, d.under)
			}
			for _, value := range d.valuesFor(exits[group:group+1], members[group]) {
				tie(value, members[group], d.under, d.over)
			}
		}
	}
	d.sorted = postorder(d.over, d.sorted)
}

// mostStacked is the number of nodes up to which values are kept from the sides of groups, which takes quadratic time.
const mostStacked = 600

// valuesFor returns the nodes outside a group that lead to some users by light edges alone.
func (d *dag) valuesFor(users, group []int) (values []int) {
	for work := slices.Clone(users); len(work) > 0; work = work[1:] {
		for _, input := range d.above[work[0]] {
			if !d.anchored[input] && !slices.Contains(group, input) && !slices.Contains(values, input) {
				values, work = append(values, input), append(work, input)
			}
		}
	}
	return values
}

func clipped(lists [][]int) [][]int {
	lists = slices.Clone(lists)
	for i, list := range lists {
		lists[i] = slices.Clip(list)
	}
	return lists
}
