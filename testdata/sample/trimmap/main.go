// Trimmap prints the part of a trace map that the built-in sample has room for: the program's classes and those that
// their pools lead to, each whole, with the symbols and heap objects that they point at. It changes no line.
package main

import (
	"bytes"
	"context"
	"log"
	"os"

	"github.com/hotlens/hotlens/analysis"
	"github.com/hotlens/hotlens/analysis/aot"
	"github.com/hotlens/hotlens/analysis/jvm"
)

func main() {
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	ws, err := analysis.Load(context.Background(), analysis.Paths(os.Args[1]), analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cache := ws.Runs[0].AOT
	keep := chosen(cache)
	var out []byte
	assets, next, offset, wanted := cache.Map.Assets, 0, int64(0), true
	for line := range bytes.Lines(text) {
		listed := false
		if next < len(assets) && assets[next].At.Offset == offset {
			// A heap object's size is the distance to the next, so each keeps its first line.
			wanted, listed = keep[aot.AssetID(next)], assets[next].Type == aot.Object
			next++
		} else if line[0] == '[' { // a region starts, or the map ends
			wanted, listed = !bytes.HasPrefix(line, []byte("[bitmap")), true
		}
		if offset += int64(len(line)); wanted || listed {
			out = append(out, line...)
		}
	}
	if _, err := os.Stdout.Write(out); err != nil {
		log.Fatal(err)
	}
}

func chosen(cache *aot.Cache) map[aot.AssetID]bool {
	m, classes, keep := cache.Map, map[aot.AssetID]bool{}, map[aot.AssetID]bool{}
	for _, pool := range cache.Pools {
		if !jvm.InJDK(pool.Holder) {
			classes[pool.Class] = true
			for _, slot := range pool.Slots {
				classes[m.ClassOf(slot.Target)] = true
			}
		}
	}
	delete(classes, aot.NoAsset)
	// Hotlens takes a map without Object for a filtered one, and doesn't hold it against the assembly's counts.
	delete(classes, m.Classes("java.lang.Object")[0])
	var add func(id aot.AssetID, steps int)
	add = func(id aot.AssetID, steps int) {
		keep[id] = true
		for _, to := range m.Pointers.Out(id) {
			if steps > 0 && m.ClassOf(to) == aot.NoAsset {
				add(to, steps-1)
			}
		}
	}
	for i, asset := range m.Assets {
		if id := aot.AssetID(i); classes[m.ClassOf(id)] && asset.Type == aot.Object {
			add(id, 3) // from a call site to its lambda
		} else if classes[m.ClassOf(id)] {
			add(id, 1)
		}
	}
	return keep
}
