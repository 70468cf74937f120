package asm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// scopeEvidence holds the instructions whose scopes tell where a loop is in the source, the surest first.
type scopeEvidence struct {
	// safepoints are its calls and polls, which lie in the loop for certain. polls has those at its own back edges.
	safepoints, polls []int
	// traps are those that it branches to. One at an exit can resume after the loop.
	traps []int
	// others can have the scope of a neighbouring bytecode, even one outside the loop.
	others []int
}

func (e scopeEvidence) exact() []int { return slices.Concat(e.safepoints, e.traps) }
func (e scopeEvidence) all() []int   { return slices.Concat(e.safepoints, e.traps, e.others) }

// scopesIn returns the evidence in the own code of some loops.
func (n *loopNest) scopesIn(loops ...*nestedLoop) (e scopeEvidence) {
	for _, l := range loops {
		for i := range n.instructionsOf(l.own...) {
			switch in := &n.Instructions[i]; {
			case len(in.Scope) == 0 || in.Scope[0].BCI < 0:
			case in.hasOopMap():
				e.safepoints = append(e.safepoints, i)
			case n.suitsBytecode(i):
				e.others = append(e.others, i)
			}
		}
		for _, check := range slices.Concat(l.RangeChecks, l.OtherChecks) {
			// The code after the loop may be left uncompiled, too.
			if t := check.Trap; t != nil && len(n.Instructions[t.Instruction].Scope) > 0 && check.Branch != l.Test && (t.Class != Uncompiled || t.Reason == "unstable_if") {
				e.traps = append(e.traps, t.Instruction)
			}
		}
		if e.polls = append(e.polls, l.polls...); l.StripMined {
			e.safepoints = append(e.safepoints, l.polls...)
		}
	}
	return e
}

// suitsBytecode reports whether an instruction is of the kind that its bytecode makes. The scope of a spill or a copy
// is that of whatever made the value.
func (n *loopNest) suitsBytecode(i int) bool {
	in := &n.Instructions[i]
	switch {
	case n.Listing.Compiler == jit.C1:
		return true
	case in.Flow == Branch: // with a goto's scope, it has that of a merge of values, which may be far away
		return isJump(in.Bytecode, n.Syntax) && in.Bytecode != "goto"
	case isArrayAccess(in.Bytecode) || strings.HasPrefix(in.Bytecode, "getfield") || strings.HasPrefix(in.Bytecode, "putfield"):
		memory, ok := n.parse(i).Memory()
		return ok && !memory.OnStack()
	}
	return in.Bytecode == "iinc" && !strings.Contains(in.Text, "mov") || strings.HasPrefix(in.Bytecode, "if") && strings.HasPrefix(in.Text, "cmp")
}

// predicateBefore returns the trap of the last predicate on the way into a loop, or nil.
func (n *loopNest) predicateBefore(l *nestedLoop) *Trap {
	around := l.outer().parent
	for b := n.dominators.Idom[l.outer().Head]; b != Unknown; b = n.dominators.Idom[b] {
		if in := n.loopOf[b]; in != around && (in == nil || !in.Intrinsic) {
			return nil
		}
		if trap := n.predicateAfter(b); trap != nil && len(trap.Scope) > 0 {
			return trap
		}
	}
	return nil
}

// entryCheck returns the trap for the types of the locals with which OSR code enters a loop, or nil. That resumes at the
// loop's head as a predicate does. In a nest, nothing shows which loop it was.
func (n *loopNest) entryCheck(l *nestedLoop) *Trap {
	java := lists.Filter(n.loops, (*nestedLoop).isOfBytecode)
	if !n.Listing.OSR || java[0] != l || slices.ContainsFunc(java, func(l *nestedLoop) bool { return !l.innermost() }) {
		return nil
	}
	if i := slices.IndexFunc(n.Traps, func(t Trap) bool { return t.Reason == "constraint" && len(t.Scope) == 1 }); i >= 0 {
		return &n.Traps[i]
	}
	return nil
}

// outerPart returns the part of a scope that has a number of frames, or nil if it has fewer.
func outerPart(scope []Frame, frames int) []Frame {
	if len(scope) < frames {
		return nil
	}
	return scope[len(scope)-frames:]
}

// sharedFrames returns how many frames, from the outermost, the scopes of some instructions have in common.
func (n *loopNest) sharedFrames(instructions []int) int {
	first := n.Instructions[instructions[0]].Scope
	frames := len(first)
	for _, i := range instructions {
		for frames > 1 && !sameFrame(outerPart(first, frames), outerPart(n.Instructions[i].Scope, frames)) {
			frames--
		}
	}
	return frames
}

// place finds the loop of the source that a family comes from. No listing says that, but class files can settle it.
func (n *loopNest) place(f family) {
	e := n.scopesIn(f...)
	for _, l := range n.loops {
		if l != f[0] && f[0].encloses(l) {
			inner := n.scopesIn(l)
			e.safepoints, e.traps = append(e.safepoints, inner.safepoints...), append(e.traps, inner.traps...)
		}
	}
	at, frames, basis := n.findStart(f, e)
	if at == Unknown {
		return
	}
	scope := outerPart(n.Instructions[at].Scope, frames)
	if len(e.all()) == 0 {
		e.traps = []int{at}
	}
	if head, known := n.placeInBytecode(scope, e); head != nil {
		scope, basis = head, FromClassFile
	} else if known && basis != FromPredicate || basis == NoBasis {
		return
	}
	for _, l := range f {
		l.Scope, l.ScopeBasis, l.ScopeAt = scope, basis, at
	}
}

