package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
)

// command is what all commands share: their common flags, the files that they have read, and their output. A field
// stays zero in a command that doesn't ask for its flag.
type command struct {
	*cobra.Command
	env Env
	// checks refuse bad flags, before any file is read.
	checks []func() error
	out    *terminal.Printer

	asJSON, asCSV  bool
	picture, theme string
	// pattern is what --method matches.
	method  string
	pattern jvm.Pattern
	// openWindow asks for the window on what was recorded.
	openWindow bool

	input
}

func newCommand(env Env, cmd *cobra.Command) *command {
	return &command{Command: cmd, env: env, out: terminal.NewPrinter(env.Stdout)}
}

// newGroup returns a command that only holds others.
func newGroup(name, short string, members ...*cobra.Command) *cobra.Command {
	names, last := lists.Map(members, (*cobra.Command).Name), len(members)-1
	group := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return fmt.Errorf(`%s needs one of %s and %s; see "hotlens %[1]s --help"`, name, strings.Join(names[:last], ", "), names[last])
	}}
	group.AddCommand(members...)
	return group
}

// does completes the command with its work, which gets the arguments once the checks have passed.
func (c *command) does(work func(args []string) error) *cobra.Command {
	c.PreRunE = func(*cobra.Command, []string) error {
		for _, check := range c.checks {
			if err := check(); err != nil {
				return err
			}
		}
		return nil
	}
	c.RunE = func(_ *cobra.Command, args []string) error {
		defer c.closeFiles()
		c.pattern = jvm.NewPattern(c.method)
		err := work(args)
		return cmp.Or(c.out.Flush(), err)
	}
	return c.Command
}

func (c *command) check(check func() error) { c.checks = append(c.checks, check) }

// has reports whether the user gave a flag.
func (c *command) has(flag string) bool { return c.Flags().Changed(flag) }

// offer makes the shell complete a flag's value, or the last item of its list, from some choices.
func (c *command) offer(flag string, choices ...string) {
	// This fails only for a flag that doesn't exist.
	_ = c.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		return lists.Map(choices, func(choice string) string { return earlier + choice }), cobra.ShellCompDirectiveNoFileComp
	})
}

// show writes text to standard output. An error in that ends the command when its work is done.
func (c *command) show(blocks ...report.Block) { c.out.Print(blocks...) }

// showSection is show for one of a list of sections, which have a gap between them.
func (c *command) showSection(index int, blocks ...report.Block) {
	if index > 0 {
		c.show(report.Gap())
	}
	c.show(blocks...)
}

// tell writes one line to standard error, after all that was shown so far.
func (c *command) tell(format string, args ...any) {
	_ = c.out.Flush() // the printer keeps its first error
	c.env.tell(format, args...)
}

// tellEach tells each of some lines, behind a prefix.
func (c *command) tellEach(prefix string, lines []string) {
	for _, line := range lines {
		c.tell("%s%s", prefix, line)
	}
}

// writesData gives the command --json and --csv.
func (c *command) writesData() {
	c.Flags().BoolVar(&c.asJSON, "json", false, "write JSON")
	c.Flags().BoolVar(&c.asCSV, "csv", false, "write one table as CSV")
	c.check(func() error {
		if given := lists.Filter([]string{"csv", "json", "output"}, c.has); len(given) > 1 {
			return fmt.Errorf("--%s and --%s each choose the form of the result; give one of them", given[0], given[1])
		}
		return nil
	})
}

func (c *command) asData() bool { return c.asJSON || c.asCSV }

// choosesMethods gives the command --method, which keeps only such things as "listings of methods".
func (c *command) choosesMethods(things string) {
	c.Flags().StringVar(&c.method, "method", "", "only "+things+" that contain `PATTERN`, in any case, with * for any text")
}

func (c *command) matches(m *jvm.Method) bool {
	return c.pattern.MatchesAll() || m != nil && c.pattern.Match(m.String())
}

// noMethodMatches is the error for a pattern that matches no method of a kind, such as "compiled".
func noMethodMatches(kind, pattern string) error {
	return fmt.Errorf("no %s method matches %q; a method is written like java.util.HashMap::get", kind, pattern)
}

// opensWindow gives the command --open.
func (c *command) opensWindow(on string) {
	c.Flags().BoolVar(&c.openWindow, "open", false, "open the window on the "+on)
	c.check(func() error {
		if c.openWindow && c.env.OpenWindow == nil {
			return errors.New("this build has no window; leave out --open")
		}
		return nil
	})
}

// openIfAsked opens the window for --open, but not after Ctrl+C, when it would close as it opens.
func (c *command) openIfAsked(inputs []analysis.Input) error {
	if !c.openWindow || c.Context().Err() != nil {
		return nil
	}
	return c.env.OpenWindow(inputs)
}
