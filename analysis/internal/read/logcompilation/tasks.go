package logcompilation

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// chunk is the tasks in a range of the file, read without knowing what came before.
type chunk struct {
	entries  []*chunkEntry
	logEnded bool
	cut      bool       // the chunk ends within a tag
	last     source.Pos // the last line
	next     int64      // the end of the chunk, or the start of another log within it
	err      error
}

// chunkEntry is either a task or the start of a thread's tasks.
type chunkEntry struct {
	thread    *compilerThread
	task      *jit.Compilation
	text      taskRange
	codeCache jit.CodeCacheSample // as the task left it
	unread    scan.Evidence
}

// taskReader reads the tasks of compiler threads.
type taskReader struct {
	tagReader
	chunk *chunk
	// quiet is the text for reading a task again, which is no progress of the load.
	quiet *scan.Text

	// The task being read, if any, and the meaning that it has given to ids.
	task   *jit.Compilation
	cache  jit.CodeCacheSample
	unread scan.Evidence
	ids    definitions
	tree   treeBuilder

	signature []*javaType
	// failure is the lines so far of a <failure> whose reason has several.
	failure []byte
}

// callee is a method with its bytes of bytecode.
type callee struct {
	method *jvm.Method
	size   int32
	codeID int32 // of the C2 code that it has, or 0
}

func newTaskReader(text *scan.Text, methods *methodTable) *taskReader {
	return &taskReader{tagReader: tagReader{text: text, names: newNames(methods)}, quiet: text.Quiet()}
}

// taskElement returns the reader of an element within a task, which reports whether it understood, or nil for one
// to skip. A broken tag reaches its reader too, with no attributes, since its place in the tree still counts.
func taskElement(name []byte) func(*taskReader) bool {
	switch string(name) {
	case "type":
		return (*taskReader).readType
	case "klass":
		return (*taskReader).readClass
	case "method":
		return (*taskReader).readMethod
	case "parse":
		return (*taskReader).readParse
	case "bc":
		return (*taskReader).readBytecode
	case "call":
		return (*taskReader).readCall
	case "dependency":
		return (*taskReader).readDependency
	case "inline_success":
		return (*taskReader).readSuccess
	case "inline_fail":
		return (*taskReader).readRefusal
	case "intrinsic":
		return (*taskReader).readIntrinsic
	case "direct_call":
		return (*taskReader).readDirectCall
	case "virtual_call":
		return (*taskReader).readVirtualCall
	case "predicted_call":
		return (*taskReader).readGuard
	case "late_inline":
		return (*taskReader).readLateInline
	case "jvms":
		return (*taskReader).readFrame
	case "inline_level_discount":
		return (*taskReader).readDiscount
	case "eliminate_allocation", "eliminate_boxing", "eliminate_lock":
		return (*taskReader).readElimination
	case "connectionGraph_bailout":
		return (*taskReader).readEscapeBailout
	case "failure":
		return (*taskReader).readFailure
	case "code_cache":
		return (*taskReader).readCodeCache
	case "task_done":
		return (*taskReader).readDone
	}
	return nil
}

// read reads the tasks in [from, to), and stops early at the start of another log.
func (r *taskReader) read(ctx context.Context, from, to int64) *chunk {
	p := &chunk{next: to}
	r.chunk, r.failure = p, nil
	lines := r.text.Lines(ctx, from, to)
	for p.err == nil && lines.Scan() {
		line := lines.Line()
		if r.line = line; r.task != nil && r.failure == nil {
			if read, understood := r.readCommon(line.Text); read {
				if !understood {
					r.addUnread(&r.unread)
				}
				p.last = r.pos()
				continue
			}
		}
		if startsLog(line.Text) {
			p.next = line.Offset
			break
		}
		r.start(line)
		if r.failure != nil || scan.HasPrefix(line.Text, "<failure reason='") {
			r.joinFailure()
		}
		for p.err == nil && r.tag.Next() {
			r.readTag()
		}
		p.last = r.pos()
	}
	r.endTask()
	if p.err == nil {
		p.err = lines.Err()
	}
	return p
}

// joinFailure holds back the lines of a JVMCI compiler's reason, and makes the last one stand for the whole tag.
func (r *taskReader) joinFailure() {
	const longest = 4096
	text := r.line.Text
	if r.failure != nil && bytes.HasPrefix(text, []byte("<")) { // a reason has it escaped
		r.failure = nil
		r.addUnread(&r.unread)
	}
	switch ends := bytes.HasSuffix(text, []byte("'/>")); {
	case r.failure == nil && (ends || !scan.HasPrefix(text, "<failure reason='") || r.atCut() || bytes.Contains(text, []byte(">"))):
		return
	case r.failure == nil:
		r.failure = bytes.Clone(text)
	case ends:
		r.tag.Reset(slices.Concat(r.failure, []byte("; "), bytes.TrimSpace(text)))
		r.failure = nil
		return
	case len(r.failure) < longest:
		r.failure = slices.Concat(r.failure, []byte("; "), bytes.TrimSpace(text))
	}
	r.tag.Reset(nil)
}

