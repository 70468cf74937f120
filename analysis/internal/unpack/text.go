package unpack

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
)

// MaxInMemory is the most text that is kept in memory in place of an open descriptor, of which a folder of mutants
// would need more than a process may have.
const MaxInMemory = 512 << 10

// Text is bytes that can be read at any offset, by several goroutines at once.
type Text struct {
	Size int64
	// Damage says, in whole sentences, what was lost in unpacking. It is empty if nothing was.
	Damage string

	bytes   atomic.Pointer[io.SectionReader] // nil once closed
	release func()
	inPlace *checkedFile
}

func newText(from io.ReaderAt, start, size int64, release func()) *Text {
	t := &Text{Size: size, release: release}
	t.bytes.Store(io.NewSectionReader(from, start, size))
	return t
}

// InMemory returns a Text of some bytes.
func InMemory(text []byte) *Text {
	return newText(bytes.NewReader(text), 0, int64(len(text)), func() {})
}

// OpenInPlace opens a regular file, without decoding or copying it.
func OpenInPlace(path string) (*Text, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return inPlace(file)
}

// inPlace takes over a regular file.
func inPlace(file *os.File) (*Text, error) {
	checked, err := newCheckedFile(file)
	if err != nil {
		_ = file.Close()
		return nil, plainCause(err)
	}
	t := newText(checked, 0, checked.size, checked.close)
	t.inPlace = checked
	return t, nil
}

// keepFile takes over a regular file, and closes it at once if it is small.
func keepFile(file *os.File) (*Text, error) {
	info, err := file.Stat()
	if err != nil || info.Size() > MaxInMemory {
		return inPlace(file)
	}
	defer func() { _ = file.Close() }()
	text := make([]byte, info.Size())
	n, err := file.ReadAt(text, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, plainCause(err)
	}
	return InMemory(text[:n]), nil
}

// ReadAt implements io.ReaderAt. The error is ErrChanged if the text lay in a file that has been overwritten.
func (t *Text) ReadAt(p []byte, off int64) (int, error) {
	if text := t.bytes.Load(); text != nil {
		return text.ReadAt(p, off)
	}
	return 0, fs.ErrClosed
}

// Open returns a reader of the whole text.
func (t *Text) Open() (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(t, 0, t.Size)), nil
}

// Changed reports whether the text can no longer be read, because it lay in a file that has been overwritten.
func (t *Text) Changed() bool { return t.inPlace != nil && errors.Is(t.inPlace.vet(), ErrChanged) }

// Close releases the text. Closing twice does nothing.
func (t *Text) Close() error {
	if t.bytes.Swap(nil) != nil {
		t.release()
	}
	return nil
}
