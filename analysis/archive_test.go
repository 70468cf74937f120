package analysis_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func tarred(files map[string]string, more ...*tar.Header) string {
	var text strings.Builder
	archive := tar.NewWriter(&text)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) { // not the order of a folder
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		_, _ = io.WriteString(archive, files[name])
	}
	for _, header := range more {
		_ = archive.WriteHeader(header)
	}
	_ = archive.Close()
	return text.String()
}

func zstded(text string) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return string(encoder.EncodeAll([]byte(text), nil))
}

// bugReport has each kind of file that a folder's load treats in its own way.
func bugReport(t *testing.T) map[string]string {
	files := cutInto(everyFormat(t)["Xlog"], "rotated/j.log.0", "rotated/j.log.1", "rotated/j.log")
	for folder, from := range map[string]string{
		"demo": "demo", "killed": "cases/killed-jvm", "one-step": "cases/aot-one-step", "src": "programs",
	} {
		root := os.DirFS(fixture.Path(from))
		_ = fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, _ error) error {
			if data, err := fs.ReadFile(root, name); err == nil {
				files[folder+"/"+name] = string(data)
			}
			return nil
		})
	}
	forks := textOf(t, casePath("two-forks.txt"))
	maps.Copy(files, map[string]string{
		"lib/app.jar": zipped(map[string]string{"JitDemo$Base.class": baseClass(t)}), "out/JitDemo.class": textOf(t, fixture.Path("classes/JitDemo.class")),
		"README": "hello\n", ".git/packed": forks, "__MACOSX/forks.txt": forks, "out/._JitDemo.class": "\x00\x05\x16\x07",
		"ci.tgz": gzipped(tarred(map[string]string{"plain.txt": textOf(t, casePath("plain.txt"))})),
	})
	return files
}

// outline says which files make each run and what was found in it, with the root left out.
func outline(w *analysis.Workspace, root string) string {
	var text strings.Builder
	for _, run := range w.Runs {
		for _, file := range run.Files {
			fmt.Fprintln(&text, strings.TrimPrefix(filepath.ToSlash(file.Path), root), file.Format, file.Size, len(file.Notices))
		}
		result := findings.Check(run, findings.Options{Library: w.Library, LostInput: w.HasLostInput()})
		fmt.Fprintln(&text, run.Counts(), result.Verdict, result.Checked, len(result.Findings), result.Unchecked)
	}
	return text.String()
}

func TestArchiveReadsAsItsFolder(t *testing.T) {
	files := bugReport(t)
	dir := folderOf(t, files)
	folder, plain := load(t, dir), tarred(files)
	want := outline(folder, filepath.ToSlash(dir)+"/")
	if n := folder.Counts(); n.Assets == 0 || n.Graphs == 0 || !strings.Contains(want, "ci.tgz!/plain.txt") || strings.Contains(want, "forks") {
		t.Fatalf("the folder gives\n%s", want)
	}
	for name, packed := range map[string]string{"a.zip": zipped(files), "a.tar": plain, "a.tgz": gzipped(plain), "no extension": zstded(plain)} {
		path := fixture.Write(t, name, packed)
		for root, w := range map[string]*analysis.Workspace{path: load(t, path), "standard input": loadText(t, packed)} {
			wantEqual(t, name+" from "+root, outline(w, filepath.ToSlash(root)+"!/"), want)
			wantEqual(t, "notices", strings.Count(notices(w), "\n"), strings.Count(notices(folder), "\n"))
			_, classErr := w.Library.Method(baseID, baseIDSize)
			if _, err := w.Library.Source("JitDemo", ""); err != nil || classErr != nil {
				t.Error(name, err, classErr)
			}
		}
	}
	wantSameRuns(t, load(t, fixture.Write(t, "a.tar", plain)), folder)
}

func TestMemberIsNamedWithItsArchive(t *testing.T) {
	text := textOf(t, casePath("plain.txt"))
	path := fixture.Write(t, "logs.tar", tarred(map[string]string{"/../../run/./jit.txt": text},
		&tar.Header{Name: "link.txt", Typeflag: tar.TypeSymlink, Linkname: casePath("two-forks.txt")},
		&tar.Header{Name: "hard.txt", Typeflag: tar.TypeLink, Linkname: "run/jit.txt"},
		&tar.Header{Name: "fifo", Typeflag: tar.TypeFifo}))
	w := load(t, path)
	at := onlyRun(t, w).Compilations[0].At
	wantEqual(t, "path", at.File.Path, path+"!/run/jit.txt")
	wantEqual(t, "position", at.String(), fmt.Sprint("logs.tar!/run/jit.txt:", loadCase(t, "plain.txt").Compilations[0].At.Line()))
	wantEqual(t, "archive", w.Runs[0].Files[0].Archive, path)
	wantNotice(t, w, "Passed over 3 files")
	beside, _ := os.ReadDir(filepath.Dir(path))
	wantEqual(t, "files beside the archive", len(beside), 1)
}

