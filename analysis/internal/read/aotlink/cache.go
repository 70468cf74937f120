package aotlink

import (
	"iter"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
)

// The bytecodes that a cache entry is resolved for. invokehandle is HotSpot's own.
const (
	getstatic       = 178
	putstatic       = 179
	getfield        = 180
	putfield        = 181
	invokevirtual   = 182
	invokespecial   = 183
	invokestatic    = 184
	invokeinterface = 185
	invokehandle    = 233
)

// cachedKinds are the kinds of entry whose links are in the ConstantPoolCache, in an array each.
var cachedKinds = []aot.Kind{aot.FieldEntry, aot.MethodEntry, aot.IndyEntry}

// entryLayout describes one of a cache's arrays. An entry's first word is its target.
type entryLayout struct {
	// array is the offset of the array's pointer in the cache, and size is an entry's.
	array, size int
	// index is the offset of an entry's cp index. bytecodes is that of the two bytecodes of a field or method entry,
	// and is unknown if no entry is resolved.
	index, bytecodes int
}

// read returns a pool's array and its entries, which are nil if they can't be read.
func (l *entryLayout) read(img *image, p *pool) (aot.AssetID, []byte) {
	array := img.typed(wordAt(p.cache, l.array), arrayOther)
	return array, img.elements(array, l.size)
}

// entries yields the entries of all pools.
func (l *entryLayout) entries(img *image, pools []*pool) iter.Seq2[*pool, []byte] {
	return func(yield func(*pool, []byte) bool) {
		for _, p := range pools {
			_, entries := l.read(img, p)
			for entry := range slices.Chunk(entries, l.size) {
				if !yield(p, entry) {
					return
				}
			}
		}
	}
}

func (l *entryLayout) cpIndex(entry []byte) int { return int(u2(entry[l.index:])) }

// resolvedFor returns the bytecodes that an entry is resolved for, with 0 for none.
func (l *entryLayout) resolvedFor(entry []byte) (first, second byte) {
	if l.bytecodes == unknown {
		return 0, 0
	}
	return entry[l.bytecodes], entry[l.bytecodes+1]
}

// deriveEntryLayouts returns the layouts that pass their checks. An array's kind is that of the slots which its
// entries name.
func deriveEntryLayouts(img *image, pools []*pool) map[aot.Kind]*entryLayout {
	layouts := map[aot.Kind]*entryLayout{}
	for array, size := range findEntrySizes(img, pools) {
		for _, kind := range cachedKinds {
			l := &entryLayout{array: array, size: size, bytecodes: unknown}
			if !l.findIndex(img, pools, kind) || kind != aot.IndyEntry && !l.findBytecodes(img, pools, kind) {
				continue
			}
			if _, rival := layouts[kind]; rival {
				l = nil
			}
			layouts[kind] = l
		}
	}
	return layouts
}

// findEntrySizes returns the size of an entry for each offset at which caches point at an array of entries.
func findEntrySizes(img *image, pools []*pool) map[int]int {
	const maxEntrySize = 16 * wordSize
	votes := map[int]*layoutVote[int]{}
	for _, p := range pools {
		for offset, id := range img.pointers(p.cache) {
			body := img.body(id)
			if !img.is(id, arrayOther) || len(body) <= wordSize || u4(body) == 0 {
				continue
			}
			if votes[offset] == nil {
				votes[offset] = &layoutVote[int]{}
			}
			votes[offset].addSample((len(body) - wordSize) / int(u4(body)))
		}
	}
	sizes := map[int]int{}
	for offset, b := range votes {
		if size := b.winner(unknown); size > wordSize && size <= maxEntrySize {
			sizes[offset] = size
		}
	}
	return sizes
}

// maxSamples is enough entries to rule out chance, and keeps the search short.
const maxSamples = 4096

func (l *entryLayout) findIndex(img *image, pools []*pool, kind aot.Kind) bool {
	var places layoutVote[int]
	for p, entry := range l.entries(img, pools) {
		addOffsetSample(&places, entry[wordSize:], 2, func(pair []byte) bool { return p.has(int(u2(pair)), kind) })
		if places.samples == maxSamples {
			break
		}
	}
	offset := places.winner(unknown)
	l.index = wordSize + offset
	return offset != unknown
}

func (l *entryLayout) findBytecodes(img *image, pools []*pool, kind aot.Kind) bool {
	var places layoutVote[int]
	for _, entry := range l.entries(img, pools) {
		if u8(entry) != 0 && places.samples < maxSamples {
			addOffsetSample(&places, entry, 1, func(pair []byte) bool { return resolves(kind, pair[0], pair[1]) })
		}
	}
	l.bytecodes = places.winner(unknown)
	return l.bytecodes != unknown || places.samples == 0
}

// resolves reports whether two bytes can be the bytecodes of a resolved field or method entry.
func resolves(kind aot.Kind, first, second byte) bool {
	if first == 0 && second == 0 {
		return false
	}
	if kind == aot.FieldEntry {
		return (first == 0 || first == getstatic || first == getfield) &&
			(second == 0 || second == putstatic || second == putfield)
	}
	return (first == 0 || first >= invokespecial && first <= invokeinterface || first == invokehandle) &&
		(second == 0 || second == invokevirtual)
}
