package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/views/figures/cachefig"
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
	switch {
	case c.asCSV:
		return writeCSV(ctx, c.env.Stdout, slices.Values(causeRows(newVerdictJSON(cache, index, verdict))))
	case c.asJSON:
		if verdict.Presence == aot.PresenceUnknown {
			c.env.tell("%s", verdict.Explanation)
		}
		return writeJSON(c.env.Stdout, newVerdictJSON(cache, index, verdict))
	case c.picture.wanted():
		return c.picture.draw(ctx, c.env, given, vm, cachefig.ExclusionChain(verdict))
	}
	return terminal.Print(c.env.Stdout, cachereport.Verdict(verdict)...)
}

type verdictJSON struct {
	Run         *int        `json:"run"`
	Class       string      `json:"class"`
	Cached      *bool       `json:"cached"`
	Addresses   []*string   `json:"addresses"`
	Causes      []causeJSON `json:"causes"`
	Explanation string      `json:"explanation"`
}

type causeJSON struct {
	Class    string        `json:"class"`
	Reason   *string       `json:"reason"`
	Evidence *evidenceJSON `json:"evidence"`
}

func newVerdictJSON(cache *aot.Cache, run *int, verdict aot.Verdict) verdictJSON {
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
	return j
}
