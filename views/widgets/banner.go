package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/views/report"
)

// Banner is a few blocks at the head of a pane. Unlike a Sheet it doesn't scroll, follow links or take the keyboard,
// so its layout must give it the height that it asks for.
type Banner struct {
	widget.BaseWidget
	page page
}

// NewBanner returns an empty banner.
func NewBanner() *Banner {
	b := &Banner{page: page{current: noRow}}
	b.ExtendBaseWidget(b)
	return b
}

// Set replaces the blocks.
func (b *Banner) Set(blocks ...report.Block) {
	b.page.blocks, b.page.measuredAt = prepareBlocks(blocks), 0
	b.Refresh()
}

// Text returns all that the banner says, a line for each block.
func (b *Banner) Text() string { return b.page.text(report.Block.String) }

// HeightAt returns the height of the blocks at a width.
func (b *Banner) HeightAt(width float32) float32 {
	b.page.draw(nil, fyne.NewSize(width, 0))
	return b.page.height - pageMargin/2
}

// CreateRenderer implements fyne.Widget.
func (b *Banner) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: b, draw: b.page.draw, minSize: func() fyne.Size { return fyne.Size{} }}
}
