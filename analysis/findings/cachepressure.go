package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// minRecompiled is how many flushes must have cost a new compilation. Flushing code that is never missed does no harm.
const minRecompiled = 10

// codeCachePressure gives one case if valid code was flushed as cold, and then had to be compiled again.
func codeCachePressure(s *scope) []candidate {
	// Invalidated code counts as cold too, and only a log of every compilation tells that apart.
	if s.JIT.Coverage().Compilations != jit.Complete {
		return nil
	}
	type recompilation struct{ flushed, again *jit.Version }
	var missed []recompilation
	flushes, stated := 0, true
	for _, life := range s.lives {
		next := map[int]*jit.Version{} // by entry, the earliest of the later versions
		for _, v := range slices.Backward(life.Versions) {
			if f := v.Flush; v.EndedByFlush() && (f.Cold || !f.ColdKnown && f.Aging) && s.covers(f.Time) {
				flushes, stated = flushes+1, stated && f.ColdKnown
				if again := next[entryOf(v)]; again != nil && life.Method != nil && !startsBefore(again, f) {
					missed = append(missed, recompilation{v, again})
				}
			}
			if v.State == jit.Installed {
				next[entryOf(v)] = v
			}
		}
	}
	if len(missed) < minRecompiled {
		return nil
	}
	slices.SortStableFunc(missed, func(a, b recompilation) int { return cmp.Compare(b.flushed.CompileTime(), a.flushed.CompileTime()) })
	f := Finding{Kind: CodeCachePressure}
	for _, m := range missed {
		label := fmt.Sprintf("%s was flushed%s, and compiled again as #%d", codeName(m.flushed.Compilation), when(m.flushed.Flush.Time), m.again.ID)
		f.Evidence = append(f.Evidence, Evidence{Label: label, At: m.flushed.Flush.At, Compilation: m.flushed.Compilation})
	}
	how, doubt := "as cold", ""
	if !stated {
		how = "while cold code was being removed"
		doubt = "This JDK doesn't say why it flushed each one, so some may have gone with unloaded classes."
	}
	f.Title = fmt.Sprintf("%s compilations were flushed from the code cache %s, and %s of them had to be compiled again",
		number(flushes), how, number(len(missed)))
	var size string
	size, f.Try = largerCache(s.Run)
	f.Advice = sentences("The JVM removes code that it has not seen run for a while, and the less room the cache has, the sooner. "+
		"A method that is needed again runs in the interpreter until it is compiled again.", doubt, size)
	return []candidate{{Finding: f, cost: 50 * magnitude(len(missed))}}
}

// startsBefore reports whether a compilation is known to have been under way at a flush, and so was not its result.
func startsBefore(v *jit.Version, flush *jit.Flush) bool {
	return v.Started != jit.Unknown && v.Started < flush.Time
}

// showsFlushes reports whether cold code would be seen to go. LogCompilation has that only while there is a sweeper.
func showsFlushes(s *scope) bool {
	const lastWithSweeper = 19
	if v := s.VM.Version; v.Stated && v.Max <= lastWithSweeper {
		return s.JIT.Coverage().Dependencies
	}
	return slices.ContainsFunc(s.JIT.Compilations, func(c *jit.Compilation) bool { return c.Address != 0 && c.Flush != nil })
}

// flushGap tells of code that must have gone although the logs don't show it: the method was compiled again, at no
// higher tier, with nothing to end the code before.
func flushGap(s *scope) string {
	if showsFlushes(s) || s.JIT.Coverage().Invalidations != jit.Complete {
		return ""
	}
	repeats := 0
	for _, life := range s.lives {
		var last *jit.Version
		for _, v := range life.Versions {
			if v.OSR || v.State != jit.Installed || v.Native || v.Method == nil {
				continue
			}
			if last != nil && last.Invalidation == nil && last.Flush == nil && v.Tier <= last.Tier {
				repeats++
			}
			last = v
		}
	}
	if repeats < minRecompiled {
		return ""
	}
	return fmt.Sprintf("Methods were compiled again %s although their code was not invalidated. It may have been flushed from the "+
		"code cache, or classes of one name were loaded more than once. From JDK 21, -Xlog:codecache=debug shows flushes.", times(repeats))
}
