package logcompilation

// hashTable maps hashes to values. Its one flat array spares a look-up the cache misses of a map's several levels.
// The zero hashTable is empty.
type hashTable[T any] struct {
	// slots has a power of two as its length, and is at most three quarters full.
	slots []hashSlot[T]
	used  int
}

type hashSlot[T any] struct {
	hash  uint64
	value *T
}

// get returns the value with a hash, or nil.
func (t *hashTable[T]) get(hash uint64) *T {
	if t.used == 0 {
		return nil
	}
	return t.slot(hash).value
}

// add stores a value under a hash that has none yet.
func (t *hashTable[T]) add(hash uint64, value *T) {
	if t.used++; 4*t.used > 3*len(t.slots) {
		old := t.slots
		t.slots = make([]hashSlot[T], max(8, 2*len(old)))
		for _, s := range old {
			if s.value != nil {
				*t.slot(s.hash) = s
			}
		}
	}
	*t.slot(hash) = hashSlot[T]{hash, value}
}

// slot returns the slot that has a hash, or else the free one for it.
func (t *hashTable[T]) slot(hash uint64) *hashSlot[T] {
	for i := hash; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.hash == hash || s.value == nil {
			return s
		}
	}
}
