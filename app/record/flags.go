package record

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Preset is a kind of log. Presets combine.
type Preset string

// The presets.
const (
	JIT     Preset = "jit"
	Profile Preset = "profile"
	Code    Preset = "code"
	AOT     Preset = "aot"
	Graphs  Preset = "graphs"
)

// Options says what to record, and where.
type Options struct {
	Presets []Preset
	// Method picks the methods for Code and Graphs. It matches anywhere in Class::method, in the same letter case.
	Method string
	// Complete makes Code compile every path of a method, in place of uncommon traps.
	Complete bool
	// Verify makes AOT run the program once more, with the new cache.
	Verify bool
	// WorkDir is where the program runs, and where relative paths start.
	WorkDir string
	// Dir gets the logs if it is new or empty, and otherwise a fresh folder for them.
	Dir string
	// Nest asks for a fresh folder in Dir in any case.
	Nest bool
	// Followed leaves each log where it is and as it is named, for a reader that has it open when the program ends.
	Followed bool
	// Flags are further options, one argument each, for the JVM that runs the measured code: with JMH, each fork. They win
	// over any other option of the same name.
	Flags []string

	// patterns are HotSpot's for methods that count as well as those of Method.
	patterns []string
	// wholePackage is set where Method starts with a package's full name.
	wholePackage bool
	// startup is set, in place of any preset, for a side of a Startup experiment.
	startup bool
}

func (o Options) has(preset Preset) bool { return slices.Contains(o.Presets, preset) }

func (o Options) without(preset Preset) []Preset {
	return lists.Filter(o.Presets, func(other Preset) bool { return other != preset })
}

// TakesMethods reports whether a preset records only some methods.
func (o Options) TakesMethods() bool { return o.has(Code) || o.has(Graphs) }

func (o Options) logsCompilation() bool {
	return o.has(JIT) || o.has(Profile) || o.TakesMethods()
}

// check refuses what a JVM can't record.
func (o Options) check(jvm JVM) error {
	for _, preset := range o.Presets {
		if !slices.Contains([]Preset{JIT, Profile, Code, AOT, Graphs}, preset) {
			return fmt.Errorf("there is no preset %q; there are jit, profile, code, aot and graphs", preset)
		}
	}
	for _, flag := range o.Flags {
		name, _, joined := strings.Cut(flag, "=")
		if !strings.HasPrefix(flag, "-") || slices.Contains(launchOptions, name) || !joined && slices.Contains(optionsWithValue, name) {
			return fmt.Errorf("%q is not a JVM flag in one argument, such as -XX:MaxInlineLevel=20 or --add-modules=jdk.incubator.vector", flag)
		}
	}
	switch {
	case len(o.Presets) == 0 && !o.startup:
		return errors.New("choose something to record: jit, profile, code, aot or graphs")
	case o.has(Graphs) && !jvm.Debug && !jvm.Graal:
		return fmt.Errorf("only a debug JVM (fastdebug or slowdebug) or one that uses Graal can write graphs, and %s is %s", jvm.Path, jvm)
	case o.has(AOT) && jvm.Feature < 17:
		return fmt.Errorf("a cache map needs JDK 17 or later, and %s is %s", jvm.Path, jvm)
	case o.Verify && !o.has(AOT):
		return errors.New("only the aot preset makes a cache to verify")
	case o.Complete && !o.has(Code):
		return errors.New("complete code needs the code preset")
	case o.Complete && o.has(AOT):
		return errors.New("complete code changes what is loaded and compiled, which would spoil the training; record aot on its own")
	case o.Method != "" && !o.TakesMethods():
		return errors.New("a method pattern needs the code or the graphs preset; the others record every method")
	}
	return nil
}

// compilerFlags returns the flags of all presets but AOT, without those that start the recorder. File gives the path for a log's name.
func (o Options) compilerFlags(jvm JVM, file func(name string) string) ([]string, error) {
	if !o.logsCompilation() {
		return nil, nil
	}
	flags := []string{unlockDiagnostics, "-XX:+LogCompilation", "-XX:LogFile=" + file(jitLog)}
	// Older JDKs tell of flushed code in jit.log. A folder that -Xlog can't write to is no reason to record nothing.
	if o.has(JIT) && jvm.Feature >= 21 && !xlogSpecial.MatchString(filepath.Dir(file(flushLog))) {
		flags = append(flags, xlog("codecache=debug", file(flushLog), "uptime,pid,tags"))
	}
	if o.has(Profile) || o.has(Code) {
		flags = append(flags, "-XX:+DebugNonSafepoints")
	}
	if jvm.Graal {
		flags = append(flags, graalInliningFlags(jvm)...)
	}
	if !o.TakesMethods() {
		return flags, nil
	}
	methods := o.patterns
	if o.Method != "" || len(methods) == 0 {
		named, err := hotSpotPatterns(o.Method)
		if err != nil {
			return nil, err
		}
		if o.wholePackage {
			named[0] = strings.TrimPrefix(named[0], "*") // or the package a would take in java too
		}
		methods = append(named, methods...)
	}
	command := func(format string) {
		for _, method := range methods {
			flags = append(flags, "-XX:CompileCommand="+fmt.Sprintf(format, method))
		}
	}
	flags = append(flags, "-XX:CompileCommand=quiet")
	if o.has(Code) {
		flags = append(flags, hideOutput)
		if jvm.Feature >= 17 {
			flags = append(flags, "-Xlog:os=off", "-Xlog:os=warning:stderr") // the warning that there is no hsdis
		}
		command("print,%s")
	}
	if o.Complete {
		flags = append(flags, "-Xcomp", "-XX:-TieredCompilation", "-XX:PerMethodTrapLimit=0")
		command("compileonly,%s")
		// The bytecode that ran, against which a mutant's class files are checked. Later JDKs print it with a listing.
		if jvm.Feature >= 11 && jvm.Feature < 25 {
			flags = append(flags, "-XX:+PrintMethodData")
		}
	}
	if o.has(Graphs) && jvm.Graal {
		flags = append(append(flags, "-Xbatch"), graalDumpFlags(jvm, methods, file(graalDumps))...)
	} else if o.has(Graphs) {
		flags = append(flags, "-Xbatch", "-XX:PrintIdealGraphFile="+file(graphFile))
		if jvm.Feature >= 17 {
			command("IGVPrintLevel,%s,3")
		} else {
			flags = append(flags, "-XX:PrintIdealGraphLevel=1")
		}
	}
	return flags, nil
}

