package analysis_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// cutInto deals a text's lines out to files, in order and in equal shares.
func cutInto(text string, names ...string) map[string]string {
	lines, files := strings.SplitAfter(text, "\n"), map[string]string{}
	for i, name := range names {
		files[name] = strings.Join(lines[i*len(lines)/len(names):(i+1)*len(lines)/len(names)], "")
	}
	return files
}

var decorators = regexp.MustCompile(`(?m)^(\[[^\]]*\])+ `)

func wantSameRuns(t *testing.T, got, want *analysis.Workspace) {
	t.Helper()
	anywhere := cmp.Comparer(func(a, b source.Pos) bool { return a.Valid() == b.Valid() })
	if diff := cmp.Diff(contentOf(t, want).Runs, contentOf(t, got).Runs, anywhere, sameContent[1]); diff != "" {
		t.Errorf("-whole +rotated\n%s\n%s", diff, notices(got))
	}
}

func TestRotatedLogReadsAsTheWhole(t *testing.T) {
	formats := everyFormat(t)
	for _, format := range []string{"Xlog", "resolve", "Skipping", "class+load"} {
		for how, text := range map[string]string{"decorated": formats[format], "bare": decorators.ReplaceAllString(formats[format], "")} {
			for _, names := range [][]string{
				{"j.log.0", "j.log"}, {"j.log.0", "j.log.1", "j.log"}, {"j.log.00", "j.log.01", "j.log.02", "j.log.03", "j.log"},
			} {
				t.Run(fmt.Sprint(format, " ", how, " ", len(names)), func(t *testing.T) {
					w := load(t, folderOf(t, cutInto(text, names...)))
					wantSameRuns(t, w, loadText(t, text))
					wantEqual(t, "files of the run", len(w.Runs[0].Files), len(names))
					if said := notices(w); strings.Contains(said, "warning") {
						t.Error(said)
					}
				})
			}
		}
	}
}

func TestRotationAtEveryLine(t *testing.T) {
	text := everyFormat(t)["Xlog"]
	whole, lines := loadText(t, text), strings.SplitAfter(text, "\n")
	for n := 1; n < len(lines); n++ {
		dir := folderOf(t, map[string]string{"j.log.0": strings.Join(lines[:n], ""), "j.log": strings.Join(lines[n:], "")})
		w := load(t, filepath.Join(dir, "j.log"), filepath.Join(dir, "j.log.0"))
		wantSameRuns(t, w, whole)
		wantEqual(t, "failed", w.Files[0].Failed() || w.Files[1].Failed(), false)
	}
}

func TestEvidenceNamesThePiece(t *testing.T) {
	lines := strings.SplitAfter(everyFormat(t)["Xlog"], "\n")
	w := load(t, folderOf(t, map[string]string{"j.log.0": strings.Join(lines[:16], ""), "j.log": strings.Join(lines[16:], "")}))
	for _, want := range onlyRun(t, loadText(t, strings.Join(lines, ""))).Compilations {
		name, line := "j.log.0", want.At.Line()
		if line > 16 {
			name, line = "j.log", line-16
		}
		at := onlyRun(t, w).ByID(want.ID).At
		wantEqual(t, "position", at.String(), fmt.Sprint(name, ":", line))
		excerpt, err := at.Excerpt(0, 0)
		if err != nil || excerpt[0].Text+"\n" != lines[want.At.Line()-1] {
			t.Errorf("excerpt of %s: %v, %v", at, excerpt, err)
		}
	}
}

func TestOrdersOfRotation(t *testing.T) {
	formats := everyFormat(t)
	ring := load(t, folderOf(t, cutInto(formats["Xlog"], "j.log.1", "j.log.2", "j.log.0", "j.log")))
	whole := loadText(t, formats["Xlog"])
	whole.Runs[0].JIT.Declared.MidRun = true // which only the ring's numbers show
	wantSameRuns(t, ring, whole)
	wantNotice(t, ring, "The start of the log is missing")
	logrotate := load(t, folderOf(t, cutInto(formats["PrintInlining"], "out.3", "out.2", "out.1", "out")))
	wantSameRuns(t, logrotate, loadText(t, formats["PrintInlining"]))
}

func TestPiecesAddedOneByOne(t *testing.T) {
	text := everyFormat(t)["resolve"]
	dir := folderOf(t, cutInto(text, "r.log.0", "r.log"))
	w, err := load(t, filepath.Join(dir, "r.log")).Add(t.Context(), analysis.Paths(filepath.Join(dir, "r.log.0")), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	wantSameRuns(t, w, loadText(t, text))
}

func TestLogOfAnEarlierJVMIsNoPiece(t *testing.T) {
	for format, text := range map[string]string{"Xlog": everyFormat(t)["Xlog"], "loads": textOf(t, fixture.Path("aot/load.log"))} {
		text = decorators.ReplaceAllString(text, "")
		files := cutInto(text, "j.log.1", "j.log")
		files["j.log.0"] = text + "\n"
		w := load(t, folderOf(t, files))
		wantEqual(t, format+" runs", len(w.Runs), 2)
		wantNotice(t, w, "2 pieces, from j.log.1 to j.log.")
	}
}

func TestTreeIsNotJoinedAcrossAMissingPiece(t *testing.T) {
	header := func(id int) string {
		return fmt.Sprintf("[0.%03ds][info][jit,compilation] %4d       3       kiln.Kiln::fire (10 bytes)\n", id, id)
	}
	call := func(id int) string {
		return fmt.Sprintf("[0.%03ds][debug][jit,inlining] %30s@ %d   kiln.Kiln::mix (6 bytes)   inline\n", id, "", id)
	}
	for _, later := range []string{"j.log.2", "j.log"} {
		w := load(t, folderOf(t, map[string]string{"j.log.0": header(1) + call(1), later: call(9) + header(10) + call(10)}))
		wantEqual(t, "calls of 1", len(onlyRun(t, w).ByID(1).Tree.Calls), 1)
		wantEqual(t, "id of the tail", onlyRun(t, w).Compilations[2].ID, jit.Unknown)
		wantNotice(t, w, "A piece of the rotated log seems to be missing")
	}
}
