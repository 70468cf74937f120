package jit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// Merge joins two records of the same events in one run, so that nothing counts twice. It takes facts from primary.
// secondary fills its gaps and replaces its uncertain trees with sure ones. Neither is changed, and the result
// shares what it can with both.
//
// Deprecated: It is for the loader. Give both files to analysis.Load, which also checks that they are of one run.
func Merge(primary, secondary *Log) *Log {
	a, b := primary.Coverage(), secondary.Coverage()
	merged := combine(primary, secondary, newTrapMerger(a, b).merge)
	merged.Declared = mergeCoverage(a, b)
	unnamed := union(primary.unnamed(), secondary.unnamed(), outline)
	merged.Compilations = append(merged.Compilations, unnamed[len(primary.unnamed()):]...)
	merged.mergeEvents(primary, secondary)
	return merged
}

// Concat joins consecutive pieces of one log, which have no event in common. Neither is changed.
//
// Deprecated: It is for the loader. Give the pieces to analysis.Load, which also mends a tree that lies across two.
func Concat(earlier, later *Log) *Log {
	joined := combine(earlier, later, func(a, b []FiredTrap) []FiredTrap { return slices.Concat(a, b) })
	joined.Compilations = append(joined.Compilations, later.unnamed()...)
	joined.Dependencies = slices.Concat(earlier.Dependencies, later.Dependencies)
	joined.NotCompilable = slices.Concat(earlier.NotCompilable, later.NotCompilable)
	joined.CodeCache = slices.Concat(earlier.CodeCache, later.CodeCache)
	joined.Declared = concatCoverage(earlier.Coverage(), later.Coverage())
	return joined
}

// unnamed returns the compilations that have no id.
func (l *Log) unnamed() []*Compilation {
	i := len(l.Compilations)
	for i > 0 && l.Compilations[i-1].ID == Unknown {
		i--
	}
	return l.Compilations[i:]
}

// treeOutline tells trees apart that have no id to go by.
type treeOutline struct {
	tally Tally
	first jvm.Method
}

func outline(c *Compilation) treeOutline {
	key := treeOutline{tally: c.Tree.Tally()}
	if t := c.Tree; t != nil && len(t.Calls) > 0 && t.Calls[0].Callee != nil {
		key.first = *t.Calls[0].Callee
	}
	return key
}

// combine returns all of a, joined by id with the compilations of b that have one.
func combine(a, b *Log, traps func(a, b []FiredTrap) []FiredTrap) *Log {
	all := make([]*Compilation, 0, max(len(a.Compilations), len(b.Compilations)))
	rest := b.Compilations[:len(b.Compilations)-len(b.unnamed())]
	for _, c := range a.Compilations {
		for len(rest) > 0 && (c.ID == Unknown || rest[0].ID < c.ID) {
			all, rest = append(all, rest[0]), rest[1:]
		}
		if len(rest) > 0 && rest[0].ID == c.ID {
			filled := *c
			filled.Traps = traps(c.Traps, rest[0].Traps)
			filled.fill(rest[0])
			c, rest = &filled, rest[1:]
		}
		all = append(all, c)
	}
	return &Log{VectorReasons: slices.Concat(a.VectorReasons, b.VectorReasons), Compilations: append(all, rest...)}
}

