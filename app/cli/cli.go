// Package cli is the hotlens command line. It is the program's own: the commands and their JSON are a public
// interface, and this package is not.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

// Env is all that the commands touch besides the files that they are given.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Version        string
	// OpenWindow shows the window and returns when it closes. It is nil in a build that has none.
	OpenWindow func([]analysis.Input) error
}

const (
	exitDifferent    = 1
	exitError        = 2
	exitInconclusive = 3
)

// exitStatus is an error that sets the exit status and prints no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func init() {
	// Otherwise cobra refuses to run when the program is double-clicked on Windows.
	cobra.MousetrapHelpText = ""
}

// Run runs a command line, given without the program's name, and returns its exit status.
func Run(ctx context.Context, args []string, env Env) int {
	root := newRootCommand(env)
	root.AddCommand(newSummaryCommand(env), newProfileCommand(env), newInlineCommand(env), newLifeCommand(env), newFindingsCommand(env), newAOTCommand(env),
		newGraphCommand(env), newCodeCommand(env), newRecordCommand(env), newAttachCommand(env), newTryCommand(env), newDiffCommand(env), newReportCommand(env))
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	env.tell("%v", err)
	return exitError
}

// tell writes one line to standard error.
func (e Env) tell(format string, args ...any) {
	_, _ = fmt.Fprintln(e.Stderr, "hotlens:", terminal.Printable(fmt.Sprintf(format, args...)))
}

func newRootCommand(env Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "hotlens [FILE...]",
		Short: "See what HotSpot did with a program",
		Long: `Hotlens shows what HotSpot did with a program, from the JVM's logs alone.

Without a command it opens the window. FILE... is any mix of files, folders and
zip or tar archives, plain, .gz or .zst. Content decides the format.`,
		Version:                    env.Version,
		Args:                       checkWindowArgs,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		RunE: func(_ *cobra.Command, paths []string) error {
			if env.OpenWindow == nil {
				return errors.New(`this build has no window; "hotlens --help" lists its commands`)
			}
			return env.OpenWindow(analysis.Paths(paths...))
		},
	}
	root.SetVersionTemplate("hotlens {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// A mistyped command is the likelier cause of a flag that the root doesn't know.
		if cmd == root {
			if mistyped := checkWindowArgs(root, root.Flags().Args()); mistyped != nil {
				return mistyped
			}
		}
		return fmt.Errorf(`%w; see "%s --help"`, err, cmd.CommandPath())
	})
	return root
}

// checkWindowArgs keeps a mistyped command from opening a window.
func checkWindowArgs(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	word := args[0]
	if word == words.Stdin {
		return errors.New(`the window doesn't read standard input; try "hotlens summary -", or paste the text into the window`)
	}
	if _, err := os.Stat(word); err == nil || strings.ContainsAny(word, `./\`) {
		return nil
	}
	if near := root.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("%q is neither a command nor a file; did you mean %q?", word, near[0])
	}
	return fmt.Errorf(`%q is neither a command nor a file; "hotlens --help" lists the commands`, word)
}
