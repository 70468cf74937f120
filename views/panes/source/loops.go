package source

import (
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

const loopsMeaning = "A loop's line and unrolling are inferred. Its pre- and post-loops are in the Loops tab of Code."

// noteLoops notes what became of each loop: of its main loop, since the others run only a few iterations.
func (b *body) noteLoops() {
	for i := range b.loops {
		l := &b.loops[i]
		if l.Intrinsic || l.Scope == nil || l.Role == asm.PreLoop || l.Role == asm.PostLoop {
			continue
		}
		n := note{weight: loopFate, sign: "○", tone: diagram.Late, text: "loop: " + words.LoopVerdict(l), loop: l}
		switch {
		case l.Vectorized():
			n.sign, n.tone = "»", diagram.Good
		case len(l.RangeChecks)+len(l.Calls) > 0:
			n.tone = diagram.Caution
		}
		b.note(report.Chain(l.Scope), b.code.Instructions[l.Entry].At, n)
	}
}
