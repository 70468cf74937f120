package profile

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Shape says how stacks are merged into a Tree.
type Shape struct {
	// BottomUp starts from the running frames and leads to their callers.
	BottomUp bool
	// ByThread gives each thread a node below the root.
	ByThread bool
}

// Label is what a node stands for.
type Label struct {
	Kind LabelKind
	// Method is set for a MethodLabel, and Name for a thread or a class.
	Method *jvm.Method
	Name   string
}

// Names reports whether the label is of a method, as any log of the run names it.
func (l Label) Names(m *jvm.Method) bool { return l.Method != nil && sameMethod(m, l.Method) }

// LabelKind is the sort of a Label.
type LabelKind uint8

// The kinds of label.
const (
	RootLabel      LabelKind = iota
	TruncatedLabel           // the missing outer frames of a stack
	NoStackLabel             // a sample whose stack could not be walked
	MethodLabel
	ThreadLabel
	ClassLabel // what was allocated
)

// Node is the stacks that start with one chain of labels.
type Node struct {
	// Total is their weight. Called is the part of it in which the node's frame and its parent's lie on the two sides
	// of a real call from compiled code, and CalledByOptimized the part of that from optimized code.
	Total, Called, CalledByOptimized int64
	// Parent is -1 for the root. Label indexes the Tree's Labels.
	Parent, Label int32
	// Way is how most of the weight ran.
	Way Way

	depth, from, to int32
}

// Tree is a Selection's stacks, merged by method.
type Tree struct {
	*Selection
	Shape Shape
	// Nodes is in depth-first order, with the heavier sibling first. It lacks those below 1/MaxDetail of the Total.
	Nodes  []Node
	Labels []Label

	// entries is ordered so that each node's are a range.
	entries    []entry
	frameLabel []int32
}

// MaxDetail bounds the nodes in one row of a Tree. Nearly every stack of a long profile is unique near its end.
const MaxDetail = 50_000

// entry is the samples of one stack and, in a tree by thread, of one thread.
type entry struct {
	stack  *Stack
	weight int64
	// before and after are the labels on each side of the frames, or 0. next is the label being sorted by.
	thread, before, after, next int32
}

// Tree merges the stacks.
func (s *Selection) Tree(shape Shape) *Tree {
	t := &Tree{Selection: s, Shape: shape, Labels: []Label{{Kind: RootLabel}, {Kind: TruncatedLabel}, {Kind: NoStackLabel}}}
	index := map[Label]int32{}
	label := func(l Label) int32 {
		if index[l] == 0 {
			index[l], t.Labels = int32(len(t.Labels)), append(t.Labels, l)
		}
		return index[l]
	}
	t.frameLabel = make([]int32, len(s.Profile.Frames))
	for i := range t.frameLabel {
		t.frameLabel[i] = label(Label{Kind: MethodLabel, Method: s.Profile.Frames[i].Method})
	}
	add := func(stack *Stack, thread int32, weight int64) {
		e := entry{stack: stack, weight: weight, thread: thread}
		switch {
		case len(stack.Frames) == 0:
			e.before = int32(NoStackLabel)
		case stack.Truncated:
			e.before = int32(TruncatedLabel)
		}
		if stack.Class != "" {
			e.after = label(Label{Kind: ClassLabel, Name: stack.Class})
		}
		if shape.BottomUp {
			e.before, e.after = e.after, e.before
		}
		t.entries = append(t.entries, e)
	}
	if shape.ByThread {
		at := map[[2]int32]int{}
		for sample, weight := range s.Profile.samples(s.Scope) {
			if s.byStack[sample.Stack] == 0 {
				continue
			}
			key := [2]int32{sample.Stack, sample.Thread}
			if _, ok := at[key]; !ok {
				at[key] = len(t.entries)
				add(&s.Profile.Stacks[sample.Stack], label(Label{Kind: ThreadLabel, Name: s.Profile.Threads[sample.Thread]}), 0)
			}
			t.entries[at[key]].weight += weight
		}
	} else {
		for stack, weight := range s.Stacks() {
			add(stack, 0, weight)
		}
	}
	t.grow()
	return t
}

// at returns an entry's label at a depth, counted from 1, or 0 past its end. If that is a frame's, it also returns
// the frame's index in the stack, and otherwise -1.
func (t *Tree) at(e *entry, depth int32) (label int32, frame int) {
	for _, extra := range [...]int32{e.thread, e.before} {
		if extra != 0 {
			if depth--; depth == 0 {
				return extra, -1
			}
		}
	}
	frames := e.stack.Frames
	switch frame = int(depth) - 1; {
	case frame == len(frames):
		return e.after, -1
	case frame > len(frames) || frame < 0:
		return 0, -1
	case !t.Shape.BottomUp:
		frame = len(frames) - 1 - frame
	}
	return t.frameLabel[frames[frame]], frame
}

