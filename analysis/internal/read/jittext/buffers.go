package jittext

import "github.com/hotlens/hotlens/analysis/jit"

// runBuffers is the memory in which one goroutine builds one run after another. Reusing it saves a fifth of the CPU
// time, and a quarter of the memory, on a file of many short runs.
type runBuffers struct {
	// allTasks holds a task for each compile id of the run, and taskIndex indexes it by that id.
	allTasks  []*task
	taskIndex map[int32]int32
	// tasks holds the compilations that can own lines: those seen to start, and then the nameless ones.
	tasks     []*task
	newTasks  slab[task]
	sizeLists slab[int32]

	replacements table[replacement]
	seenMessages table[bool]
	known        knownCalls
	builders     []*treeBuilder

	// These hold values of the finished runs, and so are never reset.
	compilations  slab[jit.Compilation]
	invalidations slab[jit.Invalidation]
}

// reset prepares for a run in which about so many compilations start.
func (w *runBuffers) reset(starts int) {
	w.allTasks, w.tasks, w.taskIndex = emptied(w.allTasks, starts), emptied(w.tasks, starts), emptiedMap(w.taskIndex, starts)
	w.newTasks.reset()
	w.sizeLists.reset()
}
