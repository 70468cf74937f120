package cli_test

import (
	"slices"
	"strings"
	"testing"
)

func TestTheShellIsOfferedTheValuesOfFlags(t *testing.T) {
	for typed, want := range map[string]string{
		"findings --fail-on deopt-loop,tr": "deopt-loop,trap-storm",
		"record --for gr":                  "graphs",
		"graph show --theme d":             "dark",
	} {
		r := run(t, "", append([]string{"__complete"}, strings.Fields(typed)...)...)
		if !slices.Contains(strings.Fields(r.stdout), want) {
			t.Errorf("%s: %q is not among %q", typed, want, r.stdout)
		}
	}
}
