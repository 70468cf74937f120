package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/lists"
)

const (
	// partners is how many runs of the other side each run is compared with, so that the work grows linearly.
	partners = 5
	// With usualRepeats, what is decided by a coin's toss holds once in 512 times, which shows among manyMethods.
	usualRepeats = 5
	manyMethods  = 200
)

// topic names a change in any two runs of a program.
type topic struct {
	kind   Kind
	effect Effect
	name   string
	// place names the compiled method and the way to the change in it.
	place string
	// site names the bytecode of a call or an allocation, whatever method it was inlined into. It may be empty.
	site string
}

// anywhere widens a topic to its site, since timing decides which callers get code of their own.
func (t topic) anywhere() topic {
	if t.site != "" {
		t.place = ""
	}
	return t
}

func stableName(m *jvm.Method) string {
	if m == nil {
		return ""
	}
	return m.StableName().String() + m.Descriptor
}

// tally is what the pairs of runs so far say of a topic.
type tally struct {
	pairs int
	minor bool
	// shares is the sum over the pairs.
	shares float64
}

// Repeats is Runs for two sides that were each run several times, and keeps only the changes that hold whichever runs
// are compared. Their evidence is in the first run of each side. Neither side may be empty.
func Repeats(ctx context.Context, before, after []*analysis.Run) (Report, error) {
	olds, news := lists.Map(before, newJITRun), lists.Map(after, newJITRun)
	var result Report
	tallies, pairs := map[topic]tally{}, 0
	for _, pair := range pairings(len(olds), len(news)) {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		r := comparePair(olds[pair[0]], news[pair[1]])
		if r.IsEmpty() {
			return r, nil // no change can hold across a run that shows nothing
		}
		if pairs == 0 {
			result = r
		}
		for _, caveat := range r.Caveats {
			if !strings.HasPrefix(caveat, leftOut) && !slices.Contains(result.Caveats, caveat) {
				result.Caveats = append(result.Caveats, caveat)
			}
		}
		count(tallies, r.Changes, pairs)
		pairs++
	}
	Sort(result.Changes)
	unsteady := unsteadySites(olds, news)
	var held []Change
	for _, c := range result.Changes {
		t := tallies[c.topic]
		if t.pairs < pairs && !unsteady[c.topic.site] {
			t = tallies[c.topic.anywhere()]
		}
		if t.pairs == pairs {
			if c.Minor = c.Minor || t.minor; c.Share != nil {
				c.Share = new(t.shares / float64(pairs))
			}
			held = append(held, c)
		}
	}
	Sort(held)
	result.Changes = held
	switch runs := min(len(before), len(after)); {
	case !inBackground(before[0].VM) && !inBackground(after[0].VM):
	case runs < usualRepeats:
		result.caveat("With fewer than %d runs a side and no -Xbatch, many changes and findings can hold by chance.", usualRepeats)
	case runs < 2*usualRepeats && result.Compared > manyMethods:
		result.caveat("Without -Xbatch, a change or a finding among so many methods can hold by chance. More runs make that rarer.")
	}
	if slices.ContainsFunc(slices.Concat(before, after), func(run *analysis.Run) bool { return run.JIT.Coverage().End == jit.Cut }) {
		result.caveat("A run's log has no end. A change that it is too short to show doesn't count as holding.")
	}
	return result, nil
}

// pairings returns the indexes of the runs to compare, the two first runs first. Every run is in some pair.
func pairings(olds, news int) (pairs [][2]int) {
	for shift := range min(partners, olds, news) {
		for i := range max(olds, news) {
			pair := [2]int{i, (i + shift) % news}
			if olds < news {
				pair = [2]int{(i + shift) % olds, i}
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// count adds one pair's changes to the topics that were in all the earlier pairs.
func count(tallies map[topic]tally, changes []Change, earlier int) {
	found := map[topic]tally{}
	for _, c := range changes {
		for _, key := range [...]topic{c.topic, c.topic.anywhere()} {
			t, seen := found[key]
			found[key] = tally{minor: c.Minor && (t.minor || !seen), shares: max(t.shares, c.share())}
		}
	}
	for key, now := range found {
		if t := tallies[key]; t.pairs == earlier {
			tallies[key] = tally{t.pairs + 1, t.minor || now.minor, t.shares + now.shares}
		}
	}
}

// unsteadySites returns the sites that also differ between the runs of one side.
func unsteadySites(sides ...[]*jitRun) map[string]bool {
	unsteady := map[string]bool{}
	for _, runs := range sides {
		for i := 1; i < len(runs); i++ {
			for _, c := range comparePair(runs[i-1], runs[i]).Changes {
				unsteady[c.topic.site] = true
			}
		}
	}
	return unsteady
}
