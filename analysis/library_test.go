package analysis_test

import (
	"archive/zip"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var baseID = jvm.Method{Class: "JitDemo$Base", Name: "id"}

const baseIDSize = 2

func baseClass(t *testing.T) string { return textOf(t, fixture.Path("classes/JitDemo$Base.class")) }

// zipped stores the jars among the files, as Spring Boot does, and compresses the rest.
func zipped(files map[string]string) string {
	var text strings.Builder
	archive := zip.NewWriter(&text)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if strings.HasPrefix(name, "BOOT-INF/lib/") {
			header.Method = zip.Store
		}
		member, _ := archive.CreateHeader(header)
		_, _ = io.WriteString(member, files[name])
	}
	_ = archive.Close()
	return text.String()
}

func TestClassesMatchTheSampleLog(t *testing.T) {
	w := load(t, fixture.Path("demo/JitDemo.log.gz"), fixture.Path("classes"), fixture.Path("programs"))
	calls := 0
	var check func(caller *jvm.Method, size int, sites []jit.Call)
	check = func(caller *jvm.Method, size int, sites []jit.Call) {
		if !strings.HasPrefix(caller.Class, "JitDemo") || !w.Library.Has(caller.Class) {
			return
		}
		method, err := w.Library.Method(*caller, size)
		text, sourceErr := w.Library.Source(caller.Class, "")
		if err != nil || sourceErr != nil {
			t.Fatal(err, sourceErr)
		}
		for _, site := range sites {
			in := method.At(int(site.BCI))
			if in == nil || !strings.HasPrefix(in.Mnemonic, "invoke") || in.Line < method.FirstLine || in.Line > method.LastLine {
				t.Fatalf("%s calls %s at %+v", caller, site.Callee, in)
			}
			if site.Callee.Name == "huge" {
				calls++
				wantEqual(t, "operands", in.Operands, "JitDemo.huge(int)")
				wantEqual(t, "huge is on its line", strings.Contains(text.Lines[in.Line-1], "huge("), true)
			}
			check(site.Callee, int(site.Size), site.Calls)
		}
	}
	for _, c := range onlyRun(t, w).Compilations {
		if c.Tree != nil {
			check(c.Method, c.BytecodeSize, c.Tree.Calls)
		}
	}
	wantEqual(t, "calls of huge were seen", calls > 0, true)
}

func TestClassIsFoundInEveryLayout(t *testing.T) {
	class := baseClass(t)
	jar := zipped(map[string]string{"JitDemo$Base.class": class})
	for name, content := range map[string]string{
		"JitDemo$Base.class": class,
		"no extension":       class,
		"app.jar":            jar,
		"app.download":       jar,
		"script.jar":         "#!/bin/sh\n" + jar,
		"app.war":            zipped(map[string]string{"WEB-INF/classes/JitDemo$Base.class": class}),
		"boot.jar":           zipped(map[string]string{"BOOT-INF/lib/app.jar": jar}),
		"app.jmod":           "JM\x01\x00" + zipped(map[string]string{"classes/JitDemo$Base.class": class}),
	} {
		dir := folderOf(t, map[string]string{"lib/" + name: content, "jit.txt": textOf(t, casePath("plain.txt"))})
		for path, runs := range map[string]int{dir: 1, filepath.Join(dir, "lib", name): 0} {
			w := load(t, path)
			if _, err := w.Library.Method(baseID, baseIDSize); err != nil || notices(w) != "" ||
				len(w.Runs) != runs || len(w.Files) != 1+runs || w.Files[0].Format != analysis.FormatClasses {
				t.Errorf("%s: %v, %d runs, %d files, notices:\n%s", name, err, len(w.Runs), len(w.Files), notices(w))
			}
		}
	}
	wantEqual(t, "renamed class", load(t, fixture.Write(t, "copy (1).class", class)).Library.Has(baseID.Class), true)
}

