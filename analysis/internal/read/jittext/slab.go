package jittext

import "github.com/hotlens/hotlens/analysis/source"

// slab hands out small slices of larger ones, which saves an allocation for each. A load takes about 15% less CPU
// time for the slab of nodes, as much for that of targets, and 4 to 8% for each of calls, decisions and tasks.
type slab[T any] struct {
	block []T
	used  int
}

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.block) {
		s.grow(n)
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

func (s *slab[T]) grow(n int) {
	const largestBlock = 2048
	s.block, s.used = make([]T, max(n, min(2*len(s.block)+16, largestBlock))), 0
}

// put returns a pointer to a copy of an item.
func (s *slab[T]) put(item T) *T {
	place := &s.take(1)[0]
	*place = item
	return place
}

// extend is append for a list that starts empty. It stays in the slab for as long as it is the last thing taken.
func (s *slab[T]) extend(list []T, item T) []T {
	switch n := len(list); {
	case n == 0:
		list = s.take(1)[:0]
	case s.used < len(s.block) && &list[n-1] == &s.block[s.used-1]:
		s.used++
		list = s.block[s.used-1-n : s.used-1 : s.used]
	}
	return append(list, item)
}

// reset lets the current block be handed out again, with what it holds.
func (s *slab[T]) reset() { s.used = 0 }

// emptied returns an empty list with room for n items, in the memory of an old one if that will do.
func emptied[T any](list []T, n int) []T {
	if cap(list) < n {
		return make([]T, 0, n)
	}
	return list[:0]
}

// emptiedMap is the same for a map. One that is far too large is dropped, as clearing it takes long.
func emptiedMap[K comparable, V any](m map[K]V, n int) map[K]V {
	if m == nil || len(m) > 8*n {
		return make(map[K]V, n)
	}
	clear(m)
	return m
}

// growForFile returns a list that can take one more item. A full list grows towards the length that it will have at
// the end of the file, going by the offset read so far. That copies less than append, and saves 5 to 10% of a load.
func growForFile[T any](list []T, file *source.File, offset int64) []T {
	if len(list) < cap(list) {
		return list
	}
	const least, margin, most = 1.25, 1.1, 16
	shareRead := float64(offset+1) / float64(file.Size()+1)
	growth := min(max(least, margin/shareRead), most)
	return append(make([]T, 0, int(growth*float64(len(list)))+64), list...)
}
