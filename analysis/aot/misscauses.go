package aot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

// MissCause says why a class was not served by the cache. The values appear in JSON.
type MissCause string

// The causes. Where several hold, the first is given.
const (
	MissGenerated    MissCause = "generated"
	MissExcluded     MissCause = "excluded"
	MissCacheNotUsed MissCause = "cache-not-used"
	MissCached       MissCause = "cached" // the cache has a class of that name, which was not taken
	MissNotTrained   MissCause = "not-in-training"
	MissUnexplained  MissCause = ""
)

// MissGroup is the classes that missed the cache for one cause, and came from one place.
type MissGroup struct {
	// Origin is that of each of the Loads.
	Origin string
	Cause  MissCause
	// Inferred is set where the cause rests only on the lack of a Skipping line.
	Inferred bool
	// Own is set for the program's classes.
	Own bool
	// Loads is in the order of loading.
	Loads []Load
}

// MissGroups returns every miss once. Class files come before generated classes, then the program's before the JDK's,
// and then the larger group first.
func (c *Cache) MissGroups() []MissGroup {
	type key struct {
		origin        string
		cause         MissCause
		inferred, own bool
	}
	judge := c.newMissJudge()
	keyOf := func(load Load) key {
		cause, inferred := judge.causeOf(load)
		return key{load.Origin(), cause, inferred, load.IsOwn()}
	}
	groups := lists.Map(lists.GroupBy(lists.Filter(c.Loads, func(load Load) bool { return !load.Hit }), keyOf), func(loads []Load) MissGroup {
		k := keyOf(loads[0])
		return MissGroup{k.origin, k.cause, k.inferred, k.own, loads}
	})
	slices.SortStableFunc(groups, func(a, b MissGroup) int {
		return cmp.Or(lists.FalseFirst(a.Cause == MissGenerated, b.Cause == MissGenerated), lists.FalseFirst(!a.Own, !b.Own),
			len(b.Loads)-len(a.Loads), strings.Compare(a.Origin, b.Origin))
	})
	return groups
}

// missJudge holds what the causes of misses are looked up in.
type missJudge struct {
	use             Use
	cached, trained map[string]bool
	excluded        exclusionIndex
}

func (c *Cache) newMissJudge() missJudge {
	j := missJudge{c.Use(), c.cachedClasses(), map[string]bool{}, c.exclusionsByClass()}
	for _, load := range c.TrainingLoads {
		j.trained[load.Class] = true
	}
	return j
}

func (j missJudge) causeOf(load Load) (cause MissCause, inferred bool) {
	_, excluded := j.excluded[load.Class]
	switch {
	case load.IsGenerated():
		return MissGenerated, false
	case excluded:
		return MissExcluded, false
	case j.use.IsNo():
		return MissCacheNotUsed, false
	case j.cached[load.Class]:
		return MissCached, false
	case j.trained[load.Class]:
	case len(j.trained) > 0:
		return MissNotTrained, false
	case len(j.excluded) > 0 && (j.use == Used || len(j.cached) > 0):
		return MissNotTrained, true
	}
	return MissUnexplained, false
}

// Label gives the cause in a few words.
func (g MissGroup) Label() string {
	if g.Inferred {
		return "probably " + missCauses[g.Cause].label
	}
	return missCauses[g.Cause].label
}

// Explain says what the cause means, and what to do.
func (g MissGroup) Explain() string {
	if g.Inferred {
		return "No Skipping line names these classes, so training probably never loaded them. " + retrain + " " + askForTraining
	}
	return missCauses[g.Cause].meaning
}

const (
	retrain        = "Train on a run that does what production does as it starts."
	askForTraining = "The training run's -Xlog:aot,class+load, in one file, tells for certain (from JDK 25)."
	generatedClass = "The JVM makes such a class as the program runs, and its name can differ from run to run. " +
		"The cache keeps only some, so a miss doesn't show that training left the code out."
)

var missCauses = map[MissCause]struct{ label, meaning string }{
	MissGenerated:    {"generated at run time", generatedClass},
	MissExcluded:     {"excluded", "The JVM left these classes out as it made the cache, and gave a reason for each."},
	MissCacheNotUsed: {"cache not used", "The JVM ran without the cache."},
	MissCached: {"cached, but not taken", "The cache has classes of these names, and the JVM did not take them. " +
		"That happens when a custom loader's jar has changed, or a second loader defines the name, or an agent rewrites the class."},
	MissNotTrained: {"not seen in training", "The training run's log shows that the program did not load these classes there. " + retrain},
	MissUnexplained: {"cause unknown", "The logs give no cause for these classes. " +
		"The training run's -Xlog:aot,class+load, in one file, and the assembly's -Xlog:aot give most causes."},
}
