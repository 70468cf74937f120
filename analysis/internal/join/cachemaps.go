package join

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlink"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// decodedMap is a whole map with its pointers decoded. Snapshots share it for as long as its pieces are the same.
type decodedMap struct {
	pieces  []*aotmap.Piece
	m       *aot.Map
	pools   []*aot.Pool
	vm      jvm.VM
	notices []source.Notice
}

// decodeMap returns the map that some pieces make up, from among the known ones if it is there.
func decodeMap(ctx context.Context, pieces []*aotmap.Piece, known map[*aotmap.Piece]*decodedMap) (d *decodedMap) {
	if d := known[pieces[0]]; d != nil && slices.Equal(d.pieces, pieces) {
		return d
	}
	defer func() {
		if crash := recover(); crash != nil {
			d = &decodedMap{pieces: pieces, notices: []source.Notice{{Severity: source.Error, Text: fault.Report(crash)}}}
		}
	}()
	joined := aotmap.Join(pieces)
	result := aotlink.Decode(ctx, joined)
	return &decodedMap{pieces, result.Map, result.Pools, joined.VM, slices.Concat(joined.Notices, result.Notices)}
}
