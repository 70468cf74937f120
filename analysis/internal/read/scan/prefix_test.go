package scan_test

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// prefixes give what a tool puts before line i.
var prefixes = map[string]func(i int) string{
	"sbt":         always("[info] "),
	"sbt colours": always("\x1b[0m[\x1b[0m\x1b[0minfo\x1b[0m] \x1b[0m\x1b[0m"),
	"maven":       always("[INFO] [stdout] "),
	"ant":         always("     [java] "),
	"mail":        always("> "),
	"mail twice":  always("> > "),
	"tab":         always("\t"),
	"indent":      always("    "),
	"compose":     func(i int) string { return []string{"web-1  | ", "worker | "}[i%2] },
	"gradle": func(i int) string {
		return fmt.Sprintf("2025-03-04T10:15:%02d.%03d+0000 [QUIET] [system.out] ", i/1000%60, i%1000)
	},
	"kubernetes": func(i int) string { return fmt.Sprintf("2026-01-02T03:04:05.%dZ stdout F ", i*i*7919%1e9) },
	"journal":    func(i int) string { return fmt.Sprintf("Dec %2d 12:00:%02d host java[123]: ", 9+i%2, i%60) },
	"actions":    func(i int) string { return fmt.Sprintf("2026-01-02T03:04:05.%07dZ ", i) },
	"teamcity":   func(i int) string { return fmt.Sprintf("[12:00:%02d] [Step 1/3] ", i%60) },
	"grep":       func(i int) string { return fmt.Sprintf("%d:", i+1) },
	"cat":        func(i int) string { return fmt.Sprintf("%6d\t", i+1) },
	"logger": func(i int) string {
		return fmt.Sprintf("12:00:01,%03d [%s] %-5s c.e.Pump - ", i%1000, []string{"main", "pool-1-thread-12", "Stream pump"}[i%3], levels[i%2])
	},
	"bare level":   func(i int) string { return "12:00:01 " + levels[i%2] + " " },
	"padded level": func(i int) string { return fmt.Sprintf("12:00:01 %-5s ", levels[i%3%2]) },
}

var levels = []string{"INFO", "DEBUG"}

func always(prefix string) func(int) string { return func(int) string { return prefix } }

// dress puts a prefix before each line. Like mailers and editors, it leaves no spaces at the end of a blank one.
func dress(content string, prefix func(int) string) string {
	var dressed strings.Builder
	for i, line := range slices.Collect(strings.Lines(content)) {
		if line == "\n" {
			dressed.WriteString(strings.TrimRight(prefix(i), " "))
		} else {
			dressed.WriteString(prefix(i))
		}
		dressed.WriteString(line)
	}
	return dressed.String()
}

func readStart(tb testing.TB, path string) string {
	tb.Helper()
	return startOf(tb, fixture.Open(tb, path))
}

// startOf returns a file's text, or its first half megabyte in whole lines.
func startOf(tb testing.TB, file *source.File) string {
	tb.Helper()
	const most = 512 << 10
	content, err := io.ReadAll(io.NewSectionReader(file, 0, most))
	if err != nil {
		tb.Fatal(err)
	}
	if text := string(content); len(text) == most {
		return text[:strings.LastIndexByte(text, '\n')+1]
	}
	return string(content)
}

func sameLines(t *testing.T, name string, got, want []cleaned) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d lines, want %d", name, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s: line %d is %.120q, want %.120q", name, i+1, got[i], want[i])
			return
		}
	}
}

var usualDecorators = regexp.MustCompile(`^(\[[\d:.T+-]+\])?\[\d+\.\d{3}s *\](\[[^\]]+\])+( |$)`)

// checkUntouched compares a clean file's lines with what is left once a plain pattern has taken decorators off.
func checkUntouched(t *testing.T, content string) []cleaned {
	t.Helper()
	return checkStartUntouched(t, textOf(t, content), content)
}

func checkStartUntouched(t *testing.T, text *scan.Text, content string) []cleaned {
	t.Helper()
	got := linesBetween(t, text, 0, int64(len(content)))
	for i, raw := range slices.Collect(strings.Lines(content)) {
		if want := usualDecorators.ReplaceAllString(strings.TrimRight(raw, "\r\n"), ""); got[i].Text != want {
			t.Fatalf("clean line %d is %.120q, want %.120q", i+1, got[i].Text, want)
		}
	}
	return got
}

func checkDressed(t *testing.T, content string, except ...string) {
	t.Helper()
	want := checkUntouched(t, content)
	for name, prefix := range prefixes {
		if !slices.Contains(except, name) {
			sameLines(t, name, allLines(t, textOf(t, dress(content, prefix))), want)
		}
	}
}

