package widgets

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
)

// Foldable gives the excerpt a handle, and returns the one-line strip that stands for it while it is folded. A click
// on either calls toggle.
func (e *Excerpt) Foldable(toggle func()) (strip fyne.CanvasObject) {
	e.tools.Add(NewHandle("Hide", Downwards, toggle))
	e.strip = NewHandle("Log", Upwards, toggle)
	e.strip.line = e.drawStrip
	return e.strip
}

// CurrentLine returns the line that the excerpt is centred on, without its indent.
func (e *Excerpt) CurrentLine() string {
	if row := e.currentRow(); row >= 0 {
		return strings.TrimSpace(e.lines.lines[row].Text)
	}
	return ""
}

func (e *Excerpt) currentRow() int {
	return slices.IndexFunc(e.lines.lines, func(l source.Line) bool { return l.Number == e.lines.current })
}

func (e *Excerpt) drawStrip(k *drawList, width float32) {
	p, x := Palette(), float32(captionMargin)
	place := shortenToFit(e.caption.Text(), width-x)
	k.text(place, x, 0, handleHeight, labelFace, p.Color(diagram.Routine))
	x += labelFace.measure(place).Width + 2*captionMargin
	line, room := []rune(e.CurrentLine()), min(excerptColumns, int((width-x)/codeCharWidth()))
	if room < 2 {
		return
	}
	if len(line) > room {
		line = append(line[:room-1], '…')
	}
	k.text(string(line), x, 0, handleHeight, codeFace, p.Color(diagram.Plain))
}
