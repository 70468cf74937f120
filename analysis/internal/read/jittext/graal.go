package jittext

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// Graal prints two things about inlining. With PrintInlining, a line for each callee that it weighs, in an order that
// gives no tree. With TraceInlining, a tree once that is over, which has no compile id.

var (
	graalPrinted = regexp.MustCompile(`^@ (-?\d{1,9})  (\S.*?\([^()]*\)):\S+ \((\d{1,9}) bytes\)   (not inlining )?(.*)`)
	traceHeading = regexp.MustCompile(`compilation of (\S.*\([^()]*\)): *$`)
	// A decision on a line of its own comes after characters that draw a branch, in whatever encoding.
	traceLineStart = regexp.MustCompile(`^(?:  +at .*\[bci: |     +[^ <]*<\w+> )`)
)

// graalThread is what one thread has printed for its latest compilation. Without thread ids, all threads are one.
type graalThread struct {
	printed []printedCall
	trace   *trace
}

// printedCall is a line of Graal's PrintInlining. Its callee is written "a.B.c(int, String)".
type printedCall struct {
	callee, message string
	bci, size       int32
	refused         bool
	offset          int64
}

// trace is one tree of TraceInlining.
type trace struct {
	root   *jvm.Method
	offset int64
	// lines and printed are dropped once they have become the tree.
	lines   []traceLine
	printed []printedCall
	// ended is set by the blank line after a tree.
	ended, damaged bool
	tree           *jit.Tree
	// id is that of the code which the same thread installed next, or Unknown.
	id int32
}

type traceLine struct {
	text   []byte
	offset int64
}

// readGraal reads a line if it is Graal's.
func (r *Reader) readGraal(line *scan.Line) bool {
	text := line.Text
	switch {
	case line.Within != nil && line.Within.Name == scan.InstalledByJVMCI:
		r.readGraalInstall(line)
		return true
	case contains(text, "):", 0) && (r.readTraceHeading(line) || r.readGraalCall(line)):
		return true
	case len(r.graal) == 0:
		return false
	}
	t := r.graalThread(line).trace
	if t == nil {
		return false
	}
	last := len(t.lines) - 1
	switch starts := traceLineStart.Match(text); {
	case len(text) == 0:
		t.ended = true
		return false
	case line.Thread == 0 && (!starts || contains(text, "::", 0)):
		// Where HotSpot shares a line with the trace, its part may still be read.
		t.damaged = t.damaged || contains(text, "[bci: ", 0) || contains(text, "Phase> ", 0)
		return false
	case !t.ended && !starts && last >= 0 && scan.Spaces(text) < 2 && len(t.lines[last].text) < maxPartialLine:
		// A long tree is written in pieces, and LogCompilation breaks the line where another thread comes between two.
		t.lines[last].text = append(t.lines[last].text, text...)
	case starts || !t.ended:
		t.lines, t.ended = append(t.lines, traceLine{slices.Clone(text), line.Offset}), false
	default:
		return false
	}
	return true
}

func (r *Reader) graalThread(line *scan.Line) *graalThread {
	if r.graal[line.Thread] == nil {
		r.graal[line.Thread] = new(graalThread)
	}
	return r.graal[line.Thread]
}

func (r *Reader) readGraalCall(line *scan.Line) bool {
	at := lastBCI(line.Text)
	match := graalPrinted.FindSubmatch(line.Text[max(at, 0):])
	if match == nil || contains(match[0], "::", 0) {
		return false
	}
	if len(bytes.Trim(line.Text[:at], " sn")) > 0 {
		start, _ := findCall(line.Text, true)
		r.savePartial(line, line.Text[:start])
	}
	thread := r.graalThread(line)
	if len(thread.printed) == 0 {
		r.emitDeferred(line, func(rb *runBuilder, _ int32) { rb.graalPrinted = true })
	}
	if len(thread.printed) == maxPrintedCalls { // without TraceInlining, nothing else ends a compilation
		thread.printed = thread.printed[:0]
	}
	bci, size := scan.Value(match[1]).Int(0), scan.Value(match[3]).Int(0)
	thread.printed = append(thread.printed, printedCall{string(match[2]), string(trimEnd(match[5])), int32(bci), int32(size), match[4] != nil, line.Offset})
	return true
}

