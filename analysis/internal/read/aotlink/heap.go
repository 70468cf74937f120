package aotlink

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/source"
)

// heapIndex holds the heap objects of each Class.
type heapIndex struct {
	mirrors, resolvedReferences aotmap.Assets[aot.AssetID]
	// complete is set if the map shows all resolved references, so that a missing one is null.
	complete bool
}

func indexHeap(img *image) *heapIndex {
	h := &heapIndex{mirrors: aotmap.Assets[aot.AssetID]{}, resolvedReferences: aotmap.Assets[aot.AssetID]{}}
	for object := range img.all(aot.Object) {
		class := img.mirrored(object)
		if class == aot.NoAsset {
			continue
		}
		h.mirrors[class] = object
		if array := img.field(object, "resolved_references", aot.Object); array != aot.NoAsset {
			h.resolvedReferences[class] = array
		}
	}
	damaged := slices.ContainsFunc(img.Notices, func(n source.Notice) bool { return n.Severity != source.Info })
	h.complete = len(h.resolvedReferences) > 0 && !img.Map.Production && !damaged
	return h
}

// field returns what an object's field refers to if that has a type, or else NoAsset.
func (img *image) field(object aot.AssetID, name string, t aot.Type) aot.AssetID {
	for _, ref := range img.Heap.Refs(object) {
		if ref.Field == name && img.is(ref.Target, t) {
			return ref.Target
		}
	}
	return aot.NoAsset
}

// mirrored returns the Class that an object is the mirror of, or NoAsset.
func (img *image) mirrored(object aot.AssetID) aot.AssetID {
	if img.assets[object].Name != "java.lang.Class" {
		return aot.NoAsset
	}
	return img.field(object, "klass", aot.Class)
}

// resolvedReferences returns the elements of a pool's resolved references that are not null, by their place.
func (d *decoder) resolvedReferences(p *pool) aotmap.Assets[int] {
	array := d.heap.resolvedReferences.Get(p.class)
	if array == aot.NoAsset {
		return nil
	}
	elements := aotmap.Assets[int]{}
	for _, ref := range d.Heap.Refs(array) {
		if ref.Field == "" && d.is(ref.Target, aot.Object) {
			elements[int(ref.Index)] = ref.Target
		}
	}
	return elements
}

// references returns the cp index of each of the first resolved references, as a u2. The rest are call sites.
func (d *decoder) references(p *pool) []byte {
	return d.elements(d.typed(wordAt(p.cache, d.referenceMap), arrayU2), 2)
}

// poolObjects is what a pool's resolved references hold.
type poolObjects struct {
	byPlace, byIndex aotmap.Assets[int]
	// complete is set if a slot that byIndex lacks is unresolved.
	complete bool
}

func (d *decoder) resolvedObjects(p *pool) poolObjects {
	o := poolObjects{byPlace: d.resolvedReferences(p), byIndex: aotmap.Assets[int]{}}
	indexes := d.references(p)
	for place := range len(indexes) / 2 {
		if object, ok := o.byPlace[place]; ok {
			o.byIndex[int(u2(indexes[2*place:]))] = object
		}
	}
	o.complete = d.heap.complete && (indexes != nil || o.byPlace == nil)
	return o
}

// The reference kinds of method handles.
const (
	refGetStatic       = 2
	refPutStatic       = 4
	refInvokeStatic    = 6
	refInvokeInterface = 9
)

// linkObject links a string, method handle or method type.
func (d *decoder) linkObject(s *aot.Slot, p *pool, o poolObjects) bool {
	if kind, _ := p.halves(int(s.Index)); s.Kind == aot.MethodHandleEntry {
		s.Static = kind == refGetStatic || kind == refPutStatic || kind == refInvokeStatic
		s.Interface = kind == refInvokeInterface
	}
	if s.Target = o.byIndex.Get(int(s.Index)); s.Target == aot.NoAsset {
		if !o.complete {
			s.State = aot.Unseen
		}
		return true
	}
	s.State = aot.Archived
	class := d.assets[s.Target].Name
	return (class == "java.lang.String") == (s.Kind == aot.StringEntry) &&
		(class == "java.lang.invoke.MethodType") == (s.Kind == aot.MethodTypeEntry)
}
