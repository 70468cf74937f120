package asm

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/machine"
)

// findCounter follows the values once round a loop, and finds the exit that tests one which advances evenly.
func (n *loopNest) findCounter(l *nestedLoop) {
	around, compared := n.followTrip(l)
	l.strides = map[machine.Location]int{}
	for at, v := range around.Changes() {
		if from, ok := v.Offset(); ok && from == at && v.Constant != 0 {
			l.strides[at] = int(v.Constant)
		}
	}
	// A copy of the counter advances with it.
	copies := map[machine.Location]int{}
	for at, v := range around.Changes() {
		if from, ok := v.Offset(); ok && l.strides[from] != 0 {
			copies[at] = l.strides[from]
		}
	}
	l.strides = copies
	for _, b := range l.own {
		branch := n.branchOf(b)
		if branch == Unknown || n.parse(branch).Condition() != machine.Signed || !n.leaves(l, b) || !n.onEveryTrip(l, b) {
			continue
		}
		for _, side := range compared[b].Sides {
			if at, ok := side.Offset(); ok && l.strides[at] != 0 {
				l.Test, l.Stride, l.counter, l.counted = branch, l.strides[at], at, !compared[b].Long
				break
			}
		}
	}
}

func (n *loopNest) leaves(l *nestedLoop, block int) bool {
	successors := n.Blocks[block].Successors
	return len(successors) == 1 || slices.ContainsFunc(successors, func(s Successor) bool { return !l.encloses(n.loopOf[s.Block]) })
}

// followTrip sets a loop's states, and returns the state on coming back to its head and what each block's branch tests.
func (n *loopNest) followTrip(l *nestedLoop) (around *machine.State, compared map[int]machine.Comparison) {
	l.states, compared = map[int]*machine.State{l.Head: {}}, map[int]machine.Comparison{}
	stale := map[int]bool{l.Head: true}
	// An inner loop needs a second pass.
	for slices.ContainsFunc(l.body, func(b int) bool { return stale[b] }) {
		for _, b := range l.body {
			if !stale[b] {
				continue
			}
			delete(stale, b)
			state := n.follow(l.states[b], b)
			compared[b] = state.Compared
			for _, s := range n.Blocks[b].Successors {
				switch known := l.states[s.Block]; {
				case s.Block == l.Head && around == nil:
					around = state.Clone()
				case s.Block == l.Head:
					around.Join(state)
				case !l.encloses(n.loopOf[s.Block]):
				case known == nil:
					l.states[s.Block], stale[s.Block] = state.Clone(), true
				case known.Join(state):
					stale[s.Block] = true
				}
			}
		}
	}
	if around == nil {
		around = new(machine.State)
	}
	return around, compared
}

// follow returns the state at the end of a block.
func (n *loopNest) follow(start *machine.State, block int) *machine.State {
	state := start.Clone()
	for i := range n.instructionsOf(block) {
		state.Step(n.parse(i))
	}
	return state
}

// perTrip returns how far a value moves in one trip, as far as its known terms go.
func (l *nestedLoop) perTrip(v machine.Value) (distance int) {
	for _, t := range v.Terms() {
		distance += int(t.Factor) * l.strides[t.Of]
	}
	return distance
}

// continuations returns the loops whose counter starts where a loop's left off, in the order of flow. It goes along
// no back edge but that of within, and past no predicate, since those come before the first of a split loop's parts.
func (n *loopNest) continuations(l, within *nestedLoop) []*nestedLoop {
	var found []*nestedLoop
	seen := map[int]bool{}
	var leave func(block int, start *machine.State)
	leave = func(block int, start *machine.State) {
		state := n.follow(start, block)
		for _, s := range n.Blocks[block].Successors {
			to := n.loopOf[s.Block]
			if seen[s.Block] || l.encloses(to) && l.encloses(n.loopOf[block]) || s.Back && to != within || within != nil && !within.encloses(to) {
				continue
			}
			seen[s.Block] = true
			if to != nil && to.Head == s.Block && (!to.Intrinsic || to.counted) && !to.wrapper && to != within {
				if at, ok := state.At(to.counter).Offset(); ok && to.counted && l.strides[at] == l.Stride {
					found = append(found, to)
				}
			} else if n.predicateAfter(s.Block) == nil {
				leave(s.Block, state)
			}
		}
	}
	if test := n.BlockOf(l.Test); l.states[test] != nil {
		leave(test, l.states[test])
	}
	slices.SortFunc(found, func(a, b *nestedLoop) int { return n.inFlowOrder(a.Head, b.Head) })
	return found
}
