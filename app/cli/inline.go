package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/inlinefig"
)

const howToLogInlining = "C1 and C2 write them with -XX:+UnlockDiagnosticVMOptions and -XX:+LogCompilation or -XX:+PrintInlining"

// compilation is a compilation together with its run.
type compilation struct {
	*jit.Compilation
	run *analysis.Run
}

type inlineCommand struct {
	env     Env
	method  string
	id      int
	byID    bool
	asJSON  bool
	picture *picture
}

func newInlineCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inline FILE...",
		Short: "Show which calls were inlined, which were not, and why",
		Example: `  hotlens inline hotspot_pid4711.log --method 'HashMap::get*'
  hotlens inline hotspot_pid4711.log --id 140 -o tree.svg`,
	}
	c := &inlineCommand{env: env, picture: drawsPicture(cmd)}
	cmd.Flags().StringVar(&c.method, "method", "", "only compilations of methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().IntVar(&c.id, "id", 0, "only the compilation with compile id `N`")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "write JSON")
	cmd.MarkFlagsMutuallyExclusive("json", "output")
	readsLogs(cmd, env, func(given logs) error {
		c.byID = cmd.Flags().Changed("id")
		return c.report(cmd.Context(), given)
	})
	return cmd
}

func (c *inlineCommand) report(ctx context.Context, given logs) error {
	found, err := c.find(given.runs)
	if err != nil {
		return err
	}
	if lack := c.lack(found); lack != nil && len(given.runs) > 0 {
		if c.picture.wanted() {
			return fmt.Errorf("nothing to draw: %w", lack)
		}
		c.env.tell("%v", lack)
	}
	switch {
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("compilations", found, newCompilationJSON))
	case len(found) == 0:
		return nil
	case c.picture.wanted():
		return c.draw(ctx, given, found)
	}
	return printTrees(ctx, newPrinter(c.env.Stdout), found, len(given.workspace.Runs) > 1, c.byID || c.method != "")
}

func (c *inlineCommand) find(runs []*analysis.Run) ([]compilation, error) {
	pattern := jvm.NewPattern(c.method)
	var found []compilation
	idExists := false
	for _, run := range runs {
		candidates := run.JIT.Compilations
		if c.byID {
			one := run.JIT.ByID(c.id)
			if one == nil {
				continue
			}
			candidates, idExists = []*jit.Compilation{one}, true
		}
		for _, candidate := range candidates {
			if pattern.MatchesAll() || candidate.Method != nil && pattern.Match(candidate.Method.String()) {
				found = append(found, compilation{candidate, run})
			}
		}
	}
	if c.byID && !idExists && len(runs) > 0 {
		return nil, fmt.Errorf("there is no compilation with id %d", c.id)
	}
	return found, nil
}

// lack says why there is no tree to show, or returns nil if there is one.
func (c *inlineCommand) lack(found []compilation) error {
	switch {
	case len(found) == 0 && c.method != "":
		return fmt.Errorf("no compiled method matches %q; a method is written like java.util.HashMap::get, "+
			"and one that was only ever inlined has no compilation of its own", c.method)
	case len(found) == 0:
		return errors.New("the files hold no compilation")
	case slices.ContainsFunc(found, compilation.hasTree):
		return nil
	case slices.ContainsFunc(found, func(c compilation) bool { return c.Compiler == jit.JVMCI }):
		return errors.New("a JVMCI compiler such as Graal made this code, and it writes no inline trees to HotSpot's logs")
	}
	return fmt.Errorf("the files hold no inlining decisions for %s; %s", plural(len(found), "compilation"), howToLogInlining)
}

func (c compilation) hasTree() bool { return c.Tree != nil }

// draw picks the code that the method most likely ended up running.
func (c *inlineCommand) draw(ctx context.Context, given logs, found []compilation) error {
	var best compilation
	for _, candidate := range found {
		if candidate.hasTree() && (best.Compilation == nil ||
			cmp.Or(cmp.Compare(candidate.Tier, best.Tier), cmp.Compare(entryRank(candidate), entryRank(best))) >= 0) {
			best = candidate
		}
	}
	if len(found) > 1 {
		c.env.tell("%d compilations match; drawing %s, of run %d. --id and --run pick another.", len(found), best.title(), best.run.Index)
	}
	return c.picture.draw(ctx, c.env, given, inlinefig.Tree(best.Compilation, inlinefig.Options{VM: best.run.VM}))
}

func entryRank(c compilation) int {
	if c.OSR {
		return 0
	}
	return 1
}
