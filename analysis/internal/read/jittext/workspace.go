package jittext

import "github.com/hotlens/hotlens/analysis/jit"

// workspace is the memory in which one goroutine assembles one run after another.
type workspace struct {
	// mentioned holds a task for each compile id of the run, and taskOf indexes it by that id.
	mentioned []*task
	taskOf    map[int32]int32
	// tasks holds the compilations that can own lines: those seen to start, and then the nameless ones.
	tasks    []*task
	newTasks slab[task]
	rooms    slab[int32]
	// claims holds the lines that have an owner, in order, until they are dealt out in lines.
	claims []claim
	lines  []int32

	successions table[succession]
	used        table[bool]
	bodies      bodies
	builders    []*builder

	// These become part of the runs, and so are never used again.
	compilations  slab[jit.Compilation]
	invalidations slab[jit.Invalidation]
}

// reset prepares for a run in which about so many compilations start.
func (w *workspace) reset(starts int) {
	w.mentioned, w.tasks, w.taskOf = emptied(w.mentioned, starts), emptied(w.tasks, starts), emptiedMap(w.taskOf, starts)
	w.newTasks.reset()
	w.rooms.reset()
}
