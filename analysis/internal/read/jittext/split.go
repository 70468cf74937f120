package jittext

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/jit"
)

// restartGap is how far time must run backwards to show a new JVM by that alone. Within one JVM it can do so a
// little, when a thread is held up between reading the clock and printing.
const restartGap = 5 * time.Second

// eventRange is the events of one run, by their indexes among those of a process.
type eventRange struct {
	*process
	from, to int
	// starts is about how many compilations start in it.
	starts int
}

// splitRuns cuts the events into the runs of successive JVMs. A JVM starts a compile id only once, although both the
// Print flags and -Xlog may report that.
func (r *Reader) splitRuns() []eventRange {
	var ranges []eventRange
	var started map[int64]int
	for _, p := range r.processes {
		for from, starts := 0, 0; from < len(p.events); {
			started = emptiedMap(started, starts) // runs tend to be alike
			to := from + r.runLength(p.events[from:], started)
			ranges = append(ranges, eventRange{p, from, to, len(started)})
			from, starts = to, len(started)
		}
	}
	return ranges
}

// startedInLastRun reports whether a compilation has started in the run being read. A line that is cut just before its
// "made not entrant" looks like a second start, and so like a new run.
func (r *Reader) startedInLastRun(h header) bool {
	for _, s := range slices.Backward(r.splitRuns()) {
		if s.process == r.current {
			return slices.ContainsFunc(s.events[s.from:s.to], func(e event) bool {
				if e.kind != headerLine {
					return false
				}
				earlier := &r.headers[e.detail]
				return earlier.kind == headerStart && earlier.id == h.id && earlier.hasTimeColumn == h.hasTimeColumn
			})
		}
	}
	return false
}

// buildRuns builds the runs in parallel. They share only the Reader, which no longer changes.
func (r *Reader) buildRuns(ranges []eventRange) []Run {
	runs := make([]Run, len(ranges))
	perCore := make([]runBuffers, runtime.GOMAXPROCS(0))
	events := 0
	for _, s := range ranges {
		events += s.to - s.from
	}
	fault.InParallel(len(perCore), len(runs), func(core, i int) {
		// A launcher's short run must not cost the long one beside it a core.
		s := ranges[i]
		share := float64(s.to-s.from) / float64(events)
		runs[i] = r.buildRun(s, &perCore[core], max(1, int(math.Ceil(share*float64(len(perCore))))))
	})
	return runs
}

// runLength returns how many of the events belong to the first run. It notes the index of each start in started.
func (r *Reader) runLength(events []event, started map[int64]int) int {
	var (
		last, beforeLast time.Duration
		steepest         time.Duration // the greatest fall of time, which is where a new run most likely begins
		fallAt           int
	)
	for i := range events {
		if events[i].kind != headerLine {
			continue
		}
		h := &r.headers[events[i].detail]
		if h.time != jit.Unknown {
			// Two earlier times are compared, since a program's digits can be stuck to the front of one.
			fall := min(last, beforeLast) - h.time
			if fall > restartGap {
				return i
			}
			if fall > steepest {
				steepest, fallAt = fall, i
			}
			beforeLast, last = last, h.time
		}
		if h.kind != headerStart {
			continue
		}
		key := int64(h.id) << 1
		if h.hasTimeColumn {
			key++
		}
		if first, again := started[key]; again {
			if fallAt > first {
				return fallAt
			}
			return i
		}
		started[key] = i
	}
	return len(events)
}
