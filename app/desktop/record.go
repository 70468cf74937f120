package desktop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/widgets"
)

var recordPresets = []struct {
	preset record.Preset
	label  string
}{
	{record.Profile, "Profile"},
	{record.JIT, "Inlining and lifecycle"},
	{record.Code, "Machine code"},
	{record.AOT, "AOT cache"},
	{record.Graphs, "Graphs"},
}

// The tabs of the Record dialog.
const commandTab, outputTab, recipesTab = 0, 1, 2

// The modes of the Record dialog.
const runMode, attachMode = 0, 1

// recorder is the Record dialog. It lasts as long as the window, so that it can be closed while a program runs.
type recorder struct {
	shell  *shell
	dialog lastingDialog

	command, workDir, logDir, method *widgets.Entry
	presets                          []*widgets.Check // one for each of recordPresets
	complete, verify, follow         *widgets.Check
	start, stop                      *widgets.Button
	tabs                             *widgets.Choice
	pages                            widgets.Deck
	commands, recipes                *widgets.Sheet
	output                           *widgets.Console
	outcome                          *widget.Label
	outputPage                       fyne.CanvasObject
	state                            *widgets.Caption

	// mode turns between this form and attacher's page.
	mode     *widgets.Choice
	attacher *attacher

	probed      probe
	cancelProbe context.CancelFunc
	// running is nil between recordings.
	running *recording
	// production says how to use the cache of the last recording, if that made one.
	production []report.Block
}

// probe is what is known of the JVM for one executable's name and working folder.
type probe struct {
	name, workDir string
	done          bool
	// recordPending is set if the user asked to record before the JVM had answered.
	recordPending bool
	jvm           record.JVM
	// err is why the command can't be recorded, and recipeErr why not even its flags are known.
	err, recipeErr error
}

func (s *shell) showRecord() {
	if s.recorder == nil {
		s.recorder = newRecorder(s)
	}
	r := s.recorder
	r.probed = probe{}
	r.preview()
	if r.mode.Selected() == attachMode {
		r.attacher.list()
	}
	r.dialog.show()
}

func (r *recorder) firstControl() widgets.Control {
	switch {
	case r.mode.Selected() == attachMode:
		return r.attacher.jvms
	case r.running != nil:
		return r.stop
	}
	return r.command
}

func newRecorder(s *shell) *recorder {
	r := &recorder{
		shell: s, cancelProbe: func() {}, state: widgets.NewCaption(),
		commands: widgets.NewSheet(), recipes: widgets.NewSheet(),
		output:  widgets.NewConsole(),
		outcome: &widget.Label{Wrapping: fyne.TextWrapWord, Importance: widget.DangerImportance},
	}
	form := r.newForm()
	r.start = widgets.Primary("Record", theme.MediaRecordIcon(), r.record)
	r.stop = widgets.NewButton("Stop", theme.MediaStopIcon(), r.stopRecording)
	r.outcome.Hide()
	r.outputPage = widgets.Border(nil, r.outcome, nil, nil, r.output)
	r.pages = widgets.NewDeck(r.commands)
	r.tabs = widgets.NewChoice(func() {
		r.pages.Turn([]fyne.CanvasObject{commandTab: r.commands, outputTab: r.outputPage, recipesTab: r.recipes}[r.tabs.Selected()])
	}, "Exact command", "Output", "Maven, Gradle, JMH, containers, production")
	foot := widgets.Border(nil, nil, nil, container.NewHBox(widgets.NewButton("Close", nil, s.closeModal), r.stop, r.start), r.state)
	runPage := widgets.Border(container.NewVBox(form, r.tabs), foot, nil, nil, widgets.Paper(r.pages.Container))
	r.attacher = newAttacher(r)
	modes := widgets.NewDeck(runPage)
	r.mode = widgets.NewChoice(func() {
		modes.Turn([]fyne.CanvasObject{runMode: runPage, attachMode: r.attacher.page}[r.mode.Selected()])
		if r.mode.Selected() == attachMode {
			r.attacher.logDir.SetText(r.logDir.Text)
			r.attacher.list()
		}
	}, "Run a command", "Attach to a running JVM")
	r.dialog = s.newLastingDialog("Record a Program", widgets.Border(r.mode, nil, nil, nil, modes.Container), r.firstControl)
	return r
}

