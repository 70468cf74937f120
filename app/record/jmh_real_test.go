package record

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/views/words"
)

// testJMH needs the class path of JMH and its annotation processor in HOTLENS_JMH.
func (g guest) testJMH(t *testing.T) {
	jmh := os.Getenv("HOTLENS_JMH")
	if jmh == "" {
		t.Skip("HOTLENS_JMH is not set")
	}
	classes := filepath.Join(g.dir, "benchmarks")
	javac := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(g.jvm.Path), "javac"), "-cp", jmh, "-d", classes,
		"-processor", "org.openjdk.jmh.generators.BenchmarkProcessor", "testdata/Sums.java")
	if output, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	java := "-Djmh.ignoreLock=true -Dpassword=" + secret + " -cp " + classes + string(filepath.ListSeparator) + jmh
	check := func(o outcome, want ...string) {
		t.Helper()
		var got []string
		for _, run := range o.runs {
			got = append(got, words.NamesAmong(o.runs).Run(run))
			if level, _ := run.VM.Flag("MaxInlineLevel"); level != "11" {
				t.Errorf("%s has MaxInlineLevel=%s", got[len(got)-1], level)
			}
		}
		if !slices.Equal(got, want) || !strings.Contains(o.stdout, "# Blackhole mode: compiler") {
			t.Fatalf("%q, want %q: %+v", got, want, o)
		}
	}
	opts := Options{Presets: []Preset{JIT, Code}, Flags: []string{"-XX:MaxInlineLevel=11"}}
	o := g.record(t, opts, java+" "+jmhMain, nil)
	check(o, "Sums.appended (size = 8), fork 1", "Sums.appended (size = 64), fork 1", "Sums.broken, fork 1", "Sums.replaced, fork 1")
	if !slices.Equal(o.Failed, []analysis.Benchmark{o.runs[2].Fork.Benchmark}) || len(o.Scores) != 3 || o.Scores[1].Benchmark != o.runs[1].Fork.Benchmark {
		t.Errorf("failed %+v, scores %+v", o.Failed, o.Scores)
	}
	if o.runs[3].Counts().Listings == 0 {
		t.Error("no code is listed")
	}

	opts.Presets = []Preset{Profile}
	o = g.record(t, opts, java+" demo.Sums appended|replaced", nil)
	check(o, "Sums.appended (size = 8), fork 1", "Sums.replaced, fork 1")
	profile, err := os.ReadFile(filepath.Join(o.dir, "1-Sums.appended-size-8.jfr"))
	if err != nil || bytes.Contains(profile, []byte(secret)) || len(o.Notices) > 0 || len(o.Scores) != 2 {
		t.Errorf("the profile is missing or holds the secret, or: %v, %+v", err, o.Result)
	}
}
