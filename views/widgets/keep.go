package widgets

import "slices"

// Keeper is a widget that can note how it is scrolled or zoomed, and go back to that once its content is replaced.
type Keeper interface {
	Keep() (restore func())
}

// KeepAll notes the places of some widgets.
func KeepAll(keepers ...Keeper) (restore func()) {
	var restores []func()
	for _, keeper := range keepers {
		restores = append(restores, keeper.Keep())
	}
	return func() {
		for _, restore := range restores {
			restore()
		}
	}
}

// Keep implements Keeper.
func (t *Table[T]) Keep() func() {
	top := t.top
	return func() {
		t.scrollTo(top)
		t.Refresh()
	}
}

// Keep implements Keeper.
func (s *Sheet) Keep() func() {
	offset := s.scroll.Offset
	return func() { s.scroll.ScrollToOffset(offset) }
}

// Keep implements Keeper.
func (e *Excerpt) Keep() func() {
	offset, at := e.scroll.Offset, slices.Clone(e.positions)
	return func() {
		if len(at) > 0 && len(e.positions) > 0 && at[0].Offset == e.positions[0].Offset {
			e.scroll.ScrollToOffset(offset)
		}
	}
}
