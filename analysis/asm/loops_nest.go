package asm

import (
	"iter"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/internal/cfg"
	"github.com/hotlens/hotlens/analysis/internal/machine"
	"github.com/hotlens/hotlens/analysis/lists"
)

// nestedLoop is a Loop while it is worked out.
type nestedLoop struct {
	Loop
	parent   *nestedLoop
	children []*nestedLoop
	// body holds all its blocks and own those in no child, both in the order of flow.
	body, own []int
	// polls holds the instructions that have the scopes of its back edges' safepoints.
	polls []int
	// safepoint is set if it has a poll or a Java call.
	safepoint bool
	// wrapper is set on an outer loop that C2 made.
	wrapper bool

	// strides holds what one trip adds to each location that advances evenly, and states the values at each block's start.
	strides map[machine.Location]int
	states  map[int]*machine.State
	// counter is the location that Test reads, and counted says whether that is as in a counted loop of C2's.
	counter machine.Location
	counted bool
}

// loopNest is the loops of some code as a tree.
type loopNest struct {
	*Code
	*loopFinder
	library *classes.Library
	// loops is in the order of flow, and so has each before its children.
	loops, outermost []*nestedLoop
	// loopOf gives the innermost loop around each block, or nil.
	loopOf     []*nestedLoop
	dominators *cfg.Dominators[int]
	// detailed is set if instructions other than safepoints have scopes, as with -XX:+DebugNonSafepoints.
	detailed bool
	parsed   map[int]machine.Instruction
}

// newLoopNest returns nil for code without loops.
func newLoopNest(c *Code, library *classes.Library) *loopNest {
	closed := *c
	closed.Blocks = c.withCatchEdges()
	found := findLoops(closed.Blocks)
	if len(found.latches) == 0 {
		return nil
	}
	n := &loopNest{Code: &closed, loopFinder: found, library: library, loopOf: make([]*nestedLoop, len(c.Blocks)), parsed: map[int]machine.Instruction{}}
	for _, head := range slices.SortedFunc(maps.Keys(n.latches), n.inFlowOrder) {
		l := &nestedLoop{Loop: Loop{Head: head, ScopeAt: Unknown, Test: Unknown, Unroll: Unknown}, parent: n.loopOf[head], body: n.body(head)}
		slices.SortFunc(l.body, n.inFlowOrder)
		for _, b := range l.body {
			n.loopOf[b] = l
		}
		if n.loops = append(n.loops, l); l.parent == nil {
			n.outermost = append(n.outermost, l)
		} else {
			l.parent.children = append(l.parent.children, l)
		}
	}
	for _, l := range n.loops {
		l.own = lists.Filter(l.body, func(b int) bool { return n.loopOf[b] == l })
	}
	n.dominators = n.search.Dominators()
	for i := range c.Instructions {
		in := &c.Instructions[i]
		n.detailed = n.detailed || len(in.Scope) > 0 && in.Flow != Call && !in.hasOopMap()
	}
	return n
}

// onEveryTrip reports whether no way round a loop avoids a block.
func (n *loopNest) onEveryTrip(l *nestedLoop, block int) bool {
	return !slices.ContainsFunc(n.latches[l.Head], func(latch int) bool { return !n.dominators.Dominates(block, latch) })
}

// encloses reports whether a loop, which may be nil, is l or lies in it.
func (l *nestedLoop) encloses(inner *nestedLoop) bool {
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner == l
}

// isOfBytecode reports whether a loop stands for one of the program, and is not of the JVM's making.
func (l *nestedLoop) isOfBytecode() bool { return !l.wrapper && !l.Intrinsic }

func (l *nestedLoop) innermost() bool {
	return !slices.ContainsFunc(l.children, func(child *nestedLoop) bool { return !child.Intrinsic })
}

// outer returns the loop that stands for l among its siblings: its strip-mining loop, if it has one.
func (l *nestedLoop) outer() *nestedLoop {
	if l.StripMined {
		return l.parent
	}
	return l
}

// instructionsOf yields the index of each instruction of some blocks.
func (n *loopNest) instructionsOf(blocks ...int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, b := range blocks {
			for i := n.Blocks[b].First; i < n.Blocks[b].End; i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
}

// branchOf returns a block's conditional branch, or Unknown.
func (n *loopNest) branchOf(block int) int {
	for i := n.Blocks[block].End - 1; i >= n.Blocks[block].First; i-- {
		if n.Instructions[i].Flow == Branch {
			return i
		}
	}
	return Unknown
}

var dialects = [...]machine.Dialect{UnknownSyntax: machine.Intel, Intel: machine.Intel, ATT: machine.ATT, AArch64: machine.AArch64, OptoSyntax: machine.Opto}

func (n *loopNest) parse(i int) machine.Instruction {
	in, ok := n.parsed[i]
	if !ok {
		in = machine.Parse(n.Instructions[i].Text, dialects[n.Syntax])
		n.parsed[i] = in
	}
	return in
}
