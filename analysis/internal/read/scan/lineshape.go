package scan

import (
	"bytes"
	"regexp"
	"unicode/utf8"
)

var (
	// numberedStart matches how a line starts in PrintCompilation, Opto, perfasm and PrintIdeal.
	numberedStart = regexp.MustCompile(`^(?:\d+ +\d+ [ %s!bn]{5}|\d+ [ %s!bn]{5} +[0-4] |\*?[0-9a-f]{3,4}(?:\t|  +)[A-Za-z#]|\d+[.,]\d\d% |\d+\s+\w+\s+===)`)
	skippingStart = regexp.MustCompile(`^Skipping(?:$| [\w$]+[/:]| \S+ because)`)
	// jvmBehindPrefix finds the commonest starts behind a prefix, which isn't learnt if the rests of lines lack it.
	jvmBehindPrefix = regexp.MustCompile(` (?:\d+ +\d+ [ %s!bn]{6}|@ \d+  |0x[0-9a-f]{16}:|Skipping [\w$]+/)`)
	// jvmCut matches an end that no whole line has.
	jvmCut = regexp.MustCompile(`(?: (?:too|not|to|is|made|failed|inline:|callee|hot|source:|shared|objects|super|only|when|[-=]>|#|; -)|@@ \w*Method +\d+ [^(]*)$`)
	// jvmEnd matches what is left of a line, and jvmRemark a rest that can follow one which looks whole.
	jvmEnd = regexp.MustCompile(`\w::[\w<]|^\(?(?:line )?-?\d+\)$|\bbytes[)\]]|excluded$|^(?:source: |(?:shared )?objects file$|jrt:/|[-=]> )|` +
		`^\{\w|^[0-9a-f |]* \| [0-9a-f]{4}|^[0-9a-f]{0,16} [0-9a-f]{16} |^[\w$/]+/[\w$/]+(?::$| =>)|(?:too (?:large|big|deep)|^\(hot\))$`)
	jvmRemark = regexp.MustCompile(`^(?:made (?:not|zombie)|failed to inline|inline \(hot\)|callee is too|hot method too)`)
)

var (
	longLineStarts = []string{
		"Compiled method (", "- constants: ", "Event: ", "C1:", "C2:", "V  [", "C  [", "[Loaded ",
		"UNCOMMON TRAP ", "Uncommon trap occurred ", "Compiled frame (", "VFrame ",
	}
	shortLineStarts = []string{"- ", "--", "==", "....[", "OopMap", "ImmutableOopMap", "Decoding "}
)

// lineShape is what tells whether a line was broken, or is the rest of one.
type lineShape struct {
	// Tools count a tab, and a character of several bytes, in different ways. These are its least and greatest width.
	narrow, wide int
	// firstWord is 0 for a blank line.
	indent, firstWord int
	// opens counts the brackets that it opens less those that it closes.
	opens int

	fromJVM, severalWords bool
	// closed is set if it ends as a whole line does, and marked if it starts as one does.
	closed, marked bool
	// glued is set if another line starts in its middle.
	glued bool
	// These say whether the line before matches jvmCut, and this one jvmEnd and jvmRemark.
	afterCut, endsJVMLine, isRemark bool
}

// mayContinue reports whether a line can be the rest of the one before. Only fmt indents a rest, and like its start.
func (l lineShape) mayContinue(before lineShape) bool {
	return l.firstWord > 0 && !l.fromJVM && !l.marked && (l.indent < 4 || l.indent == before.indent)
}

// lineShape describes the current line, given the one before.
func (s *Scanner) lineShape(before lineShape, beforeText []byte) lineShape {
	all := s.line.Text
	text := bytes.TrimSpace(all)
	if len(text) == 0 {
		return lineShape{}
	}
	// What the scanner took off counts too, and a line's length in the file has that.
	size, indentation := int(s.next-s.line.Offset), all[:len(all)-len(bytes.TrimLeft(all, " \t"))]
	firstWord, rest, _ := bytes.Cut(text, []byte(" "))
	line := lineShape{
		narrow: max(0, size-len(all)-len("\r\n")) + utf8.RuneCount(bytes.TrimRight(all, " \t")),
		wide:   size - 1 + 7*bytes.Count(all, []byte("\t")),
		indent: len(indentation) + 7*bytes.Count(indentation, []byte("\t")), firstWord: len(firstWord), severalWords: len(rest) > 0,
		closed: bytes.IndexByte([]byte(")]}"), text[len(text)-1]) >= 0 || text[0] == '<' && text[len(text)-1] == '>',
		marked: bytes.IndexByte([]byte(`[<#\`), text[0]) >= 0 || HasAnyPrefix(text, shortLineStarts),
	}
	text = text[:min(len(text), widestWrap)]
	line.fromJVM = s.line.Decorated || isJVMStart(text) || line.indent == 0 && line.severalWords && !line.marked && jvmBehindPrefix.Match(text)
	if before.fromJVM && line.mayContinue(before) {
		if line.isRemark = jvmRemark.Match(text); !before.closed {
			line.afterCut = jvmCut.Match(bytes.TrimSpace(beforeText))
			// After a class load that has its source, such text is the program's: a map prints as {a=1}.
			line.endsJVMLine = jvmEnd.Match(text) && (line.afterCut || !bytes.Contains(beforeText, []byte(" source: ")))
		}
	}
	line.glued = bytes.Contains(text[min(len(text), len("0x0000000800001000:")):], []byte(": @@ "))
	if s.gluedAt == s.line.Offset { // a program's output can stand there too, but not after a cut line
		line.glued = line.glued || jvmCut.Match(bytes.TrimSpace(beforeText))
	}
	if bytes.Contains(text, []byte("][")) {
		for _, run := range decoratorRunsIn(text) {
			line.glued = line.glued || run.certain()
		}
	}
	for _, pair := range [...]string{"()", "{}", "[]"} {
		line.opens += bytes.Count(text, []byte(pair[:1])) - bytes.Count(text, []byte(pair[1:]))
	}
	return line
}

// isJVMStart reports whether text starts as the JVM's long lines do. Unlike a landmark, it holds for a line that was cut.
func isJVMStart(text []byte) bool {
	has := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	afterArrows := bytes.TrimLeftFunc(text, func(c rune) bool { return c > '~' || c == ' ' || c == '?' || c == '|' })
	if digits, ok := CutPrefix(afterArrows, "0x"); ok {
		n := hexChars.span(digits)
		return n >= 8 && HasPrefix(digits[n:], ":")
	}
	switch first := text[0]; {
	case HasPrefix(afterArrows, ";"), HasPrefix(bytes.TrimLeft(text, "%s!mbn "), "@ "):
		return true
	case first == '<':
		return has("='")
	case first == '#':
		return has("{method}") || has("::")
	case first == 'S' && skippingStart.Match(text), (hexChars[first] || first == '*') && numberedStart.Match(text):
		return true
	}
	return HasAnyPrefix(text, longLineStarts) || has(" CP entry") || has(" source:")
}
