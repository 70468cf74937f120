package changereport

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// outputOptions start the options that only say where a run writes, in which any two recordings differ.
var outputOptions = []string{
	"-XX:LogFile=", "-Xlog:", "-XX:PrintIdealGraphFile=", "-XX:AOTConfiguration=", "-XX:AOTCacheOutput=", "-XX:ArchiveClassesAtExit=",
	"-Dgraal.DumpPath=", "-Djdk.graal.DumpPath=",
}

// Setup returns how the second JVM was started differently from the first, as far as both logs tell.
func Setup(before, after jvm.VM) (changes []string) {
	if before.Release != "" && after.Release != "" && before.Release != after.Release {
		changes = append(changes, "on "+after.Release+", not "+before.Release)
	}
	if len(before.Args) > 0 && len(after.Args) > 0 {
		changes = slices.Concat(changes, onlyIn(after.Args, before.Args, "with "), onlyIn(before.Args, after.Args, "without "))
	}
	if before.Command != "" && after.Command != "" && before.Command != after.Command {
		changes = append(changes, "running "+after.Command+", not "+before.Command)
	}
	return changes
}

func onlyIn(args, others []string, word string) (only []string) {
	for _, arg := range args {
		if !slices.Contains(others, arg) && !slices.ContainsFunc(others, func(other string) bool { return sameRecording(arg, other) }) &&
			!slices.ContainsFunc(outputOptions, func(start string) bool { return strings.HasPrefix(arg, start) }) {
			only = append(only, word+arg)
		}
	}
	return only
}

// recordingFolders matches the file that a Flight Recorder option writes, and the folders of the settings that it reads.
var recordingFolders = regexp.MustCompile(`filename=[^,]*|[^=,]*[/\\]`)

// sameRecording reports whether two options start the Flight Recorder alike, but for where their files are.
func sameRecording(a, b string) bool {
	return strings.HasPrefix(a, "-XX:StartFlightRecording") && recordingFolders.ReplaceAllString(a, "") == recordingFolders.ReplaceAllString(b, "")
}