func (r *recorder) newForm() fyne.CanvasObject {
	last := r.shell.prefs.Record
	entry := func(text, placeholder string) *widgets.Entry {
		e := widgets.NewEntry(text)
		e.PlaceHolder = placeholder
		e.OnChanged, e.OnSubmitted = func(string) { r.preview() }, func(string) { r.record() }
		return e
	}
	here, _ := os.Getwd()
	r.command = entry(last.Command, "java -jar app.jar")
	r.workDir = entry(*cmp.Or(last.WorkDir, &here), "")
	r.logDir = entry(last.logDir(), "The working folder")
	r.method = entry(last.Method, "Class::method, or empty for the main class's or benchmarks' package")
	presets := container.NewHBox()
	for _, p := range recordPresets {
		check := widgets.NewCheck(p.label, slices.Contains(last.Presets, p.preset), r.preview)
		r.presets = append(r.presets, check)
		presets.Add(check)
	}
	r.complete = widgets.NewCheck("Complete code, without traps", last.Complete, r.preview)
	r.verify = widgets.NewCheck("Verify: run the program again with the new cache, and open on the verdict", last.Verify, r.preview)
	r.follow = widgets.NewCheck("Follow while it runs", last.Follow, r.preview)
	return newForm(
		field{"Command", r.command},
		field{"Working folder", r.shell.folderField(r.workDir)},
		field{"Record", presets},
		field{"Methods", widgets.Border(nil, nil, nil, r.complete, r.method)},
		field{"AOT cache", r.verify},
		field{"Keep logs in", widgets.Border(nil, nil, nil, r.follow, r.shell.folderField(r.logDir))})
}

func (f recordForm) logDir() string {
	home, _ := os.UserHomeDir()
	return *cmp.Or(f.LogDir, new(filepath.Join(home, "hotlens-recordings")))
}

func (r *recorder) remember() {
	r.shell.prefs.Record = recordForm{
		Command: r.command.Text, WorkDir: new(r.workDir.Text), LogDir: new(r.logDir.Text), Method: r.method.Text,
		Presets: r.options().Presets, Complete: r.complete.Checked, Verify: r.verify.Checked, Follow: r.follow.Checked,
	}
	r.shell.prefs.save()
}

// options reads the form, leaving out the fields that the chosen presets don't use.
func (r *recorder) options() record.Options {
	opts := record.Options{WorkDir: r.workDir.Text, Dir: r.logDir.Text, Nest: true, Followed: r.follow.Checked}
	for i, p := range recordPresets {
		if r.presets[i].Checked {
			opts.Presets = append(opts.Presets, p.preset)
		}
	}
	if opts.TakesMethods() {
		opts.Method = strings.TrimSpace(r.method.Text)
	}
	opts.Complete = r.complete.Checked && slices.Contains(opts.Presets, record.Code)
	opts.Verify = r.verify.Checked && slices.Contains(opts.Presets, record.AOT)
	return opts
}

// preview shows what the form would run.
func (r *recorder) preview() {
	r.probe()
	if r.running == nil {
		plan, err := r.plan()
		r.commands.Set(slices.Concat(r.production, describePlan(plan, err))...)
		r.start.SetEnabled(plan != nil)
	}
	if r.probed.done {
		r.recipes.Set(r.describeRecipes()...)
	}
	idle, opts := r.running == nil, r.options()
	setEnabled(idle, r.command, r.workDir, r.logDir, r.follow)
	setEnabled(idle && opts.TakesMethods(), r.method)
	setEnabled(idle && slices.Contains(opts.Presets, record.Code), r.complete)
	setEnabled(idle && slices.Contains(opts.Presets, record.AOT), r.verify)
	for _, check := range r.presets {
		setEnabled(idle, check)
	}
	r.stop.SetEnabled(!idle)
}

