package words

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// CommandLine writes arguments as this platform's shell would need them.
func CommandLine(args []string) string {
	args = slices.Clone(args)
	for i, word := range args {
		switch {
		case runtime.GOOS == "windows":
			if word == "" || strings.ContainsAny(word, " \t\"&|<>^") {
				args[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
			}
		case !plainWord.MatchString(word):
			args[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(args, " ")
}
