package jfr_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/internal/read/jfr"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// bytesOf returns the unpacked bytes of a file in testdata/jfr.
func bytesOf(tb testing.TB, name string) []byte {
	tb.Helper()
	file := fixture.Open(tb, fixture.Path("jfr/"+name+".gz"))
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func loadInputs(tb testing.TB, inputs []analysis.Input) *analysis.Workspace {
	tb.Helper()
	w, err := analysis.Load(tb.Context(), inputs, analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	if strings.Contains(said(w), "is a bug") {
		tb.Fatal(said(w))
	}
	return w
}

// opened loads each of some contents as a file of its own.
func opened(tb testing.TB, files ...[]byte) *analysis.Workspace {
	tb.Helper()
	var inputs []analysis.Input
	for i, data := range files {
		inputs = append(inputs, analysis.Input{Path: fmt.Sprint("file", i), Reader: bytes.NewReader(data)})
	}
	return loadInputs(tb, inputs)
}

func said(w *analysis.Workspace) (all string) {
	for _, file := range w.Files {
		for _, n := range file.Notices {
			all += fmt.Sprintf("%s: %s\n", n.Severity, n.Text)
		}
	}
	return all
}

// oracle returns the rows of a table that testdata/jfr/Oracle.java wrote with the JDK's parser.
func oracle(t *testing.T, recording, table string) map[string]string {
	t.Helper()
	dir, name := filepath.Split(recording)
	name, _, _ = strings.Cut(name, "jfr")
	text, err := os.ReadFile(dir + strings.TrimPrefix(name, "profile.") + table)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]string{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		rows[key] = value
	}
	return rows
}

var hiddenSuffix = regexp.MustCompile(`(?:[+./](0x[0-9a-f]+)(?:\.\d+)?|\.(\d+))::`)

func wantMethods(t *testing.T, run *analysis.Run, recording string) {
	t.Helper()
	got, want := map[string]string{}, map[string]string{}
	for _, m := range run.Profile.Select(profile.Scope{}).Methods() {
		got[m.Method.String()+m.Method.Descriptor] = fmt.Sprintf("%d\t%d", m.Self, m.Total)
	}
	for name, value := range oracle(t, recording, "self.tsv") {
		if name, native := strings.CutSuffix(name, "()L;"); native {
			want[name] = value
		} else {
			want[hiddenSuffix.ReplaceAllString(name, "/$1$2::")] = value
		}
	}
	wantSame(t, got, want)
}

func wantSame(t *testing.T, got, want map[string]string) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for key := range all {
		if got[key] != want[key] {
			t.Errorf("%s: %q, want %q", key, got[key], want[key])
		}
	}
}

// eachRecording runs a test on the recordings in testdata and on those of the corpus.
func eachRecording(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	each := func(t *testing.T, pattern string) {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatal("nothing matches", pattern)
		}
		for _, path := range paths {
			t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) { test(t, path) })
		}
	}
	t.Run("testdata", func(t *testing.T) { each(t, fixture.Path("jfr/*/"+pattern)) })
	t.Run("corpus", func(t *testing.T) { each(t, fixture.Corpus(t, "../recordings/jfr/*/"+pattern)) })
}

func TestCountsAndMethodsAreTheJDKs(t *testing.T) {
	eachRecording(t, "*counts.tsv", func(t *testing.T, table string) {
		dir, name := filepath.Split(strings.TrimSuffix(table, "counts.tsv"))
		paths, _ := filepath.Glob(dir + cmp.Or(name, "profile.") + "jfr*")
		path := paths[0]
		counts := jfr.Counts(t.Context(), fixture.Open(t, path))
		if len(counts) != 1 {
			t.Fatalf("%d JVMs", len(counts))
		}
		got, want := map[string]string{}, oracle(t, path, "counts.tsv")
		for name, n := range counts[0] {
			got[name] = fmt.Sprint(n)
		}
		wantSame(t, got, want)

		w := loadInputs(t, analysis.Paths(path))
		if got := fmt.Sprint(w.Counts().Samples); got != want["jdk.ExecutionSample"] {
			t.Errorf("%s samples, want %s", got, want["jdk.ExecutionSample"])
		}
		wantMethods(t, w.Runs[0], path)
		if strings.Contains(said(w), "warning") != strings.Contains(path, "killed") {
			t.Error(said(w))
		}
		wantDebug := profile.Everywhere
		if strings.Contains(path, "default") || strings.Contains(path, "attached") || strings.Contains(path, "full") {
			wantDebug = profile.AtSafepoints
		}
		if got := w.Runs[0].Profile.DebugInfo; got != wantDebug {
			t.Errorf("debug info %d, want %d", got, wantDebug)
		}
	})
}

func TestRecordingAndLogAreOneRunWithOneStart(t *testing.T) {
	eachRecording(t, "*jit.log.gz", func(t *testing.T, log string) {
		dir, name := filepath.Split(strings.TrimSuffix(log, "jit.log.gz"))
		paths, _ := filepath.Glob(dir + cmp.Or(name, "profile.") + "jfr*")
		both, alone := loadInputs(t, analysis.Paths(paths[0], log)), loadInputs(t, analysis.Paths(paths[0]))
		if len(both.Runs) != 1 || strings.Contains(said(both), "Taken to be") {
			t.Fatalf("%d runs: %s", len(both.Runs), said(both))
		}
		if apart := alone.Runs[0].Profile.Start.Sub(both.Runs[0].VM.Start); apart.Abs() > 2*time.Millisecond {
			t.Errorf("the recording's start is %v after the log's", apart)
		}
		wantMethods(t, both.Runs[0], paths[0])
	})
}
