package aotlog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

// maxSameName bounds the search among classes of one name. An archive has at most one for each kind of loader.
const maxSameName = 8

// crossCheck lays a log's entries over the pools that were decoded from pointers.
type crossCheck struct {
	index     *assetIndex
	byPointer []*aot.Pool
	// decoded and logged hold the kinds of entry that each source has links for.
	decoded, logged map[aot.Kind]bool

	agreed    int
	disagreed scan.Evidence
	first     string
}

func newCrossCheck(n *assetIndex, byPointer []*aot.Pool) *crossCheck {
	return &crossCheck{index: n, byPointer: byPointer, decoded: linkedKinds(byPointer), logged: linkedKinds(n.log.Pools)}
}

func linkedKinds(pools []*aot.Pool) map[aot.Kind]bool {
	kinds := map[aot.Kind]bool{}
	for _, pool := range pools {
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; slot.State == aot.Archived && !kinds[slot.Kind] {
				kinds[slot.Kind] = true
			}
		}
	}
	return kinds
}

// pools returns the pointers' pools with what the log adds, and then the pools that only the log has.
func (c *crossCheck) pools() []*aot.Pool {
	pools := slices.Clone(c.byPointer)
	places := map[string][]int{}
	for i, pool := range pools {
		places[pool.Holder] = append(places[pool.Holder], i)
	}
	log, partners, seen := c.index.log, map[*block]int{}, map[string]int{}
	for _, pool := range log.Pools {
		sameName := log.blocks[pool.Holder]
		if seen[pool.Holder] == 0 {
			c.pair(sameName, places[pool.Holder], partners)
		}
		b := sameName[seen[pool.Holder]]
		seen[pool.Holder]++
		if i, ok := partners[b]; ok {
			pools[i] = c.overlay(c.byPointer[i], b)
		} else {
			pools = append(pools, c.index.pool(b))
		}
	}
	return pools
}

// pair gives the blocks of one name the pools of that name, the most alike first.
func (c *crossCheck) pair(sameName []*block, places []int, partners map[*block]int) {
	if len(sameName) == 1 && len(places) == 1 {
		partners[sameName[0]] = places[0]
		return
	}
	type candidate struct {
		block              *block
		place, differences int
	}
	var candidates []candidate
	for _, b := range sameName[:min(len(sameName), maxSameName)] {
		for _, place := range places[:min(len(places), maxSameName)] {
			trial := crossCheck{index: c.index, decoded: c.decoded, logged: c.logged}
			trial.overlay(c.byPointer[place], b)
			candidates = append(candidates, candidate{b, place, trial.disagreed.Count - trial.agreed})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.differences, b.differences) })
	taken := map[int]bool{}
	for _, next := range candidates {
		if _, paired := partners[next.block]; !paired && !taken[next.place] {
			partners[next.block], taken[next.place] = next.place, true
		}
	}
}

func (c *crossCheck) overlay(pointed *aot.Pool, b *block) *aot.Pool {
	slots, met := slices.Clone(pointed.Slots), make([]bool, len(pointed.Slots))
	for _, line := range b.Slots {
		i := matchingSlot(pointed.Slots, met, &line)
		switch {
		case i < 0 && (!c.decoded[line.Kind] || line.State != aot.Archived):
			slots = append(slots, c.index.linked(b, line))
		case i < 0:
			c.disagree(b, &line)
		case !c.decoded[line.Kind] && line.State == aot.Archived && sameMember(&slots[i], &line):
			slots[i], met[i] = c.index.linked(b, line), true
		default:
			c.compare(b, &slots[i], &line)
			met[i] = true
		}
	}
	// Only a whole block lists all that was archived.
	if log := c.index.log; b.at.Valid() && (b.Pool != log.Pools[len(log.Pools)-1] || !log.lastPartialLine.Valid()) {
		for i := range met {
			if !met[i] && slots[i].State == aot.Archived && c.logged[slots[i].Kind] {
				c.disagree(b, &slots[i])
			}
		}
	}
	if len(slots) > len(met) {
		sortSlots(slots)
	}
	return &aot.Pool{Holder: pointed.Holder, Class: pointed.Class, Slots: slots}
}

// matchingSlot returns the slot that a line is about, or -1. One index can have several.
func matchingSlot(slots []aot.Slot, met []bool, line *aot.Slot) int {
	i, _ := slices.BinarySearchFunc(slots, line.Index, func(s aot.Slot, index int32) int { return cmp.Compare(s.Index, index) })
	found := -1
	for ; i < len(slots) && slots[i].Index == line.Index; i++ {
		slot := &slots[i]
		if met[i] || slot.Kind != line.Kind || line.RawIndex >= 0 && slot.RawIndex >= 0 && slot.RawIndex != line.RawIndex {
			continue
		}
		if sameState(slot, line) {
			return i
		}
		found = i
	}
	return found
}

func (c *crossCheck) compare(b *block, slot, line *aot.Slot) {
	if !sameMember(slot, line) || !sameState(slot, line) {
		if line.At != c.index.log.lastPartialLine {
			c.disagree(b, line)
		}
		return
	}
	c.agreed++
	slot.At = line.At
	if line.State == aot.Reverted {
		slot.State, slot.Reason, slot.Static, slot.Interface = aot.Reverted, line.Reason, line.Static, line.Interface
	}
}

func sameMember(a, b *aot.Slot) bool {
	return a.Class == b.Class && a.Name == b.Name && a.Descriptor == b.Descriptor
}

func sameState(slot, line *aot.Slot) bool {
	if line.State != aot.Archived {
		return slot.State != aot.Archived
	}
	return slot.State == aot.Archived && slot.Static == line.Static && slot.Interface == line.Interface
}

func (c *crossCheck) disagree(b *block, slot *aot.Slot) {
	if c.disagreed.Add(slot.At); c.first == "" {
		c.first = fmt.Sprintf("entry %d of %s", slot.Index, b.Holder)
	}
}

func (c *crossCheck) summary() string {
	return scan.Counted(c.disagreed.Count, "entry", "entries") + ", starting with " + c.first
}

// agreement is the share of the compared entries that are the same in both.
func (c *crossCheck) agreement() float64 {
	if c.disagreed.Count == 0 {
		return 1
	}
	return float64(c.agreed) / float64(c.agreed+c.disagreed.Count)
}

// failed reports whether there is more disagreement than two assemblies of one program have.
func (c *crossCheck) failed() bool { return c.disagreed.Count > 20 && c.agreement() < 0.9 }
