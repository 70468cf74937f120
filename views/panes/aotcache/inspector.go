package aotcache

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report/cachereport"
)

func (p *Pane) inspect(item cachefig.LinkItem) {
	blocks, line := cachereport.Item(p.cache, item, p.allLinksOf(item))
	p.Inspector.Set(blocks...)
	p.Excerpt.Set(line)
}

func (p *Pane) inspectVerdict(verdict aot.Verdict, more ...source.Pos) {
	blocks, lines := cachereport.Exclusion(verdict)
	p.Inspector.Set(blocks...)
	p.Excerpt.Set(append(more, lines...)...)
}
