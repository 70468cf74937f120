package aotmap

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/analysis/jvm"
	"github.com/hotlens/hotlens/analysis/source"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// sample is a small map in the wording of JDK 26.
const sample = `AOT cache map for app.aot
[header             0x0000000000000000 - 0x0000000000000408      1032 bytes]
- magic:                          0xf00baba2
============ region ============= 4 "ac"
- used:                           445992
============ end regions ======== 
- jvm_ident:                      OpenJDK 64-Bit Server VM (26.0.2+7) for linux-amd64 JRE (26.0.2+7)
[rw region          0x0000000800001000 - 0x0000000800001058        88 bytes]
0x0000000800001000: @@ Class             40 a.B
0x0000000800001000:   0000000000000001 0000000000000002 0000000000000003 0000000000000004   0123456789abcdef
0x0000000800001020:   0807060504030201                                                      0123456789abcdef
0x0000000800001028: @@ Method            8 int[] a.B.add(long[][], a.B$$Lambda/0x80000001a)
0x0000000800001028:   0000000800001000
0x0000000800001030: @@ CompileTrainingData 8 3 int[] a.B.add(long[][], a.B$$Lambda/0x80000001a)
0x0000000800001030:   0000000000000000
0x0000000800001038: @@ Novelty           8 5 (5)
0x0000000800001038:   0000000000000000
0x0000000800001040: @@ Misc data 4032 bytes
0x0000000800001040:   0000000000000000 0000000000000000 0000000000000000
[ro region          0x0000000800002000 - 0x0000000800002018        24 bytes]
0x0000000800002000: @@ Symbol            16  caf\u00e9 @@ 
0x0000000800002000:   0000000000000000 0000000000000000
0x0000000800002010: @@ Misc data 4080 bytes
0x0000000800002010:   0000000000000000
[heap               0x00000007ffc00000 - 0x00000007ffc00050        80 bytes]
0x00000007ffc00000: @@ Object (0xfff80000) [Ljava.lang.Object; length: 2
 root[   0]: null
 root[   1]: 0x00000007ffc00018 (0xfff80003) java.lang.Class La/B;
0x00000007ffc00000:   00000001 00000000 00000000 00000002 00000000 fff80003
0x00000007ffc00018: @@ Object (0xfff80003) java.lang.Class La/B; (aot-inited)
 - klass: 'a/B' 0x0000000800001000
 - fields (4 words):
 - injected 'klass' 'J' @16  34359742464 (0x0000000800001000)
 - resolved_references: null- ---- static fields (1):
 - static final 'NAME' 'Ljava/lang/String;' @24 0x00000007ffc00038 (0xfff80007) java.lang.String "caf` + "\xe9" + `
 end"
0x00000007ffc00018:   00000001 00000000 00000000 00000000 00001000 00000008 fff80007 00000000
0x00000007ffc00038: @@ Object (0xfff80007) java.lang.String "caf` + "\xe9" + `
 end"
0x00000007ffc00038:   00000001 00000000 00000000 00000000 00000000 00000000
[End of AOT cache map]
`

