package findings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	// minVictims is how many compilations one event must invalidate.
	minVictims = 10
	// burstGap is the longest pause between invalidations that are put down to one unnamed event.
	burstGap = 2 * time.Millisecond
)

// dependencyStorms finds the class loads, and other broken assumptions, that invalidated much code.
func dependencyStorms(s *scope) []candidate {
	var named, unnamed []*jit.Version
	for _, life := range s.lives {
		for _, v := range life.Versions {
			switch {
			case v.Ending == nil || !s.covers(v.Invalidation.Time):
			case v.Ending.Dependency != nil:
				named = append(named, v)
			case v.Ending.Reason == "marked for deoptimization" && v.Invalidation.Time != jit.Unknown:
				unnamed = append(unnamed, v)
			}
		}
	}
	var cases []candidate
	for _, victims := range append(groupBy(named, eventOf), bursts(unnamed)...) {
		if len(victims) >= minVictims {
			cases = append(cases, dependencyStorm(victims))
		}
	}
	return cases
}

// bursts groups versions that were invalidated at one moment.
func bursts(versions []*jit.Version) [][]*jit.Version {
	slices.SortStableFunc(versions, func(a, b *jit.Version) int { return cmp.Compare(a.Invalidation.Time, b.Invalidation.Time) })
	var groups [][]*jit.Version
	for start, i := 0, 1; i <= len(versions); i++ {
		if i == len(versions) || versions[i].Invalidation.Time-versions[i-1].Invalidation.Time > burstGap {
			groups, start = append(groups, versions[start:i]), i
		}
	}
	return groups
}

func dependencyStorm(victims []*jit.Version) candidate {
	slices.SortStableFunc(victims, func(a, b *jit.Version) int { return cmp.Compare(b.CompileTime(), a.CompileTime()) })
	first := victims[0]
	f := Finding{Kind: DependencyStorm}
	if d := first.Ending.Dependency; d != nil {
		f.Title = fmt.Sprintf("%s compilations were invalidated by %s", number(len(victims)), breach(d))
		f.Method, f.Advice = d.Method, dependencyAdvice(d)
	} else {
		f.Title = fmt.Sprintf("%s compilations were invalidated together%s", number(len(victims)), when(first.Invalidation.Time))
		f.Advice = "The log doesn't name the cause. As a rule it is a class that was loaded or redefined just then: " +
			"-Xlog:class+load and -Xlog:redefine+class+load show which."
	}
	for _, v := range victims {
		label := codeName(v.Compilation) + when(v.Invalidation.Time)
		f.Evidence = append(f.Evidence, Evidence{Label: label, At: v.Invalidation.At, Compilation: v.Compilation})
	}
	return candidate{f, 50*magnitude(len(victims)) - 15}
}

const callSiteTarget = "call_site_target_value"

// breach names the event that broke an assumption.
func breach(d *jit.FailedDependency) string {
	switch {
	case d.Type == callSiteTarget:
		return "a new target for a call site"
	case d.Type == "evol_method":
		return "a redefinition or a breakpoint"
	case d.Witness == "":
		return "a failed " + d.Type + " dependency"
	}
	return "the loading of " + jvm.SimpleName(d.Witness)
}

func dependencyAdvice(d *jit.FailedDependency) string {
	assumed := jit.ExplainDependency(d.Type)
	switch {
	case d.Type == callSiteTarget:
		return sentences(assumed, "Set the targets of MutableCallSites and SwitchPoints before the code that uses them is hot, and seldom afterwards.")
	case d.Type == "evol_method" || d.Witness == "":
		return assumed
	}
	subject := d.Context
	if d.Method != nil {
		subject = d.Method.String()
	}
	if subject != "" {
		subject = fmt.Sprintf("That held for %s until %s was loaded%s.", subject, d.Witness, when(d.Time))
	}
	return sentences(assumed, subject, "If this comes after start-up, initialize that class before the code is hot, for instance with Class.forName.")
}

// eventOf is the same for all the assumptions that one class broke.
func eventOf(v *jit.Version) string {
	return cmp.Or(v.Ending.Dependency.Witness, v.Ending.Dependency.Type)
}
