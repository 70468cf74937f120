package analysis_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func loadListings(t *testing.T, inputs ...analysis.Input) *analysis.Workspace {
	t.Helper()
	w, err := analysis.Load(t.Context(), inputs, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func wantListings(t *testing.T, w *analysis.Workspace, want ...int) {
	t.Helper()
	var got []int
	for _, run := range w.Runs {
		got = append(got, run.Counts().Listings)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the runs have %v listings, want %v", got, want)
	}
}

func wholeText(t *testing.T, path string) string {
	t.Helper()
	file := fixture.Open(t, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestIdenticalMutantsAreSeparateRuns(t *testing.T) {
	dir, text := t.TempDir(), wholeText(t, fixture.Path("cases/machcode-a.txt"))
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	wantListings(t, loadListings(t, analysis.Paths(dir)...), 2, 2, 2)
}

func TestListingsOfTwoRunsInOneFileStayApart(t *testing.T) {
	text := wholeText(t, fixture.Path("cases/machcode-a.txt")) + wholeText(t, fixture.Path("cases/machcode-b.txt"))
	wantListings(t, loadListings(t, analysis.Input{Path: "both", Reader: strings.NewReader(text)}), 2, 2)
}

func TestALogAndItsConsoleShareTheirListings(t *testing.T) {
	log, console := fixture.Corpus(t, "code/listings/debug26-c2.both.log.gz"), fixture.Corpus(t, "code/listings/debug26-c2.both.txt.gz")
	text := wholeText(t, console)
	want := strings.Count(text, "\nCompiled method (") + strings.Count(text, " OptoAssembly for Compile_id")
	wantListings(t, loadListings(t, analysis.Paths(console)...), want)
	wantListings(t, loadListings(t, analysis.Paths(log)...), want)
	both := loadListings(t, analysis.Paths(console, log)...)
	wantListings(t, both, want)
	for _, l := range both.Runs[0].Listings {
		if l.Version.Min != 26 || !l.Version.Stated || l.Tier != 4 || l.Method.Descriptor == "" || l.Handlers == asm.HandlersUnknown {
			t.Errorf("incomplete: %+v", l)
		}
	}
	other := fixture.Corpus(t, "code/listings/debug26-c2.opto.txt.gz")
	if w := loadListings(t, analysis.Paths(log, other)...); len(w.Runs) != 2 {
		t.Errorf("the console of another process gives %d runs, want 2", len(w.Runs))
	}
}

func TestOptoLearnsOfHandlersFromPrintCompilation(t *testing.T) {
	text := wholeText(t, fixture.Path("code/unloaded-debug26.opto.txt.gz"))
	alone := loadListings(t, analysis.Input{Path: "opto", Reader: strings.NewReader(text)}).Runs[0].Listings[0]
	for flag, want := range map[string]asm.Handlers{"!": asm.HasHandlers, " ": asm.NoHandlers} {
		header := fmt.Sprintf("    120 %4d   %sb        %s (37 bytes)\n", alone.ID, flag, alone.Method)
		w := loadListings(t, analysis.Input{Path: "opto", Reader: strings.NewReader(header + text)})
		if got := w.Runs[0].Listings[0].Handlers; got != want {
			t.Errorf("with flag %q: got %d, want %d", flag, got, want)
		}
	}
}
