// Package aotmap reads the map of an AOT cache or CDS archive.
package aotmap

import (
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
)

// Contents is one map, with the raw material from which its links are decoded.
type Contents struct {
	// Map has the owners that names alone show, and no Pointers.
	Map *aot.Map
	VM  jvm.VM
	// Memory holds the hex of the rw and ro regions. It is empty without hex.
	Memory Memory
	// Heap holds the references between heap objects. It is empty without fields.
	Heap    Heap
	Notices []source.Notice

	metadata, objects addressIndex
}

// AssetAt returns the metadata asset that starts at an address, or NoAsset. It works without hex too.
func (c *Contents) AssetAt(address uint64) aot.AssetID { return c.metadata.find(address) }
