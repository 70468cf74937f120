package condense

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
)

// mostTerms limits what one box folds. Beyond it an operand gets its own box, which also ends any cycle.
const mostTerms = 200

// inputCollector collects the inputs of one box, through all that is folded into it.
type inputCollector struct {
	*Graph
	box   *Box
	terms int
	// passed holds the nodes through which memory has been followed.
	passed map[int32]bool
}

// route is what the edges from a box up to one of its inputs have in common.
type route struct {
	change ir.Change
	back   bool
	// moved is set past an input that a difference took from a node that remains, and so is none of its operands.
	moved bool
}

func (g *Graph) takeInputs(box *Box) {
	if len(box.Predicates) > 0 {
		return // the chain is read as one fact, and what only it uses is left out
	}
	c := inputCollector{Graph: g, box: box, passed: map[int32]bool{}}
	box.Operands = c.inputsOf(box.Node, route{})
}

// mergeOf returns a Phi's Merge, or ir.Unknown.
func (g *Graph) mergeOf(node int32) int32 {
	if g.Nodes[node].Role == ir.Phi {
		for _, e := range g.Nodes[node].In {
			if edge := g.Edges[e]; edge.Slot == 0 && !g.IsMoved(e) {
				return edge.From
			}
		}
	}
	return ir.Unknown
}

// inputsOf links a node's inputs to the box, and returns those that are values.
func (c *inputCollector) inputsOf(node int32, before route) (terms []Term) {
	// A box that was removed has the operands that it had then, through nodes that have since taken others too.
	own, remains := node == c.box.Node, c.NodeChange(c.box.Node) != ir.Removed
	for _, e := range c.Nodes[node].In {
		edge := c.Edges[e]
		from, kept := &c.Nodes[edge.From], c.opts.Kept[edge.From]
		r, exists := route{back: before.back || c.Back[e], moved: before.moved || c.IsMoved(e) && remains}, false
		r.change, exists = combinedChange(before.change, c.EdgeChange(e))
		switch isState := edge.State || from.Part == ir.State; {
		case !exists, c.Control[e], edge.From == node, !kept && (from.Filler || isState && !c.opts.Kept[node]):
		case edge.Kind == ir.ValueEdge || isState:
			if found := c.value(edge.From, r); !r.moved {
				terms = append(terms, found...)
			}
		case edge.Kind != ir.ControlEdge:
			c.memory(edge.From, edge.Kind, r)
		case own && c.Holder[edge.From] != ir.Unknown && (c.box.Merge == ir.Unknown || c.opts.Kept[node]):
			c.link(c.Holder[edge.From], ir.ControlEdge, r)
		}
	}
	return terms
}

// producer returns the node on a path whose box holds a node or yields it as a result, or ir.Unknown.
func (c *inputCollector) producer(node int32) int32 {
	if n := &c.Nodes[node]; n.Role == ir.Projection && !c.onPath[node] && len(n.In) > 0 {
		if source := c.Edges[n.In[len(n.In)-1]].From; c.onPath[source] && c.Holder[source] != ir.Unknown {
			c.hold(c.Boxes[c.Holder[source]], node)
			node = source
		}
	}
	if !c.onPath[node] {
		return ir.Unknown
	}
	return c.Holder[node]
}

// isBridged reports whether a node's inputs take its place. A Phi's do if its Merge has a single path.
func (c *inputCollector) isBridged(node int32) bool {
	merge := c.mergeOf(node)
	return c.Nodes[node].Part == ir.Link || merge != ir.Unknown && len(c.in[merge]) == 1
}

// value returns what stands for a node among the box's operands.
func (c *inputCollector) value(node int32, r route) []Term {
	n := &c.Nodes[node]
	if c.terms++; c.Boxes[node] == nil {
		switch source := c.producer(node); {
		case n.Role == ir.Constant, n.Role == ir.Parameter:
			return []Term{{Node: node, Folded: true}}
		case source != ir.Unknown:
			node = source
		case c.onPath[node]:
			return nil
		case c.terms > mostTerms:
		case c.isBridged(node):
			c.hold(c.box, node)
			return c.inputsOf(node, r)
		case n.Part == ir.Operand:
			c.hold(c.box, node)
			return []Term{{Node: node, Folded: true, Inner: c.inputsOf(node, r)}}
		}
	}
	c.addBox(node)
	c.link(node, ir.ValueEdge, r)
	return []Term{{Node: node, Back: r.back}}
}

// memory links the box to the nodes that last wrote a state of memory.
func (c *inputCollector) memory(node int32, kind ir.EdgeKind, r route) {
	if c.passed[node] {
		return
	}
	c.passed[node] = true
	n, merge := &c.Nodes[node], c.mergeOf(node)
	if c.Boxes[node] == nil {
		switch source := c.producer(node); {
		case n.Role == ir.Parameter, n.Role == ir.Constant:
			return
		case source != ir.Unknown:
			node = source
		case c.onPath[node]:
			return
		case c.isBridged(node), n.Role == ir.Projection, merge != ir.Unknown && c.Boxes[merge] == nil:
			c.hold(c.box, node)
			c.memoryInto(node, r)
			return
		case merge != ir.Unknown:
			if c.Holder[node] == ir.Unknown {
				at := inputCollector{Graph: c.Graph, box: c.Boxes[merge], passed: map[int32]bool{node: true}}
				at.hold(at.box, node)
				at.memoryInto(node, route{})
			}
			node = merge
		}
	}
	c.addBox(node)
	// The path already says in which order its own nodes come.
	if !c.box.OnPath || !c.onPath[node] {
		c.link(node, kind, r)
	}
}

// memoryInto follows the states of memory that a folded node joins or passes on.
func (c *inputCollector) memoryInto(node int32, before route) {
	for _, e := range c.Nodes[node].In {
		edge := c.Edges[e]
		change, exists := combinedChange(before.change, c.EdgeChange(e))
		if exists && edge.Kind != ir.ControlEdge && !c.Nodes[edge.From].Filler {
			c.memory(edge.From, ir.MemoryEdge, route{change: change, back: before.back || c.Back[e]})
		}
	}
}

// link adds a link to the box, once. If a difference both removed and added it, only folded nodes have changed.
func (c *inputCollector) link(from int32, kind ir.EdgeKind, r route) {
	link := Link{From: from, To: c.box.Node, Kind: kind, Back: r.back || c.Nodes[from].IsRoot()} // the root follows every exit
	switch {
	case from == c.box.Node:
	case !c.linked[link]:
		c.linked[link] = true
		link.Change = r.change
		c.Links = append(c.Links, link)
	case c.changes != nil:
		i := slices.IndexFunc(c.Links, func(l Link) bool { l.Change = ir.Unchanged; return l == link })
		if c.Links[i].Change != r.change {
			c.Links[i].Change = ir.Unchanged
		}
	}
}
