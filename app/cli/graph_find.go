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
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

func newGraphFindCommand(env Env) *cobra.Command {
	c := newCommand(env, &cobra.Command{
		Use:   "find FILE... (--name PATTERN | --dump PATTERN | --idx N)",
		Short: "Find nodes as HotSpot's find_nodes_by_name and find_nodes_by_dump do",
		Example: `  hotlens graph find graphs.xml --name 'Con*L'
  hotlens graph find graphs.xml --graph 25 --dump 'Bool*[ne]'`,
	})
	c.writesData()
	flags := c.Flags()
	graph := flags.Int("graph", 0, "search only the graph with index `N`")
	name := flags.String("name", "", "nodes whose name contains `PATTERN`, in any case, with * for any text")
	dump := flags.String("dump", "", "nodes whose dump line contains `PATTERN`")
	idx := flags.Int("idx", 0, "the node with idx `N`")
	c.MarkFlagsOneRequired("name", "dump", "idx")
	c.MarkFlagsMutuallyExclusive("name", "dump", "idx")
	return c.readsFiles(func() error {
		query := ir.ByIdx(*idx)
		if c.has("name") {
			query = ir.ByName(*name)
		} else if c.has("dump") {
			query = ir.ByDump(*dump)
		}
		if !c.has("graph") {
			return c.findNodes(c.phases(), query)
		}
		one, err := c.phase(*graph)
		if err != nil {
			return err
		}
		return c.findNodes([]phase{one}, query)
	})
}

type matchJSON struct {
	Run   int    `json:"run"`
	Graph int    `json:"graph"`
	Idx   int    `json:"idx"`
	Name  string `json:"name"`
	Dump  string `json:"dump"`
}

func (c *command) findNodes(phases []phase, query ir.Query) error {
	found, err := searchPhases(c.Context(), phases, query)
	if err != nil {
		return err
	}
	if c.asData() {
		return c.writeLists(newList("matches", slices.Concat(found...), asIs))
	}
	total := 0
	for i, matches := range found {
		if len(matches) > 0 {
			c.show(report.Title(fmt.Sprintf("%s (%s)", phases[i].title(), words.PlainCount(len(matches), "node"))))
		}
		for _, match := range matches {
			c.show(report.Code(dumpLine(match.Dump)))
		}
		total += len(matches)
	}
	if total == 0 && len(phases) > 0 {
		c.tell("no node matches in %s", words.PlainCount(len(phases), "graph"))
	}
	return nil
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
			found[i] = lists.Map(g.Find(query), func(hit int32) matchJSON {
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
