package compare

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
)

// weigh sets Share, and takes back an Effect that the samples refute. The time below a call is not that call's, so
// only the samples of the code itself count.
func (c *Change) weigh() {
	if c.Method == nil {
		return
	}
	if c.Kind == TierChanged && c.followsUse() {
		c.Effect = Neutral
	}
	for run, side := range map[*analysis.Run]Side{c.OldRun: c.Old, c.NewRun: c.New} {
		shares := run.Shares()
		if shares == nil || shares.Total == 0 {
			continue
		}
		var samples int64
		switch {
		case c.Allocation != nil:
			samples = min(shares.Method(c.Allocation.Method).Self, shares.Compilation(side.Compilation).Total)
		case c.Callee != nil:
			site, _ := side.Compilation.Site(side.Path)
			samples = shares.Call(site.Call).Self
		case c.Kind == CodeSizeChanged:
			samples = shares.Compilation(side.Compilation).Self
		case side.Compilation != nil:
			samples = max(shares.Compilation(side.Compilation).Self, shares.Method(side.Compilation.Method).Self)
		default:
			samples = shares.Method(c.Method).Self
		}
		c.Share = new(max(c.share(), float64(samples)/float64(shares.Total)))
	}
}

// followsUse reports whether a change of tier only follows how much the method ran: it has a small part of the other
// side's share where its tier is lower. Slower code of a method that is used as much would have more.
func (c *Change) followsUse() bool {
	share := func(run *analysis.Run, side Side) (float64, bool) {
		shares := run.Shares()
		if shares == nil || shares.Samples < profile.MinSamples || side.Compilation == nil {
			return 0, false
		}
		return shares.Share(shares.Method(side.Compilation.Method).Total), true
	}
	high, highKnown := share(c.OldRun, c.Old)
	low, lowKnown := share(c.NewRun, c.New)
	if c.Effect == Better {
		high, low = low, high
	}
	return highKnown && lowKnown && high >= 0.01 && low < high/10
}

func (c *Change) share() float64 { return *cmp.Or(c.Share, new(float64)) }
