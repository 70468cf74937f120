package asm_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// codesIn returns the code of every listing in a file.
func codesIn(t *testing.T, path string) []*asm.Code {
	t.Helper()
	w, err := analysis.Load(t.Context(), analysis.Paths(path), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	var codes []*asm.Code
	for _, run := range w.Runs {
		for _, l := range run.Listings {
			code, err := l.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			codes = append(codes, code)
		}
	}
	if len(codes) == 0 {
		t.Fatalf("%s has no listings", path)
	}
	return codes
}

func corpusListing(t *testing.T, name string) string {
	t.Helper()
	return fixture.Corpus(t, "code/listings/"+name+".gz")
}

// optoTwins pairs each Opto listing of a debug JVM with the machine code of the same compilation.
func optoTwins(t *testing.T) map[*asm.Code]*asm.Code {
	t.Helper()
	codes := codesIn(t, corpusListing(t, "debug26-c2.both.txt"))
	twins := map[*asm.Code]*asm.Code{}
	for _, opto := range codes {
		for _, machine := range codes {
			if opto.Listing.Form == asm.Opto && machine.Listing.Form != asm.Opto && opto.Listing.ID == machine.Listing.ID {
				twins[opto] = machine
			}
		}
	}
	if 2*len(twins) != len(codes) {
		t.Fatalf("%d listings make %d pairs", len(codes), len(twins))
	}
	return twins
}

func describeTraps(code *asm.Code) []string {
	var traps []string
	for _, trap := range code.Traps {
		text := fmt.Sprintf("%s/%s/%d", trap.Name(), trap.Action, trap.PoolIndex)
		for _, frame := range trap.Scope {
			text += fmt.Sprintf(" %s@%d", frame.Method.Name, frame.BCI)
		}
		traps = append(traps, text)
	}
	return traps
}

func checkEveryTrapIsRead(t *testing.T, path string) {
	t.Helper()
	text := gunzip(t, path)
	got := 0
	for _, code := range codesIn(t, path) {
		got += len(code.Traps)
		for _, trap := range code.Traps {
			if trap.Reason == "" || strings.HasPrefix(trap.Reason, "reason") || trap.Action == "" || len(trap.Scope) == 0 {
				t.Errorf("%s: %v at %#x has %+v", path, code.Listing.Method, code.Instructions[trap.Instruction].Address, trap)
			}
		}
	}
	marker := "UncommonTrapBlob"
	if strings.Contains(path, "jdk8") {
		marker = "0x7fed1d0454e0" // where the blob lay in that run, which has no name for it
	}
	if want := strings.Count(string(text), marker); got != want {
		t.Errorf("%s: got %d traps, want %d", path, got, want)
	}
}

func gunzip(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryTrapIsRead(t *testing.T) {
	for _, name := range []string{"jdk17-aarch64-c2.machcode", "jdk25-c2.att", "jdk25-c2.machcode", "mutants/original"} {
		checkEveryTrapIsRead(t, fixture.Path("code/"+name+".txt.gz"))
	}
}

func TestEveryTrapOfTheCorpusIsRead(t *testing.T) {
	for _, name := range strings.Fields(`jdk8-tiered.att.txt jdk11-c2.fcml.txt jdk11-tiered.att.txt jdk17-c2.att.txt
		jdk17-c2.machcode.txt jdk21-c2.att.txt jdk21-c2.machcode.txt jdk25-c1.machcode.txt jdk25-c2.intel.txt
		jdk25-tiered.machcode.log jdk26-c2.machcode.txt jdk27-c2.att.txt jdk27-c2.machcode.txt`) {
		checkEveryTrapIsRead(t, corpusListing(t, name))
	}
}

func TestDecodedTrapsAreThoseThatOptoSpellsOut(t *testing.T) {
	for opto, machine := range optoTwins(t) {
		if diff := cmp.Diff(describeTraps(opto), describeTraps(machine)); diff != "" {
			t.Errorf("%v: %s", opto.Listing.Method, diff)
		}
	}
}

func TestABodyThatIsOneTrap(t *testing.T) {
	for _, name := range []string{
		"debug26.opto", "jdk17-aarch64.machcode", "jdk17.machcode", "jdk25.machcode", "jdk27.machcode", "jdk8.att",
	} {
		code := codesIn(t, fixture.Path("code/unloaded-"+name+".txt.gz"))[0]
		if got := describeTraps(code); !slices.Equal(got, []string{"unloaded/reinterpret/4 toString@0"}) || !code.WholeBodyIsTrap() {
			t.Errorf("%s: traps %q, whole body %t", name, got, code.WholeBodyIsTrap())
		}
	}
	for _, name := range []string{"unloaded-debug26-complete.opto", "jdk25-c2.machcode", "jdk17-aarch64-c2.machcode"} {
		for _, code := range codesIn(t, fixture.Path("code/"+name+".txt.gz")) {
			if code.WholeBodyIsTrap() {
				t.Errorf("%s: %v is said to be all trap", name, code.Listing.Method)
			}
		}
	}
}

func TestTrapsWithoutHsdis(t *testing.T) {
	for _, name := range []string{"machcode-a.txt", "machcode-b.txt"} {
		var got []int
		for _, code := range codesIn(t, fixture.Path("cases/"+name)) {
			got = append(got, len(code.Traps))
		}
		if !slices.Equal(got, []int{2, 2}) {
			t.Errorf("%s: got %v traps, want 2 in each of 2 listings", name, got)
		}
	}
}
