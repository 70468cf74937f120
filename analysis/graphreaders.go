package analysis

import (
	"context"

	"github.com/hotlens/hotlens/analysis/internal/read/idealtext"
	"github.com/hotlens/hotlens/analysis/internal/read/igv"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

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
			p = newUntimedPart(text.File, document.VM)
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
	return contents{graphs: graphs, printNotices: notices}
}

// placeGraphs gives each printed graph to the run that was printing at that point of the file.
func (c *contents) placeGraphs(file *source.File) {
	if len(c.graphs) > 0 && len(c.parts) == 0 {
		if c.empty() {
			c.format = FormatGraphText
		}
		c.parts = []*part{newUntimedPart(file, jvm.VM{})}
	}
	place(c.parts, c.graphs, func(graph *ir.Compilation) source.Pos { return graph.At },
		func(p *part, graph *ir.Compilation) { p.graphs, p.printedGraphs = append(p.graphs, graph), true })
}
