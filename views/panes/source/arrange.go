package source

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/views"
	"github.com/hotlens/hotlens/views/widgets"
)

// filled says which of the three columns have rows.
type filled struct{ source, bytecode, machine bool }

// arrangeColumns gives the width to the columns that have rows. Each of the others is a line below them that says
// why it is empty.
func (p *Pane) arrangeColumns() {
	now := filled{len(p.source.Rows()) > 0, len(p.bytecode.Rows()) > 0, len(p.machine.Rows()) > 0}
	if now == (filled{}) {
		now.bytecode = true // it explains itself, and the keyboard needs somewhere to be
	}
	p.sourceHint.Set(p.source.Empty)
	p.bytecodeHint.Set(p.bytecode.Empty)
	p.machineHint.Set(p.machine.Empty)
	if now == p.filled {
		return
	}
	p.filled = now
	p.source.HideByDefault(views.SelfTitle, now == filled{true, true, true}) // the text needs the room more
	hints := container.NewVBox()
	column := func(hasRows bool, caption, table, hint fyne.CanvasObject) fyne.CanvasObject {
		if !hasRows {
			hints.Add(hint)
			return nil
		}
		return widgets.Border(caption, nil, nil, nil, table)
	}
	source := column(now.source, p.sourceCaption, p.source, p.sourceHint)
	bytecode := column(now.bytecode, p.bytecodeCaption, p.bytecode, p.bytecodeHint)
	machine := column(now.machine, p.machineCaption, p.machine, p.machineHint)
	columns := p.beside("source.bytecode", 0.57, source, bytecode)
	if now.source && now.bytecode {
		columns = p.beside("source.machine", 0.64, columns, machine)
	} else {
		columns = p.beside("source.machineOfTwo", 0.55, columns, machine)
	}
	p.columns.Turn(widgets.Border(nil, hints, nil, nil, columns))
}

// beside splits two columns, or returns the one that isn't nil.
func (p *Pane) beside(name string, offset float64, left, right fyne.CanvasObject) fyne.CanvasObject {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return p.Arrangement().Beside(name, offset, left, right)
}
