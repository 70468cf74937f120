package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// addOrphanLines makes compilations without an id or method of the lines that follow no header.
func (rb *runBuilder) addOrphanLines(lines []int32) {
	lines = lines[max(0, slices.IndexFunc(lines, func(at int32) bool { return rb.events[at].kind == callLine })):]
	if len(lines) == 0 || rb.events[lines[0]].kind != callLine {
		return
	}
	column := rb.outermostColumn(lines)
	if !rb.holdsSeveralTrees(lines, column) {
		rb.addNameless(lines, column, "")
		return
	}
	var top *event
	from := 0
	for i, at := range lines {
		if e := &rb.events[at]; e.kind == callLine && e.column <= column+1 {
			if top != nil && (e.bci < top.bci || e.bci == top.bci && e.compiler != jit.C2 || compilersDiffer(e.compiler, top.compiler)) {
				rb.addNameless(lines[from:i], column, noHeaders)
				from = i
			}
			top = e
		}
	}
	rb.addNameless(lines[from:], column, noHeaders)
}

func compilersDiffer(a, b jit.Compiler) bool {
	return a != b && a != jit.NoCompiler && b != jit.NoCompiler
}

// outermostColumn returns the column of the outermost calls. A selection often starts at the first "@", which leaves
// the first line alone without its indentation.
func (rb *runBuilder) outermostColumn(lines []int32) int32 {
	first := &rb.events[lines[0]]
	if len(lines) == 1 {
		return first.column
	}
	column := rb.events[lines[1]].column
	for _, at := range lines[2:] {
		column = min(column, rb.events[at].column)
	}
	if first.column == 0 && column >= untieredColumn {
		first.column = rb.events[lines[1]].column
		if first.column > column || first.column > tieredColumn && rb.messages[first.detail].Verdict == jit.Accepted {
			first.column -= 2
		}
	}
	return min(column, first.column)
}

// holdsSeveralTrees reports whether lines can't be one tree, because their outermost calls come from both compilers
// or return to an earlier call site.
func (rb *runBuilder) holdsSeveralTrees(lines []int32, column int32) bool {
	seen := map[int32]bool{}
	var top *event
	compiler := jit.NoCompiler
	for _, at := range lines {
		e := &rb.events[at]
		if e.kind != callLine || e.column > column+1 {
			continue
		}
		if compilersDiffer(e.compiler, compiler) || seen[e.bci] && (top.bci != e.bci || e.compiler == jit.C1) {
			return true
		}
		top, seen[e.bci], compiler = e, true, max(compiler, e.compiler)
	}
	return false
}

func (rb *runBuilder) addNameless(lines []int32, column int32, uncertain string) {
	t := &task{Compilation: jit.NewCompilation(jit.Unknown), lines: lines, rootColumn: column, uncertain: uncertain}
	t.At = rb.file.At(rb.events[lines[0]].offset)
	var votes [jit.C2 + 1]int
	for _, at := range lines {
		votes[rb.events[at].compiler]++
	}
	if votes[jit.C2] > votes[jit.C1] {
		t.Compiler = jit.C2
	} else if votes[jit.C1] > votes[jit.C2] {
		t.Compiler = jit.C1
	}
	rb.tasks = append(rb.tasks, t)
	rb.log.Compilations = append(rb.log.Compilations, t.Compilation)
}
