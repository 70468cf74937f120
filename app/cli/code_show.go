package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/codefig"
	"github.com/hotlens/hotlens/views/report/codereport"
)

type codeShowCommand struct {
	listingsCommand
	syntax string
}

func newCodeShowCommand(env Env) *cobra.Command {
	c := &codeShowCommand{listingsCommand: listingsCommand{command: newCommand(env, &cobra.Command{
		Use:   "show FILE...",
		Short: "Print compiled code and its uncommon traps, or draw its blocks",
		Example: `  java -XX:CompileCommand=print,App::sum App | hotlens code show -
  hotlens code show out.txt --id 37 -o blocks.svg`,
	})}}
	c.drawsOrWritesData()
	c.choosesListings()
	c.Flags().StringVar(&c.syntax, "syntax", "intel", "the `SYNTAX` of the x86 code that Hotlens decodes: intel or att")
	c.check(func() error {
		if c.syntax != "intel" && c.syntax != "att" {
			return fmt.Errorf("--syntax is intel or att, not %q", c.syntax)
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *codeShowCommand) att() bool { return c.syntax == "att" }

func (c *codeShowCommand) report() error {
	found, err := c.find()
	switch {
	case err != nil:
		return err
	case c.asData():
		return c.writeData(found)
	case c.asPicture() && len(found) > 0:
		return c.drawBlocks(found)
	}
	var last listing
	for i, l := range found {
		code, err := c.loadCode(l.Listing)
		if err != nil {
			return err
		}
		c.showSection(i)
		c.nameRun(l, last)
		c.show(codereport.Text(code, c.att())...)
		last = l
	}
	return nil
}

// writeData ends at the first listing that can't be read.
func (c *codeShowCommand) writeData(found []listing) error {
	ctx, fail := context.WithCancelCause(c.Context())
	defer fail(nil)
	c.SetContext(ctx)
	convert := func(l listing) *listingJSON {
		code, err := c.loadCode(l.Listing)
		if err != nil {
			fail(err)
			return nil
		}
		return newListingJSON(l, code, c.att())
	}
	var err error
	if c.asCSV {
		err = c.writeCSV(rowsOf(found, func(l listing) []instructionCSV { return instructionRows(convert(l)) }))
	} else {
		err = c.writeLists(newList("listings", found, convert))
	}
	return cmp.Or(context.Cause(ctx), err)
}

// drawBlocks picks the code that the method most likely ended up running, or the hottest of perfasm's regions.
func (c *codeShowCommand) drawBlocks(found []listing) error {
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
		c.tell("%d listings match; drawing %s, of run %d. --method, %s and --run pick another.",
			len(found), codereport.Title(best.Listing), best.run.Index, picker)
	}
	code, err := c.loadCode(best.Listing)
	if err != nil {
		return err
	}
	scene, err := codefig.Blocks(c.Context(), code, c.att(), figures.Export)
	if err != nil {
		return err
	}
	return c.drawFor(best.run.VM, scene)
}
