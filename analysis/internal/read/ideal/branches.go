package ideal

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/c2"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
)

// never stands for a probability that is printed as 0, since that would mean "unknown".
const never = 1e-7

// markBranches finds the tests by their projections, names their outcomes and tells the predicates among them.
func markBranches(g *ir.Graph) {
	flipped := areJumpsFlipped(g)
	for i := range g.Edges {
		e := &g.Edges[i]
		test, outcome := &g.Nodes[e.From], &g.Nodes[e.To]
		if !e.ControlInput || outcome.Role != ir.Projection {
			continue
		}
		switch outcome.Name {
		case "CatchProj":
			if !strings.HasPrefix(outcome.Spec, "#0") {
				e.Name, e.Probability = "catch", never
			}
		case "JumpProj":
			test.Part = ir.Branch
		case "IfTrue", "IfFalse":
			if e.Name = outcome.Name[2:3]; test.Part == ir.NoPart {
				test.Part = ir.Branch
			}
			e.Probability = probabilityOf(g, test, outcome, flipped)
			markTest(g, test, outcome)
		}
	}
}

// probabilityOf returns that of one of a test's outcomes, or 0.
func probabilityOf(g *ir.Graph, test, outcome *ir.Node, flipped bool) float32 {
	p, stated := c2.Probability(test.Spec)
	meant := outcome.Name == "IfTrue"
	if flipped && test.Block != ir.Unknown {
		successors := g.Blocks[test.Block].Successors
		side := slices.Index(successors, blockAfter(g, outcome))
		meant, stated = side == 0, stated && side >= 0 && len(successors) == 2 && successors[0] != successors[1]
	}
	switch {
	case !stated:
		return 0
	case !meant:
		p = 1 - p
	}
	return float32(max(p, never))
}

// blockAfter returns the block that a projection leads to, past the nodes of the empty blocks that were removed.
func blockAfter(g *ir.Graph, n *ir.Node) int32 {
	for range 16 {
		i := slices.IndexFunc(n.Out, func(e int32) bool {
			user := &g.Nodes[g.Edges[e].To]
			return g.Edges[e].ControlInput && (user.Role == ir.Merge || user.Part == ir.Link && user.Category == ir.Other)
		})
		if i < 0 {
			break
		}
		if n = &g.Nodes[g.Edges[n.Out[i]].To]; n.Block != ir.Unknown {
			return int32(n.Block)
		}
	}
	return ir.Unknown
}

// areJumpsFlipped reports whether the blocks are in their final order. From then on, a test's P is that of the jump
// being taken, which is to its block's first successor, and jumps to the next block are gone.
func areJumpsFlipped(g *ir.Graph) bool {
	return len(g.Blocks) > 0 && slices.ContainsFunc(g.Nodes, func(n ir.Node) bool {
		return n.Name == "Prolog" || n.Block == ir.Unknown && (n.Name == "branch" || strings.HasPrefix(n.Name, "jmpDir"))
	})
}

// markTest makes a machine test's comparison its operand, and recognises a predicate by its input or by its trap.
func markTest(g *ir.Graph, test, outcome *ir.Node) {
	if condition := input(g, test, 1); condition != nil {
		switch {
		case lists.HasPrefix(condition.Name, "comp", "cmp", "test") && !strings.HasPrefix(condition.Name, "compareAnd"):
			condition.Part = ir.Operand
		case strings.HasSuffix(condition.Name, "AssertionPredicate"):
			test.Part = ir.Predicate
		}
	}
	next := outcome
	for range 4 { // past the region of a shared trap, and the jumps to it
		i := slices.IndexFunc(next.Out, func(e int32) bool {
			user := &g.Nodes[g.Edges[e].To]
			return g.Edges[e].ControlInput && (user.Role == ir.Merge || user.Part == ir.Trap || user.Part == ir.Link && user.Category == ir.Other)
		})
		if i < 0 {
			return
		}
		if next = &g.Nodes[g.Edges[next.Out[i]].To]; next.Part == ir.Trap {
			if strings.HasSuffix(next.Detail, "predicate") || lists.HasPrefix(next.Detail, "loop_limit_check", "auto_vectorization", "short_running") {
				test.Part = ir.Predicate
			}
			return
		}
	}
}
