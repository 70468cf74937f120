package logcompilation

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// flushFinder tells flushes from other invalidations. Up to JDK 19 the sweeper logs cold code as make_not_entrant,
// and JDK 17's collector does the same for code that it unloads.
type flushFinder struct {
	unexplained []unexplainedEnd
	sweepers    map[int]bool
	// installed is the method of each compiler thread's latest code.
	installed map[int]*jvm.Method
	// progress counts the events that show the program or a compiler at work.
	progress int
}

// unexplainedEnd is a make_not_entrant with no reason, failed dependency or replacement.
type unexplainedEnd struct {
	// comp is what the events say. A task takes its place later.
	comp             *jit.Compilation
	flush            jit.Flush
	thread, progress int
}

// repeated reports whether the code had been invalidated before, which only unloading can log again.
func (e unexplainedEnd) repeated() bool { return e.comp.Invalidation.At != e.flush.At }

func (r *eventReader) readSweeper() bool {
	r.run.flushes.sweepers[r.console.current.thread] = true
	return true
}

// readUnloaded reads the make_unloaded of JDK 8 and 11.
func (r *eventReader) readUnloaded() bool {
	comp := r.eventCompilation(jit.Installed)
	if comp != nil && comp.Flush == nil {
		comp.Flush = &jit.Flush{Time: r.stamp(), ColdKnown: true, At: r.pos()}
	}
	return comp != nil
}

// noteEnd keeps the current make_not_entrant if it can be a flush.
func (r *eventReader) noteEnd(comp *jit.Compilation) {
	f, thread, end := &r.run.flushes, r.console.current.thread, comp.Invalidation
	// JDK 8's compiler threads both sweep and replace code.
	replaced := comp.Method != nil && f.installed[thread] == comp.Method
	if end.Reason == "" && !replaced && (end.Dependency == nil || end.At != r.pos()) {
		f.unexplained = append(f.unexplained, unexplainedEnd{comp, jit.Flush{Time: r.stamp(), ColdKnown: true, At: r.pos()}, thread, f.progress})
	}
}

// assign gives the code its flushes. Working holds the Java and compiler threads.
func (f *flushFinder) assign(compilations map[int]*jit.Compilation, working map[int]*failureBatch) {
	var together []unexplainedEnd // by the JVM's own threads, in what can be one collection
	endCollection := func() {
		if slices.ContainsFunc(together, unexplainedEnd.repeated) {
			for _, e := range together {
				compilations[e.comp.ID].Flush = &e.flush
			}
		}
		together = together[:0]
	}
	for _, e := range f.unexplained {
		_, works := working[e.thread]
		switch n := len(together); {
		case e.thread != 0 && f.sweepers[e.thread] && !e.repeated():
			e.flush.Cold, e.flush.Aging = true, true
			compilations[e.comp.ID].Flush = &e.flush
		case !works && e.thread != 0:
			if n > 0 && (together[n-1].progress != e.progress || e.flush.Time-together[n-1].flush.Time > maxBatchGap) {
				endCollection()
			}
			together = append(together, e)
		}
	}
	endCollection()
}
