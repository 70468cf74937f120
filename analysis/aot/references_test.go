package aot

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/analysis/jvm"
)

// cacheOf takes a pool from each line: its holder, and then its class entries, with ? before one that is unresolved.
// The classes whose names end in Main have a main method.
func cacheOf(lines ...string) *Cache {
	c := &Cache{Map: new(Map)}
	for _, line := range lines {
		names := strings.Fields(line)
		pool := &Pool{Holder: names[0], Class: NoAsset}
		for i, name := range names[1:] {
			slot := Slot{Index: int32(i + 1), State: Archived, Target: NoAsset, Lambda: NoAsset}
			if slot.Class = strings.TrimPrefix(name, "?"); slot.Class != name {
				slot.State = Unresolved
			}
			pool.Slots = append(pool.Slots, slot)
		}
		if c.Pools = append(c.Pools, pool); strings.HasSuffix(pool.Holder, "Main") {
			c.Map.Assets = append(c.Map.Assets, Asset{Type: Method, Method: &jvm.Method{Class: pool.Holder, Name: "main", Descriptor: "([Ljava/lang/String;)V"}})
		}
	}
	return c
}

func TestReach(t *testing.T) {
	references := cacheOf(
		"sun.Main java.C", "z.Main z.Main z.A java.Short ?z.B", "a.OtherMain z.B", "z.A z.B ?z.Named", "z.B z.A [[Ljava.Element; java.C",
		"java.Short java.C ?java.Unused", "java.C java.Deep", "z.Plugin ?java.Log",
	).References()
	for class, want := range map[string]string{
		"z.Main":       "true: 0 linked, 0 named",
		"z.B":          "z.Main#2 z.A#1 true: 2 linked, 1 named",
		"java.Element": "z.Main#2 z.A#1 z.B#2 true: 1 linked, 0 named",
		"java.Deep":    "z.Main#2 z.A#1 z.B#3 java.C#1 true: 1 linked, 0 named",
		"z.Named":      "z.Main#2 z.A#2 true: 0 linked, 1 named",
		"java.Log":     "z.Plugin#1 false: 0 linked, 1 named",
		"java.Unused":  "false: 0 linked, 0 named",
		"z.Plugin":     "false: 0 linked, 0 named",
	} {
		reach, got := references.Reach(class), ""
		for _, ref := range reach.Chain {
			got += fmt.Sprintf("%s#%d ", ref.Pool.Holder, ref.Slots[0].Index)
		}
		if got += fmt.Sprintf("%v: %d linked, %d named", reach.FromMain, len(reach.Referrers), len(reach.NamedBy)); got != want {
			t.Errorf("%s: got %q, want %q", class, got, want)
		}
	}
}
