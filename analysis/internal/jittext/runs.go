package jittext

import (
	"iter"
	"time"

	"github.com/hotlens/hotlens/analysis/jit"
)

// restartGap is how far time must run backwards to show a new JVM by that alone. Within one JVM it can do so a
// little, when a thread is held up between reading the clock and printing.
const restartGap = 5 * time.Second

// split cuts events into the runs of successive JVMs, and yields each with the index of its first event. A JVM
// starts a compile id only once, although both the Print flags and -Xlog may report that.
func (r *Reader) split(events []event) iter.Seq2[int, []event] {
	return func(yield func(int, []event) bool) {
		for from := 0; from < len(events); {
			n := r.runLength(events[from:])
			if !yield(from, events[from:from+n]) {
				return
			}
			from += n
		}
	}
}

// runLength returns how many of the events belong to the first run.
func (r *Reader) runLength(events []event) int {
	type start struct {
		id    int
		timed bool
	}
	started := map[start]int{}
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
		if h.meaning != starts {
			continue
		}
		key := start{h.id, h.timed}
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
