package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/codereport"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

type codeShowCommand struct {
	resultForm
	method, syntax string
	id, region     int
	byID           bool
}

func newCodeShowCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show FILE...",
		Short: "Print compiled code and its uncommon traps, or draw its blocks",
		Example: `  java -XX:CompileCommand=print,App::sum App | hotlens code show -
  hotlens code show out.txt --id 37 -o blocks.svg`,
	}
	c := new(codeShowCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.method, "method", "", "only listings of methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().IntVar(&c.id, "id", 0, "only the listings with compile id `N`")
	cmd.Flags().IntVar(&c.region, "region", 0, "only perfasm's hottest region `N`")
	cmd.Flags().StringVar(&c.syntax, "syntax", "intel", "the `SYNTAX` of the x86 code that Hotlens decodes: intel or att")
	readsFiles(cmd, env, func(given input) error {
		c.byID = cmd.Flags().Changed("id")
		return c.report(cmd.Context(), given)
	})
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if c.syntax != "intel" && c.syntax != "att" {
			return fmt.Errorf("--syntax is intel or att, not %q", c.syntax)
		}
		return nil
	})
	return cmd
}

func (c *codeShowCommand) att() bool { return c.syntax == "att" }

func (c *codeShowCommand) report(ctx context.Context, given input) error {
	found, candidates := c.find(given.runs)
	if len(found) == 0 && len(given.runs) > 0 {
		reason := errors.New("the files hold no listings of compiled code; " + howToPrintCode)
		switch {
		case candidates > 0:
			reason = fmt.Errorf("no listed method matches %q; a method is written like java.util.HashMap::get", c.method)
		case c.region != 0:
			return fmt.Errorf("no listing that was asked for is perfasm's region %d", c.region)
		case c.byID:
			return fmt.Errorf("there is no listing with id %d", c.id)
		}
		if err := c.explainEmpty(given, reason); err != nil {
			return err
		}
	}
	switch {
	case c.asJSON || c.asCSV:
		return c.writeData(ctx, found)
	case len(found) == 0:
		return nil
	case c.picture.wanted():
		return c.draw(ctx, given, found)
	}
	return c.print(ctx, found, len(given.workspace.Runs) > 1)
}

// find returns the listings that were asked for, and how many there are whatever their method.
func (c *codeShowCommand) find(runs []*analysis.Run) (found []listing, candidates int) {
	pattern := jvm.NewPattern(c.method)
	for _, run := range runs {
		for _, l := range run.Listings {
			if c.byID && (l.ID != c.id || l.ID == asm.Unknown) || c.region != 0 && (l.Region == nil || l.Region.Number != c.region) {
				continue
			}
			if candidates++; matchesMethod(pattern, l.Method) {
				found = append(found, listing{l, run})
			}
		}
	}
	return found, candidates
}

func (c *codeShowCommand) writeData(ctx context.Context, found []listing) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	convert := func(l listing) *listingJSON {
		code, err := loadCode(ctx, l.Listing)
		if err != nil {
			fail(err)
			return nil
		}
		return newListingJSON(l, code, c.att())
	}
	var err error
	if c.asCSV {
		err = writeCSV(ctx, c.env.Stdout, rowsEach(found, func(l listing) []instructionCSV { return instructionRows(convert(l)) }))
	} else {
		err = writeJSONLists(ctx, c.env.Stdout, newJSONList("listings", found, convert))
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (c *codeShowCommand) print(ctx context.Context, found []listing, nameRuns bool) error {
	p := terminal.NewPrinter(c.env.Stdout)
	for i, l := range found {
		code, err := loadCode(ctx, l.Listing)
		if err != nil {
			return errors.Join(err, p.Flush())
		}
		if i > 0 {
			p.Print(report.Gap())
		}
		if nameRuns && (i == 0 || found[i-1].run != l.run) {
			p.Print(report.Title(fmt.Sprintf("%s, from %s", words.RunTitle(l.run), words.Path(l.At.File.Path))))
		}
		p.Print(codereport.Text(code, c.att())...)
	}
	return p.Flush()
}

// draw picks the code that the method most likely ended up running, or the hottest of perfasm's regions.
func (c *codeShowCommand) draw(ctx context.Context, given input, found []listing) error {
	best := found[0]
	for _, l := range found {
		if best.Region == nil && (l.Tier > best.Tier || l.Tier == best.Tier && (best.OSR || !l.OSR)) {
			best = l
		}
	}
	if len(found) > 1 {
		picker := "--id"
		if best.Region != nil {
			picker = "--region"
		}
		c.env.tell("%d listings match; drawing %s, of run %d. --method, %s and --run pick another.",
			len(found), codereport.Title(best.Listing), best.run.Index, picker)
	}
	code, err := loadCode(ctx, best.Listing)
	if err != nil {
		return err
	}
	scene, err := codefig.Blocks(ctx, code, c.att(), figures.Export)
	if err != nil {
		return err
	}
	return c.picture.draw(ctx, c.env, given, best.run.VM, scene)
}
