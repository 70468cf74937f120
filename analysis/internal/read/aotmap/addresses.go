package aotmap

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
)

// addressIndex finds the assets of one address space. Pointers mostly lead near to one another, so a table in the order
// of addresses stays in the CPU's cache where a map would not, which saves about 5% of a load.
type addressIndex struct {
	entries []addressEntry
	// The space from lowest on is cut into pages of 1<<shift bytes. Page i has entries[pages[i]:pages[i+1]].
	lowest uint64
	shift  int
	pages  []int32
}

type addressEntry struct {
	address uint64
	id      aot.AssetID
}

func (a *addressIndex) add(address uint64, id aot.AssetID) {
	a.entries = append(a.entries, addressEntry{address, id})
}

// index prepares for find, with about a page for each entry.
func (a *addressIndex) index() {
	if len(a.entries) == 0 {
		return
	}
	slices.SortFunc(a.entries, func(x, y addressEntry) int {
		return cmp.Or(cmp.Compare(x.address, y.address), cmp.Compare(x.id, y.id))
	})
	a.lowest = a.entries[0].address
	extent := a.entries[len(a.entries)-1].address - a.lowest
	a.shift = max(0, bits.Len64(extent)-bits.Len(uint(len(a.entries))))
	a.pages = make([]int32, extent>>a.shift+2)
	for _, entry := range a.entries {
		a.pages[(entry.address-a.lowest)>>a.shift+1]++
	}
	for i := 1; i < len(a.pages); i++ {
		a.pages[i] += a.pages[i-1]
	}
}

// find returns the last of the assets at an address, or NoAsset.
func (a *addressIndex) find(address uint64) aot.AssetID {
	page := (address - a.lowest) >> a.shift
	if address < a.lowest || len(a.pages) == 0 || page >= uint64(len(a.pages)-1) {
		return aot.NoAsset
	}
	from, to := a.pages[page], a.pages[page+1]
	for from < to {
		if middle := from + (to-from)/2; a.entries[middle].address <= address {
			from = middle + 1
		} else {
			to = middle
		}
	}
	if from == 0 || a.entries[from-1].address != address {
		return aot.NoAsset
	}
	return a.entries[from-1].id
}
