package aotlink

import (
	"slices"
	"testing"

	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/testdata/fixture"
)

// demo-trace.map is JDK 26's trace map of AotDemo's cache with whole assets left out, and no line changed. It keeps
// AotDemo's seven classes and the metadata that they lead to, stopping at each Class or Method of the JDK; the
// methods that they call; the mirrors of those classes; and the heap to three steps from their resolved references.
// demo-resolve.log is the "archived" lines for the seven pools, from the same assembly.
func TestDemoMapAgreesWithItsResolveLog(t *testing.T) {
	result := Decode(t.Context(), readMap(t, fixture.Path("aot/demo-trace.map.gz")))
	// The 13 classes of the JDK are there without their pools.
	if len(result.Pools) != 7 || len(result.Notices) != 1 || !says(result, "not read in full: 13. Other entries left out: 0.") {
		t.Fatalf("got %d pools and %v", len(result.Pools), result.Notices)
	}
	checkLinks(t, result, loggedLinks(readText(t, fixture.Path("aot/demo-resolve.log.gz"))), 72)
	checkInheritedField(t, result)
	if count := checkHeapLinks(t, result); count["string"] == 0 || count["mirror"] == 0 || count["lambda"] != 2 {
		t.Errorf("links to the heap: %v", count)
	}
	circle := result.Map.Classes("AotDemo$Circle")[0]
	if !slices.ContainsFunc(result.Map.Owned(circle), func(id aot.AssetID) bool { return result.Map.Assets[id].Type == arrayOther }) {
		t.Error("AotDemo$Circle lacks its cache's entries")
	}
}
