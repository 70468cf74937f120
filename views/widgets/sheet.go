package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// Sheet is a scrolling column of text, fields and links. Inspectors, reports and empty states are sheets.
type Sheet struct {
	Focusable
	// OnFollow goes where a link leads.
	OnFollow func(report.Place)

	page   *page
	scroll *container.Scroll
}

// NewSheet returns a sheet of blocks.
func NewSheet(blocks ...report.Block) *Sheet {
	s := &Sheet{page: &page{blocks: prepareBlocks(blocks), current: noRow}}
	s.page.ExtendBaseWidget(s.page)
	s.scroll = container.NewVScroll(s.page)
	s.page.sheet = s
	s.scroll.SetMinSize(fyne.NewSize(170, 60))
	s.ExtendBaseWidget(s)
	return s
}

// Set replaces the blocks.
func (s *Sheet) Set(blocks ...report.Block) {
	s.page.blocks, s.page.current = prepareBlocks(blocks), noRow
	s.page.measuredAt = 0
	s.page.Refresh()
	s.scroll.Offset = fyne.Position{}
	s.scroll.Refresh()
}

// Keep implements Keeper.
func (s *Sheet) Keep() func() {
	offset := s.scroll.Offset
	return func() { s.scroll.ScrollToOffset(offset) }
}

func prepareBlocks(blocks []report.Block) []report.Block {
	blocks = splitTables(blocks)
	for i, b := range blocks {
		if b.Kind == report.HeadingKind {
			blocks[i].Text = strings.ToUpper(b.Text)
		}
	}
	return blocks
}

// Text returns all that the sheet says, a line for each block.
func (s *Sheet) Text() string { return s.page.text(report.Block.String) }

// Places returns where the sheet's blocks lead.
func (s *Sheet) Places() (places []report.Place) {
	for _, block := range s.page.blocks {
		if block.To != nil {
			places = append(places, *block.To)
		}
	}
	return places
}

// Follow acts on the first link that contains text, as a click does, and reports whether there is one.
func (s *Sheet) Follow(text string) bool {
	for _, b := range s.page.blocks {
		if isActive(b) && strings.Contains(b.String(), text) {
			s.activate(b)
			return true
		}
	}
	return false
}

// isActive reports whether a click on a block does anything.
func isActive(b report.Block) bool { return b.To != nil || b.Kind == report.CommandKind }

func (s *Sheet) activate(b report.Block) {
	if b.To != nil {
		s.OnFollow(*b.To)
	} else {
		Copy(b.Text)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *Sheet) CreateRenderer() fyne.WidgetRenderer {
	return ringed(widget.NewSimpleRenderer(s.scroll), &s.focused)
}

// Resize wraps the text for the new width first, since that decides how far the sheet scrolls.
func (s *Sheet) Resize(size fyne.Size) {
	s.page.Resize(size)
	s.BaseWidget.Resize(size)
	s.scroll.Refresh()
}

// page is the full height of a Sheet.
type page struct {
	widget.BaseWidget
	sheet   *Sheet
	blocks  []report.Block
	extents []extent
	height  float32
	current int // the link under the pointer or the keyboard

	// measuredAt is the width for which extents hold, and drawnAt the top of the view when blocks were last drawn.
	measuredAt, drawnAt float32
}

// extent is where a block lies on its page.
type extent struct{ top, bottom float32 }

const (
	pageMargin   = 12
	maxPageWidth = 980 // longer lines are hard to read
	// drawnRange is how far from the top of the view blocks are drawn: more than a screen, but not thousands of lines.
	drawnRange = 4000
)

func (g *page) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: g, draw: g.draw, minSize: func() fyne.Size { return fyne.NewSize(0, g.height) }}
}

func (g *page) draw(k *drawList, size fyne.Size) {
	at := area{x: pageMargin, y: pageMargin / 2, width: min(size.Width, maxPageWidth) - 2*pageMargin, palette: Palette()}
	if at.width < 40 {
		return
	}
	for _, b := range g.blocks {
		if b.Kind == report.FieldKind {
			at.labelWidth = min(max(at.labelWidth, labelFace.width(b.Label)+1), 130, at.width*0.38)
		}
	}
	drawBlock := func(b report.Block, k *drawList) float32 {
		style := blockStyles[b.Kind]
		return style.draw(block{b, style.face}, k, at.inset(float32(6*b.Indent), 0, 0))
	}
	if g.measuredAt != at.width {
		g.extents, g.measuredAt = g.extents[:0], at.width
		for _, b := range g.blocks {
			at.y += blockStyles[b.Kind].gap
			height := drawBlock(b, nil)
			g.extents = append(g.extents, extent{at.y, at.y + height})
			at.y += height
		}
		g.height = at.y + pageMargin
	}
	k.rect(0, 0, size.Width, max(size.Height, g.height), 0, at.palette.Background)
	if g.current != noRow {
		e := g.extents[g.current]
		k.rect(at.x-4, e.top-2, at.width+8, e.bottom-e.top+4, 4, at.palette.Wash(diagram.Accent, 0.18))
	}
	g.drawnAt = -g.Position().Y
	for i, e := range g.extents {
		if at.y = e.top; e.bottom > g.drawnAt-drawnRange/4 && e.top < g.drawnAt+drawnRange {
			drawBlock(g.blocks[i], k)
		}
	}
}

