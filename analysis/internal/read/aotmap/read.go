package aotmap

import (
	"context"
	"runtime"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// chunkSize is fixed, so that the result doesn't depend on the number of cores.
const chunkSize = 2 << 20

// Piece is what one file holds of one map. It doesn't change once it is read.
type Piece struct {
	// HasStart and HasEnd say whether the title and the end line are there.
	HasStart, HasEnd bool

	text     *scan.Text
	sections []*section
}

// Read returns a Piece for each map in a file, and gives the lines that are not a map's to other, in order. Other may
// be nil. With an error come the pieces that were read before it.
func Read(ctx context.Context, text *scan.Text, other func(*scan.Line)) ([]*Piece, error) {
	return readInChunks(ctx, text, other, int(text.File.Size()/chunkSize)+1)
}

func readInChunks(ctx context.Context, text *scan.Text, other func(*scan.Line), n int) ([]*Piece, error) {
	bounds, err := text.Split(0, text.File.Size(), n, isAsset)
	if err != nil {
		return nil, err
	}
	again := text.Quiet()

	var pieces []*Piece
	for _, chunk := range readChunks(ctx, text, bounds) {
		for _, s := range chunk.sections {
			if len(pieces) == 0 || s.form != "" || pieces[len(pieces)-1].HasEnd {
				pieces = append(pieces, &Piece{HasStart: s.form != "", text: again})
			}
			piece := pieces[len(pieces)-1]
			piece.sections, piece.HasEnd = append(piece.sections, s), s.hasEnd
		}
		if err := replay(ctx, again, chunk.foreign, other); err != nil {
			return pieces, err
		}
		if chunk.err != nil {
			return pieces, chunk.err
		}
	}
	return pieces, nil
}

func readChunks(ctx context.Context, text *scan.Text, bounds []int64) []chunk {
	chunks, parsers := make([]chunk, len(bounds)-1), make([]*parser, runtime.GOMAXPROCS(0))
	fault.InParallel(len(parsers), len(chunks), func(core, i int) {
		defer fault.Catch(&chunks[i].err)
		if parsers[core] == nil {
			parsers[core] = &parser{text: text, names: newNames()}
		}
		chunks[i] = parsers[core].read(ctx, bounds[i], bounds[i+1])
	})
	return chunks
}

// replay gives the lines of some spans to visit.
func replay(ctx context.Context, text *scan.Text, spans []scan.Span, visit func(*scan.Line)) error {
	if visit == nil || len(spans) == 0 {
		return nil
	}
	lines := text.Lines(ctx, spans[0].From, spans[len(spans)-1].To)
	for lines.Scan() {
		if lines.Line().Offset >= spans[0].To {
			spans = spans[1:]
		}
		if lines.Line().Offset >= spans[0].From {
			visit(lines.Line())
		}
	}
	return lines.Err()
}
