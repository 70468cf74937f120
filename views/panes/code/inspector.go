package code

import (
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/codereport"
)

func (p *Pane) inspect() {
	switch {
	case p.code == nil:
		p.Inspect(nil)
	case p.loops.described != nil:
		loop := p.loops.described
		p.Inspect(codereport.Loop(p.code, loop, p.linksOfScope(loop.Scope)), p.code.Instructions[max(0, p.selected)].At)
	case p.selected == asm.Unknown:
		blocks := codereport.Listing(p.code, p.linksOf(asm.Unknown))
		if c := p.compilationOf(p.code.Listing); c != nil {
			blocks = append(blocks, report.CodeSamples(p.shares, c)...)
		}
		p.Inspect(blocks, p.code.Listing.At)
	default:
		p.Inspect(codereport.Instruction(p.code, p.selected, append(p.loops.linkFrom(p.selected), p.linksOf(p.selected)...)), p.code.Instructions[p.selected].At)
	}
}
