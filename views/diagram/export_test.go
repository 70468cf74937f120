package diagram

import (
	"context"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func export(t *testing.T, name string, s *Scene) (file *os.File, notice string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	notice, err := Export(t.Context(), path, s, Light)
	if err != nil {
		t.Fatal(err)
	}
	if file, err = os.Open(path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file, notice
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const hostile, harmless = "  </text><script>&\"\x00\xff\uFFFE]]>", "  </text><script>&\"\uFFFD\uFFFD\uFFFD]]>"
	file, _ := export(t, "a.SVG", &Scene{
		Title: "<title>", Subtitle: "a & b", Legend: []LegendEntry{{Label: "late"}},
		Boxes: []Box{{Rect: Rect{0, 0, 400, 24}, Lines: []Line{Text(hostile, Plain)}, Tip: hostile}},
	})
	var svg struct {
		Texts []string `xml:"g>g>text"`
		Tips  []string `xml:"g>g>title"`
	}
	if err := xml.NewDecoder(file).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(svg.Texts, []string{"<title>", "a & b", harmless, "late"}) || !slices.Equal(svg.Tips, []string{harmless}) {
		t.Errorf("texts %q and tips %q", svg.Texts, svg.Tips)
	}
}

func TestPNGIsDoubledOrScaledToTheLimit(t *testing.T) {
	file, notice := export(t, "a.png", &Scene{Boxes: []Box{{Rect: Rect{-50, -50, 600, 100}, Style: Style{Square, Good, Solid, Thin}}}})
	img, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if size := img.Bounds().Size(); size.X != 1296 || size.Y != 296 || img.At(48, 48) != Light.Color(Good) || notice != "" {
		t.Errorf("size %v, corner %v, notice %q", size, img.At(48, 48), notice)
	}
	file, notice = export(t, "tall.png", &Scene{Boxes: []Box{{Rect: Rect{0, 0, 100, 500_000}}}})
	if config, err := png.DecodeConfig(file); err != nil || config.Height > MaxPNGSide || !strings.Contains(notice, "SVG") {
		t.Errorf("height %d, notice %q, error %v", config.Height, notice, err)
	}
	if _, size := (page{size: Size{15000, 15000}}).pngSize(); size.X*size.Y > MaxPNGPixels {
		t.Errorf("%v is over the limit", size)
	}
}

func TestFailedExportLeavesThePathAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "old.png")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Export(cancelled, path, gallery(), Light); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled export gave %v", err)
	}
	if err := WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, io.ErrShortWrite)
	}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a failed write gave %v", err)
	}
	for _, bad := range []string{filepath.Join(dir, "missing", "a.svg"), filepath.Join(dir, "a.jpg")} {
		_, err := Export(t.Context(), bad, gallery(), Light)
		if err == nil || !strings.Contains(err.Error(), bad) || strings.Contains(err.Error(), ".hotlens") {
			t.Errorf("exporting to %s gave %v", bad, err)
		}
	}
	files, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(path); string(data) != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, in a folder of %v", data, files)
	}
}

func TestExportIsWholeAndHasNoHandles(t *testing.T) {
	box := func(text string, fold Fold) *Scene {
		return &Scene{Boxes: []Box{{Key: "a", Rect: Rect{0, 0, 200, 24}, Lines: []Line{Text(text, Plain)}, Fold: fold}}}
	}
	notes := []string{"JDK 25", strings.Repeat("-Xflag ", 40)}
	shown := box("Wh…me", Folded).WithNotes(notes)
	shown.ForExport = func(context.Context) (*Scene, error) { return box("Whole.name", Folded), nil }
	read := func(name string, s *Scene) string {
		file, _ := export(t, name, s)
		data, _ := io.ReadAll(file)
		return string(data)
	}
	for _, name := range []string{"a.svg", "a.png", "a.dot"} {
		got := read(name, shown)
		if got != read(name, box("Whole.name", NoFold).WithNotes(notes)) {
			t.Errorf("%s is not the whole picture without its handle", name)
		}
		if name != "a.png" && strings.Count(got, "-Xflag") != 40 {
			t.Errorf("%s lacks its notes:\n%s", name, got)
		}
	}
	var inline strings.Builder
	if err := WriteSVG(t.Context(), &inline, shown); err != nil || xml.Header+inline.String() != read("a.svg", shown) {
		t.Errorf("inline SVG %s, error %v", &inline, err)
	}
}

func TestParagraphKeepsALongFlagOnOneLine(t *testing.T) {
	const flag = "-XX:CompileCommand=quiet"
	lines := Paragraph(Span{Text: "Flags: " + flag + " -Xbatch"}, Style{}, 28*CharWidth+2*PaddingX).Lines
	if len(lines) != 3 || lines[1].String() != flag {
		t.Errorf("lines %v", lines)
	}
}
