package aot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Reference is the entries of one class's constant pool that lead to another class.
type Reference struct {
	Pool *Pool
	To   string
	// Slots is in the pool's order, but for the class's own entry, which comes first.
	Slots []*Slot
}

// Linked reports whether the entries are archived. If not, the pool only names the class, which doesn't show that it
// was ever used from there.
func (r Reference) Linked() bool { return r.Slots[0].State == Archived }

// References is an index of which classes' pools lead to which. Classes go by name, whichever loader defined them.
type References struct {
	// Main is the pool of what seems to be the main class, or nil.
	Main *Pool
	// to has the main class first in each list, then the program's other classes, then the JDK's.
	to map[string][]Reference
}

// References indexes the pools. It returns nil if there are none.
func (c *Cache) References() *References {
	if len(c.Pools) == 0 {
		return nil
	}
	x := &References{Main: c.mainPool(), to: map[string][]Reference{}}
	pools := slices.Clone(c.Pools)
	slices.SortStableFunc(pools, func(a, b *Pool) int {
		return cmp.Or(lists.FalseFirst(a != x.Main, b != x.Main), lists.FalseFirst(jvm.InJDK(a.Holder), jvm.InJDK(b.Holder)), strings.Compare(a.Holder, b.Holder))
	})
	for _, pool := range pools {
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; slot.State == Archived && slot.Kind <= IndyEntry {
				x.add(pool, slot, cmp.Or(c.Map.className(slot.Target), slot.Class))
				x.add(pool, slot, c.Map.className(slot.Lambda))
			}
		}
		// The pools of a class loader of the program's own hold next to no links. Those of the JDK name too much to tell anything.
		for i := range pool.Slots {
			if slot := &pool.Slots[i]; slot.State != Archived && slot.Kind == ClassEntry && !jvm.InJDK(pool.Holder) {
				x.add(pool, slot, slot.Class)
			}
		}
	}
	return x
}

// className returns the name of the class that an asset is or belongs to, or "".
func (m *Map) className(id AssetID) string {
	if m == nil {
		return ""
	}
	if id = m.ClassOf(id); id == NoAsset {
		return ""
	}
	return m.Assets[id].Name
}

// add takes a pool's archived entries before its others.
func (x *References) add(pool *Pool, slot *Slot, class string) {
	if strings.HasPrefix(class, "[") && strings.HasSuffix(class, ";") {
		element, _ := arrayElement(class)
		x.add(pool, slot, element) // an array class needs its element's
	}
	refs := x.to[class]
	switch last := len(refs) - 1; {
	case class == "" || class == pool.Holder:
	case last < 0 || refs[last].Pool != pool:
		x.to[class] = append(refs, Reference{pool, class, []*Slot{slot}})
	case refs[last].Linked() && slot.State != Archived:
	case slot.Kind == ClassEntry && slot.Class == class:
		refs[last].Slots = slices.Insert(refs[last].Slots, 0, slot)
	default:
		refs[last].Slots = append(refs[last].Slots, slot)
	}
}

// mainPool infers the main class, which no log about a cache names. Of the classes with a main method it prefers the
// program's, then one whose calls are linked, and then the first, since a map has a loader's classes in the order of loading.
func (c *Cache) mainPool() *Pool {
	if c.Map == nil {
		return nil
	}
	hasMain := map[string]bool{}
	for i := range c.Map.Assets {
		if m := c.Map.Assets[i].Method; m != nil && m.Name == "main" && (m.Descriptor == "([Ljava/lang/String;)V" || m.Descriptor == "()V") {
			hasMain[m.Class] = true
		}
	}
	var best *Pool
	bestScore := 0
	for _, pool := range c.Pools {
		if !hasMain[pool.Holder] {
			continue
		}
		score := 0
		if !jvm.InJDK(pool.Holder) {
			score = 2
		}
		if slices.ContainsFunc(pool.Slots, func(s Slot) bool { return s.Kind == MethodEntry && s.State == Archived }) {
			score++
		}
		if score > bestScore {
			best, bestScore = pool, score
		}
	}
	if bestScore == 1 && slices.ContainsFunc(c.Pools, func(p *Pool) bool { return !jvm.InJDK(p.Holder) }) {
		return nil // the program's main class was left out, and this is one of the JDK's that has a main method too
	}
	return best
}

// Reach is how the cached classes' pools lead to a class. It shows references, not the order of loading.
type Reach struct {
	Class string
	// Referrers holds the pools that link to the class, and NamedBy the program's that only name it.
	Referrers, NamedBy []Reference
	// Chain runs to the class from the main class or, if there is no such way, from the nearest of the program's classes.
	// It is a shortest way to that nearest class, and on from there. It may be empty.
	Chain []Reference
	// FromMain is set if the chain starts at the main class, or the class is that.
	FromMain bool
}

// Reach follows the references to a class backwards. A hidden class's suffix may be left off.
func (x *References) Reach(class string) Reach {
	reach, names := Reach{Class: class}, []string{class}
	if x.to[class] == nil {
		for name := range x.to {
			if strings.HasPrefix(name, class+"/") {
				names = append(names, name)
			}
		}
		slices.Sort(names)
	}
	for _, name := range names {
		for _, ref := range x.to[name] {
			if ref.Linked() {
				reach.Referrers = append(reach.Referrers, ref)
			} else {
				reach.NamedBy = append(reach.NamedBy, ref)
			}
		}
	}
	// A lambda's class is the program's in name only.
	own := func(name string) bool {
		return !jvm.InJDK(name) && !strings.HasPrefix(name, "[") && !strings.Contains(name, "$$Lambda")
	}
	if !own(class) {
		if reach.Chain = x.chain(names, own); len(reach.Chain) > 0 {
			names = []string{reach.Chain[0].Pool.Holder}
		}
	}
	if x.Main != nil && names[0] != x.Main.Holder {
		reach.Chain = append(x.chain(names, func(name string) bool { return name == x.Main.Holder }), reach.Chain...)
	}
	reach.FromMain = x.Main != nil && (class == x.Main.Holder || len(reach.Chain) > 0 && reach.Chain[0].Pool.Holder == x.Main.Holder)
	return reach
}

// chain returns a shortest way to one of some classes from one that is wanted: of links alone, if there is such a way.
func (x *References) chain(to []string, wanted func(class string) bool) []Reference {
	for _, linksOnly := range []bool{true, false} {
		queue, next := slices.Clone(to), map[string]Reference{}
		for i := 0; i < len(queue); i++ {
			for _, ref := range x.to[queue[i]] {
				holder := ref.Pool.Holder
				if _, seen := next[holder]; seen || linksOnly && !ref.Linked() || slices.Contains(to, holder) {
					continue
				}
				if next[holder], queue = ref, append(queue, holder); !wanted(holder) {
					continue
				}
				var chain []Reference
				for ok := true; ok; ref, ok = next[ref.To] {
					chain = append(chain, ref)
				}
				return chain
			}
		}
	}
	return nil
}
