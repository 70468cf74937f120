package record

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/words"
)

// Recipe is how to hand the flags to a JVM that some tool starts.
type Recipe struct {
	Tool, Hint, Text string
}

// Recipes returns the flags to copy: bare, and for Maven, Gradle, JMH, containers and production. The logs' names hold
// the process id, since a tool can start several JVMs. They go to opts.Dir, or else to each JVM's working folder.
func Recipes(jvm JVM, opts Options) ([]Recipe, error) {
	if err := opts.check(jvm); err != nil {
		return nil, err
	}
	opts, notices, err := opts.withoutImpossibleProfile(jvm, nil)
	if err != nil {
		return nil, err
	}
	if opts.Method == "" && opts.TakesMethods() {
		return nil, errors.New("name the methods to record, as Class::method")
	}
	dir, where := "", "The logs go to the JVM's working folder."
	if opts.Dir != "" {
		dir = absolute(opts.WorkDir, opts.Dir)
		where = "The folder for the logs must exist."
	}
	local := func(name string) string { return filepath.Join(dir, name) }
	flags, err := portableFlags(jvm, opts, local)
	mounted, mountedErr := portableFlags(jvm, opts, func(name string) string { return "/logs/" + name })
	forking := opts
	forking.Presets = opts.without(AOT)
	built, builtErr := portableFlags(jvm, forking, local)
	forking.patterns = []string{stubPattern}
	forked, forkedErr := portableFlags(jvm, forking, local)
	if err := cmp.Or(err, mountedErr, builtErr, forkedErr); err != nil {
		return nil, err
	}
	env, inherited := forkEnvironment("", forked)
	if opts.Complete {
		where += ` Nothing resolves classes ahead here, so expect "unloaded" traps.`
	}
	for _, notice := range notices {
		where += " " + words.Sentence(notice)
	}
	groovy := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`)
	literals := lists.Map(built, func(flag string) string { return `"` + groovy.Replace(flag) + `"` })
	forTools := []Recipe{
		{"Maven", "For the JVMs of Surefire and Failsafe, unless the POM sets argLine itself.",
			words.CommandLine([]string{"mvn", "test", "-DargLine=" + optionString(built)})},
		{"Gradle", "In the block of a test or run task, in Groovy or Kotlin.", "jvmArgs(" + strings.Join(literals, ", ") + ")"},
		{"JMH", "Each fork writes its own log, and keeps its benchmark's options. Hotlens can also record the java command itself, " +
			"and then tells the forks' parameters, and leaves out the logs of JMH's own three JVMs.",
			Step{Env: env, Command: slices.Concat([]string{"java"}, inherited, []string{"-jar", "benchmarks.jar"})}.String()},
	}
	if len(forking.Presets) == 0 {
		forTools = nil
	}
	if opts.has(AOT) {
		where += " For aot the class path must hold only jars, and only one JVM may get these flags. Use the cache with " +
			words.CommandLine([]string{aotCacheOption + local(aotCacheFile)}) + "."
		forTools = append(forTools, Recipe{"A cache, with Maven, Gradle or JMH", "No flags can do this. Build tools run tests and programs from class folders, " +
			"which the JVM doesn't cache, and forks would all write one app.aot. Build the jar, and record the java command that runs it in production.",
			words.CommandLine([]string{"hotlens", "record", "--for", "aot", "--verify", "--", jvm.Path, "-jar", "app.jar"})})
	}
	recipes := slices.Concat([]Recipe{{"Any JVM", "For " + jvm.String() + ". " + where, words.CommandLine(flags)}}, forTools, []Recipe{
		{"Containers", "Stop the container rather than kill it, so that the JVM finishes its log.",
			words.CommandLine([]string{"docker", "run", "-v", cmp.Or(dir, absolute(opts.WorkDir, "logs")) + ":/logs",
				"-e", "JAVA_TOOL_OPTIONS=" + optionString(mounted), "IMAGE"})},
	})
	if !opts.has(Profile) {
		return recipes, nil
	}
	recorder, err := portableProfileFlags(jvm, local)
	recipes = append(recipes, Recipe{"Production", "A profile alone, with no LogCompilation, written when the JVM exits. Like those above, " +
		"it leaves out the environment and the system properties, but it holds the command line with its -D options.",
		words.CommandLine(append([]string{unlockDiagnostics, "-XX:+DebugNonSafepoints"}, recorder...))})
	if jvm.Feature < 17 {
		save := words.CommandLine([]string{"hotlens", "record", "--print-settings", "--", jvm.Path}) + " > " + words.CommandLine([]string{local(settingsFile)})
		recipes = slices.Insert(recipes, 0, Recipe{"First", "Before JDK 17 the recorder's settings need a file, in the folder for the logs.", save})
	}
	return recipes, err
}

// portableFlags returns flags that need no further step.
func portableFlags(jvm JVM, opts Options, path func(name string) string) ([]string, error) {
	file := func(name string) string { return path(perProcess(name)) }
	flags, err := opts.compilerFlags(jvm, file)
	if err == nil && opts.has(Profile) {
		var recorder []string
		recorder, err = portableProfileFlags(jvm, path)
		flags = append(flags, recorder...)
	}
	if err != nil || !opts.has(AOT) {
		return flags, err
	}
	if jvm.Feature < 25 {
		return nil, errors.New("before JDK 25 a cache takes two commands, so flags alone can't record one; record a java command")
	}
	logs, err := cacheLogFlags(jvm, file)
	return slices.Concat(flags, []string{"-XX:AOTCacheOutput=" + path(aotCacheFile)}, logs), err
}

// optionString joins flags for a tool that splits them at spaces outside quotes.
func optionString(flags []string) string {
	flags = slices.Clone(flags)
	for i, flag := range flags {
		if strings.Contains(flag, `"`) {
			flags[i] = "'" + flag + "'"
		} else if strings.ContainsAny(flag, " '") {
			flags[i] = `"` + flag + `"`
		}
	}
	return strings.Join(flags, " ")
}

// ProbeForRecipes probes the java that a command starts with or, for any other command, the one on the PATH.
func ProbeForRecipes(ctx context.Context, command []string, workDir string) (JVM, error) {
	if len(command) > 0 {
		if jvm, err := Probe(ctx, command[0], workDir); !errors.Is(err, ErrNotJava) {
			return jvm.withOptions(command[1:]), err
		}
	}
	return Probe(ctx, "java", workDir)
}
