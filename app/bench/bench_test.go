//go:build linux || darwin

package main

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestMedianLeavesOutTheWarmUp(t *testing.T) {
	runs := []cost{{90, 900}, {3, 20}, {1, 30}, {2, 10}}
	got, err := medianCost(func() (cost, error) {
		next := runs[0]
		runs = runs[1:]
		return next, nil
	})
	if want := (cost{2, 20}); got != want || err != nil || len(runs) > 0 {
		t.Errorf("got %v, %v with %d runs left, want %v", got, err, len(runs), want)
	}
}

func TestFailedProgramHasNoFigure(t *testing.T) {
	if _, err := timeProgram("sh", "-c", "exit 3"); err == nil || !strings.Contains(err.Error(), "exit status 3") {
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

func TestTable(t *testing.T) {
	own := cost{0.5, 300 * mebibyte}
	rows := []row{
		timeRow(own, "xmllint", cost{seconds: 1}, atMost(0.5)),
		memoryRow(own, "limit", 150*mebibyte, atMost(1)),
		memoryRow(own, "input", 600*mebibyte, target{}),
		speedRow(own, 150*megabyte),
		speedRow(own, 60*megabyte),
	}
	for i := range rows {
		rows[i].input = "log"
	}
	const want = `Input  Measure      Hotlens   Reference         Ratio  Target       Result
log    time         0.500 s   xmllint: 1.000 s  0.500  at most 0.5  met
log    peak memory  300 MiB   limit: 150 MiB    2.000  at most 1    missed
log    peak memory  300 MiB   input: 600 MiB    0.500  -            -
log    speed        300 MB/s  floor: 150 MB/s   2.000  at least 1   met
log    speed        120 MB/s  floor: 150 MB/s   0.800  at least 1   missed
`
	var got strings.Builder
	if err := writeTable(&got, rows); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}