// grow makes the nodes, by sorting each one's entries into those of its children.
func (t *Tree) grow() {
	pending := []Node{{Total: t.Total, Parent: -1, to: int32(len(t.entries))}}
	for len(pending) > 0 {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		entries, sorted := t.entries[node.from:node.to], true
		t.weigh(&node)
		for i := range entries {
			entries[i].next, _ = t.at(&entries[i], node.depth+1)
			sorted = sorted && (i == 0 || entries[i-1].next <= entries[i].next)
		}
		if !sorted {
			slices.SortFunc(entries, func(a, b entry) int { return int(a.next - b.next) })
		}
		siblings := len(pending)
		for from := node.from; from < node.to; {
			child := Node{Parent: int32(len(t.Nodes)), Label: t.entries[from].next, depth: node.depth + 1, from: from}
			for ; from < node.to && t.entries[from].next == child.Label; from++ {
				child.Total += t.entries[from].weight
			}
			if child.to = from; child.Label != 0 && child.Total > 0 && child.Total >= t.Total/MaxDetail {
				pending = append(pending, child)
			}
		}
		slices.SortFunc(pending[siblings:], func(a, b Node) int {
			if a.Total != b.Total {
				return cmp.Compare(a.Total, b.Total)
			}
			return t.Labels[b.Label].compare(t.Labels[a.Label])
		})
		t.Nodes = append(t.Nodes, node)
	}
}

// compare keeps siblings of equal weight in an order that doesn't depend on the file's.
func (l Label) compare(other Label) int {
	if l.Method == nil || other.Method == nil {
		return cmp.Or(cmp.Compare(l.Kind, other.Kind), cmp.Compare(l.Name, other.Name))
	}
	return compareMethods(l.Method, other.Method)
}

func compareMethods(a, b *jvm.Method) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Descriptor, b.Descriptor))
}

func (t *Tree) weigh(node *Node) {
	if t.Labels[node.Label].Kind != MethodLabel {
		return
	}
	var mix Mix
	for i := node.from; i < node.to; i++ {
		e := &t.entries[i]
		_, at := t.at(e, node.depth)
		frames := e.stack.Frames
		mix[t.Profile.way(frames[at:])] += e.weight
		if t.Shape.BottomUp {
			at--
		}
		if at >= 0 && at+1 < len(frames) && t.Profile.isRealCall(&t.Profile.Frames[frames[at+1]], &t.Profile.Frames[frames[at]]) {
			node.Called += e.weight
			if t.Profile.way(frames[at+1:]).Host() == InOptimized {
				node.CalledByOptimized += e.weight
			}
		}
	}
	node.Way = mix.Heaviest()
}

// Matching returns the weight of the stacks that have one of some labels, given as a flag for each of Labels.
func (t *Tree) Matching(labels []bool) (weight int64) {
	for i := range t.entries {
		e := &t.entries[i]
		if labels[e.thread] || labels[e.before] || labels[e.after] ||
			slices.ContainsFunc(e.stack.Frames, func(frame int32) bool { return labels[t.frameLabel[frame]] }) {
			weight += e.weight
		}
	}
	return weight
}

// NodeOf returns the node with the most samples in which a method makes some calls, or the root if there is none.
// In a top-down tree that is a callee's node, and in a bottom-up tree the caller's.
func (t *Tree) NodeOf(caller *jvm.Method, wanted func(caller, callee *Frame) bool) (best int) {
	var most int64
	for i := 1; i < len(t.Nodes); i++ {
		n := &t.Nodes[i]
		outer, inner, step := t.Labels[t.Nodes[n.Parent].Label], t.Labels[n.Label], 1
		if t.Shape.BottomUp {
			outer, inner, step = inner, outer, 0
		}
		if n.Total <= most || inner.Method == nil || !outer.Names(caller) {
			continue
		}
		var weight int64
		for j := n.from; j < n.to; j++ {
			e := &t.entries[j]
			_, at := t.at(e, n.depth)
			if frames := e.stack.Frames[at+step-1:]; wanted(&t.Profile.Frames[frames[1]], &t.Profile.Frames[frames[0]]) {
				weight += e.weight
			}
		}
		if weight > most {
			best, most = i, weight
		}
	}
	return best
}
