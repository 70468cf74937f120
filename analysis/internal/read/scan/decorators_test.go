package scan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
)

const startLine = "  26       3       JitDemo::unstableIf (15 bytes)"

func describeDecorators(d scan.Decorators) string {
	if !d.Decorated && d.Uptime == -1 {
		return ""
	}
	wall := "-"
	if !d.Wall.IsZero() {
		wall = d.Wall.UTC().Format("15:04:05.000")
	}
	return fmt.Sprintf("%s %v %d %d %s %s", wall, d.Uptime.Truncate(time.Millisecond), d.PID, d.Thread, d.Level, d.Tags)
}

func TestEverySubsetOfDecorators(t *testing.T) {
	const (
		localTime = 1 << iota
		utcTime
		uptime
		timeMillis
		uptimeMillis
		timeNanos
		uptimeNanos
		host
		pid
		tid
		level
		tags
	)
	printed := []string{
		"[2026-12-25T09:14:39.385-0230]", "[2026-12-25T11:44:39.385+0000]", "[0.112s]", "[1798199079385ms]", "[112ms ]",
		"[1670284769521ns]", "[112238605ns]", "[vm]", "[28316]", "[28333 ]", "[info ]", "[jit,compilation]",
	}
	for set := 1; set < 1<<len(printed); set++ {
		var run string
		for i, field := range printed {
			if set&(1<<i) != 0 {
				run += field
			}
		}
		want := scan.Decorators{Decorated: set != host, Uptime: -1} // a lone name comes off as a prefix
		if set&(localTime|utcTime|timeMillis) != 0 {
			want.Wall = time.UnixMilli(1798199079385)
		}
		if set&(uptime|uptimeMillis|uptimeNanos) != 0 {
			want.Uptime = 112 * time.Millisecond
		}
		ids := map[int][2]int{pid: {0, 28316}, tid: {0, 28333}, pid | tid: {28316, 28333}}[set&(pid|tid)]
		want.PID, want.Thread = ids[0], ids[1]
		if set&level != 0 {
			want.Level = []byte("info")
		}
		if set&tags != 0 {
			want.Tags = []byte("jit,compilation")
		}
		got := allLines(t, textOf(t, strings.Repeat(run+" "+startLine+"\n", 2)))
		if line := (cleaned{startLine, describeDecorators(want)}); got[0] != line || got[1] != line {
			t.Fatalf("%s: got %q, want %q", run, got, line)
		}
	}
}

func TestDecoratorsChangeWithinAFile(t *testing.T) {
	content := `[0,394s][info][jit,compilation] ` + startLine + `
[10.395s][debug][jit,inlining   ]   indented
[                               ]  continued
a program's line
[10.395s][info ][gc             ]
[10.395s][info ][gc             ]glued
`
	want := []cleaned{
		{startLine, "- 394ms 0 0 info jit,compilation"},
		{"  indented", "- 10.395s 0 0 debug jit,inlining"},
		{" continued", "- 10.395s 0 0 debug jit,inlining"},
		{"a program's line", ""},
		{"", "- 10.395s 0 0 info gc"},
		{"[10.395s][info ][gc             ]glued", ""},
	}
	if diff := cmp.Diff(want, allLines(t, textOf(t, content))); diff != "" {
		t.Error(diff)
	}
}

func TestOtherBracketsStay(t *testing.T) {
	others := []string{
		"[Constant Pool]", "[rw region  0x0000000800001000 - 0x0000000800441e40   4460096 bytes]", "[Entry Point]", "[End of map]",
		"[MachCode]", "[Disassembly]", "[1] foo", "[1][2] foo", "[B", "[[I", "[", "[]", "[ ] to do", "[info] ready", "[main] ready", "[12ms] done",
	}
	for _, decorators := range []string{"", "[0.394s][info][jit,compilation] "} {
		got := allLines(t, textOf(t, decorators+startLine+"\n"+strings.Join(others, "\n")))
		for i, want := range others {
			if got[i+1] != (cleaned{Text: want}) {
				t.Errorf("%q became %q", want, got[i+1])
			}
		}
	}
}
