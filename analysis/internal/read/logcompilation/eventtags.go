package logcompilation

import (
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/analysis/jit"
)

func (r *eventReader) readWriter() bool {
	thread := r.intAttr("thread")
	r.console.switchTo(max(thread, 0))
	return thread != jit.Unknown
}

func (r *eventReader) readSideFile() bool {
	path := r.textAttr("filename")
	if path != "" {
		r.run.sideFiles[r.intAttr("thread")] = path[strings.LastIndexAny(path, `/\`)+1:]
	}
	return path != ""
}

// eventCompilation returns the compilation that the current event names, with its State raised to at least state, or
// nil if it names none.
func (r *eventReader) eventCompilation(state jit.State) *jit.Compilation {
	r.endTrap()
	id := r.intAttr("compile_id")
	if id == jit.Unknown {
		return nil
	}
	comp := r.run.compilation(id, r.pos())
	r.fillCompilation(comp)
	comp.State = max(comp.State, state)
	return comp
}

// closeBatch ends the batch of failed dependencies of the thread that wrote the current event.
func (r *eventReader) closeBatch() {
	r.run.matcher.closeBatch(r.console.current.thread)
	r.run.flushes.progress++
}

func (r *eventReader) readQueued() bool {
	r.closeBatch()
	comp := r.eventCompilation(jit.Waiting)
	if comp != nil {
		comp.Queued = r.stamp()
	}
	return comp != nil
}

func (r *eventReader) readDequeued() bool {
	comp := r.eventCompilation(jit.Dropped)
	if comp != nil && comp.State == jit.Dropped {
		comp.Failure, comp.Finished = r.textAttr("comment"), r.stamp()
	}
	return comp != nil
}

func (r *eventReader) readInstalled() bool {
	r.closeBatch()
	comp := r.eventCompilation(jit.Installed)
	if comp != nil {
		comp.Finished, comp.CodeSize = r.stamp(), r.codeSize()
		comp.Address, _ = strconv.ParseUint(string(r.tag.Attr("address")), 0, 64)
		r.run.flushes.installed[r.console.current.thread] = comp.Method
		if comp.Compiler == jit.JVMCI && comp.Method != nil {
			r.console.installed(comp, r.line.Offset)
		}
	}
	return comp != nil
}

// codeSize returns the size of an nmethod's instructions, which reach up to its next section that is not empty.
// A task's nmsize won't do: it counts the stubs too.
func (r *eventReader) codeSize() int {
	start := r.intAttr("insts_offset")
	for _, next := range [...]string{"stub_offset", "oops_offset", "size"} {
		if end := r.intAttr(next); start != jit.Unknown && end > start {
			return end - start
		}
	}
	return jit.Unknown
}

func (r *eventReader) readInvalidation() bool {
	comp := r.eventCompilation(jit.Installed)
	if comp == nil || r.attrIs("zombie", "1") {
		return comp != nil
	}
	if comp.Invalidation == nil {
		comp.Invalidation = &jit.Invalidation{Time: r.stamp(), Reason: r.textAttr("reason"), At: r.pos()}
		r.run.matcher.match(r.console.current.thread, comp, r.run.vm.Version)
	}
	r.noteEnd(comp)
	return true
}

func (r *eventReader) readNotCompilable() bool {
	method := r.namedMethod()
	if method != nil {
		r.run.events.NotCompilable = append(r.run.events.NotCompilable, jit.NotCompilable{
			Time: r.stamp(), Method: method, Tier: r.intAttr("level"), Reason: r.textAttr("reason"), At: r.pos(),
			OSR: r.attrIs("osr", "1") || string(r.tag.Name()) == "make_not_osr_compilable",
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
	comp := r.eventCompilation(jit.Installed)
	if comp == nil {
		return false
	}
	r.closeBatch()
	comp.Traps = append(comp.Traps, jit.FiredTrap{
		Time: r.stamp(), Reason: r.trapReason(), Action: r.textAttr("action"), Class: r.className("name"), At: r.pos(),
		DebugID: r.tag.Attr("debug_id").Int(0),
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
		r.trapFrames = append(r.trapFrames, jit.Frame{Method: method, BCI: r.intAttr("bci")})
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

// endWholeTrap ends a trap at its end tag. All its frames are there then, so the outermost names the compiled
// method.
func (r *eventReader) endWholeTrap() {
	if comp := r.trapped; comp != nil && comp.Method == nil && len(r.trapFrames) > 0 {
		comp.Method = r.trapFrames[len(r.trapFrames)-1].Method
	}
	r.endTrap()
}
