package compare

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// link identifies an entry by what it names, since compiling a class again renumbers its constant pool.
type link struct {
	kind                    aot.Kind
	class, name, descriptor string
}

// holderLinks is the archived entries of the classes of one stable name.
type holderLinks struct {
	links  []link
	places []source.Pos
}

// compareLinks reports by holder. It skips those that inBoth rejects, whose links go with the class.
func compareLinks(r *Report, before, after *aot.Cache, inBoth func(class string) bool) {
	if basisOf(before) != basisOf(after) {
		r.caveat("One cache's links come from a map and the other's from a resolve log, so they are not compared.")
		return
	}
	objects := r.bothHave("links to strings, method handles and method types", showsObjects(before), showsObjects(after))
	a, b := linksOf(before, objects), linksOf(after, objects)
	for _, name := range keysOfBoth(a, b) {
		if !inBoth(name) {
			continue
		}
		r.Pools++
		change := Change{Name: name, Before: counted(len(a[name].links), "link", "links"), After: counted(len(b[name].links), "link", "links")}
		if n, at := a[name].without(b[name]); n > 0 {
			lost := change
			lost.Kind, lost.Effect, lost.Delta, lost.weight, lost.Old.At = LinksLost, Worse, int64(-n), float64(n), at
			r.Changes = append(r.Changes, lost)
		}
		if n, at := b[name].without(a[name]); n > 0 {
			change.Kind, change.Effect, change.Delta, change.weight, change.New.At = LinksGained, Better, int64(n), float64(n), at
			r.Changes = append(r.Changes, change)
		}
	}
}

func hasSlot(cache *aot.Cache, test func(aot.Slot) bool) bool {
	return slices.ContainsFunc(cache.Pools, func(p *aot.Pool) bool { return slices.ContainsFunc(p.Slots, test) })
}

func basisOf(cache *aot.Cache) aot.Basis {
	if hasSlot(cache, func(s aot.Slot) bool { return s.Basis == aot.ByPointer }) {
		return aot.ByPointer
	}
	return aot.ByName
}

func leadsToObject(kind aot.Kind) bool {
	return kind == aot.StringEntry || kind == aot.MethodHandleEntry || kind == aot.MethodTypeEntry
}

func showsObjects(cache *aot.Cache) bool {
	return hasSlot(cache, func(s aot.Slot) bool { return leadsToObject(s.Kind) && s.State == aot.Archived })
}

func linksOf(cache *aot.Cache, objects bool) map[string]holderLinks {
	index := map[string]holderLinks{}
	for _, pool := range cache.Pools {
		name := jvm.StableClass(pool.Holder)
		holder := index[name]
		for i := range pool.Slots {
			if s := &pool.Slots[i]; s.State == aot.Archived && (objects || !leadsToObject(s.Kind)) {
				holder.links = append(holder.links, link{s.Kind, jvm.StableClass(s.Class), s.Name, s.Descriptor})
				holder.places = append(holder.places, s.At)
			}
		}
		index[name] = holder
	}
	return index
}

// without counts the links that other lacks, and returns the place of one.
func (h holderLinks) without(other holderLinks) (n int, at source.Pos) {
	spare := make(map[link]int, len(other.links))
	for _, l := range other.links {
		spare[l]++
	}
	for i, l := range h.links {
		if spare[l]--; spare[l] < 0 {
			n, at = n+1, h.places[i]
		}
	}
	return n, at
}
