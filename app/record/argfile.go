package record

import (
	"os"
	"strings"
)

// expandArgument returns the arguments that the launcher makes of one. A file that can't be read, or only once, gives none.
func expandArgument(arg, workDir string) []string {
	name, isFileName := strings.CutPrefix(arg, "@")
	switch {
	case !isFileName || name == "":
		return []string{arg}
	case name[0] == '@':
		return []string{name}
	case !isFile(absolute(workDir, name)):
		return nil
	}
	text, _ := os.ReadFile(absolute(workDir, name))
	return splitArgumentFile(string(text))
}

// splitArgumentFile follows the launcher: a backslash counts only in quotes, where it can also continue a line; the end
// of a line closes a quote; and a # outside quotes drops the rest of its line, and the unquoted text that it touches.
func splitArgumentFile(text string) (args []string) {
	const blanks, lineEnds = " \t\f\r\n", "\r\n"
	var word []byte
	var quote byte
	inWord, settled := false, 0 // settled is the length of the word at its last quote
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.IndexByte(lineEnds, c) >= 0 || quote == 0 && strings.IndexByte(blanks, c) >= 0:
			if inWord {
				args, word, settled = append(args, string(word)), nil, 0
			}
			inWord, quote = false, 0
		case quote == 0 && c == '#':
			word, inWord = word[:settled], false
			for i < len(text) && strings.IndexByte(lineEnds, text[i]) < 0 {
				i++
			}
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 && c == quote:
			quote, settled = 0, len(word)
		case quote != 0 && c == '\\' && i+1 < len(text):
			i++
			if strings.IndexByte(lineEnds, text[i]) >= 0 {
				i = len(text) - len(strings.TrimLeft(text[i:], blanks)) - 1
			} else if escape := strings.IndexByte("nrtf", text[i]); escape >= 0 {
				word = append(word, "\n\r\t\f"[escape])
			} else {
				word = append(word, text[i])
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord && len(word) > 0 {
		args = append(args, string(word))
	}
	return args
}