const maxPrintedCalls = 20_000

func (r *Reader) readTraceHeading(line *scan.Line) bool {
	match := traceHeading.FindSubmatchIndex(line.Text)
	if match == nil {
		return false
	}
	ahead, root := line.Text[:match[0]], r.graalMethod(string(line.Text[match[2]:match[3]]))
	if root == nil || len(ahead) > 0 && scan.Spaces(ahead) < c1FirstWrite {
		return false
	}
	r.savePartial(line, ahead)
	thread := r.graalThread(line)
	r.endTrace(thread)
	t := &trace{root: root, offset: line.Offset, printed: thread.printed, id: jit.Unknown}
	*thread = graalThread{trace: t}
	r.emitDeferred(line, func(rb *runBuilder, at int32) { rb.placeTrace(t, at) })
	return true
}

// readGraalInstall gives a thread's tree the id of the code that it has installed, unless that compilation failed and
// this is another.
func (r *Reader) readGraalInstall(line *scan.Line) {
	thread, id := r.graalThread(line), int32(line.Within.CompileID)
	if t, m := thread.trace, r.method(line.Text); t == nil {
		r.emitDeferred(line, func(rb *runBuilder, at int32) {
			if rb.sawTrace { // Graal prints nothing for a method without calls
				rb.task(id, at).Tree = new(jit.Tree)
			}
		})
	} else if m != nil && m.SameAcrossLogs(*t.root) {
		t.id, t.ended = id, true
	}
	r.endTrace(thread)
	*thread = graalThread{}
}

func (r *Reader) endTrace(thread *graalThread) {
	if t := thread.trace; t != nil {
		t.tree, r.sawTrace = r.traceTree(t), true
		t.lines, t.printed, thread.trace = nil, nil, nil
	}
}

const doubtfulTrace = "Graal's tree has no compile id, and more than one compilation of this name had started. " +
	"With -XX:+LogCompilation it is sure."

// placeTrace gives a tree to its compilation: by id, or else to the last one of its method that has started.
func (rb *runBuilder) placeTrace(t *trace, at int32) {
	var owners []*task
	if t.id != jit.Unknown {
		owners = append(owners, rb.task(t.id, at))
	}
	// So many later tasks don't start during one compilation.
	const reach = 20_000
	for i := len(rb.tasks) - 1; t.id == jit.Unknown && i >= max(0, len(rb.tasks)-reach); i-- {
		c := rb.tasks[i]
		if c.Optimized() && c.Tree == nil && c.closedAt == 0 && c.Invalidation == nil && c.Method != nil && c.Method.SameAcrossLogs(*t.root) {
			owners = append(owners, c)
		}
	}
	if len(owners) == 0 {
		c := jit.NewCompilation(jit.Unknown)
		c.Method, c.Compiler, c.Tier, c.Tree, c.At = t.root, jit.JVMCI, jit.TopTier, t.tree, rb.file.At(t.offset)
		rb.log.Compilations = append(rb.log.Compilations, c)
		return
	}
	if len(owners) > 1 && t.tree.Uncertain == "" {
		t.tree.Uncertain = doubtfulTrace
	}
	owners[0].Tree, rb.graalPrinted = t.tree, true
}

// noteGraal takes tier 4 for Graal's in a run in which Graal has printed. With Truffle, C2 can be at work beside it.
func (rb *runBuilder) noteGraal() {
	if !rb.graalPrinted || slices.ContainsFunc(rb.events, func(e event) bool { return e.kind == callLine && e.compiler == jit.C2 }) {
		return
	}
	for _, t := range rb.allTasks {
		if t.Compiler == jit.C2 {
			t.Compiler = jit.JVMCI
		}
	}
}
