package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/terminal"
	"github.com/hotlens/hotlens/views/words"
)

type graphFindCommand struct {
	*dataForm
	env        Env
	graph, idx int
	name, dump string
}

func newGraphFindCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find FILE... (--name PATTERN | --dump PATTERN | --idx N)",
		Short: "Find nodes as HotSpot's find_nodes_by_name and find_nodes_by_dump do",
		Example: `  hotlens graph find graphs.xml --name 'Con*L'
  hotlens graph find graphs.xml --graph 25 --dump 'Bool*[ne]'`,
	}
	c, flags := &graphFindCommand{dataForm: writesData(cmd), env: env}, cmd.Flags()
	flags.IntVar(&c.graph, "graph", 0, "search only the graph with index `N`")
	flags.StringVar(&c.name, "name", "", "nodes whose name contains `PATTERN`, in any case, with * for any text")
	flags.StringVar(&c.dump, "dump", "", "nodes whose dump line contains `PATTERN`")
	flags.IntVar(&c.idx, "idx", 0, "the node with idx `N`")
	cmd.MarkFlagsOneRequired("name", "dump", "idx")
	cmd.MarkFlagsMutuallyExclusive("name", "dump", "idx")
	readsFiles(cmd, env, func(given input) error {
		query := ir.ByIdx(c.idx)
		if flags.Changed("name") {
			query = ir.ByName(c.name)
		} else if flags.Changed("dump") {
			query = ir.ByDump(c.dump)
		}
		if !flags.Changed("graph") {
			return c.report(cmd.Context(), given.phases(env), query)
		}
		one, err := given.phase(c.graph)
		if err != nil {
			return err
		}
		return c.report(cmd.Context(), []phase{one}, query)
	})
	return cmd
}

type matchJSON struct {
	Run   int    `json:"run"`
	Graph int    `json:"graph"`
	Idx   int    `json:"idx"`
	Name  string `json:"name"`
	Dump  string `json:"dump"`
}

func (c *graphFindCommand) report(ctx context.Context, phases []phase, query ir.Query) error {
	found, err := searchPhases(ctx, phases, query)
	if err != nil {
		return err
	}
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, slices.Values(slices.Concat(found...)))
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout, newJSONList("matches", slices.Concat(found...), func(m matchJSON) matchJSON { return m }))
	}
	p, total := terminal.NewPrinter(c.env.Stdout), 0
	for i, matches := range found {
		if len(matches) > 0 {
			p.Print(report.Title(fmt.Sprintf("%s (%s)", phases[i].title(), words.PlainCount(len(matches), "node"))))
		}
		for _, match := range matches {
			p.Print(report.Code(dumpLine(match.Dump)))
		}
		total += len(matches)
	}
	if total == 0 && len(phases) > 0 {
		c.env.tell("no node matches in %s", words.PlainCount(len(phases), "graph"))
	}
	return p.Flush()
}

// searchPhases returns the matches in each graph, and holds only as many graphs at a time as there are cores.
func searchPhases(ctx context.Context, phases []phase, query ir.Query) ([][]matchJSON, error) {
	found := make([][]matchJSON, len(phases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range phases {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			g, err := p.load(ctx)
			if err != nil {
				return err
			}
			found[i] = listOf(g.Find(query), func(hit int32) matchJSON {
				node := &g.Nodes[hit]
				// A graph's strings may share one large buffer.
				return matchJSON{p.run.Index, p.Index, node.Idx, strings.Clone(node.Name), strings.Clone(node.Dump)}
			})
			return nil
		})
	}
	return found, group.Wait()
}

// dumpLine indents a node's line, without the tabs that JDK 8 puts in it.
func dumpLine(dump string) string {
	return "  " + strings.TrimSpace(strings.ReplaceAll(dump, "\t", "  "))
}
