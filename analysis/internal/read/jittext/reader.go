// Package jittext reads what HotSpot's compilers print as text: -XX:+PrintCompilation, -XX:+PrintInlining and
// -Xlog:jit+compilation,jit+inlining,deoptimization,dependencies.
//
// Lines become events. At the end the events are split into runs, each inlining line is given to a compilation,
// and each compilation's lines become a tree.
package jittext

import (
	"bytes"
	"slices"
	"time"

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
	file *source.File
	vocabulary
	// processes holds the events by pid, in order of appearance. Most files have one, with no pid.
	processes  []*process
	processOf  map[int]*process
	current    *process
	statements map[string]*statement
	threads    threads
	headers    []header
	receivers  []receiver
	traps      []trap
	notes      []note

	// failed is the dependency being described, and marking is set before the line that names its victim.
	failed  *jit.FailedDependency
	marking bool
	// quoting is set before the line with which a debug JVM describes a method's old code. It looks like a second
	// start of that compilation, and so like a new run.
	quoting bool

	// clock is the last time column, in milliseconds. The first shows whether that column is padded, or else by
	// what margin the whole log is indented.
	clock  int
	padded bool
	margin int
	// cut is the start of a C1 line that another thread has interrupted.
	cut piece

	unread  evidence
	cutLast source.Pos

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
		file: file, vocabulary: newVocabulary(), processOf: map[int]*process{}, statements: map[string]*statement{},
		threads: newThreads(), clock: jit.Unknown,
	}
}

// Line reads a line and reports whether it was the compilers'. It must be offered every line, in order.
func (r *Reader) Line(line *scan.Line) bool {
	quoted := r.quoting
	if r.quoting = string(line.Text) == " - compiled code: nmethod"; quoted {
		return true
	}
	switch string(line.Tags) {
	case "", "jit,compilation", "jit,inlining", "deoptimization":
	case "dependencies":
		return line.Last || r.readDependency(line)
	case "codecache":
		r.noticeFullCache(line)
		return false
	default:
		return false
	}
	if line.Last && r.cutOff(line) {
		r.cutLast = r.file.At(line.Offset)
		return true
	}
	text := line.Text
	if r.cut.open && !line.Decorated && r.resume(line) {
		return true
	}
	if call, ok := r.parseCall(text); ok && call.plain {
		r.emitCall(line, line.Offset, call)
		return true
	}
	if r.readDependency(line) || r.readNotCompilable(line) {
		return true
	}
	r.noticeFullCache(line)
	if contains(text, "::", 0) || contains(text, "(method)", 0) {
		return r.readNamed(line)
	}
	return r.readNameless(line)
}

// readNamed reads a line that names a method and may be made of several threads' writes.
func (r *Reader) readNamed(line *scan.Line) bool {
	if h, before, after, ok := findHeader(line.Text); ok {
		named := r.readMethod(&h, after)
		ahead, ours := r.readTime(&h, before)
		switch {
		case ours && named:
			r.interrupt(line, ahead)
			r.emitHeader(line, h)
			return true
		case ours && (h.timed || r.current != nil):
			r.damage(line, line.Offset)
			return true
		}
	}
	cutsIn := r.cut.open || startsCall(line.Text)
	if start, ok := findCall(line.Text, cutsIn); ok {
		if call, ok := r.parseCall(line.Text[start:]); ok {
			r.interrupt(line, line.Text[:start])
			r.emitCall(line, line.Offset, call)
			return true
		}
	}
	if call, ok := r.parseCall(line.Text); ok && !r.garbled(line, call) {
		r.emitCall(line, line.Offset, call)
		return true
	}
	return r.readNameless(line)
}

// readNameless reads the lines that name no method, and counts those that are ours but can't be read.
func (r *Reader) readNameless(line *scan.Line) bool {
	text := skipBlanks(line.Text)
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
	if r.resemblesOurs(line) {
		r.damage(line, line.Offset)
		return true
	}
	return false
}

// resemblesOurs reports whether a line that could not be read was most likely written by a compiler.
func (r *Reader) resemblesOurs(line *scan.Line) bool {
	text := line.Text
	switch {
	case scan.HasPrefix(line.Tags, "jit,inlining"), scan.HasPrefix(skipBlanks(text), profileArrow):
		return true
	case startsCall(text):
		return indentation(text) >= untieredColumn || bytes.Contains(text, []byte("::"))
	case r.current == nil || len(text) == 0 || text[0] != ' ':
		return false
	}
	// The tail of a line whose head is lost.
	_, known := r.messageOf[string(skipBlanks(text))]
	return known || bytes.Contains(text, []byte(" bytes)   ")) && !bytes.Contains(text, []byte("compilable"))
}

// cutOff reports whether the last line of a file, which lacks its line break, is ours and is incomplete.
func (r *Reader) cutOff(line *scan.Line) bool {
	text := line.Text
	if startsCall(text) {
		call, ok := r.parseCall(text)
		// Only JDK 8 leaves out the message, and it would have done so before.
		bare := ok && r.bare(call.statement) && r.current != nil && !r.sawBareCall()
		return !ok || bare || !call.plain && r.current != nil
	}
	if h, before, after, ok := findHeader(text); ok {
		if _, ours := r.readTime(&h, before); ours {
			return !r.readMethod(&h, after) || h.meaning == mentioned || h.meaning == starts && r.startedInLastRun(h)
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
		scan.HasPrefix(skipBlanks(text), "cid=") && !bytes.Contains(text, []byte(" pc="))
}

func (r *Reader) sawBareCall() bool {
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
	e.thread, e.logged = r.threads.index(line.Thread), line.Decorated
	p.events = append(withRoom(p.events, r.file, e.offset), e)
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

func (r *Reader) emitCall(line *scan.Line, offset int64, call inlining) {
	if r.cut.open && call.compiler() == jit.C1 {
		r.abandon(line)
	}
	for _, e := range call.events {
		e.offset, e.column, e.bci = offset, call.column, call.bci
		r.emitAt(line, e)
	}
}

func (r *Reader) emitHeader(line *scan.Line, h header) {
	if r.cut.open && h.meaning == starts && h.compiler == jit.C1 {
		r.abandon(line)
	}
	if !h.timed && line.Decorated {
		h.time = line.Uptime
	}
	r.emit(line, event{kind: headerLine, detail: int32(len(r.headers))})
	r.headers = append(withRoom(r.headers, r.file, line.Offset), h)
	if p := r.current; !line.Wall.IsZero() && line.Uptime >= 0 {
		start := line.Wall.Add(-line.Uptime)
		if n := len(p.starts); n == 0 || start.Sub(p.starts[n-1].start).Abs() > 50*time.Millisecond {
			p.starts = append(p.starts, startTime{len(p.events) - 1, start})
		}
	}
}

// damage records a line that is ours and could not be read.
func (r *Reader) damage(line *scan.Line, offset int64) {
	r.unread.add(r.file.At(offset))
	r.emitAt(line, event{kind: damagedLine, offset: offset})
}

// Runs returns the runs in order of appearance, or none if no line was the compilers'. Call it once, after the
// last line.
func (r *Reader) Runs() []Run {
	if r.cut.open {
		r.settle(&scan.Line{})
	}
	runs := r.assembleAll(r.split())
	if len(runs) > 0 && r.cutLast.Valid() {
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
