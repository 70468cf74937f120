package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
)

type aotWhyCommand struct {
	*command
	class string
}

func newAOTWhyCommand(env Env) *cobra.Command {
	c := &aotWhyCommand{command: newCommand(env, &cobra.Command{
		Use:     "why FILE... --class NAME",
		Short:   "Say why a class is, or is not, in the cache",
		Example: "  hotlens aot why aot.map training.log assembly.log --class com.example.Main",
	})}
	c.drawsOrWritesData()
	c.Flags().StringVar(&c.class, "class", "", "the class's `NAME`, with dots or slashes")
	c.check(func() error {
		if c.class == "" {
			return errors.New("name the class with --class")
		}
		return nil
	})
	return c.readsFiles(c.report)
}

func (c *aotWhyCommand) report() error {
	if len(c.runs) == 0 {
		return nil
	}
	cache, index, vm := new(aot.Cache), (*int)(nil), c.runs[0].VM
	if runs := c.cacheRuns(); len(runs) > 0 {
		run := c.pickCache(runs)
		cache, index, vm = run.AOT, &run.Index, run.VM
	}
	verdict := cache.Why(c.class)
	var reach *aot.Reach
	if references := cache.References(); references != nil {
		reach = new(references.Reach(verdict.Class))
	}
	reached := reach != nil && verdict.Presence == aot.Cached
	switch {
	case c.asCSV:
		return c.writeCSV(rowsOf(causeRows(newVerdictJSON(cache, index, verdict, reach)), asIs))
	case c.asJSON:
		if verdict.Presence == aot.PresenceUnknown {
			c.tell("%s", verdict.Explanation)
		}
		return c.writeJSON(newVerdictJSON(cache, index, verdict, reach))
	case c.asPicture() && reached:
		return c.drawFor(vm, cachefig.ReachChain(*reach, cachefig.LinkItem{}).Scene)
	case c.asPicture():
		return c.drawFor(vm, cachefig.ExclusionChain(verdict))
	}
	c.show(cachereport.Verdict(verdict)...)
	if reached {
		c.show(report.Gap())
		c.show(cachereport.Reach(cache.Map, *reach, listedReferrers)...)
	} else if verdict.Presence == aot.Cached {
		c.tell("the files hold no constant-pool entries, which would show what leads to it; %s", howToLogLinks)
	}
	return nil
}

// listedReferrers is how many the text has. JSON and CSV have all.
const listedReferrers = 20

type verdictJSON struct {
	Run         *int        `json:"run"`
	Class       string      `json:"class"`
	Cached      *bool       `json:"cached"`
	Addresses   []*string   `json:"addresses"`
	Causes      []causeJSON `json:"causes"`
	Explanation string      `json:"explanation"`
	// These are null where the files hold no constant pools.
	Referrers []referenceJSON `json:"referrers"`
	NamedBy   []referenceJSON `json:"namedBy"`
	Chain     []referenceJSON `json:"chain"`
}

type referenceJSON struct {
	Class     string        `json:"class"`
	CPIndex   int32         `json:"cpIndex"`
	Kind      string        `json:"kind"`
	State     string        `json:"state"`
	To        string        `json:"to"`
	CPIndexes []int32       `json:"cpIndexes"`
	Evidence  *evidenceJSON `json:"evidence"`
}

func newReferenceJSON(ref aot.Reference) referenceJSON {
	first, indexes := ref.Slots[0], lists.Map(ref.Slots, func(slot *aot.Slot) int32 { return slot.Index })
	slices.Sort(indexes)
	return referenceJSON{ref.Pool.Holder, first.Index, first.Kind.String(), first.State.String(), ref.To, slices.Compact(indexes), newEvidenceJSON(first.At)}
}

type causeJSON struct {
	Class    string        `json:"class"`
	Reason   *string       `json:"reason"`
	Evidence *evidenceJSON `json:"evidence"`
}

func newVerdictJSON(cache *aot.Cache, run *int, verdict aot.Verdict, reach *aot.Reach) verdictJSON {
	j := verdictJSON{
		Run: run, Class: verdict.Class, Explanation: verdict.Explanation,
		Addresses: lists.Map(verdict.Assets, func(id aot.AssetID) *string { return addressOrNull(assetOf(cache, id)) }),
		Causes: lists.Map(verdict.Causes, func(x aot.Exclusion) causeJSON {
			return causeJSON{x.Class, textOrNull(x.Reason), newEvidenceJSON(x.At)}
		}),
	}
	if verdict.Presence != aot.PresenceUnknown {
		j.Cached = new(verdict.Presence == aot.Cached)
	}
	if reach != nil {
		j.Referrers, j.NamedBy, j.Chain = lists.Map(reach.Referrers, newReferenceJSON), lists.Map(reach.NamedBy, newReferenceJSON), lists.Map(reach.Chain, newReferenceJSON)
	}
	return j
}
