package asm_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// printedIn returns the listings of a file.
func printedIn(tb testing.TB, path string) []*asm.Listing {
	tb.Helper()
	w, err := analysis.Load(tb.Context(), analysis.Paths(path), analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	var listings []*asm.Listing
	for _, run := range w.Runs {
		listings = append(listings, run.Listings...)
	}
	return listings
}

func compareRuns(tb testing.TB, method string, original []*asm.Listing, others ...[]*asm.Listing) []asm.Result {
	tb.Helper()
	results, err := asm.CompareAll(tb.Context(), original, others, jvm.NewPattern(method))
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

func doubtKinds(c asm.Comparison) string {
	var kinds []string
	for _, doubt := range c.Doubts {
		kinds = append(kinds, doubt.Kind)
	}
	if kinds == nil {
		return "-"
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), ",")
}

func TestEveryRecordedMutantGetsItsVerdict(t *testing.T) {
	path := fixture.Corpus(t, "code/mutants/verdicts.tsv")
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	loaded := map[string][]*asm.Listing{}
	load := func(form, flags, mutant string) []*asm.Listing {
		file := filepath.Join(filepath.Dir(path), form, flags, mutant+".txt.gz")
		if loaded[file] == nil {
			loaded[file] = printedIn(t, file)
		}
		return loaded[file]
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		f := strings.Split(row, "\t")
		form, flags, mutant, method, truth, verdict, why := f[0], f[1], f[2], f[3], f[4], f[5], f[6]
		results := compareRuns(t, "Subject::"+method, load(form, flags, "original"), load(form, flags, mutant))
		if len(results) != 1 {
			t.Fatalf("%s: %d results", row, len(results))
		}
		got := results[0]
		if truth == "different" && got.Verdict == asm.Same {
			t.Errorf("%s: a real difference is called the same", row)
		}
		// The table doesn't count Opto's vector nodes that stand for several operations.
		if got.Verdict.String() != verdict || strings.TrimPrefix(doubtKinds(got.Comparison), "operation,") != why {
			t.Errorf("%s: got %v, %s: %s", row, got.Verdict, doubtKinds(got.Comparison), got.Why)
		}
	}
}

func TestMutantsAreJudgedAndGrouped(t *testing.T) {
	load := func(name string) []*asm.Listing { return printedIn(t, fixture.Path("code/mutants/"+name+".txt.gz")) }
	original, minus := load("original"), load("minus")
	results := compareRuns(t, "::plus", original, minus, load("original-again"), nil, minus)
	verdicts := []asm.Verdict{asm.Different, asm.Same, asm.Inconclusive, asm.Different}
	groups := []int{1, 0, asm.Unknown, 1}
	if len(results) != len(verdicts) {
		t.Fatalf("%d results", len(results))
	}
	for i, got := range results {
		if got.Other != i || got.Verdict != verdicts[i] || got.Group != groups[i] {
			t.Errorf("run %d: %v in group %d, want %v in %d: %s", got.Other, got.Verdict, got.Group, verdicts[i], groups[i], got.Why)
		}
	}
	if got := compareRuns(t, "::twice", original, load("selfadd"))[0]; got.Verdict != asm.Same {
		t.Errorf("x + x against x * 2: %s", got.Why)
	}
	got := compareRuns(t, "::rare", original, load("coldbranch"))[0]
	if got.Verdict != asm.Inconclusive || !got.CodeMatches || !strings.Contains(got.Why, "unstable_if trap at Subject::rare bci 1") {
		t.Errorf("a change behind a trap is %v: %s", got.Verdict, got.Why)
	}
}

func TestRerunsMatchInEveryMethod(t *testing.T) {
	for _, dir := range []string{"machcode/warm", "machcode/complete", "opto/warm", "opto/complete"} {
		load := func(name string) []*asm.Listing {
			return printedIn(t, fixture.Corpus(t, "code/mutants/"+dir+"/"+name+".txt.gz"))
		}
		results := compareRuns(t, "", load("original"), load("original-again"))
		if len(results) < 18 {
			t.Errorf("%s: %d methods", dir, len(results))
		}
		for _, got := range results {
			if !got.CodeMatches {
				t.Errorf("%s %v: %s", dir, got.Method, got.Why)
			}
		}
	}
}

func TestRepresentativesAreTheLastFromC2(t *testing.T) {
	ints, longs := &jvm.Method{Class: "T", Name: "f", Descriptor: "(I)I"}, &jvm.Method{Class: "T", Name: "f", Descriptor: "(J)J"}
	listings := []*asm.Listing{
		{ID: 1, Method: ints, Compiler: jit.C2},
		{ID: 2, Method: longs, Compiler: jit.C1},
		{ID: 3, Method: ints, Compiler: jit.C2},
		{ID: 3, Method: ints, Compiler: jit.C2, Form: asm.Opto},
		{ID: 4, Method: ints, Compiler: jit.C2, OSR: true},
		{ID: 5, Method: ints, Compiler: jit.C1},
	}
	if got := asm.Representatives(listings); !slices.Equal(got, []*asm.Listing{listings[2], listings[1]}) {
		t.Errorf("got %v", got)
	}
}

// Two instance methods of one name print no signature on some JDKs, and the last mustn't speak for both.
func TestAnOverloadWithoutSignatureIsNotOverlooked(t *testing.T) {
	overloads := func(name string) []*asm.Listing {
		var listings []*asm.Listing
		all := printedIn(t, fixture.Path("code/mutants/"+name+".txt.gz"))
		for _, method := range []string{"plus", "twice"} {
			l := *all[slices.IndexFunc(all, func(l *asm.Listing) bool { return l.Method.Name == method })]
			l.Method = &jvm.Method{Class: "Subject", Name: "f"}
			listings = append(listings, &l)
		}
		return listings
	}
	results := compareRuns(t, "", overloads("original"), overloads("minus"), overloads("original-again"))
	if doubtKinds(results[0].Comparison) != "overload" || results[1].Verdict != asm.Same {
		t.Errorf("got %v and %v", results[0].Comparison, results[1].Comparison)
	}
}

func BenchmarkThousandMutants(b *testing.B) {
	source := fixture.Corpus(b, "code/mutants/machcode/warm/original.txt.gz")
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(source), "*.gz"))
	original := printedIn(b, source)
	for b.Loop() {
		others := make([][]*asm.Listing, 1000)
		var loading errgroup.Group
		loading.SetLimit(runtime.GOMAXPROCS(0))
		for i := range others {
			loading.Go(func() error {
				w, err := analysis.Load(b.Context(), analysis.Paths(files[i%len(files)]), analysis.Options{})
				if err == nil {
					others[i] = w.Runs[0].Listings
					b.Cleanup(func() { _ = w.Close() })
				}
				return err
			})
		}
		if err := loading.Wait(); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(compareRuns(b, "", original, others...))), "methods")
	}
}
