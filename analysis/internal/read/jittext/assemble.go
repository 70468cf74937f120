package jittext

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// run is the events of one JVM on their way to becoming a jit.Log.
type run struct {
	*Reader
	*workspace
	events []event
	log    *jit.Log
	// fullHeaps indexes log.CodeCache by the name of a code heap.
	fullHeaps map[string]int

	// threaded is set if lines name their threads, and streamed if C2 prints each decision as it is made, as it
	// does for -Xlog, and not a whole tree at the end.
	threaded, streamed bool
	// column is that of the "@" of a call in the compiled method.
	column  int32
	hasCall bool
	hints   hints
}

// task is a compilation and the inlining lines that it may own.
type task struct {
	*jit.Compilation
	callee   int32
	blocking bool
	// onlyMarked is set while the Invalidation rests on -Xlog:dependencies alone.
	onlyMarked bool
	// startedAt, installedAt and closedAt index the events. The last two are 0 where unknown. C2 prints its tree
	// after installedAt, and nobody prints after closedAt.
	startedAt, installedAt, closedAt int32
	// active is when the task last showed a sign of life.
	active time.Duration

	// index and rank are the task's places in workspace.mentioned and workspace.tasks.
	index, rank int32
	// claimed counts the lines that the task has been given so far, the last of them at lastLine.
	claimed, lastLine int32
	lines             []int32
	column            int32
	uncertain         string
	// tooDeep is set if some lines are nested beyond MaxDepth.
	tooDeep bool
	// room holds, for each depth that the next line can have, the size of the method that would make that call.
	room []int32
}

// assemble makes a run, with up to so many goroutines.
func (r *Reader) assemble(s stretch, space *workspace, cores int) Run {
	space.reset(s.starts)
	n := &run{Reader: r, workspace: space, events: s.events[s.from:s.to], log: new(jit.Log)}
	n.log.Compilations = slices.Grow(n.log.Compilations, s.starts)
	n.dropCopies()
	n.readHeaders()
	n.gatherHints()
	out := Run{JIT: n.log}
	out.VM.PID, out.VM.Start = cmp.Or(s.pid, n.findThreads()), s.startOf(s.from, s.to)
	if n.hasCall {
		n.attribute()
	}
	out.VM.Version = n.version()
	if n.hasCall {
		n.buildTrees(out.VM.Version, cores)
	}
	out.Notices = n.tooDeepNotice()
	n.log.Sort()
	n.log.Declared = n.coverage()
	return out
}

// dropCopies keeps one set of inlining lines where both PrintInlining and -Xlog wrote to the file. PrintInlining
// says more, but a thread id is worth more still.
func (n *run) dropCopies() {
	var printed, logged, named bool
	for i := range n.events {
		if e := &n.events[i]; e.kind == callLine {
			printed, logged = printed || !e.logged, logged || e.logged
			named = named || e.logged && e.thread != 0
		}
	}
	n.hasCall, n.streamed = printed || logged, logged && (named || !printed)
	if !printed || !logged {
		return
	}
	for i := range n.events {
		if e := &n.events[i]; e.kind != headerLine && e.kind != trapLine && e.kind != noteLine && e.logged != n.streamed {
			e.kind = ignored
		}
	}
}

// readHeaders makes the compilations and tells each its fate.
func (n *run) readHeaders() {
	timed := false
	for i := range n.events {
		switch e := &n.events[i]; e.kind {
		case headerLine:
			timed = timed || n.headers[e.detail].timed
			n.apply(int32(i), &n.headers[e.detail])
		case trapLine:
			n.applyTrap(int32(i), &n.traps[e.detail])
		case noteLine:
			n.notes[e.detail](n, int32(i))
		default:
		}
	}
	n.streamed = n.streamed || len(n.tasks) > 0 && !timed
}

// task returns the task with a compile id, which is new if the event is the first to mention it.
func (n *run) task(id, at int32) *task {
	if i, known := n.taskOf[id]; known {
		return n.mentioned[i]
	}
	t := n.newTasks.put(task{Compilation: n.compilations.put(*jit.NewCompilation(int(id))), startedAt: jit.Unknown, index: int32(len(n.mentioned))})
	t.At = n.file.At(n.events[at].offset)
	n.mentioned, n.taskOf[id] = append(n.mentioned, t), t.index
	n.log.Compilations = append(n.log.Compilations, t.Compilation)
	return t
}

