package jittext

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// runBuilder turns the events of one JVM into a jit.Log.
type runBuilder struct {
	*Reader
	*runBuffers
	events []event
	log    *jit.Log
	// fullHeaps indexes log.CodeCache by the name of a code heap.
	fullHeaps map[string]int
	traced    []tracedEvent

	// hasThreadIDs is set if lines name their threads, and streamed if C2 prints each decision as it is made, as it
	// does for -Xlog, and not a whole tree at the end.
	hasThreadIDs, streamed bool
	// rootColumn is that of the "@" of a call in the compiled method.
	rootColumn int32
	hasCall    bool
	// onlyIntrinsics is set if the calls come without their parents.
	onlyIntrinsics bool
	graalPrinted   bool
	hints          versionHints
	vectorReasons  []reasonLine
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
	// lastActive is the time of the task's start, installation or latest line.
	lastActive time.Duration

	// index and rank are the task's places in runBuffers.allTasks and runBuffers.tasks.
	index, rank int32
	// lines indexes the inlining lines that the task has been given.
	lines      []int32
	rootColumn int32
	uncertain  string
	// tooDeep is set if some lines are nested beyond MaxDepth.
	tooDeep bool
	// callerSizes holds, for each depth that the next line can have, the bytecode size of the method that would make
	// that call.
	callerSizes []int32
}

// buildRun turns a range of events into a Run, on up to cores goroutines. The caller must not share buffers with
// another goroutine.
func (r *Reader) buildRun(s eventRange, buffers *runBuffers, cores int) Run {
	buffers.reset(s.starts)
	rb := &runBuilder{Reader: r, runBuffers: buffers, events: s.events[s.from:s.to], log: new(jit.Log)}
	rb.log.Compilations = slices.Grow(rb.log.Compilations, s.starts)
	rb.dropDuplicateCalls()
	rb.applyEvents()
	rb.noteGraal()
	if len(rb.traced) > 0 {
		rb.applyTraced()
	}
	rb.collectVersionHints()
	out := Run{JIT: rb.log}
	out.VM.PID, out.VM.Start = cmp.Or(s.pid, rb.findThreads()), s.startOf(s.from, s.to)
	if rb.hasCall {
		rb.assignLines()
	}
	out.VM.Version = rb.version()
	if rb.hasCall {
		rb.buildTrees(out.VM.Version, cores)
	}
	rb.placeVectorReasons()
	out.Notices = rb.tooDeepNotice()
	rb.log.Sort()
	rb.log.Declared = rb.coverage()
	return out
}

// dropDuplicateCalls keeps one set of inlining lines where both PrintInlining and -Xlog wrote to the file: -Xlog's
// if they have thread ids, and otherwise PrintInlining's, which say more.
func (rb *runBuilder) dropDuplicateCalls() {
	var printed, logged, named bool
	for i := range rb.events {
		if e := &rb.events[i]; e.kind == callLine {
			printed, logged = printed || !e.fromXlog, logged || e.fromXlog
			named = named || e.fromXlog && e.thread != 0
		}
	}
	rb.hasCall, rb.streamed = printed || logged, logged && (named || !printed)
	if !printed || !logged {
		return
	}
	for i := range rb.events {
		if e := &rb.events[i]; e.kind != headerLine && e.kind != trapLine && e.kind != otherLine && e.fromXlog != rb.streamed {
			e.kind = ignored
		}
	}
}

// applyEvents creates the compilations, and applies every event but the inlining lines to them.
func (rb *runBuilder) applyEvents() {
	timed := false
	for i := range rb.events {
		switch e := &rb.events[i]; e.kind {
		case headerLine:
			timed = timed || rb.headers[e.detail].hasTimeColumn
			rb.applyHeader(int32(i), &rb.headers[e.detail])
		case trapLine:
			rb.applyTrap(int32(i), &rb.traps[e.detail])
		case otherLine:
			rb.deferred[e.detail](rb, int32(i))
		default:
		}
	}
	rb.streamed = rb.streamed || len(rb.tasks) > 0 && !timed
}

// task returns the task with a compile id, which is new if the event is the first to mention it.
func (rb *runBuilder) task(id, at int32) *task {
	if i, known := rb.taskIndex[id]; known {
		return rb.allTasks[i]
	}
	t := rb.newTasks.put(task{Compilation: rb.compilations.put(*jit.NewCompilation(int(id))), startedAt: jit.Unknown, index: int32(len(rb.allTasks))})
	t.At = rb.file.At(rb.events[at].offset)
	rb.allTasks, rb.taskIndex[id] = append(rb.allTasks, t), t.index
	rb.log.Compilations = append(rb.log.Compilations, t.Compilation)
	return t
}

