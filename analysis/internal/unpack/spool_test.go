package unpack

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func addText(t *testing.T, spool *Spool, text string) (*Text, error) {
	in, _ := new(Stream).decode(strings.NewReader(text))
	defer in.Close()
	return spool.Add(t.Context(), in)
}

func TestLimitCoversAllTexts(t *testing.T) {
	spool := NewSpool(1000)
	_, first := addText(t, spool, strings.Repeat("x", 600))
	if _, err := addText(t, spool, strings.Repeat("x", 401)); first != nil || !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v and %v", first, err)
	}
}

func TestMemoryHasItsOwnLimit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders are named otherwise")
	}
	missing := filepath.Join(os.DevNull, "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("XDG_CACHE_HOME", missing)
	spool, text := NewSpool(3*MaxInMemory*unspooledShare), strings.Repeat("seven..", MaxInMemory/3)
	kept, err := addText(t, spool, text)
	if got, _ := io.ReadAll(io.NewSectionReader(kept, 5, kept.Size)); err != nil || string(got) != text[5:] {
		t.Fatalf("within the limit: %v", err)
	}
	_, err = addText(t, spool, text)
	if _, refused := errors.AsType[Refusal](err); !refused || errors.Unwrap(err) != nil || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
}
