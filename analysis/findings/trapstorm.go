package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

const (
	// minStorm is how often a trap that never discards its code must fire in one compilation.
	minStorm = 10
	// minLingering is the same for the other actions. Each thread that is in the code can fire those before it goes.
	minLingering = 100
)

// storm is a trap that kept firing in one compilation.
type storm struct {
	jit.TrapSite
	in *jit.Compilation
}

// trapStorms finds the traps that fire again and again, and leave the code in place.
func trapStorms(s *scope) []candidate {
	var storms []storm
	for _, c := range s.JIT.Compilations {
		if len(c.Traps) < minStorm {
			continue
		}
		within := *c
		within.Traps = slices.DeleteFunc(slices.Clone(c.Traps), func(trap jit.FiredTrap) bool { return !s.covers(trap.Time) })
		for _, site := range within.TrapSites() {
			if found := (storm{site, c}); found.rages() {
				storms = append(storms, found)
			}
		}
	}
	slices.SortStableFunc(storms, func(a, b storm) int { return cmp.Compare(b.Count, a.Count) })
	type trap struct {
		bytecode
		reason string
	}
	var cases []candidate
	for _, alike := range groupBy(storms, func(s storm) trap { return trap{bytecodeOf(s.frame()), s.Reason} }) {
		cases = append(cases, trapStorm(alike))
	}
	return cases
}

func (s storm) rages() bool {
	if s.Action == "none" {
		return s.Count >= minStorm
	}
	end := s.in.Invalidation
	return s.Count >= minLingering && (end == nil || end.Time != jit.Unknown && s.Last <= end.Time && s.First < end.Time)
}

func (s storm) frame() jit.Frame {
	if len(s.Frames) == 0 {
		return jit.Frame{Method: s.in.Method, BCI: jit.Unknown}
	}
	return s.Frames[0]
}

func trapStorm(alike []storm) candidate {
	worst, firings := alike[0], 0
	var evidence []Evidence
	for _, s := range alike {
		firings += s.Count
		label := codeName(s.in) + ": " + times(s.Count)
		if s.First != jit.Unknown {
			label += ", first" + when(s.First)
		}
		evidence = append(evidence, Evidence{Label: label, At: s.At, Compilation: s.in})
	}
	meaning, _ := jit.ExplainTrap(worst.Reason)
	cause := fmt.Sprintf("Its action is %s, yet the code stayed, and each firing finishes the call in the interpreter.", worst.Action)
	if worst.Action == "none" {
		cause = "Its action is none, which C2 as a rule picks once a method was recompiled too often (PerMethodRecompilationCutoff, " +
			"PerBytecodeRecompilationCutoff). The code stays, and each firing finishes the call in the interpreter."
	}
	remedy := fmt.Sprintf("Let the warm-up reach %s before the method is compiled, or move that case to a method of its own.", place(worst.frame()))
	// A storm has no end, which puts the least of them above most deoptimization loops.
	return candidate{cost: seriousCost + 50*magnitude(firings), Finding: Finding{
		Kind: TrapStorm, Method: cmp.Or(worst.in.Method, worst.frame().Method),
		Title:  fmt.Sprintf("A trap fired %s and the code stayed: %s", times(firings), trapName(worst.Reason, worst.Frames)),
		Advice: sentences(meaning, cause, remedy), Evidence: evidence,
	}}
}

// trapName returns "unstable_if at Storm::vent @ 26".
func trapName(reason string, frames []jit.Frame) string {
	if len(frames) == 0 {
		return reason
	}
	return reason + " at " + place(frames[0])
}
