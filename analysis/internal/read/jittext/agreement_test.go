package jittext

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/logcompilation"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var corpusJDKs = []int{8, 11, 17, 21, 24, 25, 26, 27}

func corpusFile(tb testing.TB, jdk int, name string) string {
	return fixture.Corpus(tb, fmt.Sprintf("jit/jdk%d/%s.gz", jdk, name))
}

// readXML returns a LogCompilation file's own account, and that of the text inside it.
func readXML(t *testing.T, path string) (*jit.Log, []Run) {
	t.Helper()
	text, err := scan.NewText(fixture.Open(t, path))
	if err != nil {
		t.Fatal(err)
	}
	console := NewReader(text.File)
	runs, err := logcompilation.Read(t.Context(), text, func() func(*scan.Line) {
		return func(line *scan.Line) { console.Line(line) }
	})
	if err != nil || len(runs) != 1 {
		t.Fatalf("%d runs, error %v", len(runs), err)
	}
	return runs[0].JIT, console.Runs()
}

// omissions says what a kind of text leaves out, and so may differ from the XML.
type omissions struct {
	jdk    int
	logged bool
}

// omits reports whether one of the formats is silent about a call of C2.
func (o omissions) omits(c *jit.Call) bool {
	switch c.Reason() {
	case "virtual call":
		return o.logged || o.jdk == 8
	case "receiver not constant", "member_name not constant":
		return o.logged || o.jdk == 8 // for JDK 8 it is the XML that has no verdict
	case "":
		return o.jdk == 8 && c.Outcome == jit.NotInlined // neither format gives a verdict on a virtual call
	}
	return false
}

// flatten lists the calls of a tree, each with the chain that leads to it.
func (o omissions) flatten(calls []jit.Call, compiler jit.Compiler, chain string) []string {
	var lines []string
	for i := range calls {
		c := &calls[i]
		if compiler == jit.C2 && o.omits(c) {
			continue
		}
		class, reason := c.Callee.Class, c.Reason()
		if o.jdk == 8 {
			class = jvm.StableClass(class) // its XML has no suffix on hidden classes
		}
		if c.Outcome == jit.Intrinsic || reason == "receiver is statically known" {
			reason = "" // the XML has its own words for these
		}
		size := c.Size
		if compiler == jit.C1 && (reason == "callee is too large" || reason == "callee uses too much stack") {
			class, size = "", 0 // the XML names the declared method, and the text the override that C1 refused
		}
		here := fmt.Sprintf("%s @%d %s::%s", chain, c.BCI, class, c.Callee.Name)
		lines = append(lines, fmt.Sprintf("%s (%d) %v %q", here, size, c.Outcome, reason))
		lines = append(lines, o.flatten(c.Calls, compiler, here)...)
	}
	return lines
}

func missing(from, lines []string) []string {
	count := map[string]int{}
	for _, line := range from {
		count[line]++
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { count[line]--; return count[line] >= 0 })
}

func hasInferredParent(tree *jit.Tree) bool {
	for _, c := range tree.All() {
		if c.ParentInferred {
			return true
		}
	}
	return false
}

// compare checks each compilation of the text against the XML.
func (o omissions) compare(t *testing.T, text, xml *jit.Log) {
	t.Helper()
	trees := 0
	for _, want := range xml.Compilations {
		got := text.ByID(want.ID)
		if want.State != jit.Installed {
			continue
		}
		if got == nil {
			t.Errorf("id %d is missing", want.ID)
			continue
		}
		if got.Tier != want.Tier || got.OSR != want.OSR || got.Native != (want.Tier == 0) || got.Method.Name != want.Method.Name ||
			(got.Invalidation == nil) != (want.Invalidation == nil) {
			t.Errorf("id %d: got %+v, want %+v", want.ID, got, want)
		}
		if want.Tree == nil {
			continue
		}
		var gotLines []string
		if got.Tree != nil {
			gotLines = o.flatten(got.Tree.Calls, got.Compiler, "")
			if got.Tree.Uncertain != "" {
				t.Errorf("id %d is uncertain", got.ID)
			}
		}
		wantLines := o.flatten(want.Tree.Calls, want.Compiler, "")
		if extra, lost := missing(wantLines, gotLines), missing(gotLines, wantLines); len(extra)+len(lost) > 0 {
			t.Errorf("id %d, inferred parents %v\nonly in the text:\n%s\nonly in the XML:\n%s", want.ID, hasInferredParent(got.Tree),
				strings.Join(extra[:min(4, len(extra))], "\n"), strings.Join(lost[:min(4, len(lost))], "\n"))
		}
		trees++
	}
	if trees < 100 {
		t.Errorf("only %d trees were compared", trees)
	}
}

