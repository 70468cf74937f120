package analysis_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestACallsLineNamesItsCalleeInTheSource(t *testing.T) {
	w := load(t, fixture.Path("demo/JitDemo.log.gz"), fixture.Path("classes"))
	escapes := strings.NewReplacer(`\u00f6`, "ö", `\u00df`, "ß", `\u8a08\u7b97`, "計算", `\ud835\udcb3`, "𝒳")
	source := strings.Split(escapes.Replace(textOf(t, fixture.Path("programs/JitDemo.java"))), "\n")
	checked, inlined := 0, 0
	for _, c := range w.Runs[0].JIT.Compilations {
		for path, call := range c.Tree.All() {
			site, _ := c.Site(path)
			line := w.Library.CallLine(site)
			if line == "" || !strings.HasPrefix(call.Callee.Class, "JitDemo") || call.Callee.Name == "<init>" {
				continue
			}
			number, err := strconv.Atoi(strings.TrimPrefix(line, "JitDemo.java:"))
			if err != nil || !strings.Contains(source[number-1], call.Callee.Name+"(") {
				t.Fatalf("%s calls %s at %s", site.Caller, call.Callee, line)
			}
			wantEqual(t, "the line of the call's frames", w.Library.FrameLine(c, site.Frames()), line)
			if checked++; len(path) > 1 {
				inlined++
				continue
			}
			for _, size := range []int{c.BytecodeSize + 1, jit.Unknown} {
				other := *c
				other.BytecodeSize, site.Compilation = size, &other
				wantEqual(t, "a line from a class file that may not be the one that ran", w.Library.CallLine(site)+w.Library.FrameLine(&other, site.Frames()), "")
			}
		}
	}
	if checked < 20 || inlined == 0 {
		t.Errorf("only %d calls have a line, %d of them in inlined methods", checked, inlined)
	}
}
