package analysis_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/testdata/fixture"
)

func eachJDK(t *testing.T, test func(t *testing.T, dir string)) {
	t.Helper()
	dirs, _ := filepath.Glob(fixture.Corpus(t, "jit/jdk*"))
	if len(dirs) == 0 {
		t.Fatal("the corpus has no JIT logs")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func TestCorpusRunsMergeByName(t *testing.T) {
	eachJDK(t, func(t *testing.T, dir string) {
		w := load(t, dir)
		var runs []string
		for _, run := range w.Runs {
			var names []string
			for _, file := range run.Files {
				names = append(names, strings.TrimSuffix(filepath.Base(file.Path), ".gz"))
			}
			runs = append(runs, strings.Join(names, "+"))
			wantEqual(t, "counts of "+names[0], run.Counts(), load(t, run.Files[0].Path).Counts())
		}
		want := []string{"batch.log+batch.txt", "concurrent.txt", "xlog.log+xlog.txt"}
		if filepath.Base(dir) == "jdk8" {
			want = want[:2]
		}
		wantEqual(t, "runs", fmt.Sprint(runs), fmt.Sprint(want))
		wantEqual(t, "in doubt", strings.Contains(notices(w), "Taken to be"), false)
	})
}

func TestCorpusJDKsStayApart(t *testing.T) {
	want := 0
	eachJDK(t, func(t *testing.T, dir string) { want += len(load(t, dir).Runs) })
	wantEqual(t, "runs", len(load(t, fixture.Corpus(t, "jit")).Runs), want)
}

// grep returns the lines that do, or don't, contain a word.
func grep(text, word string, contain bool) string {
	return strings.Join(slices.DeleteFunc(strings.SplitAfter(text, "\n"),
		func(line string) bool { return strings.Contains(line, word) != contain }), "")
}

func TestXlogOutputsOfOneRun(t *testing.T) {
	for _, jdk := range []string{"jdk21", "jdk25", "jdk27"} {
		path := fixture.Corpus(t, "jit/"+jdk+"/xlog.txt.gz")
		text := textOf(t, path)
		jit, traps := grep(text, "[deoptimization", false), grep(text, "[deoptimization", true)
		w := load(t, folderOf(t, map[string]string{"jit.log": jit, "deopt.log": traps}))
		onlyRun(t, w)
		wantEqual(t, "counts", w.Counts(), load(t, path).Counts())
		other := textOf(t, fixture.Corpus(t, "jit/jdk26/xlog.txt.gz"))
		wantEqual(t, "runs with another JVM's traps", len(load(t, folderOf(t, map[string]string{"jit.log": other, "deopt.log": traps})).Runs), 2)
	}
}

func TestRotatedPiecesInAnyOrder(t *testing.T) {
	whole := load(t, casePath("xlog-jdk17.txt"))
	// Without the wall clock, only ids, uptimes and names tie the pieces together.
	lines := strings.SplitAfter(regexp.MustCompile(`(?m)^\[.*?\]`).ReplaceAllString(textOf(t, casePath("xlog-jdk17.txt")), ""), "\n")
	dir := folderOf(t, map[string]string{
		"j.log.3": strings.Join(lines[:8], ""), "j.log.4": strings.Join(lines[8:18], ""),
		"j.log.0": strings.Join(lines[18:29], ""), "j.log": strings.Join(lines[29:], ""),
	})
	for _, order := range [][]string{{""}, {"j.log.4", "j.log", "j.log.3", "j.log.0"}} {
		var paths []string
		for _, name := range order {
			paths = append(paths, filepath.Join(dir, name))
		}
		w := load(t, paths...)
		wantEqual(t, "start of 12", onlyRun(t, w).ByID(12).Started, whole.Runs[0].JIT.ByID(12).Started)
		wantEqual(t, "counts", w.Counts(), whole.Counts())
	}
}

func TestRotationThroughATree(t *testing.T) {
	text := textOf(t, casePath("xlog-jdk17.txt"))
	lines := strings.SplitAfter(text, "\n")
	dir := folderOf(t, map[string]string{"j.log.0": strings.Join(lines[:16], ""), "j.log": strings.Join(lines[16:], "")})
	wantSameRuns(t, load(t, dir), loadText(t, text))
	for _, paths := range [][]string{{dir}, {dir, casePath("xlog-jdk17.txt")}} {
		w := load(t, paths...)
		onlyRun(t, w)
		wantEqual(t, "calls", w.Counts().CallSites, 12)
	}
}

func TestCopyCountsOnce(t *testing.T) {
	for _, name := range []string{"lambda-jdk25.log", "two-forks.txt", "excerpt.txt"} {
		alone := load(t, casePath(name))
		w := load(t, casePath(name), fixture.Write(t, "copy.gz", gzipped(textOf(t, casePath(name)))), casePath(name))
		wantEqual(t, name, w.Counts(), alone.Counts())
		wantEqual(t, "runs", len(w.Runs), len(alone.Runs))
		wantEqual(t, "files of the run", len(w.Runs[0].Files), 2)
	}
	onlyRun(t, load(t, casePath("plain.txt"), casePath("plain-gradle.txt")))
}

func TestEarlierCopyOfGrowingLog(t *testing.T) {
	for _, name := range []string{"trap-storm.log", "tiers-jdk25.txt", "xlog-jdk17.txt"} {
		text := textOf(t, casePath(name))
		w := load(t, fixture.Write(t, "earlier", text[:len(text)*2/3]), casePath(name))
		onlyRun(t, w)
		wantEqual(t, name, w.Counts(), load(t, casePath(name)).Counts())
	}
}

func TestLookAlikeRunsStayApart(t *testing.T) {
	text := textOf(t, casePath("tiers-jdk25.txt"))
	aMomentLater := regexp.MustCompile(`(?m)^\d+`).ReplaceAllStringFunc(text, func(ms string) string {
		n, _ := strconv.Atoi(ms)
		return strconv.Itoa(n + 1)
	})
	xml := textOf(t, casePath("lambda-jdk25.log"))
	first, second, _ := strings.Cut(textOf(t, casePath("two-forks.txt")), "# Fork: 2 of 2")
	for name, files := range map[string]map[string]string{
		"times":  {"a": text, "b": aMomentLater},
		"pid":    {"a": xml, "b": strings.Replace(xml, "process='23762'", "process='23763'", 1)},
		"start":  {"a": xml, "b": strings.Replace(xml, "time_ms='1798198964513'", "time_ms='1798198964514'", 1)},
		"stamps": {"a": xml, "b": strings.ReplaceAll(xml, "stamp='0.", "stamp='1.")},
		"trees":  {"a": first, "b": second},
	} {
		wantEqual(t, "runs that differ in "+name, len(load(t, folderOf(t, files)).Runs), 2)
	}
}

func TestWeakEvidenceIsNoted(t *testing.T) {
	timeless := regexp.MustCompile(`(?m)^\[.*?\]\[.*?\]`).ReplaceAllString(textOf(t, casePath("xlog-jdk17.txt")), "")
	w := load(t, fixture.Write(t, "stdout.txt", "    232    9    b  3       kiln.Kiln::coat (8 bytes)\n"), fixture.Write(t, "jit.log", timeless))
	onlyRun(t, w)
	wantNotice(t, w, "note: Taken to be from the same JVM run as stdout.txt")
}
