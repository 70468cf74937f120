// Package igv reads C2's ideal graphs in the XML of the Ideal Graph Visualizer, as a JVM writes it and as the
// visualizer saves it. One pass indexes a file, and a graph is parsed when it is needed.
package igv

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Document is one <graphDocument>, which is what one compiler thread printed.
type Document struct {
	// VM is what the first group that describes its JVM says.
	VM jvm.VM
	// Compilations holds the groups that have a complete graph.
	Compilations []*ir.Compilation
	Notices      []source.Notice
}

// headSize is how far into a file the document may start.
const headSize = 64 << 10

// Recognize reports whether a text is a graph document.
func Recognize(ctx context.Context, text *scan.Text) bool {
	c := newCursor(ctx, text, mark{}, headSize)
	for c.next() {
		if c.is("graphDocument") && c.opens() {
			return true
		}
	}
	if !errors.Is(c.lines.Err(), scan.ErrLineTooLong) {
		return false
	}
	// Read can say what is wrong with a document that was joined into one overlong line.
	head := make([]byte, headSize)
	n, _ := text.File.ReadAt(head, 0)
	return bytes.Contains(head[:n], []byte("<graphDocument"))
}

// Read indexes the documents in a text. With an error it also returns what came before.
func Read(ctx context.Context, text *scan.Text) ([]Document, error) {
	x := indexer{cursor: newCursor(ctx, text, mark{}, text.File.Size()), quiet: text.Quiet()}
	for x.next() {
		x.readTag()
	}
	x.endDocument()
	return x.documents, x.lines.Err()
}

// indexer finds the documents, groups and graphs of a file.
type indexer struct {
	*cursor
	quiet     *scan.Text
	documents []Document

	document *Document // nil between documents
	faults   faults
	groups   []*group // those that are open, outermost first
}

// group is a <group> that is being indexed.
type group struct {
	*ir.Compilation
	// difference is set if each graph lists only what changed, and so has to be loaded from first on.
	difference bool
	first      mark
	content    *content
	// implied marks the stand-in for graphs that are in no group.
	implied bool
}

func (x *indexer) readTag() {
	switch name, kind := x.Name(), x.Kind(); {
	case string(name) == "graphDocument" && kind != scan.BrokenTag:
		x.endDocument()
		if x.opens() {
			x.document = &Document{}
		}
	case string(name) == "group" && kind == scan.StartTag:
		x.startGroup()
	case string(name) == "group" && kind == scan.EndTag && len(x.groups) > 0:
		x.groups = x.groups[:len(x.groups)-1]
	case string(name) == "graph" && x.opens():
		x.readGraph()
	case string(name) == "method" && kind == scan.StartTag && len(x.groups) > 0:
		if g := x.groups[len(x.groups)-1]; g.LoadBody == nil {
			g.LoadBody = bodyLoader(x.quiet, x.mark)
		}
	case string(name) == "bytecodes" && kind == scan.StartTag:
		x.skip("bytecodes") // string constants in it can look like tags
	case string(name) == "properties" && kind == scan.StartTag && len(x.groups) > 0:
		if g := x.groups[len(x.groups)-1]; g.Properties == nil {
			g.Properties = x.properties(nil)
			describeCompilation(g.Compilation)
			describeVM(&x.document.VM, g.Properties)
		}
	}
}

func (x *indexer) startGroup() {
	if x.document == nil {
		x.document = &Document{}
	}
	difference := x.attribute("difference")
	x.groups = append(x.groups, &group{
		Compilation: &ir.Compilation{ID: ir.Unknown, At: x.pos()},
		difference:  difference == "true" || difference == "1",
	})
}

func (x *indexer) readGraph() {
	if len(x.groups) == 0 {
		x.startGroup()
		x.groups[0].implied = true
	}
	g, start, at := x.groups[len(x.groups)-1], x.mark, x.pos()
	if g.content == nil {
		g.content, g.first = newContent(0), start
		g.content.findStart = g.ID == ir.Unknown // a JVM that gives no id doesn't mark OSR either
	}
	if !g.difference {
		g.content.reset()
		g.first = start
	}
	if !g.content.read(x.cursor) {
		x.faults.cutGraph(g.content.name, at)
		x.groups = x.groups[:len(x.groups)-1]
		return
	}
	edges := g.content.wholeEdges()
	if dropped := g.content.edges.size - edges; dropped > 0 {
		x.faults.dropped.AddAll(scan.Evidence{Count: dropped, Lines: []source.Pos{at}})
	}
	x.faults.unreadable.AddAll(g.content.unreadable)
	if len(g.Phases) == 0 {
		x.document.Compilations = append(x.document.Compilations, g.Compilation)
	}
	g.OSR, g.content.findStart = g.OSR || g.content.osr, false
	if g.Start == 0 && strings.EqualFold(g.content.name, "After Parsing") {
		g.Start = len(g.Phases) // earlier graphs still hold the parser's own states, as dead SafePoints
	}
	g.Phases = append(g.Phases, ir.Phase{
		Name: g.content.name, Nodes: len(g.content.nodes), Edges: edges,
		HasBlocks: len(g.content.blocks) > 0, At: at,
		Load: extent{
			text: x.quiet, compilation: g.Compilation, nodes: len(g.content.nodes),
			first: g.first, last: start, end: x.line + 1,
		}.load,
	})
}

func (x *indexer) endDocument() {
	if x.document == nil {
		return
	}
	if len(x.groups) > 0 && !x.groups[len(x.groups)-1].implied {
		x.faults.openGroup = x.groups[len(x.groups)-1].At
	}
	x.document.Notices = x.faults.notices()
	x.documents = append(x.documents, *x.document)
	x.document, x.groups, x.faults = nil, nil, faults{}
}

// ReadRuns reads a file and groups its documents by JVM.
func ReadRuns(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	documents, err := Read(ctx, text)
	var all contract.Contents
	var run *contract.Run
	for _, document := range documents {
		all.Notices = append(all.Notices, document.Notices...)
		if len(document.Compilations) == 0 {
			continue
		}
		// The files of one JVM's compiler threads may have been concatenated.
		if run == nil || run.Records[0].VM.PID != document.VM.PID || contract.ShareCompileID(run.Graphs, document.Compilations) {
			run = contract.NewUntimedRun(text.File, document.VM)
			all.Runs = append(all.Runs, run)
		}
		run.Graphs = append(run.Graphs, document.Compilations...)
	}
	if len(all.Runs) == 0 && len(all.Notices) == 0 && err == nil {
		all.Notices = append(all.Notices, scan.NewNotice(source.Warning, "The graph file ends before its first graph."))
	}
	all.Explained = len(all.Notices) > 0
	return all, err
}
