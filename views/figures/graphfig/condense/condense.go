// Package condense reduces a compiler's graph to the boxes that are worth drawing, and gathers those into loops and
// inlined methods. It goes by what the reader says of each node and edge, and knows no compiler's names. It is part of
// the Hotlens program, not of its public interface.
package condense

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
)

// Graph is a graph in which most nodes have been folded into the boxes of others. Nodes keep their places.
type Graph struct {
	*Paths
	// Boxes has an entry for each node, which is nil unless the node has a box.
	Boxes []*Box
	Links []Link
	// Holder is the node whose box stands for each node, or ir.Unknown. Of several that share it, it is the first.
	Holder []int32

	opts Options
	dead ir.NodeSet
	// linked holds the Links that have been made, without their labels.
	linked map[Link]bool
	work   []int32
}

// Options says what to keep from folding. Any of its sets can be nil.
type Options struct {
	// Unfolded holds the nodes whose boxes give up all that they hold.
	Unfolded ir.NodeSet
	// Wanted holds the nodes that must be seen. Whatever holds one is unfolded.
	Wanted ir.NodeSet
	// Hidden holds the nodes that get no box. A path of control goes on past one, unless paths merge at it.
	Hidden ir.NodeSet
	// Kept holds the nodes that get a box and show all their inputs. Those that the first two stand for are added.
	Kept ir.NodeSet
}

// Box is a node with all that is folded into it.
type Box struct {
	Node int32
	// OnPath is set if control flows through the node.
	OnPath bool
	// Operands is its values, in the order of their slots.
	Operands []Term
	// Predicates lists the chain that the box stands for, if that has more than one.
	Predicates []int32
	Badges     []Badge
	// Merge is where a Phi's paths meet, or ir.Unknown.
	Merge int32
	// Members is the other nodes that it stands for, without its badges' and without constants and parameters.
	Members []int32
}

// Badge is a way out of a box that only leads to a trap or a throw.
type Badge struct {
	// Exit is the trap or else the exit, and Outcome the name of the branch to it.
	Exit    int32
	Outcome string
	// Members is the nodes on the way, and those after.
	Members []int32
	Change  ir.Change
}

// Term is an operand as a label shows it: a node that has a box, a constant, a parameter, or an expression.
type Term struct {
	Node int32
	// Folded is set unless Node has a box. Inner is then its own operands.
	Folded bool
	Inner  []Term
	// Back is set for what a loop's Phi takes from the trip before.
	Back bool
}

// Link is an edge between two boxes, which can stand for a run of the graph's edges.
type Link struct {
	From, To int32
	Kind     ir.EdgeKind
	// Control tells the flow of control from a pin.
	Control, Back, Likely bool
	Change                ir.Change
	// Outcome and Probability are those of the branch that it leaves.
	Outcome     string
	Probability float32
	// Frequency estimates how often control takes it in a call.
	Frequency float64
}

// Condense folds a graph.
func (p *Paths) Condense(opts Options) *Graph {
	if opts.Kept == nil {
		opts.Kept = make(ir.NodeSet, len(p.Nodes))
	}
	g := p.fold(opts)
	opts.Kept = slices.Clone(opts.Kept)
	unseen := p.changes != nil && !g.holdsAChange() // the picture would say that nothing changed
	for node := range int32(len(p.Nodes)) {
		if has(opts.Unfolded, node) || has(opts.Wanted, node) && !g.shows(node) {
			g.unfold(node, opts.Kept)
		}
		opts.Kept[node] = opts.Kept[node] || unseen && p.NodeChange(node) != ir.Unchanged
	}
	if !slices.Equal(opts.Kept, g.opts.Kept) {
		return p.fold(opts)
	}
	return g
}

func (g *Graph) holdsAChange() bool {
	for node, holder := range g.Holder {
		if holder != ir.Unknown && g.NodeChange(int32(node)) != ir.Unchanged {
			return true
		}
	}
	return false
}

func has(set ir.NodeSet, node int32) bool { return set != nil && set[node] }

// shows reports whether a node has a box or a badge. Several badges of one box can be drawn as one.
func (g *Graph) shows(node int32) bool {
	holder := g.Holder[node]
	return holder == node || holder != ir.Unknown && len(g.Boxes[holder].Badges) == 1 && g.Boxes[holder].Badges[0].Exit == node
}

// unfold marks a node and all else that its box holds. For a node that was left out, that is the box of a user.
func (g *Graph) unfold(node int32, kept ir.NodeSet) {
	for ; !kept[node] && g.Holder[node] == ir.Unknown; node = g.Edges[g.Nodes[node].Out[0]].To {
		n := &g.Nodes[node]
		if kept[node] = true; len(n.Out) == 0 || n.Filler || n.Role == ir.Constant || n.Role == ir.Parameter {
			return
		}
	}
	if g.Holder[node] == ir.Unknown {
		return
	}
	box := g.Boxes[g.Holder[node]]
	kept[box.Node] = true
	for _, member := range box.Members {
		kept[member] = true
	}
	for _, badge := range box.Badges {
		for _, member := range badge.Members {
			kept[member] = true
		}
	}
}

// IsUnfolded reports whether a node has a box because that was asked for.
func (g *Graph) IsUnfolded(node int32) bool { return g.opts.Kept[node] }

