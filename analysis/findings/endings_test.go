package findings_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
	"github.com/hotlens/hotlens/testdata/planted"
)

const flushLog = "-Xlog:codecache=debug:file=codecache.txt"

// onlyC1 keeps C2's findings out of a run, and its time short.
var onlyC1 = []string{"-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

func withC1(flags ...string) []string { return slices.Concat(onlyC1, flags) }

func ofKind(run *analysis.Run, kind findings.Kind) []findings.Finding {
	return slices.DeleteFunc(findings.Check(run, findings.Options{All: true}).Findings, func(f findings.Finding) bool { return f.Kind != kind })
}

func TestCodeCachePressureIsProved(t *testing.T) {
	prove(t, proof{
		program: "SmallCache", flags: withC1(flushLog, "-XX:ReservedCodeCacheSize=3m"),
		kind: findings.CodeCachePressure, title: "as cold", says: []string{"sets to 3m"}, try: []string{"-XX:ReservedCodeCacheSize=240m"},
		// Here tier 4 replaces tier 3, so there is dead code to sweep, and room.
		twinFlags: []string{"-Xbatch", flushLog, "-XX:+UseSerialGC", "-XX:SweeperThreshold=0.05",
			"-XX:CompileCommand=compileonly,SmallCache$Step*::a", "-XX:CompileCommand=quiet"},
		twinArgs: []string{},
	})
}

func TestCodeCacheFullIsProved(t *testing.T) {
	const noFlushing = "-XX:-UseCodeCacheFlushing"
	full := proof{
		program: "SmallCache", flags: withC1(noFlushing, "-XX:ReservedCodeCacheSize=3m"),
		kind: findings.CodeCacheFull, says: []string{"stay off"}, try: []string{"-XX:ReservedCodeCacheSize=240m"},
	}
	t.Run("one heap", func(t *testing.T) { prove(t, full) })

	full.flags = withC1(noFlushing, "-XX:CICompilerCount=1", "-XX:+SegmentedCodeCache",
		"-XX:ReservedCodeCacheSize=4m", "-XX:NonNMethodCodeHeapSize=3m", "-XX:ProfiledCodeHeapSize=0", "-XX:NonProfiledCodeHeapSize=1m")
	full.says = []string{"by hand"}
	full.try = []string{"-XX:ReservedCodeCacheSize=256m", "-XX:NonNMethodCodeHeapSize=16m", "-XX:ProfiledCodeHeapSize=120m", "-XX:NonProfiledCodeHeapSize=120m"}
	t.Run("heaps sized by hand", func(t *testing.T) { prove(t, full) })
}

func TestSweptCodeIsPressureAndNoDeoptimization(t *testing.T) {
	run := planted.Load(t, fixture.Path("flush/sweeper-jdk17.log.gz"))
	// The thread that writes <sweeper> has 931 make_not_entrant without zombie='1'.
	if found := ofKind(run, findings.CodeCachePressure); len(found) != 1 || !strings.HasPrefix(found[0].Title, "931 compilations") {
		t.Errorf("the pressure is %q", titles(t, found))
	}
	if found := slices.Concat(ofKind(run, findings.DependencyStorm), ofKind(run, findings.DeoptLoop)); len(found) > 0 {
		t.Errorf("there is %q", titles(t, found))
	}
	for _, life := range run.JIT.Lives() {
		for _, v := range life.Versions {
			if v.Flush != nil && v.Ending.Reason != jit.ColdReason {
				t.Errorf("#%d ended by %q", v.ID, v.Ending.Reason)
			}
		}
	}
}

func TestUnloadedCodeEnds(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		run := jdk.Compile(t, "Unloaded").Run(t, slices.Concat(planted.Logged, []string{"-Xbatch", flushLog}))
		for _, file := range run.Files {
			if len(file.Notices) > 0 {
				t.Errorf("%s has notices: %v", file.Path, file.Notices)
			}
		}
		copies := 0
		for _, life := range run.JIT.Lives() {
			if life.Method == nil || life.Method.Name != "applyAsInt" {
				continue
			}
			// A copy can get the address, and so the name, of the one before.
			for _, v := range life.Versions {
				if !v.Optimized() {
					continue
				}
				if copies++; !v.EndedByFlush() || v.Flush.Cold || v.Flush.Time+time.Millisecond < v.Finished || life.Deopts > 0 {
					t.Errorf("#%d has the flush %+v and the ending %+v", v.ID, v.Flush, v.Ending)
				}
			}
		}
		if copies != 3 {
			t.Errorf("there are %d copies of applyAsInt", copies)
		}
	})
}

func TestDependencyStormIsProved(t *testing.T) {
	prove(t, proof{
		program: "SecondImplementor", kind: findings.DependencyStorm, title: "by a second implementor of SecondImplementor$Source",
		says: []string{"names only the interface", "-Xlog:class+load"}, omits: []string{"Source was loaded"},
	})
}

func TestClassLoadLogNamesTheImplementor(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		run := jdk.Compile(t, "SecondImplementor").Run(t, slices.Concat(planted.Logged,
			[]string{"-Xbatch", "-Xlog:class+load:file=load.log:uptime,pid,tags"}))
		found := ofKind(run, findings.DependencyStorm)
		if len(found) != 1 || !strings.HasSuffix(found[0].Title, "the loading of SecondImplementor$Zeros (inferred)") {
			t.Errorf("the storms are %q", titles(t, found))
		}
	})
}

func TestFlightRecorderStartIsNoStorm(t *testing.T) {
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		program := jdk.Compile(t, "Redefined")
		// unnamed counts the storms for which the log gives no class.
		check := func(name string, flags, args []string, wantRecorder bool, unnamed int) {
			run := program.Run(t, slices.Concat(planted.Logged, withC1(flags...)), args...)
			byRecorder := 0
			for _, life := range run.JIT.Lives() {
				for _, v := range life.Versions {
					if v.Ending != nil && v.Ending.ByFlightRecorder() {
						byRecorder++
					}
				}
			}
			storms := slices.DeleteFunc(ofKind(run, findings.DependencyStorm), func(f findings.Finding) bool { return !strings.Contains(f.Title, "together") })
			if len(storms) != unnamed || wantRecorder && jdk.Feature <= 21 && byRecorder < 100 {
				t.Errorf("%s: %d compilations are put down to the recorder, and the storms are %q", name, byRecorder, titles(t, storms))
			}
		}
		check("at the start", []string{"-XX:StartFlightRecording"}, []string{"work"}, true, 0)
		check("in mid-run", nil, []string{"record"}, true, 0)
		check("an agent after it", []string{agentFlag(t, "Redefined")}, []string{"record", "redefine"}, false, 1)
	})
}

// agentFlag returns the flag that makes a class on the class path an agent.
func agentFlag(t *testing.T, class string) string {
	t.Helper()
	var jar strings.Builder
	archive := zip.NewWriter(&jar)
	manifest, _ := archive.Create("META-INF/MANIFEST.MF") // writing to memory can't fail
	_, _ = manifest.Write([]byte("Premain-Class: " + class + "\nCan-Retransform-Classes: true\n"))
	_ = archive.Close()
	path := filepath.Join(t.TempDir(), "agent.jar")
	if err := os.WriteFile(path, []byte(jar.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return "-javaagent:" + path
}
