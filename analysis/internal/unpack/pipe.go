package unpack

import (
	"context"
	"io"
	"os"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/fault"
)

// interruptible returns a reader of r that gives up once ctx is done, even while r waits for a silent writer.
// Calling stop releases it.
func interruptible(ctx context.Context, r io.Reader) (reader io.Reader, stop func()) {
	out, in := io.Pipe()
	go func() {
		var err error
		defer func() { in.CloseWithError(err) }()
		defer fault.Catch(&err)
		_, err = io.Copy(in, struct{ io.Reader }{r})
	}()
	forget := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	return out, func() {
		forget()
		_ = out.Close()
	}
}

// pipeFile opens a FIFO or device on the first Read, since opening waits for a writer and can't be cancelled.
type pipeFile struct {
	path string

	mu     sync.Mutex
	file   *os.File
	closed bool
}

func (p *pipeFile) Read(b []byte) (int, error) {
	if p.file == nil {
		file, err := os.Open(p.path)
		if err != nil {
			return 0, err
		}
		p.mu.Lock()
		p.file = file
		if p.closed {
			_ = file.Close()
		}
		p.mu.Unlock()
	}
	return p.file.Read(b)
}

func (p *pipeFile) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	if p.file != nil {
		_ = p.file.Close()
	}
}
