package codefig

import (
	"fmt"
	"path/filepath"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/words"
)

// VerdictLook returns how a verdict on two compilations is shown.
func VerdictLook(verdict asm.Verdict) words.Look {
	switch verdict {
	case asm.Same:
		return words.Look{Sign: "=", Word: verdict.String(), Style: diagram.Style{Tone: diagram.Good}}
	case asm.Different:
		return words.Look{Sign: "≠", Word: verdict.String(), Style: diagram.Style{Tone: diagram.Trouble}}
	}
	return words.Look{Sign: "?", Word: verdict.String(), Style: diagram.Style{Tone: diagram.Caution}}
}

// SideName names one side of a comparison, with its file.
func SideName(side *asm.Normal) string {
	if side == nil {
		return "missing"
	}
	listing := side.Code.Listing
	return filepath.Base(listing.At.File.Path) + ": " + words.ListingName(listing)
}

// SideLine returns one side's line of an aligned row, with a sign if the row differs or holds a doubt.
func SideLine(side *asm.Normal, line int, differs bool, sign string) diagram.Span {
	if side == nil || line == asm.Unknown {
		return diagram.Span{}
	}
	text := fmt.Sprintf("%3d  %s", line+1, side.Lines[line].Text) // jumps name their targets by these numbers
	if differs {
		return diagram.Span{Text: sign + " " + text, Tone: diagram.Trouble, Bold: true}
	}
	for _, doubt := range side.Doubts {
		if doubt.Instruction != asm.Unknown && doubt.Instruction == side.Lines[line].Instruction {
			return diagram.Span{Text: "? " + text, Tone: diagram.Caution, Bold: true}
		}
	}
	return diagram.Span{Text: "  " + text}
}

// Comparison draws two compilations side by side, normalised and aligned, under their verdict. Only exports use it.
func Comparison(a, b *asm.Normal, comparison asm.Comparison) *diagram.Scene {
	const gap = 12
	rows := [][2]diagram.Span{{{Text: SideName(a), Tone: diagram.Accent, Bold: true}, {Text: SideName(b), Tone: diagram.Accent, Bold: true}}}
	for _, row := range asm.Align(a, b) {
		rows = append(rows, [2]diagram.Span{SideLine(a, row.Left, row.Differs, "−"), SideLine(b, row.Right, row.Differs, "+")})
	}
	width := float32(360)
	for _, row := range rows {
		width = max(width, diagram.Measure(row[:1], row[1:]).W)
	}
	look := VerdictLook(comparison.Verdict)
	verdict := diagram.Box{Style: look.Style, Lines: []diagram.Line{{{Text: look.Sign + " " + look.Word, Tone: look.Tone, Bold: true}}}}
	verdict.Lines = append(verdict.Lines, diagram.Paragraph(diagram.Span{Text: comparison.Why}, look.Style, 2*width).Lines...)
	verdict.Rect = diagram.Rect{W: 2*width + gap, H: diagram.Measure(verdict.Lines...).H}
	scene := &diagram.Scene{Title: "Is the compiled code the same?", Subtitle: "Addresses and padding are normalised", Boxes: []diagram.Box{verdict}}
	var legend figures.Legend
	y := verdict.Rect.Bottom() + gap
	for i, cells := range rows {
		height := float32(diagram.LineHeight + 1)
		if i == 0 {
			height = 24
		}
		for side, cell := range cells {
			box := diagram.Label(diagram.Rect{X: float32(side) * (width + gap), Y: y, W: width, H: height}, diagram.Line{cell})
			if cell.Bold {
				box.Style = diagram.Style{Tone: cell.Tone, Shape: diagram.Square, Stroke: diagram.NoStroke}
			}
			if label := map[diagram.Tone]string{diagram.Trouble: "differs", diagram.Caution: "can hide a difference"}[cell.Tone]; label != "" {
				legend.Use(label, box.Style, false)
			}
			scene.Add(box)
		}
		y += height
	}
	scene.Legend = legend
	return scene
}
