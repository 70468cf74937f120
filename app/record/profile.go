package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/recording"
)

const (
	profileFile  = "profile.jfr"
	settingsFile = "hotlens.jfc"
	// dumpFolder gets the profile of each JVM as it exits, under a name with its process id.
	dumpFolder = "profiles"
	// chunkFolder is the recorder's repository, from which a killed JVM's profile is put together.
	chunkFolder = "chunks"
	// stackDepth replaces the recorder's 64 frames, which cut a sixth of javac's stacks.
	stackDepth = "-XX:FlightRecorderOptions=stackdepth=512"
)

// recorderSpecial matches what the recorder can't be trusted with in a path: it has no escape for a quote, expands
// %p and %t, and encodes names as the locale says, which in a container is often ASCII.
var recorderSpecial = regexp.MustCompile(`["%]|[^ -~]`)

// recorderOption returns name=path, for the JVM's flags and for jcmd.
func recorderOption(name, path string) string {
	if strings.ContainsAny(path, ",= '") {
		path = `"` + path + `"`
	}
	return name + "=" + path
}

// recorderFlags returns the flags that start a recording with some options, and keep its greeting off standard output.
func recorderFlags(jvm JVM, options ...string) []string {
	quiet := "-Xlog:jfr+startup=error"
	if jvm.Feature < 17 {
		quiet = "-XX:+DisplayVMOutputToStderr"
	}
	return []string{quiet, "-XX:StartFlightRecording=name=hotlens,dumponexit=true," + strings.Join(options, ",")}
}

// withoutImpossibleProfile leaves of Profile only the log where it can't be had, and says why. It is chosen
// by default, so it mustn't stand in the way of the others.
func (o Options) withoutImpossibleProfile(jvm JVM, args []string) (rest Options, notices []string, err error) {
	limited := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--limit-modules") })
	var obstacle string
	switch {
	case !o.has(Profile):
		return o, nil, nil
	case jvm.NoRecorder:
		obstacle = jvm.Path + " has no Flight Recorder that Hotlens can use (it takes OpenJDK 8u272 or later, or the module jdk.jfr)"
	case slices.Contains(args, "-XX:-FlightRecorder"):
		obstacle = "-XX:-FlightRecorder turns Flight Recorder off"
	case jvm.Feature < 17 && limited >= 0 && !strings.Contains(strings.Join(args[limited:], " "), "jdk.jfr"):
		obstacle = "--limit-modules leaves out jdk.jfr"
	case o.has(AOT):
		// JDK 25 turns the recorder off while it trains, and still adds jdk.jfr to the modules, so that they can't be cached.
		obstacle = "the recorder would spoil the cache's training; record a profile on its own"
	case o.Complete:
		obstacle = "complete code leaves all other methods interpreted, so their times would mislead"
	default:
		return o, nil, nil
	}
	others := o.without(Profile)
	if len(others) == 0 {
		return o, nil, errors.New("no profile can be recorded: " + obstacle)
	}
	o.Presets = slices.Concat(others, []Preset{JIT})
	return o, []string{"no profile is recorded: " + obstacle}, nil
}

// staged returns the path of a file that is not yet fit to be opened, or never will be.
func (p *Plan) staged(name string) string {
	return filepath.Join(cmp.Or(p.detour, p.file(recording.Folder)), name)
}

// planProfile returns the flags that record a profile. The recorder's files hold the values of -D options, so they are
// kept out of sight until publishProfile.
func (p *Plan) planProfile(extra []string) []string {
	p.profiles = true
	flags := recorderFlags(p.JVM, recorderOption("settings", p.staged(settingsFile)), recorderOption("filename", p.staged(dumpFolder)))
	environment := []string{os.Getenv("JAVA_TOOL_OPTIONS"), os.Getenv("JDK_JAVA_OPTIONS"), os.Getenv(lastOptions)}
	given := strings.Join(slices.Concat(p.launch.options, p.forkOptions(), extra, environment), " ")
	if strings.Contains(given, "-XX:StartFlightRecording") {
		p.Notices = append(p.Notices, "the JVM starts a recording of its own, and Flight Recorder gives each recording the events of both")
	}
	if strings.Contains(given, "-XX:FlightRecorderOptions") {
		return flags
	}
	return append(flags, stackDepth+","+recorderOption("repository", p.staged(chunkFolder)))
}

func (p *Plan) dumps(pid int) []string {
	return glob(p.staged(dumpFolder), fmt.Sprintf("*-pid-%d-*.jfr", pid))
}

// collectProfile brings a JVM's profile to the logs' folder when it has ended, and says what is amiss with it.
func (p *Plan) collectProfile(pid int, name string) (notices []string) {
	// A JVM that got the flags twice writes the same events twice.
	parts := lists.Filter(p.dumps(pid), hasContent)
	parts = parts[:min(1, len(parts))]
	// Before JDK 14 a chunk can't be read until it is finished.
	if len(parts) == 0 && p.JVM.Feature >= 14 {
		parts = glob(p.staged(chunkFolder), fmt.Sprintf("*_%d/*.jfr", pid))
		notices = []string{"the JVM left its profile unfinished, so its last second or so is missing"}
	}
	if !slices.ContainsFunc(parts, hasContent) {
		notices = []string{"the JVM ended without writing a profile"}
	} else if exposed, err := publishProfile(p.Dir, name, parts...); err != nil {
		return []string{fmt.Sprintf("the profile could not be moved to the logs' folder: %v", err)}
	} else {
		notices = append(notices, exposed...)
	}
	p.removeStagedProfile(pid)
	return notices
}

func (p *Plan) removeStagedProfile(pid int) {
	for _, path := range slices.Concat(p.dumps(pid), glob(p.staged(chunkFolder), fmt.Sprintf("*_%d", pid))) {
		_ = os.RemoveAll(path)
	}
	// These go with the last JVM's files.
	_ = os.Remove(p.staged(chunkFolder))
	_ = os.Remove(p.staged(dumpFolder))
}

// portableProfileFlags returns flags with which each JVM writes a profile, named after its process id, to path("").
func portableProfileFlags(jvm JVM, path func(name string) string) ([]string, error) {
	var options []string
	if dir := path(""); strings.ContainsAny(dir, `"%`) {
		return nil, errors.New(`the recorder can't write to a folder with " or % in its path; choose another`)
	} else if dir != "" {
		options = []string{recorderOption("filename", dir)}
	}
	settings := inlineSettings(jvm.Feature)
	if jvm.Feature < 17 {
		settings = recorderOption("settings", path(settingsFile))
	}
	return append([]string{stackDepth}, recorderFlags(jvm, append(options, settings)...)...), nil
}
