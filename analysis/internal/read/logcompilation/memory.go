package logcompilation

// slab cuts the model's many small slices out of a few large ones, which saves about 5% of the CPU time of a load.
type slab[T any] struct{ free []T }

// take returns n zero values, or nil for none.
func (s *slab[T]) take(n int) []T {
	const size = 512
	switch {
	case n == 0:
		return nil
	case n > size/8:
		return make([]T, n)
	case n > len(s.free):
		s.free = make([]T, size)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) clone(values []T) []T {
	taken := s.take(len(values))
	copy(taken, values)
	return taken
}

// pool lends out values that are needed for one task only. Reusing them saves 15% of the CPU time of a load.
type pool[T any] struct {
	values []*T
	used   int
}

// get returns a value as its last user left it, so that its slices can be used again.
func (p *pool[T]) get() *T {
	if p.used == len(p.values) {
		p.values = append(p.values, new(T))
	}
	p.used++
	return p.values[p.used-1]
}

func (p *pool[T]) reset() { p.used = 0 }
