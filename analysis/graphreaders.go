package analysis

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/idealtext"
	"github.com/hotlens/hotlens/analysis/internal/igv"
	"github.com/hotlens/hotlens/analysis/internal/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// newGraphPart returns a part for a file that tells of a run only through graphs.
func newGraphPart(file *source.File, vm jvm.VM) *part {
	return &part{accounts: []*account{newAccount(file, untimed, vm, new(jit.Log))}}
}

func readGraphXML(ctx context.Context, text *scan.Text) (contents, error) {
	documents, err := igv.Read(ctx, text)
	all := contents{format: FormatGraphXML}
	var p *part
	for _, document := range documents {
		all.notices = append(all.notices, document.Notices...)
		if len(document.Compilations) == 0 {
			continue
		}
		// The files of one JVM's compiler threads may have been concatenated.
		if p == nil || p.accounts[0].vm.PID != document.VM.PID || shareCompileID(p.graphs, document.Compilations) {
			p = newGraphPart(text.File, document.VM)
			all.parts = append(all.parts, p)
		}
		p.graphs = append(p.graphs, document.Compilations...)
	}
	return all, err
}

type graphTextReader struct{ reader *idealtext.Reader }

func newGraphTextReader(text *scan.Text) lineReader {
	return graphTextReader{idealtext.NewReader(text)}
}

func (r graphTextReader) take(line *scan.Line) bool { return r.reader.Line(line) }

func (r graphTextReader) finish() contents {
	graphs, notices := r.reader.Finish()
	return contents{graphs: graphs, graphNotices: notices}
}

// placeGraphs gives each printed graph to the run that was printing at that point of the file.
func (c *contents) placeGraphs(file *source.File) {
	c.notices = append(c.notices, c.graphNotices...)
	if len(c.graphs) > 0 && len(c.parts) == 0 {
		if c.empty() {
			c.format = FormatGraphText
		}
		c.parts = []*part{newGraphPart(file, jvm.VM{})}
	}
	current := 0
	for _, graph := range c.graphs {
		for current+1 < len(c.parts) && c.parts[current+1].beginsBefore(graph) {
			current++
		}
		p := c.parts[current]
		p.graphs, p.printedGraphs = append(p.graphs, graph), true
	}
}

func (p *part) beginsBefore(graph *ir.Compilation) bool {
	return slices.ContainsFunc(p.accounts[0].jit.Compilations, func(c *jit.Compilation) bool { return c.At.Offset < graph.At.Offset })
}
