package ir

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/lists"
)

// Change is what became of a node or an edge between two graphs.
type Change uint8

// The changes. An edge is never Changed.
const (
	Unchanged Change = iota
	Added
	Removed
	Changed
)

func (c Change) String() string {
	return [...]string{"unchanged", "added", "removed", "changed"}[c]
}

// Difference is two graphs laid over each other.
type Difference struct {
	// Graph is the later graph plus what was removed. A removed node can share its Idx with another, and is in no
	// block. It keeps its ID unless the later graph gives that to another node.
	Graph *Graph
	// Nodes and Edges are parallel to the Graph's.
	Nodes, Edges []Change
	// Details says what differs in each Changed node, by its place in Graph.Nodes.
	Details map[int32][]PropertyChange
	// Caveat says how nodes were matched, if not by stable id.
	Caveat string
}

// PropertyChange is one way in which a node differs. A property that is absent is empty. The name "inputs" stands
// for the slots that lead elsewhere.
type PropertyChange struct{ Name, Before, After string }

// Empty reports whether nothing differs. A different edge always changes its user.
func (d *Difference) Empty() bool {
	return !slices.ContainsFunc(d.Nodes, func(c Change) bool { return c != Unchanged })
}

// Diff compares two graphs, matching nodes by stable id where there is one. A new idx, origin or block alone is no
// change.
func Diff(before, after *Graph, sameCompilation bool) *Difference {
	m, caveat := matchNodes(before, after, sameCompilation)
	d := &Difference{
		Graph:   &Graph{Dropped: after.Dropped, StableIDs: caveat == ""},
		Details: map[int32][]PropertyChange{},
		Caveat:  caveat,
	}
	earlier, later := d.uniteNodes(m)
	d.uniteEdges(renumber(before.Edges, earlier), renumber(after.Edges, later))
	d.markBackEdges(backEdgesAt(before, earlier), backEdgesAt(after, later))
	for _, block := range after.Blocks {
		block.Nodes = lists.Map(block.Nodes, func(node int32) int32 { return later[node] })
		d.Graph.Blocks = append(d.Graph.Blocks, block)
	}
	dialect := after.Dialect
	if before.Dialect == nil {
		dialect = nil // the removed edges don't say whether they are control inputs
	}
	d.Graph.Finish(dialect) // moves nothing, as the nodes and edges are in order
	return d
}

// uniteNodes merges the nodes in the order of their Idx, and returns where those of each graph went.
func (d *Difference) uniteNodes(m *matching) (earlier, later []int32) {
	earlier, later = make([]int32, len(m.before.Nodes)), make([]int32, len(m.after.Nodes))
	taken := make(map[string]bool, len(later))
	for i := range m.after.Nodes {
		taken[m.after.Nodes[i].ID] = true
	}
	add := func(node Node, change Change) int32 {
		d.Graph.Nodes, d.Nodes = append(d.Graph.Nodes, node), append(d.Nodes, change)
		return int32(len(d.Nodes) - 1)
	}
	for b, a := 0, 0; b < len(earlier) || a < len(later); {
		switch {
		case b < len(earlier) && m.forward[b] != Unknown:
			b++
		case b < len(earlier) && (a == len(later) || m.before.Nodes[b].Idx < m.after.Nodes[a].Idx):
			node := m.before.Nodes[b]
			if taken[node.ID] {
				node.ID += " (removed)"
			}
			earlier[b] = add(node, Removed)
			b++
		default:
			later[a] = add(m.after.Nodes[a], Added)
			a++
		}
	}
	for b, a := range m.forward {
		if a == Unknown {
			continue
		}
		place := later[a]
		earlier[b], d.Nodes[place] = place, Unchanged
		if details := m.changes(&m.before.Nodes[b], &m.after.Nodes[a]); len(details) > 0 {
			d.Nodes[place], d.Details[place] = Changed, details
		}
	}
	return earlier, later
}

// renumber returns the edges with their ends at new places, in order.
func renumber(edges []Edge, places []int32) []Edge {
	edges = slices.Clone(edges)
	for i := range edges {
		edges[i].From, edges[i].To = places[edges[i].From], places[edges[i].To]
	}
	slices.SortFunc(edges, compareEdges)
	return edges
}

func compareEdges(a, b Edge) int {
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.From, b.From))
}

func (d *Difference) uniteEdges(before, after []Edge) {
	add := func(edge Edge, change Change) {
		d.Graph.Edges, d.Edges = append(d.Graph.Edges, edge), append(d.Edges, change)
		d.Graph.moved = append(d.Graph.moved, change == Removed && d.Nodes[edge.To] != Removed)
	}
	for len(before)+len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && compareEdges(before[0], after[0]) < 0:
			add(before[0], Removed)
			before = before[1:]
		case len(before) == 0 || compareEdges(before[0], after[0]) > 0:
			add(after[0], Added)
			after = after[1:]
		default:
			add(after[0], Unchanged)
			before, after = before[1:], after[1:]
		}
	}
}

// backEdgesAt returns the ends and the slot of each of a graph's back edges, with the nodes at new places.
func backEdgesAt(g *Graph, places []int32) map[[3]int32]bool {
	edges := map[[3]int32]bool{}
	for i, back := range g.BackEdges() {
		if e := g.Edges[i]; back {
			edges[[3]int32{places[e.From], places[e.To], e.Slot}] = true
		}
	}
	return edges
}

func (d *Difference) markBackEdges(before, after map[[3]int32]bool) {
	d.Graph.back = make([]bool, len(d.Edges))
	for i, e := range d.Graph.Edges {
		own := after
		if d.Edges[i] == Removed {
			own = before
		}
		d.Graph.back[i] = own[[3]int32{e.From, e.To, e.Slot}]
	}
}
