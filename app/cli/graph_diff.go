package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

type graphDiffCommand struct {
	graphCommand
	from, to int
}

func newGraphDiffCommand(env Env) *cobra.Command {
	c := &graphDiffCommand{graphCommand: graphCommand{command: newCommand(env, &cobra.Command{
		Use:   "diff FILE... --from N --to M",
		Short: "Show what changed between two graphs",
		Long:  "Show what changed between two graphs. The exit status is 1 if anything did.",
		Example: `  hotlens graph diff graphs.xml --from 24 --to 25
  hotlens graph diff graphs.xml --from 24 --to 25 -o change.svg`,
	})}}
	c.addFlags()
	c.Flags().IntVar(&c.from, "from", 0, "the earlier graph's index `N`")
	c.Flags().IntVar(&c.to, "to", 0, "the later graph's index `M`")
	_, _ = c.MarkFlagRequired("from"), c.MarkFlagRequired("to")
	return c.readsFiles(c.report)
}

func (c *graphDiffCommand) report() error {
	from, before, err := c.loadGraph(c.from)
	if err != nil {
		return err
	}
	to, after, err := c.loadGraph(c.to)
	if err != nil {
		return err
	}
	d := ir.Diff(before, after, from.sameCompilation(to))
	if d.Caveat != "" {
		c.tell("note: %s", d.Caveat)
	}
	switch {
	case c.asCSV:
		err = c.writeCSV(rowsOf(nodeChangeRows(newDifferenceJSON(from, to, d)), asIs))
	case c.asJSON:
		err = c.writeJSON(newDifferenceJSON(from, to, d))
	case c.asPicture():
		err = c.drawDifference(d, from, to)
	default:
		c.printDifference(from, to, newDifferenceJSON(from, to, d))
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

func (c *graphDiffCommand) drawDifference(d *ir.Difference, from, to phase) error {
	opts, err := c.options(d.Graph, fmt.Sprintf("%s, against graph %d (%s)", to.title(), from.Index, words.PhaseName(from.Phase)))
	if err != nil {
		return err
	}
	opts.Difference = d
	notes := words.JVMNotes(to.run.VM)
	if from.run != to.run {
		notes = words.ComparedJVMNotes("Before", from.run.VM, "After", to.run.VM)
	}
	return c.drawGraph(d.Graph, opts, notes)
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
				lists.Map(d.Details[int32(i)], func(c ir.PropertyChange) propertyChangeJSON { return propertyChangeJSON(c) })})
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

func (c *command) printDifference(from, to phase, d differenceJSON) {
	c.show(report.Title("--- "+from.title()), report.Title("+++ "+to.title()))
	for _, node := range d.Removed {
		c.show(report.Code("-" + dumpLine(node.Dump)).Toned(diagram.Trouble))
	}
	for _, node := range d.Added {
		c.show(report.Code("+" + dumpLine(node.Dump)).Toned(diagram.Good))
	}
	for _, node := range d.Changed {
		c.show(report.Code(fmt.Sprintf("~  %d  %s", node.Idx, node.Name)).Toned(diagram.Late))
		for _, change := range node.Changes {
			c.show(report.Code(fmt.Sprintf("     %s: %s  ->  %s", change.Name, cmp.Or(change.Before, "(none)"), cmp.Or(change.After, "(none)"))))
		}
	}
	c.show(report.Title(fmt.Sprintf("Nodes: %d added, %d removed, %d changed. Edges: %d added, %d removed.",
		len(d.Added), len(d.Removed), len(d.Changed), len(d.AddedEdges), len(d.RemovedEdges))))
}
