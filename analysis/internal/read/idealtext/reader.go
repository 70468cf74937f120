// Package idealtext reads the ideal graphs that C2 prints as text: PrintIdeal, PrintIdealPhase, dump_bfs and any
// pasted lines of them.
//
// A Reader only notes where each listing lies and how big it is. A graph is parsed when its phase is loaded.
package idealtext

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Reader finds the graphs in the lines of one file.
type Reader struct {
	text     *scan.Text
	listings []*listing
	// open holds the listing that each thread is printing. Outside a LogCompilation file there is one thread.
	open map[int]*listingCounter
	// latest is the listing that the last claimed line went to.
	latest *listing
	node   nodeLine

	unread, stray scan.Evidence
}

// NewReader returns a reader for the lines of a file.
func NewReader(text *scan.Text) *Reader {
	return &Reader{text: text.Quiet(), open: map[int]*listingCounter{}}
}

// Take reads a line and reports whether it was part of a graph. Lines must come in order.
func (r *Reader) Take(line *scan.Line) bool {
	if len(line.Tags) > 0 {
		return false
	}
	switch r.node.parse(line.Text) {
	case whole:
		r.readNode(line)
		return true
	case damaged:
		if r.openFor(line) == nil {
			return false
		}
		r.unread.Add(r.text.File.At(line.Offset))
		return true
	default:
		return r.readHeading(line)
	}
}

// readHeading reads the lines that start a listing or a block.
func (r *Reader) readHeading(line *scan.Line) bool {
	text := trimEnd(line.Text)
	if number, ok := parseBlockHeading(text); ok {
		t := r.openFor(line)
		if t == nil || t.layout != byBlock || number <= t.block {
			t = r.start(line, byBlock, finalCode)
		}
		t.block = number
		r.extend(t.listing, line)
		return true
	}
	if phase, ok := parsePhaseHeading(text); ok {
		// A program may print the same words, so the line is not claimed, and a listing without nodes is dropped.
		r.start(line, byPhase, string(phase))
		return false
	}
	if columns, ok := parseColumnHeading(text); ok {
		r.start(line, byDistance, "dump_bfs").columns = columns
		return true
	}
	return false
}

func (r *Reader) readNode(line *scan.Line) {
	t := r.openFor(line)
	if t == nil || !t.accepts(&r.node) {
		if line.Escaped && !inIdeal(line) {
			// A log marks its graphs, so this is tracing or a debugger's answer.
			r.end(threadOf(line))
			r.latest = nil
			r.stray.Add(r.text.File.At(line.Offset))
			return
		}
		t = r.start(line, bare, "")
	}
	r.extend(t.listing, line)
	t.add(&r.node)
	if t.layout == bare && t.endsWith(&r.node) {
		r.end(threadOf(line))
	}
}

func inIdeal(line *scan.Line) bool { return line.Within != nil && line.Within.Name == "ideal" }

func threadOf(line *scan.Line) int {
	if line.Escaped {
		return line.Thread
	}
	return 0
}

// openFor returns the listing that a line can continue, or nil.
func (r *Reader) openFor(line *scan.Line) *listingCounter {
	if t := r.open[threadOf(line)]; t != nil && t.within == line.Within {
		return t
	}
	return nil
}

func (r *Reader) start(line *scan.Line, layout layout, phase string) *listingCounter {
	r.end(threadOf(line))
	l := &listing{
		text: r.text, at: r.text.File.At(line.Offset), escaped: line.Escaped,
		layout: layout, phase: phase, compileID: ir.Unknown,
	}
	if inIdeal(line) {
		if l.compileID = line.Within.CompileID; line.Within.Phase != "" {
			l.phase = line.Within.Phase
		}
	}
	t := &listingCounter{listing: l, within: line.Within, seen: map[nodeKey]struct{}{}}
	r.open[threadOf(line)] = t
	return t
}

func (r *Reader) end(thread int) {
	if t := r.open[thread]; t != nil && len(t.seen) > 0 {
		r.listings = append(r.listings, t.finish())
	}
	delete(r.open, thread)
}

// extend adds a line to a listing's spans, which must hold no line of another listing.
func (r *Reader) extend(l *listing, line *scan.Line) {
	if r.latest != l {
		r.latest, l.spans = l, append(l.spans, scan.Span{From: line.Offset})
	}
	l.spans[len(l.spans)-1].To = line.Offset + 1
}

// compilations returns the graphs in order of appearance. Call it once, after the last line.
func (r *Reader) compilations() ([]*ir.Compilation, []source.Notice) {
	for thread := range r.open {
		r.end(thread)
	}
	slices.SortFunc(r.listings, func(a, b *listing) int { return cmp.Compare(a.at.Offset, b.at.Offset) })
	var incomplete scan.Evidence
	for _, l := range r.listings {
		if l.incomplete {
			incomplete.Add(l.at)
		}
	}
	return group(r.listings), slices.Concat(
		r.unread.Warning("line of an ideal graph is cut or mixed with other output, so its node is missing.",
			"lines of ideal graphs are cut or mixed with other output, so their nodes are missing."),
		incomplete.Warning("ideal graph is incomplete: some of its inputs have no line, so their edges are left out.",
			"ideal graphs are incomplete: some of their inputs have no line, so those edges are left out."),
		r.stray.Notice(source.Info, "line shows an ideal node outside any graph of the log. Paste it on its own to see it.",
			"lines show ideal nodes outside any graph of the log. Paste them on their own to see them."))
}

// Finish gives the graphs to the runs that printed them.
func (r *Reader) Finish(c *contract.Console) []source.Notice {
	graphs, notices := r.compilations()
	if len(graphs) > 0 && len(c.Runs) == 0 {
		c.Runs = []*contract.Run{contract.NewUntimedRun(c.File, jvm.VM{})}
	}
	contract.Place(c.Runs, graphs, func(graph *ir.Compilation) source.Pos { return graph.At },
		func(run *contract.Run, graph *ir.Compilation) {
			run.Graphs, run.PrintedGraphs = append(run.Graphs, graph), true
		})
	return notices
}
