package widgets

import (
	"strings"
	"unicode"
)

// wrap breaks text into lines no wider than width: at spaces where it can, then after the punctuation in a name,
// then between its words.
func wrap(text string, f face, width float32) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		rest := []rune(strings.TrimRight(paragraph, "\r\n"))
		for {
			fits := max(1, f.fitting(rest, width))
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

func longestWord(text string) (longest string) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// width returns the room that text needs so as not to be wrapped.
func (f face) width(text string) (width float32) {
	for _, r := range text {
		width += f.measure(string(r)).Width
	}
	return width
}

// fitting returns how many characters have room. It adds their widths up, which is far cheaper than shaping each
// candidate line, and kerning only makes a line shorter.
func (f face) fitting(text []rune, width float32) int {
	for i, r := range text {
		if width -= f.measure(string(r)).Width; width < 0 {
			return i
		}
	}
	return len(text)
}
