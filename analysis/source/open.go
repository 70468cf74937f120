package source

import (
	"context"
	"io"
	"os"
)

// Open opens the file at path.
func Open(ctx context.Context, path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return Spool(ctx, path, in)
}

// Spool copies a stream to a private temporary file and opens that under the given name.
func Spool(_ context.Context, name string, r io.Reader) (*File, error) {
	tmp, err := os.CreateTemp("", "hotlens-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(tmp.Name())
	size, err := io.Copy(tmp, r)
	return &File{Path: name, text: tmp, size: size}, err
}
