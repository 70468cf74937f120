package jfr

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// process is the chunks of one JVM.
type process struct {
	parts []*part
	// from and to bound their times, in nanoseconds of the epoch.
	from, to int64
	// By writer: the JDK and async-profiler give one JVM different starts.
	latest [2]*part
	jvm    [2]identity
}

func (p *part) writer() int {
	if p.async {
		return 1
	}
	return 0
}

func (h *header) end() int64 { return h.Start + h.Duration }

// tickOrigin is when the chunk's clock showed 0. The JDK's starts with the JVM.
func (h *header) tickOrigin() time.Time { return time.Unix(0, h.Start).Add(-h.span(h.StartTicks)) }

const (
	// seam is how far apart two chunks can be, and still follow each other.
	seam = 20 * time.Millisecond
	// lookBack is how many processes are tried for a chunk that doesn't name its own.
	lookBack = 8
)

// processesOf sorts chunks by JVM and then by time, and leaves out those that repeat another.
func processesOf(parts []*part) (all []*process) {
	named := map[identity]*process{}
	for _, p := range parts {
		own := named[p.jvm]
		for i := len(all) - 1; own == nil && i >= max(len(all)-lookBack, 0); i-- {
			if all[i].fits(p) {
				own = all[i]
			}
		}
		if own == nil {
			own = &process{from: p.Start, to: p.end()}
			all = append(all, own)
		}
		own.parts, own.latest[p.writer()] = append(own.parts, p), p
		own.from, own.to = min(own.from, p.Start), max(own.to, p.end())
		if p.jvm != (identity{}) {
			named[p.jvm], own.jvm[p.writer()] = own, p.jvm
		}
	}
	for _, own := range all {
		// Dumps share whole chunks. One copy may be cut or unfinished, so the longest is kept.
		slices.SortStableFunc(own.parts, func(a, b *part) int {
			return cmp.Or(a.writer()-b.writer(), cmp.Compare(a.Start, b.Start), cmp.Compare(a.StartTicks, b.StartTicks), b.length-a.length)
		})
		own.parts = slices.CompactFunc(own.parts, func(a, b *part) bool { return a.Start == b.Start && a.StartTicks == b.StartTicks })
	}
	return all
}

// fits reports whether a chunk is of the process, where jdk.JVMInformation doesn't say so.
func (own *process) fits(p *part) bool {
	same, other := own.latest[p.writer()], own.latest[1-p.writer()]
	if p.jvm != (identity{}) && own.jvm[p.writer()] != (identity{}) {
		return false
	}
	if same != nil && (time.Duration(p.Start-same.end()).Abs() < seam || !p.async && p.tickOrigin().Sub(same.tickOrigin()).Abs() < seam) {
		return true
	}
	// With jfrsync, async-profiler adds its chunks to the file that the JDK wrote in the same time.
	pid := own.jvm[1-p.writer()].pid
	return same == nil && other.in == p.in && p.Start <= own.to && p.end() >= own.from && (pid == 0 || p.jvm.pid == 0 || pid == p.jvm.pid)
}

// keys returns what other files of the same process have too.
func (own *process) keys() (keys []string) {
	for _, jvm := range own.jvm {
		if jvm != (identity{}) {
			keys = append(keys, fmt.Sprint(jvm))
		}
	}
	if keys == nil {
		for _, p := range own.parts {
			keys = append(keys, fmt.Sprint(p.Start), fmt.Sprint(p.end()))
		}
	}
	return keys
}

// maxStartup bounds the time from the JVM's start to its jvmStartTime, which it takes once it is set up.
const maxStartup = 10 * time.Second

// origin returns the moment that times count from. It is exact if it is the one that the JVM's logs count from,
// and not known to be the JVM's start at all if async-profiler says nothing of the JVM.
func (own *process) origin() (origin time.Time, exact, known bool) {
	first := own.parts[0]
	stated := cmp.Or(own.jvm[0].startMillis, own.jvm[1].startMillis)
	// Where ticks are the CPU's cycles, their rate is an estimate, and the origin drifts as the JVM runs.
	if late := time.UnixMilli(stated).Sub(first.tickOrigin()); !first.async && (stated == 0 || late > -seam && late < maxStartup) {
		return first.tickOrigin(), first.TicksPerSecond == int64(time.Second), true
	}
	if stated != 0 {
		return time.UnixMilli(stated), false, true
	}
	return time.Unix(0, own.from), false, false
}

// gaps returns how much time between the chunks none of them covers.
func (own *process) gaps() (total time.Duration) {
	for i, p := range own.parts[1:] {
		if before := own.parts[i]; before.async == p.async && p.Start-before.end() > int64(seam) {
			total += time.Duration(p.Start - before.end())
		}
	}
	return total
}
