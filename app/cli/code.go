package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

const howToPrintCode = "from JDK 17 on, any JVM prints them with -XX:CompileCommand=print,CLASS::METHOD, and older ones need hsdis"

func newCodeCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "code",
		Short: "Read and compare compiled code",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(`code needs show or compare; see "hotlens code --help"`)
		},
	}
	cmd.AddCommand(newCodeShowCommand(env), newCodeCompareCommand(env))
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

var formNames = [...]string{asm.MachCode: "hex that Hotlens decodes", asm.Hsdis: "hsdis text", asm.Opto: "Opto"}

func describeForms(listings []*asm.Listing) string {
	var present [len(formNames)]bool
	for _, l := range listings {
		present[l.Form] = true
	}
	var names []string
	for form, name := range formNames {
		if present[form] {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// listingTitle returns "#20 kiln.Kiln::coat(I)I (C2, tier 4, machcode)", as far as that is known.
func listingTitle(l *asm.Listing) string {
	title := signature(l.Method)
	if l.ID != asm.Unknown {
		title = fmt.Sprintf("#%d %s", l.ID, title)
	}
	var facts []string
	if l.Compiler != jit.NoCompiler {
		facts = append(facts, l.Compiler.String())
	}
	if l.Tier > 0 {
		facts = append(facts, fmt.Sprintf("tier %d", l.Tier))
	}
	if l.OSR {
		facts = append(facts, "OSR")
	}
	return fmt.Sprintf("%s (%s)", title, strings.Join(append(facts, l.Form.String()), ", "))
}

func signature(m *jvm.Method) string {
	if m == nil {
		return methodName(m)
	}
	return m.String() + m.Descriptor
}
