package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

// trial is the Try It dialog. Its command comes from files that anyone can have written, so nothing is run before the
// click, not even to ask java for its version, and Enter in a field is no click.
type trial struct {
	shell  *shell
	dialog lastingDialog

	command, flags, workDir, logDir, runs *widgets.Entry
	profile                               *widgets.Check
	start, cancel, close                  *widgets.Button
	sheet                                 *widgets.Sheet
	bar                                   *widget.ProgressBar
	state                                 *widgets.Caption

	// origin says where the command came from, and noCommand why there is none.
	origin, noCommand string
	// jvm is what the log says of it, until java itself has answered.
	jvm record.JVM
	// plan is the one on show, or nil.
	plan *record.Experiment
	// stop is nil unless the experiment is running.
	stop context.CancelFunc
}

// longRun is the time from which the recorder's start, of a second or so, no longer drowns a change.
const longRun = 10 * time.Second

// showTry offers an experiment on the run on show, or brings back the one that is running.
func (s *shell) showTry(flags []string) {
	if s.trial == nil || s.trial.stop == nil {
		s.trial = newTrial(s, flags)
	}
	s.trial.dialog.show()
}

func (t *trial) firstControl() widgets.Control {
	if t.stop != nil {
		return t.close
	}
	return t.flags
}

func newTrial(s *shell, flags []string) *trial {
	t := &trial{shell: s, sheet: widgets.NewSheet(), bar: widget.NewProgressBar(), state: widgets.NewCaption(),
		jvm: record.JVM{Feature: cmp.Or(s.run.VM.Version.Min, s.run.VM.Version.Max)}}
	rerun := record.RerunOf(s.run)
	switch {
	case s.isSample:
		rerun, t.noCommand = record.Rerun{}, "The sample's program is inside Hotlens, where java can't run it. Compare shows what the first finding's flag did. To try flags on a program of your own, type its java command."
	case rerun.Noted:
		t.origin = "The command is from the recording's folder. If someone sent you that, read it before you run it."
	case len(rerun.Command) > 0:
		t.origin = "The command is pieced together from the log, which has no working folder and no quotes, and may lack the class path and the values of -D options. Read it before you run it."
		if rerun.Command[0] == "java" && s.run.VM.Version.Stated {
			t.origin += " The log is from " + s.run.VM.Version.String() + ", and this java may be another."
		}
	}
	if len(flags) == 0 && rerun.CacheFlag != "" {
		flags = []string{rerun.CacheFlag}
	}
	entry := func(text, placeholder string) *widgets.Entry {
		e := widgets.NewEntry(text)
		e.PlaceHolder, e.OnChanged = placeholder, func(string) { t.preview() }
		return e
	}
	here, _ := os.Getwd()
	t.command, t.flags = entry(record.Join(rerun.Command), "java -jar app.jar"), entry(record.Join(flags), "-XX:MaxInlineLevel=20")
	t.workDir, t.logDir = entry(cmp.Or(rerun.WorkDir, here), ""), entry(s.prefs.Record.logDir(), "The working folder")
	t.runs = entry(strconv.Itoa(record.DefaultRuns), "")
	shares := s.run.Shares()
	t.profile = widgets.NewCheck("Profile each run: orders the changes by samples, but slows the start",
		shares != nil && shares.Last-shares.First >= longRun, func() { t.preview() })
	t.start = widgets.Primary("Run", theme.MediaPlayIcon(), t.run)
	t.cancel = widgets.NewButton("Cancel", theme.MediaStopIcon(), func() { t.stop() })
	t.close = widgets.NewButton("Close", nil, s.closeModal)
	form := newForm(
		field{"Flags to try", t.flags},
		field{"Command", t.command},
		field{"Working folder", s.folderField(t.workDir)},
		field{"Runs a side", widgets.Border(nil, nil, container.NewStack(widgets.Strut(70), t.runs), nil, t.profile)},
		field{"Keep logs in", s.folderField(t.logDir)})
	foot := widgets.Border(nil, nil, nil, container.NewHBox(t.close, t.cancel, t.start), container.NewGridWithColumns(2, t.state, container.NewPadded(t.bar)))
	t.dialog = s.newLastingDialog("Try It", widgets.Border(form, foot, nil, nil, widgets.Paper(t.sheet)), t.firstControl)
	t.preview()
	return t
}

// preview shows what the form would run, below what there is to say of the last attempt.
func (t *trial) preview(outcome ...report.Block) {
	if t.stop != nil {
		return // a folder was picked while the plan on show runs
	}
	var err error
	t.plan, err = t.newPlan()
	switch {
	case strings.TrimSpace(t.flags.Text) == "":
		outcome = append(outcome, report.Prose("Type some JVM flags. Hotlens runs the program several times without and with them, and says whether they helped."))
	case err != nil:
		outcome = append(outcome, report.Callout("Can't run", asSentence(err.Error()), diagram.Trouble))
	case t.plan == nil:
		outcome = append(outcome, report.Prose(cmp.Or(t.noCommand, "These logs don't say how the program was started. Type the java command that runs it.")))
	default:
		outcome = append(outcome, t.describe()...)
	}
	t.sheet.Set(outcome...)
	t.refreshControls()
}

