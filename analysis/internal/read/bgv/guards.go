package bgv

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
)

// trapReasons holds what HotSpot's logs call Graal's reasons.
var trapReasons = map[string]string{
	"NullCheckException": "null_check", "BoundsCheckException": "range_check", "ClassCastException": "class_check",
	"ArrayStoreException": "array_check", "ArithmeticException": "div0_check", "UnreachedCode": "unreached0",
	"TypeCheckedInliningViolated": "type_checked_inlining", "OptimizedTypeCheckViolated": "optimized_type_check",
	"Unresolved": "unresolved", "JavaSubroutineMismatch": "jsr_mismatch", "RuntimeConstraint": "constraint",
	"LoopLimitCheck": "loop_limit_check", "Aliasing": "aliasing", "TransferToInterpreter": "transfer_to_interpreter",
}

// guardFinder looks up traps in a compilation's phases. It keeps its answers, since each snapshot asks again.
type guardFinder struct {
	phases []extent
	found  sync.Map // of trap to *jit.Guard
}

type trap struct {
	debugID int
	reason  string
}

func (f *guardFinder) find(ctx context.Context, debugID int, reason string) *jit.Guard {
	t := trap{debugID, reason}
	if known, ok := f.found.Load(t); ok {
		return known.(*jit.Guard)
	}
	guard := f.search(ctx, t)
	if ctx.Err() == nil {
		f.found.Store(t, guard)
	}
	return guard
}

// search goes by what becomes of a guard. While a graph is dumped, Graal lowers it to a Deoptimize that has its id for
// a debugId, and gives a Deoptimize that never was a guard its own. Those that share a state then become paths to one
// DynamicDeoptimize. A guard that was made and lowered between two dumps shows only in those later forms.
func (f *guardFinder) search(ctx context.Context, t trap) *jit.Guard {
	lowered, loweredID := ir.Unknown, int32(0)
	for i, phase := range slices.Backward(f.phases) {
		itself, later := phase.scan(ctx, t)
		if itself {
			return f.guardAt(ctx, i, func(g *ir.Graph) int32 { return placeOf(g, t.debugID) })
		}
		if later != ir.Unknown {
			lowered, loweredID = i, later
		}
	}
	if lowered != ir.Unknown {
		return f.guardAt(ctx, lowered, func(g *ir.Graph) int32 { return placeOf(g, int(loweredID)) })
	}
	for i, phase := range slices.Backward(f.phases) {
		if phase.hasDynamicTrap(ctx) {
			if guard := f.guardAt(ctx, i, t.groupedPath); guard != nil {
				return guard
			}
		}
	}
	return nil
}

// scan reports whether a graph has the very node that a trap names, and returns the id of what that was lowered to.
func (e extent) scan(ctx context.Context, t trap) (itself bool, lowered int32) {
	lowered = ir.Unknown
	wanted := func(id int32, c *nodeClass) bool { return int(id) == t.debugID || c.isTrap() }
	e.dump.decoder(ctx, e.start, e.end).nodes(wanted, func(n *node) {
		reason := n.properties.text("reason")
		if logged, known := trapReasons[reason]; reason == "" || known && logged != t.reason {
			return
		}
		if debugID, _ := n.properties.value("debugId").(int64); debugID == 0 {
			itself = itself || int(n.id) == t.debugID
		} else if debugID == int64(t.debugID) {
			lowered = n.id
		}
	})
	return itself, lowered
}

func (e extent) hasDynamicTrap(ctx context.Context) (found bool) {
	e.dump.decoder(ctx, e.start, e.end).nodes(keepNone, func(n *node) { found = found || n.class.name == "DynamicDeoptimize" })
	return found
}

// groupedPath returns the End of the only path on which a DynamicDeoptimize is given the trap's debug id, or Unknown.
// HotSpot takes the complement of debugID<<8 | reason<<3 | action.
func (t trap) groupedPath(g *ir.Graph) int32 {
	var ends []int32
	for _, e := range g.Edges {
		if e.Name != "actionAndReason" || g.Nodes[e.From].Role != ir.Phi {
			continue
		}
		merge := input(g, e.From, 0)
		for _, in := range g.Nodes[e.From].In {
			value, err := strconv.Atoi(g.Nodes[g.Edges[in].From].Property("rawvalue"))
			if err == nil && ^value>>8 == t.debugID && merge != ir.Unknown {
				ends = append(ends, input(g, merge, g.Edges[in].Slot))
			}
		}
	}
	if len(ends) != 1 {
		return ir.Unknown
	}
	return ends[0]
}

func placeOf(g *ir.Graph, id int) int32 {
	return int32(slices.IndexFunc(g.Nodes, func(n ir.Node) bool { return n.Idx == id }))
}

func input(g *ir.Graph, node, slot int32) int32 {
	for _, e := range g.Nodes[node].In {
		if g.Edges[e].Slot == slot {
			return g.Edges[e].From
		}
	}
	return ir.Unknown
}

// guardAt describes a node of a phase. Where that is only the end of a path, or a trap without a position, the test
// that leads to it stands in.
func (f *guardFinder) guardAt(ctx context.Context, phase int, pick func(*ir.Graph) int32) *jit.Guard {
	b, err := f.phases[phase].build(ctx)
	if err != nil {
		return nil
	}
	i := pick(b.Graph)
	if i == ir.Unknown {
		return nil
	}
	node, guard := &b.Nodes[i], &jit.Guard{Graph: phase}
	locate(guard, b.written[i].position())
	if test := testBefore(b.Graph, i); test != ir.Unknown && node.Part == ir.Link {
		node = &b.Nodes[test]
		locate(guard, b.written[test].position())
	} else if test != ir.Unknown && node.Part == ir.Trap && guard.Frames == nil {
		locate(guard, b.written[test].position())
	}
	guard.Node, guard.Name = node.ID, node.Name
	return guard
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
