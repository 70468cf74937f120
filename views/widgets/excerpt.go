package widgets

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/diagram"
)

// Excerpt shows the raw lines behind a selection, and steps through them if they lie apart.
type Excerpt struct {
	Focusable
	// Labels go before the places of some positions, to tell the runs of a comparison apart.
	Labels map[source.Pos]string

	positions []source.Pos
	current   int

	caption *Caption
	steps   *fyne.Container
	tools   *fyne.Container
	strip   *Handle // nil unless it is Foldable
	lines   *excerptLines
	scroll  *container.Scroll
}

const (
	excerptBefore, excerptAfter = 15, 40
	excerptLineHeight           = 17
	// excerptColumns keeps a line within the size of a texture. Copying gives the whole line.
	excerptColumns = 500
)

// NewExcerpt returns an excerpt of nothing.
func NewExcerpt() *Excerpt {
	e := &Excerpt{caption: NewCaption(), lines: &excerptLines{}}
	e.lines.ExtendBaseWidget(e.lines)
	e.scroll = container.NewScroll(e.lines)
	e.steps = container.NewHBox(
		NewPointerTool("", theme.MoveUpIcon(), func() { e.step(-1) }),
		NewPointerTool("", theme.MoveDownIcon(), func() { e.step(1) }),
	)
	e.tools = container.NewHBox(e.steps, NewPointerTool("Copy lines", theme.ContentCopyIcon(), func() { Copy(e.Text()) }))
	e.ExtendBaseWidget(e)
	e.Set()
	return e
}

// CreateRenderer implements fyne.Widget.
func (e *Excerpt) CreateRenderer() fyne.WidgetRenderer {
	return ringed(widget.NewSimpleRenderer(Border(Border(nil, nil, nil, e.tools, e.caption), nil, nil, nil, e.scroll)), &e.focused)
}

// Set shows the first of some positions, and marks them all.
func (e *Excerpt) Set(positions ...source.Pos) {
	e.positions = slices.Compact(lists.Filter(positions, func(p source.Pos) bool { return p.Valid() }))
	e.current = 0
	e.steps.Hidden = len(e.positions) < 2
	e.load()
	e.Refresh()
}

// Keep implements Keeper.
func (e *Excerpt) Keep() func() {
	offset, at := e.scroll.Offset, slices.Clone(e.positions)
	return func() {
		if len(at) > 0 && len(e.positions) > 0 && at[0].Offset == e.positions[0].Offset {
			e.scroll.ScrollToOffset(offset)
		}
	}
}

// Text returns the marked lines that are in view.
func (e *Excerpt) Text() string {
	var marked []string
	for _, line := range e.lines.lines {
		if e.lines.marked[line.Number] {
			marked = append(marked, line.Text)
		}
	}
	return strings.Join(marked, "\n")
}

func (e *Excerpt) step(by int) {
	e.current = (e.current + by + len(e.positions)) % len(e.positions)
	e.load()
}

func (e *Excerpt) load() {
	e.lines.lines, e.lines.marked = nil, map[int]bool{}
	defer e.reveal()
	if len(e.positions) == 0 {
		e.caption.Set("The log's own lines for the selection appear here.")
		return
	}
	at := e.positions[e.current]
	lines, err := at.Excerpt(excerptBefore, excerptAfter)
	if errors.Is(err, source.ErrChanged) {
		e.caption.Set(err.Error())
		return
	} else if err != nil {
		e.caption.Set(fmt.Sprintf("%s: %v", at.File.Path, err))
		return
	}
	e.lines.lines, e.lines.current = lines, at.Line()
	for _, p := range e.positions {
		if p.File == at.File && max(p.Offset-at.Offset, at.Offset-p.Offset) < 1<<16 {
			e.lines.marked[p.Line()] = true
		}
	}
	caption := at.String()
	if label := e.Labels[at]; label != "" {
		caption = label + " · " + caption
	}
	if len(e.positions) > 1 {
		caption += fmt.Sprintf("  ·  %d of %d", e.current+1, len(e.positions))
	}
	e.caption.Set(caption)
}

