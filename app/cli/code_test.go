package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/app/cli"
	"github.com/hotlens/hotlens/testdata/fixture"
)

type shownListing struct {
	ID           int
	Method       string
	Instructions []struct {
		Address, Text, Target string
		Undecoded             bool
		Scope                 []struct{ BCI, Line int }
	}
	Traps []struct{ Reason string }
}

func listingsOf(t *testing.T, args ...string) []shownListing {
	t.Helper()
	r := run(t, "", append([]string{"code", "show", "--json"}, args...)...)
	var shown struct{ Listings []shownListing }
	if err := json.Unmarshal([]byte(r.stdout), &shown); err != nil || r.status != 0 || len(shown.Listings) == 0 {
		t.Fatalf("%v in %+v", err, r)
	}
	return shown.Listings
}

func wantOutput(t *testing.T, r result, status int, texts ...string) {
	t.Helper()
	if r.status != status {
		t.Errorf("status %d, want %d: %+v", r.status, status, r)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Errorf("no %q in:\n%s%s", text, r.stdout, r.stderr)
		}
	}
}

func mutant(name string) string { return fixture.Path("code/mutants/" + name + ".txt.gz") }

func TestMachCodeCases(t *testing.T) {
	const fileA, fileB = "cases/machcode-a.txt", "cases/machcode-b.txt"
	a, b := listingsOf(t, fileA), listingsOf(t, fileB)
	if len(a) != 2 || len(b) != 2 {
		t.Fatalf("got %d and %d listings, want 2 each", len(a), len(b))
	}
	for _, l := range slices.Concat(a, b) {
		if !strings.HasSuffix(l.Method, "::coat") || len(l.Traps) != 2 || len(l.Instructions) == 0 {
			t.Errorf("%s has %d traps and %d instructions", l.Method, len(l.Traps), len(l.Instructions))
		}
		for _, in := range l.Instructions {
			if in.Undecoded {
				t.Errorf("undecoded: %+v", in)
			}
		}
	}
	ids := func(x, y shownListing) string { return fmt.Sprintf("--ids=%d,%d", x.ID, y.ID) }
	for i := range 2 {
		wantJSON(t, run(t, "", "code", "compare", "--json", fileA, fileB, ids(a[i], b[i])), `{"results": [{"run": 1, "codeMatches": true}]}`)
	}
	wantJSON(t, run(t, "", "code", "compare", "--json", fileA, fileB),
		fmt.Sprintf(`{"results": [{"codeMatches": true, "originalId": %d, "id": %d}]}`, a[1].ID, b[1].ID))
	r := run(t, "", "code", "compare", "--json", fileA, ids(a[0], a[1]))
	wantOutput(t, r, 1)
	wantJSON(t, r, `{"results": [{"run": 0, "verdict": "different", "codeMatches": false}]}`)
}

func TestOptoOnAProductJVM(t *testing.T) {
	const file = "cases/opto-on-product.txt"
	wantOutput(t, run(t, "", "code", "show", file), 0, "debug JVM", "no instructions", "CompileCommand=print")
	r := run(t, "", "code", "compare", "--json", file, file)
	if wantOutput(t, r, 3, "debug JVM"); strings.Contains(r.stdout, `"same"`) {
		t.Errorf("empty bodies are the same: %s", r.stdout)
	}
}

func TestMailedOpto(t *testing.T) {
	wantJSON(t, run(t, "", "code", "show", "--json", "cases/opto-mailed.txt"), `{"listings": [{"run": 0, "id": null,
		"method": "kiln.Kiln::describe", "wholeBodyIsTrap": true,
		"traps": [{"reason": "unloaded", "action": "reinterpret", "bci": 0, "poolIndex": 23, "class": "uncompiled"}]}]}`)
	wantOutput(t, run(t, "", "code", "show", "cases/opto-mailed.txt"), 0, "The whole body is an uncommon trap", "-Xcomp")
	wantOutput(t, run(t, "", "code", "compare", "cases/opto-mailed.txt", "cases/opto-mailed.txt"), 3, "inconclusive")
}

func TestMASMExcerpt(t *testing.T) {
	instructions := listingsOf(t, "cases/masm-crlf.txt")[0].Instructions
	var facts []string
	for _, in := range instructions {
		switch mnemonic, _, _ := strings.Cut(in.Text, " "); {
		case mnemonic == "jnle":
			facts = append(facts, in.Target)
		case mnemonic == "call" && len(in.Scope) > 0:
			facts = append(facts, fmt.Sprint(in.Scope[0]))
		}
	}
	if len(instructions) != 9 || !slices.Equal(facts, []string{"0x3a41153", "{4 7}"}) {
		t.Errorf("got %v from %+v", facts, instructions)
	}
}