const (
	jitLog    = "jit.log"
	flushLog  = "codecache.txt"
	graphFile = "graphs.xml"

	unlockDiagnostics = "-XX:+UnlockDiagnosticVMOptions"
	hideOutput        = "-XX:-DisplayVMOutput"
	neverRotate       = ":filesize=0"
)

// perProcess puts the process id in a log's name, since any JVM that inherits the flags would write over it.
func perProcess(name string) string {
	if name == graphFile {
		return name // HotSpot expands no %p in this one
	}
	return strings.Replace(name, ".", "-%p.", 1)
}

var methodPattern = regexp.MustCompile(`^\**([\pL\pN_$./]*)(\**)(?:(::)(\**)([\pL\pN_$]*|<init>|<clinit>)\**)?$`)

// clojureFunction matches "app.core/parse" and "app.core/", but not "java/util/" or "util/Map".
var clojureFunction = regexp.MustCompile(`^[^/]+/(?:[a-z*][^/]*)?$`)

// hotSpotPatterns turns a pattern that matches anywhere in Class::method into CompileCommand's, which match whole names.
func hotSpotPatterns(pattern string) ([]string, error) {
	if pattern == "" {
		return nil, errors.New("name the methods to record, as Class::method; the command doesn't tell the main class")
	}
	match := methodPattern.FindStringSubmatch(pattern)
	if munged := jvm.Munge(pattern); munged != pattern && (match == nil || clojureFunction.MatchString(pattern)) {
		if patterns, err := hotSpotPatterns(munged); err == nil && match == nil {
			return patterns, nil
		} else if err == nil { // it may be a package too
			inPackage, err := hotSpotPatterns(strings.ReplaceAll(pattern, "/", "."))
			return append(patterns, inPackage...), err
		}
	}
	if match == nil {
		return nil, fmt.Errorf("HotSpot can't match the pattern %q; write Class::method or a part of it, with * only at the ends of a name", pattern)
	}
	class, method := strings.ReplaceAll(match[1], "/", "."), match[5]
	open := func(name string) string { return strings.ReplaceAll(name, "**", "*") }
	switch {
	case match[3] == "" && (class == "" || strings.Contains(class, ".")):
		return []string{open("*"+class+"*") + "::*"}, nil
	case match[3] == "":
		return []string{"*" + class + "*::*", "*::*" + class + "*"}, nil
	case !strings.HasPrefix(method, "<"):
		method = open(match[4][:min(1, len(match[4]))] + method + "*")
	}
	return []string{open("*"+class+match[2][:min(1, len(match[2]))]) + "::" + method}, nil
}

// xlog returns the flag that sends some tags to one file, which is never rotated.
func xlog(tags, path, decorators string) string {
	if strings.ContainsAny(path, ":,= ") {
		path = `"` + path + `"`
	}
	return "-Xlog:" + tags + ":file=" + path + ":" + decorators + neverRotate
}

var xlogSpecial = regexp.MustCompile(`"|%[pt]|%hn`)

func checkXlogFolder(dir string) error {
	if special := xlogSpecial.FindString(dir); special != "" {
		return fmt.Errorf("-Xlog can't write to a folder with %s in its path; choose another", special)
	}
	return nil
}

// cacheLogFlags returns the flags that make an assembling JVM write its map, its resolve log and its exclusions.
func cacheLogFlags(jvm JVM, file func(name string) string) ([]string, error) {
	if err := checkXlogFolder(filepath.Dir(file(jitLog))); err != nil {
		return nil, err
	}
	tag := cacheTag(jvm)
	mapTags := tag + "+map=trace"
	if jvm.Feature >= 24 {
		mapTags += "," + tag + "+map+oops=trace"
	}
	flags := []string{xlog(mapTags, file("aot.map"), "none")}
	if jvm.Feature >= 21 {
		flags = append(flags, xlog(tag+"+resolve=trace", file("resolve.log"), "none"))
	}
	return append(flags, exclusionFlags(jvm, file("assembly.log"))...), nil
}

// exclusionFlags moves the warnings about classes that are left out from standard output to a file, which gets any further tags too.
func exclusionFlags(jvm JVM, path string, tags ...string) []string {
	return []string{xlog(strings.Join(append([]string{cacheTag(jvm)}, tags...), ","), path, "uptime,level,tags"), "-Xlog:" + cacheTag(jvm) + "=error"}
}

func cacheTag(jvm JVM) string {
	if jvm.Feature >= 25 {
		return "aot"
	}
	return "cds"
}
