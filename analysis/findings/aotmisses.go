package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Every cache misses a few classes. Misses count if there are so many, and they are such a share, of all the classes
// that were loaded or of the program's.
const (
	minMisses, minMissShare       = 20, 0.01
	minOwnMisses, minOwnMissShare = 5, 0.1
)

// loadCounts counts a production run's loads. A generated class that missed counts only as generated.
type loadCounts struct {
	hits, missed, generated int
	ownHits, ownMissed      int
}

func countLoads(loads []aot.Load) (n loadCounts) {
	for _, load := range loads {
		own := 0
		if load.IsOwn() && !load.IsGenerated() {
			own = 1
		}
		switch {
		case load.Hit:
			n.hits, n.ownHits = n.hits+1, n.ownHits+own
		case load.IsGenerated():
			n.generated++
		default:
			n.missed, n.ownMissed = n.missed+1, n.ownMissed+own
		}
	}
	return n
}

func (n loadCounts) missShare() float64 { return float64(n.missed) / float64(max(1, n.hits+n.missed)) }

// aotMisses finds what a run still had to load from class files, although it used the cache.
func aotMisses(s *scope) []candidate {
	if s.AOT == nil || !cacheWasUsed(s) {
		return nil
	}
	n := countLoads(s.AOT.Loads)
	if (n.missed < minMisses || n.missShare() < minMissShare) &&
		(n.ownMissed < minOwnMisses || float64(n.ownMissed) < minOwnMissShare*float64(n.ownHits+n.ownMissed)) {
		return nil
	}
	groups := s.AOT.MissGroups()
	f := Finding{Kind: AOTMisses, Title: missTitle(n), Advice: adviceOnMisses(s.AOT, groups)}
	for _, g := range groups {
		first := g.Loads[0]
		f.Evidence = append(f.Evidence, Evidence{
			Label: fmt.Sprintf("%s: %s (%s), first %s", g.Origin, g.Label(), number(len(g.Loads)), jvm.SimpleName(first.Class)),
			At:    first.At, Missed: first.Class,
		})
	}
	return []candidate{{cost: 20 + 400*n.missShare(), Finding: f}}
}

func missTitle(n loadCounts) string {
	own := number(n.ownMissed)
	switch n.ownMissed {
	case 0:
		own = "none"
	case n.missed:
		own = "all"
	}
	return fmt.Sprintf("%s classes miss the cache and come from class files, %s of them the program's", number(n.missed), own)
}

// adviceOnMisses explains the commonest causes. That of an excluded class is the reason of its root cause.
func adviceOnMisses(cache *aot.Cache, groups []aot.MissGroup) string {
	const mostCauses = 3
	type cause struct{ label, advice string }
	excluded := map[string]cause{}
	for _, group := range cache.ByReason() {
		meaning, advice, _ := aot.ExplainExclusion(group.Reason)
		untraced := func(root *aot.Casualty) bool { return !root.MayBeOld() || !root.IsRoot() && !root.IsProxy() }
		if !slices.ContainsFunc(group.Roots, untraced) {
			meaning, advice = "Each is older than Java 6, or has a supertype that is.", "The list of excluded classes names the old ones, and only those need a newer build."
		}
		for _, root := range group.Roots {
			for _, c := range root.Classes() {
				excluded[c.Class] = cause{fmt.Sprintf("excluded, with the root cause %q", cmp.Or(group.Reason, "not logged")), sentences(meaning, advice)}
			}
		}
	}
	var causes []cause // one for each class
	for _, g := range groups {
		for _, load := range g.Loads {
			if g.Cause == aot.MissExcluded {
				causes = append(causes, excluded[load.Class])
			} else if g.Cause != aot.MissGenerated {
				causes = append(causes, cause{g.Label(), g.Explain()})
			}
		}
	}
	var advice []string
	for i, same := range largestFirst(lists.GroupBy(causes, func(c cause) cause { return c })) {
		if i == 0 || i < mostCauses && len(same) > 1 && 10*len(same) >= len(causes) {
			advice = append(advice, fmt.Sprintf("For %s of them: %s.", number(len(same)), same[0].label), same[0].advice)
		}
	}
	return sentences(advice...)
}