func (rb *runBuilder) applyHeader(at int32, h *header) {
	t := rb.task(h.id, at)
	h.task = t.index
	t.describe(h, rb.callees[h.callee])
	switch h.kind {
	case headerStart:
		rb.start(t, at, h)
		return
	case headerFinish:
		t.finish(h)
	case headerNotEntrant:
		t.invalidate(rb.invalidations.put(jit.Invalidation{Time: h.time, Reason: rb.reasons[h.reason], At: rb.file.At(rb.events[at].offset)}))
		t.State, t.StateInferred = jit.Installed, false
		if rb.callees[h.callee].method == nil && rb.reasons[h.reason] == "" {
			// JDK 17's collector prints this for code that it unloads, and has taken the method from it by then.
			t.Flush = &jit.Flush{Time: h.time, ColdKnown: true, At: rb.file.At(rb.events[at].offset)}
		}
		return // the code can be running, and even be thrown away, before C2 has printed its tree
	case headerSkipped:
		t.State, t.StateInferred, t.Failure, t.Finished = jit.Failed, false, rb.reasons[h.reason], h.time
	case headerBlocked:
		t.State, t.StateInferred = jit.Unfinished, false
	case headerZombie:
		t.State, t.StateInferred = jit.Installed, false
		return
	case headerOther:
		return
	}
	if t.closedAt == 0 {
		t.closedAt = at
	}
}

// describe sets the method, tier and flags from a header, unless an earlier one has.
func (t *task) describe(h *header, c callee) {
	if t.Method != nil || c.method == nil && h.tier == jit.Unknown {
		return
	}
	t.callee, t.Method, t.BytecodeSize = h.callee, c.method, int(c.size)
	t.Tier, t.Compiler, t.OSR, t.Native = int(h.tier), h.compiler, h.osr, h.native
	t.HasHandlers, t.HandlersKnown = h.handlers, c.method != nil
	if h.tier == jit.Unknown && t.Optimized() {
		t.Tier = 4
	}
	if h.entryBCI >= 0 {
		t.EntryBCI = int(h.entryBCI)
	}
}

func (rb *runBuilder) start(t *task, at int32, h *header) {
	if t.startedAt != jit.Unknown {
		rb.events[at].startsTask = true // the same start, from the other of PrintCompilation and -Xlog
		return
	}
	t.startedAt, t.blocking, t.At = at, h.blocking, rb.file.At(rb.events[at].offset)
	if t.State == jit.StateUnknown {
		t.State, t.StateInferred = jit.Installed, !h.native
	}
	if h.native {
		t.Finished = h.time // a wrapper is reported when it is done
		return
	}
	t.Started, t.lastActive = h.time, h.time
	rb.tasks = append(rb.tasks, t)
	rb.events[at].startsTask = true
}

// taskAt returns the task that an event begins, or nil.
func (rb *runBuilder) taskAt(at int32) *task {
	if e := &rb.events[at]; e.startsTask {
		return rb.allTasks[rb.headers[e.detail].task]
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

func (rb *runBuilder) applyTrap(at int32, tr *trap) {
	t := rb.task(int32(tr.id), at)
	if t.Tier == jit.Unknown {
		t.Tier, t.OSR, t.EntryBCI = tr.tier, tr.entryBCI != jit.Unknown, tr.entryBCI
	}
	t.State, t.StateInferred = jit.Installed, false
	t.Traps = append(t.Traps, tr.fired)
}

// findThreads sets hasThreadIDs. A lone number among -Xlog's decorators can be a thread id or the pid: it returns
// the number if it must be the pid, and otherwise 0.
func (rb *runBuilder) findThreads() (pid int) {
	var first int32
	var starts, calls, varies, console bool
	var compilers [jit.JVMCI + 1]bool
	for i := range rb.events {
		e := &rb.events[i]
		if e.thread == 0 || e.kind == ignored {
			continue
		}
		if first == 0 {
			first = e.thread
		}
		varies, console, calls = varies || e.thread != first, console || !e.fromXlog, calls || e.kind == callLine
		if e.kind == headerLine {
			if t := rb.taskAt(int32(i)); t != nil {
				starts, compilers[t.Compiler] = true, true
			}
		}
	}
	rb.hasThreadIDs = calls && (starts || len(rb.tasks) == 0) && (varies || console)
	if !varies && !console && compilers[jit.C1] && compilers[jit.C2] {
		return rb.threads.ids[first]
	}
	return 0
}

// lineAt returns the events of an inlining line, from an index to the end of the line.
func (rb *runBuilder) lineAt(at int) []event {
	end := at + 1
	for end < len(rb.events) && rb.events[end].kind.continues() {
		end++
	}
	return rb.events[at:end]
}