func TestOnlyAMatchingCopyIsUsed(t *testing.T) {
	longer := strings.Replace(baseClass(t), "\x00\x00\x00\x02\x04\xac", "\x00\x00\x00\x03\x00\x04\xac", 1)
	at := strings.Index(longer, "\x00\x00\x00\x03\x00\x04\xac") - 5 // the last byte of the Code attribute's length
	longer = longer[:at] + string([]byte{longer[at] + 1}) + longer[at+1:]
	library := load(t, fixture.Write(t, "app.jar", zipped(map[string]string{
		"JitDemo$Base.class": longer, "META-INF/versions/21/JitDemo$Base.class": baseClass(t),
	}))).Library

	if m, err := library.Method(baseID, baseIDSize); err != nil || !strings.Contains(m.Origin, "app.jar!/META-INF/versions/21/") {
		t.Errorf("got %+v, %v", m, err)
	}
	_, err := library.Method(baseID, 9)
	if _, ok := errors.AsType[*classes.Mismatch](err); !ok || !strings.Contains(err.Error(), "has 3 bytes of bytecode there, and 9 in the log") {
		t.Errorf("another size: %v", err)
	}
	_, err = library.Method(jvm.Method{Class: baseID.Class, Name: "id", Descriptor: "()J"}, baseIDSize)
	if mismatch, ok := errors.AsType[*classes.Mismatch](err); !ok || mismatch.Found != -1 {
		t.Errorf("another descriptor: %v", err)
	}
	_, err = library.Method(baseID, -1)
	wantEqual(t, "no size is ambiguous", errors.Is(err, classes.ErrAmbiguous), true)
	for _, empty := range []*classes.Library{library, nil} {
		_, err = empty.Method(jvm.Method{Class: "other.JitDemo$Base", Name: "id"}, baseIDSize)
		wantEqual(t, "another package is not found", errors.Is(err, classes.ErrNotFound), true)
	}
}

func TestSourceIsFoundByPathOrPackage(t *testing.T) {
	w := load(t, folderOf(t, map[string]string{
		"src.zip":             zipped(map[string]string{"java.base/java/util/Map.java": "package java.util;\n3\n"}),
		"flat/Map.java":       "\ufeff/* package wrong; **/\r\n// é\r\npackage a.b;\r\n\r\n5",
		"shaded/c/Set.java":   "package shaded.c;\n",
		"flat/Tools.kt":       "@file:Suppress(\"x\")\npackage a.`in`\n",
		"flat/Chained.scala":  "package a\npackage b\n\n",
		"lib.jar":             zipped(map[string]string{"my_app/tax_rules.cljc": "(ns my-app.tax-rules)\n2\n3\n4"}),
		"clojure/java/io.clj": "(ns clojure.java.io)",
		"flat/core.clj":       ";; a\n(ns ^:no-doc my-app.core)",
	}))
	wantEqual(t, "format", w.Files[0].Format, analysis.FormatSources)
	for class, want := range map[string]int{
		"java.util.Map$Entry": 2, "a.b.Map": 5, "a.in.ToolsKt": 2, "a.b.Chained$": 3,
		"my_app.tax_rules$rate$fn__12": 4, "my_app.tax_rules.Flat": 4, "my_app.core$run": 2, "core$run": 0, "other.core$run": 0, "java.io.Reader": 0,
		"Map": 0, "c.Set": 0, "a.b.Map$$Lambda/0x0001": 0, "": 0,
	} {
		text, err := w.Library.Source(class, "")
		if want == 0 && !errors.Is(err, classes.ErrNotFound) || want > 0 && (err != nil || len(text.Lines) != want) {
			t.Errorf("%s: got %+v, %v; want %d lines", class, text, err, want)
		}
	}
}

func TestBadArchiveIsExplainedAndTheRestStays(t *testing.T) {
	jar := zipped(map[string]string{"JitDemo$Base.class": baseClass(t)})
	dir := folderOf(t, map[string]string{
		"cut.jar": jar[:len(jar)/2], "Cut.class": baseClass(t)[:99], "good.jar": jar,
		"big.war": zipped(map[string]string{"a/Big.class": strings.Repeat("\x00", classes.MaxEntrySize+1), "WEB-INF/lib/x.jar": jar}),
	})
	w := load(t, dir, filepath.Join(dir, "cut.jar"), filepath.Join(dir, "Cut.class"))
	wantNotice(t, w, "cut.jar can't be read: it is damaged")
	wantNotice(t, w, "error: The file can't be read: it is damaged")
	wantNotice(t, w, "error: The file can't be read: it is not a sound class file: it is cut short")
	wantNotice(t, w, "are not read: WEB-INF/lib/x.jar")
	wantEqual(t, "the good jar stays", w.Library.Has(baseID.Class), true)
	if _, err := w.Library.Method(jvm.Method{Class: "a.Big", Name: "m"}, 1); err == nil || !strings.Contains(err.Error(), "limit of 16 MB") {
		t.Errorf("an entry past the limit: %v", err)
	}
}

func TestArchiveClosesWithItsLastSnapshot(t *testing.T) {
	first := load(t, fixture.Write(t, "app.jar", zipped(map[string]string{"JitDemo$Base.class": baseClass(t)})))
	second := add(t, first, casePath("plain.txt"))
	_ = first.Close()
	if _, err := second.Library.Method(baseID, baseIDSize); err != nil {
		t.Error(err)
	}
	_ = second.Close()
	if _, err := first.Library.Method(baseID, baseIDSize); err == nil {
		t.Error("the jar is still open")
	}
}
