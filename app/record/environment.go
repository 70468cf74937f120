package record

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
)

// lastOptions is the variable whose options HotSpot reads after its command line, so that they win.
const lastOptions = "_JAVA_OPTIONS"

// lastOptionsSetting returns the setting that adds flags to the variable's given value. Each JVM prints the value, and
// JMH gives up compiler blackholes if it sees the word CompileCommand there, so an empty quote breaks that word.
func lastOptionsSetting(given string, flags []string) []string {
	var words []string
	if given != "" {
		words = append(words, given)
	}
	for _, flag := range flags {
		parts := strings.SplitAfter(flag, "Compile")
		for i, part := range parts {
			if strings.ContainsAny(part, " \t\v\f\r\n'\"") {
				parts[i] = `"` + strings.ReplaceAll(part, `"`, `"'"'"`) + `"`
			} else if i > 0 && strings.HasPrefix(part, "Command") {
				parts[i] = `""` + part
			}
		}
		words = append(words, strings.Join(parts, ""))
	}
	return []string{lastOptions + "=" + strings.Join(words, " ")}
}

// overridingEnvironment returns the setting that lets flags win over later options of the same name, or nil if there
// are none.
func overridingEnvironment(flags, later []string) []string {
	given := os.Getenv(lastOptions)
	later = slices.Concat(later, strings.Fields(given))
	losing := lists.Filter(flags, func(flag string) bool {
		name := optionName(flag)
		return name != "" && slices.ContainsFunc(later, func(other string) bool { return optionName(other) == name })
	})
	if len(losing) == 0 {
		return nil
	}
	return lastOptionsSetting(given, append([]string{unlockDiagnostics, "-XX:+UnlockExperimentalVMOptions"}, losing...))
}

var namedOption = regexp.MustCompile(`^(?:-XX:[+-]?(\w+)|(-D[^=]+)|(-Xm[snx]|-Xss))`)

// optionName returns the name of an option of which only the last counts, and "" for any other.
func optionName(option string) string {
	match := namedOption.FindStringSubmatch(option)
	if match == nil || lists.HasPrefix(match[1], "Unlock", "CompileCommand", "CompileOnly", "StartFlightRecording") {
		return ""
	}
	synonyms := map[string]string{"-Xmx": "MaxHeapSize", "-Xms": "InitialHeapSize", "-Xmn": "NewSize", "-Xss": "ThreadStackSize"}
	return match[1] + match[2] + synonyms[match[3]]
}
