package findings_test

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/planted"
)

// TestFlagsKeepTheirPromiseOnJavac runs javac again with the flags of its top ten findings. HOTLENS_PROMISES=N tries
// the top N alone instead, and all the rest in groups.
func TestFlagsKeepTheirPromiseOnJavac(t *testing.T) {
	if os.Getenv("HOTLENS_CORPUS") == "" {
		t.Skip("HOTLENS_CORPUS is not set")
	}
	planted.OnEachJDK(t, func(t *testing.T, jdk planted.JDK) {
		javac, err := exec.LookPath(filepath.Join(jdk.Bin, "javac"))
		if err == nil {
			javac, err = filepath.EvalSymlinks(javac)
		}
		if err != nil {
			t.Fatal(err)
		}
		args := javacArgs(t, filepath.Join(filepath.Dir(javac), "..", "lib", "src.zip"))
		checkPromises(t, func(flags []string) *analysis.Run {
			dir := t.TempDir()
			java := exec.CommandContext(t.Context(), filepath.Join(jdk.Bin, "java"), slices.Concat(planted.Logged, []string{"-Xbatch"}, flags, args)...)
			java.Dir = dir
			if output, err := java.CombinedOutput(); err != nil {
				t.Fatalf("%v: %.2000s", err, output)
			}
			return planted.Load(t, dir)
		})
	})
}

// javacArgs unpacks the sources of java.util.concurrent, and returns the JVM's arguments for compiling them.
func javacArgs(t *testing.T, srcZip string) []string {
	archive, err := zip.OpenReader(srcZip)
	if err != nil {
		t.Skipf("the JDK has no sources: %v", err)
	}
	defer archive.Close()
	const folder = "java.base/java/util/concurrent"
	root := t.TempDir()
	sources, err := fs.Sub(archive, folder)
	if err == nil {
		err = os.CopyFS(filepath.Join(root, folder), sources)
	}
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(root, folder, "*.java"))
	return append([]string{
		"-m", "jdk.compiler/com.sun.tools.javac.Main", "-nowarn", "-d", t.TempDir(), "--patch-module", "java.base=" + filepath.Join(root, "java.base"),
	}, files...)
}

func checkPromises(t *testing.T, run func(flags []string) *analysis.Run) {
	all := slices.DeleteFunc(findings.Check(run(nil), findings.Options{All: true}).Findings, func(f findings.Finding) bool {
		return f.Kind != findings.HotCallNotInlined && f.Kind != findings.MegamorphicCall
	})
	promising := slices.DeleteFunc(slices.Clone(all), func(f findings.Finding) bool { return len(f.Try) == 0 })
	t.Logf("%d of %d findings about calls have flags", len(promising), len(all))
	if len(promising) == 0 {
		t.FailNow()
	}
	alone, _ := strconv.Atoi(os.Getenv("HOTLENS_PROMISES"))
	alone = min(alone, len(promising))
	trials := slices.Collect(slices.Chunk(promising[:alone], 1))
	trials = slices.AppendSeq(trials, slices.Chunk(promising[alone:], 30))
	if alone == 0 {
		trials = [][]findings.Finding{promising[:min(10, len(promising))]}
	}
	kept, seen := 0, 0
	for _, trial := range trials {
		var flags []string
		for _, f := range trial {
			flags = append(flags, f.Try...)
		}
		k, s, promised := countKept(t, trial, lastOutcomes(run(flags)))
		t.Logf("%d findings from %q: %d sites promised, %d compiled again, %d inlined", len(trial), trial[0].Title, promised, s, k)
		kept, seen = kept+k, seen+s
	}
	t.Logf("in all, %d of %d", kept, seen)
	if seen == 0 || kept*10 < seen*9 {
		t.Errorf("the flags inlined %d of %d calls", kept, seen)
	}
}

// siteKey names a call in a compiled method alike in every run.
type siteKey struct {
	root, caller jvm.Method
	bci          int32
	callee       string
}

func keyOf(s jit.Site) siteKey {
	stable := func(m jvm.Method) jvm.Method {
		m.Class = jvm.StableClass(m.Class)
		return m
	}
	return siteKey{stable(*s.Compilation.Method), stable(*s.Caller), s.Call.BCI, s.Call.Callee.Name}
}

// lastOutcomes returns the copies of each site in the last C2 compilation that has any.
func lastOutcomes(run *analysis.Run) map[siteKey][]*jit.Call {
	last := map[siteKey][]*jit.Call{}
	for _, c := range run.JIT.Compilations {
		if c.Compiler != jit.C2 || c.State != jit.Installed {
			continue
		}
		calls := map[siteKey][]*jit.Call{}
		for path, call := range c.Tree.All() {
			site, _ := c.Site(path)
			calls[keyOf(site)] = append(calls[keyOf(site)], call)
		}
		maps.Copy(last, calls)
	}
	return last
}

// countKept counts the sites of some findings: those that are now inlined in every copy, those that were compiled
// again, and all.
func countKept(t *testing.T, found []findings.Finding, after map[siteKey][]*jit.Call) (kept, seen, promised int) {
	for _, f := range found {
		for _, e := range f.Evidence {
			site, _ := e.Compilation.Site(e.Path)
			// The other target of a bimorphic site was not promised.
			calls := slices.DeleteFunc(slices.Clone(after[keyOf(site)]), func(c *jit.Call) bool {
				return f.Kind == findings.HotCallNotInlined && c.Reason() != "virtual call" && !c.Callee.SameAcrossRuns(*f.Callee)
			})
			promised++
			if len(calls) == 0 {
				continue
			}
			seen++
			if i := slices.IndexFunc(calls, (*jit.Call).Remains); i >= 0 {
				t.Logf("%q: %s: %s", f.Try, e.Label, calls[i].Reason())
			} else {
				kept++
			}
		}
	}
	return kept, seen, promised
}
