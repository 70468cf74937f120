package widgets

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
)

// Block is one paragraph of a Sheet.
type Block struct {
	label, text string
	tone        diagram.Tone
	face        face
	share       float32
	tap         func()
	gap         float32 // the room above it
	draw        func(b Block, k *ink, at area) (height float32)
}

// area is the room that a Block is given, downwards from y.
type area struct {
	x, y, width float32
	labelWidth  float32
	palette     *diagram.Palette
}

// Title names what a sheet is about.
func Title(text string) Block {
	return Block{text: text, face: face{size: 13, style: fyne.TextStyle{Monospace: true, Bold: true}}, gap: 2, draw: drawParagraph}
}

// Named is a Title, followed by the whole name where that says more.
func Named(short, whole string) []Block {
	if whole == "" || whole == short {
		return []Block{Title(short)}
	}
	return []Block{Title(short), Code(whole).Toned(diagram.Routine)}
}

// Headline is a large line of prose.
func Headline(text string) Block {
	return Block{text: text, face: face{size: 17, style: fyne.TextStyle{Bold: true}}, gap: 4, draw: drawParagraph}
}

// Heading starts a section.
func Heading(text string) Block {
	return Block{text: strings.ToUpper(text), face: captionFace, tone: diagram.Routine, gap: 16, draw: drawHeading}
}

// Prose is a paragraph of ordinary text.
func Prose(text string) Block { return Block{text: text, face: proseFace, gap: 5, draw: drawParagraph} }

// Code is a line of monospaced text.
func Code(text string) Block { return Block{text: text, face: codeFace, gap: 3, draw: drawParagraph} }

// Callout is a statement on a tinted ground: a verdict or a notice. Its label may be empty.
func Callout(label, text string, tone diagram.Tone) Block {
	return Block{label: label, text: text, tone: tone, face: proseFace, gap: 8, draw: drawCallout}
}

// Field is a named value.
func Field(label, value string) Block {
	return Block{label: label, text: value, face: codeFace, gap: 2, draw: drawField}
}

// Meter is a named value over a bar of a fraction.
func Meter(label, value string, share float32) Block {
	return Block{label: label, text: value, share: share, face: codeFace, tone: diagram.Accent, gap: 3, draw: drawMeter}
}

// Command is text for the user to run, which a click copies.
func Command(text string) Block {
	return Block{text: text, face: codeFace, gap: 8, draw: drawCommand, tap: func() { Copy(text) }}
}

// Link is a line of prose that leads somewhere.
func Link(text string, tap func()) Block { return Prose(text).Linked(tap) }

// Toned returns the block in another colour.
func (b Block) Toned(tone diagram.Tone) Block {
	b.tone = tone
	return b
}

// Linked returns the block made clickable.
func (b Block) Linked(tap func()) Block {
	b.tap = tap
	if b.tone == diagram.Plain {
		b.tone = diagram.Accent
	}
	return b
}

// String returns the block's text, as it is copied.
func (b Block) String() string {
	if b.label == "" || b.text == "" {
		return b.label + b.text
	}
	return b.label + ": " + b.text
}

func (f face) lineHeight() float32 { return float32(int(f.size*1.4 + 0.5)) }

// paragraph draws wrapped text and returns its height.
func (k *ink) paragraph(text string, f face, tone diagram.Tone, at area) float32 {
	lines := wrap(text, f, at.width)
	for i, line := range lines {
		k.text(line, at.x, at.y+float32(i)*f.lineHeight(), f.lineHeight(), f, at.palette.Color(tone))
	}
	return float32(len(lines)) * f.lineHeight()
}

func (a area) inset(left, top, right float32) area {
	a.x, a.y, a.width = a.x+left, a.y+top, a.width-left-right
	return a
}

func drawParagraph(b Block, k *ink, at area) float32 { return k.paragraph(b.text, b.face, b.tone, at) }

func drawHeading(b Block, k *ink, at area) float32 {
	height := drawParagraph(b, k, at)
	k.rect(at.x, at.y+height+2, at.width, 1, 0, at.palette.Wash(diagram.Routine, 0.25))
	return height + 5
}

func drawCallout(b Block, k *ink, at area) float32 {
	inner, strong := at.inset(11, 6, 8), proseFace.bold(true)
	labelHeight := float32(len(wrap(b.label, strong, inner.width))) * strong.lineHeight()
	height := labelHeight + float32(len(wrap(b.text, b.face, inner.width)))*b.face.lineHeight() + 12
	k.rect(at.x, at.y, at.width, height, 4, at.palette.Wash(b.tone, 0.1))
	k.rect(at.x, at.y, 3, height, 1, at.palette.Color(b.tone))
	k.paragraph(b.label, strong, b.tone, inner)
	k.paragraph(b.text, b.face, diagram.Plain, inner.inset(0, labelHeight, 0))
	return height
}

var labelFace = face{size: codeSize}

func drawField(b Block, k *ink, at area) float32 {
	left := at
	left.width = at.labelWidth
	return max(
		k.paragraph(b.label, labelFace, diagram.Routine, left),
		k.paragraph(b.text, b.face, b.tone, at.inset(at.labelWidth+8, 0, 0)),
	)
}

func drawMeter(b Block, k *ink, at area) float32 {
	const height = 20
	valueWidth := b.face.measure(b.text).Width
	k.rect(at.x, at.y, max(2, at.width*min(1, b.share)), height, 3, at.palette.Wash(b.tone, 0.17))
	label := diagram.Shorten(b.label, int((at.width-valueWidth-18)/codeCharWidth()))
	k.text(label, at.x+5, at.y, height, b.face, at.palette.Color(diagram.Plain))
	k.text(b.text, at.x+at.width-valueWidth-5, at.y, height, b.face, at.palette.Color(diagram.Plain))
	return height
}

func drawCommand(b Block, k *ink, at area) float32 {
	const action = "Copy"
	actionWidth := captionFace.measure(action).Width
	inner := at.inset(9, 7, actionWidth+20)
	height := float32(len(wrap(b.text, b.face, inner.width)))*b.face.lineHeight() + 14
	k.rect(at.x, at.y, at.width, height, 4, at.palette.Wash(diagram.Routine, 0.13))
	k.paragraph(b.text, b.face, diagram.Plain, inner)
	k.text(action, at.x+at.width-actionWidth-9, inner.y, b.face.lineHeight(), captionFace, at.palette.Color(diagram.Accent))
	return height
}

// AndMore ends a list from which some items were left out, if any were.
func AndMore(rest int) []Block {
	if rest <= 0 {
		return nil
	}
	return []Block{Prose("and " + strconv.Itoa(rest) + " more").Toned(diagram.Routine)}
}
