package words

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hotlens/hotlens/views/diagram"
)

var (
	// methodInText has the groups: the text before, class, separator, method, parameters, and the text after.
	methodInText = regexp.MustCompile(`(?s)^(.*?)([^\s:(]+)(::)([^\s(,]+)(\([^()]*\))?(.*)$`)
	// functionInText has the same groups for a name from Clojure, whose namespace gives way as a class does.
	functionInText = regexp.MustCompile(`^([^:/]*? |)([a-z][a-z0-9.-]*)(/)([^\s(,.0-9][^\s(,.]*)(\([^()]*\))?([ ,].*|)$`)
	// packageInText matches a package, and has the first letter of its class as a group.
	packageInText = regexp.MustCompile(`\b(?:[a-z][a-z0-9_]*\.)+([\p{Lu}$_])`)
)

// leastClass is the fewest characters, with the ellipsis, at which a class's name is still worth its room.
const leastClass = 3

// Fit shortens a text that may hold a name to limit characters. Packages go first, then parameters, then the class.
// The method's own name is cut only where it doesn't fit alone, or comes late in a sentence:
//
//	com.sun.tools.javac.parser.JavacParser::term(int)
//	JavacParser::term(int)
//	JavacParser::term(…)
//	Javac…::term
//	term
func Fit(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	text = packageInText.ReplaceAllString(text, "$1")
	parts := functionInText.FindStringSubmatch(text)
	if parts == nil {
		parts = methodInText.FindStringSubmatch(text)
	}
	switch {
	case length(text) <= limit:
		return text
	case parts == nil && strings.Contains(text, " "), parts != nil && isSentence(parts[1]):
		return cutEnd(text, limit)
	case parts == nil:
		return fitClass(text, limit)
	}
	before, class, separator, method, parameters, after := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]
	if separator == "::" {
		class = ShortClass(class)
	}
	for _, shown := range []string{parameters, cutParameters(parameters), ""} {
		if whole := before + class + separator + method + shown + after; length(whole) <= limit {
			return whole
		}
	}
	rest := length(before + method + after)
	switch room := limit - rest - len(separator); {
	case room >= leastClass:
		return before + fitOwner(class, room) + separator + method + after
	case length(before+method) < limit:
		return cutEnd(before+method+after, limit)
	case length(before+method) == limit:
		return before + method
	case separator == "/": // the end tells a function from its neighbours
		return diagram.Shorten(method, limit)
	}
	return cutEnd(method, limit)
}

// isSentence reports whether the text before a name says more than the name, unlike "of" or "#12 C2".
func isSentence(before string) bool { return len(strings.Fields(before)) > 3 }

func length(text string) int { return utf8.RuneCountInString(text) }

func cutParameters(parameters string) string {
	if len(parameters) <= len("()") {
		return parameters
	}
	return "(…)"
}

// fitOwner shortens the class in front of a method. Of a nested class it keeps the inner name, if that is a word.
func fitOwner(class string, limit int) string {
	if inner, ok := innerName(class); ok && length(inner) <= limit {
		return inner
	}
	return cutEnd(class, limit)
}

// fitClass shortens a name that stands alone. It keeps both ends, since names in a list often share one.
func fitClass(class string, limit int) string {
	if inner, ok := innerName(class); ok && length(inner) <= limit {
		return cutEnd(class, limit-length(inner)+1) + strings.TrimPrefix(inner, "…")
	}
	return diagram.Shorten(class, limit)
}

// innerName returns "…$Entry" for "Map$Entry", and false for a class that is anonymous or not nested.
func innerName(class string) (string, bool) {
	at := strings.LastIndexByte(class, '$')
	if at <= 0 || strings.Trim(class[at:], "$0123456789") == "" || strings.HasSuffix(class, "$$Lambda") {
		return "", false
	}
	return "…" + class[at:], true
}

func cutEnd(text string, limit int) string {
	switch {
	case length(text) <= limit:
		return text
	case limit < 1:
		return ""
	}
	return string([]rune(text)[:limit-1]) + "…"
}
