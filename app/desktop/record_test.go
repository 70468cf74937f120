package desktop

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/app/record"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/words"
)

func TestTheRecordDialogRunsAProgramAndOpensItsLogs(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	s := newTestShell(t)
	s.showRecord()
	r := s.recorder
	r.logDir.SetText(t.TempDir())
	r.command.SetText("mvn test")
	s.settle()
	viewtest.Says(t, r.commands.Text()+r.recipes.Text(), "only be added to java", "-DargLine=")

	source := fixture.Write(t, "Hello.java", `class Hello { public static void main(String[] a) { System.out.println("hi" + 42); } }`)
	r.command.SetText(words.CommandLine([]string{"java", source}))
	s.settle()
	viewtest.Says(t, r.commands.Text(), "print,*Hello*::*")
	test.Tap(r.start)
	s.settle()
	viewtest.Says(t, r.output.Text()+r.state.Text(), "hi42", "exit status 0")
	if s.run.Counts().Compilations == 0 || s.window.Canvas().Overlays().Top() != nil || newRecorder(s.shell).command.Text != r.command.Text {
		t.Errorf("%+v; the dialog should be closed, and its command remembered", s.run.Counts())
	}
}

func TestTheRecordDialogComesBackWithOneFocusRing(t *testing.T) {
	s := newTestShell(t)
	t.Setenv("PATH", "") // the dialog would ask java for its version
	s.showRecord()
	s.settle()
	check := s.recorder.follow
	parts := func() int { return len(test.WidgetRenderer(check).Objects()) }
	plain := parts()
	s.window.Canvas().Focus(check)
	ringed := parts()
	s.closeModal()
	s.showRecord()
	if s.settle(); ringed == plain || parts() != plain {
		t.Errorf("the check box has %d parts; it had %d, and %d with the keyboard", parts(), plain, ringed)
	}
}

func TestOnlyTheEndOfTheOutputIsKept(t *testing.T) {
	tail := outputTail{changed: func() {}}
	_, _ = tail.Write([]byte(strings.Repeat("line\n", 100_000) + "last\n"))
	if lines := tail.lines(); len(lines) != tailLines+1 || lines[tailLines] != "last" || len(tail.text) > tailBytes {
		t.Errorf("%d lines of %d bytes", len(lines), len(tail.text))
	}
}

func TestTheRecordDialogAttachesAndOpensTheProfile(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("there is no JDK")
	}
	source := fixture.Write(t, "Spin.java", `class Spin { public static void main(String[] a) {
		System.out.println(); for (int i = 0; ; i++) System.setProperty("n", Integer.toString(i)); } }`)
	jvm := exec.CommandContext(t.Context(), "java", source)
	output, err := jvm.StdoutPipe()
	if err != nil || jvm.Start() != nil {
		t.Fatal("the program did not start:", err)
	}
	t.Cleanup(func() { _ = jvm.Wait() })
	_, _ = output.Read(make([]byte, 1))

	s := newTestShell(t)
	s.showRecord()
	s.recorder.mode.Press(attachMode)
	s.settle()
	a := s.recorder.attacher
	if _, ok := a.jvms.Select(func(r record.Running) bool { return r.PID == jvm.Process.Pid }); !ok {
		t.Fatal("the JVM is not listed")
	}
	a.describe()
	viewtest.Says(t, a.notes.Text(), "compiled earlier")
	a.logDir.SetText(t.TempDir())
	a.seconds.SetText("1")
	test.Tap(a.start)
	s.settle()
	if s.run == nil || s.run.Profile == nil || s.run.VM.PID != jvm.Process.Pid || s.hasOverlay() {
		t.Errorf("the profile is not on show: %s %s", a.state.Text(), a.notes.Text())
	}
}

func TestOnlyAnUnusedRecordDialogGainsTheProfile(t *testing.T) {
	for form, want := range map[string]bool{`"workDir":null`: true, `"command":"java Main","workDir":""`: false} {
		path := fixture.Write(t, "window.json", `{"record":{`+form+`,"presets":["jit","code"]}}`)
		if got := loadPreferences(path).Record.Presets; slices.Contains(got, record.Profile) != want {
			t.Errorf("%s: %v", form, got)
		}
	}
}
