package bgv

import (
	"context"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
)

// guardAt describes a node of a phase. Where that is only the end of a path, or a trap without a position, the test
// that leads to it stands in.
func (f *guardFinder) guardAt(ctx context.Context, t trap, phase int, pick func(*ir.Graph) int32) *jit.Guard {
	b, err := f.phases[phase].build(ctx)
	if err != nil {
		return nil
	}
	i := pick(b.Graph)
	if i == ir.Unknown {
		return nil
	}
	node, guard := &b.Nodes[i], &jit.Guard{Graph: phase}
	own := b.written[i].position()
	locate(guard, own)
	if test := testBefore(b.Graph, i); test != ir.Unknown && (node.Part == ir.Link || node.Part == ir.Trap && guard.Frames == nil) {
		if node.Part == ir.Link {
			node = &b.Nodes[test]
		}
		own = b.written[test].position()
		if locate(guard, own); guard.Frames == nil && b.Nodes[test].Name == "TypeSwitch" {
			locate(guard, b.dispatchedCall(test))
			guard.Inferred = guard.Frames != nil
		}
	}
	if stricter := f.foldedInto(ctx, t, b, i, phase); stricter != nil {
		locate(guard, stricter)
		guard.Inferred = guard.Frames != nil
	} else if guard.Merged = f.mergedInto(ctx, t, own, phase); guard.Merged != nil {
		guard.Frames, guard.Lines = nil, nil
	}
	guard.Node, guard.Name = node.ID, node.Name
	return guard
}

// named returns a node's input of some name, or Unknown.
func (b *builder) named(node int32, name string) int32 {
	if node != ir.Unknown {
		for _, e := range b.Nodes[node].In {
			if b.Edges[e].Name == name {
				return b.Edges[e].From
			}
		}
	}
	return ir.Unknown
}

// dispatchedCall returns the position of the call that a TypeSwitch was inlined for, which Graal doesn't note, or nil.
// It is the call from which two of the cases start in different methods, or else that of the null check just ahead of
// it, if that is of its receiver.
func (b *builder) dispatchedCall(test int32) *position {
	var first []*position
	for _, e := range b.Nodes[test].Out {
		other := b.firstChain(b.Edges[e].To)
		if first == nil {
			first = other
		}
		for depth := range min(len(first), len(other)) {
			p, q := first[depth], other[depth]
			if p.method.Method != q.method.Method && depth > 0 {
				return first[depth-1]
			} else if p.method.Method != q.method.Method || p.bci != q.bci {
				break
			}
		}
	}
	hub := b.named(test, "value")
	if check := input(b.Graph, test, 0); check != ir.Unknown && check == b.named(b.named(hub, "value"), "guard") && b.Nodes[check].Property("reason") == "NullCheckException" {
		return b.written[check].position()
	}
	return nil
}

// firstChain returns, outermost first, the first whole position on the straight path from a node.
func (b *builder) firstChain(node int32) (chain []*position) {
	for range b.Nodes { // a damaged graph can have a cycle here
		for p := b.written[node].position(); p != nil; p = p.caller {
			chain = append(chain, p)
		}
		if len(chain) > 0 && !slices.ContainsFunc(chain, func(p *position) bool { return p.method == nil || p.bci < 0 }) {
			slices.Reverse(chain)
			return chain
		}
		next := slices.IndexFunc(b.Nodes[node].Out, func(e int32) bool { return b.Edges[e].ControlInput })
		if next < 0 || b.Nodes[node].Part == ir.Branch || b.Nodes[node].Name == "End" {
			break
		}
		node, chain = b.Edges[b.Nodes[node].Out[next]].To, nil
	}
	return nil
}

// testBefore returns the branch from which control goes straight to a node, or Unknown.
func testBefore(g *ir.Graph, node int32) int32 {
	for range g.Nodes { // a damaged graph can have a cycle here
		if node = input(g, node, 0); node == ir.Unknown || g.Nodes[node].Part == ir.Branch {
			return node
		} else if g.Nodes[node].Part != ir.Link {
			break
		}
	}
	return ir.Unknown
}

// locate gives a guard a position, less the innermost frames that are no bytecode of the program: Graal's snippets,
// and placeholders.
func locate(guard *jit.Guard, p *position) {
	isGraal := func(m *method) bool {
		return strings.HasPrefix(m.Class, "org.graalvm.compiler.") || strings.HasPrefix(m.Class, "jdk.graal.compiler.")
	}
	guard.Frames, guard.Lines = nil, nil
	for ; p != nil; p = p.caller {
		if p.method == nil || p.bci < 0 || isGraal(p.method) && p.caller != nil && (p.caller.method == nil || !isGraal(p.caller.method)) {
			guard.Frames, guard.Lines = nil, nil
			continue
		}
		guard.Frames, guard.Lines = append(guard.Frames, jit.Frame{Method: &p.method.Method, BCI: p.bci}), append(guard.Lines, p.line)
	}
}
