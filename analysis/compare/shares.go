package compare

import (
	"cmp"

	"github.com/hotlens/hotlens/analysis"
)

// weigh sets Share. The time below a call is not that call's, so only the samples of the code itself count.
func (c *Change) weigh() {
	if c.Method == nil {
		return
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

func (c *Change) share() float64 { return *cmp.Or(c.Share, new(float64)) }
