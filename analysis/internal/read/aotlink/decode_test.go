package aotlink

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/testdata/fixture"
)

var (
	archivedLine = regexp.MustCompile(`(?m)archived (klass|field|method|interface method|indy) +CP entry \[ *(\d+)\]: (.*)$`)
	hiddenSuffix = regexp.MustCompile(`/0x([0-9a-f]+;?)$`)
)

// loggedLinks counts the archived lines of a resolve log, in the words that describe gives a Slot.
func loggedLinks(log string) map[string]int {
	links := map[string]int{}
	for _, match := range archivedLine.FindAllStringSubmatch(log, -1) {
		kind, words := match[1], strings.Fields(match[3])
		var target string
		switch kind {
		case "klass":
			target = words[3]
		case "field":
			target = words[2]
		case "indy":
			target = words[1] + words[3]
		default:
			target = words[1]
		}
		links[fmt.Sprint(kind, " ", words[0], " #", match[2], " ", target, " ", strings.HasSuffix(match[3], "*** static"))]++
	}
	return links
}

func describe(holder string, s *aot.Slot) string {
	internal := func(class string) string {
		return strings.ReplaceAll(hiddenSuffix.ReplaceAllString(class, "+0x$1"), ".", "/")
	}
	kind, target := s.Kind.String(), internal(s.Class)+"."+s.Name+":"+s.Descriptor
	switch {
	case s.Kind == aot.ClassEntry:
		kind, target = "klass", internal(s.Class)
	case s.Kind == aot.IndyEntry:
		target = fmt.Sprintf("(%d)%s", s.RawIndex, target)
	case s.Interface:
		kind = "interface method"
	}
	return fmt.Sprint(kind, " ", internal(holder), " #", s.Index, " ", target, " ", s.Static)
}

func TestAssemblyAndProductionMaps(t *testing.T) {
	for _, name := range []string{"jdk25/trace", "jdk26/trace", "jdk27/trace", "jdk26-streamed/trace", "jdk26/production"} {
		t.Run(name, func(t *testing.T) {
			contents := readMap(t, fixture.Corpus(t, "aot/"+name+".map.zst"))
			result := Decode(t.Context(), contents)
			for _, notice := range result.Notices {
				t.Errorf("notice: %s %v", notice.Text, notice.Evidence[0])
			}
			checkLinks(t, result, loggedLinks(readText(t, fixture.Corpus(t, "aot/"+path.Dir(name)+"/resolve.log.gz"))), 10_000)
			checkInheritedField(t, result)
			if count := checkHeapLinks(t, result); !result.Map.Production && (count["string"] < 1000 || count["mirror"] < 1000 || count["lambda"] < 10) {
				t.Errorf("too few links to the heap: %v", count)
			}
			checkOwners(t, result.Map)
		})
	}
}

func checkLinks(t *testing.T, result Result, logged map[string]int, atLeast int) {
	t.Helper()
	if len(logged) < atLeast {
		t.Fatalf("the log has only %d links", len(logged))
	}
	links, untargeted := 0, 0
	for _, p := range result.Pools {
		for _, s := range p.Slots {
			if s.State != aot.Archived || s.Kind > aot.IndyEntry {
				continue
			}
			links++
			logged[describe(p.Holder, &s)]--
			if s.Target == aot.NoAsset {
				untargeted++
			}
		}
	}
	var differences []string
	for link, n := range logged {
		if n != 0 {
			differences = append(differences, fmt.Sprintf("%+d in the log: %s", n, link))
		}
	}
	if differences != nil {
		t.Errorf("%d differences:\n%s", len(differences), strings.Join(differences[:min(len(differences), 10)], "\n"))
	}
	// Only a production map leaves out targets: the method-handle intrinsics.
	if untargeted > 0 && !result.Map.Production || untargeted > 40 {
		t.Errorf("%d links have no target", untargeted)
	}
	t.Logf("%d links, %d without a target", links, untargeted)
}