func (r *taskReader) readTag() {
	read := taskElement(r.tag.Name())
	switch {
	case r.atCut() && r.tag.Kind() == scan.BrokenTag:
		r.chunk.cut = true
	case read == nil:
		r.readStructure()
	case r.task == nil:
	case r.tag.Kind() == scan.EndTag:
		r.readEndTag()
	case !read(r) || r.tag.Kind() == scan.BrokenTag:
		r.addUnread(&r.unread)
	}
}

// readStructure reads the tags around tasks.
func (r *taskReader) readStructure() {
	switch string(r.tag.Name()) {
	case "task":
		r.endTask()
		if r.tag.Kind() != scan.EndTag {
			r.startTask()
		}
	case "start_compile_thread":
		r.endTask()
		r.chunk.entries = append(r.chunk.entries, &chunkEntry{thread: r.compilerThread()})
	case "hotspot_log_done":
		r.chunk.logEnded = true
	}
}

func (r *taskReader) readEndTag() {
	switch string(r.tag.Name()) {
	case "parse":
		r.tree.leave()
	case "eliminate_allocation", "eliminate_boxing", "eliminate_lock":
		r.tree.inElimination = false
	case "late_inline":
		if !r.tree.endLateInline() {
			r.addUnread(&r.unread)
		}
	}
}

func (r *taskReader) startTask() {
	id := r.intAttr("compile_id")
	if id == jit.Unknown {
		r.addUnread(&r.unread)
		r.addEntry()
		return
	}
	r.task = jit.NewCompilation(id)
	r.task.State, r.task.Started, r.task.At = jit.Unfinished, r.stamp(), r.pos()
	r.fillCompilation(r.task)
	r.ids.reset()
	r.tree.reset()
	r.tree.escapeBailout = ""
}

func (r *taskReader) endTask() {
	if r.task == nil {
		return
	}
	if root := r.tree.root; root != nil {
		// Unlike the task's own attribute, the definition shows where a class name with spaces ends.
		r.task.Method, r.task.Tree = root.method, r.tree.build()
	}
	if r.task.State == jit.Unfinished {
		r.task.Failure = ""
	}
	r.addEntry()
}

func (r *taskReader) addEntry() {
	e := &chunkEntry{task: r.task, codeCache: r.cache, unread: r.unread}
	if task := r.task; task != nil {
		e.text = taskRange{r.quiet, task.At.Offset, max(task.At.Offset, r.chunk.last.Offset) + 1}
		task.Annotations, e.codeCache.Time = e.text.annotations, max(task.Started, task.Finished)
	}
	r.chunk.entries = append(r.chunk.entries, e)
	r.task, r.cache, r.unread = nil, jit.CodeCacheSample{}, scan.Evidence{}
}

func (r *taskReader) readCodeCache() bool {
	if sample := r.codeCache(); sample.Free != jit.Unknown {
		r.cache = sample
	}
	return true
}

func (r *taskReader) readFailure() bool {
	r.task.Failure = r.textAttr("reason")
	r.tree.attemptFailed = true
	if r.task.Failure == "retry without escape analysis" {
		r.tree.escapeBailout = cmp.Or(r.tree.escapeBailout, r.task.Failure)
	}
	return r.task.Failure != ""
}

func (r *taskReader) readDone() bool {
	switch success := r.intAttr("success"); {
	case success == jit.Unknown:
		return false
	case success != 0:
		r.task.State, r.task.StateInferred, r.task.Failure = jit.Installed, true, ""
	case r.task.Failure == "stale task":
		r.task.State = jit.Dropped
	default:
		r.task.State = jit.Failed
	}
	r.task.Finished = r.stamp()
	return true
}

func (r *taskReader) readParse() bool { return r.enterBody(r.intAttr("method")) }

func (r *taskReader) enterBody(method int) bool {
	understood := r.tree.enter(r.ids.get(method).callee)
	if r.tree.depth() > MaxNesting {
		r.chunk.err = fmt.Errorf("line %d: %w", r.pos().Line(), ErrTooDeep)
		r.tree.reset()
	}
	return understood
}
