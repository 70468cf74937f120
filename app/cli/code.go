package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/lists"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

const howToPrintCode = "from JDK 17 on, any JVM prints them with -XX:CompileCommand=print,CLASS::METHOD, and older ones need hsdis"

func newCodeCommand(env Env) *cobra.Command {
	return newGroup("code", "Read and compare compiled code", newCodeShowCommand(env), newCodeLoopsCommand(env), newCodeCompareCommand(env))
}

// listing is a listing together with its run.
type listing struct {
	*asm.Listing
	run *analysis.Run
}

func (c *command) loadCode(l *asm.Listing) (*asm.Code, error) {
	code, err := l.Load(c.Context())
	if err != nil {
		return nil, fmt.Errorf("can't read the listing at %s: %w", l.At, err)
	}
	return code, nil
}

// listingsCommand is what the commands share that pick listings.
type listingsCommand struct {
	*command
	id, region int
}

func (c *listingsCommand) choosesListings() {
	c.choosesMethods("listings of methods")
	c.Flags().IntVar(&c.id, "id", 0, "only the listings with compile id `N`")
	c.Flags().IntVar(&c.region, "region", 0, "only perfasm's hottest region `N`")
}

// find returns the listings that were asked for, and says why if there are none.
func (c *listingsCommand) find() ([]listing, error) {
	var candidates []listing
	for _, run := range c.runs {
		for _, l := range run.Listings {
			if (!c.has("id") || l.ID == c.id && l.ID != asm.Unknown) && (c.region == 0 || l.Region != nil && l.Region.Number == c.region) {
				candidates = append(candidates, listing{l, run})
			}
		}
	}
	switch found := lists.Filter(candidates, func(l listing) bool { return c.matches(l.Method) }); {
	case len(found) > 0 || len(c.runs) == 0:
		return found, nil
	case len(candidates) > 0:
		return nil, c.explainEmpty(noMethodMatches("listed", c.method))
	case c.region != 0:
		return nil, fmt.Errorf("no listing that was asked for is perfasm's region %d", c.region)
	case c.has("id"):
		return nil, fmt.Errorf("there is no listing with id %d", c.id)
	}
	return nil, c.explainEmpty(errors.New("the files hold no listings of compiled code; " + howToPrintCode))
}

// nameRun names a listing's run above it, if there are several and the listing before was of another.
func (c *command) nameRun(l, before listing) {
	if c.hasSeveralRuns() && l.run != before.run {
		c.show(report.Title(fmt.Sprintf("%s, from %s", words.RunTitle(l.run), words.Path(l.At.File.Path))))
	}
}
