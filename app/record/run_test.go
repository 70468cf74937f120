package record

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/experiment"
)

// guest is a JDK, and a folder with Guest.class and guest.jar that it compiled.
type guest struct {
	jvm JVM
	dir string
}

func newGuest(t *testing.T, bin string) guest {
	if _, err := exec.LookPath(filepath.Join(bin, "javac")); err != nil {
		t.Skip("there is no JDK:", err)
	}
	g := guest{dir: t.TempDir()}
	var err error
	if g.jvm, err = Probe(t.Context(), filepath.Join(bin, "java"), ""); err != nil {
		t.Fatal(err)
	} else if g.jvm.Feature < 17 {
		t.Skip("these tests need JDK 17 or later, not", g.jvm)
	}
	classes := filepath.Join(g.dir, "classes")
	for _, tool := range [][]string{
		{"javac", "-d", classes, "testdata/Guest.java"}, {"jar", "cfe", filepath.Join(g.dir, "guest.jar"), "Guest", "-C", classes, "."},
	} {
		if output, err := exec.CommandContext(t.Context(), filepath.Join(bin, tool[0]), tool[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	return g
}

type writerFunc func(text string)

func (f writerFunc) Write(data []byte) (int, error) { f(string(data)); return len(data), nil }

// outcome is a finished recording, and the runs that were read from it.
type outcome struct {
	Result
	dir, stdout string
	runs        []*analysis.Run
}

// record calls onEcho, if it is set, once the guest has done its work.
func (g guest) record(t *testing.T, opts Options, args string, onEcho func(stop, kill func())) outcome {
	t.Helper()
	opts.WorkDir, opts.Dir = g.dir, "logs, a=b"
	if runtime.GOOS != "windows" {
		opts.Dir += ":c"
	}
	plan, err := NewPlan(g.jvm, strings.Fields(args), opts)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	killed, kill := context.WithCancel(t.Context())
	defer kill()
	o := outcome{dir: plan.Dir}
	var stderr strings.Builder
	o.Result, err = plan.Run(ctx, Console{Stdin: strings.NewReader("echo\n"), Stderr: &stderr, Kill: killed.Done(), Stdout: writerFunc(func(text string) {
		if o.stdout += text; onEcho != nil && strings.Contains(text, "echo") {
			if _, err := os.Stat(plan.file(jitLog)); err != nil && opts.logsCompilation() && !plan.IsJMH() && runtime.GOOS != "windows" {
				t.Errorf("while the program runs: %v", err)
			}
			onEcho(stop, kill)
		}
	})})
	if err != nil {
		t.Fatal(err, stderr.String())
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(plan.Dir), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	if o.runs = ws.Runs; o.HasLogs && len(o.runs) == 0 {
		t.Fatalf("nothing could be read: %+v", o)
	}
	return o
}

func (o outcome) says(text string) bool { return strings.Contains(strings.Join(o.Notices, "\n"), text) }

func TestRecordingRealJDKs(t *testing.T) {
	for name, bin := range map[string]string{"PATH": "", "HOTLENS_JDK25": filepath.Join(os.Getenv("HOTLENS_JDK25"), "bin")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGuest(t, bin)
			t.Run("code", g.testCode)
			t.Run("inlined", g.testInlined)
			t.Run("cache", g.testCache)
			t.Run("round", g.testRound)
			t.Run("failures", g.testFailures)
			t.Run("argumentFile", g.testArgumentFile)
			t.Run("child", g.testChild)
			t.Run("jmh", g.testJMH)
			t.Run("recipe", g.testRecipe)
			t.Run("profile", g.testProfile)
			t.Run("production", g.testProduction)
			t.Run("attach", g.testAttach)
			t.Run("attachRefused", g.testAttachRefused)
		})
	}
}

func (g guest) testCode(t *testing.T) {
	for _, complete := range []bool{false, true} {
		o := g.record(t, Options{Presets: []Preset{JIT, Code}, Method: "Guest::pick", Complete: complete}, "-Xbatch -cp classes Guest 3", nil)
		listings := o.runs[0].Listings
		if o.Status != 3 || strings.TrimSpace(o.stdout) != "echo" || len(o.Notices) > 0 || len(listings) == 0 || o.runs[0].Counts().CallSites == 0 {
			t.Fatalf("complete %v: %+v, %+v", complete, o, o.runs[0].Counts())
		}
		code, err := listings[len(listings)-1].Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if (len(code.Traps) == 0) != complete {
			t.Errorf("complete %v, and the traps are %+v", complete, code.Traps)
		}
	}
}

// testInlined records a whole class, in which main inlines every call of twice.
func (g guest) testInlined(t *testing.T) {
	o := g.record(t, Options{Presets: []Preset{Code}, Complete: true}, "-cp classes Guest 0", nil)
	if !slices.ContainsFunc(o.runs[0].Listings, func(l *asm.Listing) bool { return l.Method.Name == "twice" }) {
		t.Errorf("twice has no listing: %+v", o)
	}
	if log, err := os.ReadFile(filepath.Join(o.dir, jitLog)); err != nil || !strings.Contains(string(log), "0 iconst_2") {
		t.Errorf("the bytecode of twice was not printed: %v", err)
	}
}

func (g guest) testCache(t *testing.T) {
	if _, err := NewPlan(g.jvm, []string{"-cp", "classes", "Guest"}, Options{Presets: []Preset{AOT}, WorkDir: g.dir}); err == nil {
		t.Error("a class folder was accepted")
	}
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no interrupt to send")
	}
	o := g.record(t, Options{Presets: []Preset{JIT, AOT}}, "-jar guest.jar wait", func(stop, _ func()) { stop() })
	mapped := slices.ContainsFunc(o.runs, func(run *analysis.Run) bool {
		return run.Counts().Assets > 1000 && (g.jvm.Feature < 24 || run.Counts().Links > 0)
	})
	compiled := slices.ContainsFunc(o.runs, func(run *analysis.Run) bool { return run.Counts().CallSites > 0 })
	if !mapped || !compiled || len(o.Notices) > 0 || o.Status <= 128 {
		t.Errorf("mapped %v, compiled %v: %+v", mapped, compiled, o)
	}
}

// testRound verifies a cache and times it, and then spoils it.
func (g guest) testRound(t *testing.T) {
	args := []string{"-jar", "guest.jar", "0"}
	plan, err := NewPlan(g.jvm, args, Options{Presets: []Preset{AOT}, Verify: true, WorkDir: g.dir, Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := plan.Run(t.Context(), Console{}); err != nil || !result.Verified || len(result.Notices) > 0 {
		t.Fatalf("%v: %+v", err, result)
	}
	try := func(preset Preset, flags ...string) (*Experiment, error) {
		e, err := NewExperiment(g.jvm, args, Options{Presets: []Preset{preset}, Flags: flags, WorkDir: g.dir, Dir: t.TempDir()}, 2)
		if err != nil {
			t.Fatal(err)
		}
		_, err = e.Run(t.Context(), nil, func(Turn) {})
		return e, err
	}
	e, err := try(DefaultPreset([]string{plan.CacheFlag()}), plan.CacheFlag())
	if err != nil || strings.Contains(e.Before.Measured().String()+e.After.Measured().String(), "-Xlog") {
		t.Fatal(err, e.After.Measured())
	}
	// The window adds an experiment to the recording that is open.
	ws, err := analysis.Load(t.Context(), append(plan.Inputs(), e.Inputs()...), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ws.Close() }()
	for _, file := range ws.Files {
		if len(file.Notices) > 0 && (g.jvm.Feature >= 24 || file.Path != plan.file("aot.map")) { // an older map is decoded only in part
			t.Errorf("%s: %+v", file.Path, file.Notices)
		}
	}
	found, cache := experiment.Find(ws), ws.Runs[0].AOT
	if len(ws.Runs) != 3 || len(found) != 1 || RerunOf(ws.Runs[0]).CacheFlag != plan.CacheFlag() ||
		!slices.ContainsFunc(cache.Loads, func(l aot.Load) bool { return l.Class == "Guest" && l.Hit }) {
		t.Fatalf("%d runs, %d experiments, %d loads", len(ws.Runs), len(found), len(cache.Loads))
	}
	if r, err := found[0].Judge(t.Context()); err != nil || r.Clock != experiment.UnloggedTime || len(r.Overall.Before) != 2 || len(r.Overall.After) != 2 {
		t.Errorf("%v: %+v", err, r.Times)
	}
	for preset, want := range map[Preset]string{Startup: "ObjectAlignmentInBytes", JIT: "exit status 1"} {
		_, err := try(preset, plan.CacheFlag(), "-XX:ObjectAlignmentInBytes=16")
		if failure, ok := errors.AsType[*RunFailure](err); !ok || failure.Number != 2 || !strings.Contains(failure.Reason, want) {
			t.Errorf("%s with a rejected cache: %v", preset, err)
		}
	}
}

func (g guest) testFailures(t *testing.T) {
	opts := Options{Presets: []Preset{Code}}
	if o := g.record(t, opts, "-Xbatch -jar guest.jar wait", func(_, kill func()) { kill() }); !o.says("hs_c files") || o.runs[0].Counts().CallSites == 0 {
		t.Errorf("killed: %+v", o)
	}
	if o := g.record(t, opts, "-Xmx32m -XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash -jar guest.jar exhaust", nil); !o.says("crashed") {
		t.Errorf("crashed: %+v", o)
	}
	for flag, want := range map[string]string{"-XX:+NoSuchFlag": "did not start", "-Xmx1k": "heap"} {
		if o := g.record(t, opts, flag+" -jar guest.jar 0", nil); !o.says(want) || o.Status != 1 || o.HasLogs {
			t.Errorf("%s: %+v", flag, o)
		}
	}
}

// testRecipe hands over the flags as the container recipe does, in a variable that the JVM splits.
func (g guest) testRecipe(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my logs")
	flags, err := portableFlags(g.jvm, Options{Presets: []Preset{Code}, Method: "pick"}, func(name string) string { return filepath.Join(dir, name) })
	if err != nil || os.Mkdir(dir, 0o700) != nil {
		t.Fatal("no flags or no folder:", err)
	}
	cmd := exec.CommandContext(t.Context(), g.jvm.Path, "-Xbatch", "-jar", filepath.Join(g.dir, "guest.jar"), "0")
	cmd.Env = append(os.Environ(), "JAVA_TOOL_OPTIONS="+optionString(flags))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	ws, err := analysis.Load(t.Context(), analysis.Paths(dir), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ws.Close() }()
	if ws.Counts().Listings == 0 {
		t.Errorf("no listing: %+v", ws.Counts())
	}
}
