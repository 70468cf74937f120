package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/views/words"
)

func TestSplitAndJoin(t *testing.T) {
	want := []string{`C:\Program Files\jdk\bin\java`, "-cp", `a\b;lib\*`, "-Dx=it's $HOME", "", ">"}
	for _, line := range []string{`"C:\Program Files\jdk\bin\java" -cp a\b;lib\* \` + "\n" + ` -Dx="it's $HOME" '' '>'`, words.CommandLine(want)} {
		if got, err := Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", line, got, err)
		}
	}
	for _, line := range []string{`java "Main`, "java Main | tee", "java Main 2>&1"} {
		if _, err := Split(line); err == nil {
			t.Errorf("%s was accepted", line)
		}
	}
}

func TestParseVersion(t *testing.T) {
	for output, want := range map[string]JVM{
		"java version \"1.8.0_402\"\nJava HotSpot(TM) 64-Bit Server VM (build 25.402-b06, mixed mode)":        {Feature: 8},
		"openjdk version \"27-internal\"\nOpenJDK 64-Bit Server VM (fastdebug build 27-internal, mixed mode)": {Feature: 27, Debug: true},
		"openjdk version \"17.0.9\"\nEclipse OpenJ9 VM (build openj9-0.41.0)":                                 {},
	} {
		if got, err := parseVersion("", output); got != want || (err != nil) != (want == JVM{}) {
			t.Errorf("%s: %+v, %v", output, got, err)
		}
	}
}

func TestHotSpotPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		"Map::get": "*Map::get*", "get": "*get*::* *::*get*", "java/util/": "*java.util.*::*", "a.b.*::*": "*a.b.*::*",
		"::<init>": "*::<init>", "*": "*::*", "T::*et": "*T::*et*", "a*b::c": "", "T::m,x": "",
		"my-app.core/valid?": "*my_app.core$valid_QMARK_*::*", "app.core/run::invoke": "*app.core$run::invoke* *app.core.run::invoke*",
	} {
		if got, _ := hotSpotPatterns(pattern); strings.Join(got, " ") != want {
			t.Errorf("%s: %q, want %s", pattern, got, want)
		}
	}
}

func TestOwnCodeOfClojure(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "job.clj"), []byte(";; daily\n(ns ^{:doc \"a } b\"} night-jobs.sum)"), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"-m my-app.core 7": "my_app.*::*", "-i a.clj --report stderr --main tool": "tool*::*", "job.clj -m x": "night_jobs.*::*", "-e (run)": "user$*::*",
	} {
		if got := parseLaunch(strings.Fields("-cp src clojure.main "+args), dir).ownCode(); got != want {
			t.Errorf("%s: %s, want %s", args, got, want)
		}
	}
}

func TestPlansSuitTheJVM(t *testing.T) {
	for _, c := range []struct {
		jvm         JVM
		preset      Preset
		arg         string
		want, avoid string
	}{
		{JVM{Feature: 21}, AOT, "-ea", "-Xlog:cds+resolve", "oops"},
		{JVM{Feature: 24}, AOT, "-ea", "cds+map+oops", "-Xlog:aot"},
		{JVM{Feature: 26}, AOT, "-ea", "training.log", "-Xlog:cds"},
		{JVM{Feature: 11}, AOT, "-ea", "needs JDK 17", "-XX"},
		{JVM{Feature: 25}, AOT, "-XX:AOTCache=a.aot", "would undo", "AOTMode"},
		{JVM{Feature: 25}, JIT, "-XX:LogFile=a.log", "would undo", "LogCompilation"},
		{JVM{Feature: 25}, Graphs, "-ea", "only a debug JVM", "-XX"},
		{JVM{Feature: 25, Debug: true}, Graphs, "-ea", "IGVPrintLevel,app.*::*,3", "print,"},
		{JVM{Feature: 11}, Graphs, "-XX:+UseJVMCICompiler", "-Dgraal.PrintGraphFile=true", "PrintIdeal"},
		{JVM{Feature: 17, GraalVM: true, Graal: true}, Graphs, "-ea", "-Dgraal.MethodFilter=app.*.*", "PrintGraphFile"},
		{JVM{Feature: 25, GraalVM: true, Graal: true}, Graphs, "-ea", "-Djdk.graal.PrintGraph=File", "-Dgraal."},
		{JVM{Feature: 25, GraalVM: true, Graal: true}, Graphs, "-Djdk.graal.PrintGraph=Network", "would undo", "-XX"},
		{JVM{Feature: 21, GraalVM: true, Graal: true}, JIT, "-ea", "-Dgraal.TraceInlining=true", "Dump"},
		{JVM{Feature: 21, GraalVM: true, Graal: true}, JIT, "-XX:-UseJVMCICompiler", "LogCompilation", "graal."},
		{JVM{Feature: 25}, "gc", "-ea", `no preset "gc"`, "-XX"},
	} {
		var got string
		if plan, err := NewPlan(c.jvm, []string{c.arg, "app.Main"}, Options{Presets: []Preset{c.preset}, WorkDir: t.TempDir()}); err != nil {
			got = err.Error()
		} else {
			for _, step := range plan.Steps() {
				got += words.CommandLine(step.Command)
			}
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, c.avoid) {
			t.Errorf("%v, %s: %s", c.jvm, c.preset, got)
		}
	}
}

func TestNoRecordingWritesOverAnother(t *testing.T) {
	opts, taken := Options{Presets: []Preset{JIT}, Dir: filepath.Join(t.TempDir(), "logs")}, map[string]bool{}
	for range 3 {
		plan, err := NewPlan(JVM{Feature: 25}, []string{"Main"}, opts)
		if err != nil || taken[plan.Dir] || claimFolder(plan.Dir, nil) != nil || claimFolder(plan.Dir, nil) == nil {
			t.Fatalf("%+v, %v after %v", plan, err, taken)
		}
		taken[plan.Dir] = true
	}
	if !taken[opts.Dir] {
		t.Errorf("the new folder itself was not used: %v", taken)
	}
}

func TestPathsAreThoseOfTheCommand(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.jar", "Main.java", "Other.java"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := parseLaunch([]string{"--add-opens", "x/y=z", "-cp", "*", "Main.java", "-cp", "Other.java"}, dir).code()
	if want := []string{filepath.Join(dir, "a.jar"), filepath.Join(dir, "Main.java")}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestProbeExplainsWhatItCannotRun(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for name, want := range map[string]string{"java": "not on the PATH", "no/bin/java": "there is no", "./gradlew": ErrNotJava.Error()} {
		if _, err := Probe(t.Context(), name, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
