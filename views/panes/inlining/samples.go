package inlining

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
	"github.com/hotlens/hotlens/views/widgets"
)

// samplesMenu holds the switches that need a profile.
func (p *Pane) samplesMenu() []*widgets.MenuItem {
	return []*widgets.MenuItem{
		widgets.Tick("Hottest calls first", p.hottestFirst, p.toggleOrder),
		widgets.Tick("Icicle widths from samples", !p.bytecodeWidths, func() {
			p.bytecodeWidths = !p.bytecodeWidths
			p.mode().draw()
		}),
	}
}

func (p *Pane) toggleOrder() {
	p.hottestFirst = !p.hottestFirst
	p.mode().draw()
}

// widths returns what a compilation's icicle goes by. Code without samples has only its bytecode.
func (p *Pane) widths(c *jit.Compilation) inlinefig.Weights {
	if p.shares == nil || p.bytecodeWidths || p.shares.Compilation(c).Total == 0 {
		return inlinefig.ByBytecode
	}
	return inlinefig.BySamples(p.shares)
}

// callColumns returns the columns of a call's shares.
func callColumns[T any](p *Pane, code func(T) *jit.Compilation, call func(T) *jit.Call) (total, self widgets.Column[T]) {
	return views.CodeShareColumn(views.TotalTitle, &p.shares, code, func(row T) int64 { return p.shares.Call(call(row)).Total }),
		views.CodeShareColumn(views.SelfTitle, &p.shares, code, func(row T) int64 { return p.shares.Call(call(row)).Self })
}

// hottestCall returns the remaining call with the most samples or, if none has any, the call with the most of its own.
func hottestCall(c *jit.Compilation, shares *profile.Shares) (hottest jit.Path) {
	var remaining, own int64
	for path, call := range c.Tree.All() {
		switch w := shares.Call(call); {
		case call.Remains() && w.Total > remaining:
			hottest, remaining = slices.Clone(path), w.Total
		case remaining == 0 && w.Self > own:
			hottest, own = slices.Clone(path), w.Self
		}
	}
	return hottest
}
