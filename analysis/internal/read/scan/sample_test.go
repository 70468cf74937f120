package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// foreignLines come close to a landmark, and hold none.
var foreignLines = []struct{ name, line string }{
	{"prose", "2026-01-02 03:04:05.678 INFO [main] com.example.Server - handled a request from a client in 12 ms\n"},
	{"lookalikes", "12:00:01 DEBUG std::vector<int>::push_back at 0x7f3a12c4 by user @ host ===== retry 12 of 100 =====\n"},
	{"near misses", "12:00:01 DEBUG 1234 5678       pool::take @ 12 waiting (3 bytes free) a === b <item name='x'>\n"},
}

func TestPrefixIsLearntAmongForeignLines(t *testing.T) {
	const call = "        @ 1   java.lang.Object::<init> (1 bytes)   inline"
	const compilation = "     27    1       3       java.lang.Object::<init> (1 bytes)"
	for _, foreign := range foreignLines {
		block := strings.Repeat(foreign.line, 2000) + compilation + "\n" + call + "\n"
		lines := allLines(t, textOf(t, dress(strings.Repeat(block, 20), func(int) string { return "app | " })))
		if got := lines[len(lines)-1].Text; got != call {
			t.Errorf("%s: the last line is %q", foreign.name, got)
		}
	}
}

func BenchmarkNewTextOfAForeignFile(b *testing.B) {
	for _, foreign := range foreignLines {
		b.Run(fmt.Sprint(foreign.name, " 32 MB"), func(b *testing.B) {
			file := fixture.Open(b, fixture.Write(b, "input.txt", strings.Repeat(foreign.line, 32<<20/len(foreign.line))))
			for b.Loop() {
				if _, err := scan.NewText(file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