func open(tb testing.TB, path string) *scan.Text {
	tb.Helper()
	text, err := scan.NewText(fixture.Open(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func textOf(tb testing.TB, content string) *scan.Text {
	tb.Helper()
	return open(tb, fixture.Write(tb, "aot.map", content))
}

func read(tb testing.TB, text *scan.Text) []*Piece {
	tb.Helper()
	pieces, err := Read(tb.Context(), text, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return pieces
}

// describe prints all that a map says except its positions.
func describe(tb testing.TB, c *Contents) []string {
	tb.Helper()
	lines := []string{fmt.Sprint(c.VM.Version, c.Map.Kind, c.Map.Roots, c.Map.Header, len(c.Notices))}
	for i, a := range c.Map.Assets {
		id := aot.AssetID(i)
		line := fmt.Sprintf("%s|%s|%s|%d|%d|%d|%d|%x|%v", a.Type, a.Name, a.Detail, a.Size, a.Owner, a.Region, a.Tier,
			c.Memory.Bytes(a.Address, min(int(a.Size), 8)), c.Heap.Refs(id))
		if c.Map.HasFields {
			fields, err := c.Map.Fields(id)
			if err != nil {
				tb.Fatal(err)
			}
			for _, f := range fields {
				line += fmt.Sprintf(" {%s %t %s %d}", f.Name, f.Static, f.Value, f.Target)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func expectNotice(t *testing.T, c *Contents, words string) {
	t.Helper()
	if !slices.ContainsFunc(c.Notices, func(n source.Notice) bool { return strings.Contains(n.Text, words) }) {
		t.Errorf("no notice says %q: %v", words, c.Notices)
	}
}

func TestSample(t *testing.T) {
	c := Join(read(t, textOf(t, sample)))
	const add = "a.B::add|int[] a.B.add(long[][], a.B$$Lambda/0x80000001a)"
	want := []string{
		"Class|a.B||40|-1|1|0|0100000000000000|[]",
		"Method|" + add + "|8|0|1|0|0010000008000000|[]",
		"CompileTrainingData|" + add + "|8|1|1|3|0000000000000000|[]",
		"Novelty||5 (5)|8|-1|1|0|0000000000000000|[]",
		"Misc data|||24|-1|1|0|0000000000000000|[]",
		"Symbol| café @@ ||16|-1|2|0|0000000000000000|[]",
		"Misc data|||8|-1|2|0|0000000000000000|[]",
		"Object|[Ljava.lang.Object;|length: 2|24|-1|3|0||[{ 1 8}] {[0] false null -1} {[1] false java.lang.Class La/B; 8}",
		"Object|java.lang.Class|a.B|32|0|3|0||[{klass 0 0} {NAME 0 9}] {klass false 34359742464 (0x0000000800001000) 0} " +
			"{resolved_references false null -1} {NAME true java.lang.String \"café\n end\" 9}",
		"Object|java.lang.String|café\n end|24|-1|3|0||[]",
	}
	if diff := cmp.Diff(want, describe(t, c)[1:]); diff != "" {
		t.Error(diff)
	}
	if got := c.Map.Assets[1].Method.Descriptor; got != "([[JLa/B$$Lambda+0x80000001a;)[I" {
		t.Errorf("descriptor is %s", got)
	}
	code := c.Map.Regions[4]
	if c.VM.Version != jvm.StatedVersion(26) || c.VM.Release != "26.0.2+7" || code.Name != "code" || code.Size != 445992 ||
		!slices.Equal(c.Map.Roots, []aot.AssetID{aot.NoAsset, 8}) || c.Heap.Class(8) != 0 || len(c.Notices) > 0 {
		t.Errorf("got %+v, %+v, roots %v, notices %v", c.VM, code, c.Map.Roots, c.Notices)
	}
	if c.Memory.Bytes(0x800001050, 16) != nil || c.Memory.Bytes(1<<63, 8) != nil || c.Memory.Bytes(0x800001000, 1<<30) != nil {
		t.Error("bytes that the hex lacks were given")
	}
}

func TestPartsDecoratorsAndOtherOutputChangeNothing(t *testing.T) {
	want := describe(t, Join(read(t, textOf(t, sample))))
	const resolve = "Archiving CP entries for a/B"
	mixed := strings.ReplaceAll(sample, "\n0x", "\n"+resolve+"\n0x")
	decorated := "[1.0s][info][aot,map] " + strings.ReplaceAll(strings.TrimSuffix(mixed, "\n"), "\n", "\n[1.0s][info][aot,map] ")
	decorated = strings.ReplaceAll(strings.ReplaceAll(decorated, "map] "+resolve, "resolve] "+resolve), "1.0s", "1.000s")
	others := strings.Count(mixed, resolve)
	for content, wantOthers := range map[string]int{sample: 0, decorated: others, "Steps:\n - 1: start\n" + mixed: others + 2} {
		for parts := 1; parts < 12; parts++ {
			var offsets []int64
			pieces, err := readInChunks(t.Context(), textOf(t, content), func(l *scan.Line) { offsets = append(offsets, l.Offset) }, parts)
			if err != nil || len(pieces) != 1 || len(offsets) != wantOthers || !slices.IsSorted(offsets) {
				t.Fatalf("%d pieces and %d other lines, want 1 and %d: %v", len(pieces), len(offsets), wantOthers, err)
			}
			if diff := cmp.Diff(want, describe(t, Join(pieces))); diff != "" {
				t.Fatal(diff)
			}
		}
	}
}

func TestRotationAtEveryLine(t *testing.T) {
	whole := read(t, textOf(t, sample))
	want := describe(t, Join(whole))
	lines := strings.SplitAfter(sample, "\n")
	for i := 1; i < len(lines)-1; i++ {
		if lines[i] == " end\"\n" { // one message is never split
			continue
		}
		start, rest := textOf(t, strings.Join(lines[:i], "")), textOf(t, strings.Join(lines[i:], ""))
		if !Recognize(t.Context(), start) || !Recognize(t.Context(), rest) {
			t.Errorf("cut before line %d: not recognized", i+1)
		}
		chains := Chain(slices.Concat(read(t, rest), whole, read(t, start)))
		if len(chains) != 2 {
			t.Fatalf("cut before line %d: %d maps", i+1, len(chains))
		}
		if diff := cmp.Diff(want, describe(t, Join(chains[1]))); diff != "" {
			t.Errorf("cut before line %d: %s", i+1, diff)
		}
		expectNotice(t, Join(chains[1][:1]), "end of the map is missing")
		expectNotice(t, Join(chains[1][1:]), "filesize=0")
	}
}

func TestCutNameIsDropped(t *testing.T) {
	c := Join(read(t, textOf(t, sample[:strings.Index(sample, "a.B\n")+1])))
	if len(c.Map.Assets) != 0 {
		t.Errorf("assets are %v", c.Map.Assets)
	}
	expectNotice(t, c, "end of the map is missing")
}

func TestUnusedHeapSpaceIsNoDamage(t *testing.T) {
	before, object, _ := strings.Cut(sample, ": @@ Object ")
	address := before[len(before)-addressLength:]
	plain, filled := Join(read(t, textOf(t, sample))), Join(read(t, textOf(t, before+": @@ Unused heap space 8 bytes\n"+address+": @@ Object "+object)))
	if len(filled.Notices) != len(plain.Notices) || len(filled.Map.Assets) != len(plain.Map.Assets) {
		t.Errorf("%d assets, and %+v", len(filled.Map.Assets), filled.Notices)
	}
}

func TestNotices(t *testing.T) {
	without := func(marks ...string) string {
		return strings.Join(slices.DeleteFunc(strings.SplitAfter(sample, "\n"), func(line string) bool {
			return slices.ContainsFunc(marks, func(mark string) bool { return len(line) > 2 && strings.Contains(line[:min(22, len(line))], mark) })
		}), "")
	}
	for content, words := range map[string]string{
		"":                                     "map is empty",
		"AOT cache map for a\n[End of map]\n":  "map is empty",
		without(": @@", ": @", "0:  ", "8:  "): "-Xlog:aot+map=debug adds",
		without("0:  ", "8:  "):                "-Xlog:aot+map=trace adds",
		without(" - ", " root"):                "-Xlog:aot+map=trace,aot+map+oops=trace adds",
		strings.ReplaceAll(without("0:  ", "8:  "), "(26.", "(21."): "-Xlog:cds+map=trace adds",
		strings.Replace(sample, " 40 a.B", " 99999999999 a.B", 1):   "1 line of the map was not understood",
		strings.Replace(sample, "[   1]", "[2000000000]", 1):        "1 line of the map was not understood",
	} {
		expectNotice(t, Join(read(t, textOf(t, content))), words)
	}
}

func TestOneStepCreation(t *testing.T) {
	for _, files := range [][]string{{"two-maps.map"}, {"aot-one-step/aot.map.0", "aot-one-step/aot.map"}} {
		var pieces []*Piece
		for _, file := range files {
			pieces = append(pieces, read(t, open(t, fixture.Path("cases/"+file)))...)
		}
		classes := map[aot.ArchiveKind]int{}
		for _, chain := range Chain(pieces) {
			c := Join(chain)
			for _, asset := range c.Map.Assets {
				if asset.Type == aot.Class {
					classes[c.Map.Kind]++
				}
			}
			if c.Map.Kind == aot.TrainingArchive {
				expectNotice(t, c, "training run")
			}
		}
		if diff := cmp.Diff(map[aot.ArchiveKind]int{aot.TrainingArchive: 4, aot.StaticArchive: 5}, classes); diff != "" {
			t.Errorf("%v: %s", files, diff)
		}
	}
}

func TestRecognize(t *testing.T) {
	hex := strings.Repeat("0x0000000800001020:   0807060504030201\n", leastBodyLines)
	long := strings.Repeat("Archiving CP entries for a/B\n", 30000)
	resolve, err := os.ReadFile(fixture.Path("cases/aot-one-step/train.log"))
	if err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]bool{
		hex: true, long + sample: true, strings.Repeat(" -   0: 41 A\n", leastBodyLines): true,
		"": false, long: false, "# A fatal error\nTop of Stack:\n" + hex: false, string(resolve): false,
	} {
		if got := Recognize(t.Context(), textOf(t, content)); got != want {
			t.Errorf("Recognize(%.40q) = %t", content, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(sample), uint16(900))
	f.Fuzz(func(t *testing.T, data []byte, cut uint16) {
		at := min(int(cut), len(data))
		var pieces []*Piece
		for _, half := range [][]byte{data[:at], data[at:]} {
			file, err := fixture.Spool(t.Context(), "aot.map", bytes.NewReader(half))
			if err != nil {
				return
			}
			t.Cleanup(func() { _ = file.Close() })
			text, err := scan.NewText(file)
			if err != nil {
				return
			}
			pieces = append(pieces, read(t, text)...)
		}
		for _, chain := range Chain(pieces) {
			c := Join(chain)
			describe(t, c)
			for id, asset := range c.Map.Assets {
				if asset.Owner == aot.AssetID(id) || asset.Owner != aot.NoAsset && c.Map.Assets[asset.Owner].Type != aot.Class && c.Map.Assets[asset.Owner].Type != aot.Method {
					t.Errorf("%+v has a wrong owner", asset)
				}
			}
		}
	})
}
