package analysis

import (
	"context"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func TestPanicInReaderBecomesNotice(t *testing.T) {
	sound := lineFormats
	t.Cleanup(func() { lineFormats = sound })
	lineFormats = []func(*scan.Text) lineReader{func(text *scan.Text) lineReader {
		if text.File.Path == "pasted" {
			panic("out of cheese")
		}
		return newJITTextReader(text)
	}}

	w, err := Load(t.Context(), []Input{{Path: "pasted", Reader: strings.NewReader("text\n")}, {Path: fixture.Path("cases/plain.txt")}}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	if broken := w.Files[0]; !broken.Failed() || !strings.Contains(broken.Notices[0].Text, "out of cheese") || len(w.Runs) != 1 {
		t.Errorf("%d runs, and the broken file is %+v", len(w.Runs), broken)
	}
}

func TestPanicInLazyLoadBecomesError(t *testing.T) {
	load := guarded(func(context.Context) (int, error) { panic("out of cheese") })
	if _, err := load(t.Context()); err == nil || !strings.Contains(err.Error(), "out of cheese") {
		t.Errorf("got %v", err)
	}
}