func checkInheritedField(t *testing.T, result Result) {
	t.Helper()
	s := slotAt(result, "AotDemo$Circle", 17)
	if s == nil || s.Target == aot.NoAsset {
		t.Fatalf("entry 17 is %+v", s)
	}
	got := fmt.Sprint(s.Kind, " ", s.RawIndex, " ", s.Class, ".", s.Name, " in ", result.Map.Assets[s.Target].Name)
	if want := "field 1 AotDemo$Circle.id in AotDemo$Base"; got != want || s.Basis != aot.ByPointer || !s.At.Valid() {
		t.Errorf("entry 17 is %q, want %q: %+v", got, want, s)
	}
	if !slices.Contains(result.Map.Pointers.Out(s.Target), result.Map.Classes("java.lang.Object")[0]) {
		t.Error("AotDemo$Base doesn't point at its superclass")
	}
	if !slices.Contains(result.Map.Pointers.In(s.Target), result.Map.Classes("AotDemo$Circle")[0]) {
		t.Error("AotDemo$Circle doesn't point at its superclass")
	}
}

// checkHeapLinks compares each link to the heap with what the object's own line says, and counts the links.
func checkHeapLinks(t *testing.T, result Result) map[string]int {
	t.Helper()
	assets, plain := result.Map.Assets, regexp.MustCompile(`^[ -~]{0,200}$`)
	count := map[string]int{}
	for _, p := range result.Pools {
		for _, s := range p.Slots {
			valid := true
			switch {
			case s.Kind >= aot.StringEntry && result.Map.Production:
				valid = s.State == aot.Unseen
			case s.State != aot.Archived:
				valid = s.State == aot.Unresolved && s.Target == aot.NoAsset
			case s.Kind == aot.StringEntry && plain.MatchString(s.Name):
				valid = strings.Contains(assets[s.Target].Detail, s.Name)
				count["string"]++
			case s.Kind >= aot.MethodHandleEntry:
				count[s.Kind.String()]++
			case s.Mirror != aot.NoAsset:
				valid = assets[s.Mirror].Name == "java.lang.Class" && assets[s.Mirror].Owner == s.Target
				count["mirror"]++
			case s.Class == "java.lang.invoke.LambdaMetafactory" && s.Kind == aot.IndyEntry && !result.Map.Production:
				valid = s.Lambda != aot.NoAsset && strings.HasPrefix(assets[s.Lambda].Name, p.Holder+"$$Lambda")
				count["lambda"]++
			}
			if !valid {
				t.Fatalf("in %s: %+v", p.Holder, s)
			}
		}
	}
	return count
}

func checkOwners(t *testing.T, m *aot.Map) {
	t.Helper()
	total, owned := map[aot.Type]int{}, map[aot.Type]int{}
	for id, asset := range m.Assets {
		class := m.ClassOf(aot.AssetID(id))
		if total[asset.Type]++; class != aot.NoAsset {
			owned[asset.Type]++
		}
		if asset.Type == aot.Method && (class == aot.NoAsset || m.Assets[class].Name != asset.Method.Class) {
			t.Fatalf("%s belongs to asset %d", asset.Name, class)
		}
	}
	for _, kind := range []aot.Type{arrayU1, arrayU2, arrayU8, arrayOther, aot.MethodData, aot.CompileTrainingData} {
		if !nearlyAll(owned[kind], total[kind]) {
			t.Errorf("%d of %d %s assets have a class", owned[kind], total[kind], kind)
		}
	}
	if owned[aot.Symbol] > 0 {
		t.Error("a Symbol has an owner")
	}
	for _, class := range m.Classes("AotDemo$Circle") {
		if !slices.ContainsFunc(m.Owned(class), func(id aot.AssetID) bool { return m.Assets[id].Type == arrayOther }) {
			t.Error("AotDemo$Circle lacks its cache's entries")
		}
	}
}
