package findings_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func wantVerdict(t *testing.T, run *analysis.Run, verdict findings.Verdict, unchecked string) {
	t.Helper()
	got := findings.Check(run, findings.Options{})
	if got.Verdict != verdict || !strings.Contains(got.Unchecked, unchecked) || unchecked == "" && got.Unchecked != "" {
		t.Errorf("got %s with %q, want %s with %q; findings: %q", got.Verdict, got.Unchecked, verdict, unchecked, titles(t, got.Findings))
	}
}

func TestOnlyAWholeRunIsClear(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Ending")
		run := func(ending string, flags ...string) *analysis.Run {
			dir, _ := program.Exec(t, slices.Concat(planted.Logged, []string{"-Xbatch", "-XX:-CreateCoredumpOnCrash"}, flags), ending)
			return planted.Load(t, filepath.Join(dir, "jit.log"))
		}
		wantVerdict(t, run("clean"), findings.Clear, "")
		withLoads := slices.Concat(planted.Logged, []string{"-Xbatch", "-Xlog:class+load:file=load.log:uptime,pid,tags"})
		joined := program.Run(t, withLoads, "clean")
		wantVerdict(t, joined, findings.Clear, "")
		if len(joined.JIT.Loads) == 0 {
			t.Error("the class loads were not joined by their pid")
		}
		wantVerdict(t, run("at-once"), findings.Unknown, "optimized")
		wantVerdict(t, run("crash"), findings.Unknown, "a crash")
		wantVerdict(t, run("clean", "-XX:TieredStopAtLevel=1"), findings.Unknown, "C2 turned on")
		wantVerdict(t, run("clean", "-XX:SharedArchiveFile="+fixture.Write(t, "bad.jsa", "no archive")), findings.Unknown, "cache")
	})
}

func TestADamagedLogIsNotClear(t *testing.T) {
	whole, err := os.ReadFile(fixture.Path("cases/lambda-jdk25.log"))
	if err != nil {
		t.Fatal(err)
	}
	log, lines := string(whole), strings.SplitAfter(string(whole), "\n")
	wantVerdict(t, load(t, text(log)), findings.Clear, "")
	for name, damaged := range map[string]string{
		"cut":            log[:len(log)/2],
		"zeroed":         log[:9000] + strings.Repeat("\x00", 4096) + log[13096:],
		"without events": strings.Join(slices.Concat(lines[:70], lines[100:]), ""),
		"without tasks":  strings.Join(slices.Concat(lines[:200], lines[280:]), ""),
	} {
		if got := findings.Check(load(t, text(damaged)), findings.Options{}); got.Verdict != findings.Unknown {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOptions(t *testing.T) {
	// Kiln::m0 to m6 each lose their code four times, 100 ms apart, and then so does a method of the JDK.
	var methods []string
	for _, name := range []string{"m0", "m1", "m2", "m3", "m4", "m5", "m6", "jdk"} {
		methods = append(methods, name, name, name, name)
	}
	run := load(t, text(strings.ReplaceAll(deopts("", methods...), "kiln.Kiln::jdk", "java.util.HashMap::get")))
	const ms = time.Millisecond
	for _, c := range []struct {
		opts findings.Options
		want string
	}{
		{findings.Options{}, "m0 m1 m2 m3 more"},
		{findings.Options{All: true}, "m0 m1 m2 m3 m4 m5 m6 get"},
		{findings.Options{All: true, Own: true}, "m0 m1 m2 m3 m4 m5 m6"},
		{findings.Options{From: 500 * ms, To: 1500 * ms}, "m1 m2"},
		{findings.Options{From: 2900 * ms}, "get"},
		{findings.Options{From: 2900 * ms, Own: true}, ""},
	} {
		result := findings.Check(run, c.opts)
		var names []string
		for _, f := range result.Findings {
			if f.Method == nil {
				names = append(names, "more")
			} else {
				names = append(names, f.Method.Name)
			}
		}
		if got := strings.Join(names, " "); got != c.want || result.Verdict != findings.Problems {
			t.Errorf("%+v: got %s and %q, want %q", c.opts, result.Verdict, got, c.want)
		}
	}
}
