package aot

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Casualty is an excluded class with those that were excluded because of it.
type Casualty struct {
	Exclusion
	// Taken has the most classes first.
	Taken []*Casualty
	// Total counts this class and all below it.
	Total int
}

// RootCauses returns every exclusion once, below the one that caused it, with the most classes first. A cause that
// has no line of its own is a root with only its Class, and a cycle is cut where it is first met.
func (c *Cache) RootCauses() []*Casualty {
	byClass, takenBy := c.exclusionsByClass(), map[string][]Exclusion{}
	for _, x := range c.Exclusions {
		if x.Cause != "" {
			takenBy[x.Cause] = append(takenBy[x.Cause], x)
		}
	}
	placed := map[string]bool{}
	var gather func(Exclusion) *Casualty
	gather = func(x Exclusion) *Casualty {
		casualty := &Casualty{Exclusion: x, Total: 1}
		placed[x.Class] = true
		for _, taken := range takenBy[x.Class] {
			if !placed[taken.Class] {
				below := gather(taken)
				casualty.Taken = append(casualty.Taken, below)
				casualty.Total += below.Total
			}
		}
		slices.SortStableFunc(casualty.Taken, compareCasualties)
		return casualty
	}
	var roots []*Casualty
	for _, x := range c.Exclusions {
		if !placed[x.Class] {
			chain := byClass.chain(x)
			roots = append(roots, gather(chain[len(chain)-1]))
		}
	}
	slices.SortStableFunc(roots, compareCasualties)
	return roots
}

func compareCasualties(a, b *Casualty) int {
	return cmp.Or(b.Total-a.Total, min(b.Version, 1)-min(a.Version, 1))
}

// Classes returns the class and all below it, each before those that it took.
func (c *Casualty) Classes() []*Casualty {
	all := []*Casualty{c}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Taken...)
	}
	return all
}

// ReasonGroup is the root causes that have one reason.
type ReasonGroup struct {
	Reason string
	// Routine is set for the JDK's internals.
	Routine bool
	Roots   []*Casualty
	// Total counts the roots and all below them.
	Total int
}

// ByReason groups the RootCauses, with those that keep out most of the program first, and the routine reasons last.
func (c *Cache) ByReason() []ReasonGroup {
	own := map[string]int{}
	groups := lists.Map(lists.GroupBy(c.RootCauses(), func(root *Casualty) string { return root.Reason }), func(roots []*Casualty) ReasonGroup {
		g := ReasonGroup{Reason: roots[0].Reason, Roots: roots}
		_, _, g.Routine = roots[0].Explain()
		slices.SortStableFunc(roots, func(a, b *Casualty) int { return cmp.Or(compareCasualties(a, b), cmp.Compare(a.Class, b.Class)) })
		for _, root := range roots {
			g.Total += root.Total
			own[g.Reason] += len(lists.Filter(root.Classes(), func(c *Casualty) bool { return !jvm.InJDK(c.Class) && !c.IsProxy() }))
		}
		if g.Routine {
			own[g.Reason] = -1
		}
		return g
	})
	slices.SortStableFunc(groups, func(a, b ReasonGroup) int { return cmp.Or(own[b.Reason]-own[a.Reason], b.Total-a.Total) })
	return groups
}

type exclusionIndex map[string]Exclusion

func (c *Cache) exclusionsByClass() exclusionIndex {
	index := make(exclusionIndex, len(c.Exclusions))
	for _, x := range c.Exclusions {
		index[x.Class] = x
	}
	return index
}

// chain follows causes from an exclusion until there is none, or one repeats.
func (index exclusionIndex) chain(x Exclusion) []Exclusion {
	chain, seen := []Exclusion{x}, map[string]bool{x.Class: true}
	for x.Cause != "" && !seen[x.Cause] {
		cause := index[x.Cause]
		cause.Class, seen[x.Cause] = x.Cause, true
		chain, x = append(chain, cause), cause
	}
	return chain
}
