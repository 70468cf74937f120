package ir

import "slices"

// scheduler places the nodes that have no block, after Click's global code motion: below their inputs, above their
// users, out of as many loops as that allows, and otherwise as late as can be.
type scheduler struct {
	*Graph
	flow *Flow
	// early is the first block that has all of a node's inputs, and place is the one chosen.
	early, place     []int32
	hasEarly, placed NodeSet
}

// schedule returns the block of each node, or Unknown for the root, top and unused constants.
func (g *Graph) schedule(f *Flow) []int32 {
	n := len(g.Nodes)
	s := &scheduler{g, f, slices.Clone(f.BlockOf), slices.Clone(f.BlockOf), make(NodeSet, n), make(NodeSet, n)}
	for i := range int32(n) {
		node := &g.Nodes[i]
		if s.place[i] == Unknown && node.role() == Phi {
			if merge := g.input(i, 0); merge != Unknown {
				s.early[i], s.place[i] = f.BlockOf[merge], f.BlockOf[merge]
			}
		}
		s.placed[i] = s.place[i] != Unknown || node.IsRoot() || node.IsTop() || len(f.Blocks) == 0
		s.hasEarly[i] = s.placed[i]
	}
	for i := range int32(n) {
		s.findEarly(i)
	}
	for i := range int32(n) {
		s.findPlace(i)
	}
	for i := range int32(n) {
		if of := s.projected(i); of != Unknown {
			s.place[i] = s.place[of]
		}
	}
	return s.place
}

// input returns the node in a slot, or Unknown.
func (g *Graph) input(node, slot int32) int32 {
	in := g.Nodes[node].In
	i, _ := slices.BinarySearchFunc(in, slot, func(e, slot int32) int { return int(g.Edges[e].Slot - slot) })
	for ; i < len(in) && g.Edges[in[i]].Slot == slot; i++ {
		if g.follows(in[i]) {
			return g.Edges[in[i]].From
		}
	}
	return Unknown
}

// projected returns the node that an unplaced projection has to stay with, or Unknown.
func (s *scheduler) projected(node int32) int32 {
	if role := s.Nodes[node].role(); s.flow.BlockOf[node] == Unknown && (role == Projection || role == Parameter) {
		return s.input(node, 0)
	}
	return Unknown
}

func (s *scheduler) findEarly(node int32) int32 {
	if !s.hasEarly[node] {
		s.hasEarly[node] = true
		for _, e := range s.Nodes[node].In {
			if !s.follows(e) {
				continue
			}
			depth := s.flow.tree.Depth
			if b := s.findEarly(s.Edges[e].From); b != Unknown && (s.early[node] == Unknown || depth[b] > depth[s.early[node]]) {
				s.early[node] = b
			}
		}
	}
	return s.early[node]
}

// findPlace returns a node's block. For a projection that is only how late its input may be.
func (s *scheduler) findPlace(node int32) int32 {
	if s.placed[node] {
		return s.place[node]
	}
	s.placed[node] = true
	t, early := s.flow.tree, s.early[node]
	if early == Unknown {
		early = t.Order[0]
	}
	late := int32(Unknown)
	for _, e := range s.Nodes[node].Out {
		if !s.follows(e) {
			continue
		}
		// A use that the inputs don't dominate is in dead or half-built code.
		switch use := s.useOf(s.Edges[e]); {
		case use == Unknown || !t.Dominates(early, use):
		case late == Unknown:
			late = use
		default:
			late = t.Common(late, use)
		}
	}
	switch n := &s.Nodes[node]; {
	case s.projected(node) != Unknown:
		s.place[node] = late
	case n.role() == Parameter:
		s.place[node] = early
	case late == Unknown || s.touchesMemory(n) || n.Part == Guard: // a guard checks where it is pinned, used or not
		s.place[node] = s.early[node]
	default:
		s.place[node] = s.hoist(early, late)
	}
	return s.place[node]
}

// touchesMemory reports whether a node reads or writes memory, and doesn't only merge its states. Such a node stays
// early, since later it could pass a store to the same place.
func (s *scheduler) touchesMemory(n *Node) bool {
	has := func(kind EdgeKind) bool {
		return slices.ContainsFunc(n.In, func(e int32) bool { return s.Edges[e].Kind == kind })
	}
	return has(MemoryEdge) && (n.Category != Memory || has(ControlEdge))
}

// useOf returns the block in which an edge's value is needed: for a Phi, the one that the value's path comes from.
func (s *scheduler) useOf(e Edge) int32 {
	if s.Nodes[e.To].role() == Phi {
		if merge := s.input(e.To, 0); merge != Unknown {
			if path := s.input(merge, e.Slot); path != Unknown {
				return s.flow.BlockOf[path]
			}
			return Unknown
		}
	}
	return s.findPlace(e.To)
}

// hoist returns the last of the blocks from early down to late that is in the fewest loops.
func (s *scheduler) hoist(early, late int32) int32 {
	f, best := s.flow, late
	for b := late; b != early && f.loopDepth(best) > 0; {
		if b = f.tree.Idom[b]; f.loopDepth(b) < f.loopDepth(best) {
			best = b
		}
	}
	return best
}

// fillBlocks adds the placed nodes to blocks that hold only their control nodes.
func (g *Graph) fillBlocks(blocks []Block, places []int32) {
	listed, others := make(NodeSet, len(g.Nodes)), make([][]int32, len(blocks))
	for _, block := range blocks {
		for _, node := range block.Nodes {
			listed[node] = true
		}
	}
	for node, b := range places {
		if b != Unknown && !listed[node] {
			others[b] = append(others[b], int32(node))
		}
	}
	var list []int32
	var add func(node, b int32)
	// put lists a node and what belongs right after it.
	put := func(node, b int32) {
		list = append(list, node)
		for _, e := range g.Nodes[node].Out {
			edge := g.Edges[e]
			if role := g.Nodes[edge.To].role(); edge.Slot == 0 && (role == Phi || role == Projection || role == Parameter) {
				add(edge.To, b)
			}
		}
	}
	addInputs := func(node, b int32) {
		for _, e := range g.Nodes[node].In {
			if g.Nodes[node].role() != Phi && g.follows(e) {
				add(g.Edges[e].From, b)
			}
		}
	}
	add = func(node, b int32) {
		if !listed[node] && places[node] == b {
			listed[node] = true
			addInputs(node, b)
			put(node, b)
		}
	}
	for b := range int32(len(blocks)) {
		control := blocks[b].Nodes
		list = make([]int32, 0, len(control)+len(others[b]))
		addRest := func() {
			for _, node := range others[b] {
				add(node, b)
			}
		}
		for i, node := range control {
			jumps := g.Nodes[node].Part == Link && g.Nodes[node].role() == Operation
			if i > 0 && i == len(control)-1 && (jumps || len(blocks[b].Successors) != 1) {
				addRest() // a branch, a jump or an exit stays last
			}
			if i > 0 {
				addInputs(node, b)
			}
			put(node, b)
		}
		addRest()
		blocks[b].Nodes = list
	}
}
