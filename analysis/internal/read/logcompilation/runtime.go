package logcompilation

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

func (r *eventReader) readWriter() bool {
	thread := r.number("thread")
	r.console.switchTo(max(thread, 0))
	return thread != jit.Unknown
}

func (r *eventReader) readSideFile() bool {
	path := r.word("filename")
	if path != "" {
		r.run.sideFiles[r.number("thread")] = path[strings.LastIndexAny(path, `/\`)+1:]
	}
	return path != ""
}

// subject returns the compilation that an event is about, now at least in a given state, or nil if it names none.
func (r *eventReader) subject(state jit.State) *jit.Compilation {
	r.endTrap()
	id := r.number("compile_id")
	if id == jit.Unknown {
		return nil
	}
	comp := r.run.compilation(id, r.pos())
	r.describe(comp)
	comp.State = max(comp.State, state)
	return comp
}

// moveOn notes that the writing thread is not, or no longer, invalidating code whose dependencies failed.
func (r *eventReader) moveOn() { r.run.breakages.moveOn(r.console.current.thread) }

func (r *eventReader) readQueued() bool {
	r.moveOn()
	comp := r.subject(jit.Waiting)
	if comp != nil {
		comp.Queued = r.stamp()
	}
	return comp != nil
}

func (r *eventReader) readDequeued() bool {
	comp := r.subject(jit.Dropped)
	if comp != nil && comp.State == jit.Dropped {
		comp.Failure, comp.Finished = r.word("comment"), r.stamp()
	}
	return comp != nil
}

func (r *eventReader) readInstalled() bool {
	r.moveOn()
	comp := r.subject(jit.Installed)
	if comp != nil {
		comp.Finished, comp.CodeSize = r.stamp(), r.codeSize()
	}
	return comp != nil
}

// codeSize returns the size of an nmethod's instructions, which reach up to its next section that is not empty.
// A task's nmsize won't do: it counts the stubs too.
func (r *eventReader) codeSize() int {
	start := r.number("insts_offset")
	for _, next := range [...]string{"stub_offset", "oops_offset", "size"} {
		if end := r.number(next); start != jit.Unknown && end > start {
			return end - start
		}
	}
	return jit.Unknown
}

func (r *eventReader) readInvalidation() bool {
	comp := r.subject(jit.Installed)
	if comp != nil && comp.Invalidation == nil && !r.is("zombie", "1") {
		comp.Invalidation = &jit.Invalidation{Time: r.stamp(), Reason: r.word("reason"), At: r.pos()}
		r.run.breakages.tie(r.console.current.thread, comp, r.run.vm.Version)
	}
	return comp != nil
}

func (r *eventReader) readNotCompilable() bool {
	method := r.namedMethod()
	if method != nil {
		r.run.events.NotCompilable = append(r.run.events.NotCompilable, jit.NotCompilable{
			Time: r.stamp(), Method: method, Tier: r.number("level"), Reason: r.word("reason"), At: r.pos(),
			OSR: r.is("osr", "1") || string(r.tag.Name()) == "make_not_osr_compilable",
		})
	}
	return method != nil
}

func (r *eventReader) readFullCache() bool {
	sample := r.codeCache()
	sample.Full = true
	r.run.events.CodeCache = append(r.run.events.CodeCache, sample)
	return true
}

func (r *eventReader) readTrap() bool {
	if r.tag.Attr("thread") == nil {
		return true // planted, in an excerpt that starts within a task
	}
	comp := r.subject(jit.Installed)
	if comp == nil {
		return false
	}
	r.moveOn()
	comp.Traps = append(comp.Traps, jit.FiredTrap{
		Time: r.stamp(), Reason: r.trapReason(), Action: r.word("action"), Class: r.className("name"), At: r.pos(),
	})
	r.trapped, r.trapFrames = comp, r.trapFrames[:0]
	return true
}

func (r *eventReader) readTrapFrame() bool {
	if r.trapped == nil {
		return true
	}
	method := r.namedMethod()
	if method != nil {
		r.trapFrames = append(r.trapFrames, jit.Frame{Method: method, BCI: r.number("bci")})
	}
	return method != nil
}

// endTrap gives the open trap its frames.
func (r *eventReader) endTrap() {
	if comp := r.trapped; comp != nil {
		comp.Traps[len(comp.Traps)-1].Frames = r.frameSlab.clone(r.trapFrames)
		r.trapped = nil
	}
}

// closeTrap ends a trap whose frames are all there, so that the outermost is the compiled method.
func (r *eventReader) closeTrap() {
	if comp := r.trapped; comp != nil && comp.Method == nil && len(r.trapFrames) > 0 {
		comp.Method = r.trapFrames[len(r.trapFrames)-1].Method
	}
	r.endTrap()
}
