// Package planted runs the Java programs beside it on real JVMs. Each program has one known problem.
package planted

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// JDK is an installed JDK.
type JDK struct {
	// Feature is its release, such as 17.
	Feature int
	// Bin is the folder of its tools, or empty for those on the path.
	Bin string
}

var javacVersion = regexp.MustCompile(`javac (\d+)`)

// OnEachJDK runs a test on the JDK on the path and on the one that $HOTLENS_JDK25 names. It skips a JDK that is
// missing, or older than 17.
func OnEachJDK(t *testing.T, test func(*testing.T, JDK)) {
	t.Helper()
	on := func(bin string) func(*testing.T) {
		return func(t *testing.T) {
			output, err := exec.CommandContext(t.Context(), filepath.Join(bin, "javac"), "-version").CombinedOutput()
			jdk := JDK{Bin: bin}
			if match := javacVersion.FindSubmatch(output); match != nil {
				jdk.Feature, _ = strconv.Atoi(string(match[1]))
			}
			if jdk.Feature < 17 {
				t.Skipf("there is no JDK 17 or later: %v %s", err, output)
			}
			test(t, jdk)
		}
	}
	t.Run("default", on(""))
	t.Run("jdk25", func(t *testing.T) {
		home := os.Getenv("HOTLENS_JDK25")
		if home == "" {
			t.Skip("HOTLENS_JDK25 is not set")
		}
		on(filepath.Join(home, "bin"))(t)
	})
}

// Program is a compiled program.
type Program struct {
	JDK
	// Name is its main class, and Classes the folder of its class files.
	Name, Classes string
}

// Compile compiles the program of a name.
func (jdk JDK) Compile(t *testing.T, name string) Program {
	t.Helper()
	p := Program{JDK: jdk, Name: name, Classes: t.TempDir()}
	javac := exec.CommandContext(t.Context(), filepath.Join(jdk.Bin, "javac"),
		"-J-XX:TieredStopAtLevel=1", "--add-modules=jdk.incubator.vector", "-sourcepath", fixture.Path("planted"), "-d", p.Classes, fixture.Path("planted/"+name+".java"))
	if output, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return p
}

// Logged makes a JVM write its LogCompilation file to the working folder.
var Logged = []string{"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=jit.log"}

// Sampled returns Logged with a recording, whose short period gets enough samples from little CPU time. Only the program
// and the other classes are compiled, since compiling the recorder would take longer than all the rest.
func (p Program) Sampled(others ...string) []string {
	flags := append(slices.Clip(Logged), "-XX:+DebugNonSafepoints", "-XX:StartFlightRecording=filename=profile.jfr,settings=none,"+
		"+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=1ms,+jdk.JVMInformation#enabled=true,+jdk.JVMInformation#period=beginChunk,"+
		"+jdk.ObjectAllocationSample#enabled=true,+jdk.ObjectAllocationSample#throttle=1000/s,+jdk.ObjectAllocationSample#stackTrace=true")
	for _, class := range append([]string{p.Name + "*", "java.lang.Object"}, others...) {
		flags = append(flags, "-XX:CompileCommand=compileonly,"+class+"::*")
	}
	return flags
}

// Exec runs the program in a new folder, which it returns. What the JVM prints is in that folder's stdout.txt.
func (p Program) Exec(t *testing.T, flags []string, args ...string) (dir string, err error) {
	t.Helper()
	dir = t.TempDir()
	out, err := os.Create(filepath.Join(dir, "stdout.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	java := exec.CommandContext(t.Context(), filepath.Join(p.Bin, "java"), slices.Concat(flags, []string{"-cp", p.Classes, p.Name}, args)...)
	java.Dir, java.Stdout, java.Stderr = dir, out, out
	return dir, java.Run()
}

// Run runs the program to a clean end, and returns the one run that its logs hold.
func (p Program) Run(t *testing.T, flags []string, args ...string) *analysis.Run {
	t.Helper()
	dir, err := p.Exec(t, flags, args...)
	if err != nil {
		output, _ := os.ReadFile(filepath.Join(dir, "stdout.txt"))
		t.Fatalf("%s with %q: %v: %.2000s", p.Name, flags, err, output)
	}
	return Load(t, dir)
}

// Load returns the one run that some files or folders hold.
func Load(tb testing.TB, paths ...string) *analysis.Run {
	tb.Helper()
	workspace, err := analysis.Load(tb.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = workspace.Close() })
	if len(workspace.Runs) != 1 {
		tb.Fatalf("%q hold %d runs", paths, len(workspace.Runs))
	}
	return workspace.Runs[0]
}
