package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hotlens/hotlens/views/diagram"
)

const tabWidth = 4

var (
	javaToken = regexp.MustCompile(`//.*|/\*(?s:.*?)(?:\*/|\z)|"""(?s:\\.|.)*?(?:"""|\z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])[0-9a-fA-F]*'|[\pL\d_$]+`)
	// clojureToken takes a form's first symbol with its bracket.
	clojureToken = regexp.MustCompile(`;.*|"(?s:\\.|[^"\\])*"|\\.|\(?[^\s,;"\\()\[\]{}]+`)
	specialForm  = regexp.MustCompile(`^\((?:def[a-z-]*|ns|fn|let|letfn|loop|recur|do|doseq|dotimes|for|cond|condp|case|(?:if|when)(?:-[a-z]+)?|try|catch|finally|throw|reify)$`)
	keywords     = strings.Fields(`abstract assert boolean break byte case catch char class continue default do double else enum extends false
		final finally float for if implements import instanceof int interface long native new null package private protected public
		record return sealed short static super switch synchronized this throw throws transient true try var void volatile while yield`)
	// moreKeywords holds those that a language has besides Java's, by the extension of its files.
	moreKeywords = map[string][]string{
		".kt":    strings.Fields("as fun in inline internal is object override suspend val when"),
		".scala": strings.Fields("def implicit lazy match object override trait val with"),
	}
)

// highlight colours the keywords, literals and comments of a source, and expands its tabs. It reads any language but
// Clojure as it does Java.
func highlight(source []string, extension string) []diagram.Line {
	token, toneOf := javaToken, javaTone
	if strings.HasPrefix(extension, ".clj") {
		token, toneOf = clojureToken, clojureTone
	}
	text := strings.Join(source, "\n")
	lines, row, column := make([]diagram.Line, max(1, len(source))), 0, 0
	add := func(piece string, tone diagram.Tone) {
		for i, part := range strings.Split(piece, "\n") {
			if i > 0 {
				row, column = row+1, 0
			}
			if part, column = expandTabs(part, column); part != "" {
				lines[row] = append(lines[row], diagram.Span{Text: part, Tone: tone})
			}
		}
	}
	done := 0
	for _, at := range token.FindAllStringIndex(text, -1) {
		tone := toneOf(text[at[0]:at[1]])
		if slices.Contains(moreKeywords[extension], text[at[0]:at[1]]) {
			tone = diagram.Accent
		}
		if tone != diagram.Plain {
			add(text[done:at[0]], diagram.Plain)
			add(text[at[0]:at[1]], tone)
			done = at[1]
		}
	}
	add(text[done:], diagram.Plain)
	return lines
}

func clojureTone(token string) diagram.Tone {
	switch first := rune(token[0]); {
	case first == ';':
		return diagram.Routine
	case first == '"', first == ':', unicode.IsDigit(first):
		return diagram.Special
	case specialForm.MatchString(token):
		return diagram.Accent
	}
	return diagram.Plain
}

func javaTone(token string) diagram.Tone {
	switch first := rune(token[0]); {
	case first == '/':
		return diagram.Routine
	case first == '"', first == '\'', unicode.IsDigit(first):
		return diagram.Special
	case slices.Contains(keywords, token):
		return diagram.Accent
	}
	return diagram.Plain
}

// expandTabs returns text that starts at a column with spaces for its tabs, and the column after it.
func expandTabs(text string, column int) (string, int) {
	var out strings.Builder
	for _, r := range text {
		width := 1
		if r == '\t' {
			r, width = ' ', tabWidth-column%tabWidth
		}
		for range width {
			out.WriteRune(r)
		}
		column += width
	}
	return out.String(), column
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// outdent returns a line without up to some of its leading spaces.
func outdent(line diagram.Line, spaces int) diagram.Line {
	line = slices.Clone(line)
	if len(line) > 0 {
		line[0].Text = line[0].Text[min(spaces, indentOf(line[0].Text)):]
	}
	return line
}

func plainText(line diagram.Line) string {
	var text strings.Builder
	for _, span := range line {
		text.WriteString(span.Text)
	}
	return text.String()
}
