package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// input is what a command reads.
type input struct {
	loadOptions analysis.Options
	noticeLines bool
	// takesClasses is set for a command that has something to say of class files without a log.
	takesClasses bool
	// loaded holds all that was read.
	loaded []*analysis.Workspace
	// workspace is what FILE... holds, and runs is the one of its runs that --run picks, or else all.
	workspace *analysis.Workspace
	runs      []*analysis.Run
}

func (in *input) hasSeveralRuns() bool { return len(in.workspace.Runs) > 1 }

// readingFailed reports whether a file could not be read.
func (in *input) readingFailed() bool {
	return slices.ContainsFunc(in.loaded, func(ws *analysis.Workspace) bool { return slices.ContainsFunc(ws.Files, (*analysis.File).Failed) })
}

func (in *input) closeFiles() {
	for _, ws := range in.loaded {
		_ = ws.Close()
	}
}

// readsFiles completes a command that takes FILE..., and then reports on what they hold. A file that can't be read makes
// the command fail, but only after it has reported on the others.
func (c *command) readsFiles(report func() error) *cobra.Command {
	run := c.Flags().Int("run", 0, "look only at JVM run `N`, counting from 0")
	c.takesPaths()
	return c.does(func(paths []string) (err error) {
		if c.workspace, err = c.load(c.inputsFor(paths...)); err != nil {
			return err
		}
		if c.runs = c.workspace.Runs; c.has("run") && len(c.runs) > 0 {
			if *run < 0 || *run >= len(c.runs) {
				return fmt.Errorf(`there is no run %d: the files hold %s, numbered from 0`, *run, words.PlainCount(len(c.runs), "run"))
			}
			c.runs = c.runs[*run : *run+1]
		}
		err = report()
		nothing := len(c.runs) == 0 && (!c.takesClasses || c.workspace.Library.Empty())
		if (nothing || c.readingFailed()) && (err == nil || errors.Is(err, exitStatus(exitDifferent))) {
			return exitStatus(exitError)
		}
		return err
	})
}

// takesPaths makes the arguments files and folders, and gives the command --notice-lines.
func (c *command) takesPaths() {
	c.Flags().BoolVar(&c.noticeLines, "notice-lines", false, "show the lines that each notice is about")
	c.Args = checkFileArgs
}

// load reads files, showing its progress and then their notices. They stay open until the command ends.
func (c *command) load(inputs []analysis.Input) (*analysis.Workspace, error) {
	bar, opts := &progressBar{out: c.env.Stderr, start: time.Now()}, c.loadOptions
	if terminal.Is(bar.out) {
		opts.OnProgress = bar.show
	}
	ws, err := analysis.Load(c.Context(), inputs, opts)
	bar.clear()
	if err == nil {
		c.loaded = append(c.loaded, ws)
		c.tellNotices(ws)
	}
	return ws, err
}

func checkFileArgs(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return fmt.Errorf(`name a file or folder to read, or - for standard input; see "%s --help"`, cmd.CommandPath())
	}
	if i := slices.Index(paths, words.Stdin); i >= 0 && slices.Contains(paths[i+1:], words.Stdin) {
		return errors.New("standard input can be read only once")
	}
	return nil
}

func (c *command) inputsFor(paths ...string) []analysis.Input {
	inputs := analysis.Paths(paths...)
	if i := slices.Index(paths, words.Stdin); i >= 0 {
		inputs[i].Reader = c.env.Stdin
	}
	return inputs
}

func (c *command) tellNotices(workspace *analysis.Workspace) {
	for _, file := range workspace.Files {
		for _, notice := range file.Notices {
			place := words.Path(file.Path)
			if len(notice.Evidence) > 0 {
				place += fmt.Sprintf(":%d", notice.Evidence[0].Line())
			}
			c.tell("%s: %s: %s", place, notice.Severity, notice.Text)
			if c.noticeLines {
				c.tellLines(notice.Evidence)
			}
		}
	}
}

func (c *command) tellLines(positions []source.Pos) {
	for _, pos := range positions {
		if lines, _ := pos.Excerpt(0, 0); len(lines) > 0 {
			c.tell("%8d | %s", lines[0].Number, lines[0].Text)
		}
	}
}
