package igv

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/ideal"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
)

var errChanged = errors.New("the file has changed since it was opened; open it again")

// extent is where a graph lies in its file.
type extent struct {
	text        *scan.Text
	compilation *ir.Compilation
	nodes       int
	// last starts the graph itself, and first the earliest one that it is a difference from.
	first, last mark
	end         int64
}

func (e extent) load(ctx context.Context) (*ir.Graph, error) {
	c, g := newCursor(ctx, e.text, e.first, e.end), newContent(e.nodes)
	g.detailed = true
	// Graphs of nested groups can lie in between.
	for depth := 0; c.next(); {
		switch kind := c.Kind(); {
		case c.is("graph") && c.opens() && (depth == 0 || c.mark == e.last):
			wanted := c.mark == e.last
			if g.read(c) && wanted {
				return g.build(e.compilation), nil
			}
		case c.is("bytecodes") && kind == scan.StartTag:
			c.skip("bytecodes")
		case c.is("group") && kind == scan.StartTag:
			depth++
		case c.is("group") && kind == scan.EndTag:
			depth--
		}
	}
	return nil, cmp.Or(c.lines.Err(), errChanged)
}

// build turns the content into a graph.
func (g *content) build(compilation *ir.Compilation) *ir.Graph {
	keys := g.keysByIdx()
	graph := &ir.Graph{Nodes: make([]ir.Node, len(keys))}
	places := make(map[nodeKey]int32, len(keys))
	frames := newFrameReader(compilation.Method)
	categorized := false
	for i, key := range keys {
		places[key] = int32(i)
		graph.Nodes[i] = newNode(g.listed[g.nodes[key]], frames)
		categorized = categorized || graph.Nodes[i].Property("category") != ""
	}
	graph.Edges = g.placeEdges(keys, places)
	graph.Dropped = g.edges.size - len(graph.Edges)
	graph.Blocks = contract.PlaceBlocks(g.blocks, len(places), func(key nodeKey) (int32, bool) {
		place, ok := places[key]
		return place, ok
	})
	ideal.Finish(graph, categorized)
	classifyIDs(graph)
	composeDumps(graph)
	return graph
}

// keysByIdx returns the nodes in order of idx, and in the order of the file where that is equal.
func (g *content) keysByIdx() []nodeKey {
	type entry struct {
		key        nodeKey
		idx, place int
	}
	entries := make([]entry, 0, len(g.nodes))
	for key, place := range g.nodes {
		entries = append(entries, entry{key, number(property(g.listed[place].properties, "idx")), place})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.idx, b.idx), cmp.Compare(a.place, b.place)) })
	return lists.Map(entries, func(e entry) nodeKey { return e.key })
}

var categories = map[string]ir.Category{"data": ir.Data, "control": ir.Control, "memory": ir.Memory, "mixed": ir.Mixed}

func newNode(listed listedNode, frames *frameReader) ir.Node {
	n := ir.Node{ID: listed.id, Properties: listed.properties, At: listed.at, Frequency: ir.Unknown, Category: ir.Other}
	n.Idx, n.Name, n.Spec = number(n.Property("idx")), n.Property("name"), n.Property("dump_spec")
	n.Frames = frames.of(&n)
	if category, ok := categories[n.Property("category")]; ok {
		n.Category = category
	}
	if text := n.Property("frequency"); text != "" {
		n.Frequency = min(scan.Value(text).Float(ir.Unknown), 1)
	}
	return n
}

func (g *content) placeEdges(keys []nodeKey, places map[nodeKey]int32) []ir.Edge {
	edges := make([]ir.Edge, 0, g.edges.size)
	for to, key := range keys {
		for _, in := range g.edges.inputs[key] {
			if from, ok := places[in.from]; ok {
				edges = append(edges, ir.Edge{From: from, To: int32(to), Slot: in.slot})
			}
		}
	}
	return edges
}

// leastAddress is above the ids that a compilation counts up from 0, and below any address on the heap.
const leastAddress = 1 << 24

// classifyIDs tells stable ids from what older JDKs print: the idx again, or an address that a later node can reuse.
// Addresses give way to the idx where that is unique.
func classifyIDs(g *ir.Graph) {
	allIdx, allAddresses, uniqueIdx, recent := true, true, true, false
	for i := range g.Nodes {
		n := &g.Nodes[i]
		id := number(n.ID)
		allIdx = allIdx && id == n.Idx && id != ir.Unknown
		allAddresses = allAddresses && (id >= leastAddress || id <= -leastAddress)
		uniqueIdx = uniqueIdx && n.Idx != ir.Unknown && (i == 0 || n.Idx != g.Nodes[i-1].Idx)
		recent = recent || n.Property("jvms") != "" || n.Property("bottom_type") != ""
	}
	g.StableIDs = !allAddresses && (recent || !allIdx)
	if allAddresses && uniqueIdx {
		for i := range g.Nodes {
			g.Nodes[i].ID = strconv.Itoa(g.Nodes[i].Idx)
		}
	}
}
