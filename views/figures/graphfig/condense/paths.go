package condense

import (
	"cmp"
	"math"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Paths is the flow of control through a graph's nodes.
type Paths struct {
	*ir.Graph
	Flow *ir.Flow
	// Control, Back and Likely say of each edge whether control flows along it, whether it closes a loop, and whether
	// it is on the likely path.
	Control, Back, Likely []bool
	// Profiled is unset if the graph has tests but no probabilities. The likely path is then only a way to arrange it.
	Profiled bool

	changes *ir.Difference
	// in and out hold each node's edges of control.
	in, out [][]int32
	// order lists the nodes on a path, each before its successors but for back edges.
	order []int32
	// current is such an order for the later graph of a difference, which its removed edges can contradict.
	current []int32
	// rank is each node's place in that order.
	rank   []int
	onPath ir.NodeSet
	// frequency estimates how often each node runs in a call, and share how much of that each edge takes.
	frequency, share []float64
}

// NewPaths follows a graph's control flow. With a difference, which may be nil, the graph is that difference's.
func NewPaths(g *ir.Graph, changes *ir.Difference) *Paths {
	n := len(g.Nodes)
	p := &Paths{
		Graph: g, Flow: g.Flow(), Control: g.ControlEdges(), Back: g.BackEdges(), Likely: make([]bool, len(g.Edges)),
		changes: changes, in: make([][]int32, n), out: make([][]int32, n), onPath: make(ir.NodeSet, n),
	}
	for i, e := range g.Edges {
		if p.Control[i] {
			p.out[e.From], p.in[e.To] = append(p.out[e.From], int32(i)), append(p.in[e.To], int32(i))
			p.onPath[e.From], p.onPath[e.To] = true, true
		}
	}
	p.order, p.current, p.rank = p.sorted(true), p.sorted(false), make([]int, n)
	for i, node := range p.order {
		p.rank[node] = i
	}
	p.estimate()
	p.markLikely()
	p.Profiled = slices.ContainsFunc(g.Edges, func(e ir.Edge) bool { return e.Probability > 0 && g.Nodes[e.From].Part == ir.Branch }) ||
		!slices.ContainsFunc(g.Nodes, func(n ir.Node) bool { return n.Part == ir.Branch }) && g.Dropped == 0
	return p
}

// WithBlockEdges returns a graph that has an edge of control for each way between blocks that the dump left out, as one
// does that lists only the nodes in its blocks.
func WithBlockEdges(g *ir.Graph) *ir.Graph {
	joined := *g
	joined.Edges, joined.Blocks = slices.Clone(g.Edges), slices.Clone(g.Blocks)
	control, root, back := g.ControlFlow(), g.RootBlock(), g.BlockBackEdges()
	for b, block := range g.Blocks {
		joined.Blocks[b].Nodes = slices.Clone(block.Nodes)
		last := int32(ir.Unknown)
		for _, node := range block.Nodes {
			if n := &g.Nodes[node]; control[node] || n.IsRegion() || n.Category == ir.Control && len(n.In) > 0 {
				last = node
			}
		}
		for _, successor := range block.Successors {
			nodes := g.Blocks[successor].Nodes
			if last == ir.Unknown || int32(b) == root || len(nodes) == 0 || !g.Nodes[nodes[0]].IsRegion() {
				continue
			}
			if !slices.ContainsFunc(g.Nodes[nodes[0]].In, func(e int32) bool {
				from := &g.Nodes[g.Edges[e].From]
				return g.Edges[e].ControlInput && (from.Block == b || from.Block == ir.Unknown)
			}) {
				edge := ir.Edge{From: last, To: nodes[0], Slot: math.MaxInt32, Kind: ir.ControlEdge, ControlInput: true}
				if back[[2]int32{int32(b), successor}] && g.Nodes[edge.To].LoopKind != "" {
					edge.Slot = 2 // after the entry, which tells its Phis what comes round
				}
				joined.Edges = append(joined.Edges, edge)
			}
		}
	}
	joined.Finish(g.Dialect)
	return &joined
}

// EdgeChange returns what became of an edge, which is nothing outside a difference.
func (p *Paths) EdgeChange(e int32) ir.Change {
	if p.changes == nil {
		return ir.Unchanged
	}
	return p.changes.Edges[e]
}

// NodeChange returns what became of a node.
func (p *Paths) NodeChange(node int32) ir.Change {
	if p.changes == nil {
		return ir.Unchanged
	}
	return p.changes.Nodes[node]
}

// IsMoved reports whether a difference took an edge from a node that remains.
func (p *Paths) IsMoved(e int32) bool {
	return p.EdgeChange(e) == ir.Removed && p.NodeChange(p.Edges[e].To) != ir.Removed
}

// sorted returns a reverse postorder, with or without regard for the edges that a difference removed.
func (p *Paths) sorted(withRemoved bool) (order []int32) {
	seen := make(ir.NodeSet, len(p.Nodes))
	var visit func(node int32)
	visit = func(node int32) {
		seen[node] = true
		for _, e := range p.out[node] {
			if to := p.Edges[e].To; !seen[to] && !p.Back[e] && (withRemoved || p.EdgeChange(e) != ir.Removed) {
				visit(to)
			}
		}
		order = append(order, node)
	}
	for _, starts := range []bool{true, false} {
		for node := range int32(len(p.Nodes)) {
			if p.onPath[node] && !seen[node] && (len(p.in[node]) == 0) == starts {
				visit(node)
			}
		}
	}
	slices.Reverse(order)
	return order
}

// deadEnds returns the nodes from which control only goes on to a trap or a throw, with nothing done on the way.
func (p *Paths) deadEnds(except ir.NodeSet) ir.NodeSet {
	dead := make(ir.NodeSet, len(p.Nodes))
	for _, node := range slices.Backward(p.order) {
		n, out := &p.Nodes[node], p.out[node]
		passes := len(out) == 1 && (n.Role == ir.Projection || n.Role == ir.Merge || n.Part == ir.Link)
		dead[node] = (passes || n.Role == ir.AbruptExit || n.Part == ir.Trap) && (except == nil || !except[node]) && len(p.in[node]) > 0 &&
			!slices.ContainsFunc(out, func(e int32) bool { return !dead[p.Edges[e].To] })
	}
	return dead
}

// boundToTrap returns the nodes from which every way ends in a trap.
func (p *Paths) boundToTrap() ir.NodeSet {
	boundToTrap := make(ir.NodeSet, len(p.Nodes))
	for _, node := range slices.Backward(p.current) {
		out := lists.Filter(p.out[node], func(e int32) bool { return p.EdgeChange(e) != ir.Removed })
		boundToTrap[node] = p.Nodes[node].Part == ir.Trap || len(out) > 0 && !slices.ContainsFunc(out, func(e int32) bool { return !boundToTrap[p.Edges[e].To] })
	}
	return boundToTrap
}

// findShares splits what a branch's probabilities leave among its other edges, and gives dead ends next to none of it.
// So it does with a way that must end in a trap, whatever a shared profile says: code that traps often is thrown away.
func (p *Paths) findShares() {
	const rare, leavesLoop = 1e-6, 0.1
	dead, boundToTrap := p.deadEnds(nil), p.boundToTrap()
	p.share = make([]float64, len(p.Edges))
	for _, node := range p.order {
		left, weights := 1.0, 0.0
		traps := func(e int32) bool { return boundToTrap[p.Edges[e].To] && !boundToTrap[node] }
		credible := !slices.ContainsFunc(p.out[node], func(e int32) bool { return traps(e) && p.Edges[e].Probability > rare })
		for _, e := range p.out[node] {
			switch edge := p.Edges[e]; {
			case p.EdgeChange(e) == ir.Removed:
			case edge.Probability > 0 && credible:
				left -= float64(edge.Probability)
			case traps(e), dead[edge.To], len(p.out[edge.To]) == 0 && !p.Nodes[edge.To].IsExit(): // the latter is unused
				p.share[e] = rare
			case p.Flow.LoopOf[edge.To] != p.Flow.LoopOf[node]:
				p.share[e] = leavesLoop
			default:
				p.share[e] = 1
			}
			weights += p.share[e]
		}
		for _, e := range p.out[node] {
			if p.share[e] > 0 {
				p.share[e] *= max(left, 0) / weights
			} else if p.EdgeChange(e) != ir.Removed {
				p.share[e] = float64(p.Edges[e].Probability)
			}
		}
	}
}

// estimate spreads one call over the paths. Each loop's head multiplies it by the trips, found from the inside out.
func (p *Paths) estimate() {
	const mostTrips = 1e4
	p.findShares()
	p.frequency = make([]float64, len(p.Nodes))
	trips := slices.Repeat([]float64{1}, len(p.Nodes))
	spread := func(nodes []int32, isEntry func(node int32) bool) {
		for _, node := range nodes {
			p.frequency[node] = 0
			if isEntry(node) {
				p.frequency[node] = 1
			} else {
				p.frequency[node] = p.arriving(node, false)
			}
			p.frequency[node] *= trips[node]
		}
	}
	bodies := make([][]int32, len(p.Flow.Loops))
	for _, node := range p.current {
		for l := p.Flow.LoopOf[node]; l != ir.Unknown; l = p.Flow.Loops[l].Parent {
			bodies[l] = append(bodies[l], node)
		}
	}
	for l, body := range slices.Backward(bodies) {
		if head := p.Flow.Loops[l].Head; head != ir.Unknown {
			spread(body, func(node int32) bool { return node == head })
			trips[head] = 1 / max(1-p.arriving(head, true), 1/mostTrips)
			for _, node := range body {
				p.frequency[node] = 0
			}
		}
	}
	spread(p.current, func(node int32) bool { return len(p.in[node]) == 0 })
}

func (p *Paths) edgeFrequency(e int32) float64 { return p.frequency[p.Edges[e].From] * p.share[e] }

// arriving sums the frequencies of a node's back edges, or of its others.
func (p *Paths) arriving(node int32, back bool) (sum float64) {
	for _, e := range p.in[node] {
		if p.Back[e] == back {
			sum += p.edgeFrequency(e)
		}
	}
	return sum
}

// hottestEntry returns a node's most frequent back edge or other edge, or ir.Unknown.
func (p *Paths) hottestEntry(node int32, back bool) int32 {
	best := int32(ir.Unknown)
	for _, e := range p.in[node] {
		if p.Back[e] == back && p.EdgeChange(e) != ir.Removed && (best == ir.Unknown || p.edgeFrequency(e) > p.edgeFrequency(best)) {
			best = e
		}
	}
	return best
}

// markLikely walks up from the most frequent exit, and round each loop that is on that path or whose head runs once a
// call or more, always by the most frequent edge.
func (p *Paths) markLikely() {
	likely := make(ir.NodeSet, len(p.Nodes))
	walk := func(e, until int32) {
		for ; e != ir.Unknown; e = p.hottestEntry(p.Edges[e].From, false) {
			if p.Likely[e] = true; likely[p.Edges[e].From] || p.Edges[e].From == until {
				return
			}
			likely[p.Edges[e].From] = true
		}
	}
	// A return counts even if the profile has seen no loop end yet, and the estimate has all calls end in traps.
	rank := func(node int32) float64 {
		if p.Nodes[node].Role == ir.Return {
			return p.frequency[node] * 1e3
		}
		return p.frequency[node]
	}
	if exits := slices.DeleteFunc(slices.Clone(p.order), func(node int32) bool { return len(p.out[node]) > 0 }); len(exits) > 0 {
		walk(p.hottestEntry(slices.MaxFunc(exits, func(a, b int32) int { return cmp.Compare(rank(a), rank(b)) }), false), ir.Unknown)
	}
	for _, loop := range p.Flow.Loops {
		if head := loop.Head; head != ir.Unknown && (likely[head] || p.frequency[head] >= 1) {
			walk(p.hottestEntry(head, true), head)
		}
	}
}
