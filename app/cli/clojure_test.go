package cli_test

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

// The logs are of word_count.clj with only its own functions compiled, less the refusals of all others. The second
// run had one more function above the rest, which renumbers those that have no name.
func TestClojure(t *testing.T) {
	before, after := fixture.Path("clojure/before.log.gz"), fixture.Path("clojure/after.log.gz")
	for _, c := range []struct {
		args      []string
		want, not string
	}{
		{[]string{"inline", before, "--method", "word-count/tally::invokeStatic"}, "word-count/tally/fn--147::invoke", "word_count"},
		{[]string{"life", before, "--method", "short-word?", "--json"}, `"word_count$short_word_QMARK_::invoke"`, "short-word"},
		{[]string{"findings", before}, "renumbers the class", "inline,word-count"},
		{[]string{"findings", before, "--own"}, "CompileCommand=inline,word_count$tally$fn__147::invoke(", "RT::first"},
		{[]string{"diff", before, after}, "0 changes", "not compiled"},
	} {
		if r := run(t, "", c.args...); !strings.Contains(r.stdout, c.want) || strings.Contains(r.stdout, c.not) {
			t.Errorf("%v should have %q and not %q: %+v", c.args, c.want, c.not, r)
		}
	}
}
