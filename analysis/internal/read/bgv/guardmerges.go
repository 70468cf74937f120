package bgv

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
)

// Conditional elimination makes one guard of several, and gives it the position of just one of them.

// foldedInto returns the position of a later guard whose stricter test has taken the place of a node's own, or nil.
// So a[0] + a[2] has one guard, with the position of a[0] and the test of a[2]. That a test has another position is
// not enough, since equal tests are shared: the guard must have had its own as long as the other was there.
func (f *guardFinder) foldedInto(ctx context.Context, t trap, b *builder, at int32, phase int) *position {
	if test := testBefore(b.Graph, at); b.Nodes[at].Part != ir.Guard && test != ir.Unknown {
		at = test
	}
	own, tested := b.written[at].position(), b.conditionPosition(at)
	if own == nil || tested == nil || own.equals(tested) {
		return nil
	}
	for _, earlier := range slices.Backward(f.phases[:phase+1]) {
		if !earlier.hasCheckAt(ctx, t, tested) {
			continue
		}
		before, err := earlier.build(ctx)
		if err == nil && slices.ContainsFunc(before.guards(t), func(g int32) bool {
			return own.equals(before.written[g].position()) && own.equals(before.conditionPosition(g))
		}) {
			return tested
		}
		break
	}
	return nil
}

// mergedInto returns the lines of the guards on several branches that a trap's guard has replaced ahead of those, or
// nil. Nothing tells which branch would have been taken.
func (f *guardFinder) mergedInto(ctx context.Context, t trap, own *position, phase int) (lines []jit.SourceLine) {
	has := func(phase, id int) bool {
		itself, lowered := f.phases[phase].scan(ctx, trap{id, t.reason})
		return itself || lowered != ir.Unknown
	}
	born := phase
	for born > 0 && has(born-1, t.debugID) {
		born--
	}
	if own == nil || born == 0 || !f.phases[born-1].hasCheckAt(ctx, t, own) {
		return nil
	}
	b, err := f.phases[born-1].build(ctx)
	if err != nil {
		return nil
	}
	floating := slices.DeleteFunc(b.guards(t), func(g int32) bool { return b.named(g, "anchor") == ir.Unknown })
	first := slices.IndexFunc(floating, func(g int32) bool { return own.equals(b.written[g].position()) })
	if first < 0 || has(born, b.Nodes[floating[first]].Idx) {
		return nil
	}
	for _, g := range floating {
		alike := func(input string) bool { return b.named(g, input) == b.named(floating[first], input) }
		if other := b.written[g].position(); other != nil && !other.equals(own) && alike("condition") && !alike("anchor") && !has(born, b.Nodes[g].Idx) {
			lines = append(lines, own.partsFrom(other).line, other.partsFrom(own).line)
		}
	}
	slices.SortStableFunc(lines, func(a, b jit.SourceLine) int { return a.Number - b.Number })
	return slices.Compact(lines)
}

// hasCheckAt reports whether a graph has a guard or a trap with a trap's reason at a position.
func (e extent) hasCheckAt(ctx context.Context, t trap, at *position) (found bool) {
	isCheck := func(_ int32, c *nodeClass) bool { return c.has("condition") || c.isTrap() }
	e.dump.decoder(ctx, e.start, e.end).nodes(isCheck, func(n *node) { found = found || t.fits(n) && at.equals(n.position()) })
	return found
}

// guards returns those that have a trap's reason.
func (b *builder) guards(t trap) (guards []int32) {
	for i := range int32(len(b.Nodes)) {
		if b.Nodes[i].Part == ir.Guard && t.fits(&b.written[i]) {
			guards = append(guards, i)
		}
	}
	return guards
}

func (b *builder) conditionPosition(node int32) *position {
	if condition := b.named(node, "condition"); condition != ir.Unknown {
		return b.written[condition].position()
	}
	return nil
}

func (p *position) equals(q *position) bool {
	for ; p != q; p, q = p.caller, q.caller {
		if p == nil || q == nil || p.bci != q.bci || p.method == nil || q.method == nil || p.method.Method != q.method.Method {
			return false
		}
	}
	return true
}

// partsFrom returns the outermost frame of a position that another doesn't have.
func (p *position) partsFrom(other *position) *position {
	for ; p.caller != nil; p = p.caller {
		for q := other; q != nil; q = q.caller {
			if q.depth == p.caller.depth && q.equals(p.caller) {
				return p
			}
		}
	}
	return p
}
