package analysis_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
)

// sketch writes calls as "bulky@1 inlined(mix@3 inlined), coat@5 failed".
func sketch(calls []jit.Call) string {
	var parts []string
	for _, call := range calls {
		part := fmt.Sprintf("%s@%d %s", call.Callee.Name, call.BCI, call.Outcome)
		if call.Late == jit.Late {
			part += " late"
		}
		if len(call.Calls) > 0 {
			part += "(" + sketch(call.Calls) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func wantTree(t *testing.T, c *jit.Compilation, want string) {
	t.Helper()
	if c == nil || c.Tree == nil {
		t.Fatalf("no tree in %+v, want %s", c, want)
	}
	if got := sketch(c.Tree.Calls); got != want {
		t.Errorf("id %d has %s, want %s", c.ID, got, want)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func onlyRun(t *testing.T, w *analysis.Workspace) *jit.Log {
	t.Helper()
	if len(w.Runs) != 1 {
		t.Fatalf("%d runs, want 1; notices:\n%s", len(w.Runs), notices(w))
	}
	return w.Runs[0].JIT
}

func loadCase(t *testing.T, name string) *jit.Log {
	t.Helper()
	return onlyRun(t, load(t, casePath(name)))
}

func count(log *jit.Log, is func(*jit.Compilation) bool) int {
	return len(slices.DeleteFunc(slices.Clone(log.Compilations), func(c *jit.Compilation) bool { return !is(c) }))
}

func hasTree(c *jit.Compilation) bool { return c.Tree != nil }

// last returns the last compilation of the method with a name.
func last(t *testing.T, log *jit.Log, name string) *jit.Compilation {
	t.Helper()
	for _, c := range slices.Backward(log.Compilations) {
		if c.Method != nil && c.Method.Name == name {
			return c
		}
	}
	t.Fatalf("%s was not compiled", name)
	return nil
}

func TestKilledJVM(t *testing.T) {
	dir := casePath("killed-jvm")
	const main, c2, c1 = "killed.log", "hs_c24476_pid24464.log", "hs_c24478_pid24464.log"
	text := func(name string) string { return textOf(t, filepath.Join(dir, name)) }
	packed := folderOf(t, map[string]string{main: text(main), c1 + ".gz": gzipped(text(c1)), c2: text(c2)})
	alone := load(t, filepath.Join(folderOf(t, map[string]string{main: text(main)}), main))
	wantNotice(t, alone, "warning: Inline trees are missing")
	wantEqual(t, "trees without side files", count(onlyRun(t, alone), hasTree), 0)

	for name, w := range map[string]*analysis.Workspace{
		"log":            load(t, filepath.Join(dir, main)),
		"folder":         load(t, dir),
		"folder and log": load(t, dir, filepath.Join(dir, main)),
		"all by name":    load(t, filepath.Join(dir, c1), filepath.Join(dir, main), filepath.Join(dir, c2)),
		"compressed":     load(t, filepath.Join(packed, main)),
		"added later":    add(t, alone, filepath.Join(dir, c1), filepath.Join(dir, c2)),
	} {
		t.Run(name, func(t *testing.T) {
			wantEqual(t, "trees", count(onlyRun(t, w), hasTree), 11)
			wantEqual(t, "files", len(w.Files), 3)
			wantEqual(t, "installed", w.Counts().Installed, 19)
			wantEqual(t, "invalidations", w.Counts().Invalidations, 4)
			wantNotice(t, w, "exit cleanly")
			wantEqual(t, "told of missing trees", strings.Contains(notices(w), "are missing"), false)
		})
	}
}

func TestFolderNamedInLogIsNotVisited(t *testing.T) {
	dir := casePath("killed-jvm")
	text := strings.ReplaceAll(textOf(t, filepath.Join(dir, "killed.log")), "'/tmp/hs_c", "'"+dir+"/hs_c")
	wantEqual(t, "files", len(load(t, folderOf(t, map[string]string{"killed.log": text})).Files), 1)
}

func TestFragment(t *testing.T) {
	log := loadCase(t, "fragment.log")
	wantEqual(t, "state of 1", log.ByID(1).State, jit.Installed)
	wantEqual(t, "state of 2", log.ByID(2).State, jit.Unfinished)
	wantTree(t, log.ByID(2), "bulky@1 inlined")
}

func TestLambda(t *testing.T) {
	w := load(t, casePath("lambda-jdk17.log"), casePath("lambda-jdk25.log"))
	wantEqual(t, "notices", notices(w), "")
	wantEqual(t, "runs", len(w.Runs), 2)
	for _, run := range w.Runs {
		wantEqual(t, "tasks", count(run.JIT, hasTree), 11)
		via := last(t, run.JIT, "viaLambda")
		wantTree(t, via, "applyAsInt@2 inlined(lambda$main$0@1 inlined)")
		wantEqual(t, "lambda class", jvm.StableClass(via.Tree.Calls[0].Callee.Class), "kiln.Kiln$$Lambda")
		wantTree(t, last(t, run.JIT, "fire"), "bulky@1 inlined, größe@5 inlined")
	}
}

func TestXlog(t *testing.T) {
	w := load(t, casePath("xlog-jdk17.txt"))
	log := onlyRun(t, w)
	wantEqual(t, "kiln compilations", count(log, func(c *jit.Compilation) bool { return jvm.Package(c.Method.Class) == "kiln" }), 11)
	wantEqual(t, "invalidations", w.Counts().Invalidations, 6)
	wantEqual(t, "calls", w.Counts().CallSites, 12)
	wantEqual(t, "start of 9", log.ByID(9).Started, 232*time.Millisecond)
	wantTree(t, log.ByID(19), "shine@2 inlined, shine@2 inlined")
}

func TestInterleaved(t *testing.T) {
	log := loadCase(t, "interleaved.log")
	wantTree(t, log.ByID(1), "bulky@1 inlined")
	wantTree(t, log.ByID(2), "shine@2 failed")
	wantTree(t, log.ByID(3), "<init>@1 inlined")
}

func TestDecimalComma(t *testing.T) {
	c := loadCase(t, "decimal-comma.log").Compilations[0]
	const ms = time.Millisecond
	wantEqual(t, "times", [...]time.Duration{c.Queued, c.Started, c.Finished}, [...]time.Duration{1160 * ms, 1162 * ms, 1168 * ms})
}

func TestLate(t *testing.T) {
	for name, want := range map[string]string{
		"late-jdk17.txt": "weigh@25 inlined(mass@1 failed)",
		"late-jdk24.txt": "weigh@25 inlined(mass@1 devirtualized",
		"late-jdk25.txt": "weigh@25 inlined(mass@1 devirtualized late)",
		"late-jdk25.log": "weigh@25 inlined(mass@1 devirtualized late)",
	} {
		t.Run(name, func(t *testing.T) {
			calls := last(t, loadCase(t, name), "batch").Tree.Calls
			if got := sketch(calls); !strings.HasPrefix(got, want) || !strings.Contains(got, "), hashCode@29 intrinsic, valueOf@36") {
				t.Fatalf("batch has %s", got)
			}
			if mass := calls[0].Calls[0]; mass.Outcome == jit.Devirtualized {
				wantEqual(t, "target", mass.Callee.String(), "kiln.Late$Red::mass")
			}
		})
	}
	wantTree(t, loadCase(t, "late-draft.txt").ByID(41), "bulky@1 inlined late")
}

func TestJVMCI(t *testing.T) {
	log := loadCase(t, "jvmci.log")
	wantEqual(t, "JVMCI compilations", count(log, func(c *jit.Compilation) bool { return c.Compiler == jit.JVMCI }), 3)
	wantEqual(t, "trees", count(log, hasTree), 0)
	wantEqual(t, "end of 7", log.ByID(7).Invalidation.Reason, "JVMCI reprofile")
	wantEqual(t, "end of 9", log.ByID(9).Invalidation.Reason, "JVMCI replaced with new code")
	wantEqual(t, "end of 12", log.ByID(12).Invalidation, nil)
}

func TestTiers(t *testing.T) {
	w := load(t, casePath("tiers-jdk25.txt"))
	log := onlyRun(t, w)
	for _, c := range log.Compilations {
		if c.Method.Name == "fire" {
			wantEqual(t, fmt.Sprint("bulky inlined at tier ", c.Tier), c.Tree.Calls[0].Outcome == jit.Inlined, c.Tier == 4)
		}
	}
	coat := last(t, log, "coat")
	wantTree(t, coat, "shine@2 inlined, shine@2 inlined")
	wantEqual(t, "profile", fmt.Sprint(coat.Tree.Calls[0].Profile.Total, coat.Tree.Calls[0].Profile.Receivers),
		"5251 [{kiln.Kiln$Matte 5120} {kiln.Kiln$Gloss 131}]")
	wantEqual(t, "invalidations", w.Counts().Invalidations, 6)
}

func TestPlainInAnyDress(t *testing.T) {
	for _, name := range []string{"plain.txt", "plain-gradle.txt", "plain-sbt.txt", "plain-utf16.txt"} {
		t.Run(name, func(t *testing.T) {
			w := load(t, casePath(name))
			log := onlyRun(t, w)
			wantTree(t, log.ByID(14), "bulky@1 failed")
			wantTree(t, log.ByID(20), "bulky@1 inlined(mix@3 inlined)")
			wantEqual(t, "counts", w.Counts(), analysis.Counts{Compilations: 2, Installed: 2, CallSites: 3, Invalidations: 1})
			wantEqual(t, "14 is invalidated", log.ByID(14).Invalidation != nil, true)
		})
	}
}

func TestTwoForks(t *testing.T) {
	w := load(t, casePath("two-forks.txt"))
	wantEqual(t, "runs", len(w.Runs), 2)
	wantTree(t, w.Runs[0].JIT.ByID(20), "bulky@1 inlined(mix@3 inlined)")
	wantTree(t, w.Runs[len(w.Runs)-1].JIT.ByID(20), "bulky@1 failed")
}

func TestExcerpt(t *testing.T) {
	c := loadCase(t, "excerpt.txt").Compilations[0]
	wantEqual(t, "root", c.Method, nil)
	wantTree(t, c, "load@9 inlined(slot@3 failed, <init>@11 failed), seal@17 inlined")
	wantEqual(t, "size of an unloaded callee", c.Tree.Calls[0].Calls[1].Size, jit.Unknown)
}
