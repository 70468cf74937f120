package ir

import (
	"slices"
	"strconv"
	"strings"
)

// This file finds which nodes were made from which, and which took another's place.

func (t *transition) isLowered(g *Graph) bool {
	return t.LoweredFromProperty != "" && len(g.Find(func(n *Node) bool { return n.Property(t.LoweredFromProperty) != "" })) > 0
}

// linkOrigins gives the new nodes their Origin. For each node of the earlier graph it returns those of the later one
// that have come to name it as their direct origin.
func (t *transition) linkOrigins() map[int32][]int32 {
	heirs := map[int32][]int32{}
	if t.phase == 0 || t.byLikeness {
		return heirs
	}
	property, renumbered := t.OriginProperty, false
	if t.lowers {
		property = t.LoweredFromProperty
	} else {
		for b, a := range t.forward {
			renumbered = renumbered || a != Unknown && t.before.Nodes[b].Idx != t.after.Nodes[a].Idx
		}
	}
	for a := range int32(len(t.after.Nodes)) {
		n, life := &t.after.Nodes[a], t.is[a]
		isNew := t.isNew(a)
		if b := t.backward[a]; !isNew && (b == Unknown || t.before.Nodes[b].Property(property) != "") {
			continue
		}
		if n.role() == Constant {
			continue // it is shared, and after matching C2 prints another node's number for it
		}
		// The list goes on to the origin's origin, which serves where that was never printed.
		for step, entry := range strings.Split(n.Property(property), ",") {
			origin, b := t.resolve(entry, n, renumbered)
			if origin == nil {
				continue
			}
			if step == 0 && b != Unknown {
				heirs[b] = append(heirs[b], a)
			}
			if isNew && origin != life {
				if life.Origin = origin; origin.NameIn(t.phase).Name == n.Name {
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
func (t *transition) resolve(entry string, n *Node, renumbered bool) (life *Life, before int32) {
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
	b, a := find(t.before), int32(Unknown)
	if !t.lowers && !strings.HasPrefix(entry, "[") {
		a = find(t.after)
	}
	switch {
	case a != Unknown:
		return t.is[a], t.backward[a]
	case b != Unknown && (!renumbered || t.forward[b] == Unknown):
		return t.was[b], b
	}
	return nil, Unknown
}

// successorAtUsers returns the node that all of a vanished node's remaining users take in its slots, or Unknown.
func (t *transition) successorAtUsers(b int32) int32 {
	successor := int32(Unknown)
	for _, e := range t.before.Nodes[b].Out {
		edge := t.before.Edges[e]
		user := t.forward[edge.To]
		// What precedes an operation on the path of control hasn't replaced it.
		if user == Unknown || edge.ControlInput && t.before.Nodes[b].role() == Operation && t.after.Nodes[user].role() != Projection {
			continue
		}
		now := t.after.input(user, edge.Slot)
		if now == Unknown || t.after.Nodes[now].IsTop() {
			continue // that use has died
		}
		if successor != Unknown && now != successor || !t.onlyRewired(edge, now) {
			return Unknown
		}
		successor = now
	}
	return successor
}

// onlyRewired reports whether the slot of an earlier edge means the same now that another node is in it. It doesn't if
// the user has shuffled its inputs, or was itself rewritten, as from (x+1)+2 to x+3.
func (t *transition) onlyRewired(edge Edge, now int32) bool {
	old, user := &t.before.Nodes[edge.To], t.forward[edge.To]
	if old.Name != t.after.Nodes[user].Name || old.IsRoot() {
		return false
	}
	computes := old.Category == Data && old.role() == Operation
	for _, e := range old.In {
		other := t.before.Edges[e]
		kept := t.forward[other.From]
		if other.From != edge.From && (kept == now || computes && other.Kind == ValueEdge) && t.after.input(user, other.Slot) != kept {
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
func (t *transition) sameTests(b int32) (found []int32) {
	condition := t.before.condition(b)
	if condition == Unknown || t.forward[condition] == Unknown {
		return nil
	}
	for _, e := range t.after.Nodes[t.forward[condition]].Out {
		if user := t.after.Edges[e].To; t.isNew(user) && t.after.condition(user) == t.forward[condition] {
			found = append(found, user)
		}
	}
	return slices.Compact(found)
}

func (t *transition) isNew(a int32) bool { return t.is[a].Events[0].Phase == t.phase }

// absorbers returns the remaining nodes that used a value, at once or through other values that have vanished.
func (t *transition) absorbers(b int32) (found []int32) {
	seen := map[int32]bool{b: true}
	for work := []int32{b}; len(work) > 0; work = work[1:] {
		if n := &t.before.Nodes[work[0]]; n.Category != Data {
			continue
		}
		for _, e := range t.before.Nodes[work[0]].Out {
			switch user := t.before.Edges[e].To; {
			case seen[user]:
			case t.forward[user] != Unknown:
				seen[user], found = true, append(found, t.forward[user])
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
func (t *transition) fromSameBytecode(b int32) []*Life {
	key := func(n, located *Node) string {
		if sortOf(n) == "" || len(located.Frames) == 0 {
			return ""
		}
		return sortOf(n) + " " + chainOf(located)
	}
	if t.newcomers == nil {
		t.newcomers = map[string][]*Life{}
		for a := range int32(len(t.after.Nodes)) {
			// A branch that was made anew can have no position or a wrong one, while its outcomes keep theirs.
			node := a
			if of := t.after.input(a, 0); t.after.Nodes[a].role() == Projection && of != Unknown {
				node = of
			}
			if life := t.is[node]; t.isNew(node) {
				if k := key(&t.after.Nodes[node], &t.after.Nodes[a]); k != "" && !slices.Contains(t.newcomers[k], life) {
					t.newcomers[k] = append(t.newcomers[k], life)
				}
			}
		}
	}
	n := &t.before.Nodes[b]
	return slices.DeleteFunc(slices.Clone(t.newcomers[key(n, n)]), func(l *Life) bool { return slices.Contains(t.was[b].Clones, l) })
}
