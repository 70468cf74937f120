package ir

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Query picks nodes.
type Query func(*Node) bool

// ByName matches as HotSpot's find_nodes_by_name does.
func ByName(pattern string) Query {
	p := jvm.NewPattern(pattern)
	return func(n *Node) bool { return p.Match(n.Name) }
}

// ByDump matches as HotSpot's find_nodes_by_dump does.
func ByDump(pattern string) Query {
	p := jvm.NewPattern(pattern)
	return func(n *Node) bool { return p.Match(n.Dump) }
}

// ByIdx matches the nodes with some numbers.
func ByIdx(idx ...int) Query {
	return func(n *Node) bool { return slices.Contains(idx, n.Idx) }
}

// Find returns the places in Nodes of the nodes that match, and so in the order of their Idx.
func (g *Graph) Find(query Query) []int32 {
	var hits []int32
	for i := range g.Nodes {
		if query(&g.Nodes[i]) {
			hits = append(hits, int32(i))
		}
	}
	return hits
}
