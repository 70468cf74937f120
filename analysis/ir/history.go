package ir

import (
	"context"
	"slices"
	"strconv"
)

// History is what the phases of a compilation did, and what became of each node.
type History struct {
	// Steps is parallel to the compilation's Phases.
	Steps []Step
	lives []*Life
}

// Step counts the nodes in which a phase's graph differs from the one before, as Diff does.
type Step struct {
	Added, Removed, Changed int
	// Counted is false for the first phase, and where nodes can't be told apart from those before.
	Counted bool
	// Caveat says how nodes were matched, if not by stable id.
	Caveat string
}

// Empty reports whether the phase is known to have changed nothing.
func (s Step) Empty() bool { return s.Counted && s.Added+s.Removed+s.Changed == 0 }

// Of returns the life of the node that has an ID in a phase, or nil.
func (h *History) Of(phase int, id string) *Life {
	for _, life := range h.lives {
		if life.In(phase) && life.NameIn(phase).ID == id {
			return life
		}
	}
	return nil
}

// History reads all the phases, holding two graphs at a time.
func (c *Compilation) History(ctx context.Context) (*History, error) {
	h := &historyBuilder{History: &History{}, gone: map[string]*Life{}}
	for i := range c.Phases {
		g, err := c.Phases[i].Load(ctx)
		if err != nil {
			return nil, err
		}
		h.add(g)
	}
	return h.History, nil
}

const (
	renumberedWithoutIDs = "the nodes were renumbered, and the dump has no stable ids"
	partialGraph         = "the dump holds only a part of that graph"
)

type historyBuilder struct {
	*History
	// graph is the latest one, and living is parallel to its nodes.
	graph  *Graph
	living []*Life
	// gone holds the nodes that may come back: a dump leaves out those that are briefly cut off.
	gone map[string]*Life
}

// transition matches the nodes of one phase with those of the next.
type transition struct {
	*matching
	phase int
	// was and is are parallel to the nodes of before and after. backward undoes forward.
	was, is  []*Life
	backward []int32
	// lowers is set for the transition from ideal nodes to machine nodes.
	lowers bool
	added  int
	// newcomers holds the new operations by their sort and bytecode, once it is needed.
	newcomers map[string][]*Life
}

func (h *historyBuilder) add(g *Graph) {
	before := h.graph
	if before == nil {
		before = &Graph{StableIDs: true}
	}
	m, caveat := matchNodes(before, g, true)
	if m.byLikeness {
		m.dropLookalikes()
		clear(h.gone)
	}
	t := &transition{matching: m, phase: len(h.Steps), was: h.living, is: make([]*Life, len(g.Nodes)), backward: unknowns(len(g.Nodes))}
	t.lowers = t.phase > 0 && t.isLowered(g) && !t.isLowered(before)
	step := Step{Caveat: caveat, Counted: t.phase > 0 && !m.byLikeness}
	for b, a := range m.forward {
		if a == Unknown {
			step.Removed++
			continue
		}
		t.is[a], t.backward[a] = t.was[b], int32(b)
		if changes := t.changesOf(int32(b)); len(changes) > 0 {
			step.Changed++
			t.is[a].Events = append(t.is[a].Events, Event{Kind: NodeChanged, Phase: t.phase, Changes: changes, Decided: t.decides(int32(b))})
		}
	}
	for a := range g.Nodes {
		if t.is[a] == nil {
			step.Added++
			t.is[a] = h.arrive(t, &g.Nodes[a])
		}
		t.is[a].note(t.phase, &g.Nodes[a])
	}
	t.added = step.Added
	heirs := t.linkOrigins()
	for b, a := range m.forward {
		if a == Unknown {
			t.end(int32(b), heirs[int32(b)])
			if !m.byLikeness {
				h.gone[t.identity(&before.Nodes[b])] = t.was[b]
			}
		}
	}
	if !step.Counted {
		step = Step{Caveat: caveat}
	}
	h.Steps, h.graph, h.living = append(h.Steps, step), g, t.is
}

func (t *transition) identity(n *Node) string {
	if t.before.StableIDs && t.after.StableIDs {
		return n.ID
	}
	return strconv.Itoa(n.Idx) + " " + n.Name
}

// changesOf says how a node of the earlier graph differs now. Across a renumbering most inputs can't be compared.
func (t *transition) changesOf(b int32) []PropertyChange {
	if t.byLikeness {
		return nil
	}
	return t.changes(&t.before.Nodes[b], &t.after.Nodes[t.forward[b]])
}

