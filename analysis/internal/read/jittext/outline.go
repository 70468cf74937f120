package jittext

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// MaxDepth is the deepest nesting of calls that is read. HotSpot itself stops near 100.
const MaxDepth = 250

// node is an inlining line in the outline that indentation makes of a compilation's lines.
type node struct {
	// at indexes the events, and is missingLine for a parent that has not been printed.
	at int32
	// profiles holds the TypeProfile lines that follow.
	profiles []int32
	children []*node
	depth    int
	// moved is set if the line is not where the text has it, and its parent is not sure.
	moved bool
}

const missingLine = -1

// depth returns how deep one of the task's lines is nested.
func (t *task) depth(e *event) int { return max(0, int(e.column-t.rootColumn)>>1) }

// treeBuilder turns the lines of one compilation after another into trees.
type treeBuilder struct {
	*runBuilder
	version jvm.Version

	task    *task
	nodes   slab[node]
	targets slab[target]
	// path holds the root and the latest line at each depth.
	path []*node
	// parents holds, for streamed lines of C2, the inlined calls at each depth.
	parents [][]*node

	// These hold values of the finished runs, and so are never reset.
	trees     slab[jit.Tree]
	calls     slab[jit.Call]
	decisions slab[jit.Decision]
}

func (b *treeBuilder) tree(t *task) *jit.Tree {
	b.task = t
	b.nodes.reset()
	b.targets.reset()
	b.parents = b.parents[:0]
	root := b.newNode(missingLine, -1)
	b.path = append(b.path[:0], root)
	for i, at := range t.lines {
		e := &b.events[at]
		depth := t.depth(e)
		switch {
		case depth >= MaxDepth:
			t.tooDeep = true
		case e.kind == profileLine:
			if depth+1 < len(b.path) && b.path[depth+1].at != missingLine {
				b.path[depth+1].profiles = append(b.path[depth+1].profiles, at)
			}
		default:
			b.place(b.newNode(at, depth), t.lines[i+1:])
		}
	}
	return b.trees.put(jit.Tree{Calls: b.toCalls(b.toTargets(root.children, false)), Uncertain: t.uncertain})
}

func (b *treeBuilder) newNode(at int32, depth int) *node {
	n := &b.nodes.take(1)[0]
	*n = node{at: at, depth: depth, children: n.children[:0]}
	return n
}

// place puts a line under its parent.
func (b *treeBuilder) place(n *node, following []int32) {
	c2 := b.task.Compiler == jit.C2
	if c2 && b.streamed && n.depth > 0 {
		b.findLateParent(n)
	}
	if b.onlyIntrinsics {
		b.path = b.path[:1] // the line above is no parent
	}
	b.path = b.path[:min(len(b.path), n.depth+1)]
	for len(b.path) <= n.depth {
		b.push(b.newNode(missingLine, len(b.path)-1))
	}
	if c2 && !b.streamed && b.version.Allows(8) && b.inlines(n) && !b.nextIsBelow(n, following) {
		b.adoptEarlyChildren(n)
	}
	b.push(n)
	if c2 && b.streamed && b.inlines(n) {
		for len(b.parents) <= n.depth {
			b.parents = append(b.parents, nil)
		}
		b.parents[n.depth] = append(b.parents[n.depth], n)
	}
}

func (b *treeBuilder) push(n *node) {
	parent := b.path[len(b.path)-1]
	parent.children = append(parent.children, n)
	b.path = append(b.path, n)
}

func (b *treeBuilder) inlines(n *node) bool {
	return n.at != missingLine && b.messages[b.events[n.at].detail].Verdict == jit.Accepted
}

func (b *treeBuilder) nextIsBelow(n *node, following []int32) bool {
	return len(following) > 0 && b.events[following[0]].column > b.events[n.at].column
}

// fitUnder rates a line as the child of another.
func (b *treeBuilder) fitUnder(parent, child *node) fit {
	if !b.inlines(parent) {
		return impossible
	}
	if child.at == missingLine {
		return possible
	}
	e := &b.events[child.at]
	return b.fitInMethod(b.events[parent.at].callee, e.bci, b.callees[e.callee].method)
}

