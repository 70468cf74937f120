package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/experiment"
	"github.com/hotlens/hotlens/analysis/recording"
)

// Console connects a recording to its user.
type Console struct {
	// Stdin is nil where there is no terminal to share. The program then has no input, and no console window.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// OnStep, if set, is called before each step, when the logs' folder exists.
	OnStep func(Step)
	// Kill ends the recording at once when it is closed.
	Kill <-chan struct{}
}

// copyingTo returns a console whose standard output also goes to w.
func (c Console) copyingTo(w io.Writer) Console {
	if c.Stdout != nil {
		w = io.MultiWriter(w, c.Stdout)
	}
	if c.Stderr == c.Stdout && c.Stdout != nil {
		c.Stderr = w // so that one goroutine still does all the writing
	}
	c.Stdout = w
	return c
}

// Result is how a recording ended.
type Result struct {
	// Status is the program's exit status, or 128 plus the signal that ended it.
	Status int
	// HasLogs is set if there is anything to open.
	HasLogs bool
	// HasCache is set if a cache was assembled, and Verified if the program then logged a run with it.
	HasCache, Verified bool
	// Notices explain an end that was not the usual one.
	Notices []string
	// Elapsed is the wall time of the program's process.
	Elapsed time.Duration
	// Scores are JMH's, if it ended well. They lack the benchmarks that failed, and those whose scores couldn't be read.
	Scores []experiment.Score
	// Failed holds the benchmarks that JMH said had failed. Its exit status is 0 all the same.
	Failed []analysis.Benchmark
}

func (r *Result) say(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// grace is how long an interrupted JVM has to run its shutdown hooks and write its logs. One in training also writes
// out all that it has loaded.
func (p *Plan) grace() time.Duration {
	if p.round != nil {
		return 2 * time.Minute
	}
	return 10 * time.Second
}

// Run records. When ctx ends, the program is interrupted, and killed if it doesn't exit; a cache is still assembled
// from its training so far. A program that fails is no error. The Result holds even if there is one.
func (p *Plan) Run(ctx context.Context, console Console) (Result, error) {
	if err := claimFolder(p.Dir, p.Steps()); err != nil {
		return Result{}, err
	}
	if err := recording.ClassPath.WriteLines(p.Dir, p.launch.classPath...); err != nil {
		return Result{}, err
	}
	if err := p.note.Write(p.Dir); err != nil {
		return Result{}, err
	}
	if p.detour == "" {
		return p.runSteps(ctx, console)
	}
	if err := os.Mkdir(p.detour, 0o700); err != nil {
		return Result{}, err
	}
	result, err := p.runSteps(ctx, console)
	// The cache and its training belong in the logs' folder.
	return result, errors.Join(err, copyFiles(glob(p.detour, "app.*"), p.Dir), os.RemoveAll(p.detour))
}

func (p *Plan) runSteps(ctx context.Context, console Console) (Result, error) {
	if p.buildAgent != nil {
		if err := p.writeAgent(); err != nil {
			return Result{}, err
		}
		if err := p.runTool(ctx, *p.buildAgent, console); err != nil {
			return Result{}, err
		}
	}
	if p.profiles {
		settings := []byte(settingsAt(p.JVM.Feature, launchPeriod))
		if err := errors.Join(os.WriteFile(p.staged(settingsFile), settings, 0o600), os.Mkdir(p.staged(dumpFolder), 0o700)); err != nil {
			return Result{}, err
		}
	}
	var printed transcript
	watched := console
	if p.harness != nil {
		watched = console.copyingTo(&printed)
	}
	end, err := p.runStep(ctx, p.program, watched)
	if err != nil {
		return Result{}, err
	}
	result := p.gather(end, &printed)
	if end.status == 0 && !end.stopped && len(result.Failed) == 0 {
		p.note.Seconds, p.note.Scores = end.elapsed.Seconds(), result.Scores
		if err := p.note.Write(p.Dir); err != nil {
			result.say("the program's time could not be kept: %v", err)
		}
	}
	if p.round != nil && result.HasLogs {
		err = p.finishRound(ctx, end, console, &result)
	}
	return result, err
}

// runTool runs a step other than the program, which has standard output to itself.
func (p *Plan) runTool(ctx context.Context, step Step, console Console) error {
	console.Stdin, console.Stdout = nil, console.Stderr
	end, err := p.runStep(ctx, step, console)
	switch {
	case err != nil || end.status == 0:
		return err
	case end.stopped:
		return fmt.Errorf("%s: stopped", step.Title)
	}
	return fmt.Errorf("%s failed with exit status %d; its output says why", step.Title, end.status)
}

// ending is how a process ended.
type ending struct {
	pid, status int
	signal      syscall.Signal
	started     time.Time
	elapsed     time.Duration
	stopped     bool
}

func (p *Plan) runStep(ctx context.Context, step Step, console Console) (ending, error) {
	if console.OnStep != nil {
		console.OnStep(step)
	}
	if err := ctx.Err(); err != nil {
		return ending{}, err
	}
	detached := console.Stdin == nil
	cmd := &exec.Cmd{
		Path: step.Command[0], Args: step.Command, Dir: p.workDir, SysProcAttr: childAttributes(detached),
		Stdin: console.Stdin, Stdout: console.Stdout, Stderr: console.Stderr,
		WaitDelay: time.Second, // a process that the program leaves behind can hold its output open
	}
	cmd.Env = append(cmd.Environ(), step.Env...)
	// Linux sends the parent-death signal when the starting thread ends, so no other goroutine may get to end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	end := ending{started: time.Now()}
	if err := cmd.Start(); err != nil {
		return end, err
	}
	process := adopt(cmd.Process, detached)
	defer process.release()
	defer p.linkLog(step, cmd.Process.Pid)()
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	interrupt, kill := ctx.Done(), console.Kill
	var overdue <-chan time.Time
	killed := false
	for {
		select {
		case <-interrupt:
			interrupt, overdue, end.stopped = nil, time.After(p.grace()), true
			process.interrupt()
		case <-overdue:
			killed = true
			process.kill()
		case <-kill:
			kill, killed, end.stopped = nil, true, true
			process.kill()
		case err := <-exited:
			if cmd.ProcessState == nil {
				return end, err
			}
			end.elapsed, end.stopped = time.Since(end.started), end.stopped || ctx.Err() != nil
			if p.harness != nil && end.stopped && !killed {
				p.awaitFork(time.After(p.grace()), kill)
			}
			return end.with(cmd.ProcessState), nil
		}
	}
}

func (e ending) with(state *os.ProcessState) ending {
	e.pid, e.status = state.Pid(), state.ExitCode()
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		e.signal, e.status = status.Signal(), 128+int(status.Signal())
	}
	return e
}
