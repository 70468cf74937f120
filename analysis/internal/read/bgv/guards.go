package bgv

import (
	"context"
	"slices"
	"strconv"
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
	first := ir.Unknown
	for i, phase := range slices.Backward(f.phases) {
		itself, lowered := phase.scan(ctx, t)
		if itself {
			return f.guardItself(ctx, i, t)
		}
		if lowered != ir.Unknown {
			first = i
		}
	}
	if first != ir.Unknown {
		return f.loweredGuard(ctx, first, t)
	}
	for i := range slices.Backward(f.phases) {
		if guard := f.loweredGuard(ctx, i, t); guard != nil {
			return guard
		}
	}
	return nil
}

// loweredGuard describes what a guard has become in a phase, or returns nil.
func (f *guardFinder) loweredGuard(ctx context.Context, phase int, t trap) *jit.Guard {
	if _, lowered := f.phases[phase].scan(ctx, t); lowered != ir.Unknown {
		return f.guardAt(ctx, t, phase, func(g *ir.Graph) int32 { return placeOf(g, int(lowered)) })
	}
	if f.phases[phase].hasDynamicTrap(ctx) {
		return f.guardAt(ctx, t, phase, t.groupedPath)
	}
	return nil
}

// guardItself describes the node that a trap names, in the last phase that has it. It can get another test before the
// next. If it has no position, the first phase may tell one, since its neighbours have not moved yet.
func (f *guardFinder) guardItself(ctx context.Context, last int, t trap) *jit.Guard {
	pick := func(g *ir.Graph) int32 { return placeOf(g, t.debugID) }
	guard := f.guardAt(ctx, t, last, pick)
	var better *jit.Guard
	switch {
	case guard == nil || guard.Merged != nil:
	case guard.Frames == nil:
		if first := slices.IndexFunc(f.phases[:last], func(e extent) bool { itself, _ := e.scan(ctx, t); return itself }); first >= 0 {
			better = f.guardAt(ctx, t, first, pick)
		}
	case last+1 < len(f.phases):
		if lowered := f.loweredGuard(ctx, last+1, t); lowered != nil && lowered.Inferred {
			better = lowered
		}
	}
	if better != nil {
		guard.Frames, guard.Lines, guard.Inferred = better.Frames, better.Lines, better.Inferred
	}
	return guard
}

// fits reports whether a node has a reason that can be the trap's.
func (t trap) fits(n *node) bool {
	reason := n.properties.text("reason")
	logged, known := trapReasons[reason]
	return reason != "" && (!known || logged == t.reason)
}

// scan reports whether a graph has the very node that a trap names, and returns the id of what that was lowered to.
func (e extent) scan(ctx context.Context, t trap) (itself bool, lowered int32) {
	lowered = ir.Unknown
	wanted := func(id int32, c *nodeClass) bool { return int(id) == t.debugID || c.isTrap() }
	e.dump.decoder(ctx, e.start, e.end).nodes(wanted, func(n *node) {
		if !t.fits(n) {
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
			if err == nil && ^value>>8 == t.debugID && t.hasReason(^value>>3&31) && merge != ir.Unknown {
				ends = append(ends, input(g, merge, g.Edges[in].Slot))
			}
		}
	}
	if len(ends) != 1 {
		return ir.Unknown
	}
	return ends[0]
}

// hasReason reports whether a number can be the trap's reason. Only the first few are the same in every JDK.
func (t trap) hasReason(number int) bool {
	first := []string{"none", "null_check", "unreached0", "range_check", "class_check", "array_check", "type_checked_inlining", "optimized_type_check"}
	if number < len(first) {
		return first[number] == t.reason
	}
	return !slices.Contains(first, t.reason)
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
