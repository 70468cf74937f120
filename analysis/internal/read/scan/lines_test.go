package scan_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func textAt(tb testing.TB, path string) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func textOf(tb testing.TB, content string) *scan.Text {
	tb.Helper()
	return textAt(tb, fixture.Write(tb, "input.txt", content))
}

// cleaned is a line that outlives its scanner.
type cleaned struct{ Text, Decorators string }

func linesBetween(tb testing.TB, text *scan.Text, from, to int64) []cleaned {
	tb.Helper()
	var lines []cleaned
	s := text.Lines(tb.Context(), from, to)
	for s.Scan() {
		lines = append(lines, cleaned{string(s.Line().Text), describeDecorators(s.Line().Decorators)})
	}
	if err := s.Err(); err != nil {
		tb.Fatal(err)
	}
	return lines
}

func allLines(tb testing.TB, text *scan.Text) []cleaned {
	tb.Helper()
	return linesBetween(tb, text, 0, text.File.Size())
}

func TestLinesLoseWhatShellsAdd(t *testing.T) {
	want := []cleaned{{Text: "one"}, {}, {Text: "  two "}}
	for name, content := range map[string]string{
		"plain":            "one\n\n  two \n",
		"no final newline": "one\n\n  two ",
		"CRLF":             "one\r\n\r\n  two \r\n",
		"CR CR LF":         "one\r\r\n\r\r\n  two \r\r\n",
		"byte-order mark":  "\ufeffone\n\n  two \n",
		"colours":          "\x1b[0m\x1b[1;31mone\x1b(B\x1b[m\r\n\x1b[2K\n  t\x1b[38;5;2mwo \x1b[0m\n",
	} {
		if diff := cmp.Diff(want, allLines(t, textOf(t, content))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestOffsetsAndProgressAcrossBuffers(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, strings.Repeat("x", i%700))
	}
	lines = append(lines, strings.Repeat("y", 1<<20), "end")
	content := strings.Join(lines, "\n")
	text := textOf(t, content)
	read := 0
	text.OnRead = func(n int) { read += n }
	s := text.Lines(t.Context(), 0, text.File.Size())
	var offset int64
	for i, want := range lines {
		if !s.Scan() || string(s.Line().Text) != want || s.Line().Offset != offset || s.Line().Last != (want == "end") {
			t.Fatalf("line %d at %d is wrong: %v", i, offset, s.Err())
		}
		if offset = min(offset+int64(len(want))+1, text.File.Size()); s.Offset() != offset {
			t.Fatalf("after line %d, Offset = %d, want %d", i, s.Offset(), offset)
		}
	}
	if s.Scan() || s.Err() != nil || read != len(content) {
		t.Errorf("at the end: error %v, %d of %d bytes reported", s.Err(), read, len(content))
	}
}

func TestRangeHoldsTheLinesThatStartInIt(t *testing.T) {
	got := linesBetween(t, textOf(t, "one\ntwo\nthree\nfour\n"), 4, 9)
	if diff := cmp.Diff([]cleaned{{Text: "two"}, {Text: "three"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLineLimit(t *testing.T) {
	longest := strings.Repeat("x", scan.MaxLineLength)
	text := textOf(t, "one\n"+longest+"\n"+longest+"x\n")
	s, count := text.Lines(t.Context(), 0, text.File.Size()), 0
	for s.Scan() {
		count++
	}
	if count != 2 || !errors.Is(s.Err(), scan.ErrLineTooLong) || !strings.Contains(s.Err().Error(), "line 3 ") {
		t.Errorf("%d lines, then %v", count, s.Err())
	}
}

func TestScanStopsOnCancelAndOnAShrunkenFile(t *testing.T) {
	text := textOf(t, strings.Repeat("line\n", 2e5)) // too large to be kept in memory
	ctx, cancel := context.WithCancel(t.Context())
	s := text.Lines(ctx, 0, text.File.Size())
	for s.Scan() {
		cancel()
	}
	cancel()
	if !errors.Is(s.Err(), context.Canceled) {
		t.Errorf("cancelled: %v", s.Err())
	}
	if err := os.Truncate(text.File.Path, 10); err != nil {
		t.Fatal(err)
	}
	if s = text.Lines(t.Context(), 0, text.File.Size()); s.Scan() || s.Err() == nil {
		t.Error("a shrunken file gave no error")
	}
}

func TestSplit(t *testing.T) {
	text := textOf(t, dress(readStart(t, fixture.Path("cases/lambda-jdk25.log")), func(int) string { return "[info] " }))
	isTask := func(line []byte) bool { return bytes.HasPrefix(line, []byte("<task ")) }
	want := allLines(t, text)
	for _, n := range []int{0, 1, 2, 8, 500} {
		bounds, err := text.Split(0, text.File.Size(), n, isTask)
		if err != nil || len(bounds)-1 > max(n, 1) || n >= 8 && len(bounds) < 4 {
			t.Fatalf("Split into %d = %v, %v", n, bounds, err)
		}
		var got []cleaned
		for i := range len(bounds) - 1 {
			part := linesBetween(t, text, bounds[i], bounds[i+1])
			if len(part) == 0 || i > 0 && !isTask([]byte(part[0].Text)) {
				t.Fatalf("part %d of %v does not start with a task", i, bounds)
			}
			got = append(got, part...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the parts at %v are not the whole", bounds)
		}
	}
}

func FuzzLines(f *testing.F) {
	for _, name := range []string{"plain-gradle.txt", "plain-sbt.txt", "excerpt.txt", "fragment.log"} {
		f.Add(readStart(f, fixture.Path("cases/"+name)))
	}
	f.Add("\x1b[0m> [2026-12-25T11:44:39.385+0000][0,112s][1ms][2ns][vm][1][2][info ][jit] a\r\n> [   ] b")
	f.Add("a\nb" + strings.Repeat("\x00", 20) + "c\nd\n")
	f.Fuzz(func(t *testing.T, content string) {
		content = "\n" + content // keeps it from passing for gzip or UTF-16
		file, err := fixture.Spool(t.Context(), "input.txt", strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		text, err := scan.NewText(file)
		if errors.Is(err, scan.ErrCarriageReturns) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		s := text.Lines(t.Context(), 0, text.File.Size())
		if text.Quoted() { // only the records count then, and they are decoded
			for s.Scan() {
			}
			content = ""
		}
		zeros := strings.Repeat("\x00", 16)
		for raw := range strings.Lines(content) {
			if strings.Contains(raw, zeros) {
				continue
			}
			if !s.Scan() {
				t.Fatalf("%q was lost: %v", raw, s.Err())
			}
			got := string(s.Line().Text)
			if !strings.Contains(raw, "\x1b") && !strings.Contains(raw, "\xa0") && !strings.HasSuffix(strings.TrimRight(raw, "\r\n"), got) {
				t.Fatalf("%q became %q", raw, got)
			}
		}
		if s.Scan() || s.Offset() != file.Size() {
			t.Fatalf("ended at %d of %d", s.Offset(), file.Size())
		}
		if warned := len(text.Damage()) > 0; !text.Quoted() && warned != strings.Contains(content, zeros) {
			t.Fatalf("a warning of NUL bytes: %t", warned)
		}
	})
}

func BenchmarkLines(b *testing.B) {
	xml := strings.Repeat(readStart(b, fixture.Path("cases/lambda-jdk25.log")), 400)
	xlog := strings.Repeat(readStart(b, fixture.Path("cases/xlog-jdk17.txt")), 4000)
	for _, bench := range []struct{ name, content string }{
		{"plain", xml},
		{"decorated", xlog},
		{"prefixed", dress(xml, func(i int) string { return fmt.Sprintf("2026-01-02T03:04:05.%dZ stdout F ", i) })},
	} {
		b.Run(bench.name, func(b *testing.B) {
			text := textOf(b, bench.content)
			b.SetBytes(text.File.Size())
			b.ReportAllocs()
			for b.Loop() {
				for s := text.Lines(b.Context(), 0, text.File.Size()); s.Scan(); {
					_ = s.Line()
				}
			}
		})
	}
}

func BenchmarkNewText(b *testing.B) {
	file := fixture.Open(b, fixture.Write(b, "input.txt", strings.Repeat(readStart(b, fixture.Path("cases/lambda-jdk25.log")), 400)))
	for b.Loop() {
		if _, err := scan.NewText(file); err != nil {
			b.Fatal(err)
		}
	}
}
