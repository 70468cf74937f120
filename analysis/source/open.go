package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Open opens the file at path. Large plain text is read in place; a pipe, or text that is compressed or in UTF-16, is
// spooled. An error gives the cause and leaves naming the file to the caller.
func Open(ctx context.Context, path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, plainCause(err)
	}
	if info.IsDir() {
		return nil, errors.New("is a folder")
	}
	if !info.Mode().IsRegular() {
		pipe := &pipeFile{path: path}
		defer pipe.close()
		return spoolStream(ctx, path, pipe)
	}
	in, err := os.Open(path)
	if err != nil {
		return nil, plainCause(err)
	}
	head := make([]byte, magicSize)
	n, err := in.ReadAt(head, 0)
	if (err == nil || errors.Is(err, io.EOF)) && encodingOf(head[:n]) == nil {
		return openPlain(path, in, info.Size())
	}
	defer in.Close()
	return spool(ctx, path, in, MaxSpooledSize)
}

// openPlain takes over an open file of plain text.
func openPlain(path string, in *os.File, size int64) (*File, error) {
	if size > maxInMemory {
		return &File{Path: path, text: in, size: size}, nil
	}
	defer in.Close()
	text := make([]byte, size)
	n, err := in.ReadAt(text, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, plainCause(err)
	}
	return &File{Path: path, text: inMemory(text[:n]), size: int64(n)}, nil
}

// causeError words a system error without the path and the operation.
type causeError struct {
	text string
	err  error
}

func (e causeError) Error() string { return e.text }
func (e causeError) Unwrap() error { return e.err }

func plainCause(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return causeError{"no such file", err}
	}
	if errors.Is(err, fs.ErrPermission) {
		return causeError{"permission denied", err}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
