package jit

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Burst is the invalidation of much code at one moment, with no failed dependency to name the cause.
type Burst struct {
	Time time.Duration
	// FlightRecorder is set where it is inferred that the Flight Recorder's start did it, by redefining JDK classes.
	FlightRecorder bool
}

// ByFlightRecorder reports whether the Flight Recorder's start is inferred to have ended the code.
func (e *Ending) ByFlightRecorder() bool { return e.Burst != nil && e.Burst.FlightRecorder }

const (
	// minBurst is how many deoptimizations in a row are too many to be traps. A program that changes phase hits several.
	minBurst = 8
	// burstGap is the longest pause within a burst, and stallGap the longest in which the program did nothing either.
	burstGap, stallGap = 2 * time.Millisecond, time.Second
	// recorderLag is the longest that the Flight Recorder may take from rewriting classes to redefining them.
	recorderLag = 10 * time.Second
)

// assignBursts gives a Burst to the versions that were marked for deoptimization together, for no logged cause.
func assignBursts(versions []Version) {
	var marked []*Version
	for i := range versions {
		v := &versions[i]
		if v.Ending != nil && v.Ending.Reason == MarkedReason && v.Invalidation.Dependency == nil && v.Invalidation.Time != Unknown {
			marked = append(marked, v)
		}
	}
	if len(marked) < minBurst {
		return
	}
	slices.SortStableFunc(marked, func(a, b *Version) int { return cmp.Compare(a.Invalidation.Time, b.Invalidation.Time) })
	requests, recorderFound := requestsOf(versions), false
	for _, group := range splitAtPauses(marked, requests) {
		if len(group) < minBurst {
			continue
		}
		burst := &Burst{Time: group[0].Invalidation.Time}
		if !recorderFound {
			recorderFound = recorderIsStarting(requests, burst.Time)
			burst.FlightRecorder = recorderFound
		}
		for _, v := range group {
			v.Ending.Burst = burst
		}
		if burst.FlightRecorder {
			addNativeWrappers(burst, versions, group[len(group)-1].Invalidation.Time)
		}
	}
}

// addNativeWrappers puts those down to a burst that ended within it, for a reason that nothing else shows.
func addNativeWrappers(burst *Burst, versions []Version, until time.Duration) {
	for _, v := range versions {
		if e := v.Ending; v.Native && e != nil && e.Reason == "" && !v.Invalidation.StateOnly &&
			v.Invalidation.Time >= burst.Time-burstGap && v.Invalidation.Time <= until+burstGap {
			e.Reason, e.Inferred, e.Burst = MarkedReason, true, burst
		}
	}
}

// request is the first sign that the program wanted a method of a class compiled.
type request struct {
	time  time.Duration
	class string
}

// requestsOf returns the requests in order of time.
func requestsOf(versions []Version) []request {
	requests := make([]request, 0, len(versions))
	for i := range versions {
		if v := &versions[i]; v.Method != nil && max(v.Queued, v.Started) != Unknown {
			requests = append(requests, request{known(v.Queued, v.Started), v.Method.Class})
		}
	}
	slices.SortFunc(requests, func(a, b request) int { return cmp.Compare(a.time, b.time) })
	return requests
}

// requestsBefore counts the requests that came before a time.
func requestsBefore(requests []request, t time.Duration) int {
	n, _ := slices.BinarySearchFunc(requests, t, func(r request, t time.Duration) int { return cmp.Compare(r.time, t) })
	return n
}

// splitAtPauses groups versions that are in order of invalidation. On a busy machine the invalidating thread can be
// held up in the middle of a burst, but the program is stopped then, and requests nothing.
func splitAtPauses(marked []*Version, requests []request) (groups [][]*Version) {
	for start, i := 0, 1; i <= len(marked); i++ {
		if i < len(marked) && marked[i].Invalidation.Time-marked[i-1].Invalidation.Time <= burstGap {
			continue
		}
		group := marked[start:i]
		if n := len(groups); n > 0 && max(len(groups[n-1]), len(group)) >= minBurst {
			from, to := marked[start-1].Invalidation.Time, group[0].Invalidation.Time
			if to-from <= stallGap && requestsBefore(requests, from) == requestsBefore(requests, to) {
				group, groups = marked[start-len(groups[n-1]):i], groups[:n-1]
			}
		}
		groups, start = append(groups, group), i
	}
	return groups
}

// recorderIsStarting reports whether a moment falls where the Flight Recorder of JDK 11 to 21 redefines classes: its
// own code has got hot, then the parts of the JDK's ASM with which it rewrites them, and it has yet to write metadata.
func recorderIsStarting(requests []request, at time.Duration) bool {
	const asm = "jdk.internal.org.objectweb.asm."
	loaded, rewriting := false, false
	for _, r := range requests[:requestsBefore(requests, at)] {
		switch {
		case r.class == "jdk.jfr.internal.MetadataWriter":
			return false
		case strings.HasPrefix(r.class, "jdk.jfr.internal."):
			loaded = true
		case strings.HasPrefix(r.class, asm+"tree."), strings.HasPrefix(r.class, asm+"commons."):
			rewriting = loaded && at-r.time <= recorderLag
		}
	}
	return rewriting
}