func (t *trial) newPlan() (*record.Experiment, error) {
	command, commandErr := record.Split(t.command.Text)
	flags, flagsErr := record.Split(t.flags.Text)
	runs, err := strconv.Atoi(strings.TrimSpace(t.runs.Text))
	if err != nil {
		return nil, fmt.Errorf("%q is not a number of runs", t.runs.Text)
	}
	if err := cmp.Or(commandErr, flagsErr); err != nil || len(command) == 0 {
		return nil, err
	}
	jvm := t.jvm
	if jvm.Path, err = record.FindJava(command[0], t.workDir.Text); err != nil {
		return nil, err
	}
	opts := record.Options{Presets: []record.Preset{record.DefaultPreset(flags)}, Flags: flags, WorkDir: t.workDir.Text, Dir: t.logDir.Text, Nest: true}
	if t.profile.Checked && opts.Presets[0] != record.Startup {
		opts.Presets = append(opts.Presets, record.Profile)
	}
	plan, err := record.NewExperiment(jvm, command[1:], opts, runs)
	if err != nil {
		return nil, err
	}
	for _, r := range plan.After.Measured().String() + record.Join(plan.Before.WrittenOut()) + t.workDir.Text {
		if unicode.IsControl(r) && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return nil, fmt.Errorf("the command or its folder holds the character %U, so it can't be shown as it would run; type it afresh, or use hotlens try", r)
		}
	}
	return plan, nil
}

func (t *trial) describe() []report.Block {
	var p report.Page
	if t.origin != "" {
		p.Add(report.Callout("", t.origin, diagram.Caution))
	}
	p.Add(noticeBlocks(t.plan.Notices)...)
	p.Add(report.Prose("Hotlens runs these in turn, without a shell, and times each to its exit. Leave the machine idle meanwhile."),
		report.Heading("Without the flags"), report.Command(t.plan.Before.Measured().String()),
		report.Heading("With the flags"), report.Command(t.plan.After.Measured().String()))
	if t.measuresStartup() {
		p.Add(report.Heading("First, once each and untimed, to see that the JVM takes the cache"),
			report.Command(t.plan.Before.Untimed().String()), report.Command(t.plan.After.Untimed().String()))
	}
	if written := t.plan.Before.WrittenOut(); written != nil {
		p.Add(report.Heading("The command, with its argument files written out"), report.Command(record.Join(written)))
	}
	return p
}

func (t *trial) measuresStartup() bool { return t.plan != nil && t.plan.After.Untimed() != nil }

func (t *trial) refreshControls() {
	idle := t.stop == nil
	setEnabled(idle, t.command, t.flags, t.workDir, t.logDir, t.runs)
	setEnabled(idle && !t.measuresStartup(), t.profile)
	t.start.SetEnabled(idle && t.plan != nil)
	t.cancel.SetEnabled(!idle)
	widgets.SetVisible(t.bar, !idle)
}

// run starts the plan that is on show.
func (t *trial) run() {
	plan, workDir, tasks := t.plan, t.workDir.Text, t.shell.tasks
	var outcome []report.Block
	cancelled := true
	t.sheet.Set(t.describe()...)
	t.showProgress("Asking java for its version", 0)
	t.stop = tasks.start(tryingLabel, func(ctx context.Context, progress func(float64)) (func(), error) {
		jvm, err := record.Probe(ctx, plan.Before.JVM.Path, workDir)
		if err == nil && !plan.Suits(jvm) {
			return func() {
				t.jvm, cancelled, outcome = jvm, false, []report.Block{report.Callout("Not run yet", "That java is "+jvm.String()+
					", which needs other flags for its logs. Read the commands again, and press Run.", diagram.Caution)}
			}, nil
		}
		var notices []string
		if err == nil {
			killed := make(chan struct{})
			defer context.AfterFunc(ctx, func() { time.AfterFunc(exitGracePeriod, func() { close(killed) }) })()
			notices, err = plan.Run(ctx, killed, func(turn record.Turn) {
				done := float64(turn.Number-1) / float64(turn.Of)
				progress(done)
				tasks.dispatch(func() { t.showProgress(asSentence(turn.Progress()), done) })
			})
		}
		return func() {
			if cancelled, outcome = false, append(failureBlocks(err), noticeBlocks(notices)...); err == nil {
				t.shell.openInputs(plan.Inputs())
			}
		}, nil
	}, func() {
		t.stop = nil
		t.state.Set("")
		if cancelled {
			t.preview(report.Callout("Cancelled", "Any runs so far are in "+plan.Dir, diagram.Caution))
		} else {
			t.preview(outcome...)
			t.dialog.workEnded(len(outcome) > 0)
		}
	})
	t.refreshControls()
	t.shell.window.Canvas().Focus(t.cancel)
}

func (t *trial) showProgress(text string, done float64) {
	t.state.Set(text)
	t.bar.SetValue(done)
}

func failureBlocks(err error) []report.Block {
	if err == nil {
		return nil
	}
	blocks := []report.Block{report.Callout("The experiment has no result", asSentence(err.Error()), diagram.Trouble)}
	if failure, ok := errors.AsType[*record.RunFailure](err); ok {
		blocks = append(blocks, lists.Map(failure.Output, report.Code)...)
		blocks = append(blocks, report.Prose("Its output is in "+failure.Path).Toned(diagram.Routine))
	}
	return blocks
}