// adoptEarlyChildren repairs JDK 8's order for a call that is bound late. Its callees are printed before it, and so
// were first placed under its previous sibling.
func (b *treeBuilder) adoptEarlyChildren(n *node) {
	parent := b.path[len(b.path)-1]
	if len(parent.children) == 0 {
		return
	}
	sibling := parent.children[len(parent.children)-1]
	from := len(sibling.children)
	switch {
	case sibling.at == missingLine:
		from = 0
	case b.events[sibling.at].bci == b.events[n.at].bci && b.inlines(sibling), b.version.Max == 0 || b.version.Max > lastLikeJDK8:
		return
	case !b.inlines(sibling):
		if len(parent.children) > 1 && b.sameSite(parent.children[len(parent.children)-2], sibling) {
			return // they are the callees of a bimorphic site's other target
		}
		from = 0
	case isLambdaForm(b.callees[b.events[n.at].callee].method):
		// A lambda form always makes calls.
		for from > 0 && b.fitUnder(n, sibling.children[from-1]) > b.fitUnder(sibling, sibling.children[from-1]) {
			from--
			sibling.children[from].moved = b.fitUnder(n, sibling.children[from]) != confirmed
		}
	}
	n.children = append(n.children, sibling.children[from:]...)
	sibling.children = sibling.children[:from]
}

func (b *treeBuilder) sameSite(x, y *node) bool {
	// All uses of an operation of the Vector API have the same bci, and up to JDK 24 C2 tries each only once.
	if b.onlyIntrinsics && x.at != missingLine && b.isVectorCall(&b.events[x.at]) {
		return false
	}
	return x.at != missingLine && y.at != missingLine && b.events[x.at].bci == b.events[y.at].bci
}

// findLateParent points b.path at the parent of a line of -Xlog, which prints a late inline after the rest of the
// tree with only its depth to place it by.
func (b *treeBuilder) findLateParent(n *node) {
	const reach = 200
	best := impossible
	if n.depth < len(b.path) {
		if best = b.fitIfUndecided(b.path[n.depth], n); best == confirmed {
			return
		}
		// The callees of a bimorphic site all follow its last target.
		if siblings := b.path[n.depth-1].children; len(siblings) > 1 && siblings[len(siblings)-1] == b.path[n.depth] &&
			b.sameSite(siblings[len(siblings)-2], b.path[n.depth]) && max(b.fitUnder(siblings[len(siblings)-2], n), b.fitUnder(b.path[n.depth], n)) >= possible {
			return
		}
	}
	if n.depth > len(b.parents) {
		return
	}
	var parent *node
	rivals := 0
	candidates := b.parents[n.depth-1]
	for i := len(candidates) - 1; i >= max(0, len(candidates)-reach); i-- {
		c := candidates[i]
		f := b.fitIfUndecided(c, n)
		if best == possible && parent == nil && (f != confirmed || !b.mayBeDelayed(c)) {
			continue
		}
		if f > best || f == best && parent != nil && b.mayBeDelayed(c) && !b.mayBeDelayed(parent) {
			parent, best, rivals = c, f, 0
		} else if f == best && parent != nil {
			rivals++
		}
	}
	if parent == nil {
		return
	}
	n.moved = rivals > 0 || best != confirmed
	// Whatever comes next at a lesser depth is another late inline, which has to find its own parent.
	b.path = b.path[:1]
	for len(b.path) < n.depth {
		b.path = append(b.path, b.newNode(missingLine, len(b.path)-1))
	}
	b.path = append(b.path, parent)
}

// fitIfUndecided rates a parent as fitUnder does, but at most as unlikely if it already has a line for this call
// site. That line may be its last, and so the first target of a bimorphic site.
func (b *treeBuilder) fitIfUndecided(parent, n *node) fit {
	const reach = 64
	f := b.fitUnder(parent, n)
	for i := len(parent.children) - 1; i >= max(0, len(parent.children)-reach) && f > impossible; i-- {
		if sibling := parent.children[i]; b.sameSite(sibling, n) {
			if i == len(parent.children)-1 && len(sibling.children) == 0 && n.depth < len(b.path) && b.path[n.depth] == parent {
				return f
			}
			return min(f, unlikely)
		}
	}
	return f
}

// mayBeDelayed reports whether C2 may have delayed inlining a line's callee: it has no children so far, and is a
// string or boxing method.
func (b *treeBuilder) mayBeDelayed(n *node) bool {
	m := b.callees[b.events[n.at].callee].method
	return len(n.children) == 0 && strings.HasPrefix(m.Class, "java.lang.") &&
		(m.Name == "valueOf" || strings.HasPrefix(m.Class, "java.lang.StringBu") || strings.HasSuffix(m.Name, "Value") || m.Name == "toString")
}
