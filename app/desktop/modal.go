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

// lastingDialog is the dialog of some work that goes on while it is closed.
type lastingDialog struct {
	*dialog.CustomDialog
	content fyne.CanvasObject
	shell   *shell
	// first returns the control that gets the keyboard.
	first func() widgets.Control
}

func (s *shell) newLastingDialog(title string, content fyne.CanvasObject, first func() widgets.Control) lastingDialog {
	return lastingDialog{s.newDialog(title, content), content, s, first}
}

func (d lastingDialog) show() { d.shell.showDialog(d, fyne.NewSize(900, 720), d.first()) }

// workEnded closes the dialog or, if there is something to read in it, brings it back.
func (d lastingDialog) workEnded(toRead bool) {
	if !toRead {
		d.Hide()
	} else if !d.shell.hasOverlay() {
		d.show()
	}
}

// Hide takes the keyboard away first. Fyne doesn't, so the control that had it would still show its focus ring next time.
func (d lastingDialog) Hide() {
	if c := d.shell.window.Canvas(); widgets.Holds(d.content, c.Focused()) {
		c.Unfocus()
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