// decides reports whether a branch or a guard has got a constant in place of its test.
func (t *transition) decides(b int32) bool {
	return !t.lowers && t.before.condition(b) != Unknown && t.after.Nodes[t.forward[b]].isTest() && t.after.condition(t.forward[b]) == Unknown
}

// arrive returns the life of a node that the phase before lacks.
func (h *historyBuilder) arrive(t *transition, n *Node) *Life {
	if life := h.gone[t.identity(n)]; life != nil {
		delete(h.gone, t.identity(n))
		if life.Lost = ""; life.End() != nil {
			life.Events = life.Events[:len(life.Events)-1]
		}
		for phase := life.Last + 1; phase < t.phase; phase++ {
			life.Absent = append(life.Absent, phase)
		}
		return life
	}
	birth := Event{Kind: NodeBorn, Phase: t.phase}
	switch {
	case t.byLikeness:
		birth.Inferred = "it may be older, as " + renumberedWithoutIDs
	case t.before.Dropped > 0:
		birth.Inferred = "it may be older, as the dump holds only a part of the graph before"
	}
	life := &Life{Events: []Event{birth}}
	h.lives = append(h.lives, life)
	return life
}

func (l *Life) note(phase int, n *Node) {
	l.Last = phase
	called := func(from int) NodeName { return NodeName{from, n.ID, n.Idx, n.Name, n.Detail, n.Part} }
	if i := len(l.Names) - 1; i < 0 || l.Names[i] != called(l.Names[i].Phase) {
		l.Names = append(l.Names, called(phase))
	}
}

// dropLookalikes keeps only the pairs of nodes that nothing else in their graphs resembles.
func (m *matching) dropLookalikes() {
	count := map[string]int{}
	for _, g := range []*Graph{m.before, m.after} {
		for i := range g.Nodes {
			count[m.likeness(&g.Nodes[i])]++
		}
	}
	for b := range m.forward {
		if n := &m.before.Nodes[b]; count[m.likeness(n)] != 2 || len(n.Frames) == 0 {
			m.forward[b] = Unknown
		}
	}
}

// end closes the life of a node that the later graph lacks. The heirs are the nodes that the compiler says were made
// from it.
func (t *transition) end(b int32, heirs []int32) {
	life, event := t.was[b], Event{Kind: NodeReplaced, Phase: t.phase}
	switch {
	case t.byLikeness:
		life.Lost = renumberedWithoutIDs
		return
	case t.after.Dropped > 0:
		life.Lost = partialGraph
		return
	}
	successor := t.successorAtUsers(b)
	// A new node of the same name may be a clone that only outlives its original.
	by := slices.DeleteFunc(heirs, func(a int32) bool {
		return a != successor && t.backward[a] == Unknown && t.after.Nodes[a].Name == t.before.Nodes[b].Name
	})
	switch tests := t.sameTests(b); {
	case len(by) > 0:
	case len(tests) > 0 && !slices.Contains(tests, successor) && len(life.Clones) == 0:
		by, event.Inferred = tests, "that is new, and tests the same condition"
	case successor != Unknown:
		by, event.Inferred = []int32{successor}, "its users take that node in its place"
	case t.lowers:
		if by = t.absorbers(b); len(by) > 0 {
			event.Inferred = "no machine node stands for it, so it was probably absorbed by those of its users"
		}
	}
	// An operation whose users hang on a mere place in the control flow has been bypassed.
	n := &t.before.Nodes[b]
	by = slices.DeleteFunc(by, func(a int32) bool {
		return sortOf(n) == Control.String() && t.after.Nodes[a].Category == Control && sortOf(&t.after.Nodes[a]) == ""
	})
	for _, a := range by {
		event.By = append(event.By, t.is[a])
		heir := &t.after.Nodes[a]
		event.Expanded = event.Expanded || n.Part == Allocation && heir.Part == Allocation && heir.Category == Mixed && heir.Name != n.Name && t.isNew(a)
	}
	if len(by) == 0 {
		event.Kind, event.Inferred = NodeRemoved, ""
	}
	// A successor of another sort, such as the value of a call that was inlined, may not do its work.
	if !slices.ContainsFunc(by, func(a int32) bool { return sortOf(&t.after.Nodes[a]) == sortOf(n) }) {
		event.SameBytecode = t.fromSameBytecode(b)
		event.Untraced = t.OriginProperty == "" && len(n.Frames) == 0 && sortOf(n) == Control.String() && t.added > 0
	}
	life.Events = append(life.Events, event)
}
