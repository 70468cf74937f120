package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/diagram"
)

// backdrop is a background that follows the theme.
type backdrop struct {
	widget.BaseWidget
	draw func(k *drawList, size fyne.Size)
}

func (g *backdrop) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: g, draw: g.draw, minSize: func() fyne.Size { return fyne.Size{} }}
}

func onBackdrop(content fyne.CanvasObject, draw func(k *drawList, size fyne.Size)) fyne.CanvasObject {
	g := &backdrop{draw: draw}
	g.ExtendBaseWidget(g)
	return container.NewStack(g, content)
}

// Paper puts content on the background of tables, sheets and diagrams.
func Paper(content fyne.CanvasObject) fyne.CanvasObject {
	return onBackdrop(content, func(k *drawList, size fyne.Size) { k.rect(0, 0, size.Width, size.Height, 0, Palette().Background) })
}

// DropZone puts content in a frame that invites a drop.
func DropZone(content fyne.CanvasObject) fyne.CanvasObject {
	return onBackdrop(content, func(k *drawList, size fyne.Size) {
		width := size.Width - 2*pageMargin
		k.rect(pageMargin, 0, width, size.Height, 12, Palette().Wash(diagram.Accent, 0.4))
		k.rect(pageMargin+1.5, 1.5, width-3, size.Height-3, 11, Palette().Wash(diagram.Accent, 0.04))
	})
}

// Framed puts a line around content that floats above the window.
func Framed(content fyne.CanvasObject) fyne.CanvasObject {
	return onBackdrop(container.NewPadded(content), func(k *drawList, size fyne.Size) {
		k.rect(0, 0, size.Width, size.Height, 5, Palette().Wash(diagram.Routine, 0.7))
		k.rect(1, 1, size.Width-2, size.Height-2, 4, Palette().Background)
	})
}
