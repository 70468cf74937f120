package idealtext

import (
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

type lineReader struct{ reader *Reader }

// NewLineReader returns a Reader for a console that other formats share.
func NewLineReader(text *scan.Text) contract.LineReader { return lineReader{NewReader(text)} }

func (r lineReader) Take(line *scan.Line) bool { return r.reader.Line(line) }

func (r lineReader) Finish(c *contract.Console) []source.Notice {
	graphs, notices := r.reader.Finish()
	if len(graphs) > 0 && len(c.Runs) == 0 {
		c.Runs = []*contract.Run{contract.NewUntimedRun(c.File, jvm.VM{})}
	}
	contract.Place(c.Runs, graphs, func(graph *ir.Compilation) source.Pos { return graph.At },
		func(run *contract.Run, graph *ir.Compilation) {
			run.Graphs, run.PrintedGraphs = append(run.Graphs, graph), true
		})
	return notices
}
