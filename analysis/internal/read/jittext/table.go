package jittext

// table maps indexes of the nameTable to values. A file can have many short runs and many names, so it is
// emptied by starting a new round, without touching its entries. On such a file a map costs 10% more.
type table[T any] struct {
	entries []entry[T]
	round   int32
}

type entry[T any] struct {
	value T
	round int32
}

// reset empties the table, and makes it take the indexes below size.
func (t *table[T]) reset(size int) {
	t.round++
	t.entries = append(t.entries, make([]entry[T], max(0, size-len(t.entries)))...)
}

// get returns the value at an index, or the zero value.
func (t *table[T]) get(i int32) (value T) {
	if e := &t.entries[i]; e.round == t.round {
		return e.value
	}
	return value
}

func (t *table[T]) set(i int32, value T) { t.entries[i] = entry[T]{value, t.round} }
