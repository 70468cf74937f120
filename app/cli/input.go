package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/views/words"
)

// input is what a command was given to read.
type input struct {
	workspace *analysis.Workspace
	// runs is the one that --run picks, or else all.
	runs []*analysis.Run
}

// classesSuffice annotates a command that has something to say of class files without a log.
const classesSuffice = "classes suffice"

// readsFiles makes cmd take FILE... and hand what they hold to report. A file that can't be read makes the command
// fail, but only after it has reported on the others.
func readsFiles(cmd *cobra.Command, env Env, report func(input) error) {
	readsFilesWith(cmd, env, new(analysis.Options), report)
}

// readsFilesWith is readsFiles with options, which cmd's PreRunE may still set.
func readsFilesWith(cmd *cobra.Command, env Env, opts *analysis.Options, report func(input) error) {
	run := cmd.Flags().Int("run", 0, "look only at JVM run `N`, counting from 0")
	showLines := noticeLinesFlag(cmd)
	cmd.Args = checkFileArgs
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		workspace, err := load(cmd.Context(), env, paths, *showLines, *opts)
		if err != nil {
			return err
		}
		defer func() { _ = workspace.Close() }()

		given := input{workspace, workspace.Runs}
		if cmd.Flags().Changed("run") && len(given.runs) > 0 {
			if *run < 0 || *run >= len(given.runs) {
				return fmt.Errorf(`there is no run %d: the files hold %s, numbered from 0`, *run, words.PlainCount(len(given.runs), "run"))
			}
			given.runs = given.runs[*run : *run+1]
		}
		err = report(given)
		_, takesClasses := cmd.Annotations[classesSuffice]
		nothing := len(given.runs) == 0 && (!takesClasses || workspace.Library.Empty())
		incomplete := nothing || slices.ContainsFunc(workspace.Files, (*analysis.File).Failed)
		if incomplete && (err == nil || errors.Is(err, exitStatus(exitDifferent))) {
			return exitStatus(exitError)
		}
		return err
	}
}

func noticeLinesFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("notice-lines", false, "show the lines that each notice is about")
}

// load reads files, showing its progress and then their notices. The caller closes the workspace.
func load(ctx context.Context, env Env, paths []string, showLines bool, opts analysis.Options) (*analysis.Workspace, error) {
	bar := newProgressBar(env.Stderr)
	opts.OnProgress = bar.onProgress()
	workspace, err := analysis.Load(ctx, inputsFor(paths, env), opts)
	bar.clear()
	if err == nil {
		tellNotices(env, workspace, showLines)
	}
	return workspace, err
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

func inputsFor(paths []string, env Env) []analysis.Input {
	inputs := analysis.Paths(paths...)
	if i := slices.Index(paths, words.Stdin); i >= 0 {
		inputs[i].Reader = env.Stdin
	}
	return inputs
}

func tellNotices(env Env, workspace *analysis.Workspace, showLines bool) {
	for _, file := range workspace.Files {
		for _, notice := range file.Notices {
			place := words.Path(file.Path)
			if len(notice.Evidence) > 0 {
				place += fmt.Sprintf(":%d", notice.Evidence[0].Line())
			}
			env.tell("%s: %s: %s", place, notice.Severity, notice.Text)
			if showLines {
				tellLines(env, notice.Evidence)
			}
		}
	}
}

func tellLines(env Env, positions []source.Pos) {
	for _, pos := range positions {
		if lines, _ := pos.Excerpt(0, 0); len(lines) > 0 {
			env.tell("%8d | %s", lines[0].Number, lines[0].Text)
		}
	}
}
