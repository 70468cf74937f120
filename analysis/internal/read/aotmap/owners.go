package aotmap

import (
	"github.com/hotlens/hotlens/analysis/aot"
)

// Assets finds an asset by a key, such as its name. A key that several share stands for NoAsset.
type Assets[K comparable] map[K]aot.AssetID

// Add enters an asset under a key.
func (a Assets[K]) Add(key K, id aot.AssetID) {
	if _, taken := a[key]; taken {
		id = aot.NoAsset
	}
	a[key] = id
}

// Get returns the only asset with a key, or NoAsset.
func (a Assets[K]) Get(key K) aot.AssetID {
	if id, ok := a[key]; ok {
		return id
	}
	return aot.NoAsset
}

// findOwners gives each asset the owner that its name shows. An owner is a Class, or a Method whose owner is a Class,
// so there is no cycle.
func (j *joiner) findOwners() {
	assets := j.Map.Assets
	classes, methods, pools := Assets[string]{}, Assets[string]{}, Assets[string]{}
	for id := range assets {
		switch asset := &assets[id]; asset.Type {
		case aot.Class:
			classes.Add(asset.Name, aot.AssetID(id))
		case aot.Method:
			methods.Add(asset.Detail, aot.AssetID(id))
		case aot.ConstantPool:
			pools.Add(asset.Name, aot.AssetID(id))
		}
	}
	delete(classes, "") // a line may lack its name
	delete(methods, "")
	names := newNames()
	for id := range assets {
		asset := &assets[id]
		switch {
		case describesMethod(asset.Type):
			if asset.Owner = methods.Get(asset.Detail); asset.Owner != aot.NoAsset {
				asset.Name, asset.Method = assets[asset.Owner].Name, assets[asset.Owner].Method
			} else {
				names.nameMethod(asset)
			}
		case asset.Type == aot.ConstantPool && pools[asset.Name] == aot.NoAsset:
			// Each method-handle intrinsic has a pool in the name of MethodHandle that is not that class's.
		case describesClass(asset.Type):
			asset.Owner = classes.Get(asset.Name)
		case asset.Type == aot.Object && asset.Name == mirrorClass:
			asset.Owner = j.mirroredClass(aot.AssetID(id), classes)
		}
		if asset.Method != nil && asset.Owner == aot.NoAsset {
			asset.Owner = classes.Get(asset.Method.Class)
		}
	}
}

func (j *joiner) mirroredClass(mirror aot.AssetID, classes Assets[string]) aot.AssetID {
	for _, ref := range j.Heap.Refs(mirror) {
		if ref.Field == mirrorsClassField && j.Map.Assets[ref.Target].Type == aot.Class {
			return ref.Target
		}
	}
	return classes.Get(j.Map.Assets[mirror].Detail)
}
