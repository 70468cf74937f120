package source

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/testdata/fixture"
	programs "github.com/hotlens/hotlens/testdata/planted"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
	"github.com/hotlens/hotlens/views/viewtest"
	"github.com/hotlens/hotlens/views/widgets"
)

// The log is JitDemo under C2 alone, with the code of sizes, bi, escape, unstableIf and deep0. The expected lines
// and bcis are those of javap -c -l.
const printed = "testdata/printed-jdk17.log.gz"

var classFolder, sourceFile = fixture.Path("classes"), fixture.Path("programs/JitDemo.java")

func methodSpot(class, name string) report.Spot {
	return report.Spot{ID: jit.Unknown, Method: &jvm.Method{Class: class, Name: name}}
}

func openOn(t *testing.T, method string, paths ...string) (*Pane, *viewtest.Host) {
	t.Helper()
	p, host := viewtest.Open(t, New, paths...)
	p.Reveal(methodSpot("JitDemo", method))
	return p, host
}

func bytecodeText(p *Pane) string {
	var lines []string
	for _, row := range p.bytecode.Rows() {
		lines = append(lines, plainText(p.body.bytecodeLine(row)))
	}
	return strings.Join(lines, "\n")
}

func wantSelected(t *testing.T, p *Pane, line, bci int) {
	t.Helper()
	gotLine, _ := p.source.Selected()
	if row, _ := p.bytecode.Selected(); gotLine != line || row.bci != bci {
		t.Errorf("line %d and bci %d are selected, want %d and %d", gotLine, row.bci, line, bci)
	}
}

func TestOneSelection(t *testing.T) {
	p, host := openOn(t, "sizes", printed, classFolder, sourceFile)
	if p.body.first != 35 || p.body.last != 38 {
		t.Errorf("the method takes lines %d to %d, want 35 to 38", p.body.first, p.body.last)
	}
	wantSelected(t, p, 36, 1)
	viewtest.Says(t, p.Inspector.Text(), "int r = huge(x);", "invokestatic", "✗ hot method too big: JitDemo::huge")
	viewtest.Says(t, p.Excerpt.Text(), "hot method too big")
	if host.Offered.Method.Name != "huge" || host.Offered.Frames[0].BCI != 1 {
		t.Errorf("links were offered for %+v", host.Offered)
	}
	call, _ := p.machine.Selected()

	p.source.OnSelect(37)
	wantSelected(t, p, 37, 5)
	if p.marksInstruction(call) || !slices.ContainsFunc(p.machine.Rows(), p.marksInstruction) {
		t.Error("line 37 should mark its own instructions, and not those of line 36")
	}
	p.machine.OnSelect(call)
	wantSelected(t, p, 36, 1)
}

func TestMargins(t *testing.T) {
	p, _ := openOn(t, "escape", printed, classFolder, sourceFile)
	viewtest.Says(t, bytecodeText(p), "ø allocation eliminated: JitDemo$Point", "✓ inlined: JitDemo$Point::sum", "ø lock eliminated in JitDemo$Point::sum")
	viewtest.Says(t, plainText(margin(p.body.notesAt(atLine(164)))), "✓", "ø")

	trapped := slices.IndexFunc(p.list.Rows(), func(c *jit.Compilation) bool { return c.Method.Name == "unstableIf" })
	p.list.OnSelect(p.list.Rows()[trapped])
	wantSelected(t, p, 211, 1)
	viewtest.Says(t, p.Inspector.Text(), "! trap unstable_if fired ×1", "• trap unstable_if planted while parsing, and left in")
}

func TestStepIntoEachTargetAndBack(t *testing.T) {
	p, _ := openOn(t, "bi", printed, classFolder, sourceFile)
	whole := len(p.machine.Rows())
	owner := map[int]string{}
	for class, line := range map[string]int{"Square": 90, "Circle": 91} {
		row := slices.IndexFunc(p.bytecode.Rows(), func(row bytecodeRow) bool {
			return strings.Contains(plainText(p.body.bytecodeLine(row)), class+"::area")
		})
		p.bytecode.OnActivate(p.bytecode.Rows()[row])
		wantSelected(t, p, line, 0)
		if n := len(p.machine.Rows()); n == 0 || n >= whole {
			t.Errorf("%s has %d of %d instructions", class, n, whole)
		}
		for _, index := range p.machine.Rows() {
			if owner[index] != "" {
				t.Errorf("instruction %d is shown for both targets", index)
			}
			owner[index] = class
		}
		test.Tap(p.Toolbar.Objects[0].(*widgets.Chip))
		wantSelected(t, p, 98, 1)
	}
}

func TestSubjectLeadsBack(t *testing.T) {
	p, _ := openOn(t, "deep0", printed, classFolder, sourceFile)
	p.source.OnActivate(65)
	p.Inspector.Follow("Step into JitDemo::deep2")
	subject, id := p.Subject(), p.body.ID
	p.Reveal(methodSpot("JitDemo", "sizes"))
	p.Reveal(subject)
	if p.body.ID != id || len(p.body.callers) != 2 {
		t.Errorf("came back to #%d through %v", p.body.ID, p.body.callers)
	}
	wantSelected(t, p, 67, 1)
}

