package logcompilation

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const (
	// breakageGap is the longest pause within a breakage, where no reason shows that an invalidation is part of it.
	breakageGap = 100 * time.Millisecond
	// firstWithHandshakes is the first JDK that doesn't leave the invalidations to the VM thread.
	firstWithHandshakes = 14
)

// breakage is the dependencies that one thread broke at once, as a rule by loading a class. The log gives all the
// failures first and then the victims, of which there are fewer if code had two failures or was invalid already.
type breakage struct {
	failures []*jit.FailedDependency
	victims  int
	latest   time.Duration
	over     bool
}

func (b *breakage) hasRoom() bool { return b != nil && !b.over && b.victims < len(b.failures) }

func (b *breakage) recent(now time.Duration) bool { return now-b.latest <= breakageGap }

// cause returns what is sure of any victim: the last failure, less what differs among those with its witness.
func (b *breakage) cause() (cause *jit.FailedDependency, exact bool) {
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

// breakages ties invalidations to failed dependencies, which name no compilation.
type breakages struct {
	// byThread has a key for each thread that is known to be a Java or compiler thread.
	byThread map[int]*breakage
	newest   *breakage
	// unsettled holds the victims of breakages whose failures differ.
	unsettled []victim
}

type victim struct {
	id       int
	failures []*jit.FailedDependency
}

// moveOn notes that a thread is busy with something else.
func (s *breakages) moveOn(thread int) {
	b, known := s.byThread[thread]
	if b != nil {
		b.over = true
	}
	if b != nil || !known {
		s.byThread[thread] = nil
	}
}

func (s *breakages) fail(thread int, d *jit.FailedDependency) {
	b := s.byThread[thread]
	if b == nil || b.victims > 0 || !b.recent(d.Time) {
		b = new(breakage)
		s.byThread[thread] = b
	}
	b.failures, b.latest, s.newest = append(b.failures, d), d.Time, b
}

// tie gives a compilation's new invalidation its dependency, if it has one.
func (s *breakages) tie(thread int, comp *jit.Compilation, version jvm.Version) {
	v := comp.Invalidation
	marked := v.Reason == jit.MarkedReason
	b, known := s.byThread[thread]
	switch {
	case v.Reason != "" && !marked:
		return
	case b.hasRoom() && (marked || b.recent(v.Time)):
	case (marked || !known && version.Min < firstWithHandshakes) && s.newest.hasRoom() && s.newest.recent(v.Time):
		b = s.newest
	default:
		return
	}
	b.victims, b.latest = b.victims+1, v.Time
	var exact bool
	if v.Dependency, exact = b.cause(); !exact {
		s.unsettled = append(s.unsettled, victim{comp.ID, b.failures})
	}
}

func (r *eventReader) readFailedDependency() bool {
	d := &jit.FailedDependency{
		Time: r.stamp(), Type: r.word("type"), Context: r.className("ctxk"), Witness: r.className("witness"),
		Method: r.names.spelledMethod(r.tag.Attr("x")), At: r.pos(),
	}
	if d.Type == "" {
		return false
	}
	r.run.events.Dependencies = append(r.run.events.Dependencies, d)
	r.run.breakages.fail(r.console.current.thread, d)
	return true
}

// settleVictims finds, for each victim of several failures, the one that its task says it relied on.
func (b *runBuilder) settleVictims() {
	for _, v := range b.breakages.unsettled {
		task, found := b.victimTasks[v.id]
		if !found {
			continue
		}
		// A task that can't be read again leaves the victim with what the failures have in common.
		notes, _ := task.scan()
		for _, failure := range slices.Backward(v.failures) {
			if notes.assumed[assumptionOf(failure)] {
				b.compilations[v.id].Invalidation.Dependency = failure
				break
			}
		}
	}
}

// assumption is a dependency in the form in which a task and a failure spell it alike.
type assumption struct {
	kind, context string
	method        jvm.Method
}

func assumptionOf(d *jit.FailedDependency) assumption {
	a := assumption{kind: d.Type, context: jvm.StableClass(d.Context)}
	if d.Method != nil {
		a.method = *d.Method
		a.method.Class = jvm.StableClass(a.method.Class)
	}
	return a
}
