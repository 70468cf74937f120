package logcompilation

import (
	"runtime"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	// maxBatchGap is the longest pause within a batch, for invalidations whose reason doesn't show that they are part of
	// it.
	maxBatchGap = 100 * time.Millisecond
	// firstWithHandshakes is the first JDK that doesn't leave the invalidations to the VM thread.
	firstWithHandshakes = 14
)

// failureBatch is the dependencies that one thread broke at once, as a rule by loading a class. The log gives all
// the failures first and then the invalidations, of which there are fewer if code had two failures or was invalid
// already.
type failureBatch struct {
	failures      []*jit.FailedDependency
	invalidations int
	latest        time.Duration
	closed        bool
}

// expectsMore reports whether the batch can explain another invalidation. It may be nil.
func (b *failureBatch) expectsMore() bool {
	return b != nil && !b.closed && b.invalidations < len(b.failures)
}

func (b *failureBatch) recent(now time.Duration) bool { return now-b.latest <= maxBatchGap }

// commonCause returns the last failure, without the fields in which failures with the same witness differ. exact is
// false if another of the failures could be the cause.
func (b *failureBatch) commonCause() (cause *jit.FailedDependency, exact bool) {
	last := b.failures[len(b.failures)-1]
	shared := *last
	for _, d := range b.failures {
		if d.Witness != last.Witness {
			continue
		}
		if d.Type != last.Type {
			shared.Type = ""
		}
		if d.Context != last.Context {
			shared.Context = ""
		}
		if d.Method != last.Method {
			shared.Method = nil
		}
	}
	if shared != *last {
		return &shared, false
	}
	return last, b.failures[0].Witness == last.Witness
}

// dependencyMatcher matches invalidations to failed dependencies, which name no compilation.
type dependencyMatcher struct {
	// byThread has a key for each thread that is known to be a Java or compiler thread.
	byThread map[int]*failureBatch
	newest   *failureBatch
	// ambiguous holds the invalidations from batches whose failures differ.
	ambiguous []ambiguousInvalidation
}

type ambiguousInvalidation struct {
	id       int
	failures []*jit.FailedDependency
}

// closeBatch ends a thread's batch, because the thread has logged something unrelated.
func (s *dependencyMatcher) closeBatch(thread int) {
	b, known := s.byThread[thread]
	if b != nil {
		b.closed = true
	}
	if b != nil || !known {
		s.byThread[thread] = nil
	}
}

func (s *dependencyMatcher) addFailure(thread int, d *jit.FailedDependency) {
	b := s.byThread[thread]
	if b == nil || b.invalidations > 0 || !b.recent(d.Time) {
		b = new(failureBatch)
		s.byThread[thread] = b
	}
	b.failures, b.latest, s.newest = append(b.failures, d), d.Time, b
}

// match sets the Dependency of a compilation's new Invalidation, if a batch explains it.
func (s *dependencyMatcher) match(thread int, comp *jit.Compilation, version jvm.Version) {
	v := comp.Invalidation
	marked := v.Reason == jit.MarkedReason
	b, known := s.byThread[thread]
	switch {
	case v.Reason != "" && !marked:
		return
	case b.expectsMore() && (marked || b.recent(v.Time)):
	case (marked || !known && version.Min < firstWithHandshakes) && s.newest.expectsMore() && s.newest.recent(v.Time):
		b = s.newest
	default:
		return
	}
	b.invalidations, b.latest = b.invalidations+1, v.Time
	var exact bool
	if v.Dependency, exact = b.commonCause(); !exact {
		s.ambiguous = append(s.ambiguous, ambiguousInvalidation{comp.ID, b.failures})
	}
}

func (r *eventReader) readFailedDependency() bool {
	d := &jit.FailedDependency{
		Time: r.stamp(), Type: r.textAttr("type"), Context: r.className("ctxk"), Witness: r.className("witness"),
		Method: r.names.spelledMethod(r.tag.Attr("x")), At: r.pos(),
	}
	if d.Type == "" {
		return false
	}
	r.run.events.Dependencies = append(r.run.events.Dependencies, d)
	r.run.matcher.addFailure(r.console.current.thread, d)
	return true
}

// resolveAmbiguous reads the task of each ambiguous invalidation again, and picks the failure that is among its
// dependencies.
func (b *runBuilder) resolveAmbiguous() {
	ambiguous := b.matcher.ambiguous
	readers := make([]*taskReader, runtime.GOMAXPROCS(0))
	fault.InParallel(len(readers), len(ambiguous), func(worker, i int) {
		task, found := b.invalidatedTasks[ambiguous[i].id]
		if !found {
			return
		}
		if readers[worker] == nil {
			readers[worker] = &taskReader{tagReader: tagReader{names: newNames(&methodTable{})}}
		}
		if failure := readers[worker].failureOf(task, ambiguous[i].failures); failure != nil {
			b.compilations[ambiguous[i].id].Invalidation.Dependency = failure
		}
	})
}

// failureOf returns the last of some failures that is among a task's dependencies, or nil.
func (r *taskReader) failureOf(task taskRange, failures []*jit.FailedDependency) *jit.FailedDependency {
	var kinds []string
	for _, failure := range failures {
		if !slices.Contains(kinds, failure.Type) {
			kinds = append(kinds, failure.Type)
		}
	}
	// A task that can't be read again leaves the invalidation with what the failures have in common.
	has := map[dependencyKey]bool{}
	_ = r.readAgain(task, func() {
		if string(r.tag.Name()) == "dependency" && slices.Contains(kinds, r.textAttr("type")) {
			has[keyOf(&jit.FailedDependency{Type: r.textAttr("type"), Context: r.definedClass("ctxk"), Method: r.lookUp("x").method})] = true
		}
	})
	for _, failure := range slices.Backward(failures) {
		if has[keyOf(failure)] {
			return failure
		}
	}
	return nil
}

// dependencyKey is a dependency in the form in which a task and a failure spell it alike.
type dependencyKey struct {
	kind, context string
	method        jvm.Method
}

func keyOf(d *jit.FailedDependency) dependencyKey {
	a := dependencyKey{kind: d.Type, context: jvm.StableClass(d.Context)}
	if d.Method != nil {
		a.method = *d.Method
		a.method.Class = jvm.StableClass(a.method.Class)
	}
	return a
}
