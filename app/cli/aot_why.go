package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/cachefig"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/report/cachereport"
	"github.com/hotlens/hotlens/views/terminal"
)

type aotWhyCommand struct {
	resultForm
	class string
}

func newAOTWhyCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "why FILE... --class NAME",
		Short:   "Say why a class is, or is not, in the cache",
		Example: "  hotlens aot why aot.map training.log assembly.log --class com.example.Main",
	}
	c := new(aotWhyCommand)
	c.addFlags(cmd, env)
	cmd.Flags().StringVar(&c.class, "class", "", "the class's `NAME`, with dots or slashes")
	readsFiles(cmd, env, func(given input) error { return c.report(cmd.Context(), given) })
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if c.class == "" {
			return errors.New("name the class with --class")
		}
		return nil
	})
	return cmd
}

func (c *aotWhyCommand) report(ctx context.Context, given input) error {
	if len(given.runs) == 0 {
		return nil
	}
	cache, index, vm := new(aot.Cache), (*int)(nil), given.runs[0].VM
	if runs := given.cacheRuns(); len(runs) > 0 {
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
		return writeCSV(ctx, c.env.Stdout, slices.Values(causeRows(newVerdictJSON(cache, index, verdict, reach))))
	case c.asJSON:
		if verdict.Presence == aot.PresenceUnknown {
			c.env.tell("%s", verdict.Explanation)
		}
		return writeJSON(c.env.Stdout, newVerdictJSON(cache, index, verdict, reach))
	case c.picture.wanted() && reached:
		return c.picture.draw(ctx, c.env, given, vm, cachefig.ReachChain(*reach, cachefig.LinkItem{}).Scene)
	case c.picture.wanted():
		return c.picture.draw(ctx, c.env, given, vm, cachefig.ExclusionChain(verdict))
	}
	blocks := cachereport.Verdict(verdict)
	if reached {
		blocks = slices.Concat(blocks, []report.Block{report.Gap()}, cachereport.Reach(cache.Map, *reach, listedReferrers))
	} else if verdict.Presence == aot.Cached {
		c.env.tell("the files hold no constant-pool entries, which would show what leads to it; %s", howToLogLinks)
	}
	return terminal.Print(c.env.Stdout, blocks...)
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
	first, indexes := ref.Slots[0], listOf(ref.Slots, func(slot *aot.Slot) int32 { return slot.Index })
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
		Addresses: listOf(verdict.Assets, func(id aot.AssetID) *string { return addressOrNull(assetOf(cache, id)) }),
		Causes: listOf(verdict.Causes, func(x aot.Exclusion) causeJSON {
			return causeJSON{x.Class, textOrNull(x.Reason), newEvidenceJSON(x.At)}
		}),
	}
	if verdict.Presence != aot.PresenceUnknown {
		j.Cached = new(verdict.Presence == aot.Cached)
	}
	if reach != nil {
		j.Referrers, j.NamedBy, j.Chain = listOf(reach.Referrers, newReferenceJSON), listOf(reach.NamedBy, newReferenceJSON), listOf(reach.Chain, newReferenceJSON)
	}
	return j
}
