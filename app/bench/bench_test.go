//go:build linux || darwin

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestMedianLeavesOutTheWarmUp(t *testing.T) {
	runs := []cost{{90, 900}, {3, 20}, {1, 30}, {2, 10}, {0, 5}, {4, 40}}
	got, err := medianCosts(func() (cost, error) {
		next := runs[0]
		runs = runs[1:]
		return next, nil
	})
	if want := []cost{{2, 20}}; !slices.Equal(got, want) || err != nil || len(runs) > 0 {
		t.Errorf("got %v, %v with %d runs left, want %v", got, err, len(runs), want)
	}
}

func TestFailedProgramHasNoFigure(t *testing.T) {
	if _, err := timeOnce(nil, "sh", "-c", "exit 3"); err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("got %v, want the exit status", err)
	}
}

func TestCountsMustMatchTheCopies(t *testing.T) {
	for _, c := range []struct {
		got, seed int
		ok        bool
	}{{70, 7, true}, {63, 7, false}, {0, 0, false}} {
		err := counts{"links": c.got}.check(counts{"links": c.seed}, 10, []string{"links"})
		if (err == nil) != c.ok {
			t.Errorf("%d links from ten copies of %d: got %v", c.got, c.seed, err)
		}
	}
}

func TestCopiesAreSeparateRuns(t *testing.T) {
	var got strings.Builder
	err := writeRuns(&got, fixture.Write(t, "a.log", "<log process='7' time_ms='5'/>hs_c1_pid7.log process='7'\n"), 1, 2)
	want := "<log process='8' time_ms='3600005'/>hs_c1_pid8.log process='8'\n<log process='9' time_ms='7200005'/>hs_c1_pid9.log process='9'\n"
	if got.String() != want || err != nil {
		t.Errorf("got %q, %v, want %q", &got, err, want)
	}
}

func TestRowAndItsAims(t *testing.T) {
	w := workload{name: "log", title: "A log", command: "summary", beside: peer{title: "lint"}, ratio: 0.3, memory: 100}
	own, other := cost{0.5, 150 * mebibyte}, cost{2, 10 * mebibyte}
	if got, want := w.row(200*megabyte, own, other), "| A log, 200 MB | `summary` | 0.50 s | 150 MiB | lint | 2.00 s | 10 MiB | 0.25 |"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := w.missedAims(200*megabyte, own, other); got != nil {
		t.Errorf("got %q, want no missed aim", got)
	}
	want := []string{"Missed by log: 0.5 times lint, where the aim is 0.3.", "Missed by log: 150 MiB for each 100 MB, where the aim is 100."}
	if got := w.missedAims(100*megabyte, own, cost{seconds: 1}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
