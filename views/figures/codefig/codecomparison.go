package codefig

import (
	"fmt"
	"path/filepath"
	"strings"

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

// Comparison draws two compilations side by side, normalised and aligned, under their verdict.
func Comparison(a, b *asm.Normal, comparison asm.Comparison) *diagram.Scene {
	const chars = 72
	const width, gap = chars*diagram.CharWidth + 2*diagram.PaddingX, 12
	look := VerdictLook(comparison.Verdict)
	verdict := diagram.Box{Style: look.Style, Lines: []diagram.Line{{{Text: look.Sign + " " + look.Word, Tone: look.Tone, Bold: true}}}}
	for _, line := range wrapWords(comparison.Why, 2*chars) {
		verdict.Lines = append(verdict.Lines, diagram.Text(line, diagram.Plain))
	}
	verdict.Rect = diagram.Rect{W: 2*width + gap, H: diagram.Measure(verdict.Lines...).H}
	scene := &diagram.Scene{Title: "Is the compiled code the same?", Subtitle: "Addresses and padding are normalised", Boxes: []diagram.Box{verdict}}
	var legend figures.Legend
	y := verdict.Rect.Bottom() + gap
	addRow := func(height float32, cells ...diagram.Span) {
		for side, cell := range cells {
			box := diagram.Box{
				Rect: diagram.Rect{X: float32(side) * (width + gap), Y: y, W: width, H: height}, Lines: []diagram.Line{diagram.Line{cell}.Clip(chars)},
				Style: diagram.Style{Shape: diagram.Bare},
			}
			if cell.Bold {
				box.Style = diagram.Style{Tone: cell.Tone, Shape: diagram.Square, Stroke: diagram.NoStroke}
			}
			if label := map[diagram.Tone]string{diagram.Trouble: "differs", diagram.Caution: "can hide a difference"}[cell.Tone]; label != "" {
				legend.Use(label, box.Style, false)
			}
			scene.Boxes = append(scene.Boxes, box)
		}
		y += height
	}
	addRow(24, diagram.Span{Text: SideName(a), Tone: diagram.Accent, Bold: true}, diagram.Span{Text: SideName(b), Tone: diagram.Accent, Bold: true})
	for _, row := range asm.Align(a, b) {
		addRow(diagram.LineHeight+1, SideLine(a, row.Left, row.Differs, "−"), SideLine(b, row.Right, row.Differs, "+"))
	}
	scene.Legend = legend
	return scene
}

func wrapWords(text string, limit int) []string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= limit {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
