package words

import (
	"regexp"
	"strings"
)

// A folder's name can be several words. Nothing says where such a path ends, so it ends after a word with an extension
// and before an option, and otherwise too much goes sooner than too little.
const (
	notInName = `\s/\\:;,'"<>!`
	// apostrophe is as it is written, or as XML or a shell's quoting has it. After = or a blank it opens a quotation.
	apostrophe     = `(?:'"'"'|'\\''|'|&apos;)`
	withApostrophe = `[^` + notInName + `=]` + apostrophe
	letter         = `(?:` + withApostrophe + `|[^` + notInName + `])`
	firstWord      = `(?:` + withApostrophe + `|[^` + notInName + `.])+\.?`
	laterWord      = `(?:- )?(?:` + withApostrophe + `|[^` + notInName + `-])` + letter + `*`
	folderName     = apostrophe + `?(?:` + letter + `+|` + firstWord + `(?: ` + laterWord + `){1,5})`
)

// folders matches what comes before an absolute path, and then its folders. A class written with slashes is no path.
var folders = regexp.MustCompile(`(^|file:/?/?|[\s=:;,'"“(\[@])(?:/?[A-Za-z]:[\\/]|/|\\\\)(?:` + folderName + `[/\\])+`)

// Redact takes out of a text what could tell a stranger about the user's machine or secrets.
func Redact(text string) string {
	if text = withoutPrivateValues(text); strings.ContainsAny(text, `/\`) {
		const endOfTag = "'/>" // whose slash would make a folder of a file's name
		parts := strings.Split(text, endOfTag)
		for i, part := range parts {
			parts[i] = folders.ReplaceAllString(part, "${1}…/")
		}
		text = strings.Join(parts, endOfTag)
	}
	return text
}
