package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/figures/cachefig"
)

type aotLinksCommand struct {
	resultForm
	class string
}

// runPool is a constant pool together with its run.
type runPool struct {
	*aot.Pool
	run *analysis.Run
}

// entry is a slot together with its pool.
type entry struct {
	*aot.Slot
	pool *runPool
}

func newAOTLinksCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "links FILE...",
		Short: "Show the constant-pool entries that a cache holds resolved, and their targets",
		Example: `  hotlens aot links aot.map --class java.util.HashMap
  hotlens aot links aot.map resolve.log --class com.example.Main -o links.svg`,
	}
	c := new(aotLinksCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.class, "class", "", "only the constant pool of the class `NAME`, with dots or slashes")
	readsLogs(cmd, env, func(given logs) error { return c.report(cmd.Context(), given) })
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if c.picture.wanted() && c.class == "" {
			return errors.New("-o draws one constant pool; name its class with --class")
		}
		return nil
	})
	return cmd
}

func (c *aotLinksCommand) report(ctx context.Context, given logs) error {
	pools := c.find(given.cacheRuns())
	if len(pools) == 0 {
		if err := c.explainEmpty(given, c.lack(given.cacheRuns())); err != nil {
			return err
		}
	}
	switch {
	case c.asJSON:
		return writeJSONLists(ctx, c.env.Stdout,
			newJSONList("links", entriesOf(pools, aot.Archived), newLinkJSON),
			newJSONList("reverted", entriesOf(pools, aot.Reverted), newRevertedJSON))
	case c.picture.wanted():
		return c.draw(ctx, given, pools)
	}
	p := newPrinter(c.env.Stdout)
	for i, pool := range pools {
		if i == 0 || pool.run != pools[i-1].run {
			printCacheHeading(p, given, pool.run)
		}
		c.printPool(p, pool)
	}
	return p.flush()
}

// find returns the pools of the class, or all. A hidden class's suffix may be left off.
func (c *aotLinksCommand) find(runs []*analysis.Run) []*runPool {
	class := jvm.ClassName([]byte(c.class))
	var pools []*runPool
	for _, run := range runs {
		for _, pool := range run.AOT.Pools {
			if class == "" || pool.Holder == class || strings.HasPrefix(pool.Holder, class+"/") {
				pools = append(pools, &runPool{pool, run})
			}
		}
	}
	return pools
}

// lack says why no pool was found.
func (c *aotLinksCommand) lack(runs []*analysis.Run) error {
	if !slices.ContainsFunc(runs, func(run *analysis.Run) bool { return len(run.AOT.Pools) > 0 }) {
		return errors.New("the files hold no constant-pool entries; " + howToLogLinks)
	}
	return fmt.Errorf(`the files hold no constant pool of %q; give the whole name, like java.util.Map$Entry, `+
		`or ask "hotlens aot why" whether it is cached`, c.class)
}

func (c *aotLinksCommand) draw(ctx context.Context, given logs, pools []*runPool) error {
	run := c.pickCache(slices.Compact(listOf(pools, func(p *runPool) *analysis.Run { return p.run })))
	pools = slices.DeleteFunc(pools, func(p *runPool) bool { return p.run != run })
	if len(pools) > 1 {
		c.env.tell("%d classes have this name; drawing the first, %s.", len(pools), pools[0].title())
	}
	return c.picture.draw(ctx, c.env, given, cachefig.PoolLinks(run.AOT, pools[0].Pool, cachefig.LinkOptions{}).Scene)
}

func entriesOf(pools []*runPool, state aot.State) []entry {
	var entries []entry
	for _, pool := range pools {
		for i := range pool.Slots {
			if pool.Slots[i].State == state {
				entries = append(entries, entry{&pool.Slots[i], pool})
			}
		}
	}
	return entries
}

func (p *runPool) title() string {
	if class := assetOf(p.run.AOT, p.Class); class != nil {
		return p.Holder + " at " + hexAddress(class.Address)
	}
	return p.Holder
}

// printPool lists the archived and reverted entries. Only a pool that was asked for is shown without any.
func (c *aotLinksCommand) printPool(p *printer, pool *runPool) {
	var rows [][]cell
	var states [aot.Unseen + 1]int
	for i := range pool.Slots {
		e := entry{&pool.Slots[i], pool}
		if states[e.State]++; e.State == aot.Archived || e.State == aot.Reverted {
			rows = append(rows, e.row())
		}
	}
	if len(rows) == 0 && c.class == "" {
		return
	}
	title := fmt.Sprintf("%s: %d archived", pool.title(), states[aot.Archived])
	for _, state := range []aot.State{aot.Reverted, aot.Unresolved, aot.Unseen} {
		if states[state] > 0 {
			title += fmt.Sprintf(", %d %s", states[state], state)
		}
	}
	p.line(heading, title)
	p.table(rows)
	if states[aot.Unseen] > 0 && c.class != "" {
		p.line(routine, "  Strings, method handles and method types show in an assembly map with -Xlog:aot+map+oops=trace.")
	}
}

func (e entry) row() []cell {
	row := []cell{{text: fmt.Sprintf("  #%d", e.Index)}, {text: e.Kind.String()}, {text: "by " + e.Basis.String(), style: routine}}
	if e.State == aot.Reverted {
		return append(row, cell{text: "reverted", style: caution}, cell{text: strings.TrimSuffix(e.member()+": "+e.Reason, ": ")})
	}
	target := e.target()
	place, text := cell{text: string(target.Type), style: routine}, e.member()
	if target.Address != nil {
		place = cell{text: string(target.Type) + " " + *target.Address, style: good}
	}
	asset := assetOf(e.cache(), e.Target)
	if asset != nil && asset.Type != aot.Object && asset.Name != e.Class && asset.Name != e.Class+"::"+e.Name {
		text += " → " + asset.Name
	}
	if lambda := assetOf(e.cache(), e.Lambda); lambda != nil {
		text += " → " + lambda.Name
	}
	return append(row, place, cell{text: text})
}

func (e entry) cache() *aot.Cache { return e.pool.run.AOT }

// member words the entry as the bytecode has it.
func (e entry) member() string {
	switch e.Kind {
	case aot.StringEntry:
		return fmt.Sprintf("%q", e.Name)
	case aot.FieldEntry:
		return e.qualifiedName() + ":" + e.Descriptor
	case aot.IndyEntry:
		return e.qualifiedName() // a bootstrap method's descriptor is long, and says little
	}
	return e.qualifiedName() + e.Descriptor
}

func (e entry) qualifiedName() string {
	if e.Class == "" || e.Name == "" {
		return e.Class + e.Name
	}
	return e.Class + "::" + e.Name
}