func TestCodeShowFlags(t *testing.T) {
	file := fixture.Path("code/jdk25-c2.machcode.txt.gz")
	wantOutput(t, run(t, "", "code", "show", file, "--method", "::sum"), 0, "GraphDemo::sum", "B1:", "TRAP ", "sub rsp")
	wantOutput(t, run(t, "", "code", "show", file, "--syntax", "att"), 0, "%rsp")
	wantOutput(t, run(t, "", "code", "show", file, "--syntax", "masm"), 2, "intel or att")
	wantOutput(t, run(t, "", "code", "show", file, "--id", "99999"), 2, "no listing with id 99999")
	wantJSON(t, run(t, "", "code", "show", "--json", file, "--method", "nothing"), `{"listings": []}`)
	wantOutput(t, run(t, "", "code", "show", "cases/plain.txt"), 0, "no listings")
	wantOutput(t, run(t, "", "summary", file), 0, "Listings", "hotlens code show")
}

func TestCompareExitStatus(t *testing.T) {
	compare := func(args ...string) result {
		return run(t, "", append([]string{"code", "compare", mutant("original")}, args...)...)
	}
	wantOutput(t, compare(mutant("selfadd"), "--method", "twice"), 0, "same")
	wantOutput(t, compare(mutant("minus"), "--method", "plus"), 1, "different")
	wantOutput(t, compare(mutant("original-again")), 3, "inconclusive")
	wantOutput(t, compare(mutant("minus"), "--method", "nothing"), 2, "nothing to compare")
	wantOutput(t, compare("cases/plain.txt"), 2, "nothing to compare")
	wantOutput(t, compare(), 2, "--ids")
	wantOutput(t, compare(mutant("minus"), "--ids", "1"), 2, "--ids")
	wantOutput(t, compare(mutant("selfadd"), "absent.txt", "--method", "twice"), 2, "same", "no such file")
}

func copyFile(tb testing.TB, from, to string) {
	tb.Helper()
	text, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, text, 0o600)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestCompareAFolderOfMutants(t *testing.T) {
	dir := t.TempDir()
	for name, from := range map[string]string{"a": "minus", "b": "selfadd", "c": "minus", "original": "original"} {
		copyFile(t, mutant(from), filepath.Join(dir, name))
	}
	wantJSON(t, run(t, "", "code", "compare", "--json", filepath.Join(dir, "original"), dir, "--method", "plus"), `{"results": [
		{"run": 1, "method": "Subject::plus", "verdict": "different"}, {"run": 2, "verdict": "same", "codeMatches": true},
		{"run": 3, "verdict": "different"}], "groups": [{"runs": [1, 3]}]}`)
}

func TestMutantThatPrintedNothingIsInconclusive(t *testing.T) {
	dir := t.TempDir()
	copyFile(t, mutant("selfadd"), filepath.Join(dir, "a.txt.gz"))
	for name, text := range map[string]string{"b.txt": "", "c.txt": "Error: Could not find or load main class\n", "a.err": "", "README.md": "Mutants\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := []string{"code", "compare", mutant("original"), dir, "--method", "plus"}
	wantOutput(t, run(t, "", args...), 3, "b.txt", "c.txt", "1 same, 2 inconclusive, 0 different")
	wantJSON(t, run(t, "", append(args, "--json")...), `{"results": [{"run": 1, "verdict": "same"},
		{"run": null, "verdict": "inconclusive", "id": null}, {"run": null, "verdict": "inconclusive"}]}`)
}

func TestCodePictures(t *testing.T) {
	for status, args := range [][]string{{"show", mutant("minus")}, {"compare", mutant("original"), mutant("minus")}} {
		path := filepath.Join(t.TempDir(), "code.svg")
		wantOutput(t, run(t, "", slices.Concat([]string{"code"}, args, []string{"--method", "plus", "-o", path})...), status)
		if svg, err := os.ReadFile(path); err != nil || !strings.Contains(string(svg), "Subject::plus") {
			t.Errorf("%s: %v, or the picture doesn't name the method", args[0], err)
		}
	}
}

// BenchmarkCompareMutants reads 1,000 files of mutants and compares all their methods with the original's.
func BenchmarkCompareMutants(b *testing.B) {
	for _, form := range []string{"machcode", "opto"} {
		b.Run(form, func(b *testing.B) {
			original, dir := fixture.Corpus(b, "code/mutants/"+form+"/complete/original.txt.gz"), b.TempDir()
			mutants, _ := filepath.Glob(filepath.Join(filepath.Dir(original), "*.gz"))
			for i := range 1000 {
				copyFile(b, mutants[i%len(mutants)], filepath.Join(dir, strconv.Itoa(i)+".txt.gz"))
			}
			for b.Loop() {
				if status := cli.Run(b.Context(), []string{"code", "compare", "--json", original, dir},
					cli.Env{Stdout: io.Discard, Stderr: io.Discard}); status != 1 {
					b.Fatalf("status %d", status)
				}
			}
		})
	}
}
