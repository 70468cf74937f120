package jfr

import (
	"context"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
)

// clocks goes by exactOrigin. Ticks count from the JVM's start or, where they are the CPU's, from when it first read those.
var clocks = map[bool]*contract.Clock{true: {Skewed: true, StartError: 3 * time.Millisecond}, false: {Skewed: true, StartError: 50 * time.Millisecond}}

// jitEvents gathers what the compilers did.
type jitEvents struct {
	log      jit.Log
	tasks    map[int]*task
	settings settings
	end      jit.End
	// heaps holds the samples of each part of the code cache, by its address.
	heaps    map[int64][]jit.CodeCacheSample
	inlining inliningNames
}

// task is a compilation while it is being read.
type task struct {
	*jit.Compilation
	// reported is set once its jdk.Compilation is read.
	reported bool
	calls    []inliningEvent
	failures []failure
}

type failure struct {
	time    time.Duration
	message string
}

// jitHandlers take an event whether or not one of handlers does too.
var jitHandlers = map[string]func(*reader, event){
	compilationEvent:          (*reader).readCompilation,
	failureEvent:              (*reader).readFailure,
	inliningEventName:         (*reader).readInlining,
	trapEvent:                 (*reader).readTrap,
	shutdownEvent:             (*reader).readShutdown,
	"jdk.CodeCacheFull":       (*reader).readFullCache,
	"jdk.CodeCacheStatistics": (*reader).readCodeHeap,
	"jdk.ActiveSetting":       (*reader).readJITSetting,
}

// taskOf returns the task with a compile id, which an event is about.
func (j *jitEvents) taskOf(id int64, e event) *task {
	key := int(uint32(id))
	t := j.tasks[key]
	if t == nil {
		if j.tasks == nil {
			j.tasks = map[int]*task{}
		}
		t = &task{Compilation: jit.NewCompilation(key)}
		t.Recorded, t.At = true, e.pos
		j.tasks[key], j.log.Compilations = t, append(j.log.Compilations, t.Compilation)
	}
	return t
}

// readCompilation leaves out codeSize, which is that of the whole nmethod and not of its machine code.
func (r *reader) readCompilation(e event) {
	t := r.jit.taskOf(e.integer("compileId"), e)
	t.reported, t.At, t.Method, t.OSR = true, e.pos, r.constants.method(e.get("method")), e.integer("isOsr") != 0
	t.Started, t.Thread = max(r.timeOf(e), 0), r.compilerThread(e.get("eventThread"))
	t.Finished = t.Started + max(r.chunk.span(e.integer("duration")), 0)
	if tier := e.integer("compileLevel"); tier >= 0 && tier <= jit.TopTier {
		t.Tier = int(tier)
	}
	if t.State = jit.Failed; e.integer("succeded")|e.integer("succeeded") != 0 { //nolint:misspell // the JDK spells it so
		t.State = jit.Installed
	}
	switch named := contract.CompilerNamed(e.text("compiler")); {
	case named != jit.NoCompiler:
		t.Compiler = named
	case t.Tier != jit.TopTier:
		t.Compiler = jit.C1
	case strings.HasPrefix(t.Thread, "JVMCI"):
		t.Compiler = jit.JVMCI
	default:
		t.Compiler = jit.C2
	}
}

func (r *reader) readFailure(e event) {
	t := r.jit.taskOf(e.integer("compileId"), e)
	t.failures = append(t.failures, failure{r.timeOf(e), e.text("failureMessage")})
}

func (r *reader) readTrap(e event) {
	t := r.jit.taskOf(e.integer("compileId"), e)
	trap := jit.FiredTrap{Time: max(r.timeOf(e), 0), Action: e.text("action"), At: e.pos}
	trap.Reason, _, _ = strings.Cut(e.text("reason"), "_or_")
	// The stack is taken before the frame is given up, so its inlined frames are the chain.
	whole := false
	for frame := range e.get("stackTrace").items("frames") {
		trap.Frames = append(trap.Frames, jit.Frame{Method: r.constants.method(frame.get("method")), BCI: int(frame.integer("bytecodeIndex"))})
		if whole = frame.text("type") != "Inlined"; whole {
			break
		}
	}
	innermost := jit.Frame{Method: r.constants.method(e.get("method")), BCI: int(max(e.integer("bci"), jit.Unknown))}
	if whole && trap.Frames[0].Method == innermost.Method {
		trap.Frames[0] = innermost
		if t.Method == nil {
			t.Method = trap.Frames[len(trap.Frames)-1].Method
		}
	} else {
		trap.Frames = []jit.Frame{innermost}
	}
	if t.Traps = append(t.Traps, trap); !t.reported {
		if t.Compiler = contract.CompilerNamed(e.text("compiler")); t.Optimized() {
			t.Tier = jit.TopTier
		}
	}
}

func (r *reader) readShutdown(e event) {
	end := jit.Closed
	if strings.HasPrefix(e.text("reason"), "No remaining non-daemon") {
		end = jit.CleanExit
	}
	r.jit.end = max(r.jit.end, end)
}

func (r *reader) readFullCache(e event) {
	r.jit.log.CodeCache = append(r.jit.log.CodeCache, jit.CodeCacheSample{Time: max(r.timeOf(e), 0), Free: jit.Unknown, Full: true, At: e.pos})
}

func (r *reader) readCodeHeap(e event) {
	if r.jit.heaps == nil {
		r.jit.heaps = map[int64][]jit.CodeCacheSample{}
	}
	heap := e.integer("startAddress")
	r.jit.heaps[heap] = append(r.jit.heaps[heap], jit.CodeCacheSample{Time: max(r.timeOf(e), 0), Free: max(e.integer("unallocatedCapacity"), 0), At: e.pos})
}

// jitRecord returns the JIT's part of the recording, once all chunks are read. The last one is still in r.chunk.
func (r *reader) jitRecord(ctx context.Context) *contract.Record {
	j, vm := &r.jit, r.vm
	if len(j.tasks)+len(j.settings.byEvent)+len(j.heaps) == 0 { // another profiler wrote it
		return contract.NewRecord(r.file.File, contract.Traits{}, vm, new(jit.Log))
	}
	j.settings.gaps = r.process.gaps() > 0 || r.counts["jdk.DataLoss"] > 0
	if r.skipsInlining {
		delete(j.settings.byEvent, inliningEventName) // or a task without calls would get an empty tree
	}
	j.finish(ctx)
	j.log.Declared = r.jitCoverage()
	if vm.Start.IsZero() {
		vm.Start = r.origin
	}
	return contract.NewRecord(r.file.File, contract.Traits{Rank: contract.RankRecording, Clock: clocks[r.exactOrigin]}, vm, new(j.log))
}

// compilerThread returns a thread's name.
func (r *reader) compilerThread(v value) string {
	names := r.inliningNames()
	name, known := names.threads[v.at]
	if !known {
		name = v.text("javaName")
		names.threads[v.at] = name
	}
	return name
}
