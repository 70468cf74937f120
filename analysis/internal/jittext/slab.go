package jittext

// slab hands out small slices of larger ones, which saves an allocation for each call.
type slab[T any] struct {
	block []T
	used  int
}

func (s *slab[T]) take(n int) []T {
	const largestBlock = 2048
	if s.used+n > len(s.block) {
		s.block, s.used = make([]T, max(n, min(2*len(s.block)+16, largestBlock))), 0
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// reset lets the current block be handed out again, with what it holds.
func (s *slab[T]) reset() { s.used = 0 }
