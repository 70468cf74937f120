package timefig

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/hotlens/hotlens/analysis/jit"
)

// timeSeries is what the charts draw, each in order of time. One that the log can't give is empty.
type timeSeries struct {
	// compiled leaves out native wrappers, which are not the compilers' work.
	compiled  []bandEvent
	queue     stepSeries
	threads   []threadSeries
	freeCache stepSeries
	cacheFull []float64
}

// stepSeries is a quantity that keeps each value until the next.
type stepSeries []timeStep

type timeStep struct {
	at    float64
	value int64
}

// threadSeries is when a compiler thread worked.
type threadSeries struct {
	name  string
	tasks []threadTask
}

type threadTask struct {
	Range
	*jit.Compilation
}

func (m *Model) newSeries(log *jit.Log) timeSeries {
	s := timeSeries{queue: queueLengths(log), threads: threadTasks(log)}
	for _, c := range log.Compilations {
		if at := m.compiledAt(c); c.State == jit.Installed && !c.Native && at != noTime {
			s.compiled = append(s.compiled, bandEvent{at, tierBandOf(c)})
		}
	}
	slices.SortFunc(s.compiled, func(a, b bandEvent) int { return cmp.Compare(a.at, b.at) })
	for _, sample := range log.CodeCache {
		at := m.place(sample.Time, sample.At)
		if at != noTime && sample.Free != jit.Unknown {
			s.freeCache = append(s.freeCache, timeStep{at, sample.Free})
		}
		if at != noTime && sample.Full {
			s.cacheFull = append(s.cacheFull, at)
		}
	}
	s.freeCache.sort()
	slices.Sort(s.cacheFull)
	return s
}

func (s stepSeries) sort() {
	slices.SortStableFunc(s, func(a, b timeStep) int { return cmp.Compare(a.at, b.at) })
}

// queueLengths counts the tasks that wait, in all queues together. A task is left out where the log shows that it
// left the queue, but not when.
func queueLengths(log *jit.Log) (lengths stepSeries) {
	var changes stepSeries
	served := false
	for _, c := range log.Compilations {
		left := c.Started
		if c.State == jit.Dropped {
			left = c.Finished
		}
		switch {
		case c.Queued < 0:
		case left >= c.Queued:
			changes, served = append(changes, timeStep{c.Queued.Seconds(), 1}, timeStep{left.Seconds(), -1}), true
		case c.State == jit.Waiting:
			changes = append(changes, timeStep{c.Queued.Seconds(), 1})
		}
	}
	if !served {
		return nil
	}
	changes = append(changes, timeStep{}) // the JVM starts with empty queues
	changes.sort()
	var length int64
	for i, change := range changes {
		if length += change.value; i+1 == len(changes) || changes[i+1].at > change.at {
			lengths = append(lengths, timeStep{change.at, length})
		}
	}
	return lengths
}

func threadTasks(log *jit.Log) (threads []threadSeries) {
	tasks := map[string][]threadTask{}
	for _, c := range log.Compilations {
		if c.Thread != "" && c.CompileTime() != jit.Unknown {
			tasks[c.Thread] = append(tasks[c.Thread], threadTask{Range{c.Started.Seconds(), c.Finished.Seconds()}, c})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		slices.SortStableFunc(tasks[name], func(a, b threadTask) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
		threads = append(threads, threadSeries{name, tasks[name]})
	}
	return threads
}

// during returns the steps that hold at some moment of the range.
func (s stepSeries) during(r Range) stepSeries {
	after := func(at float64) int { return sort.Search(len(s), func(i int) bool { return s[i].at > at }) }
	return s[max(0, after(r.From)-1):after(r.To)]
}

// bounds returns the least and the greatest value, or zeros if there are none.
func (s stepSeries) bounds() (low, high int64) {
	for i, step := range s {
		if i == 0 {
			low = step.value
		}
		low, high = min(low, step.value), max(high, step.value)
	}
	return low, high
}

// during returns the tasks that the thread worked on at some moment of the range.
func (s threadSeries) during(r Range) []threadTask {
	tasks := s.tasks[sort.Search(len(s.tasks), func(i int) bool { return s.tasks[i].To >= r.From }):]
	return tasks[:sort.Search(len(tasks), func(i int) bool { return tasks[i].From > r.To })]
}
