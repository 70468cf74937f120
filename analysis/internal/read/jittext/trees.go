package jittext

import (
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// batchSize is how many trees are worth handing to another goroutine.
const batchSize = 64

// buildTrees gives the tasks their trees. Once the known calls are collected, no tree depends on another.
func (rb *runBuilder) buildTrees(version jvm.Version, cores int) {
	rb.collectKnownCalls()
	var printed [jit.JVMCI + 1]bool
	for _, t := range rb.tasks {
		printed[t.Compiler] = printed[t.Compiler] || len(t.lines) > 0
	}
	for len(rb.builders) < cores {
		rb.builders = append(rb.builders, new(treeBuilder))
	}
	fault.InParallel(len(rb.builders), (len(rb.tasks)+batchSize-1)/batchSize, func(core, batch int) {
		b := rb.builders[core]
		b.runBuilder, b.version = rb, version
		for _, t := range rb.tasks[batch*batchSize : min(len(rb.tasks), (batch+1)*batchSize)] {
			switch {
			case t.Tree != nil: // from Graal's trace
			case len(t.lines) > 0:
				t.Tree = b.tree(t)
			case t.uncertain == "" && printed[t.Compiler] && rb.knownToHaveNoCalls(t):
				t.Tree = b.trees.put(jit.Tree{})
			}
		}
	})
}

// knownToHaveNoCalls reports whether a compilation without inlining lines is known to have finished printing, so
// that its tree is empty and not unknown.
func (rb *runBuilder) knownToHaveNoCalls(t *task) bool {
	const smallestCaller = invokeSize + 1
	if t.State != jit.Installed {
		return false
	}
	if !t.StateInferred || t.BytecodeSize < smallestCaller || t.closedAt != 0 || t.installedAt != 0 && rb.streamed {
		return true
	}
	const reach = 5000
	thread := rb.events[t.startedAt].thread
	for i := t.startedAt + 1; i < min(int32(len(rb.events)), t.startedAt+reach); i++ {
		if e := &rb.events[i]; e.kind == headerLine && rb.headers[e.detail].kind == headerStart {
			next := rb.taskAt(i)
			if next != nil && next != t && (t.blocking && next.blocking || next.Compiler == t.Compiler && (!rb.hasThreadIDs || e.thread == thread)) {
				return true
			}
		}
	}
	return false
}
