package formats

import (
	"slices"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const (
	// batchLines and batchBytes keep a batch within a core's cache.
	batchLines, batchBytes = 1024, 64 << 10
	batchesInFlight        = 8
)

// relay hands copies of lines, in order, to one function after another until one takes them. Each function runs on
// a goroutine of its own. The copies cost CPU time, but the JIT's reader is over half of the work on PrintInlining
// text, and gets a core to itself.
type relay struct {
	filling    *batch
	full, free chan *batch
	stages     sync.WaitGroup
	panics     fault.Carrier
}

// batch is some lines and the bytes that they point into.
type batch struct {
	lines []scan.Line
	bytes []byte
	taken [batchLines]bool
}

// startRelay returns a relay to the takers. The caller must stop it.
func startRelay(takers ...func(*scan.Line) bool) *relay {
	r := &relay{filling: new(batch), full: make(chan *batch, batchesInFlight)}
	r.free = r.full
	for _, take := range takers {
		in, out := r.free, make(chan *batch, batchesInFlight)
		r.stages.Go(func() { r.runStage(in, out, take) })
		r.free = out
	}
	for range batchesInFlight - 1 {
		r.free <- new(batch)
	}
	return r
}

func (r *relay) runStage(in <-chan *batch, out chan<- *batch, take func(*scan.Line) bool) {
	defer close(out)
	defer r.panics.Catch()
	for b := range in {
		for i := range b.lines {
			b.taken[i] = b.taken[i] || take(&b.lines[i])
		}
		out <- b
	}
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
	// The text has filled one batch, so the others are given their size at once.
	*b = batch{lines: slices.Grow(b.lines[:0], batchLines), bytes: slices.Grow(b.bytes[:0], batchBytes+batchBytes/8)}
	r.filling = b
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
	r.stages.Wait()
	r.panics.Raise()
}
