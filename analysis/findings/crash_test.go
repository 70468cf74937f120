package findings_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestCompilerCrashProof(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		fatal := []string{"-XX:+AbortVMOnCompilationFailure", "-XX:CompileCommand=MaxNodeLimit,Knot::knot,1000"}
		if jdk.Feature >= 22 {
			fatal = []string{"-XX:CompileCommand=MemLimit,Knot::knot,1m~crash"}
		}
		program := jdk.Compile(t, "Knot")
		flags := slices.Concat(planted.Logged, []string{"-Xbatch", "-XX:-CreateCoredumpOnCrash", "-XX:-DumpReplayDataOnError"}, fatal)
		dir, err := program.Exec(t, flags)
		if err == nil {
			t.Fatal("the JVM did not crash")
		}
		found := findings.Find(planted.Load(t, dir))
		if len(found) == 0 || found[0].Kind != findings.JVMCrash || !strings.HasSuffix(found[0].Title, " of Knot::knot") {
			t.Fatalf("findings = %q", titles(t, found))
		}
		if after := findings.Find(program.Run(t, slices.Concat(flags, found[0].Try))); len(after) > 0 {
			t.Errorf("with %q there is still %q", found[0].Try, titles(t, after))
		}
	})
}
