package logcompilation

import "testing"

func TestHashTableKeepsHashesThatShareASlot(t *testing.T) {
	var table hashTable[int]
	const count = 100
	for i := range count {
		check(t, "before it is added", table.get(uint64(i)<<32-1), nil)
		table.add(uint64(i)<<32-1, &i)
	}
	for i := range count {
		check(t, "value", table.get(uint64(i)<<32-1), &i)
	}
	check(t, "the hash of a free slot", table.get(0), nil)
}