func TestArchiveGivenAgainTakesItsOwnPlace(t *testing.T) {
	plain, lambda := textOf(t, casePath("plain.txt")), textOf(t, casePath("lambda-jdk17.log"))
	path := fixture.Write(t, "logs.zip", zipped(map[string]string{"a.txt": plain, "b.log": lambda}))
	before := load(t, path, filepath.Dir(path))
	wantEqual(t, "runs", len(before.Runs), 2)
	write(t, path, zipped(map[string]string{"b.log": lambda}))
	for _, again := range []string{path, filepath.Dir(path)} {
		if after := add(t, before, again); len(after.Files) != 1 || after.Files[0].Path != path+"!/b.log" {
			t.Errorf("%s again: %d files", again, len(after.Files))
		}
	}
	if _, err := before.Runs[0].JIT.Compilations[0].At.Excerpt(0, 0); err != nil {
		t.Error(err)
	}
}

func TestCutArchiveGivesWhatItHas(t *testing.T) {
	lambda := textOf(t, casePath("lambda-jdk17.log"))
	files := map[string]string{"a.txt": textOf(t, casePath("plain.txt")), "b.log": lambda, "c.txt": textOf(t, casePath("two-forks.txt"))}
	for name, packed := range map[string]string{"zip": zipped(files), "tar": tarred(files), "tgz": gzipped(tarred(files))} {
		most := 0
		for _, cut := range append(cutsOf(packed[:len(packed)-600], 30), 2048, len(packed)-1024, len(packed)-30) {
			if cut < 600 || cut >= len(packed) || name == "tar" && cut > len(packed)-1024 {
				continue
			}
			w := loadText(t, packed[:cut])
			if wantNotice(t, w, "cut short"); !w.HasLostInput() {
				t.Errorf("%s cut at %d: nothing counts as lost", name, cut)
			}
			most = max(most, w.Counts().Compilations)
		}
		wantEqual(t, name+": compilations before a late cut", most, loadText(t, packed).Counts().Compilations)
	}
	// The cut leaves the directory of the stored jar as the last.
	jar := zipped(map[string]string{"JitDemo$Base.class": baseClass(t)})
	packed := zipped(map[string]string{"A.log": lambda, "BOOT-INF/lib/app.jar": jar})
	w := loadText(t, packed[:strings.Index(packed, jar)+len(jar)+16])
	wantNotice(t, w, "cut short")
	wantEqual(t, "the log and the class", len(w.Runs) == 1 && w.Library.Has(baseID.Class), true)

	// Some tools write the sizes of every member as zip64.
	var wide string
	for _, name := range []string{"a.txt", "b.log"} {
		size := string(binary.LittleEndian.AppendUint64(nil, uint64(len(files[name]))))
		wide += "PK\x03\x04" + strings.Repeat("\x00", 14) + strings.Repeat("\xff", 8) + "\x05\x00\x14\x00" + name + "\x01\x00\x10\x00" + size + size + files[name]
	}
	wantEqual(t, "runs in a zip64 with no directory", len(loadText(t, wide).Runs), 2)

	damaged := []byte(zipped(map[string]string{"BOOT-INF/lib/stored.log": lambda}))
	damaged[len(damaged)/2] ^= 1
	wantNotice(t, loadText(t, string(damaged)), "zip data is damaged")
}

func rawZip(headers ...zip.FileHeader) string {
	var text strings.Builder
	archive := zip.NewWriter(&text)
	for _, header := range headers {
		_, _ = archive.CreateRaw(&header)
	}
	_ = archive.Close()
	return text.String()
}

func TestRefusedArchives(t *testing.T) {
	log := map[string]string{"jit.txt": textOf(t, casePath("plain.txt"))}
	many := make([]zip.FileHeader, 100_001)
	for i := range many {
		many[i].Name = fmt.Sprint(i)
	}
	nested := zipped(log)
	for range 2 {
		nested = tarred(map[string]string{"inner": nested})
	}
	wantEqual(t, "runs in three archives", len(loadText(t, nested).Runs), 1)
	for want, packed := range map[string]string{
		"is encrypted":              rawZip(zip.FileHeader{Name: "jit.log", Flags: 1}),
		"A.java can't be read":      rawZip(zip.FileHeader{Name: "A.java", Flags: 1}),
		"another method":            rawZip(zip.FileHeader{Name: "jit.log", Method: 12}),
		"more than 32 GB, the":      rawZip(zip.FileHeader{Name: "a", UncompressedSize64: 20 << 30}, zip.FileHeader{Name: "b", UncompressedSize64: 20 << 30}),
		"more than 32 GB":           tarred(log, &tar.Header{Name: "huge", Size: 33 << 30}),
		"more than 100,000 members": rawZip(many...),
		"inside 3 archives":         zipped(map[string]string{"inner": nested}),
		"Hidden folders":            tarred(map[string]string{"home/.cache/jit.txt": log["jit.txt"]}),
		"found in this archive":     rawZip(),
	} {
		w := loadText(t, packed)
		if wantNotice(t, w, want); len(w.Runs) > 0 || !w.Files[0].Failed() {
			t.Errorf("%s: %d runs", want, len(w.Runs))
		}
	}
}

