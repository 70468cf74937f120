package source

import (
	"slices"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	text := numberedLines(20_000)
	file := open(t, text)
	for _, offset := range []int{3 * lineStride, 0, 5, lineStride - 1, lineStride, len(text) - 1, len(text)} {
		if got, want := file.At(int64(offset)).Line(), strings.Count(text[:offset], "\n")+1; got != want {
			t.Errorf("line at %d = %d, want %d", offset, got, want)
		}
	}
	if got := file.At(20).String(); got != "a log.txt:2" {
		t.Errorf("String = %q", got)
	}
	for _, nowhere := range []Pos{{}, file.At(-1), file.At(file.Size() + 1)} {
		if got := nowhere.Line(); got != 0 {
			t.Errorf("line at %d = %d", nowhere.Offset, got)
		}
	}
}

func TestExcerpt(t *testing.T) {
	file := open(t, "one\r\n\nthree\nfour")
	all := []Line{{1, "one"}, {2, ""}, {3, "three"}, {4, "four"}}
	for _, test := range []struct {
		offset        int64
		before, after int
		want          []Line
	}{{0, 2, 1, all[:2]}, {8, 0, 0, all[2:3]}, {6, 1, 0, all[1:3]}, {5, 0, 0, all[1:2]}, {15, 9, 9, all}} {
		if got, err := file.At(test.offset).Excerpt(test.before, test.after); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v, %v", test, got, err)
		}
	}
	_ = file.Close()
	if _, err := file.At(6).Excerpt(1, 1); err == nil {
		t.Error("a closed file gave no error")
	}
}

func TestExcerptOfAHugeLineIsBounded(t *testing.T) {
	got, err := open(t, "one\n"+strings.Repeat("x", 4*excerptReach)).At(2*excerptReach).Excerpt(3, 3)
	if err != nil || len(got) != 1 || got[0].Number != 2 || len(got[0].Text) != 2*excerptReach {
		t.Errorf("got %d lines, %v", len(got), err)
	}
}

func TestLineInAnyOrderWithoutAllocating(t *testing.T) {
	text := numberedLines(60_000)
	file := open(t, text)
	var counter LineCounter
	for i := range 500 {
		offset := i * 104_729 % len(text)
		if got, want := file.At(int64(offset)).Line(), strings.Count(text[:offset], "\n")+1; got != want {
			t.Fatalf("line at %d = %d, want %d", offset, got, want)
		}
		for _, by := range []int{0, 50, -50, lineStride, 2 * lineStride, len(text) - offset} {
			if at := file.At(int64(offset + by)); counter.Line(at) != at.Line() {
				t.Fatalf("the counter gives line %d at %d, want %d", counter.Line(at), at.Offset, at.Line())
			}
		}
	}
	if n := testing.AllocsPerRun(10, func() { file.At(file.Size() - 1).Line() }); n > 0 {
		t.Errorf("Line allocates %v times", n)
	}
}

func BenchmarkLine(b *testing.B) {
	file, err := Spool(b.Context(), "log", strings.NewReader(numberedLines(500_000)))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	b.ReportAllocs()
	for offset := int64(0); b.Loop(); offset += 104_729 {
		file.At(offset % file.Size()).Line()
	}
}
