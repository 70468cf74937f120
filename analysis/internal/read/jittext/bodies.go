package jittext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// bodies holds the calls that methods are known to make. C1 prints every call of a method under that method, which
// helps to place the lines that C2 prints elsewhere.
type bodies struct {
	known table[body]
	kept  slab[knownCall]
	// pending holds the calls so far of the methods that are being learnt, the innermost last.
	pending []knownCall
}

// body is the calls of a method, and the rank of the first task that shows them.
type body struct {
	calls []knownCall
	rank  int32
}

type knownCall struct{ bci, callee int32 }

// learnBodies goes through the trees of C1 that are sure.
func (n *run) learnBodies() {
	n.bodies.known.reset(len(n.callees))
	n.bodies.kept.reset()
	for i, t := range n.tasks {
		if t.rank = int32(i); t.Compiler == jit.C1 && t.uncertain == "" {
			n.learn(t, t.callee, t.lines, 0)
		}
	}
}

// learn records the calls of a method, which are at a depth in the first of the lines, and of the methods inlined
// into it. It returns the lines that follow.
func (n *run) learn(t *task, caller int32, lines []int32, depth int) []int32 {
	b := &n.bodies
	fresh, first := caller != noCallee && b.known.get(caller).calls == nil, len(b.pending)
	callee := int32(noCallee) // of the latest call, if it has been printed
	for len(lines) > 0 {
		e := &n.events[lines[0]]
		d := t.depth(e)
		if e.kind != profileLine && d < depth {
			break
		}
		switch {
		case e.kind == profileLine || d >= MaxDepth || d > depth && callee == noCallee:
			lines = lines[1:]
		case d > depth:
			lines = n.learn(t, callee, lines, depth+1)
		default:
			if callee, lines = e.callee, lines[1:]; fresh {
				b.pending = append(b.pending, knownCall{e.bci, e.callee})
			}
		}
	}
	if found := b.pending[first:]; len(found) > 0 {
		calls := b.kept.take(len(found))
		copy(calls, found)
		slices.SortFunc(calls, func(x, y knownCall) int { return cmp.Compare(x.bci, y.bci) })
		b.known.set(caller, body{calls, t.rank})
	}
	b.pending = b.pending[:first]
	return lines
}

// fit says how well a call suits a caller.
type fit uint8

const (
	impossible fit = iota
	unlikely
	possible
	confirmed
)

// fitInBody says how well a call suits a method. A tree of C1 goes only by itself and those before it.
func (b *builder) fitInBody(caller, bci int32, target *jvm.Method) fit {
	c := b.callees[caller]
	if c.size != jit.Unknown && bci+invokeSize > c.size {
		return impossible
	}
	body := b.bodies.known.get(caller)
	calls := body.calls
	if len(calls) == 0 || b.task.Compiler == jit.C1 && body.rank > b.task.rank {
		return possible
	}
	i, found := slices.BinarySearchFunc(calls, bci, func(k knownCall, bci int32) int { return cmp.Compare(k.bci, bci) })
	if !found {
		return unlikely
	}
	// The target of a method handle can have any name.
	if known := b.callees[calls[i].callee].method; known.Name == target.Name || isLambdaForm(c.method) || isLambdaForm(known) && isLambdaForm(target) {
		return confirmed
	}
	return unlikely
}

// isLambdaForm reports whether a method is one that the JDK generates to carry out a method handle.
func isLambdaForm(m *jvm.Method) bool {
	class, ok := strings.CutPrefix(m.Class, "java.lang.invoke.")
	return ok && (strings.HasPrefix(class, "LambdaForm$") || strings.HasSuffix(class, "$Holder"))
}
