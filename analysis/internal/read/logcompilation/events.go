package logcompilation

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// eventReader reads all of a log that comes before its tasks, and gathers the runs of a file.
type eventReader struct {
	tagReader
	newConsole func() func(*scan.Line)
	runs       []Run

	run     *runBuilder // nil until one of LogCompilation's tags turns up
	console *console
	inTTY   bool
	cutLine bool // the file ends in the middle of a line of output

	field     func(*jvm.VM, string) // takes fieldText when the open element of the header ends
	fieldText []byte

	trapped    *jit.Compilation // whose last trap the <jvms> tags describe
	trapFrames []jit.Frame
	frameSlab  slab[jit.Frame]
}

func newEventReader(text *scan.Text, methods *methodTable, newConsole func() func(*scan.Line)) *eventReader {
	return &eventReader{tagReader: tagReader{text: text, names: newNames(methods)}, newConsole: newConsole}
}

// eventElement returns the reader of an element, which reports whether it understood, or nil for one to skip.
func eventElement(name []byte) func(*eventReader) bool {
	switch string(name) {
	case "writer":
		return (*eventReader).readWriter
	case "task_queued":
		return (*eventReader).readQueued
	case "task_dequeued":
		return (*eventReader).readDequeued
	case "nmethod":
		return (*eventReader).readInstalled
	case "make_not_entrant":
		return (*eventReader).readInvalidation
	case "make_unloaded":
		return (*eventReader).readUnloaded
	case "sweeper":
		return (*eventReader).readSweeper
	case "dependency_failed":
		return (*eventReader).readFailedDependency
	case "make_not_compilable", "make_not_osr_compilable":
		return (*eventReader).readNotCompilable
	case "code_cache_full":
		return (*eventReader).readFullCache
	case "uncommon_trap":
		return (*eventReader).readTrap
	case "jvms":
		return (*eventReader).readTrapFrame
	case "thread_logfile":
		return (*eventReader).readSideFile
	case "ideal", "print_nmethod", "opto_assembly":
		return (*eventReader).readWrapper
	}
	return nil
}

// readWrapper reads an element that says which compilation the output inside it is about.
func (r *eventReader) readWrapper() bool {
	if r.inTTY && r.tag.Kind() == scan.StartTag {
		r.console.enter(&scan.Element{Name: string(r.tag.Name()), CompileID: r.intAttr("compile_id"), Phase: r.textAttr("compile_phase")})
	}
	return true
}

// read reads from the start of a log or file, and returns the offset of the first task, or to.
func (r *eventReader) read(ctx context.Context, from, to int64) (int64, error) {
	lines := r.text.Lines(ctx, from, to)
	for lines.Scan() {
		line := lines.Line()
		if startsTask(line.Text) {
			return line.Offset, nil
		}
		r.readLine(line)
	}
	return to, lines.Err()
}

func (r *eventReader) readLine(line *scan.Line) {
	r.start(line)
	if startsLog(line.Text) {
		r.startRun()
		r.run.hasEvents = true
	}
	for r.tag.Next() {
		if text := r.tag.Text(); len(bytes.TrimSpace(text)) > 0 || len(text) > 0 && r.tag.Kind() != scan.EndTag {
			r.readText(text)
		}
		r.readTag()
	}
	if text := r.tag.Text(); len(text) > 0 || len(line.Text) == 0 {
		r.readText(text)
		if r.inTTY {
			r.console.lineBreak()
			r.cutLine = line.Last
		}
	}
	if r.run != nil {
		r.run.last = r.pos()
	}
}

func (r *eventReader) readText(text []byte) {
	switch {
	case r.inTTY:
		r.console.write(text, r.line.Offset)
	case r.field != nil:
		r.fieldText = append(scan.AppendUnescaped(r.fieldText, text), ' ')
	}
}

func (r *eventReader) readTag() {
	if r.inTTY && string(r.tag.Name()) != "writer" {
		r.console.applyBreak()
	}
	if r.tag.Kind() == scan.EndTag {
		r.readEndTag()
		return
	}
	read := eventElement(r.tag.Name())
	if read == nil {
		r.readStructure()
		return
	}
	// An excerpt has events without the <tty> around them.
	r.ensureRun()
	r.run.hasEvents, r.inTTY = true, !r.run.eventsEnded
	if broken := r.tag.Kind() == scan.BrokenTag; broken && !r.atCut() || !broken && !read(r) {
		r.addUnread(&r.run.unread)
	}
}

