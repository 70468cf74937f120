package source

import (
	"io"
	"sort"
)

// Join returns the texts of one or more files as one, for a log that rotation cut into pieces. Offsets run on through
// the pieces, while a position has the path and line of the piece that it lies in. The files must stay open, and
// closing the result leaves them so.
//
// Deprecated: It is for the loader. Give the pieces to analysis.Load, which also finds their order.
func Join(files ...*File) *File {
	whole := &File{Path: files[0].Path}
	for _, f := range files {
		whole.pieces = append(whole.pieces, &File{Path: f.Path, origin: f, start: whole.size})
		whole.size += f.size
	}
	whole.text = whole.pieces
	for _, piece := range whole.pieces {
		piece.text, piece.size = whole.text, whole.size
	}
	return whole
}

// Unjoined returns p as a position in the file that was opened, which differs only in a rotated log.
func (p Pos) Unjoined() Pos {
	if !p.Valid() || p.File.origin == nil {
		return p
	}
	return p.File.origin.At(p.Offset - p.File.start)
}

// pieces is the text of a joined file.
type pieces []*File

// holding returns the index of the piece that an offset lies in.
func (p pieces) holding(offset int64) int {
	return sort.Search(len(p)-1, func(i int) bool { return p[i+1].start > offset })
}

func (p pieces) ReadAt(into []byte, offset int64) (int, error) {
	read := 0
	for _, piece := range p[p.holding(offset):] {
		from := offset + int64(read) - piece.start
		want := int(max(0, min(int64(len(into)-read), piece.origin.size-from)))
		n, err := piece.origin.ReadAt(into[read:read+want], from)
		if read += n; n < want {
			return read, err
		}
		if read == len(into) {
			return read, nil
		}
	}
	return read, io.EOF
}

func (pieces) Close() error { return nil }
