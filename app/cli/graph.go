package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

var errNoGraphs = errors.New("the files hold no ideal graphs; only a debug JVM (fastdebug or slowdebug) prints C2's, " +
	"with -Xbatch -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphFile=graphs.xml, or as text with -XX:+PrintIdeal; " +
	"any GraalVM dumps Graal's, with -Djdk.graal.Dump=:1 -Djdk.graal.PrintGraph=File (-Dgraal. up to JDK 21)")

func newGraphCommand(env Env) *cobra.Command {
	return newGroup("graph", "List, search, draw and compare C2's and Graal's graphs",
		newGraphListCommand(env), newGraphShowCommand(env), newGraphFindCommand(env), newGraphDiffCommand(env), newGraphHistoryCommand(env))
}

// phase is a graph together with its compilation and its run.
type phase struct {
	*ir.Phase
	compilation *ir.Compilation
	run         *analysis.Run
}

func phasesOf(runs []*analysis.Run) []phase {
	var phases []phase
	for _, run := range runs {
		for _, c := range run.Graphs {
			for i := range c.Phases {
				phases = append(phases, phase{&c.Phases[i], c, run})
			}
		}
	}
	slices.SortFunc(phases, func(a, b phase) int { return cmp.Compare(a.Index, b.Index) })
	return phases
}

// phases returns the graphs in the order of their index, and says how to get some if there are none.
func (c *command) phases() []phase {
	phases := phasesOf(c.runs)
	switch {
	case len(phases) > 0 || len(c.runs) == 0:
	case len(phasesOf(c.workspace.Runs)) > 0:
		c.tell("run %d has no ideal graphs, but another run has", c.runs[0].Index)
	default:
		c.tell("%v", errNoGraphs)
	}
	return phases
}

func (c *command) phase(index int) (phase, error) {
	all := phasesOf(c.workspace.Runs)
	switch {
	case len(all) == 0:
		return phase{}, errNoGraphs
	case index < 0 || index >= len(all):
		return phase{}, fmt.Errorf("there is no graph %d: the files hold %s, numbered from 0", index, words.PlainCount(len(all), "graph"))
	case !slices.Contains(c.runs, all[index].run):
		return phase{}, fmt.Errorf("graph %d is in run %d, not in run %d", index, all[index].run.Index, c.runs[0].Index)
	}
	return all[index], nil
}

// loadGraph returns the graph with an index.
func (c *command) loadGraph(index int) (phase, *ir.Graph, error) {
	p, err := c.phase(index)
	if err != nil {
		return p, nil, err
	}
	g, err := p.load(c.Context())
	return p, g, err
}

func (p phase) load(ctx context.Context) (*ir.Graph, error) {
	g, err := p.Load(ctx)
	if err != nil {
		return nil, fmt.Errorf("can't read graph %d at %s: %w", p.Index, p.At, err)
	}
	return g, nil
}

func (p phase) title() string {
	return fmt.Sprintf("Graph %d: %s", p.Index, words.PhaseTitle(p.compilation, p.Phase))
}

type graphJSON struct {
	Run       int  `json:"run"`
	Index     int  `json:"index"`
	CompileID *int `json:"compileId"`
	methodJSON
	OSR       bool          `json:"osr"`
	Phase     *string       `json:"phase"`
	Nodes     int           `json:"nodes"`
	Edges     int           `json:"edges"`
	HasBlocks bool          `json:"hasBlocks"`
	Evidence  *evidenceJSON `json:"evidence"`
}

func newGraphJSON(p phase) graphJSON {
	c := p.compilation
	return graphJSON{p.run.Index, p.Index, nullIf(c.ID, ir.Unknown), newMethodJSON(c.Method), c.OSR, textOrNull(p.Name),
		p.Nodes, p.Edges, p.HasBlocks, newEvidenceJSON(p.At)}
}

func newGraphListCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:     "list FILE...",
		Short:   "List the graphs, with the index that the other commands take",
		Example: "  hotlens graph list graphs.xml graphs1.xml",
	})
	c.writesData()
	return c.readsFiles(func() error {
		phases := c.phases()
		if c.asData() {
			return c.writeLists(newList("graphs", phases, newGraphJSON))
		}
		c.printPhases(phases)
		return nil
	})
}

func (c *command) printPhases(phases []phase) {
	if len(phases) == 0 {
		return
	}
	rows := []report.Row{nil}
	for _, title := range []string{"Run", "Graph", "Id", "Method", "Phase", "Nodes", "Edges"} {
		rows[0] = append(rows[0], report.Cell{Text: title, Right: title != "Method" && title != "Phase"})
	}
	for _, ph := range phases {
		id, method := "?", words.GraphsName(ph.compilation, words.FullName)
		if ph.compilation.ID != ir.Unknown {
			id = strconv.Itoa(ph.compilation.ID)
		}
		if ph.compilation.OSR {
			method += " (OSR)"
		}
		rows = append(rows, report.Row{report.NumberCell(ph.run.Index), report.NumberCell(ph.Index), {Text: id, Right: true}, {Text: method},
			{Text: words.PhaseName(ph.Phase)}, report.NumberCell(ph.Nodes), report.NumberCell(ph.Edges)})
	}
	if !c.hasSeveralRuns() {
		rows = lists.Map(rows, func(row report.Row) report.Row { return row[1:] })
	}
	table := report.Table(rows[1:]...)
	table.Header = rows[0]
	c.show(table)
}