// findStart takes the first line that is known to be the loop's, in the innermost method that holds all of it. It
// returns the instruction that names it or Unknown, and how many of that one's frames, from the outermost, are the loop's.
// The basis is NoBasis if the loop may just as well be in a caller.
func (n *loopNest) findStart(f family, e scopeEvidence) (at, frames int, basis ScopeBasis) {
	scopeOf := func(i int) []Frame { return outerPart(n.Instructions[i].Scope, frames) }
	// A poll in a deeper frame is what is left of an inlined loop.
	backEdge := Unknown
	if len(e.safepoints) > 0 {
		frames = n.sharedFrames(e.safepoints)
		for _, poll := range e.polls {
			if len(n.Instructions[poll].Scope) == frames && (backEdge == Unknown || scopeOf(poll)[0].BCI > scopeOf(backEdge)[0].BCI) {
				backEdge = poll
			}
		}
	}
	if trap := cmp.Or(n.predicateBefore(f[0]), n.entryCheck(f[0])); trap != nil && n.canBeHead(trap.Scope, f[0], e.exact()) &&
		(backEdge == Unknown || len(trap.Scope) == frames) {
		if i := n.stepAbove(trap.Scope, e.others); i != Unknown && n.Listing.Version.Max == 8 {
			return i, len(trap.Scope), FromBody
		}
		return trap.Instruction, len(trap.Scope), FromPredicate
	}
	candidates := e.all()
	if len(candidates) == 0 {
		return Unknown, 0, NoBasis
	}
	if backEdge == Unknown {
		frames = n.sharedFrames(candidates)
	}
	frame := scopeOf(candidates[0])
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return !sameFrame(scopeOf(i), frame) })
	at = slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(scopeOf(a)[0].Line-scopeOf(b)[0].Line, scopeOf(a)[0].BCI-scopeOf(b)[0].BCI)
	})
	switch {
	case backEdge == Unknown && (!n.detailed || !n.loopsIn(scopeOf(at), f)):
		return at, frames, NoBasis
	case !n.detailed && scopeOf(at)[0].Line == scopeOf(backEdge)[0].Line:
		return backEdge, frames, FromBackEdge
	}
	return at, frames, FromBody
}

// loopsIn reports whether a loop without a poll is seen to be in a scope's method, and not in a caller that does nothing
// else: that method has no caller here, or it steps or jumps in the loop.
func (n *loopNest) loopsIn(scope []Frame, f family) bool {
	for _, l := range f {
		for i := range n.instructionsOf(l.body...) {
			if in := &n.Instructions[i]; sameFrame(in.Scope, scope) && (in.Bytecode == "goto" || in.Bytecode == "iinc") {
				return true
			}
		}
	}
	return len(scope) == 1
}

// stepAbove returns the step of a for loop that has a scope in its body, or Unknown. A predicate of JDK 8 resumes there.
func (n *loopNest) stepAbove(body []Frame, instructions []int) int {
	for _, i := range instructions {
		if in := &n.Instructions[i]; in.Bytecode == "iinc" && sameFrame(in.Scope, body) && in.Scope[0].BCI > body[0].BCI && in.Scope[0].Line < body[0].Line {
			return i
		}
	}
	return Unknown
}

// canBeHead reports whether a scope can be the head of a loop that holds some instructions. OSR code enters a nest in
// the middle, so there the check before the outer loop can be the inner one's.
func (n *loopNest) canBeHead(head []Frame, l *nestedLoop, instructions []int) bool {
	return !slices.ContainsFunc(instructions, func(i int) bool {
		at := outerPart(n.Instructions[i].Scope, len(head))
		return !sameFrame(at, head) || n.Listing.OSR && !l.innermost() && at[0].BCI < head[0].BCI
	})
}

// placeIntrinsic takes the next scope, which stands at the end of the instructions that it is about. A sequence that
// lies out of line jumps back before it comes to one.
func (n *loopNest) placeIntrinsic(l *nestedLoop) {
	const longestSequence = 400
	first := n.Blocks[l.Head].First
	for i := first; n.detailed && i < min(len(n.Instructions), first+longestSequence); i++ {
		if scope := n.Instructions[i].Scope; len(scope) > 0 {
			if last := n.BlockOf(i); n.fallsTo(l, last) || n.fallsTo(l, last+1) {
				l.Scope, l.ScopeBasis, l.ScopeAt = scope, FromIntrinsic, i
			}
			return
		}
	}
}

// fallsTo reports whether control can get from a loop to a block without a jump backwards.
func (n *loopNest) fallsTo(l *nestedLoop, block int) bool {
	reached := map[int]bool{}
	for b := slices.Min(l.body); b < block; b++ {
		for _, s := range n.Blocks[b].Successors {
			reached[s.Block] = reached[s.Block] || reached[b] || l.encloses(n.loopOf[b])
		}
	}
	return reached[block] || block == l.Head
}
