package record

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	continuation = strings.NewReplacer("\\\r\n", " ", "\\\n", " ")
	inQuotes     = strings.NewReplacer("'", `'"'"'`, "\\\r", "\\''\r", "\\\n", "\\''\n")
	operator     = regexp.MustCompile(`^(?:\|\|?|&&?|;|<|\d?>.*)$`)
)

// Split cuts a command line into words. Single and double quotes group, and nothing is expanded. A backslash is
// itself, as Windows paths need, unless it ends a line.
func Split(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	quoted := false
	for _, r := range continuation.Replace(line) + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, quoted = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case !quoted && operator.MatchString(word.String()):
			return nil, fmt.Errorf("%s needs a shell, and none is used; put it in quotes if it is an argument", word.String())
		case quoted || word.Len() > 0:
			words, quoted = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("the command has a " + string(quote) + " that is not closed")
	}
	return words, nil
}

// Join is the reverse of Split, on any platform.
func Join(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if back, err := Split(word); err != nil || !slices.Equal(back, []string{word}) {
			quoted[i] = "'" + inQuotes.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
