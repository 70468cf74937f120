package analysis_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/asm"
	"github.com/hotlens/hotlens/analysis/ir"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// everyFormat returns a small log of each text format, by name.
func everyFormat(t *testing.T) map[string]string {
	t.Helper()
	text := func(name string) string { return textOf(t, fixture.Path(name)) }
	firstLines := func(name string, n int) string { return strings.Join(strings.SplitAfter(text(name), "\n")[:n], "") }
	firstGraph, _, _ := strings.Cut(text("graph/small.xml.gz"), "</graph>")
	return map[string]string{
		"LogCompilation":    text("cases/trap-storm.log"),
		"PrintInlining":     text("cases/tiers-jdk25.txt"),
		"Xlog":              text("cases/xlog-jdk17.txt"),
		"Graal":             text("graal/level1/run.txt.gz"),
		"AOT map":           text("cases/aot-one-step/aot.map"),
		"resolve":           text("cases/aot-one-step/train.log"),
		"Skipping":          text("cases/skip-chain.log"),
		"class+load":        text("aot/load.log"),
		"IGV":               firstGraph + "</graph>\n</group>\n</graphDocument>\n",
		"PrintIdeal":        firstLines("graph/ideal.txt.gz", 60),
		"dump_bfs":          firstLines("graph/bfs.txt.gz", 30),
		"MachCode":          text("code/unloaded-jdk25.machcode.txt.gz"),
		"hsdis":             text("code/unloaded-jdk8.att.txt.gz"),
		"Opto":              text("code/unloaded-debug26.opto.txt.gz"),
		"excerpt":           text("cases/excerpt.txt"),
		"two lines":         firstLines("cases/plain.txt", 2),
		"one line":          firstLines("cases/plain.txt", 1),
		"one line of -Xlog": firstLines("cases/skip-chain.log", 1),
	}
}

func loadText(t *testing.T, text string) *analysis.Workspace {
	t.Helper()
	w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "standard input", Reader: strings.NewReader(text)}}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// content is all that a workspace says about its logs, with what is loaded on demand.
type content struct {
	Counts  analysis.Counts
	Notices []source.Notice
	Runs    []analysis.Run
	Graphs  []*ir.Graph
	Code    []*asm.Code
}

