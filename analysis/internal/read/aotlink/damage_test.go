package aotlink

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func says(result Result, text string) bool {
	for _, notice := range result.Notices {
		if strings.Contains(notice.Text, text) {
			return true
		}
	}
	return false
}

// TestDamagedHex does ever more damage to the bytes of one map.
func TestDamagedHex(t *testing.T) {
	contents := readMap(t, fixture.Corpus(t, "aot/jdk26/trace.map.zst"))
	img := newImage(contents)
	at := slotAt(Decode(t.Context(), contents), "AotDemo$Circle", 17).At
	fields := aot.AssetID(slices.IndexFunc(img.assets, func(a aot.Asset) bool { return a.At == at }))

	binary.LittleEndian.PutUint64(img.body(fields)[32:], 0xdead0000beef0)
	result := Decode(t.Context(), contents)
	if slotAt(result, "AotDemo$Circle", 17) != nil || slotAt(result, "AotDemo$Circle", 7) == nil || !says(result, "left out: 1.") {
		t.Errorf("a wild pointer must cost just its entry: %v", result.Notices)
	}

	binary.LittleEndian.PutUint32(img.body(fields), 0xffffffff)
	if result = Decode(t.Context(), contents); !says(result, "not read in full: 1.") {
		t.Errorf("a wild length must cost just its array: %v", result.Notices)
	}

	for id := range img.all(arrayOther) {
		slices.Reverse(img.body(id)[wordSize:])
	}
	result = Decode(t.Context(), contents)
	if slotAt(result, "AotDemo$Circle", 2) == nil || slotAt(result, "AotDemo$Circle", 1) != nil || !says(result, "field, method, indy") {
		t.Errorf("an unknown cache layout must leave the classes: %v", result.Notices)
	}

	for id := range img.all(aot.ConstantPool) {
		clear(img.body(id))
	}
	if result = Decode(t.Context(), contents); result.Pools != nil || !says(result, "aot+resolve") {
		t.Errorf("an unknown pool layout must fall back to names: %v", result.Notices)
	}
}

func TestRandomDamageLeavesOnlyCheckedLinks(t *testing.T) {
	contents := readMap(t, fixture.Corpus(t, "aot/jdk25/trace.map.zst"))
	img, random := newImage(contents), rand.New(rand.NewPCG(1, 2))
	for range 6 {
		for range 10_000 {
			if body := img.body(aot.AssetID(random.IntN(len(img.assets)))); len(body) >= wordSize {
				word := []uint64{random.Uint64(), img.assets[random.IntN(len(img.assets))].Address}[random.IntN(2)]
				binary.LittleEndian.PutUint64(body[wordSize*random.IntN(len(body)/wordSize):], word)
			}
		}
		result := Decode(t.Context(), contents)
		if len(result.Notices) == 0 {
			t.Error("no notice")
		}
		for _, p := range result.Pools {
			for _, s := range p.Slots {
				if s.Kind == aot.MethodEntry && s.Target != aot.NoAsset && !polymorphic(&s) && !equalOrUnknown(img.assets[s.Target].Method.Name, s.Name) {
					t.Fatalf("in %s: %+v", p.Holder, s)
				}
			}
		}
	}
}

func TestCutMap(t *testing.T) {
	text := readText(t, fixture.Corpus(t, "aot/jdk26/trace.map.zst"))
	cut := text[:strings.Index(text, "@@ ConstantPool      512 AotDemo$Circle")+1000]
	result := Decode(t.Context(), readMap(t, fixture.Write(t, "cut.map", cut)))
	if slotAt(result, "AotDemo$Circle", 17) != nil || slotAt(result, "java.lang.String", 1) == nil || !says(result, "missing") {
		t.Errorf("got %d pools and %v", len(result.Pools), result.Notices)
	}
}

func TestMapWithoutHex(t *testing.T) {
	result := Decode(t.Context(), readMap(t, fixture.Path("cases/aot-one-step/aot.map")))
	if result.Pools != nil || result.Notices != nil || result.Map.Pointers != nil {
		t.Errorf("got %+v", result)
	}
}
