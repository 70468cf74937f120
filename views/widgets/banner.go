package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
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

// Caveats is one line with the start of each reason for caution. A click unfolds them in full below it. Its layout
// must give it the height that it asks for.
type Caveats struct {
	*fyne.Container
	handle *Handle
	full   *Banner
	line   string
}

// NewCaveats returns none. It calls resized when it folds or unfolds.
func NewCaveats(resized func()) *Caveats {
	c := &Caveats{full: NewBanner()}
	c.handle = NewHandle("More", Downwards, func() {
		c.handle.label, c.handle.arrow = "Less", Upwards
		if c.full.Visible() {
			c.handle.label, c.handle.arrow = "More", Downwards
		}
		SetVisible(c.full, !c.full.Visible())
		resized()
	})
	c.handle.line = func(k *drawList, width float32) {
		k.text(labelFace.clip(c.line, width-pageMargin), pageMargin, 0, handleHeight, labelFace, Palette().Color(diagram.Caution))
	}
	c.full.Hide()
	c.Container = container.NewBorder(c.handle, nil, nil, nil, c.full)
	c.Hide()
	return c
}

// Set replaces the caveats, which are whole sentences. The lead goes before them on the line.
func (c *Caveats) Set(lead string, caveats ...string) {
	starts := lists.Map(caveats, func(text string) string {
		text, _, _ = strings.Cut(text, ", so ")
		text, _, _ = strings.Cut(text, ". ")
		return text
	})
	c.line = lead + strings.Join(starts, " · ")
	c.full.Set(report.Cautions(caveats)...)
	SetVisible(c.Container, len(caveats) > 0)
	c.handle.Refresh()
}

// Text returns the caveats in full.
func (c *Caveats) Text() string { return c.full.Text() }

// HeightAt returns the height that it needs at a width.
func (c *Caveats) HeightAt(width float32) float32 {
	switch {
	case !c.Visible():
		return 0
	case !c.full.Visible():
		return handleHeight
	}
	return handleHeight + c.full.HeightAt(width) + pageMargin/2
}