// probe asks the command's JVM for its version, unless that is known or under way.
func (r *recorder) probe() {
	words, err := record.Split(r.command.Text)
	if err != nil {
		return
	}
	wanted := probe{name: append(words, "java")[0], workDir: r.workDir.Text}
	if wanted.name == r.probed.name && wanted.workDir == r.probed.workDir {
		return
	}
	r.cancelProbe()
	r.probed = wanted
	r.cancelProbe = r.shell.Background("Asking java for its version", func(ctx context.Context) (func(), error) {
		wanted.jvm, wanted.err = record.Probe(ctx, wanted.name, wanted.workDir)
		if wanted.recipeErr = wanted.err; errors.Is(wanted.err, record.ErrNotJava) {
			wanted.jvm, wanted.recipeErr = record.ProbeForRecipes(ctx, nil, wanted.workDir)
		}
		wanted.done = true
		return func() {
			recordPending := r.probed.recordPending
			r.probed = wanted
			r.preview()
			if recordPending {
				r.record()
			}
		}, nil
	})
}

// plan returns neither a plan nor an error while there is no command, or its JVM has yet to answer.
func (r *recorder) plan() (*record.Plan, error) {
	words, err := record.Split(r.command.Text)
	switch {
	case err != nil || len(words) == 0 || !r.probed.done:
		return nil, err
	case r.probed.err != nil:
		return nil, r.probed.err
	}
	return record.NewPlan(r.probed.jvm, words[1:], r.options())
}

func describePlan(plan *record.Plan, err error) []report.Block {
	switch {
	case errors.Is(err, record.ErrNotJava):
		return []report.Block{refusal(err), report.Prose("The last tab has the flags to hand to a build tool or a container.")}
	case err != nil:
		return []report.Block{refusal(err)}
	case plan == nil:
		return []report.Block{report.Prose("Type the java command that runs your program. Hotlens adds the logging flags " +
			"for its JDK, runs it without a shell, and opens the logs.")}
	}
	blocks := append([]report.Block{report.Field("JVM", plan.JVM.String()), report.Field("Logs", plan.Dir)}, noticeBlocks(plan.Notices)...)
	for _, step := range plan.Steps() {
		blocks = append(blocks, report.Heading(step.Title), report.Command(step.String()))
	}
	return blocks
}

func (r *recorder) describeRecipes() []report.Block {
	if r.probed.recipeErr != nil {
		return []report.Block{refusal(r.probed.recipeErr)}
	}
	opts, blocks := r.options(), []report.Block{}
	if opts.TakesMethods() && opts.Method == "" {
		opts.Method = "YourClass::yourMethod"
		blocks = noticeBlocks([]string{"fill in Methods, or replace " + opts.Method + " below"})
	}
	opts.Dir = "" // a folder that doesn't exist yet would send the log elsewhere
	recipes, err := record.Recipes(r.probed.jvm, opts)
	if err != nil {
		return []report.Block{refusal(err)}
	}
	for _, recipe := range recipes {
		blocks = append(blocks, report.Heading(recipe.Tool), report.Prose(recipe.Hint), report.Command(recipe.Text))
	}
	return blocks
}

func refusal(err error) report.Block {
	return report.Callout("Can't record", asSentence(err.Error()), diagram.Trouble)
}

func noticeBlocks(notices []string) []report.Block {
	return lists.Map(notices, func(notice string) report.Block { return report.Callout("Note", asSentence(notice), diagram.Caution) })
}

// asSentence gives a message its capital, unless it starts with the name of a command.
func asSentence(message string) string {
	letters := []rune(message)
	if !strings.HasPrefix(message, "java") {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
