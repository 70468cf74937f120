package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/findings"
)

// findingOptions gives cmd the flags that choose which findings are listed, and lets it take class files with no log.
func findingOptions(cmd *cobra.Command) *findings.Options {
	opts := new(findings.Options)
	cmd.Flags().BoolVar(&opts.All, "all", false, "list each case, with all its evidence")
	cmd.Flags().BoolVar(&opts.Own, "own", false, "leave out the cases that lie wholly in the JDK's code")
	cmd.Annotations = map[string]string{classesSuffice: ""}
	cmd.PreRunE = timeRangeFlags(cmd, &opts.From, &opts.To)
	return opts
}

// timeRangeFlags gives cmd --from and --to, and returns the check for them.
func timeRangeFlags(cmd *cobra.Command, from, to *time.Duration) func(*cobra.Command, []string) error {
	cmd.Flags().Var((*seconds)(from), "from", "look only from `S` seconds after the JVM's start")
	cmd.Flags().Var((*seconds)(to), "to", "look only up to `S` seconds after the JVM's start")
	return func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("to") && *to <= *from {
			return errors.New("--to must be later than --from, which is 0 by default")
		}
		return nil
	}
}
