package asm

import (
	"math/bits"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/machine"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// family is the loops that one loop of the source was split into, in the order of flow.
type family []*nestedLoop

// findOrigin tells the loops in the JVM's own sequences of instructions from those of bytecode. Every loop of bytecode
// has a safepoint, unless C2 counts it with an int.
func (n *loopNest) findOrigin(l *nestedLoop) {
	if n.Syntax == OptoSyntax || n.Syntax == UnknownSyntax || n.Listing.Compiler == jit.JVMCI || l.Undecoded || n.showsBytecode(l) {
		return
	}
	l.Intrinsic = !l.counted || n.detailed || n.Listing.Compiler == jit.C1
}

// showsBytecode reports whether a loop has something that only bytecode gives.
func (n *loopNest) showsBytecode(l *nestedLoop) bool {
	if l.safepoint || !l.innermost() || len(l.RangeChecks)+len(l.OtherChecks)+len(l.Unexplained) > 0 {
		return true
	}
	scopes := 0
	for i := range n.instructionsOf(l.own...) {
		if in := &n.Instructions[i]; in.OnFault != Unknown {
			return true
		} else if len(in.Scope) > 0 {
			scopes++
		}
	}
	// The scope of a whole sequence is at its end, which may be in the loop.
	return scopes > 1 || scopes == 1 && l.counted
}

// markStripMining recognizes the loop that runs a counted loop a thousand trips at a time: it only works out the inner
// limit, polls, and tests the same counter. With Shenandoah it can hold two versions, one of them without barriers.
func (n *loopNest) markStripMining(outer *nestedLoop) {
	if len(outer.children) == 0 || !outer.safepoint || len(outer.Calls) > 0 || !n.selects(outer) {
		return
	}
	exits := 0
	for _, b := range outer.own {
		if n.branchOf(b) != Unknown && n.leaves(outer, b) {
			exits++
		}
	}
	if exits != 1 || n.canSkipChildren(outer) {
		return
	}
	for _, inner := range outer.children {
		if !inner.counted || inner.safepoint || !slices.Contains(n.continuations(inner, outer), inner) || slices.ContainsFunc(n.continuations(inner, nil), outer.encloses) {
			return
		}
	}
	outer.wrapper = true
	for _, inner := range outer.children {
		inner.StripMined, inner.Intrinsic, inner.polls = true, false, outer.polls
	}
}

// canSkipChildren reports whether a trip of a loop can avoid all the loops in it.
func (n *loopNest) canSkipChildren(l *nestedLoop) bool {
	reached := map[int]bool{l.Head: true}
	for _, b := range l.own {
		for _, s := range n.Blocks[b].Successors {
			if reached[b] && s.Block == l.Head {
				return true
			}
			reached[s.Block] = reached[s.Block] || reached[b]
		}
	}
	return false
}

func (n *loopNest) selects(l *nestedLoop) bool {
	for i := range n.instructionsOf(l.own...) {
		if n.parse(i).Selects() {
			return true
		}
	}
	return false
}

// markLongNest recognizes the loop that runs a loop over a long as loops over an int. Its safepoint is at their back
// edge. Where they have no scope to show that, it limits their trips to a number that no program would write.
func (n *loopNest) markLongNest(outer *nestedLoop) {
	if outer.wrapper || outer.innermost() || len(outer.polls) == 0 || !n.selects(outer) {
		return
	}
	poll := n.Instructions[outer.polls[0]].Scope
	parts := lists.Filter(n.loops, func(l *nestedLoop) bool { return l.isOfBytecode() && l.outer().parent == outer })
	if slices.ContainsFunc(parts, func(l *nestedLoop) bool { return !l.counted }) {
		return
	}
	shared := slices.ContainsFunc(parts, func(l *nestedLoop) bool {
		return slices.ContainsFunc(l.polls, func(i int) bool { return slices.Equal(n.Instructions[i].Scope, poll) })
	})
	if !shared && !n.limitsToInt(outer) {
		return
	}
	outer.wrapper = true
	for _, l := range parts {
		if l.LongNest = true; outer.Scope != nil && (l.Scope == nil || outer.ScopeBasis != FromBackEdge && outer.Scope[0].Line < l.Scope[0].Line) {
			l.Scope, l.ScopeBasis, l.ScopeAt = outer.Scope, outer.ScopeBasis, outer.ScopeAt
		}
	}
}

// limitsToInt reports whether a loop compares a long with a little less than a power of two, of a million or more.
func (n *loopNest) limitsToInt(l *nestedLoop) bool {
	const least, slack = 1 << 20, 1 << 10
	for _, b := range l.own {
		if l.states[b] == nil {
			continue
		}
		state := l.states[b].Clone()
		for i := range n.instructionsOf(b) {
			in := n.parse(i)
			if limit := state.Compared.Sides[1]; in.Selects() && state.Compared.Long && limit == (machine.Value{Constant: limit.Constant}) &&
				limit.Constant >= least && limit.Constant < 1<<31 && 1<<bits.Len64(uint64(limit.Constant))-limit.Constant <= slack {
				return true
			}
			state.Step(in)
		}
	}
	return false
}

// linkParts returns, for each loop, those that may be the next part of it.
func (n *loopNest) linkParts() map[*nestedLoop][]*nestedLoop {
	next := map[*nestedLoop][]*nestedLoop{}
	for _, l := range n.loops {
		if l.counted && !l.wrapper {
			next[l] = slices.DeleteFunc(n.continuations(l, nil), func(later *nestedLoop) bool { return !n.mayBeParts(l, later) })
		}
	}
	// A short part may have no scope of its own, and is no intrinsic for that.
	for changed := true; changed; {
		changed = false
		for l, parts := range next {
			for _, later := range parts {
				if l.Intrinsic != later.Intrinsic {
					l.Intrinsic, later.Intrinsic, changed = false, false, true
				}
			}
		}
	}
	return next
}

// findFamilies sets the role and the unrolling of each loop of bytecode.
func (n *loopNest) findFamilies(next map[*nestedLoop][]*nestedLoop) []family {
	var families []family
	taken := map[*nestedLoop]bool{}
	for _, l := range n.loops {
		if !l.isOfBytecode() || taken[l] {
			continue
		}
		f := family{l}
		for i := 0; i < len(f); i++ {
			for _, later := range next[f[i]] {
				if !taken[later] && f.admits(f[i], later) {
					f, taken[later] = append(f, later), true
				}
			}
		}
		slices.SortFunc(f, func(a, b *nestedLoop) int { return n.inFlowOrder(a.Head, b.Head) })
		n.assignRoles(f, next)
		families = append(families, f)
	}
	return families
}

// mayBeParts reports whether two loops that share a counter can come from one. C2 splits only innermost loops without
// Java calls, and unrolls by doubling.
func (n *loopNest) mayBeParts(a, b *nestedLoop) bool {
	short, long := min(abs(a.Stride), abs(b.Stride)), max(abs(a.Stride), abs(b.Stride))
	if a.outer().parent != b.outer().parent || !a.innermost() || !b.innermost() || a.StripMined && b.StripMined ||
		a.Stride < 0 != (b.Stride < 0) || long%short != 0 || bits.OnesCount(uint(long/short)) != 1 {
		return false
	}
	if short != long || a.StripMined || b.StripMined {
		return true
	}
	// Two that are alike may just as well follow each other in the source, and then they share no bytecode.
	ofA, ofB := n.scopesIn(a).all(), n.scopesIn(b).all()
	return !n.detailed || len(ofA) == 0 || len(ofB) == 0 || slices.ContainsFunc(ofA, func(i int) bool {
		return slices.ContainsFunc(ofB, func(j int) bool { return slices.Equal(n.Instructions[i].Scope, n.Instructions[j].Scope) })
	})
}

// admits reports whether a loop can follow a member of the family. Once strides have fallen, they don't rise again.
func (f family) admits(member, later *nestedLoop) bool {
	rises := abs(later.Stride) > abs(member.Stride) || later.StripMined
	return !rises || member == f[0] && !member.StripMined
}

func (n *loopNest) assignRoles(f family, next map[*nestedLoop][]*nestedLoop) {
	if n.Listing.Compiler == jit.JVMCI {
		return // Graal splits and unrolls in its own way
	}
	if len(f) == 1 {
		n.assignAlone(f[0])
		return
	}
	shortest, longest := abs(f[0].Stride), 0
	for _, l := range f {
		shortest, longest = min(shortest, abs(l.Stride)), max(longest, abs(l.Stride))
	}
	mined := slices.ContainsFunc(f, func(l *nestedLoop) bool { return l.StripMined })
	var main *nestedLoop
	switch {
	case mined:
		main = f[slices.IndexFunc(f, func(l *nestedLoop) bool { return l.StripMined })]
	case longest > shortest:
		main = f[slices.IndexFunc(f, func(l *nestedLoop) bool { return abs(l.Stride) == longest })]
	case len(f) == 3 && slices.Contains(next[f[1]], f[2]):
		main = f[1] // split to be rid of range checks, but too big to unroll
	default:
		return // of two alike, either may be the main loop, or neither
	}
	if !n.detailed && len(f) == 2 && !mined && main.Vectorized() && !slices.ContainsFunc(f, n.showsBytecode) && n.predicateBefore(f[0]) == nil {
		return // the intrinsic for hashCode has such a pair
	}
	hasPost := false
	for i, l := range f {
		switch {
		case l == main || l.StripMined || !mined && longest > shortest && abs(l.Stride) == longest && !slices.Contains(next[main], l):
			l.Role = MainLoop
		case i < slices.Index(f, main):
			l.Role = PreLoop
		default:
			l.Role, hasPost = PostLoop, true
		}
	}
	for _, l := range f {
		// The shortest stride is the source's, unless an excerpt has left out the loop that has it.
		if shortest == 1 || f[0].Role == PreLoop || hasPost && !n.Cut {
			l.Unroll = abs(l.Stride) / shortest
		}
	}
}

// assignAlone deals with a loop that shares its counter with no other. Its pre- and post-loop may have been so short
// that they are loops no more, so an even stride can be the source's or come from unrolling.
func (n *loopNest) assignAlone(l *nestedLoop) {
	whole := l.safepoint || !l.innermost() || n.Listing.Compiler == jit.C1
	switch {
	case whole || l.StripMined:
	case !l.counted || n.Cut:
		return
	case !n.showsBytecode(l) && n.predicateBefore(l) == nil:
		return
	}
	l.Role = MainLoop
	if l.Stride%2 != 0 || whole {
		l.Unroll = 1
	}
}
