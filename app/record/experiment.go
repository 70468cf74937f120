package record

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/analysis/recording"
)

// DefaultRuns is how often an experiment runs each side.
const DefaultRuns = 5

const maxRuns = 100

// Experiment records a program several times without and with some flags, in turn. Making one changes nothing on disk.
type Experiment struct {
	// Dir is the absolute path of its folder.
	Dir string
	// Before and After are the first recording of each side. The others differ only in their folders.
	Before, After *Plan
	Notices       []string

	runs int
	id   string
	args []string
	opts Options
}

// skipsProgram matches the flags with which java succeeds without calling main, which would pass for faster.
var skipsProgram = regexp.MustCompile(`^(?:--?(?:version|help|h|\?)|-X|--help-extra|--dry-run|--(?:list|validate)-modules|--describe-module=.*|-Xshare:dump|-XX:AOTMode=create)$`)

// NewExperiment works out the commands that try opts.Flags on a program, given the arguments that follow java.
func NewExperiment(jvm JVM, args []string, opts Options, runs int) (*Experiment, error) {
	switch {
	case len(opts.Flags) == 0:
		return nil, errors.New("name a flag to try")
	case runs < 1 || runs > maxRuns:
		return nil, fmt.Errorf("a side has 1 to %d runs, not %d", maxRuns, runs)
	case slices.Equal(opts.Presets, []Preset{Startup}):
		opts.Presets, opts.startup = nil, true
	case slices.ContainsFunc(opts.Presets, func(p Preset) bool { return p != JIT && p != Profile }):
		return nil, errors.New("an experiment records jit or profile, or startup alone; the other presets would change its times")
	}
	if i := slices.IndexFunc(opts.Flags, skipsProgram.MatchString); i >= 0 {
		return nil, fmt.Errorf("with %s java doesn't run the program, so there is no time to compare", opts.Flags[i])
	}
	dir, err := chooseFolder(opts, time.Now())
	if err != nil {
		return nil, err
	}
	e := &Experiment{Dir: dir, runs: runs, id: rand.Text(), args: args, opts: opts}
	if e.After, err = e.plan(jvm, recording.After, 1); err != nil {
		return nil, err
	}
	if e.Before, err = e.plan(jvm, recording.Before, 1); err != nil {
		return nil, err
	}
	e.Notices = slices.Clone(e.After.Notices)
	for _, flag := range opts.Flags {
		if slices.Contains(e.Before.launch.options, flag) {
			e.Notices = append(e.Notices, "the command has "+flag+" already, so both sides get it")
		}
	}
	return e, nil
}

func (e *Experiment) runName(side string, run int) string {
	return fmt.Sprintf("%s-%0*d", side, len(strconv.Itoa(e.runs)), run)
}

func (e *Experiment) plan(jvm JVM, side string, run int) (*Plan, error) {
	opts := e.opts
	opts.Dir, opts.Nest = filepath.Join(e.Dir, side, e.runName(side, run)), false
	if opts.startup {
		opts.Dir = filepath.Join(e.Dir, side) // which has only the one log
	}
	if side == recording.Before {
		opts.Flags = nil
	}
	p, err := NewPlan(jvm, e.args, opts)
	if err == nil {
		p.note.Experiment = e.id
	}
	return p, err
}

// Holds reports whether a file is in the experiment's folder.
func (e *Experiment) Holds(path string) bool {
	return strings.HasPrefix(path, e.Dir+string(filepath.Separator))
}

// Suits reports whether the commands would be the same for another JVM, in all but the path of a detour.
func (e *Experiment) Suits(jvm JVM) bool {
	other, err := e.plan(jvm, recording.After, 1)
	if err != nil || jvm.Feature != e.After.JVM.Feature && e.After.profiles { // the recorder's settings differ by release
		return false
	}
	return strings.ReplaceAll(other.program.String(), other.detour, "") == strings.ReplaceAll(e.After.program.String(), e.After.detour, "")
}

// Inputs returns what to open: the logs of both sides, and the program's code.
func (e *Experiment) Inputs() []analysis.Input {
	return append(analysis.Paths(e.Dir), e.Before.Code()...)
}

// Turn is one run of an experiment.
type Turn struct {
	// Number counts from 1 up to Of, over both sides.
	Number, Of int
	// Untimed is set for the first run of each side of a Startup experiment.
	Untimed bool
	// Spent is how long the runs before it took.
	Spent time.Duration
}

// String returns "run 3 of 10, without the flags".
func (t Turn) String() string {
	text := fmt.Sprintf("run %d of %d, %s the flags", t.Number, t.Of, []string{"with", "without"}[t.Number%2])
	if t.Untimed {
		text += ", untimed"
	}
	return text
}

// Progress is String, with the time that is left once both sides have run.
func (t Turn) Progress() string {
	if done := t.Number - 1; done >= 2 {
		left := t.Spent / time.Duration(done) * time.Duration(t.Of-done)
		return fmt.Sprintf("%v; about %v left", t, max(left.Round(time.Second), time.Second))
	}
	return t.String()
}

