package desktop

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
	"github.com/hotlens/hotlens/views/words"
)

const (
	outputInterval = 250 * time.Millisecond
	// exitGracePeriod is how long a program has to exit when its task is cancelled. It is less than a closing window waits.
	exitGracePeriod = 1200 * time.Millisecond
)

// recording is a plan that is running.
type recording struct {
	plan            *record.Plan
	interrupt, kill context.CancelFunc
	stopping        bool
	following       bool
	output          outputTail
	// These are set when the work has ended.
	result record.Result
	err    error
}

const recordingLabel, tryingLabel = "Recording", "Trying the flags"

func (r *recorder) record() {
	plan, _ := r.plan() // afresh, for a folder that is still free
	if plan == nil || r.running != nil {
		r.probed.recordPending = !r.probed.done
		r.preview()
		return
	}
	r.remember()
	stopped, interrupt := context.WithCancel(context.Background())
	killed, kill := context.WithCancel(context.Background())
	run := &recording{plan: plan, interrupt: interrupt, kill: kill}
	r.running = run
	r.commands.Set(describePlan(plan, nil)...)
	r.output.Set(nil)
	r.outcome.Hide()
	r.start.Disable()
	r.preview()
	r.tabs.Press(outputTab)
	r.shell.window.Canvas().Focus(r.output)
	dispatch, follow := r.shell.tasks.dispatch, r.follow.Checked
	if follow {
		r.shell.closeSample() // later, this would cancel the recording
	}
	r.shell.tasks.start(recordingLabel, func(ctx context.Context, _ func(float64)) (func(), error) {
		defer context.AfterFunc(ctx, func() {
			interrupt()
			time.AfterFunc(exitGracePeriod, kill)
		})()
		run.output.changed = func() { dispatch(func() { r.showProgress(run, follow) }) }
		run.result, run.err = plan.Run(stopped, record.Console{
			Stdout: &run.output, Stderr: &run.output, Kill: killed.Done(),
			OnStep: func(step record.Step) {
				_, _ = fmt.Fprintln(&run.output, "$", step)
				dispatch(func() { r.state.Set(step.Title + "…") })
			},
		})
		return func() { r.openLogs(run) }, nil
	}, func() { r.finish(run) })
}

func (r *recorder) showProgress(run *recording, follow bool) {
	if r.running != run {
		return
	}
	r.output.Set(run.output.lines())
	if follow && !run.following {
		run.following = true
		r.shell.openInputs(run.plan.Code())
		r.shell.followPaths([]string{run.plan.Dir})
		r.dialog.Hide()
		r.shell.Say("Recording. " + commandKey("R") + " shows the program's output, and stops it.")
	}
}

// stopRecording interrupts the program, and kills it if it is asked again.
func (r *recorder) stopRecording() {
	switch run := r.running; {
	case run == nil:
	case run.stopping:
		run.kill()
	default:
		run.stopping = true
		run.interrupt()
		r.stop.SetText("Kill")
		r.state.Set("Waiting for the JVM to write its logs…")
	}
}

// openLogs shows what was recorded. The dialog stays in front if there is something to read in it.
func (r *recorder) openLogs(run *recording) {
	if run.result.HasLogs && !run.following {
		r.shell.openInputs(run.plan.Inputs())
	} else if run.result.HasLogs && run.plan.IsJMH() || run.result.Verified {
		r.shell.openInputs(analysis.Paths(run.plan.Dir)) // the forks' parameters, or the verdict, are known only now
	}
	failed := run.err != nil || run.result.Status != 0 && !run.stopping
	r.dialog.workEnded(failed || len(run.result.Notices) > 0 || run.result.HasCache != run.result.Verified)
}

func (r *recorder) finish(run *recording) {
	run.interrupt()
	run.kill()
	r.running = nil
	state, notices := fmt.Sprintf("The program ended with exit status %d.", run.result.Status), run.result.Notices
	if run.err != nil {
		state, notices = "The recording failed.", append(notices, run.err.Error())
	}
	if run.result.HasLogs {
		state += " The logs are in " + run.plan.Dir
	}
	for i, notice := range notices {
		notices[i] = asSentence(notice) + "."
	}
	r.outcome.SetText(strings.Join(notices, "\n"))
	widgets.SetVisible(r.outcome, len(notices) > 0)
	r.outputPage.Refresh()
	r.output.Set(run.output.lines())
	r.state.Set(state)
	r.shell.Say(state)
	r.stop.SetText("Stop")
	if r.production = nil; run.result.HasCache {
		r.production = []report.Block{
			report.Heading("To run the program with the cache that was just made"), report.Command(words.CommandLine(run.plan.Production())),
			report.Heading("The next recording"),
		}
		if len(notices) == 0 {
			r.tabs.Press(commandTab)
		}
	}
	r.preview()
}

// outputTail keeps the end of a program's output, however much of it there is.
type outputTail struct {
	// changed is called soon after a write, and no more often than outputInterval.
	changed func()

	mu      sync.Mutex
	text    []byte
	cut     bool
	pending bool
}

const (
	tailBytes = 32 << 10
	tailLines = 300
)

func (t *outputTail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	if excess := len(t.text) - tailBytes; excess > 0 {
		t.text, t.cut = t.text[excess:], true
	}
	if !t.pending {
		t.pending = true
		time.AfterFunc(outputInterval, t.changed)
	}
	return len(data), nil
}

func (t *outputTail) lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = false
	text := string(bytes.ToValidUTF8(t.text, []byte("?")))
	lines := strings.Split(strings.NewReplacer("\r", "", "\t", "    ").Replace(strings.TrimSuffix(text, "\n")), "\n")
	if t.cut || len(lines) > tailLines {
		return slices.Concat([]string{"… earlier output is not kept"}, lines[max(0, len(lines)-tailLines):])
	}
	return lines
}
