package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hotlens/hotlens/analysis/internal/unpack"
)

func TestOpenFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(path, []byte(gzipped("text\n")), 0o600) }()
	file, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if got := textOf(t, file); got != "text\n" {
		t.Errorf("got %q", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("with no writer: %v", err)
	}
}

func TestSpoolFallsBackToTheCacheFolderAndThenToMemory(t *testing.T) {
	text := strings.Repeat("text\n", unpack.MaxInMemory/4)
	cache, notAFolder := t.TempDir(), write(t, "")
	t.Setenv("TMPDIR", notAFolder)
	t.Setenv("XDG_CACHE_HOME", cache)
	file, err := Spool(t.Context(), "in", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if left, err := os.ReadDir(filepath.Join(cache, "hotlens")); err != nil || len(left) > 0 || textOf(t, file) != text {
		t.Errorf("left %v, %v", left, err)
	}
	t.Setenv("XDG_CACHE_HOME", notAFolder)
	held, err := Spool(t.Context(), "in", strings.NewReader(text))
	if err != nil || textOf(t, held) != text {
		t.Errorf("with no folder to write to: %v", err)
	}
}
