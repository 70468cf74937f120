package widgets

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// block is a report's block, with the face that it is set in.
type block struct {
	report.Block
	face face
}

// blockStyles says how each kind of block is set: its face, the room above it, and what draws it and returns its height.
var blockStyles = [...]struct {
	face face
	gap  float32
	draw func(block, *drawList, area) float32
}{
	report.ProseKind:    {proseFace, 5, drawParagraph},
	report.TitleKind:    {face{size: 13, style: fyne.TextStyle{Monospace: true, Bold: true}}, 2, drawParagraph},
	report.HeadlineKind: {face{size: 17, style: fyne.TextStyle{Bold: true}}, 4, drawParagraph},
	report.HeadingKind:  {captionFace, 16, drawHeading},
	report.CodeKind:     {codeFace, 3, drawParagraph},
	report.CalloutKind:  {proseFace, 8, drawCallout},
	report.FieldKind:    {codeFace, 2, drawField},
	report.MeterKind:    {codeFace, 3, drawMeter},
	report.TilesKind:    {labelFace, 10, drawTiles},
	report.CommandKind:  {codeFace, 8, drawCommand},
	report.TableKind:    {codeFace, 3, drawRow},
	report.GapKind:      {proseFace, 2, drawParagraph},
	report.ButtonKind:   {proseFace.bold(true), 8, drawButton},
}

// area is the room that a Block is given, downwards from y.
type area struct {
	x, y, width float32
	labelWidth  float32
	palette     *diagram.Palette
}

// paragraph draws wrapped text and returns its height.
func (k *drawList) paragraph(text string, f face, tone diagram.Tone, at area) float32 {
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

func drawParagraph(b block, k *drawList, at area) float32 {
	return k.paragraph(b.Text, b.face, b.Tone, at)
}

func drawHeading(b block, k *drawList, at area) float32 {
	height := drawParagraph(b, k, at)
	k.rect(at.x, at.y+height+2, at.width, 1, 0, at.palette.Wash(diagram.Routine, 0.25))
	return height + 5
}

func drawCallout(b block, k *drawList, at area) float32 {
	inner, strong := at.inset(11, 6, 8), proseFace.bold(true)
	labelHeight := float32(len(wrap(b.Label, strong, inner.width))) * strong.lineHeight()
	height := labelHeight + float32(len(wrap(b.Text, b.face, inner.width)))*b.face.lineHeight() + 12
	k.rect(at.x, at.y, at.width, height, 4, at.palette.Wash(b.Tone, 0.1))
	k.rect(at.x, at.y, 3, height, 1, at.palette.Color(b.Tone))
	k.paragraph(b.Label, strong, b.Tone, inner)
	k.paragraph(b.Text, b.face, diagram.Plain, inner.inset(0, labelHeight, 0))
	return height
}

// drawField puts the value beside its label or, rather than break a name in it, below.
func drawField(b block, k *drawList, at area) float32 {
	const gap, indent = 8, 10
	if b.Label != "" && b.face.width(longestWord(b.Text)) > at.width-at.labelWidth-gap {
		height := k.paragraph(b.Label, labelFace, diagram.Routine, at)
		return height + k.paragraph(b.Text, b.face, b.Tone, at.inset(indent, height, 0))
	}
	left := at
	left.width = at.labelWidth
	return max(
		k.paragraph(b.Label, labelFace, diagram.Routine, left),
		k.paragraph(b.Text, b.face, b.Tone, at.inset(at.labelWidth+gap, 0, 0)),
	)
}

func longestWord(text string) (longest string) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

func drawMeter(b block, k *drawList, at area) float32 {
	const height = 20
	valueWidth := b.face.measure(b.Text).Width
	k.rect(at.x, at.y, max(2, at.width*min(1, b.Share)), height, 3, at.palette.Wash(b.Tone, 0.17))
	label := words.Fit(b.Label, int((at.width-valueWidth-18)/codeCharWidth()))
	k.text(label, at.x+5, at.y, height, b.face, at.palette.Color(diagram.Plain))
	k.text(b.Text, at.x+at.width-valueWidth-5, at.y, height, b.face, at.palette.Color(diagram.Plain))
	return height
}

func drawCommand(b block, k *drawList, at area) float32 {
	const action = "Copy"
	actionWidth := captionFace.measure(action).Width
	inner := at.inset(9, 7, actionWidth+20)
	height := float32(len(wrap(b.String(), b.face, inner.width)))*b.face.lineHeight() + 14
	k.rect(at.x, at.y, at.width, height, 4, at.palette.Wash(diagram.Routine, 0.13))
	k.paragraph(b.String(), b.face, diagram.Plain, inner)
	k.text(action, at.x+at.width-actionWidth-9, inner.y, b.face.lineHeight(), captionFace, at.palette.Color(diagram.Accent))
	return height
}

func drawButton(b block, k *drawList, at area) float32 {
	const height, padding = 28, 14
	k.rect(at.x, at.y, b.face.measure(b.Text).Width+2*padding, height, 5, at.palette.Color(diagram.Accent))
	k.text(b.Text, at.x+padding, at.y, height, b.face, at.palette.Background)
	return height
}

func drawTiles(b block, k *drawList, at area) float32 {
	tiles := b.Tiles
	const minWidth, height, gap = 112, 58, 8
	across := max(1, min(len(tiles), int((at.width+gap)/(minWidth+gap))))
	width := min(200, (at.width+gap)/float32(across)-gap)
	for i, tile := range tiles {
		x, y := at.x+float32(i%across)*(width+gap), at.y+float32(i/across)*(height+gap)
		k.rect(x, y, width, height, 5, at.palette.Wash(diagram.Routine, 0.1))
		k.text(tile.Value, x+10, y+6, 28, face{size: 20, style: fyne.TextStyle{Bold: true}}, at.palette.Color(diagram.Plain))
		k.text(tile.Label, x+10, y+33, 18, labelFace, at.palette.Color(diagram.Routine))
	}
	return float32((len(tiles)+across-1)/across)*(height+gap) - gap
}
