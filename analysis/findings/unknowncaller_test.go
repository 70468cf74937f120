package findings_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/findings"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func hotInUnknown(callees ...string) (want []string) {
	for _, callee := range callees {
		want = append(want, "hot-call-not-inlined: "+callee+" is not inlined in an unknown caller: hot method too big")
	}
	return want
}

func TestInliningWithoutHeaders(t *testing.T) {
	found := findings.Find(load(t, file(fixture.Path("reports/inlining-only.txt"))))
	if got := titles(t, found); !slices.Equal(got, hotInUnknown("Mill::grind")) || len(found[0].Evidence) != 1 || found[0].Evidence[0].At.Line() != 6 {
		t.Errorf("got %+v", found)
	}
	if got := titles(t, findings.Find(load(t, text("    @ 4   a.B::<init> (400 bytes)   hot method too big\n")))); len(got) > 0 {
		t.Errorf("a constructor gives %q", got)
	}
}

func TestGreppedInlining(t *testing.T) {
	whole, err := os.ReadFile(fixture.Path("reports/grepped-inlining.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ prefix, gap string }{
		{"", "   "}, {"N:", "   "}, {"logs/my run.txt:", "   "}, {`C:\logs\a.txt:N:`, "   failed to inline: "}, {"      N ", " "}, {"   ", "\u00a0 \u00a0"},
	} {
		var log string
		for i, line := range slices.Collect(strings.Lines(string(whole))) {
			log += strings.ReplaceAll(c.prefix, "N", strconv.Itoa(9+i)) + strings.Replace(line, "   ", c.gap, 1)
		}
		run := load(t, text(log))
		if got := titles(t, findings.Find(run)); !slices.Equal(got, hotInUnknown("Mill::grind", "Hopper::feed", "Hopper$Chute::<init>")) {
			t.Errorf("%q: got %q", c, got)
		}
		if call := run.JIT.Compilations[0].Tree.Calls[1]; call.BCI != jit.Unknown || call.Callee.Class != "mill.Hopper" || call.Size != 1204 {
			t.Errorf("%q: got %+v", c, call)
		}
	}
	// A cut name beside a header, and a message that is unknown, are left out with a notice.
	for log, calls := range map[string]int{
		"ill::grind (400 bytes)   hot method too big\n260  322       4       reed.Pipe::blow (140 bytes)\n": 0,
		string(whole) + "Mill::sift (9 bytes)   why is this so?\n":                                          3,
	} {
		if run := load(t, text(log)); run.Counts().CallSites != calls || len(run.Files[0].Notices) != 1 {
			t.Errorf("got %+v, with %+v", run.Counts(), run.Files[0].Notices)
		}
	}
}

func TestJDK7(t *testing.T) {
	run := load(t, file(fixture.Path("reports/jdk7.log")))
	wantVerdict(t, run, findings.Unknown, "warnings")
	if notices := run.Files[0].Notices; len(notices) != 1 || !strings.Contains(notices[0].Text, "JDK 7, which is older than JDK 8") {
		t.Errorf("got %+v", notices)
	}
}
