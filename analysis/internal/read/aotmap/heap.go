package aotmap

import (
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
)

// maxUnlistedRoots is how many roots may be missing before a number is taken to be wild.
const maxUnlistedRoots = 1 << 16

// Heap is what the heap objects refer to.
type Heap struct {
	// objects has an entry for each asset from first on.
	first   aot.AssetID
	objects []heapObject
	refs    []Ref
}

type heapObject struct {
	class    aot.AssetID
	from, to int32 // in refs
}

// Ref is a field or element that refers to a heap object, or to a Class asset.
type Ref struct {
	// Field is the field's name, or empty for an element. A mirror's own Class is "klass", and its resolved
	// references are "resolved_references" in every JDK.
	Field string
	// Index is an element's index.
	Index  int32
	Target aot.AssetID
}

// Refs returns the references of an object that are not null, in the map's order. One whose target the map lacks is
// left out.
func (h *Heap) Refs(object aot.AssetID) []Ref {
	o := h.object(object)
	if o == nil {
		return nil
	}
	return h.refs[o.from:o.to:o.to]
}

// Class returns the Class asset of an object's type, or NoAsset.
func (h *Heap) Class(object aot.AssetID) aot.AssetID {
	if o := h.object(object); o != nil {
		return o.class
	}
	return aot.NoAsset
}

func (h *Heap) object(id aot.AssetID) *heapObject {
	if id < h.first || int(id-h.first) >= len(h.objects) {
		return nil
	}
	return &h.objects[id-h.first]
}

func (j *joiner) linkHeap() {
	first := slices.IndexFunc(j.Map.Assets, func(a aot.Asset) bool { return a.Type == aot.Object })
	if first < 0 || !j.Map.HasFields {
		return
	}
	links := 0
	for _, s := range j.sections {
		links += len(s.links)
	}
	j.Heap = Heap{
		first:   aot.AssetID(first),
		objects: slices.Repeat([]heapObject{{class: aot.NoAsset}}, len(j.Map.Assets)-first),
		refs:    make([]Ref, 0, links),
	}
	base := aot.AssetID(0)
	for _, s := range j.sections {
		for _, l := range s.links {
			if object := j.Heap.object(base + aot.AssetID(l.object)); object != nil {
				j.addLink(object, l)
			}
		}
		base += aot.AssetID(len(s.assets))
	}
}

func (j *joiner) addLink(object *heapObject, l link) {
	var target aot.AssetID
	switch l.kind {
	case toOwnType:
		object.class = j.classAt(l.target)
		return
	case toClass:
		target = j.classAt(l.target)
	case toObject:
		target = j.objects.find(l.target)
	}
	if target == aot.NoAsset {
		return
	}
	if object.to == 0 {
		object.from = int32(len(j.Heap.refs))
	}
	j.Heap.refs = append(j.Heap.refs, Ref{Field: l.field, Index: l.index, Target: target})
	object.to = int32(len(j.Heap.refs))
}

func (j *joiner) classAt(address uint64) aot.AssetID {
	if id := j.AssetAt(address); id != aot.NoAsset && j.Map.Assets[id].Type == aot.Class {
		return id
	}
	return aot.NoAsset
}

func (j *joiner) findRoots() {
	listed := 0
	for _, s := range j.sections {
		for _, r := range s.roots {
			if listed++; int(r.number) > listed+maxUnlistedRoots {
				j.unread.Add(s.at.File.At(r.offset))
				continue
			}
			for len(j.Map.Roots) <= int(r.number) {
				j.Map.Roots = append(j.Map.Roots, aot.NoAsset)
			}
			if !r.null {
				j.Map.Roots[r.number] = j.objects.find(r.target)
			}
		}
	}
}
