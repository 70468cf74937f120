package findings

import (
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/analysis/aot"
)

const (
	remake = "make the cache again"

	anyRejectionAdvice = "Run with the JDK, collector, options, class path and jars that the cache was made with, or " + remake + "."
	sameModules        = "Give training, assembly and production the same module options."
	withoutLinking     = "A cache that is assembled with -XX:-AOTClassLinking works with it, but saves less. Otherwise run without the agent."
)

// rejectionAdvice is searched in order for a pattern that one of the JVM's messages matches. $1 is its first group.
var rejectionAdvice = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^Specified .* not found`),
		"Check the path in -XX:AOTCache or -XX:SharedArchiveFile. A relative one starts at the JVM's working folder."},
	{regexp.MustCompile(`has been truncated|hecksum verification failed`), "The file is damaged. Copy it again, whole, or " + remake + "."},
	{regexp.MustCompile(`bad magic|^Not a valid `), "That file is no cache. Name the one that the assembly wrote, and not the training's configuration."},
	{regexp.MustCompile(`wrong version|version \S+ does not match|created by a different|Cannot handle .* version`),
		"A cache fits only the very build of the JDK that made it. Make it again with the JDK that production runs, also after each update."},
	{regexp.MustCompile(`is not the one used while building`),
		"A jar's size or time stamp has changed since the cache was made. Make the cache after the last step that writes the jar, " +
			"and keep time stamps when copying, as cp -p does."},
	{regexp.MustCompile(`classpath .*does not match|fewer elements|class paths mismatch|Required classpath entry`),
		"The class path must start with the entries that the cache was made with, in their order. Put further jars at its end, or " + remake +
			" with this class path. -Xlog:class+path shows both."},
	{regexp.MustCompile(`saved state of UseCompressedOops`),
		"One of the two JVMs had compressed oops and the other had none. ZGC turns them off, and so does a heap of 32 GB or more, " +
			"which the JVM may choose by itself on a large machine. Make the cache with production's collector and -Xmx."},
	{regexp.MustCompile(`'s (\w+) (?:setting \(\w+\)|of \d+) does not equal`),
		"$1 must be the same in both JVMs. Make the cache with production's options, or run with those that made it."},
	{regexp.MustCompile(`addmods: (?:\S*,)?(java\.instrument|jdk\.jfr|jdk\.management\.agent)\S* specified during runtime`),
		"The run has the module $1, which the cache was made without. -javaagent, -XX:StartFlightRecording and JMX's agent each add their module unasked. " +
			"Train and assemble with --add-modules $1, or run without that option."},
	{regexp.MustCompile(`^Mismatched (?:values for property|modules)`),
		"--add-modules, --add-opens, --add-exports, --add-reads, --enable-native-access and the main module are part of the cache. " + sameModules},
	{regexp.MustCompile(`extra module path`), "The run has a module path that the cache was made without. " + sameModules},
	{regexp.MustCompile(`is disabled when the (\S+) option`), "No cache works with $1, however it was made. Run without that option."},
	{regexp.MustCompile(`cannot be used with JDWP`), "A debugger's agent rules out AOT-linked classes. " + withoutLinking},
	{regexp.MustCompile(`cannot be used when JVMTI ClassFileLoadHook`), "A native agent that can rewrite classes rules out AOT-linked classes. " + withoutLinking},
	{regexp.MustCompile(`cannot be used when archived full module graph`),
		"AOT-linked classes need the cache's heap objects, and this JVM did not load them. On JDK 25, ZGC can't: make the cache with ZGC too, " +
			"or run with another collector. Other module options have the same effect."},
}

// adviseOn says what to do about a rejection.
func adviseOn(r *aot.Rejection) string {
	for _, known := range rejectionAdvice {
		i := slices.IndexFunc(r.Messages, func(m aot.Message) bool { return known.pattern.MatchString(m.Text) })
		if i >= 0 {
			text := r.Messages[i].Text
			return string(known.pattern.ExpandString(nil, known.advice, text, known.pattern.FindStringSubmatchIndex(text)))
		}
	}
	return anyRejectionAdvice
}
