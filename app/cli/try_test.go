package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/planted"
)

func TestTry(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		t.Parallel()
		program := jdk.Compile(t, "TwoLimits")
		try := func(runs, flag string, args ...string) (result, string) {
			dir := t.TempDir()
			return run(t, "", slices.Concat([]string{"try", "--json", "--dir", dir, "--runs", runs, "--flag", flag, "--",
				filepath.Join(jdk.Bin, "java"), "-Xbatch", "-cp", program.Classes}, args)...), dir
		}
		r, dir := try("2", "-XX:CompileCommand=inline,TwoLimits::scan", program.Name)
		var got struct {
			Verdict, Time  string
			Low            *float64
			Before, After  []float64
			Fixed, Changes []struct{ Kind, Callee string }
		}
		if err := json.Unmarshal([]byte(r.stdout), &got); err != nil || r.status != 0 {
			t.Fatalf("%v: %+v", err, r)
		}
		inlined := struct{ Kind, Callee string }{"newly-inlined", "TwoLimits::scan"}
		if got.Verdict != "unclear" || got.Low != nil || got.Time != "process" || len(got.Before) != 2 || len(got.After) != 2 ||
			len(got.Fixed) != 1 || got.Fixed[0].Callee != inlined.Callee || !slices.Contains(got.Changes, inlined) {
			t.Errorf("%+v", got)
		}
		for name, hasFlag := range map[string]bool{"before-1.txt": false, "after-1.txt": true, "before-2.txt": false, "after-2.txt": true} {
			if output, _ := os.ReadFile(filepath.Join(dir, "output", name)); len(output) == 0 || strings.Contains(string(output), "inline") != hasFlag {
				t.Errorf("%s holds %q", name, output)
			}
		}

		for _, c := range []struct{ flag, main, turn, reason string }{
			{"-XX:+NoSuchFlag", program.Name, "run 2 of 10, with the flags, failed", "Unrecognized VM option 'NoSuchFlag'"},
			{"-XX:CompileCommand=inline,a b c", program.Name, "run 2 of 10, with the flags, failed", "CompileCommand"},
			{"-Xmx1g", "Missing", "run 1 of 10, without the flags, failed: exit status 1", "main class Missing"},
			{"TwoLimits", program.Name, "", "not a JVM flag"},
			{"@flags", program.Name, "", "not a JVM flag"},
			{"-version", program.Name, "", "no time to compare"},
		} {
			r, _ := try("5", c.flag, c.main)
			if _, told, _ := strings.Cut(r.stderr, c.turn); r.status != 2 || r.stdout != "" || !strings.Contains(told, c.reason) || strings.Contains(r.stderr, "run 3 of") {
				t.Errorf("%s: %+v", c.flag, r)
			}
		}
	})
}
