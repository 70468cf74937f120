package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

type graphDiffCommand struct {
	graphOutput
	from, to int
}

func newGraphDiffCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff FILE... --from N --to M",
		Short: "Show what changed between two graphs",
		Long:  "Show what changed between two graphs. The exit status is 1 if anything did.",
		Example: `  hotlens graph diff graphs.xml --from 24 --to 25
  hotlens graph diff graphs.xml --from 24 --to 25 -o change.svg`,
	}
	c := new(graphDiffCommand)
	c.addFlags(cmd, env)
	cmd.Flags().IntVar(&c.from, "from", 0, "the earlier graph's index `N`")
	cmd.Flags().IntVar(&c.to, "to", 0, "the later graph's index `M`")
	_, _ = cmd.MarkFlagRequired("from"), cmd.MarkFlagRequired("to")
	readsFiles(cmd, env, func(given input) error { return c.report(cmd.Context(), given) })
	return cmd
}

func (c *graphDiffCommand) report(ctx context.Context, given input) error {
	from, before, err := given.loadGraph(ctx, c.from)
	if err != nil {
		return err
	}
	to, after, err := given.loadGraph(ctx, c.to)
	if err != nil {
		return err
	}
	d := ir.Diff(before, after, from.sameCompilation(to))
	if d.Caveat != "" {
		c.env.tell("note: %s", d.Caveat)
	}
	switch {
	case c.asCSV:
		err = writeCSV(ctx, c.env.Stdout, slices.Values(nodeChangeRows(newDifferenceJSON(from, to, d))))
	case c.asJSON:
		err = writeJSON(c.env.Stdout, newDifferenceJSON(from, to, d))
	case c.picture.wanted():
		err = c.drawDifference(ctx, given, d, from, to)
	default:
		err = printDifference(terminal.NewPrinter(c.env.Stdout), from, to, newDifferenceJSON(from, to, d))
	}
	if err == nil && !d.Empty() {
		return exitStatus(exitDifferent)
	}
	return err
}

// sameCompilation also holds for the XML and the text of one compilation.
func (p phase) sameCompilation(other phase) bool {
	return p.compilation == other.compilation || p.run == other.run && p.compilation.ID != ir.Unknown && p.compilation.ID == other.compilation.ID
}

func (c *graphDiffCommand) drawDifference(ctx context.Context, given input, d *ir.Difference, from, to phase) error {
	opts, err := c.options(d.Graph, fmt.Sprintf("%s, against graph %d (%s)", to.title(), from.Index, words.PhaseName(from.Phase)))
	if err != nil {
		return err
	}
	opts.Difference = d
	notes := words.JVMNotes(to.run.VM)
	if from.run != to.run {
		notes = words.ComparedJVMNotes("Before", from.run.VM, "After", to.run.VM)
	}
	return c.draw(ctx, given, d.Graph, opts, notes)
}

type differenceJSON struct {
	From         graphJSON         `json:"from"`
	To           graphJSON         `json:"to"`
	Caveat       *string           `json:"caveat"`
	Added        []nodeJSON        `json:"added"`
	Removed      []nodeJSON        `json:"removed"`
	Changed      []changedNodeJSON `json:"changed"`
	AddedEdges   []changedEdgeJSON `json:"addedEdges"`
	RemovedEdges []changedEdgeJSON `json:"removedEdges"`
}

type changedNodeJSON struct {
	nodeJSON
	Changes []propertyChangeJSON `json:"changes"`
}

type propertyChangeJSON struct {
	Name   string `json:"property"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// changedEdgeJSON adds the ids, since a removed node can share its idx with another.
type changedEdgeJSON struct {
	edgeJSON
	FromID *string `json:"fromId"`
	ToID   *string `json:"toId"`
}

func newDifferenceJSON(from, to phase, d *ir.Difference) differenceJSON {
	nodes := map[ir.Change][]nodeJSON{ir.Added: {}, ir.Removed: {}}
	edges := map[ir.Change][]changedEdgeJSON{ir.Added: {}, ir.Removed: {}}
	changed := []changedNodeJSON{}
	for i, change := range d.Nodes {
		switch change {
		case ir.Added, ir.Removed:
			nodes[change] = append(nodes[change], newNodeJSON(d.Graph, i))
		case ir.Changed:
			changed = append(changed, changedNodeJSON{newNodeJSON(d.Graph, i),
				listOf(d.Details[int32(i)], func(c ir.PropertyChange) propertyChangeJSON { return propertyChangeJSON(c) })})
		case ir.Unchanged:
		}
	}
	for i, change := range d.Edges {
		if e := d.Graph.Edges[i]; change != ir.Unchanged {
			edges[change] = append(edges[change],
				changedEdgeJSON{newEdgeJSON(d.Graph, e), newNodeJSON(d.Graph, int(e.From)).ID, newNodeJSON(d.Graph, int(e.To)).ID})
		}
	}
	return differenceJSON{newGraphJSON(from), newGraphJSON(to), textOrNull(d.Caveat),
		nodes[ir.Added], nodes[ir.Removed], changed, edges[ir.Added], edges[ir.Removed]}
}

func printDifference(p *terminal.Printer, from, to phase, d differenceJSON) error {
	p.Print(report.Title("--- " + from.title()))
	p.Print(report.Title("+++ " + to.title()))
	for _, node := range d.Removed {
		p.Print(report.Code("-" + dumpLine(node.Dump)).Toned(diagram.Trouble))
	}
	for _, node := range d.Added {
		p.Print(report.Code("+" + dumpLine(node.Dump)).Toned(diagram.Good))
	}
	for _, node := range d.Changed {
		p.Print(report.Code(fmt.Sprintf("~  %d  %s", node.Idx, node.Name)).Toned(diagram.Late))
		for _, change := range node.Changes {
			p.Print(report.Code(fmt.Sprintf("     %s: %s  ->  %s", change.Name, cmp.Or(change.Before, "(none)"), cmp.Or(change.After, "(none)"))))
		}
	}
	p.Print(report.Title(fmt.Sprintf("Nodes: %d added, %d removed, %d changed. Edges: %d added, %d removed.",
		len(d.Added), len(d.Removed), len(d.Changed), len(d.AddedEdges), len(d.RemovedEdges))))
	return p.Flush()
}
