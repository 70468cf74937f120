package runpage

import (
	"regexp"
	"strings"

	"github.com/hotlens/hotlens/views/words"
)

// folders matches what comes before an absolute path, and then its folders. A class written with slashes is no path.
var folders = regexp.MustCompile(`(^|file:/?/?|[\s=:;,'"“(\[@])(?:/?[A-Za-z]:[\\/]|/|\\\\)(?:[^\s/\\:;,'"<>!]+[/\\])+`)

// redact takes out of a text what could tell a stranger about the user's machine or secrets.
func redact(text string) string {
	if text = words.WithoutPrivateValues(text); strings.ContainsAny(text, `/\`) {
		text = folders.ReplaceAllString(text, "${1}…/")
	}
	return text
}
