package words

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// JDK returns "JDK 25.0.3+9-LTS, OpenJDK 64-Bit Server VM", or as much as is known.
func JDK(vm jvm.VM) string {
	name := vm.Version.String()
	switch {
	case vm.Release != "":
		name = "JDK " + vm.Release
	case vm.Version == jvm.Version{}:
		name = "JDK version not in the log"
	}
	if vm.Name != "" {
		name += ", " + vm.Name
	}
	return name
}

var (
	// privateOption matches, up to its value, an option that hands the user's own text to the program, an agent or a shell.
	privateOption = regexp.MustCompile(`^(?:-D[^=\s]*=|-(?:javaagent|agentlib|agentpath):[^=]*=|-Xrun[^:\s]*:|-XX:On\w*Error=)`)
	// ownOption matches the start of an option that the JVM or its launcher knows.
	ownOption = regexp.MustCompile(`^(?:-XX:\S|-X(?:m[snx]|ss)\d|-X(?:log|loggc|share|verify|check|bootclasspath/[ap]):|` +
		`-X(?:batch|comp|int|mixed|log|rs|debug|noclassgc)$|-verbose(?:$|:)|` +
		`-(?:[ed]s?a|(?:en|dis)able(?:system)?assertions)(?:$|:)|-(?:server|client)$|` +
		`-D[\w.-]+$|-(?:javaagent|agentlib|agentpath):|` +
		`--(?:add-|enable-|illegal-|limit-modules|module-path|patch-module|upgrade-module-path|finalization|sun-misc-))`)
)

// ShareableFlags returns the JVM's options for a file that others will read, or "not in the log". The values of
// properties, agent options and error commands can be secrets, so it leaves them out and says that it did.
func ShareableFlags(vm jvm.VM) string {
	if len(vm.Args) == 0 {
		return "not in the log"
	}
	var flags []string
	note, inValue := "", false
	for _, arg := range vm.Args {
		if name := privateOption.FindString(arg); name != "" {
			flags, inValue = append(flags, name+"<omitted>"), true
			note = " (values of -D properties, agent options and error commands are omitted, as they can hold secrets)"
		} else if !inValue || ownOption.MatchString(arg) { // a log doesn't quote, so a value with " -" in it reads as several options
			flags, inValue = append(flags, arg), false
		}
	}
	return strings.Join(flags, " ") + note
}

// JVMNotes returns the lines in which an export states its JVM.
func JVMNotes(vm jvm.VM) []string { return []string{JDK(vm), "Flags: " + Redact(ShareableFlags(vm))} }

// ComparedJVMNotes is JVMNotes for the two sides of a comparison, each under its label.
func ComparedJVMNotes(firstLabel string, first jvm.VM, secondLabel string, second jvm.VM) []string {
	notes := append(JVMNotes(first), JVMNotes(second)...)
	notes[0], notes[2] = firstLabel+": "+notes[0], secondLabel+": "+notes[2]
	if len(first.Args) > 0 && slices.Equal(first.Args, second.Args) {
		notes[3] = "Flags: the same"
	}
	return notes
}

var optionWord = regexp.MustCompile(`(?:^|[^\w-])(-\S+)`)

// withoutPrivateValues does for a text that may quote a command line what ShareableFlags does for options. Nothing
// marks the end of a value there, so all that follows the first one goes too.
func withoutPrivateValues(text string) string {
	for _, at := range optionWord.FindAllStringSubmatchIndex(text, -1) {
		word := text[at[2]:at[3]]
		if name := privateOption.FindString(word); name != "" && word != name+"<omitted>" {
			return text[:at[2]] + name + "<omitted>"
		}
	}
	return text
}
