package analysis_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func load(t *testing.T, paths ...string) *analysis.Workspace {
	t.Helper()
	return add(t, new(analysis.Workspace), paths...)
}

func add(t *testing.T, to *analysis.Workspace, paths ...string) *analysis.Workspace {
	t.Helper()
	w, err := to.Add(t.Context(), analysis.Paths(paths...), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func casePath(name string) string { return fixture.Path("cases/" + name) }

func textOf(t testing.TB, path string) string {
	t.Helper()
	file := fixture.Open(t, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func gzipped(text string) string {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buf.String()
}

// folderOf writes files, by name, into a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func notices(w *analysis.Workspace) string {
	var all strings.Builder
	for _, file := range w.Files {
		for _, n := range file.Notices {
			all.WriteString(n.Severity.String() + ": " + n.Text + "\n")
		}
	}
	return all.String()
}

func wantNotice(t *testing.T, w *analysis.Workspace, part string) {
	t.Helper()
	if !strings.Contains(notices(w), part) {
		t.Errorf("no notice says %q:\n%s", part, notices(w))
	}
}

func TestBadFileIsExplainedAndOthersLoad(t *testing.T) {
	for want, path := range map[string]string{
		"can't be read":  filepath.Join(t.TempDir(), "missing.log"),
		"is empty":       fixture.Write(t, "empty.log", ""),
		"Nothing in":     fixture.Write(t, "notes.txt", "Dear all,\nthe build is green.\n"),
		"binary file":    fixture.Write(t, "core", "\x7fELF\x14\x00\x00\x00\x08\x00\xf3\x9c\x21\x58"),
		"in this folder": t.TempDir(),
	} {
		t.Run(want, func(t *testing.T) {
			w := load(t, path, casePath("plain.txt"))
			if !w.Files[0].Failed() || w.Files[1].Failed() || w.Counts().Compilations != 2 {
				t.Errorf("counts %+v, notices:\n%s", w.Counts(), notices(w))
			}
			wantNotice(t, w, want)
			wantNotice(t, w, "-XX:+LogCompilation")
		})
	}
}

func TestFolderPassesOverUnrelatedFiles(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"b/deep/jit.txt": textOf(t, casePath("plain.txt")),
		"a.log.gz":       gzipped(textOf(t, casePath("lambda-jdk17.log"))),
		"launcher":       "\xca\xfe\xba\xbe\x00\x00\x00\x41",
		"heap.hprof":     "JAVA PROFILE 1.0.2\x00" + strings.Repeat("\x00\x00\x01\x07\xff", 100_000),
		"README":         "hello\n",
		"empty":          "",
		".git/packed":    textOf(t, casePath("two-forks.txt")),
	})
	w := load(t, dir)
	var names []string
	for _, file := range w.Files[1:] {
		names = append(names, filepath.Base(file.Path))
	}
	if !slices.Equal(names, []string{"a.log.gz", "jit.txt"}) || len(w.Runs) != 2 || strings.Count(notices(w), "\n") != 1 {
		t.Errorf("files %v, %d runs, notices:\n%s", names, len(w.Runs), notices(w))
	}
	wantNotice(t, w, "note: Passed over 4 files")
	wantNotice(t, load(t, dir, filepath.Join(dir, "README")), "error: Nothing in")
}

func TestSnapshotsCloseOnTheirOwn(t *testing.T) {
	first := load(t, casePath("plain.txt"))
	second := add(t, first, casePath("lambda-jdk17.log"))
	if len(first.Runs) != 1 || len(second.Runs) != 2 || first.Runs[0].JIT != second.Runs[0].JIT {
		t.Fatalf("%d and %d runs, want 1 and 2 that share the first", len(first.Runs), len(second.Runs))
	}
	at := first.Runs[0].JIT.ByID(20).At
	_, _ = first.Close(), first.Close()
	if _, err := at.Excerpt(0, 0); err != nil {
		t.Errorf("with one snapshot open: %v", err)
	}
	_ = second.Close()
	if _, err := at.Excerpt(0, 0); err == nil {
		t.Error("the file outlived its last snapshot")
	}
}

func TestPathGivenAgainIsReadAfresh(t *testing.T) {
	text := textOf(t, casePath("plain.txt"))
	path := fixture.Write(t, "jit.txt", strings.Join(strings.SplitAfter(text, "\n")[:2], ""))
	before := load(t, path, casePath("lambda-jdk17.log"))
	write(t, path, text)
	after := add(t, before, path)
	if b, a := before.Runs[0].Counts().Compilations, after.Runs[0].Counts().Compilations; b != 1 || a != 2 || len(after.Files) != 2 {
		t.Errorf("%d then %d compilations in %d files, want 1 then 2 in 2", b, a, len(after.Files))
	}
}

func TestProgressAndCancellation(t *testing.T) {
	inputs := analysis.Paths(fixture.Path("cases"))
	var fractions []float64
	w, err := analysis.Load(t.Context(), inputs, analysis.Options{OnProgress: func(p analysis.Progress) { fractions = append(fractions, p.Fraction) }})
	if err != nil {
		t.Fatal(err)
	}
	_ = w.Close()
	if !slices.IsSorted(fractions) || fractions[0] != 0 || fractions[len(fractions)-1] != 1 {
		t.Errorf("progress went %v", fractions)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w, err = analysis.Load(ctx, inputs, analysis.Options{OnProgress: func(analysis.Progress) { cancel() }})
	if w != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load returned %v, %v", w, err)
	}
}

func BenchmarkLoadLarge(b *testing.B) { benchmarkLoad(b, fixture.Large(b)) }

func BenchmarkLoadTraceMap(b *testing.B) {
	packed := fixture.Corpus(b, "aot/jdk25/trace.map.zst")
	benchmarkLoad(b, fixture.Write(b, "trace.map", textOf(b, packed)))
}

func benchmarkLoad(b *testing.B, path string) {
	b.Helper()
	inputs := analysis.Paths(path)
	var peak uint64
	for b.Loop() {
		b.StopTimer()
		runtime.GC()
		stop := watchHeap()
		b.StartTimer()
		w, err := analysis.Load(b.Context(), inputs, analysis.Options{})
		peak = max(peak, stop())
		if err != nil || len(w.Runs) == 0 {
			b.Fatalf("nothing was loaded: %v", err)
		}
		b.SetBytes(w.Files[0].Size)
		_ = w.Close()
	}
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
}

// watchHeap samples the heap, garbage included, until stop is called, which returns the largest size seen.
func watchHeap() (stop func() uint64) {
	done, result := make(chan struct{}), make(chan uint64)
	go func() {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		var peak uint64
		for stopped := false; !stopped; {
			select {
			case <-done:
				stopped = true
			case <-time.After(2 * time.Millisecond):
			}
			metrics.Read(sample)
			peak = max(peak, sample[0].Value.Uint64())
		}
		result <- peak
	}()
	return func() uint64 {
		close(done)
		return <-result
	}
}
