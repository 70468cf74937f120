package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// RailItem is one entry of a Rail.
type RailItem struct {
	Label string
	Icon  fyne.Resource
}

// Rail is the column of views at the window's left.
type Rail struct {
	widget.BaseWidget
	hoverable
	items    []RailItem
	faded    []bool
	selected int
	picked   func(int)
}

const railWidth, railItemHeight = 74, 54

// NewRail returns a rail that reports the items that the user picks.
func NewRail(items []RailItem, picked func(int)) *Rail {
	r := &Rail{items: items, faded: make([]bool, len(items)), picked: picked}
	r.hoverable = hoverParts(r, r.itemAt)
	r.ExtendBaseWidget(r)
	return r
}

// Select marks an item as the current one.
func (r *Rail) Select(index int) {
	r.selected = index
	r.Refresh()
}

// Fade greys out an item that has nothing to show. It can still be picked.
func (r *Rail) Fade(index int, faded bool) {
	r.faded[index] = faded
	r.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (r *Rail) CreateRenderer() fyne.WidgetRenderer {
	icons := make([]*canvas.Image, len(r.items))
	for i, item := range r.items {
		icons[i] = canvas.NewImageFromResource(item.Icon)
		icons[i].Resize(fyne.NewSquareSize(20))
		icons[i].Move(fyne.NewPos((railWidth-20)/2, float32(i)*railItemHeight+9))
	}
	return &drawListRenderer{
		owner:   r,
		minSize: func() fyne.Size { return fyne.NewSize(railWidth, float32(len(r.items))*railItemHeight) },
		draw: func(k *drawList, size fyne.Size) {
			k.rect(size.Width-1, 0, 1, size.Height, 0, theme.Color(theme.ColorNameSeparator))
			for i := range r.items {
				r.drawItem(k, i, icons[i])
			}
		},
	}
}

func (r *Rail) drawItem(k *drawList, i int, icon *canvas.Image) {
	p, y, tone := Palette(), float32(i)*railItemHeight, diagram.Plain
	icon.Translucency = 0.2
	if r.faded[i] {
		tone, icon.Translucency = diagram.Routine, 0.65
	}
	switch i {
	case r.selected:
		tone = diagram.Accent
		k.rect(4, y+2, railWidth-9, railItemHeight-4, 6, p.Wash(diagram.Accent, 0.18))
	case r.hovered:
		k.rect(4, y+2, railWidth-9, railItemHeight-4, 6, p.Wash(diagram.Routine, 0.18))
	}
	icon.Refresh()
	k.objects = append(k.objects, icon)
	f := face{size: captionSize}.bold(i == r.selected)
	k.text(r.items[i].Label, (railWidth-f.measure(r.items[i].Label).Width)/2, y+31, 16, f, p.Color(tone))
}

func (r *Rail) itemAt(at fyne.Position) int {
	if i := int(at.Y / railItemHeight); i < len(r.items) {
		return i
	}
	return noRow
}

// Tapped implements fyne.Tappable.
func (r *Rail) Tapped(e *fyne.PointEvent) {
	if i := r.itemAt(e.Position); i != noRow {
		defer Guard()
		r.picked(i)
	}
}
