package desktop

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"github.com/hotlens/hotlens/views/widgets"
)

// modal is something in front of the window that Escape closes. Fyne's ready-made dialogs won't do, since their
// controls keep that key to themselves.
type modal struct {
	overlay fyne.CanvasObject
	close   func()
}

// newDialog returns a dialog with some buttons below its content.
func (s *shell) newDialog(title string, content fyne.CanvasObject, buttons ...fyne.CanvasObject) *dialog.CustomDialog {
	d := dialog.NewCustomWithoutButtons(title, content, s.window)
	if len(buttons) > 0 {
		d.SetButtons(buttons)
	}
	return d
}

// lastingDialog is a dialog that is shown more than once.
type lastingDialog struct {
	*dialog.CustomDialog
	content fyne.CanvasObject
	canvas  fyne.Canvas
}

// Hide takes the keyboard away first. Fyne doesn't, so the control that had it would still show its focus ring next time.
func (d lastingDialog) Hide() {
	if widgets.Holds(d.content, d.canvas.Focused()) {
		d.canvas.Unfocus()
	}
	d.CustomDialog.Hide()
}

// showDialog shows a dialog at a size, or as near to it as fits, with the keyboard in one of its controls.
func (s *shell) showDialog(d dialog.Dialog, size fyne.Size, first widgets.Control) {
	size = size.Min(s.window.Canvas().Size().SubtractWidthHeight(32, 32))
	d.Resize(size)
	d.Show()
	d.Resize(size) // wrapped text claims too much height until it has a width
	s.pushModal(d.Hide, first)
}

// pushModal notes how to close what has just come to the front, and gives it the keyboard.
func (s *shell) pushModal(hide func(), first widgets.Control) {
	c := s.window.Canvas()
	s.modals = slices.DeleteFunc(s.modals, func(m modal) bool { return !slices.Contains(c.Overlays().List(), m.overlay) })
	s.modals = append(s.modals, modal{c.Overlays().Top(), hide})
	c.Focus(first)
}

// hasOverlay reports whether a dialog or a menu is in front of the window.
func (s *shell) hasOverlay() bool { return s.window.Canvas().Overlays().Top() != nil }

func (s *shell) closeModal() {
	top := s.window.Canvas().Overlays().Top()
	if i := slices.IndexFunc(s.modals, func(m modal) bool { return m.overlay == top }); i >= 0 {
		s.modals[i].close()
	}
}
