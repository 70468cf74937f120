package views

import (
	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/widgets"
)

// Part is a part of a Frame that folds away. It ends the name under which its split and its fold are stored.
type Part string

// The parts.
const (
	ListPart      Part = "list"
	InspectorPart Part = "inspector"
	LinesPart     Part = "excerpt"
)

// pictureOnly is stored as a fold too. It hides all the parts, and leaves their own folds for when it ends.
const pictureOnly Part = "pictureOnly"

// The shares of the pane's width that leave the picture 40% of a 1440×860 window.
const (
	defaultListShare       = 0.245
	inspectorShare         = 0.18
	listlessInspectorShare = 0.3
)

// leastInspectorWidth keeps the labels of an inspector's fields whole.
const leastInspectorWidth = 244

func (f *Frame) storedName(part Part) string { return f.layout.Name + "." + string(part) }

func (f *Frame) isFolded(part Part) bool {
	return f.Arrangement().Folded(f.storedName(part), part == LinesPart)
}

func (f *Frame) setFolded(part Part, folded bool) {
	f.Arrangement().SetFolded(f.storedName(part), folded)
}

// Shows reports whether a part is unfolded.
func (f *Frame) Shows(part Part) bool { return !f.isFolded(part) && !f.isFolded(pictureOnly) }

// Toggle implements Framed.
func (f *Frame) Toggle(part Part) {
	if f.isFolded(pictureOnly) {
		for _, other := range []Part{ListPart, InspectorPart, LinesPart} {
			f.setFolded(other, true)
		}
		f.setFolded(pictureOnly, false)
	}
	f.setFolded(part, !f.isFolded(part))
	f.layOut()
}

// Unfold shows a part, if it is folded.
func (f *Frame) Unfold(part Part) {
	if !f.Shows(part) {
		f.Toggle(part)
	}
}

// TogglePictureOnly implements Framed.
func (f *Frame) TogglePictureOnly() {
	f.setFolded(pictureOnly, !f.isFolded(pictureOnly))
	f.layOut()
}

// PictureRegion implements Framed.
func (f *Frame) PictureRegion() widgets.Region {
	if !f.ShowsData() {
		return f.NoData
	}
	return widgets.NextRegion(f.display.Container, nil, false)
}

func (f *Frame) handle(label string, arrow widgets.Arrow, part Part) fyne.CanvasObject {
	return widgets.NewHandle(label, arrow, func() { f.Toggle(part) })
}

// layOut builds the body from the parts that are unfolded, and handles for the others. A folded part is in no
// container, so the keyboard can't reach it.
func (f *Frame) layOut() {
	body := f.inspectorBeside()
	if f.layout.WidePicture {
		body = f.inspectorBelow()
	}
	switch {
	case f.layout.List == nil:
	case f.Shows(ListPart):
		body = f.Arrangement().Beside(f.storedName(ListPart), f.layout.ListShare, f.listPanel, body)
	default:
		body = widgets.Border(nil, nil, f.handle("", widgets.Rightwards, ListPart), nil, body)
	}
	f.body.TurnFocusing(body, f.PictureRegion())
}

func (f *Frame) inspectorBeside() fyne.CanvasObject {
	var top fyne.CanvasObject
	if f.Shows(InspectorPart) {
		share := inspectorShare / (1 - f.layout.ListShare)
		if f.layout.List == nil {
			share = listlessInspectorShare
		}
		top = f.Arrangement().Beside(f.storedName(InspectorPart), 1-share, f.display.Container, f.inspectorPanel)
	} else {
		top = widgets.Border(nil, nil, nil, f.handle("", widgets.Leftwards, InspectorPart), f.display.Container)
	}
	switch {
	case f.Shows(LinesPart):
		return f.Arrangement().Above(f.storedName(LinesPart), 0.72, top, f.Excerpt)
	case f.isFolded(pictureOnly):
		return top
	}
	return widgets.Border(nil, f.strip, nil, nil, top)
}

func (f *Frame) inspectorBelow() fyne.CanvasObject {
	if f.isFolded(pictureOnly) {
		return f.display.Container
	}
	var below fyne.CanvasObject
	strip, arrow := f.strip, widgets.Upwards
	if f.Shows(LinesPart) {
		below, strip = f.Excerpt, nil
	}
	if f.Shows(InspectorPart) {
		if arrow = widgets.Downwards; below == nil {
			below = f.Inspector
		} else {
			below = f.Arrangement().Beside(f.storedName(InspectorPart), 0.4, f.Inspector, below)
		}
	}
	foot := widgets.Border(nil, nil, f.handle("Inspector", arrow, InspectorPart), nil, strip)
	var top fyne.CanvasObject = f.display.Container
	if below != nil {
		top = f.Arrangement().Above(f.storedName(LinesPart), 0.72, top, below)
	}
	return widgets.Border(nil, foot, nil, nil, top)
}
