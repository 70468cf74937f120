package aotmap

import (
	"math"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
)

func TestAddressesAgreeWithAMap(t *testing.T) {
	for _, starts := range [][]uint64{nil, {0}, {8, 16, 24, 4096}, {64, 8, 64, 9}, {math.MaxUint64, 0, 8, 1 << 40}} {
		var table addressIndex
		want := map[uint64]aot.AssetID{}
		for id, start := range starts {
			table.add(start, aot.AssetID(id))
			want[start] = aot.AssetID(id)
		}
		table.index()
		for _, near := range append(starts, 0, 1<<50) {
			for _, address := range []uint64{near - 1, near, near + 1} {
				id, ok := want[address]
				if !ok {
					id = aot.NoAsset
				}
				if got := table.find(address); got != id {
					t.Errorf("among %v, find(%d) = %d, want %d", starts, address, got, id)
				}
			}
		}
	}
}
