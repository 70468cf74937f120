package widgets

import (
	"sort"
	"strings"
)

// wrap breaks text into lines no wider than width: at spaces where it can, then after the punctuation in a name.
func wrap(text string, f face, width float32) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		rest := []rune(strings.TrimRight(paragraph, "\r\n"))
		for {
			// No character is narrower than a fifth of the font's size, which bounds the text to be measured.
			most := min(len(rest), max(1, int(5*width/f.size)))
			fits := max(1, sort.Search(most, func(n int) bool { return f.measure(string(rest[:n+1])).Width > width }))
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
	for i := fits; i > fits/3; i-- {
		if text[i] == ' ' {
			return i
		}
	}
	for i := fits; i > fits/3; i-- {
		if strings.ContainsRune(".:/;,$)", text[i-1]) && text[i] != ':' {
			return i
		}
	}
	return fits
}
