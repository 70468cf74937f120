package jit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// mergeEvents gives l the events of two records of one run, each once.
func (l *Log) mergeEvents(primary, secondary *Log) {
	l.NotCompilable = union(primary.NotCompilable, secondary.NotCompilable, NotCompilable.key)
	l.CodeCache = union(primary.CodeCache, secondary.CodeCache, CodeCacheSample.key)
	l.Dependencies = union(primary.Dependencies, secondary.Dependencies, (*FailedDependency).key)
	sortByTime(l.NotCompilable, func(n NotCompilable) time.Duration { return n.Time })
	sortByTime(l.CodeCache, func(s CodeCacheSample) time.Duration { return s.Time })
	sortByTime(l.Dependencies, func(d *FailedDependency) time.Duration { return d.Time })
	l.repoint(twins(primary.Dependencies, secondary.Dependencies))
}

// union returns a and then what b has more of.
func union[T any, K comparable](a, b []T, key func(T) K) []T {
	all := slices.Clone(a)
	if len(b) == 0 {
		return all
	}
	unmatched := map[K]int{}
	for _, event := range a {
		unmatched[key(event)]++
	}
	for _, event := range b {
		if k := key(event); unmatched[k] > 0 {
			unmatched[k]--
		} else {
			all = append(all, event)
		}
	}
	return all
}

// sortByTime puts the events without a time last, in the order that they had.
func sortByTime[T any](events []T, timeOf func(T) time.Duration) {
	slices.SortStableFunc(events, func(a, b T) int { return cmp.Compare(uint64(timeOf(a)), uint64(timeOf(b))) })
}

// twins maps each dependency of b that union leaves out to the one of a that stands for it.
func twins(a, b []*FailedDependency) map[*FailedDependency]*FailedDependency {
	unmatched := map[dependencyKey][]*FailedDependency{}
	for _, d := range a {
		unmatched[d.key()] = append(unmatched[d.key()], d)
	}
	twin := map[*FailedDependency]*FailedDependency{}
	for _, d := range b {
		if same := unmatched[d.key()]; len(same) > 0 {
			twin[d], unmatched[d.key()] = same[0], same[1:]
		}
	}
	return twin
}

// repoint makes invalidations name the dependencies that were kept. It copies what it changes.
func (l *Log) repoint(twin map[*FailedDependency]*FailedDependency) {
	for i, c := range l.Compilations {
		if c.Invalidation != nil && twin[c.Invalidation.Dependency] != nil {
			compilation, invalidation := *c, *c.Invalidation
			invalidation.Dependency, compilation.Invalidation = twin[invalidation.Dependency], &invalidation
			l.Compilations[i] = &compilation
		}
	}
}

// The keys hold what every format says alike of an event.

type dependencyKey struct{ kind, context, method, witness string }

func (d *FailedDependency) key() dependencyKey {
	key := dependencyKey{kind: d.Type, context: d.Context, witness: d.Witness}
	if d.Method != nil {
		key.method = d.Method.Name
	}
	return key
}

type notCompilableKey struct {
	class, name string
	tier        int
	osr         bool
}

func (n NotCompilable) key() notCompilableKey {
	key := notCompilableKey{tier: n.Tier, osr: n.OSR}
	if n.Method != nil {
		key.class, key.name = jvm.StableClass(n.Method.Class), n.Method.Name
	}
	return key
}

func (s CodeCacheSample) key() CodeCacheSample {
	if s.Full {
		return CodeCacheSample{Full: true}
	}
	return CodeCacheSample{Time: s.Time, Free: s.Free}
}

func mergeInvalidations(a, b *Invalidation) *Invalidation {
	switch {
	case a == nil || b == nil:
		return cmp.Or(a, b)
	case a.Dependency == nil && !a.canFollow(b.Dependency):
		return a
	case b.Dependency == nil && a.Reason == "" && !b.canFollow(a.Dependency):
		return b
	}
	merged := *a
	merged.Time, merged.Reason = known(a.Time, b.Time), cmp.Or(a.Reason, b.Reason)
	if a.Dependency == nil || a.Dependency.Type == "" && b.Dependency != nil {
		merged.Dependency = b.Dependency
	}
	return &merged
}

// MarkedReason is the JVM's wording for the invalidation of code whose dependency failed.
const MarkedReason = "marked for deoptimization"

// canFollow reports whether a dependency, if there is one, can be the cause. -Xlog:dependencies also names code
// that had been invalidated before.
func (v *Invalidation) canFollow(d *FailedDependency) bool {
	switch {
	case d == nil:
		return true
	case v.Reason != "":
		return v.Reason == MarkedReason
	}
	return v.Time == Unknown || v.Time+tick >= d.Time
}
