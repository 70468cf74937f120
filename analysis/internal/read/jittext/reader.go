// Package jittext reads what HotSpot's compilers print as text: -XX:+PrintCompilation, -XX:+PrintInlining and
// -Xlog:jit+compilation,jit+inlining,deoptimization,dependencies, and the traps of -XX:+TraceDeoptimization.
// Graal's lines among them are read apart from those (graal.go).
//
// The text doesn't say which compilation printed an inlining line, so reading has four steps:
//
//  1. Reader.Line turns each line into events (reader.go).
//  2. The events are split into JVM runs (split.go), whose headers become compilations (run.go).
//  3. Each inlining line is assigned to a compilation (assign.go).
//  4. Each compilation's lines are nested by their indentation (outline.go) and become calls (sites.go).
package jittext

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Run is what a file holds about one JVM.
type Run struct {
	// VM has a Version inferred from the wording, and PID and Start where -Xlog's decorators give them.
	VM      jvm.VM
	JIT     *jit.Log
	Notices []source.Notice
}

// Reader collects the compilers' lines of one file.
type Reader struct {
	file  *source.File
	clock *contract.Clock
	nameTable
	// processes holds the events by pid, in order of appearance. Most files have one, with no pid.
	processes []*process
	processOf map[int]*process
	current   *process
	callTexts map[string]*callText
	threads   threads
	headers   []header
	receivers []receiver
	traps     []trap
	deferred  []deferredLine
	// unknownBare holds the lines that would be bare calls if their messages were known.
	unknownBare scan.Evidence
	bareCalls   []bareCall
	topTier     topTier
	graal       map[int]*graalThread // by thread id
	sawTrace    bool

	// failed is the dependency being described, and afterMarked is set before the line that names the code.
	failed      *jit.FailedDependency
	afterMarked bool
	// skipNext is set before the line with which a debug JVM describes a method's old code. It looks like a second
	// start of that compilation, and so like a new run.
	skipNext bool

	// lastMillis is the last time column, in milliseconds. The first shows whether that column is padded, or else by
	// what margin the whole log is indented.
	lastMillis int
	padded     bool
	margin     int
	// partial is the start of a C1 line that another thread has interrupted.
	partial partialLine

	tracer          tracer
	aging           aging
	sawCodeCacheLog bool

	unread      scan.Evidence
	truncatedAt source.Pos

	scratch []byte
}

// process is the events of one pid.
type process struct {
	pid    int
	events []event
	// starts holds the JVM's start as the decorators of some events give it.
	starts []startTime
}

type startTime struct {
	event int
	start time.Time
}

// NewReader returns a reader for the lines of a file.
func NewReader(file *source.File) *Reader {
	return &Reader{
		file: file, clock: printCompilationClock, nameTable: newNameTable(), processOf: map[int]*process{}, callTexts: map[string]*callText{},
		threads: newThreads(), graal: map[int]*graalThread{}, lastMillis: jit.Unknown,
	}
}

// Line reads a line and reports whether it was the compilers'. It must be offered every line, in order.
func (r *Reader) Line(line *scan.Line) bool {
	quoted := r.skipNext
	if r.skipNext = string(line.Text) == " - compiled code: nmethod"; quoted {
		return true
	}
	switch string(line.Tags) {
	case "", "jit,compilation", "jit,inlining", "deoptimization":
	case "dependencies":
		return line.Last || r.readDependency(line)
	case "codecache":
		r.readFullCache(line)
		r.sawCodeCacheLog = true
		return r.readCodeCache(line)
	default:
		return false
	}
	if line.Last && r.isTruncated(line) {
		r.truncatedAt = r.file.At(line.Offset)
		return true
	}
	text := line.Text
	if r.readVectorReason(line) {
		return true
	}
	if r.partial.open && !line.Decorated && r.resumePartial(line) {
		return true
	}
	if call, ok := r.parseCall(text); ok && call.allKnown {
		r.emitCall(line, line.Offset, call)
		return true
	}
	if r.readGraal(line) || r.readTraced(line) || r.readDependency(line) || r.readNotCompilable(line) || r.readCodeCache(line) {
		return true
	}
	r.readFullCache(line)
	r.readHeading(line)
	if contains(text, "::", 0) || contains(text, "(method)", 0) {
		return r.readLineWithMethod(line)
	}
	return r.readLineWithoutMethod(line)
}