// Move is how the sheet scrolls, by whatever means.
func (g *page) Move(to fyne.Position) {
	g.BaseWidget.Move(to)
	if scrolled := -to.Y - g.drawnAt; max(scrolled, -scrolled) > drawnRange/4 {
		g.Refresh()
	}
}

func (g *page) text(of func(report.Block) string) string {
	return strings.Join(lists.Map(g.blocks, of), "\n")
}

func (g *page) blockAt(at fyne.Position) int {
	for i, e := range g.extents {
		if i < len(g.blocks) && at.Y >= e.top-1 && at.Y <= e.bottom+1 && at.X < maxPageWidth {
			return i
		}
	}
	return noRow
}

func (g *page) point(block int) {
	if block != noRow && !isActive(g.blocks[block]) {
		block = noRow
	}
	if block != g.current {
		g.current = block
		g.Refresh()
	}
}

func (g *page) follow() {
	defer Guard()
	if g.current != noRow {
		g.sheet.activate(g.blocks[g.current])
	}
}

func (g *page) Tapped(e *fyne.PointEvent) {
	Focus(g.sheet)
	g.point(g.blockAt(e.Position))
	g.follow()
}

func (g *page) TappedSecondary(e *fyne.PointEvent) {
	PopUpMenu(g, e.Position, g.menuFor(g.blockAt(e.Position)))
}

func (g *page) menuFor(block int) (items []*MenuItem) {
	if block != noRow {
		b := g.blocks[block]
		b.Label = ""
		items = append(items, CopyItem("Copy", copiedText(b)))
		if b.Raw != "" {
			items = append(items, CopyItem("Copy as the JVM spells it", b.Raw))
		}
	}
	return append(items, CopyItem("Copy all", g.text(copiedText)))
}

func (g *page) MouseIn(e *desktop.MouseEvent)    { g.MouseMoved(e) }
func (g *page) MouseMoved(e *desktop.MouseEvent) { g.point(g.blockAt(e.Position)) }
func (g *page) MouseOut()                        { g.point(noRow) }

func (g *page) Cursor() desktop.Cursor {
	if g.current != noRow {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// FocusLost implements fyne.Focusable.
func (s *Sheet) FocusLost() {
	s.page.current = noRow
	s.Focusable.FocusLost()
}

// TypedKey steps through the links, and scrolls.
func (s *Sheet) TypedKey(e *fyne.KeyEvent) {
	defer Guard()
	switch {
	case SharedKey(s, e):
	case presses(e):
		s.page.follow()
	case e.Name == fyne.KeyDown && s.step(1), e.Name == fyne.KeyUp && s.step(-1):
	default:
		scrollByKey(s.scroll, e.Name)
		if s.page.current != noRow && !s.nearView(s.page.current, 0) {
			s.page.point(noRow) // Enter must not follow a link that can't be seen
		}
	}
}

// step goes to the next link, unless that would skip text that has not been in view.
func (s *Sheet) step(direction int) bool {
	g, room := s.page, s.scroll.Size().Height
	count, from := min(len(g.blocks), len(g.extents)), g.current
	if from == noRow && direction < 0 {
		from = count
	}
	for i := from + direction; i >= 0 && i < count; i += direction {
		if !isActive(g.blocks[i]) || !s.nearView(i, 0) && (g.current == noRow || !s.nearView(i, room/2)) {
			continue
		}
		g.point(i)
		e := g.extents[i]
		s.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(max(s.scroll.Offset.Y, e.bottom+pageMargin-room), e.top-pageMargin))))
		return true
	}
	return false
}

// nearView reports whether some of a block is within a distance of what is in view.
func (s *Sheet) nearView(block int, distance float32) bool {
	if block >= len(s.page.extents) {
		return false
	}
	e, top := s.page.extents[block], s.scroll.Offset.Y
	return e.bottom > top-distance && e.top < top+s.scroll.Size().Height+distance
}

// TypedShortcut copies all of the text.
func (s *Sheet) TypedShortcut(shortcut fyne.Shortcut) {
	if IsCopy(shortcut) || isCopyAll(shortcut) {
		Copy(s.page.text(copiedText))
	}
}

// ShowMenu implements Region.
func (s *Sheet) ShowMenu() {
	at := fyne.NewSquareOffsetPos(2 * pageMargin)
	if i := s.page.current; i != noRow && i < len(s.page.extents) {
		at.Y = s.page.extents[i].bottom - s.scroll.Offset.Y
	}
	PopUpMenu(s, at, s.page.menuFor(s.page.current))
}
