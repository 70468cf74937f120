package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

func (s *shell) showError(err error) {
	s.showSheet("Error", fyne.NewSize(560, 240), report.Callout("", err.Error(), diagram.Trouble))
}

// showFault reports a panic. One in drawing comes again at every frame, so each is shown once, and after the frame.
func (s *shell) showFault(err error) {
	if message := err.Error(); message != s.lastFault {
		s.lastFault = message
		go s.tasks.dispatch(func() { s.showError(err) })
	}
	s.status.message = s.lastFault
}

func (s *shell) showSheet(title string, size fyne.Size, blocks ...report.Block) {
	s.showReading(title, size, widgets.NewSheet(blocks...))
}

// showReading shows text, with the keyboard in it so that it can be scrolled and copied.
func (s *shell) showReading(title string, size fyne.Size, text fyne.CanvasObject) {
	d := s.newDialog(title, text, widgets.NewButton("Close", nil, s.closeModal))
	s.showDialog(d, size, widgets.Regions(text)[0])
}

func (s *shell) showAbout() {
	s.showSheet("About", fyne.NewSize(460, 260),
		report.Headline(appName+" "+s.app.Metadata().Version),
		report.Prose("Interactive diagrams from HotSpot JVM logs. It never changes a log and never reaches out to the network."),
		report.Prose("Built with Fyne, Graphviz and the DejaVu fonts."),
	)
}

// question is a dialog that ends in Cancel or in an action.
type question struct {
	*dialog.CustomDialog
	cancel, confirm *widgets.Button
}

func (s *shell) newQuestion(title string, content fyne.CanvasObject, verb string, act func()) *question {
	q := &question{cancel: widgets.NewButton("Cancel", nil, s.closeModal)}
	q.confirm = widgets.Primary(verb, nil, func() {
		q.Hide()
		act()
	})
	q.CustomDialog = s.newDialog(title, content, q.cancel, q.confirm)
	return q
}

// submit is for Enter in one of the question's entries.
func (q *question) submit(string) {
	if !q.confirm.Disabled() {
		q.confirm.OnTapped()
	}
}

// field is one row of a form.
type field struct {
	label   string
	control fyne.CanvasObject
}

func newForm(fields ...field) fyne.CanvasObject {
	form := container.New(layout.NewFormLayout())
	for _, f := range fields {
		form.Add(widget.NewLabelWithStyle(f.label, fyne.TextAlignTrailing, fyne.TextStyle{Bold: true}))
		form.Add(f.control)
	}
	return form
}

func setEnabled(on bool, controls ...fyne.Disableable) {
	for _, control := range controls {
		if on {
			control.Enable()
		} else {
			control.Disable()
		}
	}
}
