package aotmap

import (
	"github.com/hotlens/hotlens/analysis/aot"
)

// assetsByName finds the asset with a name, where only one has it.
type assetsByName map[string]namedAsset

type namedAsset struct {
	first  aot.AssetID
	shared bool
}

func (b assetsByName) add(name string, id aot.AssetID) {
	if earlier, shared := b[name]; shared {
		b[name] = namedAsset{earlier.first, true}
	} else if name != "" {
		b[name] = namedAsset{first: id}
	}
}

func (b assetsByName) only(name string) aot.AssetID {
	if found, ok := b[name]; ok && !found.shared {
		return found.first
	}
	return aot.NoAsset
}

// findOwners gives each asset the owner that its name shows. An owner is a Class, or a Method whose owner is a Class,
// so there is no cycle.
func (j *joiner) findOwners() {
	assets := j.Map.Assets
	classes, methods, pools := assetsByName{}, assetsByName{}, assetsByName{}
	for id := range assets {
		switch asset := &assets[id]; asset.Type {
		case aot.Class:
			classes.add(asset.Name, aot.AssetID(id))
		case aot.Method:
			methods.add(asset.Detail, aot.AssetID(id))
		case aot.ConstantPool:
			pools.add(asset.Name, aot.AssetID(id))
		}
	}
	names := newNames()
	for id := range assets {
		asset := &assets[id]
		switch {
		case describesMethod(asset.Type):
			if method, ok := methods[asset.Detail]; ok {
				asset.Name, asset.Method = assets[method.first].Name, assets[method.first].Method
				asset.Owner = methods.only(asset.Detail)
			} else {
				names.nameMethod(asset)
			}
		case asset.Type == aot.ConstantPool && pools[asset.Name].shared:
			// Each method-handle intrinsic has a pool in the name of MethodHandle that is not that class's.
		case describesClass(asset.Type):
			asset.Owner = classes.only(asset.Name)
		case asset.Type == aot.Object && asset.Name == mirrorClass:
			asset.Owner = j.mirroredClass(aot.AssetID(id), classes)
		}
		if asset.Method != nil && asset.Owner == aot.NoAsset {
			asset.Owner = classes.only(asset.Method.Class)
		}
	}
}

func (j *joiner) mirroredClass(mirror aot.AssetID, classes assetsByName) aot.AssetID {
	for _, ref := range j.Heap.Refs(mirror) {
		if ref.Field == mirrorsClassField && j.Map.Assets[ref.Target].Type == aot.Class {
			return ref.Target
		}
	}
	return classes.only(j.Map.Assets[mirror].Detail)
}