// fill takes from other what c doesn't know.
func (c *Compilation) fill(other *Compilation) {
	if !c.At.Valid() || c.Started == Unknown && other.Started != Unknown {
		c.At = other.At
	}
	if c.Method == nil || c.Method.Descriptor == "" && other.Method != nil && c.Method.Same(*other.Method) {
		c.Method = other.Method
	}
	// A task's tier can change while it waits.
	if c.Tier == Unknown || c.State == Waiting && other.Tier != Unknown {
		c.Tier = other.Tier
	}
	c.Compiler = cmp.Or(c.Compiler, other.Compiler)
	c.Thread = cmp.Or(c.Thread, other.Thread)
	c.Recorded = c.Recorded && other.Recorded
	c.TaskOpen = c.TaskOpen || other.TaskOpen
	c.Failure = cmp.Or(c.Failure, other.Failure)
	c.OSR, c.Native = c.OSR || other.OSR, c.Native || other.Native
	c.HasHandlers, c.HandlersKnown = c.HasHandlers || other.HasHandlers, c.HandlersKnown || other.HandlersKnown
	c.EntryBCI = known(c.EntryBCI, other.EntryBCI)
	c.BytecodeSize = known(c.BytecodeSize, other.BytecodeSize)
	c.CodeSize = known(c.CodeSize, other.CodeSize)
	c.Invocations = known(c.Invocations, other.Invocations)
	c.Backedges = known(c.Backedges, other.Backedges)
	c.Queued = known(c.Queued, other.Queued)
	c.Started = known(c.Started, other.Started)
	c.Finished = known(c.Finished, other.Finished)
	if c.Tree == nil || c.Tree.Uncertain != "" && other.Tree != nil && other.Tree.Uncertain == "" {
		c.Tree = other.Tree
	} else if c.Compiler == C1 && other.Tree != nil && other.Tree.Uncertain == "" {
		if calls, changed := withRefusedTargets(c.Tree.Calls, other.Tree.Calls); changed {
			c.Tree = &Tree{Calls: calls, Uncertain: c.Tree.Uncertain}
		}
	}
	if len(c.VectorReasons) == 0 {
		c.VectorReasons = other.VectorReasons
	}
	c.Tree = c.Tree.WithVectorReasons(c.VectorReasons)
	if c.Annotations == nil {
		c.Annotations = other.Annotations
	}
	c.Invalidation = mergeInvalidations(c.Invalidation, other.Invalidation)
	c.Flush, c.Address = cmp.Or(c.Flush, other.Flush), cmp.Or(c.Address, other.Address)
	if other.EndedByFlush() && other.Invalidation != nil && c.Flush == other.Flush {
		c.Invalidation = other.Invalidation // the line that shows it to be a flush
	}
	c.fillState(other)
}

// withRefusedTargets returns calls with the callees of C1's refusals as printed has them. LogCompilation names the
// declared method even where C1 judged an override or a method handle's target, which PrintInlining names.
func withRefusedTargets(calls, printed []Call) (result []Call, changed bool) {
	if !slices.EqualFunc(calls, printed, func(a, b Call) bool { return a.BCI == b.BCI && a.Outcome == b.Outcome }) {
		return calls, false
	}
	for i, call := range calls {
		var differs bool
		call.Calls, differs = withRefusedTargets(call.Calls, printed[i].Calls)
		if p := &printed[i]; refusesRealTarget(p, &call) {
			target := *p.Callee
			if call.Callee.Class != methodHandle {
				target.Descriptor = call.Callee.Descriptor
			}
			call.Callee = &target
			call.Size, call.Decisions, differs = p.Size, slices.Clone(call.Decisions), true
			call.Decisions[len(call.Decisions)-1].Callee = call.Callee
		}
		if differs {
			if !changed {
				calls, changed = slices.Clone(calls), true
			}
			calls[i] = call
		}
	}
	return calls, changed
}

// methodHandle is the class whose primitives, such as linkToStatic, can lead to a method of any name.
const methodHandle = "java.lang.invoke.MethodHandle"

// refusesRealTarget reports whether a printed call is the refusal of a logged one, which alone has a descriptor, with
// another class for its callee.
func refusesRealTarget(printed, logged *Call) bool {
	p, l := printed.Callee, logged.Callee
	return logged.Outcome == NotInlined && p != nil && l != nil && p.Descriptor == "" && l.Descriptor != "" &&
		(p.Name == l.Name || l.Class == methodHandle) && p.Class != l.Class &&
		logged.Reason() != "" && printed.Reason() == logged.Reason()
}

func known[T int | time.Duration](a, b T) T {
	if a == Unknown {
		return b
	}
	return a
}

func (c *Compilation) fillState(other *Compilation) {
	switch {
	case c.State == Waiting && other.State == Installed && other.StateInferred && other.Finished == Unknown:
		// The log that would report success doesn't, and a start line shows only a start.
		c.State = Unfinished
	case other.stateWeight() > c.stateWeight():
		c.State, c.StateInferred = other.State, other.StateInferred
	}
	if c.State != Installed && (c.Invalidation != nil || c.Flush != nil || len(c.Traps) > 0) {
		c.State, c.StateInferred = Installed, true
	}
}

// stateWeight orders states by how much they settle.
func (c *Compilation) stateWeight() int {
	switch {
	case c.State == StateUnknown:
		return 0
	case c.State == Waiting:
		return 1
	case c.StateInferred && c.State != Failed:
		return 2
	case c.State == Unfinished:
		return 3
	}
	return 4
}
