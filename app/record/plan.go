package record

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/views/words"
)

// Step is one command of a recording.
type Step struct {
	// Title says what the step is for.
	Title   string
	Command []string
	// Env holds the variables that are set for it, as NAME=value.
	Env []string
}

// String returns the step as this platform's shell would need it.
func (s Step) String() string {
	var settings strings.Builder
	for _, setting := range s.Env {
		if name, value, _ := strings.Cut(setting, "="); runtime.GOOS == "windows" {
			settings.WriteString(`set "` + setting + `" && `)
		} else {
			settings.WriteString(name + "=" + words.CommandLine([]string{value}) + " ")
		}
	}
	return settings.String() + words.CommandLine(s.Command)
}

// Plan is a recording that has yet to run. Making one changes nothing on disk.
type Plan struct {
	JVM JVM
	// Dir is the absolute path of the folder for the logs.
	Dir string
	// Notices say where the recording will fall short of what was asked.
	Notices []string

	workDir string
	// detour is a temporary folder for the files that the JVM can't name in Dir, or "" if it can.
	detour  string
	launch  launch
	program Step
	// harness is nil unless the program is JMH.
	harness *harness
	// buildAgent is nil unless complete code is wanted, and timed unless start-up is measured.
	buildAgent, timed *Step
	// round is nil unless a cache is wanted.
	round *cacheRound
	// profiles is set if the program runs with the recorder.
	profiles bool
	followed bool
	// note goes into the folder, so that the program can be run again and its time compared.
	note experiment.Note
}

// NewPlan works out the commands that record a program, given the arguments that follow java.
func NewPlan(jvm JVM, args []string, opts Options) (*Plan, error) {
	l := parseLaunch(args, opts.WorkDir)
	p := &Plan{workDir: opts.WorkDir, followed: opts.Followed, launch: l, harness: newHarness(l)}
	jvm = jvm.withOptions(slices.Concat(l.jvmArgs, p.forkOptions(), opts.Flags))
	if err := opts.check(jvm); err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return nil, errors.New("the command names no program for java to run")
	}
	dir, err := chooseFolder(opts, time.Now())
	if err != nil {
		return nil, err
	}
	p.JVM, p.Dir = jvm, dir
	p.note = experiment.Note{Command: append([]string{jvm.Path}, args...), WorkDir: absolute(opts.WorkDir, ""), Flags: opts.Flags}
	if opts, p.Notices, err = opts.withoutImpossibleProfile(jvm, slices.Concat(p.launch.jvmArgs, p.forkOptions())); err != nil {
		return nil, err
	}
	if strings.ContainsAny(dir, "="+string(filepath.ListSeparator)) || opts.has(Profile) && recorderSpecial.MatchString(dir) {
		p.detour = filepath.Join(os.TempDir(), "hotlens-"+rand.Text())
	}
	if err := p.checkOptions(opts); err != nil {
		return nil, err
	}
	switch {
	case p.harness == nil && opts.Method == "":
		opts.Method = p.launch.ownCode()
		opts.wholePackage = strings.Contains(opts.Method, ".")
	case p.harness == nil:
	case opts.Method == "" && len(p.harness.benchmarks) > 0:
		opts.patterns = p.harness.packages()
	default:
		opts.patterns = []string{stubPattern} // the code that is measured, with the benchmark inlined
	}
	flags, err := opts.compilerFlags(jvm, func(name string) string { return p.file(perProcess(name)) })
	if err != nil {
		return nil, err
	}
	if opts.has(Code) && jvm.Feature < 13 {
		p.Notices = append(p.Notices, fmt.Sprintf("JDK %d prints code only if it has the hsdis library", jvm.Feature))
	}
	if opts.has(Profile) {
		flags = append(flags, p.planProfile(opts.Flags)...)
	}
	if opts.Complete {
		flags = append(flags, p.planAgent(opts.Method)...)
	}
	if p.harness != nil {
		p.planForks(append(flags, insistOnCache(opts.Flags)...), opts)
		return p, nil
	}
	if len(opts.Flags) > 0 {
		args = slices.Concat(p.launch.before, opts.Flags, p.launch.program, p.launch.programArgs)
	}
	var more []string
	switch {
	case opts.has(AOT):
		more, err = p.planCache(args, opts.Verify)
	case opts.startup:
		more, err = p.planStartup(args, opts.Flags)
	default:
		more = insistOnCache(opts.Flags)
	}
	if err != nil {
		return nil, err
	}
	p.program = Step{"Running the program", slices.Concat([]string{jvm.Path}, flags, more, args), overridingEnvironment(opts.Flags, nil)}
	return p, nil
}

