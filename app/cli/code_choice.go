package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/words"
)

// listingChoice is the flags that pick listings.
type listingChoice struct {
	method     string
	id, region int
	byID       bool
}

func (c *listingChoice) addChoiceFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.method, "method", "", "only listings of methods that contain `PATTERN`, in any case, with * for any text")
	cmd.Flags().IntVar(&c.id, "id", 0, "only the listings with compile id `N`")
	cmd.Flags().IntVar(&c.region, "region", 0, "only perfasm's hottest region `N`")
}

// choose returns the listings that were asked for, and says why if there are none.
func (c *listingChoice) choose(cmd *cobra.Command, given input, form *resultForm) ([]listing, error) {
	c.byID = cmd.Flags().Changed("id")
	found, candidates := c.find(given.runs)
	if len(found) == 0 && len(given.runs) > 0 {
		reason := errors.New("the files hold no listings of compiled code; " + howToPrintCode)
		switch {
		case candidates > 0:
			reason = fmt.Errorf("no listed method matches %q; a method is written like java.util.HashMap::get", c.method)
		case c.region != 0:
			return nil, fmt.Errorf("no listing that was asked for is perfasm's region %d", c.region)
		case c.byID:
			return nil, fmt.Errorf("there is no listing with id %d", c.id)
		}
		return nil, form.explainEmpty(given, reason)
	}
	return found, nil
}

// find returns the listings that were asked for, and how many there are whatever their method.
func (c *listingChoice) find(runs []*analysis.Run) (found []listing, candidates int) {
	pattern := jvm.NewPattern(c.method)
	for _, run := range runs {
		for _, l := range run.Listings {
			if c.byID && (l.ID != c.id || l.ID == asm.Unknown) || c.region != 0 && (l.Region == nil || l.Region.Number != c.region) {
				continue
			}
			if candidates++; matchesMethod(pattern, l.Method) {
				found = append(found, listing{l, run})
			}
		}
	}
	return found, candidates
}

func (l listing) runTitle() report.Block {
	return report.Title(fmt.Sprintf("%s, from %s", words.RunTitle(l.run), words.Path(l.At.File.Path)))
}
