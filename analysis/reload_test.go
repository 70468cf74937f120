package analysis_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// lazyReads does each kind of reading that comes after the load, and returns how each went.
func lazyReads(t *testing.T, w *analysis.Workspace) (errs []error) {
	for _, run := range w.Runs {
		for _, c := range run.JIT.Compilations {
			if c.Annotations != nil {
				_, err := c.Annotations()
				_, excerptErr := c.At.Excerpt(1, 1)
				errs = append(errs, err, excerptErr)
				wantEqual(t, "has a line", c.At.Line() > 0, err == nil)
				break
			}
		}
		for _, c := range run.Graphs {
			_, err := c.Phases[0].Load(t.Context())
			errs = append(errs, err)
		}
		for _, listing := range run.Listings {
			_, err := listing.Load(t.Context())
			errs = append(errs, err)
		}
	}
	return errs
}

// overwrite writes over a file, a while after it was written first.
func overwrite(t *testing.T, path, text string) {
	t.Helper()
	write(t, path, text)
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
}

func TestOverwrittenLogIsNotReadFrom(t *testing.T) {
	padding := strings.Repeat("\n", 600<<10) // so that the file is read in place
	for _, from := range []string{"cases/lambda-jdk17.log", "graph/small.xml.gz", "graph/ideal.txt.gz", "code/jdk25-c2.machcode.txt.gz", "code/opto-mutants/original.txt.gz"} {
		text := textOf(t, fixture.Path(from)) + padding
		edit := func(at int) string { return text[:at] + "#" + text[at+1:] }
		for name, c := range map[string]struct {
			text    string
			changed bool
		}{
			"same size": {edit(len(text) - 300_000), true}, "longer, with the same start": {edit(len(text)-2) + "more\n", true},
			"shorter": {text[:len(text)-1], true}, "emptied": {"", true},
			"grown": {text + "more\n", false}, "touched": {text, false}, "replaced by rename": {"other\n", false},
		} {
			t.Run(from+" "+name, func(t *testing.T) {
				path := fixture.Write(t, "jit.log", text)
				w := load(t, path)
				if name != "replaced by rename" {
					overwrite(t, path, c.text)
				} else if err := os.Rename(fixture.Write(t, "new.log", c.text), path); err != nil {
					t.Skip(err)
				}
				errs := lazyReads(t, w)
				wantEqual(t, "something is read", len(errs) > 0, true)
				for _, err := range errs {
					if (err != nil) != c.changed || c.changed && !errors.Is(err, source.ErrChanged) {
						t.Fatalf("got %v", err)
					}
				}
				wantEqual(t, "the error names the file", !c.changed || strings.Contains(errs[0].Error(), "jit.log has changed"), true)
				wantEqual(t, "changed", slices.Equal(w.Changed(), []string{path}), c.changed)
			})
		}
	}
}

func TestChangeIsNoticedWithoutTheClock(t *testing.T) {
	text := textOf(t, casePath("lambda-jdk17.log")) + strings.Repeat("\n", 600<<10)
	path := fixture.Write(t, "jit.log", text)
	w := load(t, path)
	was, _ := os.Stat(path)
	write(t, path, strings.ReplaceAll(text, "bci='", "BCI='"))
	if err := os.Chtimes(path, time.Time{}, was.ModTime()); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "changed", errors.Is(lazyReads(t, w)[0], source.ErrChanged), true)
}

func TestRebuiltClassIsNotRead(t *testing.T) {
	class := baseClass(t)
	rebuilt := strings.Replace(class, "\x04\xac", "\x05\xac", 1)
	for name, pack := range map[string]func(string) string{
		"JitDemo$Base.class": func(class string) string { return class },
		"app.jar":            func(class string) string { return zipped(map[string]string{"JitDemo$Base.class": class}) },
		"app.zip":            func(class string) string { return zipped(map[string]string{"JitDemo$Base.class": class, "empty": ""}) },
	} {
		dir := folderOf(t, map[string]string{name: pack(class)})
		w := load(t, dir)
		overwrite(t, filepath.Join(dir, name), pack(rebuilt))
		m, err := w.Library.Method(baseID, baseIDSize)
		if name == "app.zip" && err == nil { // a small zip is in memory
			wantEqual(t, name, m.Code[0].Mnemonic, "iconst_1")
		} else if !errors.Is(err, source.ErrChanged) || !slices.Equal(w.Changed(), []string{dir}) {
			t.Errorf("%s: %v, and %q changed", name, err, w.Changed())
		}
		again, _ := w.Reload(t.Context(), analysis.Options{})
		if m, err := again.Library.Method(baseID, baseIDSize); err != nil || m.Code[0].Mnemonic != "iconst_2" {
			t.Errorf("%s reloaded: %v", name, err)
		}
		_ = again.Close()
	}
}

func TestReloadReadsFoldersAfreshAndKeepsStreams(t *testing.T) {
	dir := folderOf(t, map[string]string{"old.log": textOf(t, casePath("lambda-jdk17.log"))})
	w := add(t, loadText(t, zipped(map[string]string{"jit.txt": textOf(t, casePath("plain.txt"))})), dir)
	if err := os.Rename(filepath.Join(dir, "old.log"), filepath.Join(dir, "new.log")); err != nil {
		t.Fatal(err)
	}
	again, err := w.Reload(t.Context(), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer again.Close()
	if len(again.Files) != 2 || again.Files[0].Path != "standard input!/jit.txt" || filepath.Base(again.Files[1].Path) != "new.log" {
		t.Errorf("%d files, notices:\n%s", len(again.Files), notices(again))
	}
}

func TestAClassPathFolderGivesNoLogs(t *testing.T) {
	log := textOf(t, casePath("plain.txt"))
	w, err := analysis.Load(t.Context(), []analysis.Input{
		{Path: folderOf(t, map[string]string{"old.log": log, "JitDemo$Base.class": baseClass(t)}), ClassesOnly: true},
		{Path: folderOf(t, map[string]string{"older.log": log}), ClassesOnly: true},
	}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	again, err := w.Reload(t.Context(), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer again.Close()
	for _, w := range []*analysis.Workspace{w, again} {
		if len(w.Runs) != 0 || !w.Library.Has("JitDemo$Base") || notices(w) != "" {
			t.Errorf("%d runs, notices:\n%s", len(w.Runs), notices(w))
		}
	}
}
