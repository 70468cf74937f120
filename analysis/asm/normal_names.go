package asm

import (
	"slices"
	"strings"
)

// longestString is the length, a little under the JVM's limit, from which a printed string may have been cut.
const longestString = 900

// preallocated lists the exceptions of which compiled code throws one instance that the JVM keeps.
var preallocated = []string{
	"NullPointerException", "ArithmeticException", "ArrayIndexOutOfBoundsException", "ArrayStoreException",
	"ClassCastException",
}

func isPreallocated(class string) bool {
	name, ok := strings.CutPrefix(class, "java/lang/")
	return ok && slices.Contains(preallocated, name)
}

// constantName returns an oop or metadata relocation without its addresses, with a Doubt if the name is ambiguous.
func (n *normalizer) constantName(instruction int, relocation string) string {
	if text, ok := strings.CutPrefix(relocation, `oop("`); ok {
		return n.stringName(instruction, text)
	}
	name, hidden := withoutHiddenSuffixes(withoutAddresses(relocation))
	kind, content, _ := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	class := strings.TrimSuffix(strings.TrimPrefix(content, "a '"), "'")
	switch {
	case content == "NULL" || content == "nullptr":
		n.doubtUnresolved(instruction)
	case hidden:
		n.doubtHiddenClass(instruction, content)
	case kind == "oop" && !strings.HasPrefix(content, "a 'java/lang/Class' = ") && !isPreallocated(class):
		n.doubtObject(instruction, content)
	}
	return name
}

// stringName names a string, given what follows its opening quote. The JVM doesn't escape the content.
func (n *normalizer) stringName(instruction int, text string) string {
	content, whole := strings.CutSuffix(text, `")`)
	if at := strings.LastIndex(text, `"{0x`); !whole && at >= 0 {
		content, whole = text[:at], withoutAddresses(text[at:]) == `")`
	}
	unprintable := strings.Contains(content, `\x`) || strings.ContainsFunc(content, func(r rune) bool { return r < ' ' || r > '~' })
	if !whole || unprintable || len(content) >= longestString || strings.Contains(text, "(abridged)") {
		n.doubtString(instruction)
	}
	if !whole {
		content = withoutAddresses(text)
	}
	return `oop("` + content + `")`
}

// withoutAddresses removes each "{0x…}".
func withoutAddresses(text string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(text, "{0x")
		if !found {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = strings.TrimPrefix(trimHex(after), "}")
	}
}

// withoutHiddenSuffixes removes what the names of hidden classes gain in each run, and reports whether there was any.
func withoutHiddenSuffixes(text string) (stable string, hidden bool) {
	for _, mark := range [...]string{"+0x", "/0x"} {
		for {
			before, after, found := strings.Cut(text, mark)
			if !found {
				break
			}
			text, hidden = before+trimHex(after), true
		}
	}
	const lambda = "$$Lambda"
	if before, after, found := strings.Cut(text, lambda); found {
		text, hidden = before+lambda+strings.TrimLeft(after, "$/0123456789"), true
	}
	return text, hidden
}

func trimHex(text string) string { return strings.TrimLeft(text, "0123456789abcdef") }
