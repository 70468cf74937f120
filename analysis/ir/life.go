package ir

import "slices"

// Life is one node through the phases of its compilation. A phase is given by its place in Compilation.Phases.
type Life struct {
	// Events starts with the birth, and ends with the node's end if the dump shows one.
	Events []Event
	// Names has an entry for the first phase, and for each that calls the node otherwise.
	Names []NodeName
	// Last is the last phase that has the node. Absent holds the earlier ones that lack it, although it comes back.
	Last   int
	Absent []int
	// Lost, if not empty, says why the phase after Last doesn't tell what became of the node.
	Lost string
	// Origin is the node that the compiler says this one was made from, or nil. Clones holds the nodes of the same
	// name whose Origin this is.
	Origin *Life
	Clones []*Life
}

// NodeName is what a node is called from a phase on.
type NodeName struct {
	Phase        int
	ID           string
	Idx          int
	Name, Detail string
	Part         Part
}

// EventKind is what happened to a node.
type EventKind uint8

// The kinds of event.
const (
	NodeBorn EventKind = iota
	NodeChanged
	NodeReplaced
	NodeRemoved
)

func (k EventKind) String() string { return [...]string{"born", "changed", "replaced", "removed"}[k] }

// Event happened to a node after the phase before was printed, and shows first in Phase.
type Event struct {
	Kind  EventKind
	Phase int
	// Changes is set for NodeChanged, and By for NodeReplaced.
	Changes []PropertyChange
	By      []*Life
	// Decided marks the change by which a branch's test became a constant. The next cleanup removes the branch.
	Decided bool
	// Expanded marks the end of an allocation that another kind of allocation replaces, such as the call of its slow path.
	Expanded bool
	// SameBytecode holds, for a node that has ended with no successor of its sort, the new nodes of that sort from
	// the same bytecode. They may do its work: the dump doesn't tie every clone to its original. Untraced is set
	// instead where the dump has neither origins nor positions to find them by.
	SameBytecode []*Life
	Untraced     bool
	// Inferred, if not empty, says what the event was concluded from, as the dump doesn't state it.
	Inferred string
}

// In reports whether a phase has the node.
func (l *Life) In(phase int) bool {
	return l.Events[0].Phase <= phase && phase <= l.Last && !slices.Contains(l.Absent, phase)
}

// NameIn returns what the node is called in a phase or, if that lacks it, when it was last or first seen.
func (l *Life) NameIn(phase int) NodeName {
	name := l.Names[0]
	for _, later := range l.Names {
		if later.Phase <= phase {
			name = later
		}
	}
	return name
}

// End returns the event that replaced or removed the node, or nil.
func (l *Life) End() *Event {
	if last := &l.Events[len(l.Events)-1]; last.Kind >= NodeReplaced {
		return last
	}
	return nil
}

// Survivor returns the node as the last graph has it: itself, or the new node that was made to replace it, and so on.
// It returns nil if there is none.
func (l *Life) Survivor() *Life {
	for end := l.End(); end != nil; end = l.End() {
		if len(end.By) == 0 || end.By[0].Events[0].Phase != end.Phase {
			return nil
		}
		l = end.By[0]
	}
	if l.Lost != "" {
		return nil
	}
	return l
}

// AllClones returns the node's clones and theirs, in the order of their birth.
func (l *Life) AllClones() []*Life {
	all := slices.Clone(l.Clones)
	for i := 0; i < len(all); i++ {
		if all[i] != l { // a damaged dump can make origins go round
			all = append(all, all[i].Clones...)
		}
	}
	slices.SortStableFunc(all, func(a, b *Life) int { return a.Events[0].Phase - b.Events[0].Phase })
	return all
}