func TestCasesInEveryPrefix(t *testing.T) {
	for _, name := range []string{
		"plain.txt", "two-forks.txt", "tiers-jdk25.txt", "late-draft.txt", "late-jdk17.txt", "late-jdk24.txt", "xlog-jdk17.txt",
		"fragment.log", "interleaved.log", "jvmci.log", "lambda-jdk25.log",
	} {
		t.Run(name, func(t *testing.T) { checkDressed(t, readStart(t, fixture.Path("cases/"+name))) })
	}
	// Nothing tells a prefix of spaces from the depth that an excerpt was taken at.
	t.Run("excerpt.txt", func(t *testing.T) { checkDressed(t, readStart(t, fixture.Path("cases/excerpt.txt")), "indent") })
}

func TestCorpusInEveryPrefix(t *testing.T) {
	for _, name := range []string{
		"jit/jdk8/concurrent.txt", "jit/jdk17/batch.txt", "jit/jdk27/concurrent.txt", "jit/jdk25/xlog.txt", "jit/jdk25/batch.log",
		"aot/jdk21/debug.map", "aot/jdk26/resolve.log", "aot/jdk26/load.log", "aot/jdk26/assembly.log", "aot/jdk25/trace.map",
		"graph/small.xml", "graph/saved.xml", "graph/ideal.txt", "graph/ideal-phases.txt", "graph/bfs.txt", "graph/together.txt",
		"code/listings/jdk8-tiered.att.txt", "code/listings/jdk11-c2.fcml.txt", "code/listings/jdk25-c2.machcode.txt",
		"code/listings/debug26-c2.opto.txt", "code/unloaded/debug26.opto.txt", "code/unloaded/jdk17.machcode.txt",
	} {
		t.Run(name, func(t *testing.T) {
			paths, _ := filepath.Glob(fixture.Corpus(t, name) + ".*")
			if len(paths) != 1 {
				t.Fatalf("found %v", paths)
			}
			checkDressed(t, readStart(t, paths[0]))
		})
	}
}

func TestNoCorpusFileHasAPrefix(t *testing.T) {
	root := fixture.Corpus(t, "")
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Run(path[len(root):], func(t *testing.T) {
				text := textAt(t, path)
				checkStartUntouched(t, text, startOf(t, text.File))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

const (
	paddedHeader = "    210   14       3       kiln.Kiln::fire (10 bytes)\n"
	deepCall     = "                                  @ 3   kiln.Kiln::mix (6 bytes)   inline (hot)\n"
)

func TestCleanFilesThatLookPrefixed(t *testing.T) {
	for name, content := range map[string]string{
		"only headers":     strings.Repeat(paddedHeader, 3),
		"only deep calls":  strings.Repeat(deepCall, 3),
		"only intrinsics":  paddedHeader + strings.Replace(deepCall, "inline (hot)", "(intrinsic)", 1),
		"only hex":         "  0x00007f03f449ec24: 205d 493b | 6728 0f87\n  0x00007f03f449ec38: ff66 90e8\n",
		"only nodes":       "    1  Con  === 0  [[ ]]  #top\n   49  Bool  === _ 48  [[ 50 ]] [ne]\n",
		"JSON of nodes":    strings.Repeat("{\n  \"idx\": 1,\n  \"dump\": \" 1  Con  === 0  [[ ]]  #top\"\n},\n", 3),
		"one glued":        "# Fork: 1 of 1\n# Warmup Iteration   1: " + paddedHeader + "4.210 ns/op\n",
		"all glued":        strings.Repeat("Iteration   1: "+paddedHeader+"4.210 ns/op\n", 5),
		"most glued":       strings.Repeat("tick: "+paddedHeader, 5) + paddedHeader,
		"program's logger": strings.Repeat("[main] INFO ready\n", 50) + paddedHeader,
	} {
		t.Run(name, func(t *testing.T) { checkUntouched(t, content) })
	}
}

func TestPrefixOnlyOnTheJVMsLines(t *testing.T) {
	content := readStart(t, fixture.Path("cases/plain.txt"))
	noise := strings.Repeat("Downloading from central: a library that the build needs\n", 60_000)
	got := allLines(t, textOf(t, noise+dress(content, prefixes["gradle"])+"BUILD SUCCESSFUL\n"))
	sameLines(t, "gradle", got, allLines(t, textOf(t, noise+content+"BUILD SUCCESSFUL\n")))
}

func TestGlueSurvivesBehindAPrefix(t *testing.T) {
	want := strings.ReplaceAll(readStart(t, fixture.Path("cases/plain-sbt.txt")), "[info] ", "")
	sameLines(t, "sbt", allLines(t, textAt(t, fixture.Path("cases/plain-sbt.txt"))), checkUntouched(t, want))
}

func TestDoubtfulDecoratorsBehindAPrefix(t *testing.T) {
	for _, decorators := range []string{"[28333] ", "[debug] ", "[112ms] "} {
		content := strings.Repeat(decorators+startLine+"\n", 3)
		sameLines(t, decorators, allLines(t, textOf(t, dress(content, prefixes["gradle"]))), allLines(t, textOf(t, content)))
	}
}