// readLineWithMethod reads a line that names a method and may be made of several threads' writes.
func (r *Reader) readLineWithMethod(line *scan.Line) bool {
	if h, before, after, ok := findHeader(line.Text); ok {
		named := r.readMethod(&h, after)
		ahead, ours := r.readTime(&h, before)
		switch {
		case ours && named:
			r.savePartial(line, ahead)
			r.emitHeader(line, h)
			return true
		case ours && (h.hasTimeColumn || r.current != nil):
			r.emitDamaged(line, line.Offset)
			return true
		}
	}
	cutsIn := r.partial.open || startsCall(line.Text)
	if start, ok := findCall(line.Text, cutsIn); ok {
		if call, ok := r.parseCall(line.Text[start:]); ok {
			r.savePartial(line, line.Text[:start])
			r.emitCall(line, line.Offset, call)
			return true
		}
	}
	if call, ok := r.parseCall(line.Text); ok && !r.garbled(line, call) {
		r.emitCall(line, line.Offset, call)
		return true
	}
	return r.readLineWithoutMethod(line) || r.readBareCall(line)
}

// readLineWithoutMethod reads the lines that name no method, and counts those that are a compiler's but can't be read.
func (r *Reader) readLineWithoutMethod(line *scan.Line) bool {
	text := scan.SkipSpaces(line.Text)
	if len(text) == 0 {
		return false
	}
	if detail, ok := r.parseProfile(text); ok {
		// The arrow stands one column to the right of its call's "@".
		r.emit(line, event{kind: profileLine, compiler: jit.C2, column: int32(len(line.Text) - len(text) - 1), detail: detail})
		return true
	}
	if scan.HasPrefix(text, "cid=") {
		return r.readTrap(line)
	}
	if h, ok := parseFinish(text); ok {
		r.emitHeader(line, h)
		return true
	}
	if r.looksLikeCompilerOutput(line) {
		r.emitDamaged(line, line.Offset)
		return true
	}
	return false
}

// looksLikeCompilerOutput reports whether a line that could not be read was most likely written by a compiler.
func (r *Reader) looksLikeCompilerOutput(line *scan.Line) bool {
	text := line.Text
	switch {
	case scan.HasPrefix(line.Tags, "jit,inlining"), scan.HasPrefix(scan.SkipSpaces(text), profileArrow):
		return true
	case startsCall(text):
		return indentation(text) >= untieredColumn || bytes.Contains(text, []byte("::"))
	case r.current == nil || len(text) == 0 || text[0] != ' ':
		return false
	}
	// The tail of a line whose head is lost.
	_, known := r.messageOf[string(scan.SkipSpaces(text))]
	return known || bytes.Contains(text, []byte(" bytes)   ")) && !bytes.Contains(text, []byte("compilable"))
}

// isTruncated reports whether the last line of a file, which lacks its line break, is a compiler's and is incomplete.
func (r *Reader) isTruncated(line *scan.Line) bool {
	text := line.Text
	if startsCall(text) {
		call, ok := r.parseCall(text)
		// Only JDK 8 leaves out the message, and it would have done so before.
		bare := ok && r.lacksMessage(call.callText) && r.current != nil && !r.sawCallWithoutMessage()
		return !ok || bare || !call.allKnown && r.current != nil
	}
	if h, before, after, ok := findHeader(text); ok {
		if _, ours := r.readTime(&h, before); ours {
			return !r.readMethod(&h, after) || h.kind == headerOther || h.kind == headerStart && r.startedInLastRun(h)
		}
	}
	if r.current == nil {
		return false
	}
	if _, ok := parseFinish(text); ok {
		return false
	}
	stub := bytes.Trim(text, " 0123456789%s!bnm@")
	return len(stub) == 0 && bytes.Contains(text, []byte("  ")) ||
		scan.HasPrefix(scan.SkipSpaces(text), "cid=") && !bytes.Contains(text, []byte(" pc="))
}

