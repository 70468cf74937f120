package diagram

import (
	"strings"
	"unicode"
)

// Paragraph returns a box at the origin that holds the span wrapped to at most the width.
func Paragraph(span Span, style Style, width float32) Box {
	columns := max(1, int((width-2*PaddingX)/CharWidth))
	var lines []Line
	for _, text := range Wrap(span.Text, func([]rune) int { return columns }) {
		lines = append(lines, Line{{text, span.Tone, span.Bold}})
	}
	size := Measure(lines...)
	return Box{Rect: Rect{W: size.W, H: size.H}, Style: style, Lines: lines}
}

// Wrap breaks text into lines: at spaces where it can, then after the punctuation in a name, then between its words.
// Fitting says how many characters from the start of a text have room on a line.
func Wrap(text string, fitting func([]rune) int) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		rest := []rune(strings.TrimRight(paragraph, "\r\n"))
		for {
			fits := max(1, fitting(rest))
			if fits >= len(rest) {
				lines = append(lines, string(rest))
				break
			}
			end := breakPoint(rest, fits)
			lines = append(lines, strings.TrimRight(string(rest[:end]), " "))
			if rest = []rune(strings.TrimLeft(string(rest[end:]), " ")); len(rest) == 0 {
				break
			}
		}
	}
	return lines
}

// breakPoint returns where to end a line of which the first fits characters have room.
func breakPoint(text []rune, fits int) int {
	wordEnd := fits
	for wordEnd < min(len(text), 2*fits) && text[wordEnd] != ' ' {
		wordEnd++
	}
	for i := fits; i > 0; i-- {
		// An early space is worth a short line if the word after it then stays whole.
		if text[i] == ' ' && (i > fits/3 || text[i-1] != ' ' && wordEnd-i-1 <= fits) {
			return i
		}
	}
	for i := fits; i > 1; i-- {
		// However little of the line that leaves, a method's name starts the next rather than break.
		if text[i-1] == ':' && text[i-2] == ':' || i > fits/3 && (text[i] == '(' || strings.ContainsRune(".:/;,$)", text[i-1]) && text[i] != ':') {
			return i
		}
	}
	for i := fits; i > fits/3; i-- {
		if unicode.IsLower(text[i-1]) && unicode.IsUpper(text[i]) {
			return i
		}
	}
	return fits
}
