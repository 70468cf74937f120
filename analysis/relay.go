package analysis

import "github.com/hotlens/hotlens/analysis/internal/scan"

const (
	// batchLines and batchBytes keep a batch within a core's cache.
	batchLines, batchBytes = 1024, 64 << 10
	batchesInFlight        = 8
)

// relay hands copies of lines, in order, to a function that runs on another goroutine.
type relay struct {
	filling    *batch
	full, free chan *batch
	// fault is what the function panicked with. It is set before free is closed.
	fault any
}

// batch is some lines and the bytes that they point into.
type batch struct {
	lines []scan.Line
	bytes []byte
}

// startRelay returns a relay to take. The caller must stop it.
func startRelay(take func(*scan.Line)) *relay {
	r := &relay{filling: new(batch), full: make(chan *batch, batchesInFlight), free: make(chan *batch, batchesInFlight)}
	for range batchesInFlight - 1 {
		r.free <- new(batch)
	}
	go func() {
		defer close(r.free)
		defer func() { r.fault = recover() }()
		for b := range r.full {
			for i := range b.lines {
				take(&b.lines[i])
			}
			r.free <- b
		}
	}()
	return r
}

func (r *relay) pass(line *scan.Line) {
	b := r.filling
	b.lines = append(b.lines, *line)
	kept := &b.lines[len(b.lines)-1]
	kept.Text = b.keep(line.Text)
	if line.Decorated {
		kept.Level, kept.Tags = b.keep(line.Level), b.keep(line.Tags)
	}
	if len(b.lines) < batchLines && len(b.bytes) < batchBytes {
		return
	}
	if next, working := <-r.free; working {
		r.full <- b
		b = next
	}
	r.filling, b.lines, b.bytes = b, b.lines[:0], b.bytes[:0]
}

func (b *batch) keep(text []byte) []byte {
	from := len(b.bytes)
	b.bytes = append(b.bytes, text...)
	return b.bytes[from:len(b.bytes):len(b.bytes)]
}

// stop waits until every line has been taken. A panic in taking them comes out here, where it can be reported.
func (r *relay) stop() {
	r.full <- r.filling
	close(r.full)
	for range r.free { //nolint:revive // it is closed when the work is done
	}
	if r.fault != nil {
		panic(r.fault)
	}
}
