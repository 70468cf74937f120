package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const howToPrintCode = "from JDK 17 on, any JVM prints them with -XX:CompileCommand=print,CLASS::METHOD, and older ones need hsdis"

func newCodeCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "code",
		Short: "Read and compare compiled code",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(`code needs show, loops or compare; see "hotlens code --help"`)
		},
	}
	cmd.AddCommand(newCodeShowCommand(env), newCodeLoopsCommand(env), newCodeCompareCommand(env))
	return cmd
}

// listing is a listing together with its run.
type listing struct {
	*asm.Listing
	run *analysis.Run
}

func loadCode(ctx context.Context, l *asm.Listing) (*asm.Code, error) {
	code, err := l.Load(ctx)
	if err != nil {
		return nil, fmt.Errorf("can't read the listing at %s: %w", l.At, err)
	}
	return code, nil
}

func matchesMethod(pattern jvm.Pattern, m *jvm.Method) bool {
	return pattern.MatchesAll() || m != nil && pattern.Match(m.String())
}
