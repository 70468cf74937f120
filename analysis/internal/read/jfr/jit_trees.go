package jfr

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// treeBuilder makes trees of inlining events, which name the calling method but not which inlined copy of it calls.
type treeBuilder struct {
	names *inliningNames

	// nodes starts with the compiled method.
	nodes []node
	// current is the body that the compiler is taken to be parsing.
	current int32
	// made holds the calls that each body has, and bodies the inlined copies of each method.
	made   map[callKey]bool
	bodies map[int32]*copies
}

type node struct {
	event  *inliningEvent
	method int32
	parent int32
	// other is the second target of a bimorphic site, whose body follows this one's.
	other        int32
	depth, calls int32
	inferred     bool
	// first is where the node's calls start in the tree's one array.
	first int32
}

type callKey struct{ body, bci, callee int32 }

// copies holds nodes in the order of their events. Those before empty have calls.
type copies struct {
	nodes []int32
	empty int
}

const (
	// maxDepth is far beyond HotSpot's limits. With maxCopies, it bounds the work for one event.
	maxDepth, maxCopies = 512, 64
	// The root is no other target and no late body, so its index can stand for none.
	root, noNode = 0, -1
)

const lacksParents = "The recording lacks some of this compilation's inlining events, so calls are missing."

func (b *treeBuilder) build(t *task) *jit.Tree {
	tree := &jit.Tree{OmitsCalls: t.Compiler != jit.C1}
	if len(t.calls) == 0 {
		return tree
	}
	if b.made == nil || len(b.made) > 1024 { // clearing takes as long as the map ever was
		b.made, b.bodies = map[callKey]bool{}, map[int32]*copies{}
	}
	clear(b.made)
	clear(b.bodies)
	compiled := b.names.methods[t.calls[0].caller]
	if compiled.Name != t.Method.Name {
		tree.Uncertain = lacksParents
		return tree
	}
	b.nodes, b.current = append(b.nodes[:0], node{method: compiled.same, parent: noNode}), root
	b.bodies[compiled.same] = &copies{nodes: []int32{root}}
	for i := range t.calls {
		if e := &t.calls[i]; (!tree.OmitsCalls || !b.awaitsIntrinsic(e)) && !b.add(e) {
			tree.Uncertain = lacksParents
		}
	}
	tree.Calls = b.calls()
	return tree
}

// awaitsIntrinsic reports whether an event refuses a method whose intrinsic C2 tries only afterwards, with no event.
func (b *treeBuilder) awaitsIntrinsic(e *inliningEvent) bool {
	m := b.names.methods[e.callee]
	return m.Class == "java.lang.Object" && (m.Name == "hashCode" || m.Name == "clone")
}

// add places an event, and reports whether any body can have made the call.
func (b *treeBuilder) add(e *inliningEvent) bool {
	caller, callee := b.names.methods[e.caller].same, b.names.methods[e.callee].same
	last := int32(len(b.nodes) - 1)
	// C2 decides on both targets of a site before it parses either. In recursion, the first one's body is as likely.
	previous := b.nodes[last]
	second := last != root && previous.event.bci == e.bci && b.nodes[previous.parent].method == caller &&
		(previous.method != caller || !b.inlined(last)) && b.nodes[last-1].other != last
	parent, inferred := previous.parent, previous.inferred
	if !second {
		if parent, inferred = b.openParent(caller, e.bci, callee); parent == noNode {
			parent, inferred = b.lateParent(caller, e.bci, callee)
		}
	}
	if parent == noNode || b.nodes[parent].depth == maxDepth {
		return false
	}
	added := last + 1
	b.nodes = append(b.nodes, node{event: e, method: callee, parent: parent, depth: b.nodes[parent].depth + 1, inferred: inferred})
	b.nodes[parent].calls++
	b.made[callKey{parent, e.bci, callee}] = true
	if b.current = parent; b.inlined(added) {
		if b.current = added; b.bodies[callee] == nil {
			b.bodies[callee] = new(copies)
		}
		b.bodies[callee].nodes = append(b.bodies[callee].nodes, added)
	}
	if second {
		if b.nodes[last].other = added; b.inlined(last) {
			b.current = last
		}
	}
	return true
}

func (b *treeBuilder) inlined(n int32) bool {
	return n == root || b.names.messages[b.nodes[n].event.message].verdict == jit.Accepted
}

func (b *treeBuilder) fits(n, caller, bci, callee int32) bool {
	return b.nodes[n].method == caller && b.inlined(n) && !b.made[callKey{n, bci, callee}]
}

// openParent returns the nearest body still being parsed that can make a call, and whether another can too.
func (b *treeBuilder) openParent(caller, bci, callee int32) (parent int32, ambiguous bool) {
	parent = noNode
	for n := b.current; n != noNode; n = b.nodes[n].parent {
		found := n
		if other := b.nodes[n].other; !b.fits(n, caller, bci, callee) {
			if found = other; other == root || !b.fits(other, caller, bci, callee) {
				continue
			}
		}
		if parent != noNode {
			return parent, true
		}
		parent = found
	}
	return parent, false
}

// lateParent is for a call that C2 came back to after parsing, or one in the body of such a call.
func (b *treeBuilder) lateParent(caller, bci, callee int32) (parent int32, ambiguous bool) {
	all := b.bodies[caller]
	if all == nil {
		return noNode, false
	}
	for all.empty < len(all.nodes) && b.nodes[all.nodes[all.empty]].calls > 0 {
		all.empty++
	}
	if ambiguous = len(all.nodes) > 1; all.empty < len(all.nodes) {
		return all.nodes[all.empty], ambiguous
	}
	for _, n := range all.nodes[:min(len(all.nodes), maxCopies)] {
		if b.fits(n, caller, bci, callee) {
			return n, ambiguous
		}
	}
	// A compiler parses some bytecodes twice, such as the head of a loop.
	for n := b.current; n != noNode; n = b.nodes[n].parent {
		if b.nodes[n].method == caller {
			return n, ambiguous
		}
	}
	return all.nodes[0], ambiguous
}

// calls turns the nodes into the root's calls. All of a tree's calls share one array, and its decisions another.
func (b *treeBuilder) calls() []jit.Call {
	all, decisions := make([]jit.Call, len(b.nodes)-1), make([]jit.Decision, len(b.nodes)-1)
	var used int32
	for i := range b.nodes {
		used += b.nodes[i].calls
		b.nodes[i].first = used
	}
	// Backwards, a node's calls are all in place before the node is.
	for i := len(b.nodes) - 1; ; i-- {
		n := &b.nodes[i]
		var own []jit.Call
		if n.calls > 0 {
			own = all[n.first : n.first+n.calls : n.first+n.calls]
			slices.SortStableFunc(own, func(x, y jit.Call) int { return cmp.Compare(x.BCI, y.BCI) })
		}
		if i == root {
			return own
		}
		callee, said := b.names.methods[n.event.callee].Method, b.names.messages[n.event.message]
		decisions[i-1] = jit.Decision{Callee: callee, Message: said.text, Verdict: said.verdict, At: n.event.at}
		b.nodes[n.parent].first--
		all[b.nodes[n.parent].first] = jit.Call{
			Callee: callee, Decisions: decisions[i-1 : i : i], Calls: own, BCI: n.event.bci, Outcome: outcomes[said.verdict], ParentInferred: n.inferred,
			Size: jit.Unknown, Count: jit.Unknown, Weight: jit.Unknown, Receiver: jit.Unknown,
		}
	}
}

var outcomes = [...]jit.Outcome{jit.Accepted: jit.Inlined, jit.Replaced: jit.Intrinsic, jit.Refused: jit.NotInlined}
