package aotlog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/internal/read/aotlink"
	"github.com/hotlens/hotlens/analysis/internal/read/aotmap"
	"github.com/hotlens/hotlens/analysis/internal/read/scan"
	"github.com/hotlens/hotlens/testdata/fixture"
)

func readMap(t *testing.T, path string) *aotmap.Contents {
	t.Helper()
	text, err := scan.NewText(fixture.Open(t, path))
	if err != nil {
		t.Fatal(err)
	}
	pieces, err := aotmap.Read(t.Context(), text, func(*scan.Line) {})
	if err != nil {
		t.Fatal(err)
	}
	return aotmap.Join(pieces)
}

func resolveLog(t *testing.T, jdk string) *Log {
	return readLog(t, fixture.Corpus(t, "aot/"+jdk+"/resolve.log.gz"))
}

// linkMatching links a log to the map of the same cache.
func linkMatching(t *testing.T, log *Log, m *aot.Map, byPointer []*aot.Pool) []*aot.Pool {
	t.Helper()
	pools, fit, notices := Link(log, m, byPointer)
	if !fit.Belongs || len(notices) > 0 {
		t.Fatalf("got %+v with notices %+v", fit, notices)
	}
	return pools
}

func TestCutMapsOfOneStep(t *testing.T) {
	log := readLog(t, fixture.Path("cases/aot-one-step/train.log"))
	m := readMap(t, fixture.Path("cases/aot-one-step/aot.map")).Map
	var got []string
	for _, slot := range linkMatching(t, log, m, nil)[0].Slots {
		if slices.Contains([]int32{7, 8, 28, 52}, slot.Index) && slot.Target != aot.NoAsset {
			got = append(got, fmt.Sprintf("%d %s %#x", slot.Index, m.Assets[slot.Target].Type, m.Assets[slot.Target].Address))
		}
	}
	expect(t, got, "7 Method 0x8002b0928", "8 Class 0x80027a9a8", "28 Method 0x8002b75a8")
	if _, fit, _ := Link(log, readMap(t, fixture.Path("cases/aot-one-step/aot.map.0")).Map, nil); fit.Belongs {
		t.Errorf("the training map got %+v", fit)
	}
}

func TestDebugMaps(t *testing.T) {
	// The counts are grep's.
	lines := map[string]int{"jdk21": 4912, "jdk24": 13397, "jdk25": 13325, "jdk26": 18916, "jdk27": 18579}
	logs := map[string]*Log{}
	for jdk := range lines {
		logs[jdk] = resolveLog(t, jdk)
	}
	for jdk, want := range lines {
		t.Run(jdk, func(t *testing.T) {
			m := readMap(t, fixture.Corpus(t, "aot/"+jdk+"/debug.map.gz")).Map
			archived, reached := 0, 0
			for _, pool := range linkMatching(t, logs[jdk], m, nil) {
				archived += pool.Links()
				for _, slot := range pool.Slots {
					if slot.Target != aot.NoAsset {
						reached++
					}
				}
			}
			t.Logf("%d of %d archived lines reach an asset", reached, archived)
			if archived != want || 1000*reached < 995*archived || logs[jdk].Training {
				t.Errorf("want 99.5%% of %d lines of an assembly", want)
			}
			for other, log := range logs {
				if _, fit, _ := Link(log, m, nil); fit.Belongs != (other == jdk) {
					t.Errorf("the log of %s got %+v", other, fit)
				}
			}
			cut := *m
			cut.Assets = m.Assets[:3000]
			if _, fit, _ := Link(logs[jdk], &cut, nil); !fit.Belongs || fit.Score > 0.8 {
				t.Errorf("the map's start got %+v", fit)
			}
		})
	}
}

func TestNamesAgreeWithPointers(t *testing.T) {
	for _, name := range []string{"jdk25/trace", "jdk26/trace", "jdk26/production", "jdk26-streamed/trace", "jdk27/trace"} {
		t.Run(name, func(t *testing.T) {
			jdk, _, _ := strings.Cut(name, "/")
			log := resolveLog(t, jdk)
			decoded := aotlink.Decode(t.Context(), readMap(t, fixture.Corpus(t, "aot/"+name+".map.zst")))
			pointed := map[int64]aot.Slot{}
			for _, pool := range linkMatching(t, log, decoded.Map, decoded.Pools) {
				for _, slot := range pool.Slots {
					if slot.Basis == aot.ByPointer && slot.At.File == log.blocks[objectClass][0].at.File {
						pointed[slot.At.Offset] = slot
					}
				}
			}
			if lines := log.entries[aot.Archived] + log.entries[aot.Reverted]; len(pointed) != lines {
				t.Fatalf("%d of %d lines met a decoded slot", len(pointed), lines)
			}
			var named, wrong [aot.IndyEntry + 1]int
			for _, pool := range linkMatching(t, log, decoded.Map, nil) {
				for _, slot := range pool.Slots {
					if slot.Target == aot.NoAsset {
						continue
					}
					if named[slot.Kind]++; slot.Target != pointed[slot.At.Offset].Target {
						wrong[slot.Kind]++
					}
				}
			}
			t.Logf("class, field, method and indy targets by name: %v, of which the pointer differs: %v", named, wrong)
			if wrong[aot.ClassEntry]+wrong[aot.MethodEntry]+wrong[aot.IndyEntry] > 0 || 100*wrong[aot.FieldEntry] > named[aot.FieldEntry] {
				t.Error("want no difference but in 1% of the fields")
			}
		})
	}
}
