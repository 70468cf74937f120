package aotlink

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
)

// setOwner gives an asset an owner, unless either is NoAsset or a cycle could come of it.
func (img *image) setOwner(id, owner aot.AssetID) {
	const maxDepth = 32
	if id == aot.NoAsset || owner == aot.NoAsset {
		return
	}
	above := owner
	for depth := 0; above != aot.NoAsset; depth++ {
		if above == id || depth == maxDepth {
			return
		}
		above = img.assets[above].Owner
	}
	img.assets[id].Owner = owner
}

func (img *image) setHeapOwners(heap *heapIndex) {
	for class, mirror := range heap.mirrors {
		img.setOwner(mirror, class)
		img.setOwner(heap.resolvedReferences.Get(class), class)
	}
}

// setMetadataOwners replaces the owners that names suggest with those that pointers show.
func (img *image) setMetadataOwners(pools []*pool) {
	holders := map[aot.AssetID]aot.AssetID{}
	for _, p := range pools {
		holders[p.asset] = p.class
		img.setOwner(p.asset, p.class)
	}
	for method := range img.all(aot.Method) {
		img.setMethodOwners(method, holders)
	}
	for i := range img.assets {
		id := aot.AssetID(i)
		for _, t := range ownerTypes(img.assets[id].Type) {
			if subject := img.firstPointer(id, t); subject != aot.NoAsset {
				img.setOwner(id, subject)
				break
			}
		}
	}
	img.setOwnersByReferrer()
}

// setMethodOwners ties a Method to the holder of its pool. An intrinsic has a pool to itself, which is then its own.
func (img *image) setMethodOwners(method aot.AssetID, holders map[aot.AssetID]aot.AssetID) {
	code := img.firstPointer(method, aot.ConstMethod)
	img.setOwner(code, method)
	constants := img.firstPointer(code, aot.ConstantPool)
	if class, ok := holders[constants]; ok {
		img.setOwner(method, class)
		return
	}
	class := img.firstPointer(constants, aot.Class)
	img.setOwner(method, class)
	if usual := img.firstPointer(class, aot.ConstantPool); usual != aot.NoAsset && usual != constants {
		img.setOwner(constants, method)
	}
}

// ownerTypes returns the types that can own an asset of a type, best first. The asset's first pointer to one leads
// to its owner.
func ownerTypes(t aot.Type) []aot.Type {
	switch t {
	case aot.ConstantPoolCache:
		return []aot.Type{aot.ConstantPool}
	case aot.MethodCounters, aot.MethodData:
		return []aot.Type{aot.Method}
	case aot.KlassTrainingData:
		return []aot.Type{aot.Class}
	case aot.MethodTrainingData:
		return []aot.Type{aot.Method, aot.KlassTrainingData}
	case aot.CompileTrainingData:
		return []aot.Type{aot.MethodTrainingData}
	}
	return nil
}

// isPart reports whether assets of a type exist only as parts of others.
func isPart(t aot.Type) bool {
	return strings.Contains(string(t), "Array") || t == "Annotations" || t == "RecordComponent" || t == aot.MethodCounters
}

// setOwnersByReferrer gives each part that has no owner to the only asset that points at it.
func (img *image) setOwnersByReferrer() {
	const shared = aot.NoAsset - 1
	referrers := slices.Repeat([]aot.AssetID{aot.NoAsset}, len(img.assets))
	for i := range img.assets {
		if !holdsPointers(img.assets[i].Type) {
			continue
		}
		from := aot.AssetID(i)
		for _, to := range img.pointers(img.body(from)) {
			if referrers[to] == aot.NoAsset {
				referrers[to] = from
			} else if referrers[to] != from {
				referrers[to] = shared
			}
		}
	}
	for id, referrer := range referrers {
		if asset := &img.assets[id]; referrer != shared && asset.Owner == aot.NoAsset && isPart(asset.Type) {
			img.setOwner(aot.AssetID(id), referrer)
		}
	}
}