func (n *run) apply(at int32, h *header) {
	t := n.task(h.id, at)
	h.task = t.index
	t.describe(h, n.callees[h.callee])
	switch h.meaning {
	case starts:
		n.start(t, at, h)
		return
	case finishes:
		t.finish(h)
	case invalidated:
		t.invalidate(n.invalidations.put(jit.Invalidation{Time: h.time, Reason: n.reasons[h.reason], At: n.file.At(n.events[at].offset)}))
		t.State, t.StateInferred = jit.Installed, false
		return // the code can be running, and even be thrown away, before C2 has printed its tree
	case skipped:
		t.State, t.StateInferred, t.Failure, t.Finished = jit.Failed, false, n.reasons[h.reason], h.time
	case blocked:
		t.State, t.StateInferred = jit.Unfinished, false
	case madeZombie:
		t.State, t.StateInferred = jit.Installed, false
		return
	case mentioned:
		return
	}
	if t.closedAt == 0 {
		t.closedAt = at
	}
}

// describe fills in what any header tells of its compilation.
func (t *task) describe(h *header, c callee) {
	if t.Method != nil || c.method == nil && h.tier == jit.Unknown {
		return
	}
	t.callee, t.Method, t.BytecodeSize = h.callee, c.method, int(c.size)
	t.Tier, t.Compiler, t.OSR, t.Native = int(h.tier), h.compiler, h.osr, h.native
	t.HasHandlers, t.HandlersKnown = h.handlers, c.method != nil
	if h.tier == jit.Unknown && h.compiler == jit.C2 {
		t.Tier = 4
	}
	if h.entryBCI >= 0 {
		t.EntryBCI = int(h.entryBCI)
	}
}

func (n *run) start(t *task, at int32, h *header) {
	if t.startedAt != jit.Unknown {
		n.events[at].begins = true // the same start, from the other of PrintCompilation and -Xlog
		return
	}
	t.startedAt, t.blocking, t.At = at, h.blocking, n.file.At(n.events[at].offset)
	if t.State == jit.StateUnknown {
		t.State, t.StateInferred = jit.Installed, !h.native
	}
	if h.native {
		t.Finished = h.time // a wrapper is reported when it is done
		return
	}
	t.Started, t.active = h.time, h.time
	n.tasks = append(n.tasks, t)
	n.events[at].begins = true
}

// taskAt returns the task that an event begins, or nil.
func (n *run) taskAt(at int32) *task {
	if e := &n.events[at]; e.begins {
		return n.mentioned[n.headers[e.detail].task]
	}
	return nil
}

func (t *task) finish(h *header) {
	t.Finished = h.time
	if t.Started == jit.Unknown && h.spentTime != jit.Unknown && h.time != jit.Unknown {
		t.Started = max(0, h.time-h.spentTime)
	}
	if t.StateInferred = false; h.codeSize > 0 {
		t.State, t.CodeSize = jit.Installed, int(h.codeSize)
	} else {
		t.State = jit.Failed
	}
}

func (n *run) applyTrap(at int32, tr *trap) {
	t := n.task(int32(tr.id), at)
	if t.Tier == jit.Unknown {
		t.Tier, t.OSR, t.EntryBCI = tr.tier, tr.entryBCI != jit.Unknown, tr.entryBCI
	}
	t.State, t.StateInferred = jit.Installed, false
	t.Traps = append(t.Traps, tr.fired)
}

// findThreads settles whether the lines name their threads. The one number of an -Xlog line may be the pid, which
// it returns if that is sure.
func (n *run) findThreads() (pid int) {
	var first int32
	var starts, calls, varies, console bool
	var compilers [jit.JVMCI + 1]bool
	for i := range n.events {
		e := &n.events[i]
		if e.thread == 0 || e.kind == ignored {
			continue
		}
		if first == 0 {
			first = e.thread
		}
		varies, console, calls = varies || e.thread != first, console || !e.logged, calls || e.kind == callLine
		if e.kind == headerLine {
			if t := n.taskAt(int32(i)); t != nil {
				starts, compilers[t.Compiler] = true, true
			}
		}
	}
	n.threaded = calls && (starts || len(n.tasks) == 0) && (varies || console)
	if !varies && !console && compilers[jit.C1] && compilers[jit.C2] {
		return n.threads.ids[first]
	}
	return 0
}
