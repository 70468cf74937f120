package logcompilation

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Run is what a file says about one JVM run.
type Run struct {
	VM jvm.VM
	// JIT has the compilations. One whose task succeeded but whose code the file doesn't show is Installed with
	// StateInferred set.
	JIT     *jit.Log
	Notices []source.Notice
	// Complete is set if the log has its end or, with TasksOnly, if its last task has.
	Complete bool
	// SideFiles holds the base names of the hs_c* files that the log announces and whose tasks it lacks.
	SideFiles []string
	// TasksOnly is set for an hs_c* file, which has no header and no events.
	TasksOnly bool
	// Start is the offset of its <hotspot_log>, or 0 without one.
	Start int64
}

// runBuilder gathers one Run from its events and its tasks.
type runBuilder struct {
	vm               jvm.VM
	start            int64
	compilations     map[int]*jit.Compilation
	sideFiles        map[int]string // by thread, until that thread's tasks turn up
	thread           string         // whose tasks come next
	omittedTier      int            // what a task without a level turned out to be, or 0
	events           jit.Log        // all but its compilations
	matcher          dependencyMatcher
	flushes          flushFinder
	invalidatedTasks map[int]taskRange // by id, for the code that lost a dependency
	unread           scan.Evidence
	last             source.Pos // the last line

	hasEvents, eventsEnded, inTask, logEnded, vmDestroyed bool
}

func newRunBuilder() *runBuilder {
	return &runBuilder{
		compilations: map[int]*jit.Compilation{}, sideFiles: map[int]string{}, invalidatedTasks: map[int]taskRange{},
		matcher: dependencyMatcher{byThread: map[int]*failureBatch{}},
		flushes: flushFinder{sweepers: map[int]bool{}, installed: map[int]*jvm.Method{}},
	}
}

// compilation returns the compilation with an id, and starts it if this is its first mention.
func (b *runBuilder) compilation(id int, mention source.Pos) *jit.Compilation {
	comp := b.compilations[id]
	if comp == nil {
		comp = jit.NewCompilation(id)
		comp.At = mention
		b.compilations[id] = comp
	}
	return comp
}

// addTask joins a task with what the events said of the same compilation.
func (b *runBuilder) addTask(task *jit.Compilation, text taskRange) {
	task.Thread, task.Compiler = b.thread, compilerNamed(b.thread)
	b.inTask = task.State == jit.Unfinished
	task.TaskOpen = b.inTask
	events := b.compilations[task.ID]
	b.compilations[task.ID] = task
	if events == nil {
		return
	}
	task.Queued, task.CodeSize = events.Queued, events.CodeSize
	task.Invalidation, task.Traps = events.Invalidation, events.Traps
	task.Flush, task.Address = events.Flush, events.Address
	if task.Invalidation != nil && task.Invalidation.Dependency != nil {
		b.invalidatedTasks[task.ID] = text
	}
	task.Method = cmp.Or(task.Method, events.Method)
	task.Compiler = cmp.Or(events.Compiler, task.Compiler)
	if task.Tier == jit.Unknown && events.Tier > 0 {
		task.Tier, b.omittedTier = events.Tier, events.Tier
	}
	if events.State == jit.Installed {
		task.State, task.StateInferred, task.Failure = jit.Installed, false, ""
		if events.Finished != jit.Unknown {
			task.Finished = events.Finished
		}
	}
}

// finish returns the Run. If reading was interrupted, the missing end says nothing about the file.
func (b *runBuilder) finish(interrupted bool) Run {
	log := b.events
	log.Compilations = make([]*jit.Compilation, 0, len(b.compilations))
	b.flushes.assign(b.compilations, b.matcher.byThread)
	highest := b.highestTier()
	for _, id := range slices.Sorted(maps.Keys(b.compilations)) {
		comp := b.compilations[id]
		fillTier(comp, highest)
		log.Compilations = append(log.Compilations, comp)
	}
	steps := []func(){func() { sortEvents(&log) }, func() { fillCodeSizes(&log) }}
	if !interrupted {
		steps = append(steps, b.resolveAmbiguous)
	}
	fault.InParallel(len(steps), len(steps), func(_, i int) { steps[i]() })
	run := Run{
		VM: b.vm, Start: b.start, TasksOnly: !b.hasEvents,
		JIT:      &log,
		Complete: !interrupted && (b.logEnded || !b.hasEvents && !b.inTask),
	}
	log.Declared = b.coverage(&log, run.Complete)
	if !run.Complete && !interrupted {
		run.SideFiles = slices.Sorted(maps.Values(b.sideFiles))
		run.Notices = append(run.Notices, source.Notice{
			Severity: source.Warning, Text: b.whyIncomplete(), Evidence: []source.Pos{b.last},
		})
	}
	run.Notices = append(run.Notices, tooOldNotice(b.vm.Version)...)
	const effect = " not understood, so some calls or events may be missing."
	run.Notices = append(run.Notices,
		b.unread.Warning("line looks like LogCompilation's but was"+effect, "lines look like LogCompilation's but were"+effect)...)
	return run
}

func sortEvents(log *jit.Log) {
	slices.SortStableFunc(log.Dependencies, func(a, b *jit.FailedDependency) int { return cmp.Compare(a.Time, b.Time) })
	slices.SortStableFunc(log.NotCompilable, func(a, b jit.NotCompilable) int { return cmp.Compare(a.Time, b.Time) })
	slices.SortFunc(log.CodeCache, func(a, b jit.CodeCacheSample) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.At.Offset, b.At.Offset))
	})
}

// highestTier returns the run's highest tier, for which the log omits the level, or jit.Unknown.
func (b *runBuilder) highestTier() int {
	if b.omittedTier != 0 {
		return b.omittedTier
	}
	flag, _ := b.vm.Flag("TieredStopAtLevel")
	tiered, _ := b.vm.Flag("TieredCompilation")
	if tier, err := strconv.Atoi(flag); err == nil && tier > 0 && tier <= jit.TopTier && tiered != "false" {
		return tier
	}
	switch {
	case strings.Contains(b.vm.Name, "Server VM"):
		return jit.TopTier
	case strings.Contains(b.vm.Name, "Client VM"):
		return 1
	}
	return jit.Unknown
}

// fillTier completes a compilation's tier and compiler from each other.
func fillTier(comp *jit.Compilation, highest int) {
	switch {
	case comp.Tier != jit.Unknown:
	case comp.Optimized():
		comp.Tier = jit.TopTier
	case comp.Compiler == jit.NoCompiler || highest < jit.TopTier:
		comp.Tier = highest
	}
	if comp.Compiler == jit.NoCompiler && comp.Tier > 0 && comp.Tier < jit.TopTier {
		comp.Compiler = jit.C1
	}
}

func (b *runBuilder) whyIncomplete() string {
	switch {
	case !b.hasEvents:
		return "The file stops in the middle of a compilation, whose inline tree may be incomplete."
	case b.eventsEnded:
		return "The file is cut off. Everything before the cut was read, but some inline trees may be missing."
	}
	return "The log has no end: the JVM did not exit cleanly or is still running, or the file is cut off. " +
		"Until it exits, a JVM keeps its inline trees in hs_c* files in the temporary directory; " +
		"they are read if they lie beside the log."
}
