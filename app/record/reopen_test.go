package record_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestReopeningAddsWhatIsLeftOfTheClassPath(t *testing.T) {
	experiment, code := fixture.Experiment(t), t.TempDir()
	run := filepath.Join(experiment, "before", "before-1")
	file := func(name string, age time.Duration) string {
		path := filepath.Join(code, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
		return path
	}
	jar := file("app.jar", time.Hour)
	file("Old.class", time.Hour)
	rebuilt := filepath.Dir(fixture.Write(t, "New.class", ""))
	if err := os.Chtimes(filepath.Join(rebuilt, "New.class"), time.Time{}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	err := recording.ClassPath.WriteLines(run, jar, rebuilt, file("rebuilt.jar", -time.Hour), file("notes.txt", time.Hour), filepath.Join(code, "gone.jar"), ".", code)
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{run, experiment} {
		want := []analysis.Input{{Path: dir}, {Path: jar, ClassesOnly: true}, {Path: code, ClassesOnly: true}}
		if got := record.WithCode(t.Context(), analysis.Paths(dir)); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAnExperimentsOutputIsNotOpened(t *testing.T) {
	for dir, isExperiment := range map[string]bool{fixture.Experiment(t): true, t.TempDir(): false} {
		output := filepath.Join(dir, "output", "before-1.txt")
		line := "     42    1       3       java.lang.String::hashCode (60 bytes)\n"
		if err := errors.Join(os.Mkdir(filepath.Dir(output), 0o700), os.WriteFile(output, []byte(line), 0o600), os.WriteFile(output+".txt", []byte("hello\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
		ws, err := analysis.Load(t.Context(), analysis.Paths(dir), analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if opened := slices.ContainsFunc(ws.Files, func(f *analysis.File) bool { return f.Path == output || f.Path == dir }); opened == isExperiment {
			t.Errorf("an experiment: %v; its output is read or has a notice: %v", isExperiment, opened)
		}
		_ = ws.Close()
	}
}
