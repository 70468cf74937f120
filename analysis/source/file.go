// Package source holds opened inputs, positions in them, and the notices that reading them raised.
package source

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

// ErrChanged is wrapped in the error for reading from a file that was overwritten after it was opened, as by a rerun. A file
// that only grew can still be read, and so can one whose name was given to another.
var ErrChanged = unpack.ErrChanged

// File is an opened input whose text can be read again at any offset, so that models keep positions and not
// copies. It is safe for concurrent use.
type File struct {
	// Path is the name that the user gave, or a label such as "standard input". A member of an archive has a path
	// such as "logs.zip!/run/jit.log".
	Path string
	// Notices holds what went wrong in unpacking it.
	Notices []Notice
	// Wrapped is set as the file is loaded, if a tool seems to have broken its long lines. Any name in it can then be cut.
	Wrapped bool

	text interface {
		io.ReaderAt
		io.Closer
	}
	size int64

	// A joined file has pieces, each of which stands for its origin from the offset start on.
	pieces pieces
	origin *File
	start  int64

	events atomic.Pointer[events] // nil for text

	mu         sync.Mutex
	linesAhead []int  // line breaks before each multiple of lineStride, filled on demand
	counted    []byte // where Line reads text to count
}

// Size returns the length of the text, after decompression.
func (f *File) Size() int64 { return f.size }

// ReadAt implements io.ReaderAt over the text.
func (f *File) ReadAt(p []byte, off int64) (int, error) { return f.text.ReadAt(p, off) }

// At returns the position of a byte of the text.
func (f *File) At(offset int64) Pos {
	if f.pieces != nil {
		f = f.pieces[f.pieces.holding(offset)]
	}
	return Pos{File: f, Offset: offset}
}

// Close releases the file. Positions in it can no longer be read.
func (f *File) Close() error { return f.text.Close() }
