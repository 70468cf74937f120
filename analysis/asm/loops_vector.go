package asm

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/machine"
)

// vectorUse is an instruction of a loop that has to do with vectors.
type vectorUse struct {
	index, bytes int
	arithmetic   bool
	// address is that of an access outside the frame and the constants, and perTrip is how far that moves in a trip.
	address  machine.Value
	accesses bool
	perTrip  int
}

// findVectors decides whether a loop is vectorized. It is if it computes on packed values, or moves vectors at
// addresses that advance with it. That leaves out spills, and the clearing of a new object.
func (n *loopNest) findVectors(l *nestedLoop) {
	var telling []vectorUse
	doubt := l.Undecoded || n.Syntax == UnknownSyntax
	for _, use := range n.vectorUses(l) {
		switch {
		case len(l.children) > 0:
			// Around an inner loop lie its set-up and its reduction, or the rest of an intrinsic.
			if use.perTrip != 0 && l.innermost() {
				doubt = true
			} else if use.perTrip != 0 {
				telling = append(telling, use)
			}
		case use.arithmetic || use.perTrip != 0:
			telling = append(telling, use)
		case use.accesses && (!n.parse(use.index).Stores() || l.Intrinsic):
			doubt = true
		}
	}
	for _, use := range telling {
		l.Vectors, l.Scalable = append(l.Vectors, use.index), l.Scalable || use.bytes == machine.Scalable
	}
	slices.Sort(l.Vectors)
	switch {
	case len(telling) == 0 && !doubt:
	case len(telling) == 0 || n.Syntax == OptoSyntax: // Opto calls a vector of any width XMM
		l.VectorBytes = Unknown
	case l.Scalable:
		l.VectorBytes = n.scalableWidth(telling)
	default:
		l.VectorBytes = n.fixedWidth(telling)
	}
}

func (n *loopNest) vectorUses(l *nestedLoop) []vectorUse {
	var uses []vectorUse
	for _, b := range l.own {
		state := new(machine.State)
		if l.states[b] != nil {
			state = l.states[b].Clone()
		}
		for i := range n.instructionsOf(b) {
			in := n.parse(i)
			kind, bytes := in.Vector()
			if n.Syntax == OptoSyntax && (strings.Contains(in.Name, "vector") || strings.Contains(strings.Join(n.Instructions[i].Comments, " "), " packed")) {
				kind = machine.VectorArithmetic
			}
			if kind != machine.NoVector {
				use := vectorUse{index: i, bytes: bytes, arithmetic: kind == machine.VectorArithmetic}
				if memory, ok := in.Memory(); ok && !memory.OnStack() && memory.Register != 0 && !n.loadsConstant(i) {
					use.address, use.accesses = state.Address(memory), true
					use.perTrip = l.perTrip(use.address)
				}
				uses = append(uses, use)
			}
			state.Step(in)
		}
	}
	return uses
}

// loadsConstant reports whether an instruction's operand is one of the JVM's, such as a sign mask. If that is far
// away, the instruction before has its address.
func (n *loopNest) loadsConstant(i int) bool {
	return n.Instructions[i].relocated("_word") || i > 0 && n.Instructions[i-1].relocated("_word")
}

// fixedWidth returns the widest vector. x86 has no register of less than 16 bytes, so there the accesses tell.
func (n *loopNest) fixedWidth(uses []vectorUse) int {
	widest, widestAccess, widens := 0, 0, false
	for _, use := range uses {
		widest, widens = max(widest, use.bytes), widens || n.parse(use.index).Widens()
		if use.accesses {
			widestAccess = max(widestAccess, use.bytes)
		}
	}
	if n.Syntax != AArch64 && widest == 16 && widestAccess > 0 && !widens {
		return widestAccess
	}
	return widest
}

// scalableWidth infers the length of SVE's vectors: the accesses to one array tile the bytes that a trip moves on by.
func (n *loopNest) scalableWidth(uses []vectorUse) int {
	const least, most = 16, 256
	type stream struct {
		base   machine.Value
		stores bool
	}
	type place struct{ bytes, vectors int64 }
	places := map[stream]map[place]bool{}
	streamOf := func(use vectorUse) stream {
		use.address.Constant = 0
		return stream{use.address, n.parse(use.index).Stores()}
	}
	uses = slices.DeleteFunc(slices.Clone(uses), func(use vectorUse) bool {
		return use.bytes != machine.Scalable || use.perTrip == 0 || use.address.Opaque
	})
	for _, use := range uses {
		if places[streamOf(use)] == nil {
			places[streamOf(use)] = map[place]bool{}
		}
		memory, _ := n.parse(use.index).Memory()
		places[streamOf(use)][place{use.address.Constant, memory.Vectors}] = true
	}
	width := Unknown
	for _, use := range uses {
		span, count := abs(use.perTrip)*n.parse(use.index).Extension(), len(places[streamOf(use)])
		if span%count == 0 {
			width = max(width, span/count)
		}
	}
	if width < least || width > most || bits.OnesCount(uint(width)) != 1 {
		return Unknown
	}
	return width
}
