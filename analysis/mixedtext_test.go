package analysis_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func fixtureText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(fixture.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func loadMixed(t *testing.T, text string) *analysis.Workspace {
	t.Helper()
	w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "text", Reader: strings.NewReader(text)}}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestHeadingsNameTheTopTier(t *testing.T) {
	const (
		graal = "# VM version: JDK 21.0.1, OpenJDK 64-Bit Server VM, 21.0.1+12-jvmci-23.1-b19\n"
		plain = "# VM version: JDK 11.0.2, OpenJDK 64-Bit Server VM, 11.0.2+9\n"
		start = "    260  322       4       reed.Pipe::blow (140 bytes)\n"
	)
	for text, want := range map[string][]jit.Compiler{
		fixtureText(t, "reports/graal-called-c2.txt"):                                                               {jit.JVMCI},
		graal + "# VM options: -XX:-UseJVMCICompiler\n" + start:                                                     {jit.C2},
		graal + "    260 C2:  322       4       reed.Pipe::blow (140 bytes)\n":                                      {jit.C2},
		plain + "# VM options: -XX:+UseJVMCICompiler\n" + start + plain + start:                                     {jit.JVMCI, jit.C2},
		"OpenJDK 64-Bit Server VM GraalVM CE 22.3.0 (build 17.0.5+8-jvmci-22.3-b08, mixed mode, sharing)\n" + start: {jit.JVMCI},
		"Our GraalVM port is next\n" + start:                                                                        {jit.C2},
	} {
		var got []jit.Compiler
		for _, run := range loadMixed(t, text).Runs {
			got = append(got, run.JIT.ByID(322).Compiler)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v for\n%s", got, want, text)
		}
	}
}

func TestXMLAmongOtherText(t *testing.T) {
	xml, printed := fixtureText(t, "cases/trap-storm.log"), fixtureText(t, "cases/plain.txt")
	noise := strings.Repeat("INFO request 4711 served in 12 ms\n", 40_000)
	alone, console := loadMixed(t, xml).Counts(), loadMixed(t, printed).Counts()
	const line = "210    3       4       Storm::vent (40 bytes)\n"
	for name, c := range map[string]struct {
		text string
		want []analysis.Counts
	}{
		"late":        {noise + xml + noise, []analysis.Counts{alone}},
		"text before": {printed + xml, []analysis.Counts{console, alone}},
		"both":        {printed + noise + xml + printed + noise, []analysis.Counts{console, alone, console}},
		"a copy":      {line + strings.Replace(xml, "<tty>\n", "<tty>\n"+line, 1), []analysis.Counts{alone}},
	} {
		w := loadMixed(t, c.text)
		var got []analysis.Counts
		for _, run := range w.Runs {
			got = append(got, run.Counts())
		}
		if file := w.Files[0]; !slices.Equal(got, c.want) || file.Format != analysis.FormatLogCompilation || len(file.Notices) != len(got)-1 {
			t.Errorf("%s: got %+v from %+v", name, got, file)
		}
	}
	if w := loadMixed(t, fixtureText(t, "reports/cache-rejected-warning.txt")+xml); len(w.Runs) != 1 || w.Runs[0].AOT == nil {
		t.Errorf("a rejection before the XML gives %+v", w.Runs)
	}
}

func TestNULBytesGiveAWarning(t *testing.T) {
	for _, name := range []string{"cases/trap-storm.log", "cases/tiers-jdk25.txt", "cases/two-maps.map", "reports/training-as-production.log"} {
		text := fixtureText(t, name)
		at := len(text) / 2
		w := loadMixed(t, text[:at]+strings.Repeat("\x00", 512)+text[at+512:])
		if !slices.ContainsFunc(w.Files[0].Notices, func(n source.Notice) bool {
			return n.Severity == source.Warning && strings.Contains(n.Text, "NUL") &&
				len(n.Evidence) == 1 && n.Evidence[0].Line() == 1+strings.Count(text[:at], "\n")
		}) {
			t.Errorf("%s: got %+v", name, w.Files[0].Notices)
		}
	}
	if w := loadMixed(t, "a\x00b\n"+fixtureText(t, "cases/plain.txt")); len(w.Files[0].Notices) > 0 {
		t.Errorf("a program's NUL gives %+v", w.Files[0].Notices)
	}
}

func TestTextBetweenTwoLogs(t *testing.T) {
	var text string
	for _, name := range []string{"trap-storm.log", "plain.txt", "lambda-jdk25.log"} {
		text += textOf(t, casePath(name))
	}
	w := load(t, fixture.Write(t, "job.log", text))
	var compilations []int
	for _, run := range w.Runs {
		compilations = append(compilations, run.Counts().Compilations)
	}
	if !slices.Equal(compilations, []int{6, 2, 21}) {
		t.Errorf("the runs have %v compilations", compilations)
	}
}
