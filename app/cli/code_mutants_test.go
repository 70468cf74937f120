package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestMutantsAreJudgedByTheirClassFiles(t *testing.T) {
	dir := fixture.MutantsWithClasses(t)
	original, selfadd := filepath.Join(dir, "original", "listing.txt.gz"), filepath.Join(dir, "selfadd")
	wantOutput(t, run(t, "", "code", "compare", original, dir), 1, "Subject::twice(I)I", "Subject::rare(I)I", "1 same, 1 inconclusive, 1 different")
	wantJSON(t, run(t, "", "code", "compare", "--json", original, selfadd), `{"results": [{"method": "Subject::twice", "verdict": "same"}],
		"mutants": [{"run": 1, "verdict": "same", "changed": [{"method": "Subject::twice", "descriptor": "(I)I"}]}]}`)
	wantOutput(t, run(t, "", "code", "compare", original, selfadd, "--method", "*"), 3, "Subject::plus")

	wantOutput(t, run(t, "", "code", "compare", filepath.Dir(original), dir), 1, "1 same, 1 inconclusive, 1 different")

	listing := func(name string) string { return fixture.Path("code/mutants/" + name + ".txt.gz") }
	jar := func(name string) string { return fixture.Path("code/mutant-classes/" + name + ".jar") }
	wantOutput(t, run(t, "", "code", "compare", listing("original"), jar("original"), listing("selfadd"), jar("selfadd")), 0, "1 same, 0 inconclusive")
	if got := run(t, "", "code", "compare", listing("original"), listing("selfadd"), jar("original"), jar("selfadd")); !strings.Contains(got.stderr, "name them after each listing") {
		t.Errorf("class files in another order: %+v", got)
	}

	// What PIT exports beside a mutant is no mutant that printed nothing.
	for name, text := range map[string]string{"details.txt": "MutationDetails [id=1]\n", "Subject.txt": "// class version 61.0 (61)\n"} {
		if err := os.WriteFile(filepath.Join(selfadd, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	wantOutput(t, run(t, "", "code", "compare", original, selfadd), 0, "1 same, 0 inconclusive")
}
