package cli_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/testdata/planted"
)

func logOf(t *testing.T, program planted.Program, flags ...string) string {
	t.Helper()
	dir, err := program.Exec(t, slices.Concat(planted.Logged, []string{"-Xbatch"}, flags))
	if err != nil {
		t.Fatal(err)
	}
	return dir + "/jit.log"
}

func TestInlineListsEliminations(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Scratch")
		log := logOf(t, program)
		wantOutput(t, run(t, "", "inline", log, "--method", "Scratch::sum"), 0,
			"eliminated: allocation of Scratch$Pair in Scratch::sum @0", "eliminated: lock (NonEscObj) in Scratch::sum @15")
		wantOutput(t, run(t, "", "inline", log, "--method", "Scratch::sum", "--json"), 0,
			`{"kind":"allocation","class":"Scratch$Pair","method":"Scratch::sum","descriptor":"(I)I","bci":0}`,
			`{"kind":"lock","class":null,"method":"Scratch::sum","descriptor":"(I)I","bci":15}`)

		log = logOf(t, program, "-XX:EscapeAnalysisTimeout=0")
		wantOutput(t, run(t, "", "inline", log, "--method", "Scratch::sum"), 0, "escape analysis gave up: reached time limit")
		wantOutput(t, run(t, "", "inline", log, "--method", "Scratch::sum", "--json"), 0, `"eliminated":[],"escapeBailout":"reached time limit"`)
	})
}

func TestInlineShowsTheCodeThatWasTooBig(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		log := logOf(t, jdk.Compile(t, "BigCode"))
		own := run(t, "", "inline", log, "--method", "Inner::mix", "--json")
		size := regexp.MustCompile(`"compiler":"C2"[^{]*"codeSize":(\d+)`).FindStringSubmatch(own.stdout)
		if size == nil {
			t.Fatalf("mix has no C2 code: %s", own.stdout)
		}
		wantOutput(t, run(t, "", "inline", log, "--method", "BigCode::once"), 0,
			"already compiled into a big method ["+size[1]+" B of machine code, limit 2500]")
	})
}
