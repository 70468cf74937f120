package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/figures"
	"github.com/hotlens/hotlens/views/figures/graphfig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

type graphShowCommand struct {
	graphCommand
	graph, around, depth int
	blocks, loops        bool
}

func newGraphShowCommand(env Env) *cobra.Command {
	c := &graphShowCommand{graphCommand: graphCommand{command: newCommand(env, &cobra.Command{
		Use:   "show FILE... --graph N",
		Short: "Print or draw one graph",
		Example: `  hotlens graph show graphs.xml --graph 25 --around 216 --depth 3
  hotlens graph show graphs.xml --graph 25 -o loop.svg`,
	})}}
	flags := c.Flags()
	c.addFlags()
	flags.IntVar(&c.graph, "graph", 0, "the graph's index `N`, as graph list gives it")
	flags.IntVar(&c.around, "around", 0, "only the node with this `IDX` and its neighbours")
	flags.IntVar(&c.depth, "depth", 2, "with --around, follow up to `D` edges")
	flags.BoolVar(&c.blocks, "blocks", false, "show the basic blocks, with their nodes in order; inferred where the compiler has none")
	flags.BoolVar(&c.loops, "loops", false, "print only the loop tree")
	flags.StringVar(&c.colour, "colour", c.colour, "colour the nodes by `WHAT`: category, frequency or escape")
	_ = c.MarkFlagRequired("graph")
	c.MarkFlagsMutuallyExclusive("blocks", "around", "loops")
	c.MarkFlagsMutuallyExclusive("loops", "csv")
	c.check(func() error {
		if c.depth < 0 || c.has("depth") && !c.has("around") {
			return errors.New("--depth is 0 or more, and needs --around")
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *graphShowCommand) report() error {
	p, g, err := c.loadGraph(c.graph)
	if err != nil {
		return err
	}
	if c.blocks && len(g.Flow().Blocks) == 0 {
		return fmt.Errorf("graph %d has no control flow, and so no blocks", p.Index)
	}
	shown := ir.NodeSet(slices.Repeat([]bool{true}, len(g.Nodes)))
	var centre []int32
	if c.has("around") {
		if centre = g.Find(ir.ByIdx(c.around)); len(centre) == 0 {
			return fmt.Errorf("graph %d has no node with idx %d", p.Index, c.around)
		}
		shown = g.Around(centre, c.depth, ir.Both)
	}
	switch {
	case c.asCSV:
		return c.writeCSV(rowsOf(nodeRows(newShownGraphJSON(p, g, shown, c.blocks)), asIs))
	case c.asJSON:
		return c.writeJSON(newShownGraphJSON(p, g, shown, c.blocks))
	case !c.asPicture():
		return c.print(p, g, shown)
	case c.blocks:
		scene, err := graphfig.Blocks(c.Context(), g, p.title(), figures.Export)
		if err != nil {
			return err
		}
		return c.drawFor(p.run.VM, scene)
	}
	opts, err := c.options(g, p.title())
	if err != nil {
		return err
	}
	if c.has("around") {
		narrow(&opts, shown)
		opts.Subject = g.Around(centre, 0, ir.Both)
	}
	return c.drawGraph(g, opts, words.JVMNotes(p.run.VM))
}

func (c *graphShowCommand) print(ph phase, g *ir.Graph, shown ir.NodeSet) error {
	if c.blocks || c.loops {
		flow := g.Flow()
		c.show(report.Title(fmt.Sprintf("%s (%s, %s)", ph.title(), words.Count(len(g.Nodes), "node"), graphfig.FlowText(flow))))
		if c.loops {
			c.printLoopTree(g, flow)
		} else {
			c.printBlocks(g, flow)
		}
		return nil
	}
	c.show(report.Title(fmt.Sprintf("%s (%s)", ph.title(), graphfig.HiddenText(shown))))
	for i := range g.Nodes {
		if shown[i] {
			c.show(report.Code(dumpLine(g.Nodes[i].Dump)))
		}
	}
	return nil
}

type shownGraphJSON struct {
	Graph graphJSON       `json:"graph"`
	Nodes []shownNodeJSON `json:"nodes"`
	Edges []edgeJSON      `json:"edges"`
	flowJSON
}

type nodeJSON struct {
	Idx  int     `json:"idx"`
	ID   *string `json:"id"`
	Name string  `json:"name"`
	Dump string  `json:"dump"`
}

func newNodeJSON(g *ir.Graph, place int) nodeJSON {
	node := &g.Nodes[place]
	out := nodeJSON{Idx: node.Idx, Name: node.Name, Dump: node.Dump}
	if g.StableIDs {
		out.ID = &node.ID
	}
	return out
}

type shownNodeJSON struct {
	nodeJSON
	Category         string            `json:"category"`
	CategoryInferred bool              `json:"categoryInferred"`
	Properties       map[string]string `json:"properties"`
}

// edgeJSON names its ends by idx.
type edgeJSON struct {
	From int   `json:"from"`
	To   int   `json:"to"`
	Slot int32 `json:"slot"`
}

func newEdgeJSON(g *ir.Graph, e ir.Edge) edgeJSON {
	return edgeJSON{g.Nodes[e.From].Idx, g.Nodes[e.To].Idx, e.Slot}
}

func newShownGraphJSON(p phase, g *ir.Graph, shown ir.NodeSet, inferBlocks bool) shownGraphJSON {
	out := shownGraphJSON{newGraphJSON(p), []shownNodeJSON{}, []edgeJSON{}, newFlowJSON(g, inferBlocks)}
	for i := range g.Nodes {
		if node := &g.Nodes[i]; shown[i] {
			properties := map[string]string{}
			for _, property := range node.Properties {
				properties[property.Name] = property.Value
			}
			out.Nodes = append(out.Nodes, shownNodeJSON{newNodeJSON(g, i), node.Category.String(), node.CategoryInferred, properties})
		}
	}
	for _, e := range g.Edges {
		if shown[e.From] && shown[e.To] {
			out.Edges = append(out.Edges, newEdgeJSON(g, e))
		}
	}
	return out
}
