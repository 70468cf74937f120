package cachefig

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// slotGroup is the slots of a pool that lead into one class or into the heap, or that share a state without a link.
type slotGroup struct {
	groupID
	slots []*aot.Slot
}

type groupID struct {
	state aot.State
	// class is empty for the heap, and asset is NoAsset where only the name is known.
	class string
	asset aot.AssetID
}

func groupOf(m *aot.Map, slot *aot.Slot) groupID {
	id := groupID{state: slot.State, asset: aot.NoAsset}
	if slot.State != aot.Archived || slot.Kind > aot.IndyEntry {
		return id
	}
	id.class = slot.Class
	if slot.Target != aot.NoAsset {
		if id.asset = m.ClassOf(slot.Target); id.asset != aot.NoAsset {
			id.class = m.Assets[id.asset].Name
		}
	}
	return id
}

// groupSlots returns the reverted slots, the links into the user's classes, the JDK's and the heap, and the rest.
func groupSlots(m *aot.Map, pool *aot.Pool, opts LinkOptions) []*slotGroup {
	var groups []*slotGroup
	shown := lists.Filter(lists.Pointers(pool.Slots), func(slot *aot.Slot) bool { return opts.shows("", slot) })
	for _, slots := range lists.GroupBy(shown, func(slot *aot.Slot) groupID { return groupOf(m, slot) }) {
		groups = append(groups, &slotGroup{groupOf(m, slots[0]), slots})
	}
	for _, group := range groups {
		// The class's own entry leads to the group's title, so its edge crosses no other if it comes first.
		if i := slices.IndexFunc(group.slots, func(s *aot.Slot) bool { return s.Kind == aot.ClassEntry }); i > 0 && group.class != "" && !opts.ByIndex {
			group.slots = slices.Concat(group.slots[i:i+1], group.slots[:i], group.slots[i+1:])
		}
	}
	rank := func(g *slotGroup) int {
		return slices.Index([]bool{
			g.state == aot.Reverted,
			g.class != "" && !jvm.InJDK(g.class) && g.class[0] != '[',
			g.class != "",
			g.state == aot.Archived,
			true,
		}, true)
	}
	slices.SortStableFunc(groups, func(a, b *slotGroup) int {
		if opts.ByIndex {
			return cmp.Compare(a.middle(), b.middle())
		}
		return rank(a) - rank(b)
	})
	return groups
}

func (g *slotGroup) middle() int32 { return g.slots[len(g.slots)/2].Index }

// PoolOf returns the pool of a class, by its asset or, if that is NoAsset, by its name. It is nil if there is none.
func PoolOf(cache *aot.Cache, asset aot.AssetID, class string) *aot.Pool {
	for _, pool := range cache.Pools {
		if asset != aot.NoAsset && pool.Class == asset || asset == aot.NoAsset && pool.Holder == class {
			return pool
		}
	}
	return nil
}
