package join

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"github.com/hotlens/hotlens/analysis/internal/read/contract"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/lists"
)

// fewCandidates is how many pairs cost less to weigh than to narrow down.
const fewCandidates = 4

// candidatePairs yields the pairs of members that are worth weighing, each once. It leaves out only those for which
// evidenceWith would find no link, so a new kind of evidence there needs a clue here.
func candidatePairs(ctx context.Context, members []*member) iter.Seq2[*member, *member] {
	x := &memberIndex{members: lists.Map(members, newIndexed), traits: postings[trait]{}, starts: postings[start]{}, clues: postings[clue]{}}
	// The shorter of two logs bounds how many of their times can differ, so it is the one to look the other up.
	slices.SortStableFunc(x.members, func(a, b indexed) int { return cmp.Compare(b.events, a.events) })
	return func(yield func(*member, *member) bool) {
		for i, m := range x.members {
			found := x.possibleProcesses(i)
			if found.count() > fewCandidates {
				x.dropOtherTimes(ctx, i, found)
			}
			if found.count() > fewCandidates {
				found.intersect(x.sharingClues(ctx, i))
			}
			for other := range found.all() {
				if ctx.Err() != nil || !yield(m.member, x.members[other].member) {
					return
				}
			}
			if ctx.Err() != nil {
				return
			}
			x.addTraits(i)
		}
	}
}

// memberIndex finds, for each member in turn, the ones before it that can be of its run.
type memberIndex struct {
	members []indexed
	traits  postings[trait]
	// These have an entry for each compilation, so they are filled only when needed, and only so far.
	starts                postings[start]
	clues                 postings[clue]
	withStarts, withClues int
}

// indexed is a member, with what the index goes by.
type indexed struct {
	*member
	// longest is the record with the most compilations. What contradicts one record contradicts the member.
	longest *contract.Record
	// events is the most times of that record that overlapOf can compare.
	events int
	timed  bool
	pid    int
	began  time.Time
}

func newIndexed(m *member) indexed {
	x := indexed{member: m, longest: m.Records[0]}
	for _, r := range m.Records {
		if len(r.JIT.Compilations) > len(x.longest.JIT.Compilations) {
			x.longest = r
		}
		if x.pid = cmp.Or(x.pid, r.VM.PID); x.began.IsZero() {
			x.began = r.VM.Start
		}
	}
	for _, c := range x.longest.JIT.Compilations {
		if c.Started != jit.Unknown {
			x.events++
		}
		if c.Invalidation != nil || len(c.Traps) > 0 {
			x.events++
		}
	}
	first, _ := x.longest.JIT.Span()
	x.timed = first != jit.Unknown || slices.ContainsFunc(x.longest.JIT.Compilations, func(c *jit.Compilation) bool {
		return failedDependency(c) != nil && failedDependency(c).Time != jit.Unknown
	})
	return x
}

// trait is a fact about a whole member. The type of its value says which.
type trait any

type (
	inFile      *entry
	onClock     *contract.Clock
	withPID     int   // 0 if unknown
	beganAround int64 // in steps of startDrift
	beganUnseen struct{}
	// ownListings is the trait of a console with listings, which is never of one run with another.
	ownListings struct{}
)

func (m indexed) beganAround() beganAround {
	return beganAround(m.began.UnixMilli() / startDrift.Milliseconds())
}

func (m indexed) hasOwnListings() bool { return len(m.Listings) > 0 && !m.CopiesConsole }

func (x *memberIndex) addTraits(i int) {
	m := x.members[i]
	x.traits.add(inFile(m.file), i)
	x.traits.add(onClock(m.longest.Clock), i)
	x.traits.add(withPID(m.pid), i)
	if m.began.IsZero() {
		x.traits.add(beganUnseen{}, i)
	} else {
		x.traits.add(m.beganAround(), i)
	}
	if m.hasOwnListings() {
		x.traits.add(ownListings{}, i)
	}
}

// having returns the members before i that have any of some traits.
func (x *memberIndex) having(i int, traits ...trait) bitset {
	found := make(bitset, i/64+1)
	for _, t := range traits {
		found.add(x.traits[t])
	}
	return found
}

// possibleProcesses returns the members before i that no file, process id, start or listing sets apart from it.
func (x *memberIndex) possibleProcesses(i int) bitset {
	m := x.members[i]
	found := firstItems(i).remove(x.traits[inFile(m.file)])
	if m.pid != 0 {
		found.intersect(x.having(i, withPID(m.pid), withPID(0)))
	}
	if around := m.beganAround(); !m.began.IsZero() {
		found.intersect(x.having(i, around-1, around, around+1, beganUnseen{}))
	}
	if m.hasOwnListings() {
		found.remove(x.traits[ownListings{}])
	}
	return found
}

// start is a compile id and the step of timeSlack in which it started, or anyTime.
type start struct {
	id   int
	step time.Duration
}

const anyTime = -1 << 63

func startsOf(r *contract.Record) iter.Seq[start] {
	return func(yield func(start) bool) {
		for _, c := range slices.Backward(r.JIT.Compilations) { // runs drift apart as they go on
			if c.ID != jit.Unknown && c.Started != jit.Unknown && !c.Native && !yield(start{c.ID, c.Started / timeSlack}) {
				return
			}
		}
	}
}

// dropOtherTimes takes from found the members whose times disagree with those of i more than timesAgree allows.
func (x *memberIndex) dropOtherTimes(ctx context.Context, i int, found bitset) {
	for ; x.withStarts < i && ctx.Err() == nil; x.withStarts++ {
		for s := range startsOf(x.members[x.withStarts].longest) {
			x.starts.add(s, x.withStarts)
			x.starts.add(start{s.id, anyTime}, x.withStarts)
		}
	}
	m := x.members[i]
	drop := func(among bitset, slack time.Duration) {
		found.subtract(among.intersect(found).inMoreThan(m.events*(100-agreeingPercent(slack))/100, func(yield func(bitset) bool) {
			differing := found.none()
			for s := range startsOf(m.longest) {
				clear(differing)
				differing.add(x.starts[start{s.id, anyTime}])
				for step := s.step - slack/timeSlack; step <= s.step+slack/timeSlack; step++ {
					differing.remove(x.starts[start{s.id, step}])
				}
				if !yield(differing) {
					return
				}
			}
		}))
	}
	clock := m.longest.Clock
	sameClock, otherClocks := x.having(i, onClock(clock)), firstItems(i).remove(x.traits[onClock(clock)])
	if m.pid != 0 { // the process counts for more than the times of two clocks, or of a snapshot
		otherClocks.remove(x.traits[withPID(m.pid)])
		if m.longest.Rank == contract.RankSnapshot {
			sameClock.remove(x.traits[withPID(m.pid)])
		}
	}
	drop(sameClock, slackBetween(clock, clock))
	drop(otherClocks, timeSlack)
}
