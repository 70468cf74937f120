package words

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
)

// ChangeSides returns what a change says of each run, with "late" after the outcome of a late call.
func ChangeSides(c *compare.Change) (before, after string) {
	text := func(fact string, side compare.Side) string {
		if c.Callee != nil {
			if site, ok := side.Compilation.Site(side.Path); ok && site.Call.Late == jit.Late {
				outcome := site.Call.Outcome.String()
				return strings.Replace(fact, outcome, outcome+" late", 1)
			}
		}
		return fact
	}
	return text(c.Before, c.Old), text(c.After, c.New)
}