func (p *Paths) fold(opts Options) *Graph {
	g := &Graph{
		Paths: p, opts: opts, dead: p.deadEnds(opts.Kept), linked: map[Link]bool{},
		Boxes: make([]*Box, len(p.Nodes)), Holder: slices.Repeat([]int32{ir.Unknown}, len(p.Nodes)),
	}
	for _, node := range p.order {
		g.place(node)
	}
	for _, node := range p.order {
		if g.Boxes[node] != nil {
			g.leave(node, Link{From: node, Kind: ir.ControlEdge, Control: true})
		}
	}
	for node := range int32(len(p.Nodes)) {
		// A floating guard has no user, nor has a node that a phase has only just made, and a store's can be a trap.
		n := &p.Nodes[node]
		isStore := n.Category == ir.Memory && n.Role == ir.Operation && n.Part == ir.NoPart
		if !p.onPath[node] && (opts.Kept[node] || n.Part == ir.Guard || isStore || len(n.Out) == 0 && p.NodeChange(node) == ir.Added && n.Role != ir.Projection) {
			g.addBox(node)
		}
	}
	for i := 0; i < len(g.work); i++ {
		g.takeInputs(g.Boxes[g.work[i]])
	}
	return g
}

func (g *Graph) addBox(node int32) {
	if g.Boxes[node] != nil {
		return
	}
	box := &Box{Node: node, OnPath: g.onPath[node], Merge: ir.Unknown}
	if n := &g.Nodes[node]; n.Part == ir.Guard {
		box.Badges = []Badge{{Exit: node, Change: g.NodeChange(node)}}
	} else if merge := g.mergeOf(node); merge != ir.Unknown && g.Boxes[merge] != nil {
		box.Merge = merge
	}
	g.Boxes[node], g.Holder[node], g.work = box, node, append(g.work, node)
}

func (g *Graph) hold(box *Box, node int32) {
	if g.Holder[node] == ir.Unknown {
		g.Holder[node] = box.Node
	}
	if !slices.Contains(box.Members, node) {
		box.Members = append(box.Members, node)
	}
}

// place gives a node on a path its box, or puts it in the box before it.
func (g *Graph) place(node int32) {
	if g.dead[node] {
		return
	}
	n, before := &g.Nodes[node], int32(ir.Unknown)
	if in := slices.DeleteFunc(slices.Clone(g.in[node]), g.IsMoved); len(in) == 1 && !g.opts.Kept[node] {
		before = g.Holder[g.Edges[in[0]].From]
	}
	switch {
	case before == ir.Unknown:
		g.addBox(node)
	case n.Role == ir.Projection, n.Role == ir.Merge, n.Part == ir.Link, has(g.opts.Hidden, node):
		g.hold(g.Boxes[before], node)
	case g.isChainedPredicate(before) && g.isChainedPredicate(node) && g.NodeChange(before) == g.NodeChange(node):
		box := g.Boxes[before]
		if len(box.Predicates) == 0 {
			box.Predicates = []int32{before}
		}
		box.Predicates = append(box.Predicates, node)
		g.hold(box, node)
	default:
		g.addBox(node)
	}
}

// isChainedPredicate reports whether a node is a predicate with one way on.
func (g *Graph) isChainedPredicate(node int32) bool {
	ways := 0
	for _, e := range g.out[node] {
		if !g.dead[g.Edges[e].To] && !g.IsMoved(e) {
			ways++
		}
	}
	return g.Nodes[node].Part == ir.Predicate && ways == 1 && !g.opts.Kept[node]
}

// leave follows the flow of control from a node that has no box of its own, or from the link's start, to the next
// boxes and to dead ends.
func (g *Graph) leave(node int32, before Link) {
	box := g.Boxes[before.From]
	for _, e := range g.out[node] {
		edge, link, exists := g.Edges[e], before, false
		link.To, link.Back, link.Likely, link.Frequency = edge.To, g.Back[e], g.Likely[e], g.edgeFrequency(e)
		if len(box.Predicates) == 0 && (edge.Name != "" || edge.Probability > 0) && len(g.out[node]) > 1 {
			link.Outcome, link.Probability = edge.Name, edge.Probability
		}
		switch link.Change, exists = combinedChange(before.Change, g.EdgeChange(e)); {
		case !exists:
		case g.dead[edge.To]:
			g.addBadge(box, link)
		case g.Boxes[edge.To] != nil:
			link.Likely = link.Likely && link.Change != ir.Removed
			g.Links = append(g.Links, link)
		case g.rank[edge.To] > g.rank[node]:
			g.leave(edge.To, link)
		}
	}
}

// combinedChange returns the change of a run of edges from those of its parts. No graph has a run with a part that was added
// and one that was removed.
func combinedChange(a, b ir.Change) (change ir.Change, exists bool) {
	return cmp.Or(a, b), a == ir.Unchanged || b == ir.Unchanged || a == b
}

func (g *Graph) addBadge(box *Box, link Link) {
	badge := Badge{Exit: ir.Unknown, Outcome: link.Outcome, Change: link.Change}
	for node := link.To; ; {
		if badge.Members = append(badge.Members, node); g.Holder[node] == ir.Unknown {
			g.Holder[node] = box.Node
		}
		out := g.out[node]
		if badge.Exit == ir.Unknown && (g.Nodes[node].Part == ir.Trap || len(out) == 0) {
			badge.Exit = node
		}
		if len(out) == 0 {
			break
		}
		node = g.Edges[out[max(0, slices.IndexFunc(out, func(e int32) bool { return g.EdgeChange(e) != ir.Removed }))]].To
	}
	badge.Change = cmp.Or(badge.Change, g.NodeChange(badge.Exit))
	same := slices.IndexFunc(box.Badges, func(b Badge) bool {
		return b.Exit == badge.Exit && b.Outcome == badge.Outcome && b.Change != badge.Change
	})
	if same >= 0 { // only the way there differs
		box.Badges[same].Change, box.Badges[same].Members = ir.Changed, append(box.Badges[same].Members, badge.Members...)
		return
	}
	box.Badges = append(box.Badges, badge)
}
