package asm

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
)

// Loop is a loop of the machine code. One loop of the source can give several. The outer loops that C2 wraps around
// one, for its safepoint or for a long counter, are not listed: see StripMined and LongNest.
type Loop struct {
	// Head is the block at which it is entered, and Entry the instruction.
	Head, Entry int
	// Blocks is its own, by address, without those of the loops in it.
	Blocks []int
	// Depth is 1 for a loop in no other of the Loops. Innermost is set if no loop of the source is left in it.
	Depth     int
	Innermost bool
	Role      LoopRole
	// Intrinsic is set for a loop that no bytecode stands for, such as that of String.equals or of clearing an array.
	Intrinsic bool
	// StripMined is set if an outer loop polls for a safepoint in its place, and LongNest if one counts in a long.
	StripMined, LongNest bool
	// Versions is the number of main loops, this one's among them, that the listing has for the same loop of the source
	// in the same inlining chain, or 0 if that isn't known.
	Versions int

	// Scope is where the loop is in the source, innermost first, or nil. ScopeBasis says how that is known, and ScopeAt is
	// the instruction that has it.
	Scope      []Frame
	ScopeBasis ScopeBasis
	ScopeAt    int

	// Stride is what one trip adds to the counter, and Test is the branch on that. They are 0 and Unknown without one.
	Stride, Test int
	// Unroll is how many iterations of the source one trip does, vector lanes included, or Unknown.
	Unroll int
	// VectorBytes is the width of its widest vector, 0 for scalar code, or Unknown. Vectors holds the instructions that
	// show it to be vectorized. If Scalable is set they are SVE's, and the width is inferred from their addresses.
	VectorBytes int
	Vectors     []int
	Scalable    bool

	// RangeChecks holds the branches that check an index, and Unexplained those that look so but lead to no known trap.
	// OtherChecks holds the rest of those that lead to a trap.
	RangeChecks, Unexplained, OtherChecks []Check
	// Calls holds the calls to Java methods and to the JVM's routines, and SlowCalls those on the slow paths of
	// allocations, locks, barriers and counters.
	Calls, SlowCalls []int
	// Undecoded is set if some of its instructions are not decoded.
	Undecoded bool
}

// Check is a branch that a failed test takes.
type Check struct {
	Branch int
	// Trap is nil for one that throws or catches without the interpreter, or that leaves the listing.
	Trap *Trap
}

// LoopRole is a loop's part among those that C2 splits a counted loop into.
type LoopRole uint8

// The roles. Each is inferred from how the counter passes from loop to loop.
const (
	UnknownRole LoopRole = iota
	PreLoop              // the first iterations, until vectors are aligned or range checks can't fail
	MainLoop             // also a loop that wasn't split
	PostLoop             // the last iterations. A vector one may come before the scalar one.
)

func (r LoopRole) String() string { return [...]string{"", "pre", "main", "post"}[r] }

// ScopeBasis is what a loop's place in the source is taken from.
type ScopeBasis uint8

// The bases.
const (
	NoBasis       ScopeBasis = iota
	FromPredicate            // the trap of a check before the loop, which resumes at its head
	FromBody                 // the first of the lines that its instructions name
	FromBackEdge             // its safepoint, at the jump back. In a while loop, that is on the body's last line.
	FromIntrinsic            // the bytecode that the JVM's own code stands for
	FromClassFile            // the head of the bytecode's loop that holds what its instructions name
)

func (b ScopeBasis) String() string {
	return [...]string{"", "predicate", "body", "back edge", "intrinsic", "class file"}[b]
}

// Vectorized reports whether the loop is seen to work on vectors, even if their width isn't known.
func (l *Loop) Vectorized() bool { return len(l.Vectors) > 0 }

// ShowsRangeChecks reports whether RangeChecks is known to hold them all.
func (l *Loop) ShowsRangeChecks() bool { return len(l.Unexplained) == 0 && !l.Undecoded }

// Holds reports whether a block is one of the loop's own.
func (l *Loop) Holds(block int) bool {
	_, found := slices.BinarySearch(l.Blocks, block)
	return found
}

// Loops returns the loops in the order in which control reaches them, each before those in it. It works them out at
// each call. The library, which may be nil, makes their lines exact.
func (c *Code) Loops(library *classes.Library) []Loop {
	n := newLoopNest(c, library)
	if n == nil {
		return nil
	}
	for _, l := range slices.Backward(n.loops) {
		n.findChecks(l)
		n.findCounter(l)
		n.findOrigin(l)
	}
	for _, l := range n.loops {
		n.markStripMining(l)
	}
	next := n.linkParts()
	for _, l := range n.loops {
		n.findVectors(l)
	}
	for _, f := range n.findFamilies(next) {
		n.place(f)
	}
	for _, l := range n.loops {
		n.markLongNest(l)
	}
	var loops []Loop
	n.list(n.outermost, 1, &loops)
	countVersions(loops)
	return loops
}

func (n *loopNest) list(siblings []*nestedLoop, depth int, loops *[]Loop) {
	for _, l := range siblings {
		if l.wrapper {
			n.list(l.children, depth, loops)
			continue
		}
		if l.Intrinsic {
			n.placeIntrinsic(l)
		}
		l.Depth, l.Innermost, l.Blocks = depth, l.innermost(), slices.Sorted(slices.Values(l.own))
		l.Entry = min(n.Blocks[l.Head].First, len(n.Instructions)-1) // Opto has empty blocks
		*loops = append(*loops, l.Loop)
		n.list(l.children, depth+1, loops)
	}
}

func countVersions(loops []Loop) {
	for i := range loops {
		l := &loops[i]
		for j := range loops {
			other := &loops[j]
			if l.Role == MainLoop && other.Role == MainLoop && sameFrame(l.Scope, other.Scope) && l.Scope[0].BCI == other.Scope[0].BCI {
				l.Versions++
			}
		}
	}
}

// sameFrame reports whether two scopes are in one method, inlined through the same calls.
func sameFrame(a, b []Frame) bool {
	return len(a) > 0 && len(a) == len(b) && a[0].Method == b[0].Method && slices.Equal(a[1:], b[1:])
}

func abs(n int) int { return max(n, -n) }
