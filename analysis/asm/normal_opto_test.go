package asm_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// Each listing is a debug JVM's PrintOptoAssembly of Subject.java, as it is or with one method changed. The table's
// truth column holds by construction, and its verdicts are model-labelled.
func TestOptoMutantsGetTheirVerdicts(t *testing.T) {
	table, err := os.ReadFile(fixture.Path("code/opto-mutants/verdicts.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	load := func(name string) []*asm.Listing {
		return printedIn(t, fixture.Path("code/opto-mutants/"+name+".txt.gz"))
	}
	original := load("original")
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		f := strings.Split(row, "\t")
		mutant, method, truth, verdict, why := f[0], f[1], f[2], f[3], f[4]
		results := compareRuns(t, "Subject::"+method, original, load(mutant))
		if len(results) != 1 {
			t.Fatalf("%s: %d results", row, len(results))
		}
		got := results[0]
		if truth == "different" && got.Verdict == asm.Same {
			t.Errorf("%s: a real difference is called the same", row)
		}
		// The JVM was started anew, so the two listings match only once their addresses are gone.
		if mutant == "original-again" && !got.CodeMatches {
			t.Errorf("%s: a rerun's code doesn't match: %s", row, got.Why)
		}
		// The table doesn't count vector nodes that stand for several operations.
		if got.Verdict.String() != verdict || strings.TrimPrefix(doubtKinds(got.Comparison), "operation,") != why {
			t.Errorf("%s: got %v, %s: %s", row, got.Verdict, doubtKinds(got.Comparison), got.Why)
		}
	}
}
