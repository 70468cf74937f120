package source

import (
	"context"
	"io"

	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

// MaxSpooledSize is the most text that a compressed or piped input, or a whole archive, may hold.
const MaxSpooledSize = unpack.MaxSize

// Open opens the file at path. Large plain text is read in place; a pipe, or text that is compressed or in UTF-16, is
// spooled. An error gives the cause and leaves naming the file to the caller.
func Open(ctx context.Context, path string) (*File, error) {
	in, err := unpack.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return keep(ctx, path, in)
}

// Spool copies a stream to memory or a private temporary file, undoing gzip, zstd and UTF-16, and opens that under
// the given name. A compressed stream that is cut or damaged gives the text before the fault, and a notice.
//
// Deprecated: Give the stream to analysis.Load, as an Input with a Reader.
func Spool(ctx context.Context, name string, r io.Reader) (*File, error) {
	in, err := unpack.Pipe(ctx, r)
	if err != nil {
		return nil, err
	}
	return keep(ctx, name, in)
}

func keep(ctx context.Context, path string, in *unpack.Stream) (*File, error) {
	defer in.Close()
	text, err := in.Keep(ctx)
	if err != nil {
		return nil, err
	}
	return NewFile(path, text), nil
}

// NewFile takes over a text that the loader has unpacked.
func NewFile(path string, text *unpack.Text) *File {
	f := &File{Path: path, text: text, size: text.Size}
	if text.Damage != "" {
		f.Notices = []Notice{{Severity: Warning, Text: text.Damage, Evidence: []Pos{f.At(f.size - 1)}}}
	}
	return f
}
