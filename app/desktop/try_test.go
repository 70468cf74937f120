package desktop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/panes/overview"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

// offerTry opens a recording with a finding, whose note names a command, and presses Try it.
func offerTry(t *testing.T, command string) testShell {
	t.Helper()
	dir := filepath.Join(fixture.Experiment(t), "before", "before-1")
	if err := os.WriteFile(filepath.Join(dir, ".hotlens", "run.json"), []byte(`{"version": 1, "command": `+command+`}`), 0o600); err != nil {
		t.Fatal(err)
	}
	s := newTestShell(t)
	s.prefs.Record.LogDir = new(t.TempDir())
	s.openPaths([]string{dir})
	s.settle()
	s.current.Pane.(*overview.Pane).Inspector.Follow("Try it")
	s.settle()
	return s
}

func TestTryItRunsNothingBeforeTheClick(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for java is a shell script")
	}
	dir := t.TempDir()
	java, mark := filepath.Join(dir, "java"), filepath.Join(dir, "ran")
	script := "#!/bin/sh\necho \"$@\" >> " + words.CommandLine([]string{mark}) + "\necho 'openjdk version \"17.0.1\"\nOpenJDK 64-Bit Server VM'\n"
	if err := os.WriteFile(java, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	s := offerTry(t, fmt.Sprintf(`[%q, "Main"]`, java))
	s.trial.command.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	s.settle()
	viewtest.Says(t, s.trial.sheet.Text(), java+" -XX:+Unlock", fixture.TriedFlag+" Main", "read it before you run it")
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("the recording's java was run without a click")
	}
	// The log is from JDK 25, so the commands on show are not those for this java.
	test.Tap(s.trial.start)
	s.settle()
	viewtest.Says(t, s.trial.sheet.Text(), "Not run yet", "JDK 17")
	if ran, _ := os.ReadFile(mark); string(ran) != "-XshowSettings:properties -version\n" {
		t.Errorf("java was run with %q", ran)
	}
}

func TestTryItOffersNoCommandThatItCannotShow(t *testing.T) {
	if _, err := exec.LookPath("java"); err != nil {
		t.Skip("there is no java")
	}
	for _, hidden := range []string{`\u202e`, `\n`} {
		s := offerTry(t, `["java", "-Da=`+hidden+`", "Main"]`)
		if viewtest.Says(t, s.trial.sheet.Text(), "can't be shown"); s.trial.plan != nil {
			t.Errorf("a command with %s can be run", hidden)
		}
	}
}

func TestTryItEndsInCompareOrInAReason(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	s := offerTry(t, `["java", "Missing"]`)
	run := func() {
		for range 2 { // once more if the JDK isn't the log's
			if s.trial.stop == nil && s.hasOverlay() {
				test.Tap(s.trial.start)
				s.settle()
			}
		}
	}
	run()
	viewtest.Says(t, s.trial.sheet.Text(), "Run 1 of 10, without the flags, failed", "main class Missing")

	s.trial.command.SetText("java -m jdk.compiler/com.sun.tools.javac.Main --version")
	s.trial.runs.SetText("1")
	run()
	if s.current.name != report.CompareView || s.hasOverlay() || len(s.workspace.Runs) != 3 {
		t.Fatalf("in %s with %d runs: %s", s.current.name, len(s.workspace.Runs), s.trial.sheet.Text())
	}
	viewtest.Says(t, s.current.Scene().Title, fixture.TriedFlag)
}
