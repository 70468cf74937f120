package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

func TestACommandIsPiecedTogetherFromALog(t *testing.T) {
	logged := []string{"-XX:+LogCompilation", "-XX:LogFile=a b.log", "-Xlog:gc", "-Xmx1g", "-XX:+PrintInlining"}
	for want, vm := range map[string]jvm.VM{
		"java|-Xmx1g|-cp|a b|Main|x":                   {Args: logged, ClassPath: "a b", Command: "Main x"},
		"java|-jar|my app.jar|x":                       {ClassPath: "my app.jar", Command: "my app.jar x"},
		"java|-jar|app.jar":                            {Command: "app.jar", Home: "/no/such/jdk"},
		"java|-m|jdk.compiler/com.sun.Main|A.java":     {Args: []string{"-Djdk.module.main=jdk.compiler"}, Command: "jdk.compiler/com.sun.Main A.java"},
		"java|A.java|x":                                {Command: "jdk.compiler/com.sun.tools.javac.launcher.Main A.java x"},
		"java|-cp|benchmarks.jar|org.openjdk.jmh.Main": {Args: logged, ClassPath: "benchmarks.jar", Command: "org.openjdk.jmh.runner.ForkedMain 127.0.0.1 1"},
		"java|-Xss1m|Main":                             {Args: []string{"@more", "-Xss1m"}, Command: "Main"},
	} {
		if got := RerunOf(&analysis.Run{VM: vm}); strings.Join(got.Command, "|") != want || got.Noted {
			t.Errorf("%+v, want %s", got, want)
		}
	}
	for _, vm := range []jvm.VM{{Command: "-XX:OnError=x Main"}, {Command: "@more"}, {ClassPath: "@more", Command: "Main"}} {
		if got := RerunOf(&analysis.Run{VM: vm}); got.Command != nil {
			t.Errorf("a name became options in %q", got.Command)
		}
	}
	got := RerunOf(planted.Load(t, fixture.Path("repeats/after/1.log.gz"))).Command
	if want := "-XX:+UnlockDiagnosticVMOptions " + fixture.TriedFlag + " -cp classes TwoLimits"; strings.Join(got[1:], " ") != want {
		t.Errorf("%q, want %s", got, want)
	}
}

func TestARecordingsCommandHasTheFlagsThatWereTried(t *testing.T) {
	got := RerunOf(planted.Load(t, fixture.Experiment(t)+"/after/after-1"))
	if want := "java -cp classes " + fixture.TriedFlag + " TwoLimits"; strings.Join(got.Command, " ") != want || !got.Noted {
		t.Errorf("%+v, want %s", got, want)
	}
}

func TestJoinedWordsSplitIntoTheSame(t *testing.T) {
	want := []string{"java", `-Da=" -Xint "`, "O'Brien", `C:\my dir\`, `C:\dir\`, "", "|", "2>x", "a\\\n-Xint", "a\\\r\n", "a\u00a0b", "A$B::*", "'\"'"}
	if got, err := Split(Join(want)); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s gives %q, %v", Join(want), got, err)
	}
}

func TestArgumentFilesAreWrittenOut(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "args"), []byte("-Xmx1g -cp 'a b' Main x"), 0o600); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{"-ea @args @y": "java -ea -Xmx1g -cp 'a b' Main x @y", "-jar -ea app.jar @args": "", "-m a/a.B": ""} {
		p, err := NewPlan(JVM{Path: "java", Feature: 17}, strings.Fields(given), Options{Presets: []Preset{JIT}, WorkDir: dir})
		if err != nil {
			t.Fatal(err)
		}
		if got := Join(p.WrittenOut()); got != want {
			t.Errorf("%s is written out as %q", given, got)
		}
	}
}
