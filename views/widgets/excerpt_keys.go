package widgets

import "fyne.io/fyne/v2"

// Tapped implements fyne.Tappable.
func (e *Excerpt) Tapped(*fyne.PointEvent) { Focus(e) }

// TappedSecondary implements fyne.SecondaryTappable.
func (e *Excerpt) TappedSecondary(at *fyne.PointEvent) { PopUpMenu(e, at.Position, e.menu()) }

// ShowMenu implements Region.
func (e *Excerpt) ShowMenu() { PopUpMenu(e, e.scroll.Position().AddXY(pageMargin, 0), e.menu()) }

func (e *Excerpt) menu() []*MenuItem {
	if len(e.positions) == 0 {
		return nil
	}
	return []*MenuItem{CopyItem("Copy lines", e.Text()), CopyItem("Copy file and line number", e.positions[e.current].String())}
}

// FocusGained implements fyne.Focusable.
func (e *Excerpt) FocusGained() { e.focused = true; e.Refresh() }

// FocusLost implements fyne.Focusable.
func (e *Excerpt) FocusLost() { e.focused = false; e.Refresh() }

// TypedRune implements fyne.Focusable.
func (e *Excerpt) TypedRune(rune) {}

// TypedKey scrolls, and goes to the next position on Enter.
func (e *Excerpt) TypedKey(key *fyne.KeyEvent) {
	defer Guard()
	switch {
	case SharedKey(e, key):
	case IsEnter(key) && len(e.positions) > 0:
		e.step(1)
	default:
		scrollByKey(e.scroll, key.Name)
	}
}

// TypedShortcut copies the marked lines.
func (e *Excerpt) TypedShortcut(shortcut fyne.Shortcut) {
	if IsCopy(shortcut) {
		Copy(e.Text())
	}
}
