package aotlink

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
)

// The tags of constant-pool slots. Those from 100 up are HotSpot's own.
const (
	tagUtf8                = 1
	tagClass               = 7
	tagString              = 8
	tagField               = 9
	tagMethod              = 10
	tagInterfaceMethod     = 11
	tagNameAndType         = 12
	tagMethodHandle        = 15
	tagMethodType          = 16
	tagIndy                = 18
	tagUnresolvedClass     = 100
	tagClassInError        = 103
	tagMethodHandleInError = 104
	tagMethodTypeInError   = 105
)

// maxPoolHeader bounds the search for a ConstantPool's fields. The slots that it may take in point only at Symbols.
const maxPoolHeader = 24 * wordSize

// pool is the raw constant pool of a class.
type pool struct {
	class, asset        aot.AssetID
	header, tags, slots []byte
	// classes holds the pointers of resolved classes.
	classes []byte
	// cache is nil if the class was never linked, which linked tells from a cache that can't be read.
	cache  []byte
	linked bool
	// bootstraps holds each bootstrap specifier's place in operands, as a u4. Before JDK 26 the two are one array.
	bootstraps, operands []byte
}

// tag returns a slot's tag, or 0 if there is no such slot.
func (p *pool) tag(index int) byte {
	if index >= len(p.tags) {
		return 0
	}
	return p.tags[index]
}

// kind returns what a slot can be resolved to, and false if it is not one that resolves.
func (p *pool) kind(index int) (aot.Kind, bool) {
	switch p.tag(index) {
	case tagClass, tagUnresolvedClass, tagClassInError:
		return aot.ClassEntry, true
	case tagField:
		return aot.FieldEntry, true
	case tagMethod, tagInterfaceMethod:
		return aot.MethodEntry, true
	case tagIndy:
		return aot.IndyEntry, true
	case tagString:
		return aot.StringEntry, true
	case tagMethodHandle, tagMethodHandleInError:
		return aot.MethodHandleEntry, true
	case tagMethodType, tagMethodTypeInError:
		return aot.MethodTypeEntry, true
	}
	return 0, false
}

func (p *pool) has(index int, want aot.Kind) bool {
	kind, ok := p.kind(index)
	return ok && kind == want
}

func (p *pool) word(index int) uint64 { return wordAt(p.slots, index*wordSize) }

// halves returns the two indexes that a slot packs.
func (p *pool) halves(index int) (lo, hi int) {
	word := p.word(index)
	return int(uint16(word)), int(uint16(word >> 16))
}

// classPointer returns what a class slot is resolved to, or 0.
func (p *pool) classPointer(index int) uint64 {
	if p.tag(index) != tagClass {
		return 0
	}
	place, _ := p.halves(index)
	return wordAt(p.classes, place*wordSize)
}

// bootstrap returns the index of the method handle that links an indy slot, or 0.
func (p *pool) bootstrap(index int) int {
	number, _ := p.halves(index)
	if 4*number+4 > len(p.bootstraps) {
		return 0
	}
	place := 2 * uint64(u4(p.bootstraps[4*number:]))
	if place+2 > uint64(len(p.operands)) {
		return 0
	}
	return int(u2(p.operands[place:]))
}

// findPools returns the pool of each class that has a readable one. It starts from the classes because other
// ConstantPool assets, those of intrinsics and of excluded classes, bear a class's name too.
func findPools(img *image) ([]*pool, *checkResults) {
	var pools []*pool
	checks := &checkResults{}
	poolAt := findPoolPointer(img)
	for class := range img.all(aot.Class) {
		if strings.HasPrefix(img.assets[class].Name, "[") {
			continue
		}
		id := img.typed(wordAt(img.body(class), poolAt), aot.ConstantPool)
		if body := img.body(id); body != nil {
			pools = append(pools, &pool{class: class, asset: id, header: body[:min(len(body), maxPoolHeader)]})
		} else {
			checks.addLostPool(img.assets[class].At)
		}
	}
	layout, ok := derivePoolLayout(img, pools)
	if !ok {
		return nil, checks
	}
	readable := pools[:0]
	for _, p := range pools {
		if layout.read(img, p) {
			readable = append(readable, p)
		} else {
			checks.addLostPool(img.assets[p.asset].At)
		}
	}
	return readable, checks
}

// findPoolPointer returns the offset of the word in a Class that points at a ConstantPool of its name.
func findPoolPointer(img *image) int {
	var places layoutVote[int]
	for class := range img.all(aot.Class) {
		for offset, id := range img.pointers(img.body(class)) {
			if img.is(id, aot.ConstantPool) && img.assets[id].Name == img.assets[class].Name {
				places.addSample(offset)
				break
			}
		}
	}
	return places.winner(unknown)
}

// poolLayout holds the offsets in a ConstantPool.
type poolLayout struct{ tags, holder, classes, cache, bootstraps, operands, slots int }

func derivePoolLayout(img *image, pools []*pool) (poolLayout, bool) {
	field := func(t aot.Type) int { return findField(img, pools, func(p *pool) []byte { return p.header }, t) }
	l := poolLayout{
		tags: field(arrayU1), holder: field(aot.Class), classes: field(arrayU8), cache: field(aot.ConstantPoolCache),
		bootstraps: field(arrayU4), operands: field(arrayU2),
	}
	var starts layoutVote[int]
	for _, p := range pools {
		if tags := img.elements(img.typed(wordAt(p.header, l.tags), arrayU1), 1); tags != nil {
			starts.addSample(int(img.assets[p.asset].Size) - wordSize*len(tags))
		}
	}
	l.slots = starts.winner(unknown)
	return l, l.holder != unknown && l.classes != unknown && l.slots > max(l.tags, l.holder, l.classes, l.cache)
}

// findField returns the offset of the only word, in some part of each pool, that points at an asset of a type.
func findField(img *image, pools []*pool, part func(*pool) []byte, t aot.Type) int {
	var places layoutVote[int]
	for _, p := range pools {
		for offset, id := range img.pointers(part(p)) {
			if img.is(id, t) {
				places.addSample(offset)
			}
		}
	}
	return places.winner(unknown)
}

// read fills in a pool from its header, and reports whether the pool is whole and is its class's.
func (l poolLayout) read(img *image, p *pool) bool {
	array := func(offset int, t aot.Type, size int) []byte {
		return img.elements(img.typed(wordAt(p.header, offset), t), size)
	}
	body := img.body(p.asset)
	p.tags, p.classes = array(l.tags, arrayU1, 1), array(l.classes, arrayU8, wordSize)
	if len(body) != l.slots+wordSize*len(p.tags) || img.at(wordAt(p.header, l.holder)) != p.class {
		return false
	}
	p.slots = body[l.slots:]
	cache := wordAt(p.header, l.cache)
	p.cache, p.linked = img.body(img.typed(cache, aot.ConstantPoolCache)), cache != 0 || l.cache == unknown
	p.operands = array(l.operands, arrayU2, 2)
	p.bootstraps = p.operands
	if l.bootstraps != unknown {
		p.bootstraps = array(l.bootstraps, arrayU4, 4)
	}
	return true
}