// IsJMH reports whether the program is JMH, whose forks are then what is recorded.
func (p *Plan) IsJMH() bool { return p.harness != nil }

// forkOptions returns the flags that the command gives to JMH's forks.
func (p *Plan) forkOptions() []string {
	if p.harness == nil {
		return nil
	}
	return p.harness.givenOptions()
}

// Steps returns the commands, in the order in which they run.
func (p *Plan) Steps() []Step {
	var steps []Step
	all := []*Step{p.buildAgent, &p.program, p.timed}
	if p.round != nil {
		all = append(all, &p.round.assemble, p.round.verify)
	}
	for _, step := range all {
		if step != nil {
			steps = append(steps, *step)
		}
	}
	return steps
}

// Command returns the command as it was given, with the path of its java.
func (p *Plan) Command() []string { return slices.Clone(p.note.Command) }

// WrittenOut returns the command as it was given, but with what its argument files hold. It is nil if there are none.
func (p *Plan) WrittenOut() []string {
	args := slices.Concat(p.launch.read, p.launch.programArgs)
	if slices.Equal(args, p.note.Command[1:]) {
		return nil
	}
	return append([]string{p.JVM.Path}, args...)
}

// Inputs returns what to open: the logs' folder, then the class path and the source file that the command names.
func (p *Plan) Inputs() []analysis.Input { return append(analysis.Paths(p.Dir), p.Code()...) }

// Code is Inputs without the logs. A folder on the class path is often the project's own, with logs of other runs.
func (p *Plan) Code() []analysis.Input { return lists.Map(p.launch.code(), classesIn) }

func classesIn(path string) analysis.Input { return analysis.Input{Path: path, ClassesOnly: true} }

func (p *Plan) file(name string) string { return filepath.Join(p.Dir, name) }

func (p *Plan) ownFile(name string) string { return filepath.Join(p.Dir, recording.Folder, name) }

// archiveFile returns a path for an option that HotSpot cuts at each list separator.
func (p *Plan) archiveFile(name string) string { return filepath.Join(cmp.Or(p.detour, p.Dir), name) }

// checkOptions refuses the options that would undo the recording, since the later of two flags wins.
func (p *Plan) checkOptions(opts Options) error {
	var undoing []string
	if opts.logsCompilation() {
		undoing = []string{"-XX:LogFile=", "-XX:-LogCompilation", "-XX:PrintIdealGraphFile="}
	}
	if opts.has(Graphs) {
		undoing = append(undoing, p.JVM.graalOptions("PrintGraph=", "PrintGraphFile=", "DumpPath=")...)
	}
	if opts.has(AOT) {
		undoing = append(undoing, "-XX:AOTMode", "-XX:AOTCache", "-XX:AOTConfiguration", "-Xshare:", "-XX:SharedArchiveFile",
			"-XX:ArchiveClassesAtExit", "-XX:DumpLoadedClassList")
	}
	for _, option := range slices.Concat(p.launch.options, p.forkOptions()) {
		if lists.HasPrefix(option, undoing...) {
			return fmt.Errorf("the command's own %s would undo the recording's flags; take it out", option)
		}
	}
	if opts.has(Profile) {
		undoing = append(undoing, "-XX:-FlightRecorder")
	}
	for _, flag := range opts.Flags {
		if lists.HasPrefix(flag, append(undoing, "-XX:-UnlockDiagnosticVMOptions")...) {
			return fmt.Errorf("%s would undo the recording's flags", flag)
		}
	}
	if p.harness != nil {
		return p.harness.check(opts)
	}
	return nil
}

// chooseFolder returns a folder that is empty or doesn't exist yet.
func chooseFolder(opts Options, now time.Time) (string, error) {
	dir := absolute(opts.WorkDir, opts.Dir)
	held, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the logs can't go there: %w", err)
	}
	if opts.Dir != "" && !opts.Nest && len(held) == 0 {
		return dir, nil
	}
	stem := now.Format("hotlens-20060102-150405")
	name := stem
	for n := 2; slices.ContainsFunc(held, func(entry fs.DirEntry) bool { return entry.Name() == name }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return filepath.Join(dir, name), nil
}

// claimFolder makes the logs' folder, with a mark in it that only one recording can set.
func claimFolder(dir string, steps []Step) error {
	err := os.MkdirAll(dir, 0o750)
	if err == nil {
		err = os.Mkdir(filepath.Join(dir, recording.Folder), 0o750)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another recording has taken %s; try again", dir)
	} else if err != nil {
		return fmt.Errorf("the logs can't go there: %w", err)
	}
	return recording.Commands.WriteLines(dir, lists.Map(steps, Step.String)...)
}
