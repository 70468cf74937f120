package analysis_test

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/internal/fault"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// cutsOf returns ascending lengths to cut a text to, the whole of it last.
func cutsOf(text string, n int) []int {
	random := rand.New(rand.NewPCG(1, uint64(len(text))))
	cuts := []int{0, len(text) - 1, len(text)}
	for range n {
		cuts = append(cuts, random.IntN(len(text)))
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// amounts counts all that a longer piece of the same log can only add to.
func amounts(all content) map[string]int {
	n := all.Counts
	counts := map[string]int{
		"compilations": n.Compilations, "calls": n.CallSites, "invalidations": n.Invalidations, "traps": n.TrapsFired,
		"assets": n.Assets, "links": n.Links, "graphs": n.Graphs,
	}
	for _, run := range all.Runs {
		if run.AOT != nil {
			counts["exclusions"] += len(run.AOT.Exclusions)
			counts["loads"] += len(run.AOT.Loads)
		}
	}
	for _, graph := range all.Graphs {
		counts["nodes"] += len(graph.Nodes)
	}
	for _, code := range all.Code {
		counts["instructions"] += len(code.Instructions)
		counts["listings with code"] += min(1, len(code.Instructions))
	}
	return counts
}

func TestCutLogKeepsWhatWasComplete(t *testing.T) {
	for format, text := range everyFormat(t) {
		t.Run(format, func(t *testing.T) {
			runs := len(loadText(t, text).Runs)
			wantAtLeast := func(least map[string]int, cut int) map[string]int {
				w := loadText(t, text[:cut])
				if said := notices(w); strings.Contains(said, "is a bug") || len(w.Runs) == 0 && said == "" || len(w.Runs) > runs {
					t.Fatalf("cut at %d: %d runs, and notices %q", cut, len(w.Runs), said)
				}
				now := amounts(contentOf(t, w))
				for what, n := range least {
					if now[what] < n {
						t.Errorf("cut at %d, after %q: %s fell from %d to %d", cut, text[max(0, cut-60):cut], what, n, now[what])
					}
				}
				return now
			}
			// What the whole lines give can't be taken away, by part of the next line or by later ones.
			var complete map[string]int
			for _, cut := range cutsOf(text, 150) {
				complete = wantAtLeast(complete, strings.LastIndexByte(text[:cut], '\n')+1)
				wantAtLeast(complete, cut)
			}
		})
	}
}

func TestInvalidationCutBeforeItsMessageIsNoNewRun(t *testing.T) {
	text, _, _ := strings.Cut(textOf(t, casePath("plain.txt")), "   made not entrant")
	wantEqual(t, "compilations", len(onlyRun(t, loadText(t, text)).Compilations), 2)
	wantEqual(t, "compilations of two forks", loadText(t, text+"   made not entrant\n"+text[:strings.LastIndexByte(text, '\n')]).Counts().Compilations, 4)
}

func TestCutClassFileIsExplained(t *testing.T) {
	class := baseClass(t)
	path := filepath.Join(t.TempDir(), "JitDemo$Base.class")
	for _, cut := range cutsOf(class, 100) {
		write(t, path, class[:cut])
		w := load(t, path)
		_, err := w.Library.Method(baseID, baseIDSize)
		if whole := cut == len(class); w.Files[0].Failed() == whole || (err == nil) != whole || strings.Contains(notices(w), "is a bug") {
			t.Errorf("cut at %d of %d: %v, and notices %q", cut, len(class), err, notices(w))
		}
	}
}

func TestInputPastALimitKeepsWhatCameBefore(t *testing.T) {
	plain, log := textOf(t, casePath("plain.txt")), textOf(t, casePath("trap-storm.log"))
	lastTask := strings.LastIndex(log, "<parse ")
	for want, text := range map[string]string{
		"limit of 16 MB":       plain + strings.Repeat("x", scan.MaxLineLength+1),
		"more than 250 levels": strings.Replace(plain, "   @ 3", strings.Repeat(" ", 600)+"@ 3", 1),
		"Reading stopped":      log[:lastTask] + strings.Repeat("<parse method='1' uses='1'>\n", 2000),
	} {
		w := loadText(t, text)
		wantNotice(t, w, want)
		wantEqual(t, "compilations are kept", w.Counts().Compilations >= 2, true)
	}
}

func TestLoadNeedsNoWritableFolder(t *testing.T) {
	text := textOf(t, casePath("plain.txt"))
	path := fixture.Write(t, "jit.txt.gz", gzipped(strings.Repeat("the program's own output\n", 50_000)+text))
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "TMPDIR", "TMP", "LocalAppData"} {
		t.Setenv(name, path)
	}
	wantEqual(t, "counts", load(t, path).Counts(), loadText(t, text).Counts())
}

func TestLogsInAJarAreMentioned(t *testing.T) {
	files := map[string]string{"JitDemo$Base.class": baseClass(t), "out/jit.txt": textOf(t, casePath("plain.txt"))}
	wantEqual(t, "runs in a zip", len(load(t, fixture.Write(t, "report.zip", zipped(files))).Runs), 1)
	wantEqual(t, "notices about a jar's resources", notices(load(t, fixture.Write(t, "app.jar", zipped(files)))), "")
	files["out/jit.log"] = files["out/jit.txt"]
	wantNotice(t, load(t, fixture.Write(t, "app.jar", zipped(files))), "may be logs: out/jit.log")
}

func TestPanicInAStreamBecomesNotice(t *testing.T) {
	w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "broken", Reader: struct{ io.Reader }{}}}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	wantNotice(t, w, "nil pointer")
}

func TestPanicInCompareAllBecomesError(t *testing.T) {
	broken := []*asm.Listing{{Method: &baseID, Read: func(context.Context) (*asm.Code, error) { panic("broken") }}}
	if _, err := asm.CompareAll(t.Context(), broken, [][]*asm.Listing{broken, broken}, jvm.NewPattern("")); !errors.Is(err, fault.ErrBug) {
		t.Errorf("got %v", err)
	}
}

func TestTooManyOpenFilesGetsNoAdviceOnLogging(t *testing.T) {
	w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "jit.log", Reader: iotest.ErrReader(syscall.EMFILE)}}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if said := notices(w); !strings.HasSuffix(said, "ulimit -n.\n") {
		t.Error(said)
	}
}
