package aotmap

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// partSize is fixed, so that the result doesn't depend on the number of cores.
const partSize = 2 << 20

// Piece is what one file holds of one map. It doesn't change once it is read.
type Piece struct {
	// HasStart and HasEnd say whether the title and the end line are there.
	HasStart, HasEnd bool

	text      *scan.Text
	stretches []*stretch
}

// Read returns a Piece for each map in a file, and gives the lines that are not a map's to other, in order. Other may
// be nil. With an error come the pieces that were read before it.
func Read(ctx context.Context, text *scan.Text, other func(*scan.Line)) ([]*Piece, error) {
	return readInParts(ctx, text, other, int(text.File.Size()/partSize)+1)
}

func readInParts(ctx context.Context, text *scan.Text, other func(*scan.Line), n int) ([]*Piece, error) {
	bounds, err := text.Split(0, text.File.Size(), n, isAsset)
	if err != nil {
		return nil, err
	}
	again := text.Quiet()

	var pieces []*Piece
	for _, part := range readParts(ctx, text, bounds) {
		for _, s := range part.stretches {
			if len(pieces) == 0 || s.form != "" || pieces[len(pieces)-1].HasEnd {
				pieces = append(pieces, &Piece{HasStart: s.form != "", text: again})
			}
			piece := pieces[len(pieces)-1]
			piece.stretches, piece.HasEnd = append(piece.stretches, s), s.hasEnd
		}
		if err := replay(ctx, again, part.foreign, other); err != nil {
			return pieces, err
		}
		if part.err != nil {
			return pieces, part.err
		}
	}
	return pieces, nil
}

func readParts(ctx context.Context, text *scan.Text, bounds []int64) []part {
	parts := make([]part, len(bounds)-1)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(parts)) {
		workers.Go(func() {
			p := parser{text: text, names: newNames()}
			for i := taken.Add(1) - 1; i < int64(len(parts)); i = taken.Add(1) - 1 {
				parts[i] = readPart(ctx, &p, bounds[i], bounds[i+1])
			}
		})
	}
	workers.Wait()
	return parts
}

func readPart(ctx context.Context, p *parser, from, to int64) (result part) {
	defer fault.Catch(&result.err)
	return p.read(ctx, from, to)
}

// replay gives the lines of some spans to visit.
func replay(ctx context.Context, text *scan.Text, spans []span, visit func(*scan.Line)) error {
	if visit == nil || len(spans) == 0 {
		return nil
	}
	lines := text.Lines(ctx, spans[0].from, spans[len(spans)-1].to)
	for lines.Scan() {
		if lines.Line().Offset >= spans[0].to {
			spans = spans[1:]
		}
		if lines.Line().Offset >= spans[0].from {
			visit(lines.Line())
		}
	}
	return lines.Err()
}
