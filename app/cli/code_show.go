package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/codereport"
	"github.com/hotlens/hotlens/views/terminal"
)

type codeShowCommand struct {
	resultForm
	listingChoice
	syntax string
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
	c.addChoiceFlags(cmd)
	cmd.Flags().StringVar(&c.syntax, "syntax", "intel", "the `SYNTAX` of the x86 code that Hotlens decodes: intel or att")
	readsFiles(cmd, env, func(given input) error {
		found, err := c.choose(cmd, given, &c.resultForm)
		if err != nil {
			return err
		}
		return c.report(cmd.Context(), given, found)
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

func (c *codeShowCommand) report(ctx context.Context, given input, found []listing) error {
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
			p.Print(l.runTitle())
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
