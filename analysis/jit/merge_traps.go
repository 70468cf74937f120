package jit

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/lists"
)

// trapMerger merges the firings that two logs of one run report. Many firings can share a site and a time, so they
// are counted and not just compared.
type trapMerger struct {
	// from and to bound the time that both logs cover. A firing that has no time counts as within it.
	from, to time.Duration
}

func newTrapMerger(a, b Coverage) trapMerger {
	if a.To == Unknown || b.To == Unknown {
		return trapMerger{0, max(a.To, b.To)}
	}
	return trapMerger{max(a.From, b.From), min(a.To, b.To)}
}

// merge returns the firings of a and those that only b has, in order of time.
func (m trapMerger) merge(a, b []FiredTrap) []FiredTrap {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	// A site is what every format says alike. A log that is cut can lack the frames of its last firing.
	type site struct {
		reason string
		bci    int
	}
	framed := !slices.ContainsFunc(a, lacksFrames) && !slices.ContainsFunc(b, lacksFrames)
	var order []site
	firings := map[site]*[2][]*FiredTrap{}
	for side, traps := range [][]FiredTrap{a, b} {
		for i := range traps {
			key := site{reason: traps[i].Reason}
			if framed {
				key.bci = traps[i].Frames[0].BCI
			}
			if firings[key] == nil {
				order, firings[key] = append(order, key), new([2][]*FiredTrap)
			}
			firings[key][side] = append(firings[key][side], &traps[i])
		}
	}
	all := slices.Clip(a)
	for _, key := range order {
		for _, trap := range m.onlyInSecond(firings[key][0], firings[key][1]) {
			all = append(all, *trap)
		}
	}
	if len(all) > len(a) {
		sortByTime(all, func(trap FiredTrap) time.Duration { return trap.Time })
	}
	return all
}

func lacksFrames(trap FiredTrap) bool { return len(trap.Frames) == 0 }

// onlyInSecond returns the firings of b that a lacks. All are of one site.
func (m trapMerger) onlyInSecond(a, b []*FiredTrap) []*FiredTrap {
	timeOf := func(trap *FiredTrap) time.Duration { return trap.Time }
	sortByTime(a, timeOf)
	sortByTime(b, timeOf)
	if len(a) > 0 && len(b) > 0 && (a[0].Time == Unknown || b[0].Time == Unknown) {
		return b[min(len(a), len(b)):] // a log without times may cover all of the other
	}
	restA, restB := unpaired(a, b, 0)
	if len(restA) == 1 && len(restB) == 1 && slices.Index(a, restA[0]) == slices.Index(b, restB[0]) &&
		(restA[0].Time-restB[0].Time).Abs() <= causeLag {
		return nil // the thread was held up between writing to one log and to the other
	}
	// Logs on one clock agree on every firing within the time that both cover.
	within := func(trap *FiredTrap) bool { return m.covers(trap, -tick) }
	clocksDiffer := slices.ContainsFunc(restA, within) || slices.ContainsFunc(restB, within)
	if restA, restB = unpaired(restA, restB, tick); !clocksDiffer {
		return restB
	}
	// Times can't pair the rest. Within that time, b has only as many more as its count exceeds a's.
	spare := len(lists.Filter(restA, func(trap *FiredTrap) bool { return m.covers(trap, tick) }))
	return slices.DeleteFunc(restB, func(trap *FiredTrap) bool {
		if spare == 0 || !m.covers(trap, tick) {
			return false
		}
		spare--
		return true
	})
}

// covers reports whether a firing lies in the time that both logs cover, widened by a margin at each end.
func (m trapMerger) covers(trap *FiredTrap, margin time.Duration) bool {
	return trap.Time == Unknown || trap.Time >= m.from-margin && trap.Time <= m.to+margin
}

// unpaired pairs off the firings of two sorted lists that are at most slack apart, and returns the others.
func unpaired(a, b []*FiredTrap, slack time.Duration) (restA, restB []*FiredTrap) {
	for len(a) > 0 && len(b) > 0 {
		switch s, t := a[0].Time, b[0].Time; {
		case (s - t).Abs() <= slack:
			a, b = a[1:], b[1:]
		case earliest(s, t) == s:
			restA, a = append(restA, a[0]), a[1:]
		default:
			restB, b = append(restB, b[0]), b[1:]
		}
	}
	return append(restA, a...), append(restB, b...)
}
