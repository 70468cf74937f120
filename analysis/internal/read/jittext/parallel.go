package jittext

import (
	"sync"
	"sync/atomic"

	"github.com/hotlens/hotlens/analysis/internal/fault"
)

// inParallel does jobs 0 to count-1, each with a worker that no other job is using. A panic in one comes out here,
// where it can be reported.
func inParallel[W any](workers []*W, count int, do func(worker *W, job int)) {
	var taken atomic.Int64
	var panics fault.Carrier
	work := func(worker *W) {
		defer panics.Catch()
		for job := int(taken.Add(1)) - 1; job < count; job = int(taken.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var others sync.WaitGroup
	for i := 1; i < min(len(workers), count); i++ {
		others.Go(func() { work(workers[i]) })
	}
	work(workers[0])
	others.Wait()
	panics.Raise()
}
