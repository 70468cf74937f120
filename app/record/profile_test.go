package record

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
)

// secret is in the environment of every JVM that the tests start.
const secret = "open-sesame"

func TestMain(m *testing.M) {
	_ = os.Setenv("HOTLENS_TEST_PASSWORD", secret)
	os.Exit(m.Run())
}

// wantPrivateProfile checks that a folder's one recording tells its JVM, and doesn't hold the secret.
func wantPrivateProfile(t *testing.T, dir string) *analysis.Run {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".jfr" })
	if i < 0 {
		t.Fatalf("no recording among %v", entries)
	}
	path := filepath.Join(dir, entries[i].Name())
	if data, err := os.ReadFile(path); err != nil || bytes.Contains(data, []byte(secret)) {
		t.Errorf("%s holds the secret, or: %v", path, err)
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(path), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	if len(ws.Runs) != 1 || ws.Runs[0].VM.PID == 0 {
		t.Fatalf("%s gives %d runs, or no process id", path, len(ws.Runs))
	}
	return ws.Runs[0]
}

func wantSamples(t *testing.T, run *analysis.Run) {
	t.Helper()
	if run.Profile == nil || len(run.Profile.CPU.Samples) == 0 {
		t.Errorf("no samples: %+v", run.Counts())
	}
}

func (g guest) testProfile(t *testing.T) {
	opts := Options{Presets: []Preset{Profile}}
	o := g.record(t, opts, "-Dpassword="+secret+" -XX:StartFlightRecording=filename=own.jfr -jar guest.jar 3", nil)
	if o.Status != 3 || !o.says("environment variables and system properties") || !hasContent(filepath.Join(g.dir, "own.jfr")) {
		t.Errorf("beside the program's own recording: %+v", o)
	}
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no interrupt to send")
	}
	o = g.record(t, opts, "-Dpassword="+secret+" -jar guest.jar spin", func(stop, _ func()) { time.AfterFunc(time.Second, stop) })
	if o.stdout != "echo\n" || len(o.Notices) > 0 || len(o.runs) != 1 || o.runs[0].Counts().CallSites == 0 {
		t.Errorf("stopped: %+v", o)
	}
	wantSamples(t, wantPrivateProfile(t, o.dir))

	o = g.record(t, opts, "-Dpassword="+secret+" -jar guest.jar spin", func(_, kill func()) { time.AfterFunc(5*time.Second, kill) })
	if !o.says("last second") || !hasContent(filepath.Join(o.dir, profileFile)) {
		t.Errorf("killed: %+v", o)
	}
}

// testProduction runs the recipe as it is printed.
func (g guest) testProduction(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my logs, new")
	recipes, err := Recipes(g.jvm, Options{Presets: []Preset{Profile}, Dir: dir})
	if err != nil || os.Mkdir(dir, 0o700) != nil {
		t.Fatal("no recipes or no folder:", err)
	}
	text := recipes[len(recipes)-1].Text
	flags, err := Split(text)
	if err != nil || strings.Contains(text, "LogCompilation") {
		t.Fatal(text, err)
	}
	cmd := exec.CommandContext(t.Context(), g.jvm.Path, append(flags, "-Xbatch", "-jar", filepath.Join(g.dir, "guest.jar"), "0")...)
	if output, err := cmd.CombinedOutput(); err != nil || strings.TrimSpace(string(output)) != "null" {
		t.Fatalf("%v: %s", err, output)
	}
	wantPrivateProfile(t, dir)

	if err := os.WriteFile(filepath.Join(dir, settingsFile), []byte(Settings(g.jvm.Feature)), 0o600); err != nil {
		t.Fatal(err)
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(dir), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ws.Close() }()
	if slices.ContainsFunc(ws.Files, func(f *analysis.File) bool { return f.Path == dir && len(f.Notices) > 0 }) {
		t.Error("the folder has a notice")
	}
}

func TestAnImpossibleProfileDoesNotStopTheRest(t *testing.T) {
	for _, c := range []struct {
		jvm  JVM
		args string
		want string
	}{
		{JVM{Feature: 8, NoRecorder: true}, "Main", "has no Flight Recorder"},
		{JVM{Feature: 25}, "-XX:-FlightRecorder Main", "turns Flight Recorder off"},
		{JVM{Feature: 11}, "--limit-modules java.base Main", "leaves out jdk.jfr"},
	} {
		opts := Options{Presets: []Preset{Profile, JIT}, WorkDir: t.TempDir()}
		plan, err := NewPlan(c.jvm, strings.Fields(c.args), opts)
		if err != nil || plan.profiles || len(plan.Notices) != 1 || !strings.Contains(plan.Notices[0], c.want) {
			t.Errorf("%s: %+v, %v", c.args, plan, err)
		}
		opts.Presets = []Preset{Profile}
		if _, err := NewPlan(c.jvm, strings.Fields(c.args), opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s alone: %v", c.args, err)
		}
	}
}

func TestTheRecorderStaysOutOfATraining(t *testing.T) {
	plan, err := NewPlan(JVM{Feature: 25}, []string{"Main"}, Options{Presets: []Preset{Profile, AOT}, WorkDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	command := strings.Join(plan.program.Command, " ")
	if strings.Contains(command, "Flight") || !strings.Contains(command, "+LogCompilation") || len(plan.Notices) != 1 {
		t.Errorf("%s, %q", command, plan.Notices)
	}
}

func TestMaskOptions(t *testing.T) {
	event := func(options string) []byte {
		var data []byte
		for _, text := range []string{"OpenJDK 64-Bit Server VM", "OpenJDK 64-Bit Server VM (25) for linux-amd64 JRE (25)", options, "Main -Dx=y"} {
			data = append(append(data, utf8Tag, byte(len(text))), text...)
		}
		return data
	}
	got, want := event("-Da=b -c é -Xmx1g -javaagent:a.jar=key -ea"), event("-Da=* ** ** -Xmx1g -javaagent:a.jar=*** -ea")
	for cut := range got {
		maskOptions(slices.Clone(got[:cut]))
	}
	if maskOptions(got); !bytes.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
