package aotlink

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// decoder turns raw pools into Slots.
type decoder struct {
	*image
	heap    *heapIndex
	checks  *checkResults
	layouts map[aot.Kind]*entryLayout
	vtable  vtableLayout
	// referenceMap is the offset of that array's pointer in a cache. callSite is the offset, in an indy entry, of
	// its place in the resolved references.
	referenceMap, callSite int

	classNames map[string]string
	// bootstraps holds the bootstrap methods found so far.
	bootstraps map[bootstrapKey]aot.AssetID
	slots      []aot.Slot
}

func newDecoder(img *image, heap *heapIndex, pools []*pool, checks *checkResults) *decoder {
	d := &decoder{
		image: img, heap: heap, checks: checks, layouts: deriveEntryLayouts(img, pools),
		referenceMap: findField(img, pools, func(p *pool) []byte { return p.cache }, arrayU2),
		classNames:   map[string]string{}, bootstraps: map[bootstrapKey]aot.AssetID{},
	}
	d.vtable, d.callSite = d.deriveVtable(pools), d.findCallSite(pools)
	return d
}

func (d *decoder) decode(p *pool) *aot.Pool {
	d.slots = d.slots[:0]
	objects := d.resolvedObjects(p)
	var present [kinds]bool
	for index := range p.tags {
		kind, ok := p.kind(index)
		if !ok {
			continue
		}
		present[kind] = true
		s := d.newSlot(kind, index, p.asset)
		switch {
		case kind == aot.ClassEntry:
			d.addIfValid(&s, d.name(&s, p) && d.linkClass(&s, p))
		case !slices.Contains(cachedKinds, kind):
			d.addIfValid(&s, d.name(&s, p) && d.linkObject(&s, p, objects))
		case !p.linked:
			d.addIfValid(&s, d.name(&s, p))
		}
	}
	whole := true
	for _, kind := range cachedKinds {
		if p.linked && present[kind] && !d.decodeEntries(p, kind, objects) {
			whole = false
		}
	}
	if !whole {
		d.checks.addLostPool(d.assets[p.asset].At)
	}
	slices.SortFunc(d.slots, func(a, b aot.Slot) int {
		return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.RawIndex, b.RawIndex))
	})
	return &aot.Pool{Holder: d.assets[p.class].Name, Class: p.class, Slots: slices.Clone(d.slots)}
}

func (d *decoder) newSlot(kind aot.Kind, index int, in aot.AssetID) aot.Slot {
	return aot.Slot{
		Kind: kind, Index: int32(index), RawIndex: -1, Basis: aot.ByPointer, At: d.assets[in].At,
		Target: aot.NoAsset, Mirror: aot.NoAsset, Lambda: aot.NoAsset,
	}
}

func (d *decoder) addIfValid(s *aot.Slot, valid bool) {
	d.checks.count(s, valid)
	if valid {
		d.slots = append(d.slots, *s)
	}
}

// decodeEntries decodes one of a cache's arrays, and returns false if that is missing from the hex.
func (d *decoder) decodeEntries(p *pool, kind aot.Kind, o poolObjects) bool {
	l := d.layouts[kind]
	if l == nil {
		d.checks.failed[kind] = true
		return true
	}
	array, entries := l.read(d.image, p)
	for raw := range len(entries) / l.size {
		entry := entries[raw*l.size:][:l.size]
		s := d.newSlot(kind, l.cpIndex(entry), array)
		s.RawIndex = int32(raw)
		d.addIfValid(&s, p.has(int(s.Index), kind) && d.name(&s, p) && d.linkEntry(&s, p, entry, o))
	}
	// An indy slot that no bytecode uses has no entry.
	return entries != nil || kind == aot.IndyEntry && p.cache != nil && wordAt(p.cache, l.array) == 0
}

func (d *decoder) linkEntry(s *aot.Slot, p *pool, entry []byte, o poolObjects) bool {
	if s.Kind == aot.IndyEntry {
		return d.linkIndy(s, p, entry, o)
	}
	first, second := d.layouts[s.Kind].resolvedFor(entry)
	if !resolves(s.Kind, first, second) {
		return first == 0 && second == 0 && u8(entry) == 0
	}
	s.Static = first == getstatic || second == putstatic || first == invokestatic
	s.Interface = first == invokeinterface
	if s.Kind == aot.FieldEntry {
		return d.link(s, u8(entry), aot.Class)
	}
	if u8(entry) == 0 {
		return second == invokevirtual && d.linkVirtual(s, p, entry)
	}
	return d.link(s, u8(entry), aot.Method) && (s.Target == aot.NoAsset || d.matchesMethod(s.Target, s) || polymorphic(s))
}

// polymorphic reports whether a call can be signature-polymorphic, so that its target is an adapter or intrinsic.
func polymorphic(s *aot.Slot) bool {
	return s.Class == "java.lang.invoke.MethodHandle" || s.Class == "java.lang.invoke.VarHandle" || s.Class == ""
}

// link marks a Slot as resolved to an address, and reports whether an asset of a type can be there.
func (d *decoder) link(s *aot.Slot, address uint64, t aot.Type) bool {
	s.State, s.Target = aot.Archived, d.typed(address, t)
	return s.Target != aot.NoAsset || d.mayBeOutsideMap(address)
}

func (d *decoder) linkClass(s *aot.Slot, p *pool) bool {
	if p.tag(int(s.Index)) != tagClass {
		return true
	}
	if valid := d.link(s, p.classPointer(int(s.Index)), aot.Class); s.Target == aot.NoAsset {
		return valid
	}
	s.Mirror = d.heap.mirrors.Get(s.Target)
	named := s.Class
	s.Class = d.assets[s.Target].Name
	// A hidden class can name itself without its suffix.
	return equalOrUnknown(named, s.Class) || s.Target == p.class && jvm.StableClass(named) == jvm.StableClass(s.Class)
}
