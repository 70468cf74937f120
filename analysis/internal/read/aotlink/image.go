package aotlink

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/mutf8"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
)

const wordSize = 8

// The array types. The digit is an element's size.
const (
	arrayU1    aot.Type = "TypeArrayU1"
	arrayU2    aot.Type = "TypeArrayU2"
	arrayU4    aot.Type = "TypeArrayU4"
	arrayU8    aot.Type = "TypeArrayU8"
	arrayOther aot.Type = "TypeArrayOther"
)

func u2(b []byte) uint16 { return binary.LittleEndian.Uint16(b) }
func u4(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }
func u8(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// image reads assets from the hex. It follows a pointer only to the start of an asset, and reads no further than
// that asset's end.
type image struct {
	*aotmap.Contents
	assets []aot.Asset
}

func newImage(contents *aotmap.Contents) *image {
	return &image{Contents: contents, assets: contents.Map.Assets}
}

func (img *image) is(id aot.AssetID, t aot.Type) bool {
	return id != aot.NoAsset && img.assets[id].Type == t
}

func (img *image) all(t aot.Type) iter.Seq[aot.AssetID] {
	return func(yield func(aot.AssetID) bool) {
		for id := range img.assets {
			if img.assets[id].Type == t && !yield(aot.AssetID(id)) {
				return
			}
		}
	}
}

func (img *image) at(address uint64) aot.AssetID {
	if address%wordSize != 0 {
		return aot.NoAsset
	}
	return img.AssetAt(address)
}

// typed returns the asset at an address if it has a type, or else NoAsset.
func (img *image) typed(address uint64, t aot.Type) aot.AssetID {
	if id := img.at(address); img.is(id, t) {
		return id
	}
	return aot.NoAsset
}

// body returns the bytes of a metadata asset, or nil unless the hex has them all.
func (img *image) body(id aot.AssetID) []byte {
	if id == aot.NoAsset {
		return nil
	}
	return img.Memory.Bytes(img.assets[id].Address, int(img.assets[id].Size))
}

// wordAt returns the word at an offset, or 0 if the offset is unknown or outside.
func wordAt(body []byte, offset int) uint64 {
	if offset < 0 || offset+wordSize > len(body) {
		return 0
	}
	return u8(body[offset:])
}

// pointers yields the offset and target of each word that is an asset's address.
func (img *image) pointers(body []byte) iter.Seq2[int, aot.AssetID] {
	return func(yield func(int, aot.AssetID) bool) {
		for offset := 0; offset+wordSize <= len(body); offset += wordSize {
			if id := img.at(u8(body[offset:])); id != aot.NoAsset && !yield(offset, id) {
				return
			}
		}
	}
}

// firstPointer returns the first asset of a type that another points at, or NoAsset.
func (img *image) firstPointer(from aot.AssetID, t aot.Type) aot.AssetID {
	for _, id := range img.pointers(img.body(from)) {
		if img.is(id, t) {
			return id
		}
	}
	return aot.NoAsset
}

// holdsPointers is false for the assets whose words can equal an address only by chance.
func holdsPointers(t aot.Type) bool {
	switch t {
	case aot.Symbol, aot.MiscData, aot.Object, arrayU1, arrayU2, arrayU4:
		return false
	}
	return true
}

// elements returns an array's elements, or nil if its length doesn't fit its size.
func (img *image) elements(array aot.AssetID, size int) []byte {
	body, start := img.body(array), 4
	if size >= wordSize {
		start = wordSize
	}
	if len(body) < start {
		return nil
	}
	end := uint64(start) + uint64(u4(body))*uint64(size)
	if end > uint64(len(body)) {
		return nil
	}
	return body[start:end]
}

// mayBeOutsideMap reports whether an address that starts no asset can still be a true pointer: into the base of a
// dynamic archive, into a missing part of the map, or to what a production map leaves out.
func (img *image) mayBeOutsideMap(address uint64) bool {
	if address == 0 || address%wordSize != 0 || img.at(address) != aot.NoAsset {
		return false
	}
	if !img.Map.Production && img.Memory.Bytes(address, 1) != nil {
		return false
	}
	return img.Map.Kind == aot.DynamicArchive || img.Map.Kind == aot.UnknownArchive ||
		slices.ContainsFunc(img.Map.Regions, func(r aot.Region) bool {
			return (r.Name == "rw" || r.Name == "ro") && address-r.Start < r.Size
		})
}

// text returns a Symbol's text. The hex has it exactly, while in the asset's line an escape and the six characters
// that spell one look the same.
func (img *image) text(symbol aot.AssetID) string {
	const lengthAt, textAt = 4, 6
	name, body := img.assets[symbol].Name, img.body(symbol)
	if len(body) < textAt || textAt+int(u2(body[lengthAt:])) > len(body) {
		return name
	}
	if raw := body[textAt:][:u2(body[lengthAt:])]; string(raw) != name {
		return mutf8.Decode(raw)
	}
	return name
}
