package aotlink

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// findCallSite returns the offset of the u2 in a resolved indy entry that selects its object from the resolved
// references, where the call sites follow the slots.
func (d *decoder) findCallSite(pools []*pool) int {
	l := d.layouts[aot.IndyEntry]
	if l == nil {
		return unknown
	}
	var places layoutVote[int]
	var last *pool
	var elements aotmap.Assets[int]
	for p, entry := range l.entries(d.image, pools) {
		if u8(entry) == 0 {
			continue
		}
		if p != last {
			last, elements = p, d.resolvedReferences(p)
		}
		if first := len(d.references(p)) / 2; elements != nil {
			addOffsetSample(&places, entry, 2, func(pair []byte) bool {
				_, ok := elements[int(u2(pair))]
				return ok && int(u2(pair)) >= first
			})
		}
	}
	return places.winner(unknown)
}

// linkIndy links a call site to its bootstrap method and lambda class. The entry itself points at an adapter.
func (d *decoder) linkIndy(s *aot.Slot, p *pool, entry []byte, o poolObjects) bool {
	if u8(entry) == 0 {
		return true
	}
	if !d.link(s, u8(entry), aot.Method) {
		return false
	}
	_, member := p.halves(p.bootstrap(int(s.Index)))
	s.Target = d.bootstrapMethod(d.memberClass(p, member), s)
	if d.callSite != unknown && s.Class == "java.lang.invoke.LambdaMetafactory" {
		s.Lambda = d.lambda(o.byPlace.Get(int(u2(entry[d.callSite:]))), maxLambdaDepth)
	}
	return true
}

type bootstrapKey struct {
	class  aot.AssetID
	method jvm.Method
}

// bootstrapMethod returns the Method that an indy names. Its class may be unresolved, and then must be the only one
// of its name.
func (d *decoder) bootstrapMethod(class aot.AssetID, s *aot.Slot) aot.AssetID {
	key := bootstrapKey{class, jvm.Method{Class: s.Class, Name: s.Name, Descriptor: s.Descriptor}}
	if id, ok := d.bootstraps[key]; ok {
		return id
	}
	if class == aot.NoAsset {
		if classes := d.Map.Classes(s.Class); len(classes) == 1 {
			class = classes[0]
		}
	}
	d.bootstraps[key] = aot.NoAsset
	for id := range d.all(aot.Method) {
		asset := &d.assets[id]
		if class != aot.NoAsset && asset.Owner == class && asset.Method != nil && *asset.Method == key.method {
			d.bootstraps[key] = id
		}
	}
	return d.bootstraps[key]
}

const maxLambdaDepth = 3

// lambda returns the lambda Class behind a call site's method handle, which is bound to the one instance of that
// class, or calls its constructor or factory.
func (d *decoder) lambda(object aot.AssetID, depth int) aot.AssetID {
	if object == aot.NoAsset {
		return aot.NoAsset
	}
	class := d.mirrored(object)
	if class == aot.NoAsset {
		class = d.Heap.Class(object)
	}
	if class != aot.NoAsset && strings.Contains(d.assets[class].Name, "$$Lambda") {
		return class
	}
	if depth == 0 {
		return aot.NoAsset
	}
	for _, name := range []string{"argL0", "instanceClass", "member", "clazz"} {
		if class := d.lambda(d.field(object, name, aot.Object), depth-1); class != aot.NoAsset {
			return class
		}
	}
	return aot.NoAsset
}
