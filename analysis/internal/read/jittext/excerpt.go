package jittext

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/jit"
)

// adopt makes nameless compilations of lines that no header owns.
func (n *run) adopt(lines []int32) {
	lines = lines[max(0, slices.IndexFunc(lines, func(at int32) bool { return n.events[at].kind == callLine })):]
	if len(lines) == 0 || n.events[lines[0]].kind != callLine {
		return
	}
	column := n.leftmost(lines)
	if !n.holdsSeveral(lines, column) {
		n.addNameless(lines, column, "")
		return
	}
	var top *event
	from := 0
	for i, at := range lines {
		if e := &n.events[at]; e.kind == callLine && e.column <= column+1 {
			if top != nil && (e.bci < top.bci || e.bci == top.bci && e.compiler != jit.C2 || differ(e.compiler, top.compiler)) {
				n.addNameless(lines[from:i], column, noHeaders)
				from = i
			}
			top = e
		}
	}
	n.addNameless(lines[from:], column, noHeaders)
}

func differ(a, b jit.Compiler) bool { return a != b && a != jit.NoCompiler && b != jit.NoCompiler }

// leftmost returns the column of the outermost calls. A selection often starts at the first "@", which leaves
// the first line alone without its indentation.
func (n *run) leftmost(lines []int32) int32 {
	first := &n.events[lines[0]]
	if len(lines) == 1 {
		return first.column
	}
	column := n.events[lines[1]].column
	for _, at := range lines[2:] {
		column = min(column, n.events[at].column)
	}
	if first.column == 0 && column >= untieredColumn {
		first.column = n.events[lines[1]].column
		if first.column > column || first.column > tieredColumn && n.messages[first.detail].Verdict == jit.Accepted {
			first.column -= 2
		}
	}
	return min(column, first.column)
}

// holdsSeveral reports whether lines can't be one tree: its outermost calls are from one compiler, and it doesn't
// come back to a call site.
func (n *run) holdsSeveral(lines []int32, column int32) bool {
	seen := map[int32]bool{}
	var top *event
	compiler := jit.NoCompiler
	for _, at := range lines {
		e := &n.events[at]
		if e.kind != callLine || e.column > column+1 {
			continue
		}
		if differ(e.compiler, compiler) || seen[e.bci] && (top.bci != e.bci || e.compiler == jit.C1) {
			return true
		}
		top, seen[e.bci], compiler = e, true, max(compiler, e.compiler)
	}
	return false
}

func (n *run) addNameless(lines []int32, column int32, uncertain string) {
	t := &task{Compilation: jit.NewCompilation(jit.Unknown), lines: lines, column: column, uncertain: uncertain}
	t.At = n.file.At(n.events[lines[0]].offset)
	var votes [jit.C2 + 1]int
	for _, at := range lines {
		votes[n.events[at].compiler]++
	}
	if votes[jit.C2] > votes[jit.C1] {
		t.Compiler = jit.C2
	} else if votes[jit.C1] > votes[jit.C2] {
		t.Compiler = jit.C1
	}
	n.tasks = append(n.tasks, t)
	n.log.Compilations = append(n.log.Compilations, t.Compilation)
}
