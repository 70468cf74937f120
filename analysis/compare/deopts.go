package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// deoptimizations counts a method's deoptimizations for one cause.
type deoptimizations struct {
	count       int
	first       Side
	inOptimized bool
}

// compareDeoptimizations reports the causes that are new, twice as frequent, or gone.
func (j *jitComparison) compareDeoptimizations(pair methodPair) {
	if !j.before.hasEndings || !j.after.hasEndings {
		return
	}
	byTrap := j.before.hasTraps && j.after.hasTraps
	before, after := deoptimizationsOf(pair.before, byTrap), deoptimizationsOf(pair.after, byTrap)
	for _, cause := range keysOfBoth(before, after) {
		a, b := before[cause], after[cause]
		change := Change{
			Method: j.method, Before: a.text(cause), After: b.text(cause), Old: a.first, New: b.first, Delta: int64(b.count - a.count),
			// Code that only one run has can't be deoptimized in the other.
			Minor: !a.inOptimized && !b.inOptimized || pair.after == nil,
		}
		switch {
		case b.count >= 2*a.count:
			change.Kind, change.Effect = NewDeoptimization, Worse
		case b.count == 0:
			change.Kind, change.Effect = DeoptimizationGone, Better
		default:
			continue
		}
		change.weight = float64(abs(change.Delta))
		j.add(change, cause)
	}
}

// deoptimizationsOf groups by cause, which has no bci, since a change of the source moves that. Unless byTrap is
// set, it counts only invalidations, and gives them the empty cause.
func deoptimizationsOf(life *jit.Life, byTrap bool) map[string]deoptimizations {
	if life == nil || life.Deopts+life.Traps == 0 {
		return nil
	}
	found := map[string]deoptimizations{}
	add := func(cause string, side Side) {
		d := found[cause]
		if d.count == 0 {
			d.first = side
		}
		d.count++
		d.inOptimized = d.inOptimized || levelOf(side.Compilation) == optimized
		found[cause] = d
	}
	for _, v := range life.Versions {
		if v.Ending != nil && !v.Ending.Routine {
			if side := (Side{Compilation: v.Compilation, At: v.Invalidation.At}); !byTrap {
				add("", side)
			} else if v.Ending.Trap == nil {
				add(v.Ending.Reason, side)
			}
		}
		if byTrap {
			for _, trap := range v.Traps {
				path, _ := v.LocateCall(trap.Frames)
				add(trapCause(trap), Side{v.Compilation, path, trap.At})
			}
		}
	}
	return found
}

func trapCause(trap jit.FiredTrap) string {
	if len(trap.Frames) == 0 || trap.Frames[0].Method == nil {
		return trap.Reason
	}
	link := " in "
	if trap.Resumed {
		link = ", resumed in "
	}
	return trap.Reason + link + trap.Frames[0].Method.StableName().Short()
}

func (d deoptimizations) text(cause string) string {
	if d.count == 0 {
		return "none"
	}
	text := counted(d.count, "deoptimization", "deoptimizations")
	if cause != "" {
		text += ": " + cause
	}
	return text
}

// keysOfBoth returns the keys that either map has, sorted.
func keysOfBoth[K cmp.Ordered, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
