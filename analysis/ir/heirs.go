package ir

import (
	"slices"
	"strconv"
	"strings"
)

// This file finds which nodes were made from which, and which took another's place.

func (p *passage) isLowered(g *Graph) bool {
	return p.LoweredFromProperty != "" && len(g.Find(func(n *Node) bool { return n.Property(p.LoweredFromProperty) != "" })) > 0
}

// linkOrigins gives the new nodes their Origin. For each node of the earlier graph it returns those of the later one
// that have come to name it as their direct origin.
func (p *passage) linkOrigins() map[int32][]int32 {
	heirs := map[int32][]int32{}
	if p.phase == 0 || p.byLikeness {
		return heirs
	}
	property, renumbered := p.OriginProperty, false
	if p.lowers {
		property = p.LoweredFromProperty
	} else {
		for b, a := range p.forward {
			renumbered = renumbered || a != Unknown && p.before.Nodes[b].Idx != p.after.Nodes[a].Idx
		}
	}
	for a := range int32(len(p.after.Nodes)) {
		n, life := &p.after.Nodes[a], p.is[a]
		isNew := p.isNew(a)
		if b := p.backward[a]; !isNew && (b == Unknown || p.before.Nodes[b].Property(property) != "") {
			continue
		}
		if n.role() == Constant {
			continue // it is shared, and after matching C2 prints another node's number for it
		}
		// The list goes on to the origin's origin, which serves where that was never printed.
		for step, entry := range strings.Split(n.Property(property), ",") {
			origin, b := p.resolve(entry, n, renumbered)
			if origin == nil {
				continue
			}
			if step == 0 && b != Unknown {
				heirs[b] = append(heirs[b], a)
			}
			if isNew && origin != life {
				if life.Origin = origin; origin.NameIn(p.phase).Name == n.Name {
					origin.Clones = append(origin.Clones, life)
				}
			}
			break
		}
	}
	return heirs
}

// resolve returns the life of an origin such as "91", or "[91]" for a dead one, and its place in the earlier graph if
// it is there. A dead node keeps its idx through a renumbering, so across one only a node that is like n counts.
func (p *passage) resolve(entry string, n *Node, renumbered bool) (life *Life, before int32) {
	idx, err := strconv.Atoi(strings.Trim(entry, "[] "))
	if err != nil {
		return nil, Unknown
	}
	find := func(g *Graph) int32 {
		i, found := slices.BinarySearchFunc(g.Nodes, idx, func(n Node, idx int) int { return n.Idx - idx })
		if !found || renumbered && (g.Nodes[i].Name != n.Name || len(n.Frames) == 0 || !slices.Equal(g.Nodes[i].Frames, n.Frames)) {
			return Unknown
		}
		return int32(i)
	}
	b, a := find(p.before), int32(Unknown)
	if !p.lowers && !strings.HasPrefix(entry, "[") {
		a = find(p.after)
	}
	switch {
	case a != Unknown:
		return p.is[a], p.backward[a]
	case b != Unknown && (!renumbered || p.forward[b] == Unknown):
		return p.was[b], b
	}
	return nil, Unknown
}

// successorAtUsers returns the node that all of a vanished node's remaining users take in its slots, or Unknown.
func (p *passage) successorAtUsers(b int32) int32 {
	successor := int32(Unknown)
	for _, e := range p.before.Nodes[b].Out {
		edge := p.before.Edges[e]
		user := p.forward[edge.To]
		// What precedes an operation on the path of control hasn't replaced it.
		if user == Unknown || edge.ControlInput && p.before.Nodes[b].role() == Operation && p.after.Nodes[user].role() != Projection {
			continue
		}
		now := p.after.input(user, edge.Slot)
		if now == Unknown || p.after.Nodes[now].IsTop() {
			continue // that use has died
		}
		if successor != Unknown && now != successor || !p.onlyRewired(edge, now) {
			return Unknown
		}
		successor = now
	}
	return successor
}

