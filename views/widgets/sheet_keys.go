package widgets

import "fyne.io/fyne/v2"

// FocusGained implements fyne.Focusable.
func (s *Sheet) FocusGained() { s.focused = true; s.Refresh() }

// FocusLost implements fyne.Focusable.
func (s *Sheet) FocusLost() {
	s.focused, s.page.current = false, noRow
	s.Refresh()
}

// TypedRune implements fyne.Focusable.
func (s *Sheet) TypedRune(rune) {}

// TypedKey steps through the links, and scrolls.
func (s *Sheet) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	switch {
	case SharedKey(s, e):
	case presses(e):
		s.page.follow()
	case e.Name == fyne.KeyDown && s.step(1), e.Name == fyne.KeyUp && s.step(-1):
	default:
		scrollByKey(s.scroll, e.Name)
		if s.page.current != noRow && !s.nearView(s.page.current, 0) {
			s.page.point(noRow) // Enter must not follow a link that can't be seen
		}
	}
}

// step goes to the next link, unless that would skip text that has not been in view.
func (s *Sheet) step(direction int) bool {
	g, room := s.page, s.scroll.Size().Height
	count, from := min(len(g.blocks), len(g.extents)), g.current
	if from == noRow && direction < 0 {
		from = count
	}
	for i := from + direction; i >= 0 && i < count; i += direction {
		if !isActive(g.blocks[i]) || !s.nearView(i, 0) && (g.current == noRow || !s.nearView(i, room/2)) {
			continue
		}
		g.point(i)
		e := g.extents[i]
		s.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(max(s.scroll.Offset.Y, e.x+e.width+pageMargin-room), e.x-pageMargin))))
		return true
	}
	return false
}

// nearView reports whether some of a block is within a distance of what is in view.
func (s *Sheet) nearView(block int, distance float32) bool {
	if block >= len(s.page.extents) {
		return false
	}
	e, top := s.page.extents[block], s.scroll.Offset.Y
	return e.x+e.width > top-distance && e.x < top+s.scroll.Size().Height+distance
}

// TypedShortcut copies all of the text.
func (s *Sheet) TypedShortcut(shortcut fyne.Shortcut) {
	if IsCopy(shortcut) || isCopyAll(shortcut) {
		Copy(s.page.text(copiedText))
	}
}

// ShowMenu implements Region.
func (s *Sheet) ShowMenu() {
	at := fyne.NewSquareOffsetPos(2 * pageMargin)
	if i := s.page.current; i != noRow && i < len(s.page.extents) {
		at.Y = s.page.extents[i].x + s.page.extents[i].width - s.scroll.Offset.Y
	}
	PopUpMenu(s, at, s.page.menuFor(s.page.current))
}
