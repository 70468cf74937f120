package jittext

import (
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// batchSize is how many trees are worth handing to another goroutine.
const batchSize = 64

// buildTrees gives the tasks their trees. Once the bodies are known, no tree depends on another.
func (n *run) buildTrees(version jvm.Version, cores int) {
	n.learnBodies()
	var printed [jit.JVMCI + 1]bool
	for _, t := range n.tasks {
		printed[t.Compiler] = printed[t.Compiler] || len(t.lines) > 0
	}
	for len(n.builders) < cores {
		n.builders = append(n.builders, new(builder))
	}
	inParallel(n.builders, (len(n.tasks)+batchSize-1)/batchSize, func(b *builder, batch int) {
		b.run, b.version = n, version
		for _, t := range n.tasks[batch*batchSize : min(len(n.tasks), (batch+1)*batchSize)] {
			switch {
			case len(t.lines) > 0:
				t.Tree = b.tree(t)
			case t.uncertain == "" && printed[t.Compiler] && n.sureOfSilence(t):
				t.Tree = b.trees.put(jit.Tree{})
			}
		}
	})
}

// sureOfSilence reports whether a compilation without lines is known to be over, and so to have no calls.
func (n *run) sureOfSilence(t *task) bool {
	const smallestCaller = invokeSize + 1
	if t.State != jit.Installed {
		return false
	}
	if !t.StateInferred || t.BytecodeSize < smallestCaller || t.closedAt != 0 || t.installedAt != 0 && n.streamed {
		return true
	}
	const reach = 5000
	thread := n.events[t.startedAt].thread
	for i := t.startedAt + 1; i < min(int32(len(n.events)), t.startedAt+reach); i++ {
		if e := &n.events[i]; e.kind == headerLine && n.headers[e.detail].meaning == starts {
			next := n.taskAt(i)
			if next != nil && next != t && (t.blocking && next.blocking || next.Compiler == t.Compiler && (!n.threaded || e.thread == thread)) {
				return true
			}
		}
	}
	return false
}
