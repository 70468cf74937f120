package igv

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
)

// nodeKey stands for a node's id: a number for itself, and any other text for a negative number.
type nodeKey int64

// listedNode is a <node> as the file has it.
type listedNode struct {
	id         string
	properties []ir.Property
	at         source.Pos
}

// noBlock is the name under which the visualizer saves the nodes that C2 put in no block.
const noBlock = "(no block)"

// content is what one <graph> holds, or a run of them that are differences. Indexing and loading both go through
// it, and so agree on the counts.
type content struct {
	// detailed is set for loading. Indexing keeps only the keys of nodes.
	detailed bool
	// findStart makes indexing look at names until it has met the start node, which tells osr.
	findStart, osr bool

	// nodes gives the place in listed, which keeps nodes that were removed or replaced too.
	nodes   map[nodeKey]int
	listed  []listedNode
	edges   edgeSet
	textIDs map[string]nodeKey
	scratch []ir.Property

	// The rest is of the latest graph alone.
	name       string
	blocks     []contract.Block[string, nodeKey]
	unreadable scan.Evidence
}

// newContent has room for a number of nodes.
func newContent(nodes int) *content {
	return &content{
		nodes: make(map[nodeKey]int, nodes), listed: make([]listedNode, 0, nodes),
		edges: edgeSet{inputs: make(map[nodeKey][]input, nodes)}, textIDs: map[string]nodeKey{},
	}
}

// reset empties the content for a graph that stands on its own.
func (g *content) reset() {
	clear(g.nodes)
	clear(g.edges.inputs)
	g.edges.size = 0
	clear(g.textIDs)
}

// read applies the <graph> that the cursor is on, and reports whether it is complete.
func (g *content) read(c *cursor) bool {
	g.name, g.blocks, g.unreadable = c.attribute("name"), nil, scan.Evidence{}
	if c.Kind() == scan.EmptyTag {
		return true
	}
	for c.next() {
		switch string(c.Name()) {
		case "p":
		case "graph", "group", "graphDocument":
			complete := c.is("graph") && c.Kind() == scan.EndTag
			c.held = !complete
			return complete
		default:
			if c.opens() {
				g.readElement(c)
			} else if c.Kind() == scan.BrokenTag {
				g.unreadable.Add(c.pos())
			}
		}
	}
	return false
}

func (g *content) readElement(c *cursor) {
	switch string(c.Name()) {
	case "node":
		g.readNode(c)
	case "removeNode":
		delete(g.nodes, g.key(c.Attr("id")))
	case "edge":
		if to, in, ok := g.edge(c); ok {
			g.edges.add(to, in)
		}
	case "removeEdge":
		if to, in, ok := g.edge(c); ok {
			g.edges.remove(to, in)
		}
	case "properties":
		if g.name == "" && len(g.blocks) == 0 && c.Kind() == scan.StartTag {
			g.name = property(c.properties(nil), "name")
		}
	case "block":
		g.readBlock(c)
	case "graphStates", "liveRanges":
		if c.Kind() == scan.StartTag {
			c.skip(string(c.Name()))
		}
	}
}

func (g *content) readNode(c *cursor) {
	g.nodes[g.key(c.Attr("id"))] = len(g.listed)
	node := listedNode{at: c.pos()}
	if g.detailed {
		node.id = c.attribute("id")
	}
	g.scratch = g.scratch[:0]
	if c.Kind() == scan.StartTag && c.next() {
		c.held = !c.is("properties") || c.Kind() != scan.StartTag
		if !c.held && (g.detailed || g.findStart) {
			g.scratch = c.properties(g.scratch)
		}
	}
	if g.detailed {
		node.properties = slices.Clone(g.scratch)
		g.listed = append(g.listed, node)
	} else if name := property(g.scratch, "name"); name == "Start" || name == "StartOSR" {
		g.findStart, g.osr = false, name == "StartOSR"
	}
}

func (g *content) edge(c *cursor) (to nodeKey, in input, ok bool) {
	index := c.Attr("index")
	if index == nil {
		index = c.Attr("toIndex")
	}
	slot := 0
	if index != nil {
		slot = index.Int(ir.Unknown)
	}
	if slot < 0 || slot > math.MaxInt32 {
		g.unreadable.Add(c.pos())
		return 0, input{}, false
	}
	return g.key(c.Attr("to")), input{g.key(c.Attr("from")), int32(slot)}, true
}

func (g *content) readBlock(c *cursor) {
	block := contract.Block[string, nodeKey]{Name: c.attribute("name")}
	for open := c.Kind() == scan.StartTag; open && c.next(); {
		switch string(c.Name()) {
		case "block", "controlFlow", "graph", "group", "graphDocument":
			open, c.held = false, true
		case "successor":
			if g.detailed && c.opens() {
				block.Successors = append(block.Successors, c.attribute("name"))
			}
		case "node":
			if g.detailed && c.opens() {
				block.Nodes = append(block.Nodes, g.key(c.Attr("id")))
			}
		}
	}
	if block.Name != noBlock {
		g.blocks = append(g.blocks, block)
	}
}

func (g *content) key(id scan.Value) nodeKey {
	if number := id.Int(ir.Unknown); number >= 0 {
		return nodeKey(number)
	}
	key, ok := g.textIDs[string(id)]
	if !ok {
		key = nodeKey(-1 - len(g.textIDs))
		g.textIDs[string(id)] = key
	}
	return key
}

// wholeEdges counts the edges that have both their ends.
func (g *content) wholeEdges() (n int) {
	for to := range g.nodes {
		for _, in := range g.edges.inputs[to] {
			if _, ok := g.nodes[in.from]; ok {
				n++
			}
		}
	}
	return n
}
