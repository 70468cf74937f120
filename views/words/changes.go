package words

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/compare"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/diagram"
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

// ChangeSubject names the method, class or package that changed.
func ChangeSubject(change compare.Change) string {
	if change.Method == nil {
		return change.Name
	}
	return change.Method.Long()
}

// ChangeMatches reports whether a pattern matches a method, class or package that a change names.
func ChangeMatches(pattern jvm.Pattern, c *compare.Change) bool {
	return pattern.Match(ChangeSubject(*c)) || c.Callee != nil && pattern.Match(c.Callee.String()) ||
		c.Allocation != nil && (pattern.Match(c.Name) || pattern.Match(c.Allocation.Method.String()))
}

// ChangeLook returns the sign and the colour of a change's effect.
func ChangeLook(c *compare.Change) (sign string, tone diagram.Tone) {
	switch {
	case c.Minor:
		return "·", diagram.Routine
	case c.Effect == compare.Worse:
		return "▼", diagram.Trouble
	case c.Effect == compare.Better:
		return "▲", diagram.Good
	}
	return "≠", diagram.Late
}
