package aotlink

import (
	"strings"

	"github.com/hotlens/hotlens/analysis/aot"
)

// The index of a class's entry on the class path is 0 for the module image, and has these values besides.
const (
	arrayPathIndex        = -1
	unregisteredPathIndex = -9999
)

// markUnregistered finds the classes that custom loaders define, by the index of their entry on the class path.
func (img *image) markUnregistered() {
	var vote layoutVote[int]
	for _, known := range []struct {
		prefix string
		index  int16
	}{{"[", arrayPathIndex}, {"java.lang.", 0}} {
		const enough = 20 // as many of each kind, so that neither outvotes the other
		samples := 0
		for id := range img.all(aot.Class) {
			if samples < enough && strings.HasPrefix(img.assets[id].Name, known.prefix) {
				addOffsetSample(&vote, img.body(id), 2, func(pair []byte) bool { return int16(u2(pair)) == known.index })
				samples++
			}
		}
		if samples < enough {
			return
		}
	}
	offset := vote.winner(unknown)
	if offset == unknown {
		return
	}
	img.Map.HasLoaders = true
	for id := range img.all(aot.Class) {
		if body := img.body(id); offset+2 <= len(body) {
			img.assets[id].Unregistered = int16(u2(body[offset:])) == unregisteredPathIndex
		} else {
			img.Map.HasLoaders = false
		}
	}
}
