package views

import "sync"

// InParallel runs jobs at once and waits for them all. A panic in one goes on in the caller, where it is guarded.
func InParallel(jobs ...func()) {
	faults := make([]any, len(jobs))
	var group sync.WaitGroup
	for i, job := range jobs {
		group.Go(func() {
			defer func() { faults[i] = recover() }()
			job()
		})
	}
	group.Wait()
	for _, fault := range faults {
		if fault != nil {
			panic(fault)
		}
	}
}
