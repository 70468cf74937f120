package aotmap

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func contentOf(t *testing.T, text *scan.Text) string {
	t.Helper()
	var content strings.Builder
	content.Grow(int(text.File.Size()))
	if _, err := io.Copy(&content, io.NewSectionReader(text.File, 0, text.File.Size())); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestCorpus(t *testing.T) {
	for _, name := range []string{
		"jdk21/debug.map.gz", "jdk24/debug.map.gz", "jdk25/debug.map.gz", "jdk26/debug.map.gz", "jdk27/debug.map.gz",
		"jdk25/trace.map.zst", "jdk26/trace.map.zst", "jdk27/trace.map.zst", "jdk26-streamed/trace.map.zst",
		"jdk26/production.map.zst",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := open(t, fixture.Corpus(t, "aot/"+name))
			pieces, err := Read(t.Context(), text, func(line *scan.Line) { t.Errorf("passed on %q", line.Text) })
			if err != nil || len(pieces) != 1 {
				t.Fatalf("%d pieces: %v", len(pieces), err)
			}
			c := Join(pieces)
			if c.VM.Version.String() != "JDK "+name[3:5] || c.Map.Production != strings.Contains(name, "production") ||
				slices.ContainsFunc(c.Notices, func(n source.Notice) bool { return n.Severity > source.Info || c.Map.HasHex }) {
				t.Errorf("%v, production %t, notices %v", c.VM.Version, c.Map.Production, c.Notices)
			}
			checkCounts(t, c, contentOf(t, text))
			checkAssets(t, c)
			if !c.Map.Production {
				checkSizes(t, c.Map)
			}
		})
	}
}

func checkCounts(t *testing.T, c *Contents, content string) {
	t.Helper()
	assetType := regexp.MustCompile(`^: @@ (Misc data|\w+)`)
	reference := regexp.MustCompile(`^ ?(?:- *\d+:|- .*' '[L\[].*' @\d+|- \w*resolved_references:) +0x\w{16} [^-\d]`)
	counts := map[aot.Type]int{}
	for line := range strings.Lines(content) {
		if i := strings.Index(line, ": @@ "); i >= 0 && !strings.HasPrefix(line[min(19, i):], "   ") {
			counts[aot.Type(assetType.FindStringSubmatch(line[i:])[1])]++
		} else if line[0] == ' ' && strings.Contains(line, " 0x") && reference.MatchString(line) {
			counts["references"]++
		}
	}
	for id, asset := range c.Map.Assets {
		counts[asset.Type]--
		if id > 0 && c.Map.Assets[id-1].Type != aot.Object && c.VM.Version.Min >= 26 && asset.Address != 0 {
			continue // the table of roots, whose lines have another form
		}
		for _, ref := range c.Heap.Refs(aot.AssetID(id)) {
			if c.Map.Assets[ref.Target].Type == aot.Object {
				counts["references"]--
			}
		}
	}
	for kind, surplus := range counts {
		if surplus != 0 {
			t.Errorf("%s: the file has %d more", kind, surplus)
		}
	}
}

// checkAssets holds names against the symbols, and every asset against the hex and fields.
func checkAssets(t *testing.T, c *Contents) {
	t.Helper()
	symbols := map[string]bool{}
	for _, asset := range c.Map.Assets {
		if asset.Type == aot.Symbol {
			symbols[asset.Name] = true
		}
	}
	for i, asset := range c.Map.Assets {
		switch id := aot.AssetID(i); {
		case asset.Type == aot.Object:
			if asset.Size < 8 || c.Map.HasFields && c.Heap.Class(id) != aot.NoAsset && c.Map.Assets[c.Heap.Class(id)].Name != asset.Name {
				t.Fatalf("%+v has the wrong size or class", asset)
			}
		case c.AssetAt(asset.Address) != id, c.Map.HasHex && c.Memory.Bytes(asset.Address, int(asset.Size)) == nil:
			t.Fatalf("%+v is not at its address", asset)
		case asset.Type == aot.Method && (!symbols[asset.Method.Name] || !symbols[asset.Method.Descriptor]):
			t.Fatalf("%+v is spelt as no symbol is", *asset.Method)
		}
	}
}

// checkSizes checks that assets fill rw and ro, but for the vtables and a word before each class.
func checkSizes(t *testing.T, m *aot.Map) {
	t.Helper()
	for i, region := range m.Regions[1:3] {
		next := region.Start
		for _, asset := range m.Assets {
			if int(asset.Region) != i+1 {
				continue
			}
			gap := asset.Address - next
			vtables := next == region.Start && gap < 4<<10
			if gap != 0 && (region.Name != "rw" || !vtables && (gap != 8 || asset.Type != aot.Class)) {
				t.Fatalf("%d bytes lie before %+v", gap, asset)
			}
			next = asset.Address + uint64(asset.Size)
		}
		if next != region.Start+region.Size {
			t.Errorf("the assets of %+v end at %#x", region, next)
		}
	}
}

func TestRotatedTraceMap(t *testing.T) {
	text := open(t, fixture.Corpus(t, "aot/jdk26/trace.map.zst"))
	var pieces []*Piece
	for rest := contentOf(t, text); rest != ""; {
		size := min(len(rest)-1, 5<<20)
		size += strings.IndexByte(rest[size:], '\n') + 1
		pieces, rest = append(read(t, textOf(t, rest[:size])), pieces...), rest[size:]
	}
	chains := Chain(pieces)
	if len(chains) != 1 {
		t.Fatalf("%d maps", len(chains))
	}
	if want, got := describe(t, Join(read(t, text))), describe(t, Join(chains[0])); !slices.Equal(want, got) {
		t.Error(cmp.Diff(want, got))
	}
	if chains := Chain(slices.Delete(pieces, 9, 10)); len(chains) != 2 {
		t.Errorf("with a piece missing there are %d groups", len(chains))
	}
}

func BenchmarkTraceMap(b *testing.B) {
	text := open(b, fixture.Corpus(b, "aot/jdk26/trace.map.zst"))
	b.SetBytes(text.File.Size())
	b.ReportAllocs()
	for b.Loop() {
		Join(read(b, text))
	}
}