// onlyRewired reports whether the slot of an earlier edge means the same now that another node is in it. It doesn't if
// the user has shuffled its inputs, or was itself rewritten, as from (x+1)+2 to x+3.
func (p *passage) onlyRewired(edge Edge, now int32) bool {
	old, user := &p.before.Nodes[edge.To], p.forward[edge.To]
	if old.Name != p.after.Nodes[user].Name || old.IsRoot() {
		return false
	}
	computes := old.Category == Data && old.role() == Operation
	for _, e := range old.In {
		other := p.before.Edges[e]
		kept := p.forward[other.From]
		if other.From != edge.From && (kept == now || computes && other.Kind == ValueEdge) && p.after.input(user, other.Slot) != kept {
			return false
		}
	}
	return true
}

func (n *Node) isTest() bool { return n.Part == Branch || n.Part == Predicate || n.Part == Guard }

// condition returns the value that a branch or a guard tests, or Unknown for a constant or another kind of node.
func (g *Graph) condition(node int32) int32 {
	for _, e := range g.Nodes[node].In {
		if edge := g.Edges[e]; g.Nodes[node].isTest() && edge.Kind == ValueEdge && !edge.State && g.Nodes[edge.From].role() != Constant {
			return edge.From
		}
	}
	return Unknown
}

// sameTests returns the new branches and guards that test what a vanished one did.
func (p *passage) sameTests(b int32) (found []int32) {
	condition := p.before.condition(b)
	if condition == Unknown || p.forward[condition] == Unknown {
		return nil
	}
	for _, e := range p.after.Nodes[p.forward[condition]].Out {
		if user := p.after.Edges[e].To; p.isNew(user) && p.after.condition(user) == p.forward[condition] {
			found = append(found, user)
		}
	}
	return slices.Compact(found)
}

func (p *passage) isNew(a int32) bool { return p.is[a].Events[0].Phase == p.phase }

// absorbers returns the remaining nodes that used a value, at once or through other values that have vanished.
func (p *passage) absorbers(b int32) (found []int32) {
	seen := map[int32]bool{b: true}
	for work := []int32{b}; len(work) > 0; work = work[1:] {
		if n := &p.before.Nodes[work[0]]; n.Category != Data {
			continue
		}
		for _, e := range p.before.Nodes[work[0]].Out {
			switch user := p.before.Edges[e].To; {
			case seen[user]:
			case p.forward[user] != Unknown:
				seen[user], found = true, append(found, p.forward[user])
			default:
				seen[user], work = true, append(work, user)
			}
		}
	}
	return found
}

// sortOf is the same for operations that could do each other's work, and is empty for nodes that do none.
func sortOf(n *Node) string {
	switch {
	case n.role() != Operation || n.Part == Link || n.Part == State:
		return ""
	case n.Category == Mixed || n.Part == Guard:
		return Control.String()
	}
	return n.Category.String()
}

// fromSameBytecode returns the new operations that are of a vanished one's sort and bytecode, other than its clones.
func (p *passage) fromSameBytecode(b int32) []*Life {
	key := func(n, located *Node) string {
		if sortOf(n) == "" || len(located.Frames) == 0 {
			return ""
		}
		return sortOf(n) + " " + chainOf(located)
	}
	if p.newcomers == nil {
		p.newcomers = map[string][]*Life{}
		for a := range int32(len(p.after.Nodes)) {
			// A branch that was made anew can have no position or a wrong one, while its outcomes keep theirs.
			node := a
			if of := p.after.input(a, 0); p.after.Nodes[a].role() == Projection && of != Unknown {
				node = of
			}
			if life := p.is[node]; p.isNew(node) {
				if k := key(&p.after.Nodes[node], &p.after.Nodes[a]); k != "" && !slices.Contains(p.newcomers[k], life) {
					p.newcomers[k] = append(p.newcomers[k], life)
				}
			}
		}
	}
	n := &p.before.Nodes[b]
	return slices.DeleteFunc(slices.Clone(p.newcomers[key(n, n)]), func(l *Life) bool { return slices.Contains(p.was[b].Clones, l) })
}