func TestTextAgreesWithXML(t *testing.T) {
	for _, jdk := range corpusJDKs {
		for _, name := range []string{"batch", "xlog"} {
			if jdk == 8 && name == "xlog" {
				continue
			}
			t.Run(fmt.Sprint(name, jdk), func(t *testing.T) {
				run := only(t, readPath(t, corpusFile(t, jdk, name+".txt")))
				xml, console := readXML(t, corpusFile(t, jdk, name+".log"))
				o := omissions{jdk: jdk, logged: name == "xlog"}
				o.compare(t, run.JIT, xml)
				if !run.VM.Version.Allows(jdk) {
					t.Errorf("version: %v", run.VM.Version)
				}
				if name == "batch" && !t.Failed() {
					o.compare(t, only(t, console).JIT, xml)
				}
			})
		}
	}
}

// checkSure requires every tree that is not marked to equal that of a reading that knows the threads.
func checkSure(t *testing.T, got, want *jit.Log) (sure, marked int) {
	t.Helper()
	for _, c := range got.Compilations {
		truth := want.ByID(c.ID)
		switch {
		case c.Tree == nil || truth == nil:
		case c.Tree.Uncertain != "":
			marked++
		case outline(c.Tree) != outline(truth.Tree):
			t.Errorf("id %d (%v) is not marked, but has\n%.600s\ninstead of\n%.600s", c.ID, c.Compiler, outline(c.Tree), outline(truth.Tree))
		default:
			sure++
		}
	}
	t.Logf("%d sure, %d uncertain", sure, marked)
	return sure, marked
}

func contents(tb testing.TB, path string) string {
	tb.Helper()
	file := fixture.Open(tb, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

var threadDecorator = regexp.MustCompile(`(?m)^(\[[^]]*\])\[\d+ *\]`)

func TestXlogWithoutThreadIDs(t *testing.T) {
	for _, jdk := range corpusJDKs[1:] {
		t.Run(fmt.Sprint(jdk), func(t *testing.T) {
			text := contents(t, corpusFile(t, jdk, "xlog.txt"))
			got := only(t, readText(t, threadDecorator.ReplaceAllString(text, "$1")))
			if sure, marked := checkSure(t, got.JIT, only(t, readText(t, text)).JIT); sure < 4*marked {
				t.Errorf("%d trees are sure and %d are not", sure, marked)
			}
		})
	}
}

func TestConcurrentCorpusIsReadWhole(t *testing.T) {
	for _, jdk := range corpusJDKs {
		t.Run(fmt.Sprint(jdk), func(t *testing.T) {
			run := only(t, readPath(t, corpusFile(t, jdk, "concurrent.txt")))
			if sure, marked := checkSure(t, run.JIT, run.JIT); sure < 4*marked || !run.VM.Version.Allows(jdk) {
				t.Errorf("%d trees are sure and %d are not; %v", sure, marked, run.VM.Version)
			}
		})
	}
}

// The console text inside a LogCompilation file names its threads, so it is the truth about the same text on
// standard output. HOTLENS_RECORDINGS names a folder of further NAME.txt and NAME.log pairs.
func TestConcurrentRecordings(t *testing.T) {
	logs, _ := filepath.Glob("testdata/*.log.gz")
	if dir := os.Getenv("HOTLENS_RECORDINGS"); dir != "" {
		more, _ := filepath.Glob(filepath.Join(dir, "*.log"))
		logs = append(logs, more...)
	}
	if len(logs) == 0 {
		t.Fatal("no recordings")
	}
	for _, path := range logs {
		t.Run(filepath.Base(path), func(t *testing.T) {
			_, console := readXML(t, path)
			runs := readPath(t, strings.Replace(path, ".log", ".txt", 1))
			if len(runs) != 1 {
				t.Fatalf("%d runs", len(runs))
			}
			if sure, _ := checkSure(t, runs[0].JIT, only(t, console).JIT); sure == 0 {
				t.Error("no tree is sure")
			}
		})
	}
}
