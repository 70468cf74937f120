package formats

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
)

// readCacheMap reads a map, and as a console the other lines of its file.
func readCacheMap(ctx context.Context, text *scan.Text) (contract.Contents, error) {
	c := newConsole(text)
	pieces, err := aotmap.Read(ctx, text, c.take)
	found := c.contents(text.File)
	if len(pieces) > 0 {
		found.Format, found.MapPieces = "", pieces
	}
	return found, err
}

type cacheLogReader struct{ reader *aotlog.Reader }

func newCacheLogReader(text *scan.Text) contract.LineReader {
	return cacheLogReader{aotlog.NewReader(text.File)}
}

func (r cacheLogReader) Take(line *scan.Line) bool { return r.reader.Line(line) }

func (r cacheLogReader) Finish(c *contract.Console) (notices []source.Notice) {
	for _, log := range r.reader.Logs() {
		notices = append(notices, log.Notices...)
		if len(log.Pools) > 0 || log.TellsOfClasses() || log.Assembles {
			c.CacheLogs = append(c.CacheLogs, log)
		}
	}
	// One-step creation has two JVMs, of which the same can be said.
	return slices.CompactFunc(notices, func(a, b source.Notice) bool { return a.Text == b.Text && len(b.Evidence) == 0 })
}
