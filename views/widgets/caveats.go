package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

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
		line := []rune(c.line)
		if fits := labelFace.fitting(line, width-pageMargin); fits < len(line) {
			line = append(line[:max(0, fits-1)], '…')
		}
		k.text(string(line), pageMargin, 0, handleHeight, labelFace, Palette().Color(diagram.Caution))
	}
	c.full.Hide()
	c.Container = container.NewBorder(c.handle, nil, nil, nil, c.full)
	c.Hide()
	return c
}

// Set replaces the caveats, which are whole sentences. The lead goes before them on the line.
func (c *Caveats) Set(lead string, caveats ...string) {
	blocks, starts := make([]report.Block, len(caveats)), make([]string, len(caveats))
	for i, text := range caveats {
		blocks[i] = report.Callout("", text, diagram.Caution)
		text, _, _ = strings.Cut(text, ", so ")
		starts[i], _, _ = strings.Cut(text, ". ")
	}
	c.line = lead + strings.Join(starts, " · ")
	c.full.Set(blocks...)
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
