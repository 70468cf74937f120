package analysis

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlink"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlog"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

func readCacheMap(ctx context.Context, text *scan.Text) (contents, error) {
	console := newConsole(text)
	pieces, err := aotmap.Read(ctx, text, console.take)
	found := console.finish()
	found.placeGraphs(text.File)
	if found.pieces = pieces; len(pieces) > 0 {
		found.format = FormatAOTMap
	}
	return found, err
}

type cacheLogReader struct{ reader *aotlog.Reader }

func newCacheLogReader(text *scan.Text) lineReader {
	return cacheLogReader{aotlog.NewReader(text.File)}
}

func (r cacheLogReader) take(line *scan.Line) bool { return r.reader.Line(line) }

func (r cacheLogReader) finish() contents {
	found := contents{format: FormatAOTLog}
	for _, log := range r.reader.Logs() {
		found.notices = append(found.notices, log.Notices...)
		if len(log.Pools)+len(log.Exclusions)+len(log.Loads) > 0 || log.Assembles {
			found.logs = append(found.logs, log)
		}
	}
	return found
}

// decodedMap is a whole map with its pointers decoded. Snapshots share it for as long as its pieces are the same.
type decodedMap struct {
	pieces  []*aotmap.Piece
	m       *aot.Map
	pools   []*aot.Pool
	vm      jvm.VM
	notices []source.Notice
}

// decodeMap returns the map that some pieces make up, from among the known ones if it is there.
func decodeMap(ctx context.Context, pieces []*aotmap.Piece, known []*decodedMap) (d *decodedMap) {
	if i := slices.IndexFunc(known, func(d *decodedMap) bool { return slices.Equal(d.pieces, pieces) }); i >= 0 {
		return known[i]
	}
	defer func() {
		if fault := recover(); fault != nil {
			d = &decodedMap{pieces: pieces, notices: []source.Notice{{Severity: source.Error, Text: fmt.Sprintf(bugReport, fault)}}}
		}
	}()
	joined := aotmap.Join(pieces)
	result := aotlink.Decode(ctx, joined)
	return &decodedMap{pieces, result.Map, result.Pools, joined.VM, slices.Concat(joined.Notices, result.Notices)}
}
