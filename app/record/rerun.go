package record

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
)

// Rerun is how a run's program could be started again. It comes from files that anyone can have written.
type Rerun struct {
	// Command is empty if the files don't tell.
	Command []string
	// Noted is set if the recording has the command. Otherwise it is pieced together from the log, which has no
	// working folder and no quotes.
	Noted   bool
	WorkDir string
	// CacheFlag gives the program the cache that its recording made, if there is one.
	CacheFlag string
}

// loggingOption matches the options that only log, and those that the launcher or the recorder makes of others.
var loggingOption = regexp.MustCompile(`^(?:-Xlog|-XX:LogFile=|-XX:StartFlightRecording|-XX:FlightRecorderOptions|-Djdk\.module\.main|` +
	`-D(?:jdk\.)?graal\.(?:Dump|Print|Trace|LogFile|TrackNodeSourcePosition)|` +
	`--add-modules=ALL-DEFAULT$|-XX:CompileCommand=(?:print|quiet|log)\b|-XX:[+-](?:Print\w+|Trace\w+|LogCompilation|LogVMOutput|DisplayVMOutput\w*|DebugNonSafepoints)$)`)

// recordedCacheFlag goes by where the map lies now, since a recording can have been moved.
func recordedCacheFlag(run *analysis.Run) string {
	if run.AOT == nil || run.AOT.Map == nil || !run.AOT.Map.At.Valid() {
		return ""
	}
	dir := absolute("", filepath.Dir(run.AOT.Map.At.File.Path))
	switch cache, archive := filepath.Join(dir, aotCacheFile), filepath.Join(dir, archiveFile); {
	case isFile(cache):
		return aotCacheOption + cache
	case isFile(archive):
		return archiveOption + archive
	}
	return ""
}

// RerunOf returns the command behind a run, without the flags that logged it.
func RerunOf(run *analysis.Run) Rerun {
	if note := experiment.NoteOf(run); note != nil && len(note.Command) > 0 {
		command := note.Command
		if len(note.Flags) > 0 {
			l := parseLaunch(command[1:], note.WorkDir)
			command = slices.Concat(command[:1], l.before, note.Flags, l.program, l.programArgs)
		}
		return Rerun{command, true, note.WorkDir, recordedCacheFlag(run)}
	}
	vm, java := run.VM, "java"
	if home := filepath.Join(vm.Home, "bin", "java"); filepath.IsAbs(vm.Home) && (isFile(home) || isFile(home+".exe")) {
		java = home
	}
	options := lists.Filter(vm.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") && !loggingOption.MatchString(arg) })
	program := strings.Fields(vm.Command)
	var classPath []string
	if vm.ClassPath != "" {
		classPath = []string{"-cp", vm.ClassPath}
	}
	switch {
	case len(program) == 0 || lists.HasPrefix(program[0], "-", "@") || lists.HasPrefix(vm.ClassPath, "@"): // a name must not pass for an option, or a file of them
		return Rerun{}
	case run.IsFork():
		options, program = classPath, []string{jmhMain}
		if name := cmp.Or(run.Fork, new(analysis.Fork)).Name; name != "" && !lists.HasPrefix(name, "-", "@") {
			program = append(program, regexp.QuoteMeta(name)+"$")
		}
	case vm.ClassPath != "" && strings.HasPrefix(vm.Command+" ", vm.ClassPath+" ") && strings.HasSuffix(vm.ClassPath, ".jar"):
		program = append([]string{"-jar", vm.ClassPath}, strings.Fields(vm.Command[len(vm.ClassPath):])...)
	case strings.HasSuffix(program[0], ".jar"):
		program = slices.Insert(program, 0, "-jar")
	case strings.Contains(program[0], "javac.launcher.") && len(program) > 1 && !lists.HasPrefix(program[1], "-", "@"):
		program = append(classPath, program[1:]...)
	case strings.Contains(program[0], "/") && strings.Contains(program[0], "."):
		program = slices.Concat(classPath, []string{"-m"}, program)
	default:
		program = append(classPath, program...)
	}
	return Rerun{Command: slices.Concat([]string{java}, options, program)}
}
