package mutation_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/mutation"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// lab compiles mutants of Host.java, each into a folder of its name, and lists them with a real JVM.
type lab struct {
	*testing.T
	java, dir string
}

// onOneJVM runs a test with the java of HOTLENS_JDK25, or else with that on the PATH.
func onOneJVM(t *testing.T, test func(lab)) {
	java := "java"
	if home := os.Getenv("HOTLENS_JDK25"); home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	onJVM(t, java, test)
}

// onEachJVM runs a test with both.
func onEachJVM(t *testing.T, test func(lab)) {
	t.Run("path", func(t *testing.T) { onJVM(t, "java", test) })
	if os.Getenv("HOTLENS_JDK25") != "" {
		t.Run("jdk25", func(t *testing.T) { onOneJVM(t, test) })
	}
}

func onJVM(t *testing.T, java string, test func(lab)) {
	if exec.CommandContext(t.Context(), java, "--source", "17", "--describe-module", "jdk.compiler").Run() != nil {
		t.Skip("there is no such JDK")
	}
	test(lab{t, java, t.TempDir()})
}

func (l lab) path(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }

func (l lab) must(err error) {
	if l.Helper(); err != nil {
		l.Fatal(err)
	}
}

func (l lab) read(path string) []byte {
	data, err := os.ReadFile(path)
	l.must(err)
	return data
}

func (l lab) write(name string, data []byte) {
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o750))
	l.must(os.WriteFile(l.path(name), data, 0o600))
}

func (l lab) copy(from, to string) { l.write(to, l.read(l.path(from))) }

func (l lab) copyClasses(from, to string) {
	files, _ := filepath.Glob(l.path(from + "/*.class"))
	for _, file := range files {
		l.write(to+"/"+filepath.Base(file), l.read(file))
	}
}

func (l lab) run(args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(l.Context(), l.java, args...)
	cmd.Dir, cmd.Stderr = l.dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		l.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	return out
}

// compile takes, for each mutant, pairs of a text and its replacement.
func (l lab) compile(edits map[string][]string) {
	host := string(l.read(fixture.Path("programs/Host.java")))
	l.write("original/Host.java", []byte(host))
	l.write("launcher/Preload.java", l.read(fixture.Path("programs/Preload.java")))
	args := []string{"-XX:TieredStopAtLevel=1", fixture.Path("programs/CompileEach.java"), "original/Host.java", "launcher/Preload.java"}
	for name, pairs := range edits {
		text := strings.NewReplacer(pairs...).Replace(host)
		if text == host {
			l.Fatalf("%s changes nothing", name)
		}
		l.write(name+"/Host.java", []byte(text))
		args = append(args, name+"/Host.java")
	}
	l.run(args...)
}

var (
	printBytecode = []string{"-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintMethodData"}
	// recipe is that of docs/mutation-testing.md.
	recipe = append(strings.Fields(asm.CompleteCodeFlags), "-Xmx256m", "-XX:CompileCommand=compileonly,Host*::*",
		"-XX:CompileCommand=print,Host*::*", "-XX:CompileCommand=exclude,Host::main", "-XX:CompileCommand=exclude,*::<clinit>",
		"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED")
)

// list runs the classes of a folder, and saves the listing in it.
func (l lab) list(name string, flags ...string) {
	classPath := "launcher" + string(filepath.ListSeparator) + name
	l.write(name+"/listing.txt", l.run(slices.Concat(recipe, flags, []string{"-cp", classPath, "Preload", "Host"})...))
}

// side takes a file, or a folder with a listing.txt.
func (l lab) side(name string) mutation.Side {
	if filepath.Ext(name) == "" {
		name += "/listing.txt"
	}
	w, err := analysis.Load(l.Context(), analysis.Paths(l.path(name)), analysis.Options{})
	l.must(err)
	l.Cleanup(func() { _ = w.Close() })
	return mutation.Side{Path: l.path(name), Listings: w.Runs[0].Listings}
}

func (l lab) judge(original string, mutants ...string) mutation.Judgement {
	sides := make([]mutation.Side, len(mutants))
	for i, name := range mutants {
		sides[i] = l.side(name)
	}
	judged, err := mutation.Judge(l.Context(), l.side(original), sides)
	l.must(err)
	return judged
}

func (l lab) want(original, mutant string, verdict asm.Verdict, why string) {
	l.Helper()
	judged := l.judge(original, mutant)
	if len(judged.Mutants) != 1 {
		l.Errorf("%s was not judged: %s", mutant, judged.Note)
		return
	}
	l.check(mutant, judged.Mutants[0], verdict, why)
}

// check checks a mutant's verdict and reason, and that no result says same where the mutant isn't.
func (l lab) check(mutant string, got mutation.Mutant, verdict asm.Verdict, why string) {
	l.Helper()
	if got.Verdict != verdict || !strings.Contains(got.Why, why) {
		l.Errorf("%s is %v, want %v with %q: %s", mutant, got.Verdict, verdict, why, got.Why)
	}
	if verdict != asm.Same && len(got.Changed) < 2 && slices.ContainsFunc(got.Results, func(r asm.Result) bool { return r.Verdict == asm.Same }) {
		l.Errorf("%s has a result that says same", mutant)
	}
}
