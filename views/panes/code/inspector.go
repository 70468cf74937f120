package code

import (
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/report/codereport"
)

func (p *Pane) inspect() {
	switch {
	case p.code == nil:
		p.Inspector.Set()
		p.Excerpt.Set()
	case p.selected == asm.Unknown:
		p.Inspector.Set(codereport.Listing(p.code, p.linksOf(asm.Unknown))...)
		p.Excerpt.Set(p.code.Listing.At)
	default:
		p.Inspector.Set(codereport.Instruction(p.code, p.selected, p.linksOf(p.selected))...)
		p.Excerpt.Set(p.code.Instructions[p.selected].At)
	}
}
