package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func utf16ed(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func numberedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d größe\n", i+1)
	}
	return text.String()
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a log.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, content string) *File {
	t.Helper()
	file, err := Open(t.Context(), write(t, content))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func textOf(t *testing.T, file *File) string {
	t.Helper()
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEncodingsAreToldByContent(t *testing.T) {
	text := numberedLines(30_000)
	for name, content := range map[string]string{
		"plain":          text,
		"gzip":           gzipped(text),
		"gzip members":   gzipped(text[:999]) + gzipped(text[999:]),
		"zstd frames":    zstded(text[:999]) + zstded(text[999:]),
		"UTF-16 LE":      utf16ed(text, unicode.LittleEndian),
		"UTF-16 BE":      utf16ed(text, unicode.BigEndian),
		"UTF-16 in gzip": gzipped(utf16ed(text, unicode.LittleEndian)),
		"zstd in gzip":   gzipped(zstded(text)),
	} {
		piped, err := Spool(t.Context(), "standard input", iotest.HalfReader(strings.NewReader(content)))
		if err != nil {
			t.Fatal(name, err)
		}
		for _, file := range []*File{open(t, content), piped} {
			if textOf(t, file) != text || len(file.Notices) > 0 {
				t.Errorf("%s from %s: %d bytes, notices %v", name, file.Path, file.Size(), file.Notices)
			}
		}
		_ = piped.Close()
	}
}

func TestTinyFiles(t *testing.T) {
	for content, want := range map[string]string{"": "", "\x1f": "\x1f", "\xff\xfe": "", gzipped(""): ""} {
		if got := textOf(t, open(t, content)); got != want {
			t.Errorf("%q gave %q", content, got)
		}
	}
}

func TestDamagedStreamKeepsItsText(t *testing.T) {
	text := numberedLines(60_000)
	gz, zst := gzipped(text), zstded(text)
	for want, content := range map[string]string{
		"gzip data is cut short": gz[:len(gz)*3/4],
		"zstd data is cut short": zst[:len(zst)*3/4],
		"gzip data is damaged":   gz[:len(gz)-8] + "checksum",
		"zstd data is damaged":   zst + "not a frame",
	} {
		file := open(t, content)
		if got := textOf(t, file); len(got) < len(text)/3 || !strings.HasPrefix(text, got) {
			t.Errorf("%s: kept %d of %d bytes", want, len(got), len(text))
		}
		if len(file.Notices) != 1 || !strings.Contains(file.Notices[0].Text, want) {
			t.Errorf("%s: notices %v", want, file.Notices)
		}
	}
}

func TestErrorsGiveTheCauseWithoutThePath(t *testing.T) {
	nested := "text"
	for range 5 {
		nested = gzipped(nested)
	}
	missing := filepath.Join(t.TempDir(), "missing.log")
	for path, want := range map[string]string{
		missing:                  "no such file",
		t.TempDir():              "is a folder",
		write(t, "\x1f\x8b\x08"): "its gzip data is cut short, and no text could be recovered",
		write(t, nested):         "it is compressed more than 4 times over",
	} {
		if _, err := Open(t.Context(), path); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Open(t.Context(), missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
}

func TestSpoolFailsWithItsInput(t *testing.T) {
	broken := errors.New("broken")
	if _, err := Spool(t.Context(), "in", io.MultiReader(strings.NewReader("text\n"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestCancelWhileThePipeIsSilent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = io.WriteString(w, "some text\n")
		cancel()
	}()
	if _, err := Spool(ctx, "in", r); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
