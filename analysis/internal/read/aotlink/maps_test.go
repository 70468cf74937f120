package aotlink

import (
	"io"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readMap(tb testing.TB, path string) *aotmap.Contents {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	pieces, err := aotmap.Read(tb.Context(), text, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return aotmap.Join(pieces)
}

func readText(t *testing.T, path string) string {
	t.Helper()
	file := fixture.Open(t, path)
	text, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// slotAt returns the first Slot of a class's pool that has a cp index, or nil.
func slotAt(result Result, holder string, index int32) *aot.Slot {
	for _, p := range result.Pools {
		for i := range p.Slots {
			if p.Holder == holder && p.Slots[i].Index == index {
				return &p.Slots[i]
			}
		}
	}
	return nil
}

func BenchmarkDecode(b *testing.B) {
	contents := readMap(b, fixture.Corpus(b, "aot/jdk26/trace.map.zst"))
	unowned := append([]aot.Asset(nil), contents.Map.Assets...)
	b.ReportAllocs()
	for b.Loop() {
		copy(contents.Map.Assets, unowned)
		if Decode(b.Context(), contents).Pools == nil {
			b.Fatal("no pools")
		}
	}
}