func TestRefusedByName(t *testing.T) {
	const truffle = "[engine] opt done   engine=1  id=12  fib  |Tier 2|Time   41(  30+11  )ms|AST   23|Src fib.js:1\n"
	for want, text := range map[string]string{
		"xz -dk": "\xfd7zXZ\x00\x00\x04", "bzip2 -dk": "BZh91AY&SY\x00", "7z archive": "7z\xbc\xaf\x27\x1c\x00\x04", "RAR archive": "Rar!\x1a\x07\x01\x00",
		"OpenJ9": textOf(t, fixture.Path("reports/other-jit.txt")), "Truffle": "hello\n" + truffle,
	} {
		files := map[string]string{"other": text, "jit.txt": textOf(t, casePath("plain.txt"))}
		for severity, w := range map[string]*analysis.Workspace{
			"error": loadText(t, text), "warning": load(t, folderOf(t, files)), "warning: This": loadText(t, zipped(files)),
		} {
			if said := notices(w); !strings.HasPrefix(said, severity) || !strings.Contains(said, want) || strings.Contains(said, "-XX") || !w.HasLostInput() {
				t.Errorf("%s: %s", want, said)
			}
		}
	}
	w := loadText(t, truffle+textOf(t, casePath("plain.txt"))+truffle)
	if w.Counts().Compilations != 2 || notices(w) != "" {
		t.Errorf("with HotSpot's lines: %+v, %s", w.Counts(), notices(w))
	}
}

func TestLargeUnrelatedFileIsJudgedByItsStart(t *testing.T) {
	const line = "GET /index.html 200 and some more of a line that no JVM has ever written\n"
	log, filler := textOf(t, casePath("plain.txt")), strings.Repeat(line, (17<<20)/len(line))
	dir := folderOf(t, map[string]string{
		"late.zst": zstded(filler + log), "early.zst": zstded(filler[:len(line)*20_000] + log + filler),
		"backup.tar.zst": zstded(tarred(map[string]string{"z.bin": strings.Repeat("\x00", 65<<20), "a.txt": log})),
	})
	w := load(t, dir)
	wantNotice(t, w, "Passed over backup.tar.zst, late.zst, having found no log")
	if len(w.Runs) != 1 || filepath.Base(w.Runs[0].Files[0].Path) != "early.zst" {
		t.Errorf("%d runs", len(w.Runs))
	}
	for _, name := range []string{"late.zst", "backup.tar.zst"} {
		wantEqual(t, name+" by name", load(t, filepath.Join(dir, name)).Counts().Compilations, 2)
	}
}

func TestMembersShareOneDescriptor(t *testing.T) {
	open := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Skip("descriptors can't be counted here")
		}
		return len(entries)
	}
	files, text := map[string]string{}, textOf(t, casePath("plain.txt"))+strings.Repeat("hello, world\n", 50_000)
	for i := range 12 {
		files[fmt.Sprint(i, ".txt.gz")] = gzipped(text)
	}
	path := fixture.Write(t, "logs.zip", zipped(files))
	before := open()
	w := load(t, path)
	wantEqual(t, "descriptors for 12 large members", open()-before, 1)
	_ = w.Close()
	wantEqual(t, "descriptors after Close", open()-before, 0)
}

func FuzzArchive(f *testing.F) {
	files := map[string]string{"j.log.0": "     21    1       3       a.A::one (5 bytes)\n", "d/j.log.gz": gzipped("x\n"), "A.java": "class A {}"}
	files["BOOT-INF/lib/a.jar"] = zipped(map[string]string{"A.class": "\xca\xfe\xba\xbe"})
	for _, seed := range []string{zipped(files), zipped(files)[:300], tarred(files), gzipped(tarred(map[string]string{"in.zip": zipped(files)}))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "in", Reader: bytes.NewReader(data)}}, analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		if said := notices(w); strings.Contains(said, "is a bug") || len(w.Files) == 0 {
			t.Fatalf("%d files, notices %q", len(w.Files), said)
		}
		for _, file := range w.Files {
			if !strings.HasPrefix(file.Path, "in") || strings.Contains(file.Path, "/../") {
				t.Errorf("%q leads out of the archive", file.Path)
			}
		}
		w.Library.Scan()
	})
}