// readStructure reads the tags that divide a log into its sections.
func (r *eventReader) readStructure() {
	if r.tag.Kind() == scan.BrokenTag {
		return
	}
	if string(r.tag.Name()) == "start_compile_thread" {
		r.startThread(r.compilerThread())
	}
	if r.run == nil {
		return
	}
	switch string(r.tag.Name()) {
	case "hotspot_log":
		r.run.start = r.line.Offset
		r.run.vm.PID = r.tag.Attr("process").Int(0)
		if millis := r.tag.Attr("time_ms").Int(0); millis > 0 {
			r.run.vm.Start = time.UnixMilli(int64(millis))
		}
	case "tty":
		r.inTTY = true
	case "tty_done", "compilation_log":
		r.inTTY, r.run.eventsEnded = false, true
		r.run.vm.Uptime = max(r.run.vm.Uptime, r.stamp())
	case "destroy_vm":
		r.run.vmDestroyed = true
	case "hotspot_log_done":
		r.run.logEnded = true
	default:
		if !r.inTTY {
			r.field, r.fieldText = headerFields[string(r.tag.Name())], r.fieldText[:0]
		}
	}
}

func (r *eventReader) readEndTag() {
	r.endWholeTrap()
	switch {
	case r.inTTY:
		r.console.leave(r.tag.Name())
		if string(r.tag.Name()) == "tty" {
			r.inTTY, r.run.eventsEnded = false, true
		}
	case r.field != nil:
		r.field(&r.run.vm, strings.ToValidUTF8(strings.TrimSpace(string(r.fieldText)), "\uFFFD"))
		r.field = nil
	}
}

func (r *eventReader) startRun() {
	r.endRun(false)
	r.run = newRunBuilder()
	r.console = newConsoleJoiner(r.newConsole())
}

func (r *eventReader) ensureRun() {
	if r.run == nil {
		r.startRun()
	}
}

func (r *eventReader) endRun(interrupted bool) {
	if r.run == nil {
		return
	}
	r.endTrap()
	r.console.close(r.cutLine)
	r.runs = append(r.runs, r.run.finish(interrupted))
	r.run, r.field, r.inTTY = nil, nil, false
}

// finish returns the file's runs, given the error that stopped the reading, if any.
func (r *eventReader) finish(err error) []Run {
	r.endRun(err != nil)
	return r.runs
}

// startThread notes whose tasks come next. Where hs_c* files were joined, that can be another JVM's thread.
func (r *eventReader) startThread(thread *compilerThread) {
	if r.run == nil || r.run.vm.PID != 0 && thread.pid != 0 && thread.pid != r.run.vm.PID {
		r.startRun()
	}
	r.inTTY = false
	r.run.events.CodeCache = slices.Grow(r.run.events.CodeCache, max(0, len(r.run.compilations)-len(r.run.events.CodeCache)))
	r.run.thread, r.run.vm.PID = thread.name, cmp.Or(r.run.vm.PID, thread.pid)
	delete(r.run.sideFiles, thread.id)
}

// addChunk adds the next tasks of the file to the current run.
func (r *eventReader) addChunk(p *chunk) {
	if !p.last.Valid() {
		return
	}
	for _, entry := range p.entries {
		if entry.thread != nil {
			r.startThread(entry.thread)
			continue
		}
		r.ensureRun()
		r.run.unread.AddAll(entry.unread)
		if entry.task != nil {
			r.run.addTask(entry.task, entry.text)
			r.run.last = entry.task.At
		}
		if entry.codeCache.At.Valid() {
			r.run.events.CodeCache = append(r.run.events.CodeCache, entry.codeCache)
		}
	}
	r.ensureRun()
	r.run.last, r.run.inTask = p.last, r.run.inTask || p.cut
	r.run.logEnded = r.run.logEnded || p.logEnded
}
