package jittext

// slab hands out small slices of larger ones, which saves an allocation for each call.
type slab[T any] struct {
	block []T
	used  int
	// grown is the size of the last block that was not reserved.
	grown int
}

func (s *slab[T]) take(n int) []T {
	const largestBlock = 2048
	if s.used+n > len(s.block) {
		s.block, s.used = make([]T, max(n, min(2*s.grown+16, largestBlock))), 0
		s.grown = len(s.block)
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

// reset lets the current block be handed out again, with what it holds.
func (s *slab[T]) reset() { s.used = 0 }

// reserve starts a block for the n items that are expected, so that none of it is wasted.
func (s *slab[T]) reserve(n int) { s.block, s.used = make([]T, n), 0 }

// withRoom returns a list that can take one more item. A full one grows towards the length that it would reach at
// its present rate, given the share of the file that has been read, which copies far less than append does.
func withRoom[T any](list []T, shareRead float64) []T {
	if len(list) < cap(list) {
		return list
	}
	const least, margin, most = 1.25, 1.1, 16
	growth := min(max(least, margin/shareRead), most)
	return append(make([]T, 0, int(growth*float64(len(list)))+64), list...)
}
