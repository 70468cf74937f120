package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

type aotLinksCommand struct {
	*command
	class string
}

// runPool is a constant pool together with its run.
type runPool struct {
	*aot.Pool
	run *analysis.Run
}

// poolEntry is a slot together with its pool.
type poolEntry struct {
	*aot.Slot
	pool *runPool
}

func newAOTLinksCommand(env Env) *cobra.Command {
	c := &aotLinksCommand{command: newCommand(env, &cobra.Command{
		Use:   "links FILE...",
		Short: "Show the constant-pool entries that a cache holds resolved, and their targets",
		Example: `  hotlens aot links aot.map --class java.util.HashMap
  hotlens aot links aot.map resolve.log --class com.example.Main -o links.svg`,
	})}
	c.drawsOrWritesData()
	c.Flags().StringVar(&c.class, "class", "", "only the constant pool of the class `NAME`, with dots or slashes")
	c.check(func() error {
		if c.asPicture() && c.class == "" {
			return errors.New("-o draws one constant pool; name its class with --class")
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *aotLinksCommand) report() error {
	pools := c.find()
	if len(pools) == 0 {
		if err := c.explainEmpty(c.whyEmpty()); err != nil {
			return err
		}
	}
	switch {
	case c.asCSV:
		return c.writeCSV(rowsOf(pools, linkRows))
	case c.asJSON:
		return c.writeLists(
			newList("links", entriesOf(pools, aot.Archived), newLinkJSON),
			newList("reverted", entriesOf(pools, aot.Reverted), newRevertedJSON))
	case c.asPicture():
		return c.drawPool(pools)
	}
	for i, pool := range pools {
		if i == 0 || pool.run != pools[i-1].run {
			c.printCacheHeading(pool.run)
		}
		c.printPool(pool)
	}
	return nil
}

// find returns the pools of the class, or all. A hidden class's suffix may be left off.
func (c *aotLinksCommand) find() []*runPool {
	class := jvm.ClassName([]byte(c.class))
	var pools []*runPool
	for _, run := range c.cacheRuns() {
		for _, pool := range run.AOT.Pools {
			if class == "" || pool.Holder == class || strings.HasPrefix(pool.Holder, class+"/") {
				pools = append(pools, &runPool{pool, run})
			}
		}
	}
	return pools
}

// whyEmpty says why no pool was found.
func (c *aotLinksCommand) whyEmpty() error {
	if !slices.ContainsFunc(c.cacheRuns(), func(run *analysis.Run) bool { return len(run.AOT.Pools) > 0 }) {
		return errors.New("the files hold no constant-pool entries; " + howToLogLinks)
	}
	return fmt.Errorf(`the files hold no constant pool of %q; give the whole name, like java.util.Map$Entry, `+
		`or ask "hotlens aot why" whether it is cached`, c.class)
}

func (c *aotLinksCommand) drawPool(pools []*runPool) error {
	run := c.pickCache(slices.Compact(lists.Map(pools, func(p *runPool) *analysis.Run { return p.run })))
	pools = slices.DeleteFunc(pools, func(p *runPool) bool { return p.run != run })
	if len(pools) > 1 {
		c.tell("%d classes have this name; drawing the first, %s.", len(pools), pools[0].title())
	}
	return c.drawFor(run.VM, cachefig.PoolLinks(run.AOT, pools[0].Pool, cachefig.LinkOptions{}).Scene)
}

func entriesOf(pools []*runPool, state aot.State) []poolEntry {
	var entries []poolEntry
	for _, pool := range pools {
		for i := range pool.Slots {
			if pool.Slots[i].State == state {
				entries = append(entries, poolEntry{&pool.Slots[i], pool})
			}
		}
	}
	return entries
}

func (p *runPool) title() string {
	if class := assetOf(p.run.AOT, p.Class); class != nil {
		return p.Holder + " at " + words.Address(class.Address)
	}
	return p.Holder
}

// printPool lists the archived and reverted entries. Only a pool that was asked for is shown without any.
func (c *aotLinksCommand) printPool(pool *runPool) {
	var rows []report.Row
	var states [aot.Unseen + 1]int
	for i := range pool.Slots {
		e := poolEntry{&pool.Slots[i], pool}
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
	c.show(report.Title(title))
	c.show(report.Table(rows...).Indented(1))
	if states[aot.Unseen] > 0 && c.class != "" {
		c.show(report.Code("  Strings, method handles and method types show in an assembly map with -Xlog:aot+map+oops=trace.").Toned(diagram.Routine))
	}
}

func (e poolEntry) row() report.Row {
	row := report.Row{{Text: fmt.Sprintf("#%d", e.Index)}, {Text: e.Kind.String()}, {Text: "by " + e.Basis.String(), Tone: diagram.Routine}}
	if e.State == aot.Reverted {
		return append(row, report.Cell{Text: "reverted", Tone: diagram.Caution}, report.Cell{Text: strings.TrimSuffix(e.member()+": "+e.Reason, ": ")})
	}
	target := e.target()
	place, text := report.Cell{Text: string(target.Type), Tone: diagram.Routine}, e.member()
	if target.Address != nil {
		place = report.Cell{Text: string(target.Type) + " " + *target.Address, Tone: diagram.Good}
	}
	asset := assetOf(e.cache(), e.Target)
	if asset != nil && asset.Type != aot.Object && asset.Name != e.Class && asset.Name != e.Class+"::"+e.Name {
		text += " → " + asset.Name
	}
	if lambda := assetOf(e.cache(), e.Lambda); lambda != nil {
		text += " → " + lambda.Name
	}
	return append(row, place, report.Cell{Text: text})
}

func (e poolEntry) cache() *aot.Cache { return e.pool.run.AOT }

// member words the entry as the bytecode has it.
func (e poolEntry) member() string {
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

func (e poolEntry) qualifiedName() string {
	if e.Class == "" || e.Name == "" {
		return e.Class + e.Name
	}
	return e.Class + "::" + e.Name
}