func (r *Reader) sawCallWithoutMessage() bool {
	return slices.ContainsFunc(r.current.events, func(e event) bool { return e.kind == callLine && r.messages[e.detail].text == "" })
}

func (r *Reader) emit(line *scan.Line, e event) {
	e.offset = line.Offset
	r.emitAt(line, e)
}

func (r *Reader) emitAt(line *scan.Line, e event) {
	if r.current == nil || line.PID != 0 && line.PID != r.current.pid {
		r.switchTo(line.PID)
	}
	p := r.current
	e.thread, e.fromXlog = r.threads.index(line.Thread), line.Decorated
	p.events = append(growForFile(p.events, r.file, e.offset), e)
}

func (r *Reader) switchTo(pid int) {
	if r.current != nil && r.current.pid == 0 {
		r.current.pid, r.processOf[pid] = pid, r.current
	}
	if r.processOf[pid] == nil {
		r.processOf[pid] = &process{pid: pid}
		r.processes = append(r.processes, r.processOf[pid])
	}
	r.current = r.processOf[pid]
}

func (r *Reader) emitCall(line *scan.Line, offset int64, call parsedCall) {
	if r.partial.open && call.compiler() == jit.C1 {
		r.abandonPartial(line)
	}
	for _, e := range call.events {
		e.offset, e.column, e.bci = offset, call.column, call.bci
		r.emitAt(line, e)
	}
}

func (r *Reader) emitHeader(line *scan.Line, h header) {
	if r.partial.open && h.kind == headerStart && h.compiler == jit.C1 {
		r.abandonPartial(line)
	}
	if top := &r.topTier; top.isJVMCI && h.compiler == jit.C2 && !h.namesCompiler {
		h.compiler, top.applied = jit.JVMCI, cmp.Or(top.applied, top.at)
	}
	if !h.hasTimeColumn && line.Decorated {
		h.time = line.Uptime
	}
	r.emit(line, event{kind: headerLine, detail: int32(len(r.headers))})
	r.headers = append(growForFile(r.headers, r.file, line.Offset), h)
	if p := r.current; !line.Wall.IsZero() && line.Uptime >= 0 {
		start := line.Wall.Add(-line.Uptime)
		if n := len(p.starts); n == 0 || start.Sub(p.starts[n-1].start).Abs() > 50*time.Millisecond {
			p.starts = append(p.starts, startTime{len(p.events) - 1, start})
		}
	}
}

// emitDamaged records a line that is a compiler's and could not be read.
func (r *Reader) emitDamaged(line *scan.Line, offset int64) {
	r.unread.Add(r.file.At(offset))
	r.emitAt(line, event{kind: damagedLine, offset: offset})
}

// Runs returns the runs in order of appearance, or none if no line was the compilers'. Call it once, after the
// last line.
func (r *Reader) Runs() []Run {
	if r.partial.open {
		r.flushPartial(&scan.Line{})
	}
	for _, thread := range r.graal {
		r.endTrace(thread)
	}
	runs := r.addBareCalls(r.buildRuns(r.splitRuns()))
	if len(runs) > 0 && r.truncatedAt.Valid() {
		runs[len(runs)-1].JIT.Declared.End = jit.Cut
	}
	if notices := r.notices(); len(notices) > 0 {
		if len(runs) == 0 {
			runs = []Run{{JIT: &jit.Log{}}}
		}
		last := &runs[len(runs)-1]
		last.Notices = append(last.Notices, notices...)
	}
	return runs
}

// startOf returns the start of the JVM that wrote a range of the events, or zero.
func (p *process) startOf(from, to int) time.Time {
	i, _ := slices.BinarySearchFunc(p.starts, from, func(s startTime, from int) int { return s.event - from })
	if i == len(p.starts) || p.starts[i].event >= to {
		return time.Time{}
	}
	return p.starts[i].start
}