// RunFailure is the run that ended an experiment.
type RunFailure struct {
	Turn
	Reason string
	// Output is the end of what the program printed, and Path the file that has all of it.
	Output []string
	Path   string
}

func (f *RunFailure) Error() string { return fmt.Sprintf("%v, failed: %s", f.Turn, f.Reason) }

// Run makes the recordings, and calls onTurn before each. It ends at the first that fails, with a *RunFailure, or when
// ctx does. The program is then interrupted, and killed when kill is closed.
func (e *Experiment) Run(ctx context.Context, kill <-chan struct{}, onTurn func(Turn)) (notices []string, err error) {
	err = os.MkdirAll(e.Dir, 0o750)
	if err == nil {
		err = os.Mkdir(filepath.Join(e.Dir, recording.Output), 0o750) // which only one experiment can do
	}
	if err != nil {
		return nil, fmt.Errorf("the logs can't go there: %w", err)
	}
	untimed := 0
	if e.opts.startup {
		untimed = 2
	}
	for turn := (Turn{Number: 1, Of: untimed + 2*e.runs}); turn.Number <= turn.Of; turn.Number++ {
		side, run := []string{recording.After, recording.Before}[turn.Number%2], (turn.Number-untimed+1)/2
		plan := []*Plan{e.After, e.Before}[turn.Number%2]
		if !e.opts.startup {
			if plan, err = e.plan(e.Before.JVM, side, run); err != nil {
				return notices, err
			}
		}
		turn.Untimed = turn.Number <= untimed
		onTurn(turn)
		result, err := e.runTurn(ctx, kill, plan, turn, filepath.Join(e.Dir, recording.Output, e.runName(side, run)+".txt"))
		if err != nil {
			return notices, err
		}
		for _, notice := range result.Notices {
			if !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
		turn.Spent += result.Elapsed
	}
	if e.opts.startup { // only now, so that the times of an experiment that ended early pass for no result
		err = errors.Join(e.Before.note.Write(e.Before.Dir), e.After.note.Write(e.After.Dir))
	}
	return notices, err
}

var (
	// A JVM before JDK 25 goes on without a compile command that it can't read.
	badCommand  = regexp.MustCompile(`(?m)^Compile(?:Command|rOracle): (?:An error occurred|unrecognized)`)
	ignoredFlag = regexp.MustCompile(`VM warning: [iI]gnoring option ([^\r\n]*)`)
)

func (e *Experiment) runTurn(ctx context.Context, kill <-chan struct{}, plan *Plan, turn Turn, path string) (Result, error) {
	output, err := os.Create(path)
	if err != nil {
		return Result{}, err
	}
	run := plan.Run
	if e.opts.startup && !turn.Untimed {
		run = plan.runTimed
	}
	result, err := run(ctx, Console{Stdout: output, Stderr: output, Kill: kill})
	if err = errors.Join(err, output.Close()); ctx.Err() != nil {
		return result, ctx.Err()
	} else if err != nil {
		return result, err
	}
	failure, head := &RunFailure{Turn: turn, Path: path, Output: lastLines(path)}, readHead(path)
	if match := ignoredFlag.FindStringSubmatch(head); match != nil {
		result.say("the JVM ignored the option %s", match[1])
	}
	switch at := badCommand.FindStringIndex(head); {
	case result.Status != 0:
		failure.Reason = strings.Join(append([]string{fmt.Sprintf("exit status %d", result.Status)}, result.Notices...), "; ")
	case !result.HasLogs || len(result.Failed) > 0:
		failure.Reason = strings.Join(result.Notices, "; ")
	case plan.IsJMH() && len(result.Scores) == 0:
		failure.Reason = "JMH gave no score"
	case at != nil && strings.Contains(strings.Join(plan.note.Flags, " "), "CompileCommand"):
		lines := strings.SplitN(head[at[0]:], "\n", 4)
		failure.Reason, failure.Output = "the JVM could not read a compile command", lines[:min(3, len(lines))]
	case turn.Untimed:
		if failure.Reason, err = plan.whyCacheUnused(ctx); failure.Reason == "" {
			return result, err
		}
		failure.Output = nil
	default:
		return result, nil
	}
	return result, failure
}

// lastLines returns the end of a program's output, without the frames of stack traces, which would hide their message.
func lastLines(path string) []string {
	const tailBytes, tailLines = 64 << 10, 6
	tail, _ := readTail(path, tailBytes)
	lines := slices.DeleteFunc(strings.FieldsFunc(tail, func(r rune) bool { return r == '\n' || r == '\r' }), func(line string) bool {
		return lists.HasPrefix(line, "\tat ", "\t... ") || strings.Trim(line, "# ") == ""
	})
	return lines[max(0, len(lines)-tailLines):]
}
