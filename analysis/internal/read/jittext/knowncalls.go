package jittext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// knownCalls holds the call sites of each method that C1 parsed. C1 prints every call of a method under that method,
// which helps to find the parent of a line that C2 prints out of place.
type knownCalls struct {
	byCaller table[callList]
	lists    slab[knownCall]
	// pending holds the calls so far of the methods that are being collected, the innermost last.
	pending []knownCall
}

// callList is the calls of a method by bci, and the rank of the first task that shows them.
type callList struct {
	calls []knownCall
	rank  int32
}

type knownCall struct{ bci, callee int32 }

// collectKnownCalls collects the calls in every C1 tree that is not uncertain.
func (rb *runBuilder) collectKnownCalls() {
	rb.known.byCaller.reset(len(rb.callees))
	rb.known.lists.reset()
	for i, t := range rb.tasks {
		if t.rank = int32(i); t.Compiler == jit.C1 && t.uncertain == "" {
			rb.collectCalls(t, t.callee, t.lines, 0)
		}
	}
}

// collectCalls records the calls of a method, which are at a depth in the first of the lines, and of the methods
// inlined into it. It returns the lines that follow.
func (rb *runBuilder) collectCalls(t *task, caller int32, lines []int32, depth int) []int32 {
	b := &rb.known
	fresh, first := caller != noCallee && b.byCaller.get(caller).calls == nil, len(b.pending)
	callee := int32(noCallee) // of the latest call, if it has been printed
	for len(lines) > 0 {
		e := &rb.events[lines[0]]
		d := t.depth(e)
		if e.kind != profileLine && d < depth {
			break
		}
		switch {
		case e.kind == profileLine || d >= MaxDepth || d > depth && callee == noCallee:
			lines = lines[1:]
		case d > depth:
			lines = rb.collectCalls(t, callee, lines, depth+1)
		default:
			if callee, lines = e.callee, lines[1:]; fresh {
				b.pending = append(b.pending, knownCall{e.bci, e.callee})
			}
		}
	}
	if found := b.pending[first:]; len(found) > 0 {
		calls := b.lists.take(len(found))
		copy(calls, found)
		slices.SortFunc(calls, func(x, y knownCall) int { return cmp.Compare(x.bci, y.bci) })
		b.byCaller.set(caller, callList{calls, t.rank})
	}
	b.pending = b.pending[:first]
	return lines
}

// fit rates how likely a call is to be made by a given method.
type fit uint8

const (
	impossible fit = iota
	unlikely
	possible
	confirmed
)

// fitInMethod rates a call to target at a bci against the caller's size and known calls. A C1 tree is rated only
// against itself and earlier trees, so that later lines don't change it.
func (b *treeBuilder) fitInMethod(caller, bci int32, target *jvm.Method) fit {
	c := b.callees[caller]
	if c.size != jit.Unknown && bci+invokeSize > c.size {
		return impossible
	}
	body := b.known.byCaller.get(caller)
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