func contentOf(t *testing.T, w *analysis.Workspace) content {
	t.Helper()
	all := content{Counts: w.Counts()}
	for _, file := range w.Files {
		if file.Format != analysis.FormatFolder {
			all.Notices = append(all.Notices, file.Notices...)
		}
	}
	for _, run := range w.Runs {
		all.Runs = append(all.Runs, *run)
		for _, c := range run.Graphs {
			for _, phase := range c.Phases {
				graph, err := phase.Load(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				all.Graphs = append(all.Graphs, graph)
			}
		}
		for _, listing := range run.Listings {
			code, err := listing.Load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			all.Code = append(all.Code, code)
		}
	}
	return all
}

// sameContent compares exported data, and positions by their line.
var sameContent = cmp.Options{
	cmp.Comparer(func(a, b source.Pos) bool { return a.Valid() == b.Valid() && (!a.Valid() || a.Line() == b.Line()) }),
	cmp.FilterPath(func(path cmp.Path) bool {
		field, ok := path.Last().(cmp.StructField)
		return ok && (field.Name()[0] >= 'a' || field.Name() == "Files" || field.Type().Kind() == reflect.Func)
	}, cmp.Ignore()),
}

func eachLine(text string, dress func(n int, line string) string) string {
	var dressed strings.Builder
	n := 0
	for line := range strings.Lines(text) {
		dressed.WriteString(dress(n, strings.TrimSuffix(line, "\n")) + "\n")
		n++
	}
	return dressed.String()
}

// prefixed puts a prefix on each line. Each # in it stands for two digits that vary.
func prefixed(prefix string) func(string) string {
	return func(text string) string {
		return eachLine(text, func(n int, line string) string {
			return strings.ReplaceAll(prefix, "#", fmt.Sprintf("%02d", n%60)) + line
		})
	}
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

var dresses = map[string]func(string) string{
	"CRLF":             withCRLF,
	"BOM":              func(text string) string { return "\ufeff" + text },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(withCRLF(text))
		return encoded
	},
	"colours": func(text string) string {
		return eachLine(text, func(_ int, line string) string { return "\x1b[1;32m" + line + "\x1b[0m" })
	},
	"sbt":          prefixed("[info] "),
	"coloured sbt": prefixed("\x1b[0m[\x1b[0minfo\x1b[0m] "),
	"Ant":          prefixed("     [java] "),
	"Gradle":       prefixed("2025-03-01T10:15:#.1#+0100 [QUIET] [system.out] "),
	"Compose":      prefixed("app-1  | "),
	"containerd":   prefixed("2025-03-01T10:15:#.1234567#Z stdout F "),
	"journal":      prefixed("Mar 01 10:15:# build-7 java[4711]: "),
	"Actions":      prefixed("2025-03-01T10:15:#.12345#Z "),
	"Jenkins":      prefixed("[2025-03-01T10:15:#.1#Z] "),
	"TeamCity":     prefixed("[10:15:#] :\t [Step 1/2] "),
	"elapsed time": prefixed("[1#.2#s] "),
	"patch":        prefixed("+"),
	"terminal":     func(text string) string { return "\x1b]0;me@host: ~\a\x1b[?2004l\r" + text },
	"mail":         prefixed("> "),
	"mail, trimmed": func(text string) string {
		return eachLine(text, func(_ int, line string) string { return strings.TrimRight("> > "+line, " ") })
	},
}

func TestEveryFormatAsItArrives(t *testing.T) {
	for format, text := range everyFormat(t) {
		t.Run(format, func(t *testing.T) {
			clean := load(t, fixture.Write(t, "clean.txt", text))
			if len(clean.Runs) == 0 {
				t.Fatalf("the clean file gives nothing:\n%s", notices(clean))
			}
			want := contentOf(t, clean)
			check := func(how string, w *analysis.Workspace) {
				if got := contentOf(t, w); !cmp.Equal(want, got, sameContent) {
					t.Errorf("%s: -clean +got\n%s", how, cmp.Diff(want, got, sameContent))
				}
			}
			check("standard input", loadText(t, text))
			check("path", load(t, fixture.Write(t, "résumé des tâches (2).txt", text)))
			check("folder", load(t, folderOf(t, map[string]string{"out/a": text, "pom.xml": "<project/>\n", "icon.png": "\x89PNG\x00"})))
			for how, dress := range dresses {
				check(how, loadText(t, dress(text)))
			}
		})
	}
}

func TestLinesQuotedInAToolsRecords(t *testing.T) {
	const corrupted = "# Created at 2025-03-01T10:15:00.562\nCorrupted channel by directly writing to native stream in forked JVM 1. Stream '%[1]s'.\n"
	records := map[string]func(line string) string{
		"Surefire 3": func(line string) string { return fmt.Sprintf(corrupted, line) },
		"Surefire 2": func(line string) string {
			return fmt.Sprintf(corrupted+"java.lang.IllegalArgumentException: Expected comma in command '%[1]s'.\n\tat a.B.c(B.java:5)\n", line)
		},
		"Docker": func(line string) string {
			quoted, _ := json.Marshal(line + "\n")
			return fmt.Sprintf(`{"log":%s,"stream":"stdout","time":"2025-03-01T10:15:00.1Z"}`, quoted)
		},
		"logfmt": func(line string) string { return fmt.Sprintf("level=info msg=%q app=kiln", line) },
	}
	anywhere := cmp.Comparer(func(a, b source.Pos) bool { return a.Valid() == b.Valid() })
	formats := everyFormat(t)
	for _, format := range []string{"PrintInlining", "Xlog", "AOT map", "resolve", "Skipping", "class+load", "PrintIdeal", "MachCode", "hsdis"} {
		want := contentOf(t, loadText(t, formats[format]))
		for tool, record := range records {
			got := contentOf(t, loadText(t, eachLine(formats[format], func(_ int, line string) string { return record(line) })))
			if diff := cmp.Diff(want, got, anywhere, sameContent[1]); diff != "" {
				t.Errorf("%s from %s: -clean +got\n%s", format, tool, diff)
			}
		}
	}
}

func TestLogCompilationPrintedByAJob(t *testing.T) {
	text := everyFormat(t)["LogCompilation"]
	job := dresses["Actions"](strings.Repeat("[INFO] Downloading a library\n", 200) + text + "Cleaning up\n")
	wantEqual(t, "counts", loadText(t, job).Counts(), loadText(t, text).Counts())
}

func TestBrokenDependencyIsNoListing(t *testing.T) {
	w := loadText(t, decorators.ReplaceAllString(textOf(t, fixture.Path("dependency/all.txt")), ""))
	wantEqual(t, "notices", notices(w), "")
}

func TestNamesFromOtherLanguages(t *testing.T) {
	escape := strings.NewReplacer("<", "&lt;", ">", "&gt;", "'", "&apos;")
	for _, name := range []string{
		"adds two numbers, then (maybe) rounds", "it's 100% done @home", "reads a header (12 bytes) twice", "runs on (native)", "box-impl", "getSize-pVg5ArA$app_main",
		"$plus$plus$colon", "$anonfun$run$1$adapted", "valid?", "swap!", "->Point", "*",
	} {
		for file, spelt := range map[string]string{"plain.txt": name, "xlog-jdk17.txt": name, "trap-storm.log": escape.Replace(name)} {
			text := textOf(t, casePath(file))
			renamed := loadText(t, strings.NewReplacer("::fire", "::"+spelt, "::bulky", "::"+spelt, " vent ", " "+spelt+" ", "'vent'", "'"+spelt+"'").Replace(text))
			wantEqual(t, file+" with "+name, renamed.Counts(), loadText(t, text).Counts())
			last(t, onlyRun(t, renamed), name)
		}
	}
}

func TestFewQuotedLinesInAMail(t *testing.T) {
	for _, format := range []string{"one line", "two lines", "one line of -Xlog", "excerpt", "Skipping"} {
		text := everyFormat(t)[format]
		want := amounts(contentOf(t, loadText(t, text)))
		mail := "On Monday you wrote:\n\n" + prefixed("> ")(text) + "\nThat is odd.\n"
		if diff := cmp.Diff(want, amounts(contentOf(t, loadText(t, mail)))); diff != "" {
			t.Errorf("%s: -clean +mailed\n%s", format, diff)
		}
	}
}

func TestNameThatLooksLikeACallIsReported(t *testing.T) {
	wantNotice(t, loadText(t, strings.ReplaceAll(textOf(t, casePath("plain.txt")), "::fire", "::done @ 5")), "warning: ")
}

func TestDecimalCommasInDecorators(t *testing.T) {
	text := textOf(t, casePath("xlog-jdk17.txt"))
	commas := eachLine(text, func(_ int, line string) string { return strings.Replace(line, "[0.", "[0,", 1) })
	if diff := cmp.Diff(contentOf(t, loadText(t, text)), contentOf(t, loadText(t, commas)), sameContent); diff != "" || commas == text {
		t.Errorf("-points +commas\n%s", diff)
	}
}

func TestXlogGluedToAProgramsOutput(t *testing.T) {
	formats := everyFormat(t)
	formats["AOT map"] = prefixed("[0.100s][info][aot,map] ")(formats["AOT map"])
	formats["class+load"] = prefixed("[0.100s][info][class,load] ")(decorators.ReplaceAllString(formats["class+load"], ""))
	for _, format := range []string{"Xlog", "AOT map", "resolve", "Skipping", "class+load"} {
		glue := []string{"# Warmup Iteration   1: ", "", "", "...", "", "[main] a[1][2]=x", ""}
		glued := eachLine(formats[format], func(n int, line string) string { return glue[n%len(glue)] + line })
		if diff := cmp.Diff(contentOf(t, loadText(t, formats[format])), contentOf(t, loadText(t, glued)), sameContent); diff != "" {
			t.Errorf("%s: -clean +glued\n%s", format, diff)
		}
	}
}

func TestProgramsOutputWithinAListing(t *testing.T) {
	for _, format := range []string{"MachCode", "hsdis"} {
		text := everyFormat(t)[format]
		inCode := false
		glued := eachLine(text, func(n int, line string) string {
			if inCode = inCode || strings.Contains(line, "0x"); inCode && n%2 == 0 && strings.HasPrefix(line, " ") {
				return "Iteration   1: " + line
			}
			return line
		})
		if diff := cmp.Diff(contentOf(t, loadText(t, text)), contentOf(t, loadText(t, glued)), sameContent); diff != "" || glued == text {
			t.Errorf("%s: -clean +glued\n%s", format, diff)
		}
	}
}

func TestJMHGlueAndForks(t *testing.T) {
	text := textOf(t, casePath("tiers-jdk25.txt"))
	want := loadText(t, text).Counts()
	fork := eachLine(text, func(n int, line string) string {
		if n%5 == 0 && !strings.Contains(line, "@") && strings.Contains(line, "::") {
			return fmt.Sprintf("# Warmup Iteration %3d: %s\n3,141 ns/op", n, line)
		}
		return line
	})
	w := loadText(t, "# Fork: 1 of 2\n"+fork+"\n# Fork: 2 of 2\n"+fork)
	wantEqual(t, "runs", len(w.Runs), 2)
	for _, run := range w.Runs {
		wantEqual(t, "counts", run.Counts(), want)
	}
}
