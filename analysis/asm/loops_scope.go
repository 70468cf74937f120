package asm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

// scopesIn returns the instructions whose scopes are those of a loop's own code: its safepoints and traps, which are
// exact, and if loose is set the others too. Those can be of a neighbouring bytecode, even one outside the loop.
func (n *loopNest) scopesIn(l *nestedLoop, loose bool) []int {
	var found []int
	for i := range n.instructionsOf(l.own...) {
		if in := &n.Instructions[i]; len(in.Scope) > 0 && in.Scope[0].BCI >= 0 && (in.hasOopMap() || loose && n.suitsBytecode(i)) {
			found = append(found, i)
		}
	}
	for _, check := range slices.Concat(l.RangeChecks, l.OtherChecks) {
		// The code after the loop may be left uncompiled, too.
		if t := check.Trap; t != nil && len(t.Scope) > 0 && check.Branch != l.Test && (t.Class != Uncompiled || t.Reason == "unstable_if") {
			found = append(found, t.Instruction)
		}
	}
	if l.StripMined {
		found = append(found, l.polls...)
	}
	return slices.DeleteFunc(found, func(i int) bool { return len(n.Instructions[i].Scope) == 0 })
}

// suitsBytecode reports whether an instruction is of the kind that its bytecode makes. The scope of a spill or a copy
// is that of whatever made the value.
func (n *loopNest) suitsBytecode(i int) bool {
	in := &n.Instructions[i]
	switch {
	case n.Listing.Compiler == jit.C1:
		return true
	case in.Flow == Branch:
		return isJump(in.Bytecode, n.Syntax)
	case isArrayAccess(in.Bytecode) || strings.HasPrefix(in.Bytecode, "getfield") || strings.HasPrefix(in.Bytecode, "putfield"):
		memory, ok := n.parse(i).Memory()
		return ok && !memory.OnStack()
	}
	return in.Bytecode == "iinc" && !strings.Contains(in.Text, "mov") || strings.HasPrefix(in.Bytecode, "if") && strings.HasPrefix(in.Text, "cmp")
}

// predicateBefore returns the trap of the last predicate on the way into a loop, or nil.
func (n *loopNest) predicateBefore(l *nestedLoop) *Trap {
	around := l.outer().parent
	for b := n.dominator[l.outer().Head]; b != Unknown; b = n.dominator[b] {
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
	java := slices.DeleteFunc(slices.Clone(n.loops), func(l *nestedLoop) bool { return l.wrapper || l.Intrinsic })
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

// place finds the loop of the source that a family comes from. No listing says that, so it takes the first line that
// is known to be the loop's, in the innermost method that holds all of it.
func (n *loopNest) place(f family) {
	var exact, loose, polls []int
	for _, l := range f {
		exact, loose, polls = append(exact, n.scopesIn(l, false)...), append(loose, n.scopesIn(l, true)...), append(polls, l.polls...)
	}
	for _, l := range n.loops {
		if l != f[0] && f[0].encloses(l) {
			exact = append(exact, n.scopesIn(l, false)...)
		}
	}
	at, frames, basis := n.findStart(f[0], exact, loose, polls)
	for _, l := range f {
		if basis != NoBasis {
			l.Scope, l.ScopeBasis, l.ScopeAt = outerPart(n.Instructions[at].Scope, frames), basis, at
		}
	}
}

func (n *loopNest) findStart(first *nestedLoop, exact, loose, polls []int) (at, frames int, basis ScopeBasis) {
	scopeOf := func(i int) []Frame { return outerPart(n.Instructions[i].Scope, frames) }
	// A poll in a deeper frame is what is left of an inlined loop.
	backEdge := Unknown
	if len(exact) > 0 {
		frames = n.sharedFrames(exact)
		for _, poll := range polls {
			if len(n.Instructions[poll].Scope) == frames && (backEdge == Unknown || scopeOf(poll)[0].BCI > scopeOf(backEdge)[0].BCI) {
				backEdge = poll
			}
		}
	}
	if trap := cmp.Or(n.predicateBefore(first), n.entryCheck(first)); trap != nil && n.precedes(trap.Scope, exact) &&
		(backEdge == Unknown || len(trap.Scope) == frames) {
		if i := n.stepAbove(trap.Scope, loose); i != Unknown && n.Listing.Version.Max == 8 {
			return i, len(trap.Scope), FromBody
		}
		return trap.Instruction, len(trap.Scope), FromPredicate
	}
	if backEdge == Unknown {
		if !n.detailed || len(loose) == 0 {
			return Unknown, 0, NoBasis
		}
		frames = n.sharedFrames(slices.Concat(exact, loose))
	}
	candidates := slices.Concat(exact, loose)
	if backEdge != Unknown {
		candidates = slices.Insert(candidates, 0, backEdge)
	}
	frame := scopeOf(candidates[0])
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return !sameFrame(scopeOf(i), frame) })
	at = slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(scopeOf(a)[0].Line-scopeOf(b)[0].Line, scopeOf(a)[0].BCI-scopeOf(b)[0].BCI)
	})
	if backEdge != Unknown && !n.detailed && scopeOf(at)[0].Line == scopeOf(backEdge)[0].Line {
		return backEdge, frames, FromBackEdge
	}
	return at, frames, FromBody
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

// precedes reports whether a scope can be the head of a loop that holds some instructions.
func (n *loopNest) precedes(head []Frame, instructions []int) bool {
	return !slices.ContainsFunc(instructions, func(i int) bool { return !sameFrame(outerPart(n.Instructions[i].Scope, len(head)), head) })
}

// placeIntrinsic takes the next scope, which stands at the end of the instructions that it is about.
func (n *loopNest) placeIntrinsic(l *nestedLoop) {
	const longestSequence = 400
	first := n.Blocks[l.Head].First
	for i := first; n.detailed && i < min(len(n.Instructions), first+longestSequence); i++ {
		if in := &n.Instructions[i]; len(in.Scope) > 0 {
			l.Scope, l.ScopeBasis, l.ScopeAt = in.Scope, FromIntrinsic, i
			return
		}
	}
}
