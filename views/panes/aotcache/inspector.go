package aotcache

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/words"
)

const listedReferrers = 30

func (p *Pane) inspect(item cachefig.LinkItem) {
	blocks, line := cachereport.Item(p.cache, item, p.allLinksOf(item))
	if reach := p.links.reach(item); reach != nil && p.isClass(item) {
		blocks = slices.Concat(report.Named(words.ShortClass(item.Class), item.Class),
			cachereport.Referrers(p.cache.Map, *reach, listedReferrers), report.GoTo(p.allLinksOf(item)...))
	}
	p.Inspect(blocks, line)
}

func (p *Pane) inspectVerdict(verdict aot.Verdict, more ...source.Pos) {
	blocks, lines := cachereport.Exclusion(verdict)
	p.Inspect(blocks, append(more, lines...)...)
}
