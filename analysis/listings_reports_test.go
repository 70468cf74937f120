package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// codesOf loads every listing in a text.
func codesOf(t *testing.T, text string) (codes []*asm.Code) {
	t.Helper()
	for _, run := range loadListings(t, analysis.Paths(fixture.Write(t, "out.txt", text))...).Runs {
		for _, l := range run.Listings {
			code, err := l.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			codes = append(codes, code)
		}
	}
	return codes
}

func TestReportedListings(t *testing.T) {
	report := func(name string) string { return wholeText(t, fixture.Path("reports/"+name)) }
	noID, split := report("jdk8-listing-no-id.log"), report("method-line-split.txt")
	const loaded, gaveUp = "[Loaded dune.Extra from file:/app/]\n", "  0x00007f3000001168: Fatal error: Disassembling failed with error code: 15"
	const gust = "-1 tier -1 dune.Wind::gust(Ljava/lang/String;)I: 2, cut"
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"no id": {noID, []string{"1 tier 3 Gate::twice(I)I: 69", "2 tier 1 Gate::twice(I)I: 63"}},
		"no id, and one address used twice": {
			strings.ReplaceAll(noID, "0x00007effb510cd10", "0x00007effb510ca10"),
			[]string{"1 tier 3 Gate::twice(I)I: 69", "2 tier 1 Gate::twice(I)I: 63"},
		},
		"string of JDK 8": {report("jdk8-string-false-cut.txt"), []string{"1 tier 4 Gate::state(I)Ljava/lang/String;: 28"}},
		"FCML gives up": {report("fcml-gave-up.log"), []string{
			"1 tier 3 Gate::twice(I)I: 9, cut", "2 tier 3 Gate::thrice(I)I: 65", "3 tier 1 Gate::twice(I)I: 63", "4 tier 1 Gate::thrice(I)I: 59",
		}},
		"FCML's error runs on":  {split + gaveUp + split, []string{gust, gust}},
		"class load in heading": {split, []string{gust}},
		"two class loads":       {strings.Replace(split, loaded, loaded+loaded, 1), []string{gust}},
		"class load in name":    {strings.Replace(split, "'gu", "'gu"+loaded, 1), []string{gust}},
		"output in heading":     {strings.Replace(split, loaded, "hello\n", 1), []string{"-1 tier -1 dune.Wind::gust: 2, cut"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, code := range codesOf(t, c.text) {
				l := code.Listing
				line := fmt.Sprintf("%d tier %d %s%s: %d", l.ID, l.Tier, l.Method, l.Method.Descriptor, len(code.Instructions))
				if code.Cut {
					line += ", cut"
				}
				got = append(got, line)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestListingTakesOSRFromItsNMethod(t *testing.T) {
	text := strings.ReplaceAll(wholeText(t, fixture.Path("reports/jdk8-listing-no-id.log")), "compile_id='2' ", "compile_id='2' compile_kind='osr' ")
	if codes := codesOf(t, text); codes[0].Listing.OSR || !codes[1].Listing.OSR {
		t.Error("only the second listing is OSR code")
	}
}
