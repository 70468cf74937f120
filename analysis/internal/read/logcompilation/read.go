// Package logcompilation reads what -XX:+LogCompilation writes: a JVM's log, and the hs_c* files in which its
// compiler threads keep their tasks until it exits.
//
// A log has two halves. Its header and run-time events are read in order, by an eventReader. The tasks that follow
// are most of the file and independent of each other, so taskReaders read them in parallel chunks.
package logcompilation

import (
	"context"
	"runtime"
	"sync"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// chunkSize is how much of a file a core takes at a time.
const chunkSize = 2 << 20

// Read returns one Run for each log in a file. It calls newConsole once a Run, in order, and gives the result the
// plain JVM output of that run, line by line. With an error it returns what it had read before.
func Read(ctx context.Context, text *scan.Text, newConsole func() func(*scan.Line)) ([]Run, error) {
	return readInChunks(ctx, text, newConsole, int(text.File.Size()/chunkSize)+1)
}

func readInChunks(ctx context.Context, text *scan.Text, newConsole func() func(*scan.Line), n int) ([]Run, error) {
	bounds, err := text.Split(0, text.File.Size(), n, startsTask)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()

	methods := &methodTable{}
	parts := readChunks(ctx, &workers, text, methods, bounds[1:])
	events := newEventReader(text, methods, newConsole)
	tasks := newTaskReader(text, methods)

	// Any chunk may hold the start of another log, where its taskReader stopped. The first chunk starts with one.
	current := &chunk{}
	for i, end := range bounds[1:] {
		if i > 0 {
			current = <-parts[i-1]
		}
		for events.addChunk(current); current.err == nil && current.next < end; events.addChunk(current) {
			firstTask, err := events.read(ctx, current.next, end)
			if err != nil {
				return events.finish(err), err
			}
			current = tasks.read(ctx, firstTask, end)
		}
		if current.err != nil {
			break
		}
	}
	return events.finish(current.err), current.err
}

// readChunks reads the tasks between each two bounds on all cores, and returns a channel for each result.
func readChunks(ctx context.Context, workers *sync.WaitGroup, text *scan.Text, methods *methodTable, bounds []int64) []chan *chunk {
	parts := make([]chan *chunk, len(bounds)-1)
	queue := make(chan int, len(parts))
	for i := range parts {
		parts[i] = make(chan *chunk, 1)
		queue <- i
	}
	close(queue)
	for range min(len(parts), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			tasks := newTaskReader(text, methods)
			for i := range queue {
				parts[i] <- readChunk(ctx, tasks, bounds[i], bounds[i+1])
			}
		})
	}
	return parts
}

func readChunk(ctx context.Context, tasks *taskReader, from, to int64) (p *chunk) {
	p = new(chunk)
	defer fault.Catch(&p.err)
	return tasks.read(ctx, from, to)
}

func startsTask(line []byte) bool { return scan.HasPrefix(unindented(line), "<task ") }

func startsLog(line []byte) bool { return scan.HasPrefix(unindented(line), "<hotspot_log ") }

func unindented(line []byte) []byte {
	for len(line) > 0 && line[0] <= ' ' {
		line = line[1:]
	}
	return line
}