func TestMethodThatWasNeverCompiled(t *testing.T) {
	p, _ := openOn(t, "findTwice", printed, classFolder, sourceFile)
	wantSelected(t, p, 115, 0)
	if widgets.Holds(p.Content(), p.machine) || p.machineHint.Size().Width == 0 {
		t.Error("the machine code should give way to the hint")
	}
	viewtest.Says(t, p.machineHint.Text(), "-XX:CompileCommand=print,JitDemo::findTwice")
	viewtest.Says(t, p.Inspector.Text(), "no compilation of this method")
}

func unpack(t *testing.T, path string) []byte {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	log, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestMismatchIsFlaggedAndNotUsed(t *testing.T) {
	log := unpack(t, printed)
	changed := filepath.Join(t.TempDir(), "changed.log")
	if err := os.WriteFile(changed, bytes.ReplaceAll(log, []byte("bytes='23'"), []byte("bytes='24'")), 0o600); err != nil {
		t.Fatal(err)
	}
	p, _ := openOn(t, "sizes", changed, classFolder)
	viewtest.Says(t, p.Inspector.Text(), "The class doesn't match the log", "23 bytes", "24 in the log")
	if len(p.body.bytecodes) >= 16 {
		t.Errorf("the class's bytecode is shown:\n%s", bytecodeText(p))
	}
}

func TestHalfALibrary(t *testing.T) {
	p, _ := openOn(t, "sizes", printed, sourceFile)
	wantSelected(t, p, 36, 1)
	viewtest.Says(t, p.Inspector.Text(), "No class file", "hot method too big")

	p, _ = openOn(t, "sizes", printed, classFolder)
	viewtest.Says(t, bytecodeText(p), "iload_0", "ireturn")
	viewtest.Says(t, p.sourceHint.Text(), "No source for JitDemo")
	if widgets.Holds(p.Content(), p.source) || p.bytecode.Size().Width < p.columns.Size().Width/2 {
		t.Errorf("the source should give way to the hint, but the bytecode has only %v", p.bytecode.Size())
	}
}

func TestHugeMethodWithoutLog(t *testing.T) {
	programs.OnEachJDK(t, func(t *testing.T, jdk programs.JDK) {
		ws, err := analysis.Load(t.Context(), analysis.Paths(jdk.Compile(t, "Huge").Classes), analysis.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = ws.Close() })
		if !new(Pane).Knows(ws, &analysis.Run{JIT: new(jit.Log)}, methodSpot("Huge", "settle")) {
			t.Error("the view can't show the method of a finding")
		}
	})
}

func TestHintForHugeMethodHasItCompiled(t *testing.T) {
	programs.OnEachJDK(t, func(t *testing.T, jdk programs.JDK) {
		p, _ := viewtest.Open(t, New, printed, jdk.Compile(t, "Huge").Classes)
		p.Reveal(methodSpot("Huge", "settle"))
		viewtest.Says(t, p.machineHint.Text(), "-XX:-DontCompileHugeMethods", "print,Huge::settle")
	})
}

func TestNoLibrary(t *testing.T) {
	p, _ := viewtest.Open(t, New, printed)
	p.Reveal(methodSpot("JitDemo", "sizes"))
	viewtest.Says(t, p.NoData.Text(), "jars, class folders, source folders", "src.zip")
	if p.Subject() != nil {
		t.Errorf("the subject is %v", p.Subject())
	}
}

func TestKnows(t *testing.T) {
	ws, err := analysis.Load(t.Context(), analysis.Paths(printed, classFolder), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	own, foreign := methodSpot("JitDemo", "sizes"), methodSpot("java.lang.Math", "abs")
	call := report.Spot{ID: 1, Method: foreign.Method, Frames: []jit.Frame{{Method: own.Method}}}
	if p, run := new(Pane), ws.Runs[0]; !p.Knows(ws, run, own) || !p.Knows(ws, run, call) || p.Knows(ws, run, foreign) {
		t.Error("the view should know JitDemo and the calls in it, and not Math")
	}
}

func TestGrowingKeepsThePlace(t *testing.T) {
	p, host := openOn(t, "deep0", printed, classFolder, sourceFile)
	test.Type(p.filter, "deep")
	p.source.OnActivate(65)
	p.source.OnSelect(70)
	before := p.body
	host.Grow(printed, classFolder, sourceFile)
	listed, _ := p.list.Selected()
	if p.body == before || p.body.method.Name != "deep1" || p.selected != atLine(70) || p.filter.Text != "deep" || listed != p.body.Compilation {
		t.Errorf("now at %v, %+v, filter %q", p.body.method, p.selected, p.filter.Text)
	}
}

func TestHighlight(t *testing.T) {
	got := highlight([]string{"\tint a;\t/* if", "*/ s = \"// \\\" new\"; // for"}, ".java")
	want := []diagram.Line{
		{{Text: "    "}, {Text: "int", Tone: diagram.Accent}, {Text: " a;  "}, {Text: "/* if", Tone: diagram.Routine}},
		{{Text: "*/", Tone: diagram.Routine}, {Text: " s = "}, {Text: `"// \" new"`, Tone: diagram.Special}, {Text: "; "}, {Text: "// for", Tone: diagram.Routine}},
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
	got = highlight([]string{`(if x' \" new-if :a) ; "`}, ".cljc")
	want = []diagram.Line{{
		{Text: "(if", Tone: diagram.Accent}, {Text: ` x' \" new-if `}, {Text: ":a", Tone: diagram.Special}, {Text: ") "}, {Text: `; "`, Tone: diagram.Routine},
	}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v for Clojure", got)
	}
}
