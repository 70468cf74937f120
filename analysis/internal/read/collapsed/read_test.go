package collapsed_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/profile"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func load(t *testing.T, text string) *analysis.Workspace {
	t.Helper()
	w, err := analysis.Load(t.Context(), []analysis.Input{{Path: "stacks", Reader: strings.NewReader(text)}}, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

// spelled writes each sample as its thread, its frames from the outermost, and its count.
func spelled(p *profile.Profile) string {
	var lines []string
	for i, sample := range p.CPU.Samples {
		line := ""
		for _, index := range p.Stacks[sample.Stack].Frames {
			f := p.Frames[index]
			line = strings.Replace(fmt.Sprintf("<%s%s:%d %s>", f.Method, f.Method.Descriptor, f.Line, f.Mode), ":-1", "", 1) + line
		}
		lines = append(lines, fmt.Sprint(p.Threads[sample.Thread], line, p.CPU.Weight(i)))
	}
	return strings.Join(lines, "\n")
}

func TestFrames(t *testing.T) {
	for text, want := range map[string]string{
		"java/lang/Thread.run;a.B.<init> 3\r\n":                   "<java.lang.Thread::run unknown><a.B::<init> unknown>3",
		"A.a_[0];A.b_[1];A.c_[j];A.d_[i];itable stub;read_[k] 1":  "<A::a interpreted><A::b C1><A::c compiled><A::d inlined><::itable stub native><::read kernel>1",
		"[pool 1; worker tid=77];A.a;A.b:12_[j] 2":                "pool 1; worker<A::a unknown><A::b:12 compiled>2",
		"A.a(Lp/Q;I)Lp/R;_[j];A.b(Lp/Q|)V;A.c()Lp/R;;A.d 1":       "<A::a(Lp/Q;I)Lp/R; compiled><A::b(Lp/Q;)V unknown><A::c()Lp/R; unknown><A::d unknown>1",
		"Lp/A;::a_[j];Lp/A:::b;Compile::Optimize;libc.so.6 1":     "<p.A::a compiled><p.A::b unknown><::Compile::Optimize native><::libc.so.6 native>1",
		"p/AKt.adds two numbers_[j];p/A$$Lambda.0x7f01.run_[i] 1": "<p.AKt::adds two numbers compiled><p.A$$Lambda/0x7f01::run inlined>1",
		"# a comment\nA.a;A.b 9000000000000\nA.a;A.c 0\n":         "<A::a unknown><A::b unknown>9000000000000",
	} {
		if w := load(t, text); len(w.Runs) != 1 || w.Files[0].Format != analysis.FormatCollapsed {
			t.Errorf("%q is read as %s", text, w.Files[0].Format)
		} else if got := spelled(w.Runs[0].Profile); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLossesAreTold(t *testing.T) {
	for text, want := range map[string]string{
		"A.a;A.b 1\nA.a;A.c 99999999999999999999999\n": "Some lines (1) are left out",
		"A.a;A.b 1\nA.a;A.":                            "Some lines (1) are left out",
		"A.a;byte[]_[i] 1\n":                           "are of allocations",
		"A.a;A.b 1\rA.a;A.c 2\r":                       "carriage return",
		"A.a;A.b 0\n":                                  "hold no sample",
	} {
		if got := load(t, text).Files[0].Notices[0].Text; !strings.Contains(got, want) {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestOtherTextIsNotTaken(t *testing.T) {
	for _, text := range []string{"name;age 12\nbob;years 13\n", "A.a 1\nA.b 2\n", "main;foo;bar.cold 3\n", "a.txt 1\ra.txt 2\r", "x = Y.z; return 1\nint a = 2;\n",
		"     31    1       3       java.lang.Object::<init> (1 bytes)\nA.a;A.b 1\n"} {
		if w := load(t, text); w.Files[0].Format == analysis.FormatCollapsed {
			t.Errorf("%q is taken for stacks", text)
		}
	}
}

func TestRealStacksAddUp(t *testing.T) {
	text, err := os.ReadFile(fixture.Path("jfr/async-profiler/stacks.collapsed"))
	if err != nil {
		t.Fatal(err)
	}
	var all, scramble int64
	for line := range strings.Lines(string(text)) {
		var n int64
		i := strings.LastIndex(line, " ")
		_, _ = fmt.Sscan(line[i:], &n)
		if all += n; strings.Contains(line[strings.LastIndex(line, ";")+1:], "ProfileDemo.scramble_") {
			scramble += n
		}
	}
	s := load(t, string(text)).Runs[0].Profile.Select(profile.Scope{})
	var got int64
	for _, m := range s.Methods() {
		if m.Method.String() == "ProfileDemo::scramble" {
			got = m.Self
		}
	}
	if s.Total != all || got != scramble || got == 0 {
		t.Errorf("%d of %d, want %d of %d", got, s.Total, scramble, all)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[main tid=1];A.a(Lp/Q;I)Lp/R;_[j];Lp/A;::b:3_[i];itable stub 12\n")
	f.Fuzz(func(t *testing.T, text string) {
		w := load(t, text)
		for _, n := range w.Files[0].Notices {
			if strings.Contains(n.Text, "a bug") {
				t.Fatal(n.Text)
			}
		}
		for _, run := range w.Runs {
			run.Shares()
		}
	})
}