// Resize keeps the current line in view.
func (e *Excerpt) Resize(size fyne.Size) {
	if size != e.Size() {
		e.BaseWidget.Resize(size)
		e.reveal()
	}
}

func (e *Excerpt) reveal() {
	e.lines.Refresh()
	e.scroll.Refresh()
	if e.strip != nil {
		e.strip.Refresh()
	}
	above := int(e.scroll.Size().Height/excerptLineHeight) / 2
	e.scroll.ScrollToOffset(fyne.NewPos(0, float32(max(0, e.currentRow()-above))*excerptLineHeight))
}

type excerptLines struct {
	widget.BaseWidget
	lines   []source.Line
	marked  map[int]bool
	current int
}

func (l *excerptLines) gutter() int {
	if len(l.lines) == 0 {
		return 0
	}
	return len(strconv.Itoa(l.lines[len(l.lines)-1].Number)) + 3
}

func (l *excerptLines) CreateRenderer() fyne.WidgetRenderer {
	return &drawListRenderer{owner: l, draw: l.draw, minSize: func() fyne.Size {
		longest := 0
		for _, line := range l.lines {
			longest = max(longest, min(excerptColumns, utf8.RuneCountInString(line.Text)))
		}
		return fyne.NewSize(float32(l.gutter()+longest+2)*codeCharWidth(), float32(len(l.lines))*excerptLineHeight)
	}}
}

func (l *excerptLines) draw(k *drawList, size fyne.Size) {
	p := Palette()
	k.rect(0, 0, size.Width, size.Height, 0, p.Background)
	left := float32(l.gutter()) * codeCharWidth()
	for i, line := range l.lines {
		y, tone := float32(i)*excerptLineHeight, diagram.Routine
		if l.marked[line.Number] {
			tone = diagram.Plain
			k.rect(0, y, size.Width, excerptLineHeight, 0, p.Wash(diagram.Accent, 0.14))
		}
		if line.Number == l.current {
			k.rect(0, y, 3, excerptLineHeight, 0, p.Color(diagram.Accent))
		}
		k.text(fmt.Sprintf("%*d", l.gutter()-2, line.Number), 0, y, excerptLineHeight, codeFace, p.Wash(diagram.Routine, 0.75))
		k.text(diagram.Shorten(line.Text, excerptColumns), left, y, excerptLineHeight, codeFace, p.Color(tone))
	}
}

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
	line := diagram.Text(e.CurrentLine(), diagram.Plain).Clip(min(excerptColumns, int((width-x)/codeCharWidth())))
	k.text(line.String(), x, 0, handleHeight, codeFace, p.Color(diagram.Plain))
}

// Tapped implements fyne.Tappable.
func (e *Excerpt) Tapped(*fyne.PointEvent) { Focus(e) }

// TappedSecondary implements fyne.SecondaryTappable.
func (e *Excerpt) TappedSecondary(at *fyne.PointEvent) { PopUpMenu(e, at.Position, e.menu()) }

// ShowMenu implements Region.
func (e *Excerpt) ShowMenu() { PopUpMenu(e, e.scroll.Position().AddXY(pageMargin, 0), e.menu()) }

func (e *Excerpt) menu() []*MenuItem {
	if len(e.positions) == 0 {
		return nil
	}
	return []*MenuItem{CopyItem("Copy lines", e.Text()), CopyItem("Copy file and line number", e.positions[e.current].String())}
}

// TypedKey scrolls, and goes to the next position on Enter.
func (e *Excerpt) TypedKey(key *fyne.KeyEvent) {
	defer Guard()
	switch {
	case SharedKey(e, key):
	case IsEnter(key) && len(e.positions) > 0:
		e.step(1)
	default:
		scrollByKey(e.scroll, key.Name)
	}
}

// TypedShortcut copies the marked lines.
func (e *Excerpt) TypedShortcut(shortcut fyne.Shortcut) {
	if IsCopy(shortcut) {
		Copy(e.Text())
	}
}
