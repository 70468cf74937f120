package words

import (
	"regexp"
	"strings"
)

// A folder's name can be several words. Nothing says where such a path ends, so it ends after a word with an extension
// and before an option, and otherwise too much goes sooner than too little.
const (
	notInName  = `\s/\\:;,'"<>!`
	oneWord    = `[^` + notInName + `]+`
	manyWords  = `[^` + notInName + `.]+\.?(?: (?:- )?[^` + notInName + `-][^` + notInName + `]*){1,5}`
	folderName = `(?:` + oneWord + `|` + manyWords + `)`
)

// folders matches what comes before an absolute path, and then its folders. A class written with slashes is no path.
var folders = regexp.MustCompile(`(^|file:/?/?|[\s=:;,'"“(\[@])(?:/?[A-Za-z]:[\\/]|/|\\\\)(?:` + folderName + `[/\\])+`)

// Redact takes out of a text what could tell a stranger about the user's machine or secrets.
func Redact(text string) string {
	if text = withoutPrivateValues(text); strings.ContainsAny(text, `/\`) {
		text = folders.ReplaceAllString(text, "${1}…/")
	}
	return text
}
