package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/graphreport"
	"github.com/hotlens/hotlens/views/words"
)

func newGraphHistoryCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:   "history FILE... --graph N --idx I",
		Short: "Say where a node was born, changed, replaced and removed",
		Example: `  hotlens graph find graphs.xml --name RangeCheck --graph 1
  hotlens graph history graphs.xml --graph 1 --idx 123`,
	})
	c.writesData()
	graph := c.Flags().Int("graph", 0, "the index `N` of a graph that has the node")
	idx := c.Flags().Int("idx", 0, "the node's idx `I` in that graph")
	_, _ = c.MarkFlagRequired("graph"), c.MarkFlagRequired("idx")
	return c.readsFiles(func() error {
		p, g, err := c.loadGraph(*graph)
		if err != nil {
			return err
		}
		found := g.Find(ir.ByIdx(*idx))
		if len(found) == 0 {
			return fmt.Errorf("graph %d has no node with idx %d", p.Index, *idx)
		}
		node := &g.Nodes[found[0]]
		story, err := p.storyOf(c.Context(), node)
		switch {
		case err != nil:
			return err
		case c.asCSV:
			return c.writeCSV(rowsOf(story.Life.Events, func(e ir.Event) nodeEventCSV {
				return nodeEventCSV{newNodeEventHeadJSON(story, e), story.Details(e)}
			}))
		case c.asJSON:
			return c.writeJSON(newNodeHistoryJSON(p, newNodeJSON(g, int(found[0])), story))
		}
		c.printStory(words.NodeName(node)+" of "+p.title(), story)
		return nil
	})
}

func (p phase) storyOf(ctx context.Context, node *ir.Node) (graphreport.Story, error) {
	history, err := p.compilation.History(ctx)
	if err != nil {
		return graphreport.Story{}, fmt.Errorf("can't read the phases of graph %d's compilation: %w", p.Index, err)
	}
	place := slices.IndexFunc(p.compilation.Phases, func(other ir.Phase) bool { return other.Index == p.Index })
	life := history.Of(place, node.ID)
	if life == nil {
		return graphreport.Story{}, fmt.Errorf("graph %d changed while it was read", p.Index)
	}
	return graphreport.Story{Compilation: p.compilation, History: history, Life: life}, nil
}

func (c *command) printStory(title string, s graphreport.Story) {
	c.show(report.Title(title), report.Prose(s.Fate()), report.Gap())
	events := report.Table()
	events.Header = report.Row{{Text: "Graph", Right: true}, {Text: "Phase"}, {Text: "Idx", Right: true}, {Text: "Event"}, {}}
	for _, e := range s.Life.Events {
		ph := &s.Compilation.Phases[e.Phase]
		row := report.Row{report.NumberCell(ph.Index), {Text: words.PhaseName(ph)}, report.NumberCell(s.Life.NameIn(e.Phase).Idx),
			{Text: e.Kind.String(), Tone: graphreport.EventTone(e.Kind)}, {}}
		for i, line := range s.Details(e) {
			if i > 0 {
				events.Rows, row = append(events.Rows, row), make(report.Row, len(row))
			}
			row[len(row)-1].Text = line
		}
		events.Rows = append(events.Rows, row)
	}
	c.show(events)
	if clones := s.Life.AllClones(); len(clones) > 0 {
		table := report.TableOf(clones, func(clone *ir.Life) report.Row {
			born := clone.Events[0].Phase
			return report.Row{report.NumberCell(s.Compilation.Phases[born].Index), {Text: graphreport.LifeName(clone, born)}, {Text: s.CloneFate(clone)}}
		})
		table.Header = report.Row{{Text: "Graph", Right: true}, {Text: "Clone"}, {Text: "Fate"}}
		c.show(report.Gap(), table)
	}
	notes := append(s.Notes(), "Each event happened after the graph before was printed. Printing the graphs at a higher level narrows that down.")
	c.show(report.Gap(), report.Prose(strings.Join(notes, " ")).Toned(diagram.Routine))
}

type nodeHistoryJSON struct {
	Graph  graphJSON       `json:"graph"`
	Node   nodeJSON        `json:"node"`
	Fate   string          `json:"fate"`
	Events []nodeEventJSON `json:"events"`
	// Last is the node in the last graph that has it.
	Last   nodeInGraphJSON  `json:"last"`
	Lost   *string          `json:"lost"`
	Absent []int            `json:"absent"`
	Origin *nodeInGraphJSON `json:"origin"`
	Clones []cloneJSON      `json:"clones"`
	Notes  []string         `json:"notes"`
}

type nodeInGraphJSON struct {
	Graph int    `json:"graph"`
	Idx   int    `json:"idx"`
	Name  string `json:"name"`
}

func newNodeInGraphJSON(s graphreport.Story, life *ir.Life, phase int) nodeInGraphJSON {
	name := life.NameIn(phase)
	return nodeInGraphJSON{s.Compilation.Phases[phase].Index, name.Idx, name.Name}
}

type cloneJSON struct {
	nodeInGraphJSON
	LastGraph int `json:"lastGraph"`
}

type nodeEventHeadJSON struct {
	nodeInGraphJSON
	Phase    *string `json:"phase"`
	Kind     string  `json:"kind"`
	Inferred *string `json:"inferred"`
}

func newNodeEventHeadJSON(s graphreport.Story, e ir.Event) nodeEventHeadJSON {
	return nodeEventHeadJSON{newNodeInGraphJSON(s, s.Life, e.Phase), textOrNull(s.Compilation.Phases[e.Phase].Name), e.Kind.String(), textOrNull(e.Inferred)}
}

type nodeEventJSON struct {
	nodeEventHeadJSON
	Changes      []propertyChangeJSON `json:"changes"`
	By           []nodeInGraphJSON    `json:"by"`
	SameBytecode []nodeInGraphJSON    `json:"sameBytecode"`
}

type nodeEventCSV struct {
	nodeEventHeadJSON
	Details []string `json:"details"`
}

func newNodeHistoryJSON(p phase, node nodeJSON, s graphreport.Story) nodeHistoryJSON {
	life := s.Life
	graph := func(phase int) int { return s.Compilation.Phases[phase].Index }
	out := nodeHistoryJSON{
		Graph: newGraphJSON(p), Node: node, Fate: s.Fate(), Last: newNodeInGraphJSON(s, life, life.Last), Lost: textOrNull(life.Lost),
		Absent: lists.Map(life.Absent, graph), Notes: append([]string{}, s.Notes()...),
		Events: lists.Map(life.Events, func(e ir.Event) nodeEventJSON {
			then := func(other *ir.Life) nodeInGraphJSON { return newNodeInGraphJSON(s, other, e.Phase) }
			return nodeEventJSON{newNodeEventHeadJSON(s, e),
				lists.Map(e.Changes, func(c ir.PropertyChange) propertyChangeJSON { return propertyChangeJSON(c) }),
				lists.Map(e.By, then), lists.Map(e.SameBytecode, then)}
		}),
		Clones: lists.Map(life.AllClones(), func(clone *ir.Life) cloneJSON {
			return cloneJSON{newNodeInGraphJSON(s, clone, clone.Events[0].Phase), graph(clone.Last)}
		}),
	}
	if life.Origin != nil {
		origin := newNodeInGraphJSON(s, life.Origin, min(life.Events[0].Phase, life.Origin.Last))
		out.Origin = &origin
	}
	return out
}
